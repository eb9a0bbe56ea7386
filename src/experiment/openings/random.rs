//! Random openings that give neither side anything yet.

use plylab_engine::board::{Position, Side, Word};
use plylab_engine::rules::Playout;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::builder::OpeningsBuilder;

/// The fewest plies in an opening, where the board allows.
const USUAL_PLIES: u32 = 6;
/// The most plies that the first random walk may take. Each walk that finds nothing allows the
/// next one ply more.
const FIRST_REACH: u32 = 10;
const FURTHEST_REACH: u32 = 40;
/// After this many walks in a row find nothing new, the board is taken to have no more openings.
const PATIENCE: u32 = 500;

/// Fills the list. Only when the long openings run out does it take shorter ones.
pub fn add(builder: &mut OpeningsBuilder, start: Position, dice: &mut ChaCha8Rng) {
    for least_plies in [USUAL_PLIES, 1] {
        let mut misses = 0;
        while !builder.is_full() && misses < PATIENCE {
            let reach = FURTHEST_REACH.min(FIRST_REACH + misses);
            misses = if walk(builder, start, least_plies, reach, dice) { 0 } else { misses + 1 };
        }
    }
    let unmoved = Playout::new(builder.openings.rules, start);
    if is_level(&unmoved) || builder.openings.list.is_empty() {
        builder.add(&unmoved);
    }
}

/// Plays random moves as far as the first level position that is new, if one is in reach.
fn walk(
    builder: &mut OpeningsBuilder,
    start: Position,
    least_plies: u32,
    reach: u32,
    dice: &mut ChaCha8Rng,
) -> bool {
    let mut playout = Playout::new(builder.openings.rules, start);
    while playout.plies() < reach && playout.outcome().is_none() {
        let mut moves = playout.legal_moves();
        playout.play(moves.swap_remove(dice.random_range(0..moves.len())));
        if playout.plies() >= least_plies && is_level(&playout) && builder.add(&playout) {
            return true;
        }
    }
    false
}

/// There is no capture to make, and the balance of material is as it was at the start.
fn is_level(playout: &Playout) -> bool {
    let position = playout.position();
    balance(position) == balance(playout.start())
        && playout.rules().jumpers(position, position.turn).is_empty()
}

/// The top side's lead in men, and in kings.
fn balance(position: &Position) -> [i64; 2] {
    [Position::men, Position::kings_of].map(|pieces| {
        let [top, bottom] = Side::BOTH.map(|side| i64::from(pieces(position, side).count()));
        top - bottom
    })
}
