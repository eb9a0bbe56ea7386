use std::path::PathBuf;

use anyhow::Result;
use plylab_experiment::expand_folders;

use super::experiment::show;
use super::{Context, Status};

/// Join the shards of a run into one results folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab merge results/big-shard-*-of-8 --out results/big")]
pub struct Args {
    /// The results folder of each shard, in any order, or a pattern for them
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let shards = self.shards.iter().map(|shard| expand_folders(shard));
        let shards = shards.collect::<Result<Vec<_>>>()?.concat();
        context.job(|lab| show(&lab.merge(&shards, &self.out)?, context))
    }
}
