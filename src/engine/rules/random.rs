//! Games of random moves, as a source of positions from every phase.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::{Playout, Rules};
use crate::board::Position;

/// Random kings can wander for a very long time, and show nothing new.
const MOST_PLIES: u32 = 300;

impl Rules {
    /// Unfinished positions with their plies, from one random game after another, without end.
    pub fn random_positions(self, seed: u64) -> impl Iterator<Item = (Position, u32)> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut playout = Playout::new(self, self.start());
        std::iter::repeat_with(move || {
            let now = (*playout.position(), playout.plies());
            let chosen = playout.legal_moves().choose(&mut rng).cloned();
            chosen.into_iter().for_each(|legal| playout.play(legal));
            if playout.outcome().is_some() || playout.plies() > MOST_PLIES {
                playout = Playout::new(self, self.start());
            }
            now
        })
    }
}
