use std::path::PathBuf;

use anyhow::Result;
use plylab_experiment::{OpeningSource, Settings, parse_games};
use plylab_lab::Experiment;
use plylab_play::PlayerSpec;

use super::experiment::show;
use super::flags::SearchFlags;
use super::{Context, Status};

/// Find what each of a script's terms is worth, by playing it against itself without that term
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab ablate formation --depth 4 --games 2000")]
pub struct Args {
    /// A script or a shipped heuristic, with any keys: mine.rhai,KING=3
    script: String,
    /// Games for each term; even
    #[arg(long, value_name = "N", value_parser = parse_games, default_value = "1000")]
    games: u64,
    /// auto, ballots, start, endgames, or a file of PDN games or FENs
    #[arg(long, value_name = "X", default_value = "auto")]
    openings: String,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/ablate")]
    out: PathBuf,
    /// Play every game, even those that earlier results already have
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        context.rules()?;
        let (script, conditions) =
            (PlayerSpec::parse(&self.script)?, context.conditions(&self.search)?);
        let settings = Settings {
            games: self.games,
            afresh: self.fresh,
            openings: OpeningSource::parse(&self.openings, "".as_ref())?,
            ..Settings::new("ablate")
        };
        let experiment = Experiment::new(settings, self.out);
        context.job(|lab| show(&lab.ablate(&script, &conditions, experiment)?, context))
    }
}
