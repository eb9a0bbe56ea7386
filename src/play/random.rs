//! The player that picks any legal move.

use anyhow::{Context, Result};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::{Action, Decision, MoveInfo, NewGame, Player, PlayerFactory, Turn};

pub struct RandomFactory;

impl PlayerFactory for RandomFactory {
    fn new_player(&self, game: &NewGame<'_>) -> Result<Box<dyn Player>> {
        Ok(Box::new(RandomPlayer(ChaCha8Rng::seed_from_u64(game.seed))))
    }
}

struct RandomPlayer(ChaCha8Rng);

impl Player for RandomPlayer {
    fn take_turn(&mut self, turn: &Turn<'_>) -> Result<Decision> {
        let chosen = turn.playout.legal_moves().choose(&mut self.0).cloned();
        let action = Action::Move(chosen.context("there is no legal move")?);
        Ok(Decision { action, info: MoveInfo::default() })
    }
}
