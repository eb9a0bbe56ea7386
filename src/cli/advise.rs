use std::path::PathBuf;

use anyhow::Result;
use plylab_experiment::parse_games;
use plylab_lab::Advise;
use plylab_play::PlayerSpec;

use super::experiment::show;
use super::flags::SearchFlags;
use super::{Context, Status};

/// Find what to add to a script, by fitting well-known ideas to it and playing them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab advise mine.rhai --depth 4\n  \
    plylab advise EvaluatePosition.java --write better/EvaluatePosition.java")]
pub struct Args {
    /// A script or a shipped heuristic, with any keys
    script: String,
    /// Write the script with every idea that helps on top of the others
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
    /// Games that measure each of the best ideas; the search for them grows in step
    #[arg(long, value_name = "N", value_parser = parse_games, default_value = "1000")]
    games: u64,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/advise")]
    out: PathBuf,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        context.rules()?;
        let Self { script, write, games, out, search } = self;
        let request = Advise { script: PlayerSpec::parse(&script)?, games, write, out };
        let conditions = context.conditions(&search)?;
        context.job(|lab| show(&lab.advise(&request, &conditions)?, context))
    }
}
