use std::path::PathBuf;

use anyhow::Result;
use plylab_common::limits;
use plylab_common::text::parse_whole;
use plylab_experiment::record::{ANALYSIS_FILE, PAGE_FILE};
use plylab_lab::{Analyse, Analysed};
use plylab_learning::analysis::Amount;
use plylab_play::PlayerSpec;
use plylab_report as report;

use super::flags::SearchFlags;
use super::output::{say, say_json};
use super::{Context, Status, summary};

/// Find the moves that lost games, and why they were made
#[derive(clap::Args)]
#[command(alias = "analyze")]
#[command(after_help = "Examples:\n  plylab analyse results/match --player mine\n  \
    plylab analyse games.pdn --all --judge champion,nodes=1000000\n\n\
    Here the search options are the judge's.")]
pub struct Args {
    /// A results folder, or a PDN file
    #[arg(value_name = "DIR|PDN")]
    from: PathBuf,
    /// Judge only this player's moves
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// A script or a shipped heuristic, with any keys [default: the strongest shipped one]
    #[arg(long, value_name = "PLAYER")]
    judge: Option<String>,
    /// How many games, sampled from every kind of result [default: as many as take about 20 s]
    #[arg(long, value_name = "N", value_parser = |n: &str| parse_whole("games", n, 1..=limits::GAMES))]
    games: Option<u64>,
    /// Every game
    #[arg(long, conflicts_with = "games")]
    all: bool,
    /// The folder for the analysis of a PDN file [default: results/analyse]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        context.rules()?;
        let Self { from, player, judge, games, all, out, search } = self;
        anyhow::ensure!(
            out.is_none() || !from.is_dir(),
            "a results folder holds its own analysis; leave out --out"
        );
        let amount = if all { Amount::All } else { games.map_or(Amount::Sample, Amount::Games) };
        let judge = judge.as_deref().map(PlayerSpec::parse).transpose()?;
        let out = out.unwrap_or_else(|| "results/analyse".into());
        let request = Analyse { from, out, player, judge, amount };
        context.job(|lab| show(&lab.analyse(&request, &context.conditions(&search)?)?, context))
    }
}

pub fn show(
    Analysed { folder, analysis, answer, has_faults }: &Analysed,
    context: &Context,
) -> Result<Status> {
    if context.flags.json {
        say_json(&report::analysis_json(analysis, folder))?;
    } else {
        let [rows, page] = [ANALYSIS_FILE, PAGE_FILE].map(|file| folder.join(file));
        say(summary::answer(answer))?;
        say(format_args!("\nMoves:  {}\nReport: {}", rows.display(), page.display()))?;
    }
    Ok(Status::of(*has_faults))
}
