//! Positions to try scripts on.

use std::collections::HashSet;

use plylab_engine::board::{Position, Side, Word};
use plylab_engine::rules::Rules;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A position with its ply.
pub type PositionAtPly = (Position, u32);

/// Up to `count` different positions that a search could ask about, the start first. They come
/// from random games. As those seldom reach an ending on a large board, every fourth is made later.
pub fn from_all_phases(rules: &Rules, count: usize, seed: u64) -> Vec<PositionAtPly> {
    let (mut rng, mut seen) = (ChaCha8Rng::seed_from_u64(seed), HashSet::new());
    let fills_board = rules.properties().places_pieces();
    let stride = match fills_board {
        // Odd, so that both sides get to move.
        true => (rules.geometry().square_count() as usize / 16) | 1,
        false => rules.start().occupied().count() as usize / 16 + 1,
    };
    let mut long_games = prolonged(*rules, seed).step_by(stride);
    let played = rules.random_positions(seed).step_by(stride).take(8 * count).enumerate();
    let varied =
        played.filter_map(|(index, (position, ply))| match (index % 4 == 3, fills_board) {
            (true, true) => long_games.next(),
            (false, true) => Some((position, ply)),
            (is_thinned, false) => {
                let kept = if is_thinned { rng.random::<f64>().powi(2) } else { 1.0 };
                Some((thinned(position, || !rng.random_bool(kept)), ply))
            }
        });
    let fresh = varied.filter(|(position, _)| is_open(rules, position) && seen.insert(*position));
    fresh.take(count).collect()
}

fn thinned(mut position: Position, mut is_removed: impl FnMut() -> bool) -> Position {
    for square in position.occupied().squares().filter(|_| is_removed()) {
        position.put(square, None);
    }
    position
}

/// The positions of one random game after another, in which a move ends the game only if all do.
fn prolonged(rules: Rules, seed: u64) -> impl Iterator<Item = PositionAtPly> {
    let (mut rng, start) = (ChaCha8Rng::seed_from_u64(!seed), (rules.start(), 0));
    std::iter::successors(Some(start), move |(position, ply)| {
        let mut moves = rules.moves(position);
        moves.shuffle(&mut rng);
        let mut later = moves.iter().map(|legal| rules.after(position, legal));
        Some(later.find(|next| rules.outcome(next).is_none()).map_or(start, |next| (next, ply + 1)))
    })
}

/// Whether a game can be in this position and go on.
pub fn is_open(rules: &Rules, position: &Position) -> bool {
    let has_pieces = Side::BOTH.iter().all(|&side| !position.pieces(side).is_empty());
    (has_pieces || rules.properties().places_pieces())
        && rules.is_possible(position)
        && rules.outcome(position).is_none()
}
