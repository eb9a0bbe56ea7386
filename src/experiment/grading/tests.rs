use plylab_engine::rules::{Outcome, Reason};
use plylab_engine::testing::seeded;
use proptest::prelude::*;

use super::*;
use crate::record::testing::{folder, game, games_csv, graded_manifest};
use crate::record::{Fixture, GameRecord, Manifest, Record};

/// The entry loses the game of each opening that `loses` picks, on both sides, and wins the rest.
fn played(fixture: Fixture, loses: impl Fn(usize) -> bool) -> GameRecord {
    let opponent = fixture.first_side();
    let winner = Some(if loses(fixture.opening) { opponent } else { opponent.other() });
    GameRecord { outcome: Outcome { winner, reason: Reason::Blocked }, ..game(fixture) }
}

fn marks_of(manifest: &Manifest, play: impl Fn(Fixture) -> GameRecord) -> Option<Marks> {
    let games: Vec<_> = manifest.schedule().in_playing_order().map(play).collect();
    let folder = folder(manifest, games_csv(manifest, &games));
    Marks::read(&Record::open(folder.path()).unwrap()).unwrap()
}

#[test]
fn only_a_close_entry_plays_on_and_only_its_mark_is_borderline() {
    let manifest = graded_manifest(&["wins", "loses", "level"], 0.5);
    let marks = marks_of(&manifest, |fixture| {
        played(fixture, |opening| [false, true, opening % 2 == 0][fixture.pairing])
    });
    let rows = marks.unwrap().rows;
    let found = rows.iter().map(|row| (row.mark.unwrap(), row.is_borderline, row.results[0].games));
    assert!(found.eq([(10.0, false, 20), (0.0, false, 20), (10.0, true, 100)]), "{rows:?}");
    assert_eq!(rows[0].note(), "");
    assert_eq!(rows[1].note(), "Scored 0% in 20 games against rival, where 50% passes.");
    assert_eq!((rows[1].results[0].wins, rows[1].results[0].losses), (0, 20));
}

#[test]
fn failing_calls_make_a_mark_borderline_and_then_zero() {
    let mut manifest = graded_manifest(&["few", "many", "all"], 0.5);
    manifest.variants[0].players[1].keys.on_error = Some(plylab_play::OnError::Example);
    let marks = marks_of(&manifest, |fixture| {
        let mut game = played(fixture, |_| false);
        let cost = &mut game.costs[fixture.first_side().other().index()];
        (cost.evals, cost.fallbacks) = (Some(100), [5, 6, 100][fixture.pairing]);
        game
    });
    let rows = marks.unwrap().rows;
    let found = rows.iter().map(|row| (row.mark.unwrap(), row.is_borderline, row.calls.share()));
    assert!(found.eq([(10.0, false, 0.05), (10.0, true, 0.06), (0.0, false, 1.0)]), "{rows:?}");
    assert!(rows[1].note().contains("failed 6% of the time"), "{rows:?}");
}

#[test]
fn a_pass_that_only_a_few_timeouts_prevent_is_borderline() {
    let manifest = graded_manifest(&["seldom", "always"], 1.0);
    let marks = marks_of(&manifest, |fixture| {
        let is_late = fixture.pairing == 1 || fixture.opening == 3;
        let mut game = played(fixture, |_| is_late);
        game.outcome.reason = if is_late { Reason::Timeout } else { Reason::Blocked };
        game
    });
    let rows = marks.unwrap().rows;
    assert!(
        rows.iter().map(|it| (it.mark.unwrap(), it.is_borderline)).eq([(0.0, true), (0.0, false)])
    );
    assert!(rows[0].note().ends_with("It would pass without 2 games lost on time."), "{rows:?}");
}

#[test]
fn an_unfinished_record_has_no_marks() {
    let manifest = graded_manifest(&["a"], 0.5);
    let schedule = manifest.schedule();
    let first = schedule.in_playing_order().take(19).map(|it| played(it, |_| false));
    let folder = folder(&manifest, games_csv(&manifest, &first.collect::<Vec<_>>()));
    assert!(Marks::read(&Record::open(folder.path()).unwrap()).unwrap().is_none());
}

#[test]
fn a_near_miss_never_reads_as_the_pass_score() {
    let shown = [0.9, 0.8995, 1e-6, 0.999_999, 0.0].map(as_percent);
    assert_eq!(shown, ["90%", "89.95%", "under 0.01%", "over 99.99%", "0%"]);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_verdict_is_the_same_in_whatever_order_the_games_end(
        order in Just((1..=100).collect::<Vec<u64>>()).prop_shuffle()
    ) {
        let manifest = graded_manifest(&["a"], 0.5);
        let mut judging = Judging::new(manifest.grading().unwrap(), &manifest);
        for game in order {
            // It would fail on all its games, but has passed by the second look.
            let fixture = manifest.schedule().numbered(game).unwrap();
            judging.enter(&played(fixture, |opening| !(2..20).contains(&opening)));
        }
        prop_assert_eq!(judging.verdict(0).unwrap().0, PassVerdict::Pass);
        prop_assert_eq!((judging.judged_games(), judging.undecided()), (40, 0));
    }
}
