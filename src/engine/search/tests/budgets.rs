//! Searches under `nodes` or `time`, which may prune and reduce.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::*;
use crate::endgames::GameValue;
use crate::testing::endgame_cache;

#[test]
fn any_budget_gives_a_move_and_nodes_are_kept_exactly() {
    let start = game("", None);
    for algorithm in [Algorithm::AlphaBeta, Algorithm::Fast] {
        let within = |limits| {
            analyse(
                &start,
                SearchSettings { algorithm, ..SearchSettings::new(limits) },
                Style::Noise,
            )
        };
        for nodes in [1, 5, 5000] {
            let [first, again] =
                [(); 2].map(|()| within(Limits { nodes: Some(nodes), ..Limits::default() }));
            assert_eq!((first.nodes, &first.line), (nodes, &again.line));
        }
        let hurried = within(Limits { time: Some(Duration::ZERO), ..Limits::default() });
        assert_eq!((hurried.depth, &hurried.line[..]), (0, &start.legal_moves()[..1]));
    }
}

fn within_nodes(nodes: u64, depth: Option<u32>) -> SearchSettings {
    SearchSettings::new(Limits { nodes: Some(nodes), depth, time: None })
}

#[test]
fn a_budget_reaches_a_depth_in_fewer_nodes_and_still_sees_a_sacrifice() {
    let start = game("", None);
    let [exact, reduced] = [at_depth(Algorithm::Fast, 12), within_nodes(u64::MAX, Some(12))]
        .map(|settings| analyse(&start, settings, Style::Material).nodes);
    assert!(2 * reduced < exact, "{reduced} against {exact}");

    let shot = game("", Some("W:W21,22,26,31:B1,4,13,14"));
    let found = analyse(&shot, within_nodes(20_000, None), Style::Material);
    assert_eq!(shot.rules().line_text(&found.line[..3]), "22-17 13x22 26x17x10");
}

#[test]
fn reductions_do_not_depend_on_a_scripts_scale() {
    // Powers of two change no rounding.
    let [small, large] = [1.0 / 1024.0, 1024.0].map(|scale| {
        let found =
            analyse(&game("", None), within_nodes(u64::MAX, Some(13)), Style::Scaled(scale));
        (found.nodes, found.line, found.score.value().map(|value| value / scale))
    });
    assert!(small.0 > 20_000, "too short a search to use ProbCut's margins: {}", small.0);
    assert_eq!(small, large);
}

#[test]
fn hexapawn_is_solved_under_a_budget_too() {
    let start = game("game=hexapawn size=5", None);
    let [exact, budgeted] = [at_depth(Algorithm::Fast, 100), within_nodes(u64::MAX, None)]
        .map(|settings| analyse(&start, settings, Style::Material).score);
    assert_eq!(budgeted, exact);
}

/// Positions from games of 8×8 draughts, with so many pieces.
fn positions_with(pieces: RangeInclusive<u32>, settings: &str) -> impl Iterator<Item = Playout> {
    let rules = rules_with(settings);
    (rules.random_positions(1).map(|(position, _)| position))
        .filter(move |position| pieces.contains(&position.occupied().count()))
        .step_by(7)
        .map(move |position| Playout::new(rules, position))
}

#[test]
fn a_budget_that_reaches_the_count_of_pieces_finds_its_true_result() {
    let mut pruned = 0;
    for playout in positions_with(12..=20, "ending=competition max_plies=13").take(40) {
        let [exact, budgeted, earlier] = [
            at_depth(Algorithm::Fast, 13),
            within_nodes(u64::MAX, None),
            within_nodes(u64::MAX, Some(11)),
        ]
        .map(|settings| analyse(&playout, settings, Style::Scaled(1.0)));
        let [exact, budgeted] = [exact, budgeted].map(|it| it.score.win_in().map(i64::signum));
        assert_eq!(budgeted, exact, "{}", playout.rules().fen(playout.position()));
        pruned += u32::from(earlier.nodes > margins::MEASURING_NODES);
    }
    assert!(pruned >= 10, "only {pruned} searches were long enough to use margins");
}

#[test]
fn a_win_or_loss_that_a_pruned_search_finds_is_real() {
    let truth = endgame_cache().oracle(&rules_with("size=6"), 5, &drop).unwrap();
    let mut found_after_pruning = 0;
    for playout in positions_with(5..=5, "size=6").take(150) {
        let found = analyse(&playout, within_nodes(30_000, None), Style::Scaled(1.0));
        if let Some(plies) = found.score.win_in() {
            let value = truth.value(&playout).unwrap();
            let fen = playout.rules().fen(playout.position());
            assert_eq!(plies.cmp(&0), value.cmp(&GameValue::Draw), "{fen}");
            assert!(plies.unsigned_abs() >= value.plies().unwrap().into(), "{fen}");
            found_after_pruning += u32::from(found.nodes > 2 * margins::MEASURING_NODES);
        }
    }
    assert!(found_after_pruning >= 10, "{found_after_pruning}");
}

#[test]
fn a_depth_that_is_cut_short_claims_no_loss_that_some_move_avoids() {
    let truth = endgame_cache().oracle(&rules_with("size=6"), 4, &drop).unwrap();
    let mut losses = 0;
    for playout in positions_with(4..=4, "size=6").take(300) {
        for nodes in 2..200 {
            let found = analyse(&playout, within_nodes(nodes, None), Style::Noise);
            if found.score.win_in().is_some_and(i64::is_negative) {
                let fen = playout.rules().fen(playout.position());
                assert!(truth.value(&playout).unwrap() < GameValue::Draw, "{fen}, {nodes} nodes");
                losses += 1;
            }
        }
    }
    assert!(losses > 0);
}

#[test]
fn deepening_stops_when_the_board_must_be_full() {
    let found =
        analyse(&game("game=connect4 size=4", None), within_nodes(u64::MAX, None), Style::Noise);
    assert_eq!((found.score, found.depth), (Score::DRAW, 16));
}
