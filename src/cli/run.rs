use std::path::PathBuf;

use anyhow::Result;
use plylab_experiment::Settings;
use plylab_experiment::record::Shard;
use plylab_lab::Experiment;

use super::experiment::{ExperimentFlags, play};
use super::{Context, Status};

/// Play the experiment in a file; any flag overrides what the file says
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab run experiments/quickstart.toml\n  \
    plylab run big.toml --shard 2/8 --out results/big-2")]
pub struct Args {
    /// An experiment file (TOML)
    file: PathBuf,
    /// The results folder [default: results/<file's stem>, or <stem>-shard-K-of-N for a shard]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play only the Kth of N shares of the games, for `merge` to join
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    experiment: ExperimentFlags,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let mut settings = Settings { shard: self.shard, ..Settings::read(&self.file)? };
        self.experiment.apply(&mut settings, context)?;
        // The stem of `...toml` would lead out of `results`.
        let stem = Some(settings.title.as_str()).filter(|stem| !stem.trim_matches('.').is_empty());
        let share = self.shard.map(|Shard { index, count }| format!("-shard-{index}-of-{count}"));
        let name = format!("{}{}", stem.unwrap_or("run"), share.unwrap_or_default());
        let out = self.out.unwrap_or_else(|| PathBuf::from("results").join(name));
        play(&mut Experiment::new(settings, out), None, context)
    }
}
