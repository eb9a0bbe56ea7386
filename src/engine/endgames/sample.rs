//! Won endings to start games from.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::index::Material;
use super::{GameValue, Oracle};
use crate::board::{Position, Side, Squares, Word};
use crate::rules::{Playout, Rules};

/// A length of win is given up after this many of its positions that a draw by move count may spoil.
const MOST_UNPROVEN: usize = 200;

/// The slots of one length of win that have not been drawn yet, by material.
type Pool = Vec<(Material, Vec<u32>)>;

/// Positions that the side to move wins, with no capture for either side, and none twice.
///
/// They come in rounds, each with one of every length in a random order. Each material that has
/// a win of that length is as likely as any other.
pub fn won_endings(
    oracle: &Oracle,
    rules: Rules,
    mut rng: impl Rng,
) -> impl Iterator<Item = Position> {
    let (mut pools, mut left) = (pools(oracle), 0);
    std::iter::from_fn(move || {
        while !pools.is_empty() {
            if left == 0 {
                pools.shuffle(&mut rng);
                left = pools.len();
            }
            left -= 1;
            match draw(oracle, rules, &mut pools[left], &mut rng) {
                Some(position) => return Some(position),
                None => drop(pools.swap_remove(left)),
            }
        }
        None
    })
}

fn pools(oracle: &Oracle) -> Vec<Pool> {
    let (mut by_length, index) = (BTreeMap::<usize, Pool>::new(), &oracle.tables.index);
    for (pieces, table) in oracle.tables.by_pieces.iter().enumerate() {
        for material in index.pairs(pieces).into_iter().flat_map(Material::both_ways) {
            let mut wins = vec![Vec::new(); GameValue::LONGEST as usize];
            for slot in index.slice(material) {
                if let GameValue::Win(plies) = GameValue::from_byte(table[slot as usize]) {
                    wins[plies as usize].push(slot);
                }
            }
            for (plies, slots) in
                wins.into_iter().enumerate().filter(|(_, slots)| !slots.is_empty())
            {
                by_length.entry(plies).or_default().push((material, slots));
            }
        }
    }
    by_length.into_values().collect()
}

fn draw(oracle: &Oracle, rules: Rules, pool: &mut Pool, rng: &mut impl Rng) -> Option<Position> {
    let mut unproven = 0;
    while !pool.is_empty() && unproven < MOST_UNPROVEN {
        let place = rng.random_range(0..pool.len());
        let (material, slots) = &mut pool[place];
        let slot = slots.swap_remove(rng.random_range(0..slots.len()));
        let board =
            oracle.tables.index.board::<Squares>(*material, slot, Side::from_top(rng.random()));
        if slots.is_empty() {
            pool.swap_remove(place);
        }
        let position = board?.position();
        if Side::BOTH.iter().all(|&side| rules.jumpers(&position, side).is_empty()) {
            if oracle.value(&Playout::new(rules, position)).is_some_and(GameValue::is_win) {
                return Some(position);
            }
            unproven += 1;
        }
    }
    None
}
