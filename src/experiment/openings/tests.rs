use std::collections::HashSet;

use plylab_engine::board::Word;
use plylab_engine::rules::Move;
use plylab_engine::testing::rules_with;

use super::*;

fn drawn(source: OpeningSource, settings: &str, seed: u64, wanted: usize) -> Vec<Playout> {
    let rules = rules_with(settings);
    playouts(
        &Openings::new(
            &source,
            rules,
            rules.start(),
            seed,
            wanted,
            &EndgameCache::new(None),
            &drop,
        )
        .unwrap(),
    )
}

fn playouts(openings: &Openings) -> Vec<Playout> {
    (0..openings.count()).map(|index| openings.playout(index)).collect()
}

fn ends(openings: &[Playout]) -> Vec<Position> {
    openings.iter().map(|opening| *opening.position()).collect()
}

fn distinct(openings: &[Playout]) -> usize {
    ends(openings).into_iter().collect::<HashSet<_>>().len()
}

#[test]
fn the_usual_board_begins_with_the_ballots_shuffled_by_the_seed() {
    let auto = drawn(OpeningSource::Auto, "", 1, 200);
    let ballots = drawn(OpeningSource::Ballots, "", 1, 200);
    assert_eq!((ballots.len(), distinct(&auto)), (156, 200));
    assert_eq!(ends(&auto[..156]), ends(&ballots));
    assert!(ballots.iter().all(|ballot| ballot.plies() == 3));
    assert!(auto[156..].iter().all(|opening| opening.plies() >= 6));
    assert_ne!(ends(&drawn(OpeningSource::Ballots, "", 2, 200)), ends(&ballots));
}

#[test]
fn random_openings_are_long_level_unfinished_and_distinct() {
    for settings in [
        "size=6",
        "rows=2",
        "size=11 captures=optional",
        "game=hexapawn size=5",
        "game=international",
        "game=breakthrough size=6x7",
    ] {
        let openings = drawn(OpeningSource::Auto, settings, 7, 200);
        assert_eq!(distinct(&openings), 200, "{settings}");
        for opening in &openings {
            assert!(opening.plies() >= 6 && opening.outcome().is_none(), "{settings}");
            assert_eq!(opening.position().top.count(), opening.position().bottom.count());
            assert!(!opening.legal_moves().iter().any(Move::is_capture), "{settings}");
        }
        assert_eq!(ends(&drawn(OpeningSource::Auto, settings, 7, 30)), ends(&openings[..30]));
    }
}

#[test]
fn no_opening_of_a_symmetric_game_mirrors_another() {
    for (settings, fen, image, images) in [
        ("game=breakthrough size=4x6", "W:W1,6:B21", "W:W4,7:B24", 1),
        ("game=connect4", "W:W36:B37", "W:W42:B41", 1),
        ("game=othello", "B:Wa1:Bb1", "B:Wh1:Bh2", 7),
    ] {
        let rules = rules_with(settings);
        let [position, image] = [fen, image].map(|fen| rules.read_fen(fen).unwrap().position);
        let found = symmetry::mirror_images(&rules, &position);
        assert!(found.len() == images && found.contains(&image), "{settings}");

        let ends = ends(&drawn(OpeningSource::Auto, settings, 7, 500));
        let all: HashSet<_> = ends.iter().collect();
        assert_eq!(all.len(), 500);
        for end in &ends {
            let images = symmetry::mirror_images(&rules, end);
            assert!(images.iter().all(|image| image == end || !all.contains(image)), "{settings}");
        }
    }
}

#[test]
fn no_opening_of_connect_4_is_won_at_once() {
    for opening in drawn(OpeningSource::Auto, "game=connect4", 7, 500) {
        let (rules, end) = (opening.rules(), opening.position());
        let can_win = |position: &Position| {
            let mut next = rules.moves(position).into_iter().map(|it| rules.after(position, &it));
            next.any(|next| rules.outcome(&next).is_some())
        };
        assert!(opening.plies() >= 6 && !can_win(end));
        assert!(rules.moves(end).iter().any(|legal| !can_win(&rules.after(end, legal))));
    }
}

#[test]
fn a_cramped_game_gives_the_few_that_exist() {
    for settings in ["game=hexapawn size=3", "ending=competition max_plies=2"] {
        let openings = drawn(OpeningSource::Auto, settings, 1, 156);
        assert!((5..30).contains(&openings.len()), "{settings}: {}", openings.len());
        assert_eq!(distinct(&openings), openings.len());
        assert!(openings.iter().all(|opening| opening.outcome().is_none()));
    }
}

#[test]
fn openings_from_an_uneven_position_keep_its_balance() {
    let rules = Rules::default();
    let from = |fen| Openings::auto(rules, rules.read_fen(fen).unwrap().position, 1, 20);
    let openings = playouts(&from("B:WK32:BK1,K2,K3").unwrap());
    assert_eq!(distinct(&openings), 20);
    assert!(ends(&openings).iter().all(|end| (end.top.count(), end.bottom.count()) == (3, 1)));
    assert!(from("B:WK32:B").unwrap_err().to_string().contains("already over"));
}

#[test]
fn a_file_keeps_its_order_and_loses_only_what_cannot_be_played() {
    let folder = tempfile::tempdir().unwrap();
    let games = "1. 9-13 22-18 2. 10-14 *\n\n1. 10-14 22-18 2. 9-13 *\n\n1. 9-20 *\n\n1. 11-15 *\n";
    std::fs::write(folder.path().join("book.pdn"), games).unwrap();
    let (source, rules) =
        (OpeningSource::parse("book.pdn", folder.path()).unwrap(), Rules::default());
    let openings =
        Openings::new(&source, rules, rules.start(), 1, 9, &EndgameCache::new(None), &drop)
            .unwrap();
    let lines: Vec<_> = playouts(&openings).iter().map(|p| rules.line_text(p.moves())).collect();
    assert_eq!(lines, ["9-13 22-18 10-14", "11-15"]);
    assert!(openings.faults[0].contains("game 3"), "{:?}", openings.faults);
    assert!(openings.warnings[0].contains("passed over 1 opening"), "{:?}", openings.warnings);
    let first = Openings::new(&source, rules, rules.start(), 1, 1, &EndgameCache::new(None), &drop)
        .unwrap();
    assert_eq!((first.count(), first.available), (1, Some(2)));
}
