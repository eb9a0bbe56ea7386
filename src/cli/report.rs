use std::path::PathBuf;

use anyhow::Result;
use plylab_experiment::record::MANIFEST_FILE;
use plylab_learning::analysis::Analysis;

use super::experiment::show;
use super::{Context, Status, analyse};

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
        let is_of_pdn = Analysis::is_in(&self.folder) && !self.folder.join(MANIFEST_FILE).exists();
        context.job(|lab| match is_of_pdn {
            true => analyse::show(&lab.report_analysis(&self.folder)?, context),
            false => show(&lab.report(&self.folder)?, context),
        })
    }
}
