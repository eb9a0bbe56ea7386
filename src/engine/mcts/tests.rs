use proptest::prelude::*;

use super::simulation::{self, GameStatus};
use super::tree::MctsTree;
use super::*;
use crate::board::Squares;
use crate::rules::Playout;
use crate::search::Interrupt;
use crate::testing::{any_playout, played, seeded};

fn run(mut search: Mcts, game: &Playout, playouts: u32) -> MctsResult {
    let limits = MctsLimits { playouts: Some(playouts), time: None };
    search.search(game, limits, &Interrupt::default()).unwrap()
}

fn searched(game: &Playout, playouts: u32, seed: u64) -> MctsResult {
    run(Mcts::new(game.rules(), 0.7, seed), game, playouts)
}

fn best(game: &Playout, playouts: u32) -> (String, f64) {
    let best = &searched(game, playouts, 1).moves[0];
    (game.rules().move_text(&best.line[0]), best.win_rate.unwrap())
}

#[test]
fn it_takes_a_win_and_blocks_a_loss() {
    assert_eq!(best(&played("game=connect4", "", "1 7 1 7 1 6"), 500), ("1".into(), 1.0));
    assert_eq!(best(&played("game=connect4", "", "2 7 2 6 2"), 2000).0, "2");
}

#[test]
fn the_win_rate_tends_to_the_value_of_a_solved_game() {
    // The first player loses 3×3 hexapawn, though random moves favour it.
    let (_, win_rate) = best(&played("game=hexapawn size=3", "", ""), 20_000);
    assert!(win_rate < 0.02, "{win_rate}");
}

#[test]
fn a_side_that_is_losing_finds_a_draw_by_repetition() {
    let twice_round = "32-28 1-5 28-32 5-1 32-28 1-5 28-32";
    let game = played("", "W:WK29,K30,K31,K32:BK1", twice_round);
    assert_eq!(best(&game, 500), ("5-1".into(), 0.5));
}

#[test]
fn a_seed_fixes_the_search() {
    let start = played("game=othello", "", "");
    assert_eq!(searched(&start, 100, 1).moves, searched(&start, 100, 1).moves);
    assert_ne!(searched(&start, 100, 1).moves, searched(&start, 100, 2).moves);
}

#[test]
fn more_exploration_spreads_the_visits() {
    let start = played("game=connect4", "", "");
    let most = |exploration| run(Mcts::new(start.rules(), exploration, 1), &start, 700).moves;
    assert!(most(100.0)[0].visits < 110 && most(0.3)[0].visits > 250);
}

#[test]
fn a_full_tree_stops_growing_and_the_playouts_go_on() {
    let start = played("game=connect4", "", "");
    let found = run(Mcts::with_tree(start.rules(), 0.7, 1, MctsTree::new(100)), &start, 5000);
    assert_eq!((found.playouts, found.tree_size), (5000, 98));
    assert_eq!(start.rules().move_text(&found.moves[0].line[0]), "4");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_simulation_follows_the_rules_to_the_end(mut game in any_playout(), choice: u32) {
        let mut simulation = simulation::for_rules(game.rules());
        simulation.begin(&game);
        for ply in 1..2000 {
            let count = match simulation.list_moves() {
                GameStatus::Ongoing(count) => count,
                GameStatus::Over(winner) => {
                    prop_assert_eq!(game.outcome().map(|outcome| outcome.winner), Some(winner));
                    break;
                }
            };
            let legal = game.legal_moves();
            prop_assert_eq!((game.outcome(), legal.len()), (None, count as usize));
            let index = choice / ply % count;
            let step = simulation.step(index);
            game.play(legal.into_iter().find(|legal| legal.is::<Squares>(step)).unwrap());
            simulation.play(index);
        }
    }

    #[test]
    fn every_legal_move_is_ranked_and_the_visits_add_up(game in any_playout()) {
        if game.outcome().is_none() {
            let MctsResult { moves, .. } = searched(&game, 10, 1);
            let legal = game.legal_moves();
            prop_assert_eq!(moves.len(), legal.len());
            prop_assert!(moves.iter().all(|each| legal.contains(&each.line[0])));
            prop_assert_eq!(moves.iter().map(|each| each.visits).sum::<u32>(), 10);
            prop_assert!(moves.is_sorted_by(|a, b| a.visits >= b.visits));
        }
    }
}
