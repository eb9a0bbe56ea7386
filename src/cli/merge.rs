use std::path::PathBuf;

use anyhow::Result;

use super::experiment::show;
use super::{Context, Status};

/// Join the shards of a run into one results folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab merge results/big-shard-*-of-8 --out results/big")]
pub struct Args {
    /// The results folder of each shard, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        context.job(|lab| show(&lab.merge(&self.shards, &self.out)?, context))
    }
}
