//! The player of self-play: a search that sometimes tries a random move, and gives up early.

use std::sync::Arc;

use anyhow::Result;
use plylab_engine::endgames::Oracle;
use plylab_engine::rules::Reason;
use plylab_engine::search::Score;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::entrant::Kind;
use super::{Action, Answer, Entrant, Forfeit, NewGame, Player, PlayerFactory, Searcher, Turn};

/// One move in so many is random: a player's first, and each later one. Openings are level, and a
/// script must also learn what bad positions look like.
const FIRST_RANDOM: u32 = 3;
const LATER_RANDOM: u32 = 40;
/// One lost game in so many is played out, which keeps the scores of such positions honest.
const PLAYED_OUT: u32 = 8;

#[derive(Clone)]
pub struct Exploration {
    /// Sets these games apart from others with the same openings.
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
    /// Nothing unless it is a script.
    pub fn exploring(&self, exploration: Exploration) -> Option<Self> {
        let mut searcher = self.searcher()?.clone();
        searcher.oracle = searcher.oracle.or(exploration.oracle.clone());
        let kind = Kind::Other(Arc::new(ExplorerFactory { searcher, exploration }));
        Some(Self { kind, ..self.clone() })
    }
}

struct ExplorerFactory {
    searcher: Searcher,
    exploration: Exploration,
}

impl PlayerFactory for ExplorerFactory {
    fn new_player(&self, game: &NewGame<'_>) -> Result<Box<dyn Player>> {
        let mut dice = ChaCha8Rng::seed_from_u64(game.seed);
        dice.set_stream(self.exploration.seed);
        let search = self.searcher.new_player(&NewGame { seed: dice.random(), ..*game })?;
        let hopeless =
            Some(self.exploration.hopeless).filter(|_| !dice.random_ratio(1, PLAYED_OUT));
        Ok(Box::new(Explorer { search, dice, hopeless, random_one_in: FIRST_RANDOM }))
    }
}

struct Explorer {
    search: Box<dyn Player>,
    dice: ChaCha8Rng,
    hopeless: Option<Score>,
    random_one_in: u32,
}

impl Player for Explorer {
    fn take_turn(&mut self, turn: &Turn<'_>) -> Result<Answer> {
        let mut answer = self.search.take_turn(turn)?;
        let Some((score, _)) = answer.thought.verdict else { return Ok(answer) };
        let is_stalled = turn.playout.quiet_plies() >= Exploration::STALLED && !score.is_decided();
        if is_stalled || self.hopeless.is_some_and(|hopeless| score <= hopeless) {
            answer.action = Action::Forfeit(Forfeit::new(Reason::Resigned, ""));
        } else if self
            .dice
            .random_ratio(1, std::mem::replace(&mut self.random_one_in, LATER_RANDOM))
            && let Some(drawn) = turn.playout.legal_moves().choose(&mut self.dice)
        {
            (answer.action, answer.thought.is_random) = (Action::Move(drawn.clone()), true);
        }
        Ok(answer)
    }
}
