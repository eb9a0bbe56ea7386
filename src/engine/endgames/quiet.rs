//! Proves that a win in the tables comes before the draw by quiet plies.
//!
//! A line longer than `quiet_plies` can still be won, since each capture and each man's move
//! restarts the count. That must be so against every defence, and not only the longest.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use plylab_common::clock::Moment;

use super::GameValue;
use super::index::Material;
use super::tables::EndgameTables;
use crate::games::{BitboardGame, Bitboards};

/// The positions remembered before all are forgotten, which take about 35 MB.
const MOST_REMEMBERED: usize = 1 << 20;

/// Bounds on the room that a win needs, where room is the quiet plies left before the draw.
#[derive(Clone, Copy)]
struct Need {
    more_than: u8,
    at_most: u8,
}

/// The quiet limit, the pieces and the slot.
type Key = (u32, u8, u32);

/// What earlier proofs found. It saves time, and changes no answer.
#[derive(Default)]
pub struct ProofCache(Mutex<HashMap<Key, Need>>);

impl ProofCache {
    fn lock(&self) -> MutexGuard<'_, HashMap<Key, Need>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct QuietProof<'a, G> {
    pub game: &'a G,
    pub tables: &'a EndgameTables,
    pub memo: &'a ProofCache,
    pub quiet_limit: u32,
    pub deadline: Option<Moment>,
}

impl<G: BitboardGame> QuietProof<'_, G> {
    /// Whether the winner's quickest moves avoid the draw, `quiet` plies into the count.
    /// Past the deadline nothing is proved.
    #[inline]
    pub fn holds(&self, board: &Bitboards<G::Word>, value: GameValue, quiet: u32) -> bool {
        let room = self.quiet_limit.saturating_sub(quiet);
        value.plies().is_none_or(|plies| plies <= room) || {
            let mut memo = self.memo.lock();
            if memo.len() > MOST_REMEMBERED {
                memo.clear();
            }
            drop(memo);
            self.fits(board, value, room) == Some(true)
        }
    }

    /// `None` if the deadline passed.
    fn fits(&self, board: &Bitboards<G::Word>, value: GameValue, room: u32) -> Option<bool> {
        let plies = value.plies().unwrap_or(0);
        if plies <= room || room == 0 {
            return Some(plies <= room);
        }
        let material = Material::of(board);
        let key =
            (self.quiet_limit, material.pieces() as u8, self.tables.index.slot(material, board));
        let unknown = Need { more_than: 0, at_most: plies as u8 };
        let need = self.memo.lock().get(&key).copied().unwrap_or(unknown);
        if room >= need.at_most.into() || room <= need.more_than.into() {
            return Some(room >= need.at_most.into());
        }
        if self.deadline.is_some_and(|deadline| Moment::now() >= deadline) {
            return None;
        }
        let fits = self.moves_fit(board, value, room)?;
        let room = room as u8;
        let need =
            if fits { Need { at_most: room, ..need } } else { Need { more_than: room, ..need } };
        self.memo.lock().insert(key, need);
        Some(fits)
    }

    /// One of the winner's quickest moves must fit, and all of the loser's.
    fn moves_fit(&self, board: &Bitboards<G::Word>, value: GameValue, room: u32) -> Option<bool> {
        let (mut moves, is_winner) = (Vec::new(), value.is_win());
        self.game.generate(board, &mut moves);
        for step in moves {
            let child = self.game.play(board, step);
            let after = self.tables.value(self.game, &child);
            let room = if self.game.is_quiet(board, step) { room - 1 } else { self.quiet_limit };
            let counts = !is_winner || after.for_last_mover() == value;
            if counts && self.fits(&child, after, room)? == is_winner {
                return Some(is_winner);
            }
        }
        Some(!is_winner)
    }
}
