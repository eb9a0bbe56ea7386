//! Chooses the games that the page embeds.
//!
//! Every pairing's wins, draws, losses and forfeits take turns, so a rare result is kept however
//! long the run.

use std::collections::{BTreeMap, HashMap};

use crate::board::Side;
use crate::experiment::record::GameRecord;
use crate::limits;

/// The variant, the pairing, whether its first player won, and whether by forfeit.
type Kind = (usize, usize, Option<bool>, bool);

#[derive(Default)]
pub struct GameSample {
    seen: HashMap<Kind, u64>,
    /// By how many of its kind came before it, then by number.
    kept: BTreeMap<(u64, u64), GameRecord>,
    plies: u64,
}

impl GameSample {
    pub fn offer(&mut self, game: GameRecord) {
        let (fixture, outcome) = (game.fixture, game.outcome);
        let won = outcome.winner.map(|winner: Side| winner == fixture.first_side());
        let kind = (fixture.variant, fixture.pairing, won, outcome.reason.is_forfeit());
        let turn = *self.seen.entry(kind).and_modify(|seen| *seen += 1).or_default();
        self.plies += u64::from(game.plies);
        self.kept.insert((turn, fixture.game), game);
        while (self.kept.len() > limits::PAGE_GAMES || self.plies > limits::PAGE_PLIES)
            && let Some((_, dropped)) = self.kept.pop_last()
        {
            self.plies -= u64::from(dropped.plies);
        }
    }

    /// In order of number.
    pub fn into_games(self) -> Vec<GameRecord> {
        let mut games: Vec<_> = self.kept.into_values().collect();
        games.sort_by_key(|game| game.fixture.game);
        games
    }
}
