//! Searches that take values from the endgame tables.

use super::*;
use crate::endgames::GameValue;
use crate::testing::endgame_cache;

fn knowing(playout: &Playout, settings: SearchSettings, pieces: u32) -> SearchResult {
    let (rules, turn) = (playout.rules(), playout.position().turn);
    let oracle = endgame_cache().oracle(rules, pieces, &drop).ok();
    let evaluator = Box::new(TestEvaluator(Style::Noise, turn));
    let mut engine = Engine::with_oracle(rules, settings, evaluator, 1, oracle);
    engine.think(SearchRequest::new(playout, &Interrupt::default())).unwrap()
}

#[test]
fn every_algorithm_takes_the_same_true_values_from_the_tables() {
    let mut beyond_the_depth = 0;
    for settings in ["size=5", "size=5 quiet_plies=5", "size=5 ending=competition max_plies=9"] {
        let rules = rules_with(settings);
        let truth = endgame_cache().oracle(&rules, 4, &drop).unwrap();
        for (position, _) in rules.random_positions(1).take(400) {
            let playout = Playout::new(rules, position);
            let [minimax, alphabeta, fast] =
                [Algorithm::Minimax, Algorithm::AlphaBeta, Algorithm::Fast]
                    .map(|algorithm| knowing(&playout, at_depth(algorithm, 4), 3));
            for other in [&alphabeta, &fast] {
                assert_eq!((minimax.score, &minimax.line[0]), (other.score, &other.line[0]));
            }
            if let (Some(plies), Some(value)) = (fast.score.win_in(), truth.value(&playout)) {
                assert_eq!(plies.cmp(&0), value.cmp(&GameValue::Draw), "{}", rules.fen(&position));
                beyond_the_depth += u32::from(plies.abs() > 7 && position.occupied().count() > 3);
            }
        }
    }
    assert!(beyond_the_depth > 0);
}

#[test]
fn a_line_that_a_count_cuts_short_is_not_called_a_win() {
    for (settings, win_in) in
        [("", Some(33)), ("quiet_plies=32", None), ("ending=competition max_plies=20", None)]
    {
        let found =
            knowing(&game(settings, Some("B:WK16:BK3,K4")), at_depth(Algorithm::Fast, 2), 3);
        assert_eq!(found.score.win_in(), win_in, "{settings}");
    }
}
