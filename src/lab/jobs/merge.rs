//! Joining the shards of a run.

use std::path::PathBuf;

use anyhow::Result;
use plylab_experiment::{expand_folders, merge};
use plylab_play::Host;
use serde::Serialize;

use super::{Access, Job, JobContext};
use crate::Played;

/// Join the shards of a run into one results folder
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(after_help = "Example:\n  plylab merge results/big-shard-*-of-8 --out results/big")]
pub struct MergeRequest {
    /// The results folder of each shard, in any order, or a pattern for them
    #[arg(required = true, value_name = "DIR")]
    pub shards: Vec<PathBuf>,
    /// The folder for the whole run
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
}

impl MergeRequest {
    fn folders(&self) -> Result<Vec<PathBuf>> {
        let folders = self.shards.iter().map(|shard| expand_folders(shard));
        Ok(folders.collect::<Result<Vec<_>>>()?.concat())
    }
}

impl Job for MergeRequest {
    type Output = Played;

    fn access(&self, _: &Host) -> Result<Access> {
        Ok(Access { reads: self.folders()?, results: self.out.clone(), ..Access::default() })
    }

    fn run(&self, &mut JobContext { lab, .. }: &mut JobContext<'_>) -> Result<Played> {
        let folder = merge(&self.folders()?, &self.out, lab.listener)?;
        lab.with_feedback(lab.report(folder.path())?)
    }
}
