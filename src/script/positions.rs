//! Positions to try scripts on.

use std::collections::HashSet;

use plylab_engine::board::{Position, Side, Word};
use plylab_engine::rules::Rules;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A position with its ply.
pub type Sample = (Position, u32);

/// Up to `count` different positions that a search could ask about, the start first. They come
/// from random games; as those seldom reach an ending on a large board, some are thinned out.
pub fn from_all_phases(rules: &Rules, count: usize, seed: u64) -> Vec<Sample> {
    let (mut random, mut seen) = (ChaCha8Rng::seed_from_u64(seed), HashSet::new());
    let stride = rules.start().occupied().count() as usize / 16 + 1;
    let played = rules.random_positions(seed).step_by(stride).take(8 * count).enumerate();
    let varied = played.map(|(index, (mut position, ply))| {
        let kept = if index % 4 == 3 { random.random::<f64>().powi(2) } else { 1.0 };
        for square in position.occupied().squares().filter(|_| !random.random_bool(kept)) {
            position.put(square, None);
        }
        (position, ply)
    });
    let fresh = varied.filter(|(position, _)| is_open(rules, position) && seen.insert(*position));
    fresh.take(count).collect()
}

/// Whether a game can be in this position and go on.
pub fn is_open(rules: &Rules, position: &Position) -> bool {
    let has_pieces = Side::BOTH.iter().all(|&side| !position.pieces(side).is_empty());
    (has_pieces || rules.properties().places_pieces())
        && rules.is_possible(position)
        && rules.outcome(position).is_none()
}
