//! Finds the games that are no new evidence, because their openings run into each other.
//!
//! A game is a repeat if it reaches the position at which another's opening ended, with the same
//! players on the same sides, and the two then go on alike until one of them ends.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use plylab_common::limits;
use plylab_engine::board::Position;
use plylab_experiment::record::{Fixture, Manifest};

/// A hash that is the same on every run, so that a record always gives the same report.
pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A hash of each position of a game, from the end of its opening.
pub struct Line(Vec<u32>);

impl Line {
    pub fn of(positions: &[Position]) -> Self {
        let compared = positions.iter().take(limits::COMPARED_PLIES);
        Self(compared.map(|position| hash(position) as u32).collect())
    }
}

pub struct Repeats {
    /// By variant, and by the top and the bottom player.
    lines: BTreeMap<(usize, [usize; 2]), Vec<Line>>,
    /// How many of each pairing's openings are compared.
    openings: usize,
}

impl Repeats {
    pub fn new(manifest: &Manifest) -> Self {
        let pairings = manifest.pairing.among(manifest.names().len()).len();
        let openings = limits::COMPARED_GAMES / (2 * pairings * manifest.variants.len());
        Self { lines: BTreeMap::new(), openings }
    }

    pub fn add(&mut self, fixture: &Fixture, line: Line) {
        if fixture.opening < self.openings {
            self.lines.entry((fixture.variant, fixture.players)).or_default().push(line);
        }
    }

    /// Each variant, top player and bottom player, with their number of repeats.
    pub fn counts(&self) -> impl Iterator<Item = (usize, [usize; 2], u64)> {
        self.lines.iter().map(|(&(variant, players), lines)| (variant, players, count(lines)))
    }
}

fn count(lines: &[Line]) -> u64 {
    let by_first_move: HashMap<&[u32], &[u32]> =
        lines.iter().filter_map(|Line(line)| Some((line.get(..2)?, &line[..]))).collect();
    let runs_into_another = |Line(line): &&Line| {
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
        count(&lines.iter().map(|line| Line(line.to_vec())).collect::<Vec<_>>())
    }

    #[test]
    fn a_game_repeats_one_that_it_joins_and_never_leaves() {
        assert_eq!(repeats(&[&[1, 2, 3, 4], &[2, 3, 4], &[3, 4]]), 2);
        assert_eq!(repeats(&[&[1, 2, 3, 4], &[2, 3, 4, 5]]), 1, "a ply limit ends one sooner");
        assert_eq!(repeats(&[&[1, 2, 3, 4], &[2, 3, 5]]), 0, "they part");
        assert_eq!(repeats(&[&[1, 3, 4], &[2, 3, 4]]), 0, "they only end alike");
        assert_eq!(repeats(&[&[1, 2, 1, 2, 1]]), 0, "it comes back to its own start");
    }
}
