use plylab_engine::board::Side;

use super::review::deciding_moves;
use super::*;

/// Moves from pairs of expected scores in hundredths.
fn moves(scores: &[(u8, u8)]) -> Vec<JudgedMove> {
    let judged = |(ply, &(before, after)): (u32, &(u8, u8))| JudgedMove {
        ply,
        stage: Stage::Middle,
        best: String::new(),
        before: f64::from(before) / 100.0,
        after: f64::from(after) / 100.0,
        exact: false,
        value: None,
        cause: None,
    };
    (1..).zip(scores).map(judged).collect()
}

#[test]
fn marks_begin_at_five_ten_and_fifteen_points() {
    let marks: Vec<_> =
        moves(&[(70, 66), (70, 65), (70, 60), (70, 55)]).iter().map(JudgedMove::mark).collect();
    assert_eq!(marks, [None, Some(Mark::Inaccuracy), Some(Mark::Mistake), Some(Mark::Blunder)]);
}

#[test]
fn the_deciding_move_is_the_one_that_was_never_made_good() {
    let deciding = |scores: &[(u8, u8)], score| deciding_moves(&moves(scores), score);
    let recovered = [(50, 5), (50, 50), (48, 20), (20, 15), (10, 0)];
    assert_eq!(deciding(&recovered, Some(0.0)), [(Turn::Lost, 2)]);
    assert_eq!(deciding(&recovered, Some(0.5)), []);
    assert_eq!(deciding(&recovered, None), []);
    let thrown = [(90, 50), (95, 95), (95, 60), (55, 10), (5, 0)];
    assert_eq!(deciding(&thrown, Some(0.0)), [(Turn::LetGo, 2), (Turn::Lost, 3)]);
    assert_eq!(deciding(&thrown, Some(1.0)), []);
    assert_eq!(deciding(&[(50, 38), (38, 37), (30, 29)], Some(0.0)), [(Turn::Lost, 0)]);
    assert_eq!(deciding(&[(40, 34), (20, 18), (15, 0)], Some(0.0)), [(Turn::Lost, 0)]);
    assert_eq!(deciding(&[(0, 0), (0, 0)], Some(0.0)), []);
}

#[test]
fn a_sample_takes_losses_first_and_from_every_player() {
    let offer = |number: u64| {
        let (player, score) = ((number > 6).into(), [0.0, 0.5, 1.0][number as usize % 3]);
        Offer { number, sides: vec![(Side::Top, player, Some(score))], cost: 1e9 }
    };
    let chosen = |amount| -> Vec<_> {
        let chosen = select((1..=60).map(offer).collect(), amount, 1);
        chosen.iter().map(|offer| (offer.sides[0].2.unwrap(), offer.sides[0].1)).collect()
    };
    let mut sample = chosen(Amount::Sample);
    sample.sort_by_key(|&(_, player)| player);
    assert_eq!(sample, [(0.0, 0), (0.0, 0), (0.0, 1), (0.0, 1)]);
    assert_eq!(chosen(Amount::Games(6)).iter().filter(|(score, _)| *score == 0.5).count(), 2);
    let all = chosen(Amount::All);
    assert!(all.len() == 60 && all[40..].iter().all(|(score, _)| *score == 1.0));
}
