//! Finds the games that are no new evidence, because their openings run into each other.
//!
//! A game is a repeat if it reaches the position at which another's opening ended, with the same
//! players on the same sides, and the two then go on alike until one of them ends.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use plylab_common::limits;
use plylab_engine::rules::Playout;
use rustc_hash::FxBuildHasher;

use super::record::Manifest;

/// A quick hash that is the same on every run, so that a record always gives the same report.
pub fn stable_hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// A hash of each position of a game, from the end of its opening.
#[derive(Clone, Default)]
pub struct GamePath(Vec<u32>);

impl GamePath {
    pub fn of(playout: &Playout, opening_plies: u32) -> Self {
        let played =
            (opening_plies as usize..playout.positions().len()).take(limits::COMPARED_PLIES);
        Self(played.map(|plies| playout.position_hash(plies) as u32).collect())
    }
}

/// The games of one pairing, kept to be compared with each other.
#[derive(Clone)]
pub struct Repeats {
    /// The games with the first player on top, and those with it at the bottom.
    paths: [Vec<GamePath>; 2],
    /// How many of the first openings are compared, which bounds the memory.
    compared_openings: usize,
    pairs: u64,
}

impl Repeats {
    /// For a match that is one of so many being played together.
    pub fn among(matches: usize) -> Self {
        let compared_openings = limits::COMPARED_GAMES / (2 * matches.max(1));
        Self { paths: Default::default(), compared_openings, pairs: 0 }
    }

    /// For any one pairing of a run.
    pub fn in_run(manifest: &Manifest) -> Self {
        let pairings = manifest.pairings().len();
        Self::among(pairings * manifest.variants.len())
    }

    pub fn compares(&self, opening: usize) -> bool {
        opening < self.compared_openings
    }

    /// Takes the game with the first player on top, and then the other.
    pub fn add(&mut self, opening: usize, pair: [GamePath; 2]) {
        self.pairs += 1;
        if self.compares(opening) {
            self.paths.iter_mut().zip(pair).for_each(|(paths, path)| paths.push(path));
        }
    }

    /// How many games are repeats. Those that were not compared are taken to repeat as often as
    /// the rest. Adding a pair never lowers the count.
    pub fn count(&self) -> u64 {
        let found: u64 = self.paths.iter().map(|paths| count(paths)).sum();
        found * self.pairs / self.paths[0].len().max(1) as u64
    }
}

fn count(lines: &[GamePath]) -> u64 {
    let by_first_move: HashMap<&[u32], &[u32], FxBuildHasher> =
        lines.iter().filter_map(|GamePath(line)| Some((line.get(..2)?, &line[..]))).collect();
    let runs_into_another = |GamePath(line): &&GamePath| {
        line.windows(2).enumerate().skip(1).any(|(ply, step)| {
            let other = by_first_move.get(step).filter(|_| step[0] != line[0]);
            other.is_some_and(|other| other.iter().zip(&line[ply..]).all(|(a, b)| a == b))
        })
    };
    lines.iter().filter(runs_into_another).count() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn repeats(lines: &[&[u32]]) -> u64 {
        count(&lines.iter().map(|line| GamePath(line.to_vec())).collect::<Vec<_>>())
    }

    #[test]
    fn a_game_repeats_one_that_it_joins_and_never_leaves() {
        assert_eq!(repeats(&[&[1, 2, 3, 4], &[2, 3, 4], &[3, 4]]), 2);
        assert_eq!(repeats(&[&[1, 2, 3, 4], &[2, 3, 4, 5]]), 1, "a ply limit ends one sooner");
        assert_eq!(repeats(&[&[1, 2, 3, 4], &[2, 3, 5]]), 0, "they part");
        assert_eq!(repeats(&[&[1, 3, 4], &[2, 3, 4]]), 0, "they only end alike");
        assert_eq!(repeats(&[&[1, 2, 1, 2, 1]]), 0, "it comes back to its own start");
    }

    #[test]
    fn games_beyond_those_compared_repeat_at_the_same_rate() {
        let mut repeats = Repeats::among(limits::COMPARED_GAMES / 4);
        for opening in 0..6 {
            let path = GamePath((opening as u32..10).collect());
            repeats.add(opening, [path, GamePath::default()]);
        }
        assert_eq!(repeats.count(), 3);
    }
}
