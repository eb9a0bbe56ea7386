use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Playout, Reason, Rules};
use plylab_engine::search::Score;
use plylab_play::{FinishedGame, Opinion};

use super::self_play::label;
use super::*;

/// The labels of 9-13 24-20 5-9, which the top side went on to win, as the top side sees them.
fn labels(opinions: [(Option<Score>, bool); 3], scale: Option<f32>) -> Vec<f32> {
    let rules = Rules::default();
    let mut playout = Playout::new(rules, rules.start());
    for text in ["9-13", "24-20", "5-9"] {
        playout.play(rules.read_move(playout.position(), text).unwrap());
    }
    let game = FinishedGame {
        log: String::new(),
        playout,
        opening_plies: 0,
        outcome: Outcome { winner: Some(Side::Top), reason: Reason::Resigned },
        detail: String::new(),
        failure: None,
        costs: Default::default(),
        move_times: Vec::new(),
        opinions: opinions.map(|(score, is_random)| Opinion { score, is_random }).into(),
    };
    let rounded = |score: f32| (score * 1e4).round() / 1e4;
    label(&game, scale).iter().rev().map(|sample| rounded(sample.score_for(Side::Top))).collect()
}

#[test]
fn a_label_mixes_its_search_with_what_followed_unless_the_move_was_random() {
    let (level, random) = ((Some(Score::DRAW), false), (Some(Score::DRAW), true));
    assert_eq!(labels([level; 3], Some(1.0)), [0.8407, 0.8872, 0.94]);
    assert_eq!(labels([level, (None, false), level], Some(1.0)), [0.8872, 0.94, 0.94]);
    assert_eq!(labels([level, random, level], Some(1.0)), [0.5, 0.5, 0.94]);
    assert_eq!(labels([level; 3], None), [1.0; 3]);
    let bottom_wins = (Some(Score::winning_in(9)), true);
    assert_eq!(labels([level, bottom_wins, level], Some(1.0)), [0.062, 0.0023, 0.94]);
}

#[test]
fn whole_games_are_held_out_and_the_oldest_positions_go_first() {
    let rules = Rules::default();
    let mut dataset = Dataset::new(rules, false);
    for game in 0..100 {
        let sample = crate::samples::Sample { position: rules.start(), ply: game, score: 0.5 };
        dataset.add_game([sample; 2]);
    }
    dataset.keep_newest(120);
    let held_out: Vec<_> = dataset.held_out.spread(99).iter().map(|sample| sample.ply).collect();
    assert_eq!(held_out, [43, 43, 63, 63, 83, 83]);
    assert_eq!((dataset.training.get(0).ply, dataset.count(), dataset.positions), (40, 120, 200));
}
