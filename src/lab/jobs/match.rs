//! An experiment that is given as a list of players.

use std::path::PathBuf;

use anyhow::Result;
use plylab_experiment::Settings;
use plylab_play::Host;
use serde::Serialize;

use super::{Access, ExperimentOptions, Job, JobContext};
use crate::Played;

/// Play heuristics against each other, and say which is stronger
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(after_help = "Examples:\n  plylab match mine.rhai example --depth 4 --games 1000\n  \
    plylab match new.rhai old.rhai --sprt 0,20 --games 20000\n  \
    plylab match mine.rhai example --sweep depth=2,4,6\n  \
    plylab match export.zip --depth 6 --timeout 1s")]
pub struct MatchRequest {
    /// Scripts, shipped heuristics, bots, globs, or a class's folder or zip, with any keys: mine.rhai,depth=8,KING=3
    #[arg(required = true, value_name = "PLAYER")]
    pub players: Vec<String>,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/match")]
    pub out: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    pub experiment: ExperimentOptions,
}

impl MatchRequest {
    fn settings(&self, host: &Host) -> Result<Settings> {
        let mut settings = Settings::new("match");
        settings.add_players(&self.players, host)?;
        self.experiment.apply(&mut settings)?;
        Ok(settings)
    }
}

impl Job for MatchRequest {
    type Output = Played;

    fn access(&self, host: &Host) -> Result<Access> {
        Ok(Access::new(&self.out, &self.experiment.search).with_experiment(&self.settings(host)?))
    }

    fn run(&self, context: &mut JobContext<'_>) -> Result<Played> {
        let (mut settings, search) = (self.settings(context.lab.host)?, &self.experiment.search);
        // Where a rule is swept, the other flags need make sense only together with its values.
        let conditions = match settings.sweep.iter().any(|axis| axis.is_rule()) {
            true => context.overrides(search)?,
            false => context.conditions(search)?,
        };
        settings.apply(&conditions)?;
        context.play(settings, &self.out)
    }
}
