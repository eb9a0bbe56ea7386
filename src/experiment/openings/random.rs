//! Random openings that give neither side anything yet.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use plylab_engine::board::{Position, Side, Word};
use plylab_engine::rules::{Playout, Rules};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::builder::OpeningsBuilder;
use super::symmetry::mirror_images;

/// The fewest plies in an opening, where the board allows.
const USUAL_PLIES: u32 = 6;
/// The most plies that the first random walk may take. Each walk that finds nothing allows the
/// next one ply more.
const FIRST_REACH: u32 = 10;
const FURTHEST_REACH: u32 = 40;
/// After this many walks in a row find nothing new, the board is taken to have no more openings.
const PATIENCE: u32 = 500;
/// Where material says nothing, an opening is level if neither side can win within this many plies.
const QUICK_WIN: u32 = 4;

/// Fills the list. Only when the long openings run out does it take shorter ones.
pub fn add(builder: &mut OpeningsBuilder, start: Position, rng: &mut ChaCha8Rng) {
    let rules = builder.openings.rules;
    let mut images = HashSet::new();
    for least_plies in [USUAL_PLIES, 1] {
        let mut misses = 0;
        while !builder.is_full() && misses < PATIENCE {
            let reach = FURTHEST_REACH.min(FIRST_REACH + misses);
            let found = walk(builder, start, least_plies..=reach, &images, rng);
            images.extend(found.iter().flat_map(|end| mirror_images(&rules, end)));
            misses = if found.is_some() { 0 } else { misses + 1 };
        }
    }
    let unmoved = Playout::new(rules, start);
    if is_level(&unmoved) || builder.openings.list.is_empty() {
        builder.add(&unmoved);
    }
}

/// Plays random moves as far as the first level position that is new, if one is in reach. It adds
/// that opening, and returns its end. `images` are the mirror images of the earlier ends.
fn walk(
    builder: &mut OpeningsBuilder,
    start: Position,
    plies: RangeInclusive<u32>,
    images: &HashSet<Position>,
    rng: &mut ChaCha8Rng,
) -> Option<Position> {
    let mut playout = Playout::new(builder.openings.rules, start);
    while playout.plies() < *plies.end() && playout.outcome().is_none() {
        let mut moves = playout.legal_moves();
        playout.play(moves.swap_remove(rng.random_range(0..moves.len())));
        let is_wanted = plies.contains(&playout.plies()) && !images.contains(playout.position());
        if is_wanted && is_level(&playout) && builder.add(&playout) {
            return Some(*playout.position());
        }
    }
    None
}

/// There is no capture to make, and the balance of material is as it was at the start. In a game
/// that material does not measure, neither side is about to win.
fn is_level(playout: &Playout) -> bool {
    let (rules, position) = (playout.rules(), playout.position());
    if !rules.properties().material_helps {
        return !Side::BOTH.iter().any(|&side| can_force_win(rules, position, side, QUICK_WIN));
    }
    balance(position) == balance(playout.start())
        && rules.jumpers(position, position.turn).is_empty()
}

fn can_force_win(rules: &Rules, position: &Position, side: Side, plies: u32) -> bool {
    if let Some(outcome) = rules.outcome(position) {
        return outcome.winner == Some(side);
    }
    if plies == 0 {
        return false;
    }
    let moves = rules.moves(position);
    let wins = |legal| can_force_win(rules, &rules.after(position, legal), side, plies - 1);
    if position.turn == side { moves.iter().any(wins) } else { moves.iter().all(wins) }
}

/// The top side's lead in men, and in kings.
fn balance(position: &Position) -> [i64; 2] {
    [Position::men, Position::kings_of].map(|pieces| {
        let [top, bottom] = Side::BOTH.map(|side| i64::from(pieces(position, side).count()));
        top - bottom
    })
}
