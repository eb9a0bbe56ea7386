//! How each player did in the games that it began from a won ending.

use std::collections::BTreeMap;

use plylab_engine::board::Side;
use plylab_experiment::record::{GameRecord, Manifest};
use plylab_experiment::stats::{Estimate, wilson};
use plylab_play::Who;

#[derive(Clone, Copy, Debug, Default)]
pub struct Conversion {
    pub games: u64,
    pub wins: u64,
    draws: u64,
    /// How many of those games are new evidence.
    trials: f64,
}

impl Conversion {
    /// The games, and those won, drawn and lost.
    pub fn counts(self) -> [u64; 4] {
        [self.games, self.wins, self.draws, self.games - self.wins - self.draws]
    }

    /// The share won, with the interval that the distinct endings support.
    pub fn share(self) -> Estimate {
        wilson(self.wins as f64 / self.games as f64, self.trials)
    }
}

/// If `perfect` is a player, only games against it count. Its own won endings are left out, since
/// it wins them all.
#[derive(Debug)]
pub struct WonEndings {
    /// By variant, then player.
    pub conversions: BTreeMap<(usize, usize), Conversion>,
    /// Whether each player is `perfect`.
    perfect: Vec<bool>,
}

impl WonEndings {
    pub fn new(manifest: &Manifest) -> Self {
        let (players, name) = (manifest.variants[0].players.iter(), Who::Perfect.to_string());
        let perfect = players.map(|player| player.script.is_none() && player.who == name);
        Self { conversions: BTreeMap::new(), perfect: perfect.collect() }
    }

    pub fn is_against_perfect(&self) -> bool {
        self.perfect.contains(&true)
    }

    /// Allows for repeated games, given the share of a player's games in a variant that are distinct.
    pub fn discount(&mut self, variant: usize, player: usize, distinct_share: f64) {
        if let Some(conversion) = self.conversions.get_mut(&(variant, player)) {
            conversion.trials *= distinct_share;
        }
    }

    pub fn add(&mut self, game: &GameRecord, manifest: &Manifest) {
        let variant = &manifest.variants[game.fixture.variant];
        let side = Side::from_top(game.start.starts_with(variant.rules.kind().letter(Side::Top)));
        let [player, defender] = [side, side.other()].map(|side| game.fixture.player(side));
        let counts = variant.openings.are_won
            && !self.perfect[player]
            && self.perfect[defender] == self.is_against_perfect();
        if counts {
            let conversion = self.conversions.entry((game.fixture.variant, player)).or_default();
            conversion.games += 1;
            // Against several opponents, a player has each ending more than once.
            conversion.trials = conversion.games.min(variant.openings.count as u64) as f64;
            conversion.wins += u64::from(game.outcome.winner == Some(side));
            conversion.draws += u64::from(game.outcome.winner.is_none());
        }
    }
}
