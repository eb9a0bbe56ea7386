//! A competition: an experiment on the clock, from the usual start.

use std::path::PathBuf;

use anyhow::Result;
use plylab_engine::rules::Ending;
use plylab_experiment::{OpeningSource, Settings};
use plylab_play::{Host, Venue};
use serde::Serialize;

use super::{Access, Job, JobContext, SearchOptions};
use crate::Played;

/// Run a bot competition: two games a pairing, 5 s a move; in draughts, a count at ply 100
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(
    after_help = "Examples:\n  plylab referee mine.rhai \"exec:python3 bot.py\" --timeout 1s\n  \
    plylab referee rmi://localhost/first rmi://localhost/second --max-plies 20 --retry\n  \
    plylab referee \"submissions/*.rhai\" tcp://lab3:7000 --skip-broken\n\n\
    Here --ending is competition, --timeout is 5s, and a script with no limit uses all its time."
)]
pub struct RefereeRequest {
    /// Scripts, globs, a class's folder or zip, human, exec:COMMAND, tcp://HOST:PORT or rmi://HOST[:PORT]/NAME
    #[arg(required = true, value_name = "PLAYER")]
    pub players: Vec<String>,
    /// Ask again after an illegal move; the tenth in one turn loses
    #[arg(long)]
    pub retry: bool,
    /// Leave out, and list, players that do not load or cannot be reached
    #[arg(long)]
    pub skip_broken: bool,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/referee")]
    pub out: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    pub search: SearchOptions,
}

impl RefereeRequest {
    fn settings(&self, host: &Host) -> Result<Settings> {
        let mut settings = Settings {
            games: 2,
            openings: OpeningSource::Start,
            skip_broken: self.skip_broken,
            venue: Venue::Referee,
            retry: self.retry,
            ..Settings::new("referee")
        };
        settings.add_players(&self.players, host)?;
        Ok(settings)
    }
}

impl Job for RefereeRequest {
    type Output = Played;

    fn access(&self, host: &Host) -> Result<Access> {
        Ok(Access::new(&self.out, &self.search).with_experiment(&self.settings(host)?))
    }

    fn run(&self, context: &mut JobContext<'_>) -> Result<Played> {
        let mut settings = self.settings(context.lab.host)?;
        let has_endings = context.options.game.unwrap_or_default().properties().has_rule_options;
        let conditions = if has_endings && context.options.ending.is_none() {
            settings.rules.ending = Some(Ending::Competition);
            context.overrides(&self.search)?
        } else {
            context.conditions(&self.search)?
        };
        settings.apply(&conditions)?;
        context.play(settings, &self.out)
    }
}
