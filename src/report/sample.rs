//! Chooses the games that the page embeds.
//!
//! Every pairing's wins, draws, losses and forfeits take turns, so a rare result is kept however
//! long the run.

use std::collections::{BTreeMap, HashMap};

use plylab_common::limits;
use plylab_engine::board::Side;
use plylab_engine::rules::Playout;
use plylab_experiment::record::GameRecord;

/// The variant, the pairing, whether its first player won, and whether by forfeit.
type ResultKind = (usize, usize, Option<bool>, bool);

/// The variant, the top and the bottom player, the result, and whether it was a forfeit.
type FilterKey = (usize, [usize; 2], &'static str, bool);

#[derive(Default)]
pub struct GameSample {
    /// How many games of each class were offered.
    pub totals: BTreeMap<FilterKey, u64>,
    seen: HashMap<ResultKind, u64>,
    /// Ordered by how many games of the same kind came before, and then by number. The last is
    /// dropped first.
    kept: BTreeMap<(u64, u64), (GameRecord, Playout)>,
    plies: u64,
}

impl GameSample {
    /// A game that `is_wanted` comes before all others.
    pub fn offer(&mut self, game: GameRecord, playout: Playout, is_wanted: bool) {
        let (fixture, outcome) = (game.fixture, game.outcome);
        let won = outcome.winner.map(|winner: Side| winner == fixture.first_side());
        let kind = (fixture.variant, fixture.pairing, won, outcome.reason.is_forfeit());
        let turn = *self.seen.entry(kind).and_modify(|seen| *seen += 1).or_default();
        let result = outcome.winner.map_or("draw", Side::name);
        let class = (fixture.variant, fixture.players, result, outcome.reason.is_forfeit());
        *self.totals.entry(class).or_default() += 1;
        self.plies += u64::from(game.plies);
        self.kept.insert((if is_wanted { 0 } else { turn + 1 }, fixture.game), (game, playout));
        while (self.kept.len() > limits::PAGE_GAMES || self.plies > limits::PAGE_PLIES)
            && let Some((_, (dropped, _))) = self.kept.pop_last()
        {
            self.plies -= u64::from(dropped.plies);
        }
    }

    /// In order of number.
    pub fn games(&self) -> Vec<(&GameRecord, &Playout)> {
        let mut games: Vec<_> = self.kept.values().map(|(game, playout)| (game, playout)).collect();
        games.sort_by_key(|(game, _)| game.fixture.game);
        games
    }
}
