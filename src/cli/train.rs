use std::path::{Path, PathBuf};

use anyhow::Result;
use plylab_experiment::parse_games;
use plylab_experiment::record::TrainedTable;
use plylab_lab::{Trained, Training};
use plylab_play::PlayerSpec;
use plylab_script::weights_beside;
use serde_json::json;

use super::flags::SearchFlags;
use super::output::{say, say_json};
use super::{Context, Status, summary};

/// Learn a script's `weights` tables by self-play, and measure the gain on fresh openings
#[derive(clap::Args)]
#[command(after_help = "It searches 600 nodes a move, unless a limit is given.\n\n\
    Examples:\n  plylab train patterns --write trained.rhai\n  \
    plylab train mine.rhai --write trained.rhai --from results/class --from masters.pdn")]
pub struct Args {
    /// A script or a shipped heuristic, with any keys
    script: String,
    /// Where to write the trained script; its weights go beside it
    #[arg(long, value_name = "FILE")]
    write: PathBuf,
    /// Games to learn from [default: 50,000 of self-play, or all the stored ones]
    #[arg(long, value_name = "N", value_parser = parse_games)]
    games: Option<u64>,
    /// Learn from a results folder or a PDN file, and not by self-play; may be repeated
    #[arg(long, value_name = "DIR|PDN")]
    from: Vec<PathBuf>,
    /// Write the labelled positions to this CSV file
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Games against the original at the end
    #[arg(long, value_name = "N", value_parser = parse_games, default_value_t = Training::USUAL_CHECK_GAMES)]
    check_games: u64,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/train")]
    out: PathBuf,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        context.rules()?;
        let Self { script, write, games, from, export, check_games, out, search } = self;
        let script = PlayerSpec::parse(&script)?;
        let request = Training { script, games, from, check_games, write, export, out };
        context.job(|lab| {
            let trained = lab.train(&request, &context.conditions(&search)?)?;
            show(&trained, &request.write, context)?;
            Ok(Status::of(trained.check.has_faults))
        })
    }
}

fn show(Trained { record, check }: &Trained, written: &Path, context: &Context) -> Result<()> {
    let (weights, written) =
        (weights_beside(written).display().to_string(), written.display().to_string());
    if !context.flags.json {
        summary::print(&check.summary, context)?;
        return say(format_args!("Script: {written}, with {weights}"));
    }
    record.tables.iter().filter_map(TrainedTable::fault).for_each(super::output::warn);
    let pairing = &check.summary.json()["pairings"][0];
    say_json(&json!({
        "elo": pairing["elo"], "elo_low": pairing["elo_low"], "elo_high": pairing["elo_high"],
        "games": record.games, "positions": record.positions, "check_games": pairing["games"],
        "tables": record.tables, "rounds": record.rounds, "written": written, "weights": weights,
        "kept_original": record.kept_original, "share_kept": record.share_kept,
    }))
}
