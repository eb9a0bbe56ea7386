//! The player of self-play: a search that sometimes tries a random move, and gives up early.

use std::sync::Arc;

use anyhow::Result;
use plylab_engine::endgames::Oracle;
use plylab_engine::rules::Reason;
use plylab_engine::search::Score;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::entrant::PlayerKind;
use super::{
    Action, Decision, Entrant, Forfeit, NewGame, Player, PlayerFactory, SearchPlayer, Searcher,
    Turn,
};

/// How often a move is random. The openings are balanced, so without these moves a script would
/// rarely see the bad positions that it must also learn.
const FIRST_MOVE_RANDOM_ONE_IN: u32 = 3;
const LATER_MOVE_RANDOM_ONE_IN: u32 = 40;
/// Some games are played to the end, to check that positions scored as lost really are.
const NEVER_RESIGN_ONE_IN: u32 = 8;

#[derive(Clone)]
pub struct Exploration {
    /// Makes these games differ from others with the same openings.
    pub seed: u64,
    /// The score at which to resign.
    pub hopeless: Score,
    /// Tables to use, if the player has none of its own.
    pub oracle: Option<Arc<Oracle>>,
}

impl Exploration {
    /// After so many quiet plies the player resigns, though it may not be losing.
    pub const STALLED: u32 = 20;
}

impl Entrant {
    /// This player as it plays in self-play; `None` unless it is a script.
    pub fn exploring(&self, exploration: Exploration) -> Option<Self> {
        let mut searcher = self.searcher()?.clone();
        searcher.oracle = searcher.oracle.or(exploration.oracle.clone());
        let kind = PlayerKind::Other(Arc::new(ExplorerFactory { searcher, exploration }));
        Some(Self { kind, ..self.clone() })
    }
}

struct ExplorerFactory {
    searcher: Searcher,
    exploration: Exploration,
}

impl PlayerFactory for ExplorerFactory {
    fn new_player(&self, game: &NewGame<'_>) -> Result<Box<dyn Player>> {
        let mut rng = ChaCha8Rng::seed_from_u64(game.seed);
        rng.set_stream(self.exploration.seed);
        let search = self.searcher.player(game.side, rng.random());
        let hopeless =
            Some(self.exploration.hopeless).filter(|_| !rng.random_ratio(1, NEVER_RESIGN_ONE_IN));
        Ok(Box::new(Explorer { search, rng, hopeless, random_one_in: FIRST_MOVE_RANDOM_ONE_IN }))
    }
}

struct Explorer {
    search: SearchPlayer,
    rng: ChaCha8Rng,
    hopeless: Option<Score>,
    random_one_in: u32,
}

impl Player for Explorer {
    fn take_turn(&mut self, turn: &Turn<'_>) -> Result<Decision> {
        let mut decision = self.search.take_turn(turn)?;
        let Some((score, _)) = decision.info.score_and_depth else { return Ok(decision) };
        let is_stalled = turn.playout.quiet_plies() >= Exploration::STALLED && !score.is_decided();
        if is_stalled || self.hopeless.is_some_and(|hopeless| score <= hopeless) {
            decision.action = Action::Forfeit(Forfeit::new(Reason::Resigned, ""));
        } else if self
            .rng
            .random_ratio(1, std::mem::replace(&mut self.random_one_in, LATER_MOVE_RANDOM_ONE_IN))
            && let Some(drawn) = turn.playout.legal_moves().choose(&mut self.rng)
        {
            (decision.action, decision.info.is_random) = (Action::Move(drawn.clone()), true);
        }
        Ok(decision)
    }
}
