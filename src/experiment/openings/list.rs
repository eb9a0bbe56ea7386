//! A list of openings, stored compactly.

use std::sync::Arc;

use plylab_common::text::Digest;
use plylab_engine::board::Position;
use plylab_engine::rules::{Playout, Rules};

/// Unfinished openings. No two end in the same position, unless they were [reused](Self::reused_up_to).
///
/// For the same seed a longer list begins with the shorter one.
#[derive(Debug)]
pub struct Openings {
    pub(super) rules: Rules,
    pub(super) list: Vec<Opening>,
    pub(super) sha256: String,
    /// How many a file could give in all, counting these.
    pub available: Option<usize>,
    /// What was passed over, and why.
    pub warnings: Vec<String>,
    /// The games of a file that could not be read.
    pub faults: Vec<String>,
}

/// One opening. It is kept small, since a run may have millions.
#[derive(Clone, Debug)]
pub struct Opening {
    pub start: Arc<Position>,
    /// Each move's place among the legal ones.
    pub picks: Box<[u32]>,
    pub seed: u64,
}

impl Openings {
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// The game as it stands after an opening.
    pub fn playout(&self, index: usize) -> Playout {
        let opening = &self.list[index];
        let mut playout = Playout::new(self.rules, *opening.start);
        for &pick in &opening.picks {
            playout.play(playout.legal_moves().swap_remove(pick as usize));
        }
        playout
    }

    /// The seed of an opening's games. It follows the opening, not its place in the list.
    pub fn seed(&self, index: usize) -> u64 {
        self.list[index].seed
    }

    /// Goes through the list again and again, with new seeds, until it has `wanted` openings.
    pub(crate) fn reused_up_to(mut self, wanted: usize) -> Self {
        let distinct = self.list.len();
        for lap in 1..wanted.div_ceil(distinct) {
            let mut again = self.list[..distinct].to_vec();
            for Opening { seed, .. } in &mut again {
                *seed = Digest::of(&format!("{seed} {lap}")).number();
            }
            // In a random order, so that a lap that is cut short is a fair sample.
            again.sort_by_key(|opening| opening.seed);
            self.list.extend(again);
        }
        self.list.truncate(wanted);
        self
    }

    /// A digest of the distinct openings.
    pub fn sha256(&self) -> &str {
        &self.sha256
    }
}
