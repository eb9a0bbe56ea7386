//! Positions to try scripts on.

use std::collections::HashSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::board::{Position, Word};
use crate::rules::Rules;

/// How many plies of one game are looked at.
const LONGEST_GAME: u32 = 1_500;
/// A small board runs out of positions, so the search for more ends after this many fruitless games.
const PATIENCE: u32 = 50;

/// Up to `count` different unfinished positions of random games, each with its ply, the start
/// first. Every game is sampled from its opening to its ending.
pub fn from_all_phases(rules: &Rules, count: usize, seed: u64) -> Vec<(Position, u32)> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (mut found, mut seen) = (vec![(rules.start(), 0)], HashSet::from([rules.start()]));
    // Games are longer with more pieces, and should not crowd one another out.
    let stride = (rules.start().occupied().count() / 8).max(1);
    let mut fruitless = 0;
    while found.len() < count && fruitless < PATIENCE {
        let (mut position, mut quiet, before) = (rules.start(), 0, found.len());
        for ply in 0..LONGEST_GAME {
            let moves = rules.moves(&position);
            let Some(chosen) = moves.choose(&mut random).filter(|_| quiet < 30) else { break };
            if found.len() < count && random.random_ratio(1, stride) && seen.insert(position) {
                found.push((position, ply));
            }
            let is_quiet = !chosen.is_capture() && position.kings.contains(chosen.path()[0]);
            quiet = if is_quiet { quiet + 1 } else { 0 };
            position = rules.after(&position, chosen);
        }
        fruitless = if found.len() == before { fruitless + 1 } else { 0 };
    }
    found
}
