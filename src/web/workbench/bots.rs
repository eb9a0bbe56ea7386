//! A Python bot in the editor. It is a program with the user's rights, so it runs only once the user
//! has allowed it, and only as it was saved: never as it is being typed.

use std::time::Duration;

use anyhow::{Result, ensure};
use plylab_engine::rules::Playout;
use plylab_lab::{Conditions, Language};
use plylab_play::Entrant;
use plylab_play::bots::{BotMove, defines_move};
use plylab_report::viewer::MoveView;
use serde::{Deserialize, Serialize};

use crate::web::call::{Call, CallContext};

/// What a bot is given for a move on the board beside the code.
const MOVE_TIME: Duration = Duration::from_secs(1);

/// Why a Python file is not run.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum NotRun {
    NoMoveFunction,
    NotAllowed,
}

pub struct EditedBot<'a> {
    name: &'a str,
}

impl<'a> EditedBot<'a> {
    /// `None` unless the file is Python.
    pub fn named(name: &'a str) -> Option<Self> {
        (Language::of(name.as_ref()) == Some(Language::Python)).then_some(Self { name })
    }

    pub fn obstacle(&self, context: &CallContext<'_>) -> Result<Option<NotRun>> {
        let bench = context.bench()?;
        let (who, (file, _)) = (bench.player(self.name)?.who, bench.workspace.locate(self.name)?);
        if !defines_move(&file) {
            return Ok(Some(NotRun::NoMoveFunction));
        }
        Ok((!bench.runner.is_allowed(&who)).then_some(NotRun::NotAllowed))
    }

    pub fn load(&self, context: &CallContext<'_>, conditions: &Conditions) -> Result<Entrant> {
        let obstacle = self.obstacle(context)?;
        ensure!(obstacle != Some(NotRun::NoMoveFunction), "it has no function `move`");
        ensure!(obstacle.is_none(), "it is a program; choose Allow it to run, under the code");
        context.lab()?.entrant(&context.bench()?.player(self.name)?, None, conditions)
    }

    /// The bot as it plays on the board.
    pub fn player(&self, context: &CallContext<'_>, conditions: &Conditions) -> Result<Entrant> {
        Ok(self.load(context, conditions)?.retimed(MOVE_TIME, None))
    }

    /// `None` if the bot is not to run, or the game is over.
    pub fn reply(
        &self,
        context: &CallContext<'_>,
        playout: &Playout,
        conditions: &Conditions,
    ) -> Result<Option<BotReply>> {
        if self.obstacle(context)?.is_some() || playout.outcome().is_some() {
            return Ok(None);
        }
        let bot = self.player(context, conditions)?;
        let BotMove { chosen, info } =
            context.lab()?.ask_bot(&bot, playout, conditions.seed())??;
        Ok(Some(BotReply {
            chosen: MoveView::new(playout.rules(), playout.position(), &chosen),
            nodes: info.nodes,
            ms: info.elapsed.as_secs_f64() * 1e3,
            log: info.log,
        }))
    }
}

/// What a bot plays in the position on the board.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BotReply {
    chosen: MoveView,
    nodes: Option<u64>,
    ms: f64,
    log: Vec<String>,
}

/// Lets a bot of the folder run, until the workbench is closed.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AllowCall {
    name: String,
}

impl Call for AllowCall {
    type Reply = ();

    fn answer(self, context: &CallContext<'_>) -> Result<()> {
        let bench = context.bench()?;
        bench.runner.allow(&bench.player(&self.name)?.who);
        Ok(())
    }
}
