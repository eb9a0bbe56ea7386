//! The calls of a page that follows games.

use anyhow::{Context, Result};
use serde::Deserialize;

use super::call::{Call, CallContext};
use super::games::{Reply, ShownGame};

/// A person's reply to the open question.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AnswerCall {
    page: u64,
    /// The question's id, so that a stale page or a second click cannot answer a later one.
    question: u64,
    reply: Reply,
}

impl Call for AnswerCall {
    type Reply = ();

    fn answer(self, context: &CallContext<'_>) -> Result<()> {
        let log = context.app.games_of(self.page).context("no game is being played")?;
        log.answer(self.question, self.reply)
    }
}

/// An earlier game. The stream brings only the latest.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameCall {
    page: u64,
    index: usize,
}

impl Call for GameCall {
    type Reply = ShownGame;

    fn answer(self, context: &CallContext<'_>) -> Result<ShownGame> {
        let log = context.app.games_of(self.page);
        log.and_then(|log| log.game(self.index)).context("there is no such game")
    }
}
