use std::path::PathBuf;

use anyhow::Result;
use plylab_experiment::Settings;
use plylab_lab::Experiment;

use super::experiment::{ExperimentFlags, play};
use super::watch::WatchFlag;
use super::{Context, Status};

/// Play heuristics against each other, and say which is stronger
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab match mine.rhai example --depth 4 --games 1000\n  \
    plylab match new.rhai old.rhai --sprt 0,20 --games 20000\n  \
    plylab match \"submissions/*.rhai\" --skip-broken --depth 6 --timeout 1s")]
pub struct Args {
    /// Scripts, shipped heuristics, bots or globs, with any keys: mine.rhai,depth=8,KING=3
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/match")]
    out: PathBuf,
    #[command(flatten)]
    watch: WatchFlag,
    #[command(flatten)]
    experiment: ExperimentFlags,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let mut settings = Settings::new("match");
        context.rules()?;
        self.players.iter().try_for_each(|player| settings.add_player(player))?;
        self.experiment.apply(&mut settings, context)?;
        let players: Vec<_> = settings.players.iter().map(|entry| entry.spec.clone()).collect();
        let mut experiment = Experiment::new(settings, self.out);
        self.watch.run(&players, None, || play(&mut experiment, None, context))
    }
}
