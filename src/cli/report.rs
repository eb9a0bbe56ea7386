use std::path::PathBuf;

use anyhow::Result;

use super::experiment::show;
use super::{Context, Status};

/// Rebuild a results folder's tables, charts, PDN and page from its stored games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab report results/quickstart")]
pub struct Args {
    /// A folder that holds run.json and games.csv
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        context.job(|lab| show(&lab.report(&self.folder)?, context))
    }
}
