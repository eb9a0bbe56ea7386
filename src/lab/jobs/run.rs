//! An experiment that is given as a file.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use plylab_experiment::Settings;
use plylab_experiment::record::Shard;
use plylab_play::Host;
use serde::Serialize;

use super::options::checked_by;
use super::{Access, ExperimentOptions, Job, JobContext};
use crate::Played;

/// Play the experiment in a file; any flag overrides what the file says
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(after_help = "Examples:\n  plylab run experiments/quickstart.toml\n  \
    plylab run big.toml --shard 2/8 --out results/big-2")]
pub struct RunRequest {
    /// An experiment file (TOML)
    pub file: PathBuf,
    /// The results folder [default: results/<file's stem>, or <stem>-shard-K-of-N for a shard]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Play only the Kth of N shares of the games, for `merge` to join
    #[arg(long, value_name = "K/N", value_parser = checked_by(Shard::from_str))]
    pub shard: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub experiment: ExperimentOptions,
}

impl RunRequest {
    fn settings(&self, host: &Host) -> Result<Settings> {
        let shard = self.shard.as_deref().map(Shard::from_str).transpose()?;
        let mut settings = Settings { shard, ..Settings::read(&self.file, host)? };
        self.experiment.apply(&mut settings)?;
        Ok(settings)
    }

    fn results_folder(&self, Settings { title, shard, .. }: &Settings) -> PathBuf {
        // The stem of `...toml` would lead out of `results`.
        let stem = if title.trim_matches('.').is_empty() { "run" } else { title };
        self.out.clone().unwrap_or_else(|| usual_folder(stem, *shard))
    }
}

pub(super) fn usual_folder(name: &str, shard: Option<Shard>) -> PathBuf {
    Path::new("results").join(match shard {
        Some(Shard { index, count }) => format!("{name}-shard-{index}-of-{count}"),
        None => name.to_owned(),
    })
}

impl Job for RunRequest {
    type Output = Played;

    fn access(&self, host: &Host) -> Result<Access> {
        let settings = self.settings(host)?;
        let out = self.results_folder(&settings);
        Ok(Access::new(&out, &self.experiment.search).with_experiment(&settings))
    }

    fn run(&self, context: &mut JobContext<'_>) -> Result<Played> {
        let mut settings = self.settings(context.lab.host)?;
        settings.apply(&context.overrides(&self.experiment.search)?)?;
        let out = self.results_folder(&settings);
        context.play(settings, &out)
    }
}
