use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, json};

use super::flags::SearchFlags;
use super::output::{say, say_json, table};
use super::{Context, Status};
use crate::experiment::parse_games;
use crate::experiment::record::{CHARTS_FOLDER, PAGE_FILE};
use crate::lab::{Tuned, Tuning};
use crate::play::PlayerSpec;
use crate::text::counted;
use crate::tuning::{Bound, Selection};

/// Improve a script's parameters by play, and measure the gain on fresh openings
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab tune mine.rhai --write tuned.rhai --depth 4\n  \
    plylab tune mine.rhai --write tuned.rhai --only KING,GUARD --bound KING=100..200")]
pub struct Args {
    /// A script or a shipped heuristic, with any keys; parameters set here are starting values
    script: String,
    /// Where to write the tuned script
    #[arg(long, value_name = "FILE")]
    write: PathBuf,
    /// Tune just these parameters or tables [default: every parameter]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// Tune the tables of number literals too
    #[arg(long)]
    tables: bool,
    /// Keep a parameter or a table within a range; either end may be left out
    #[arg(long, value_name = "NAME=LOW..HIGH", value_delimiter = ',')]
    bound: Vec<Bound>,
    /// The budget: games to learn from
    #[arg(long, value_name = "N", value_parser = parse_games, default_value = "24000")]
    games: u64,
    /// Games against the original at the end [default: a tenth of the budget, and at least 200]
    #[arg(long, value_name = "N", value_parser = parse_games)]
    check_games: Option<u64>,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/tune")]
    out: PathBuf,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        context.rules()?;
        let Self { script, write, only, tables, bound, games, check_games, out, search } = self;
        let (script, selection) =
            (PlayerSpec::parse(&script)?, Selection { only, tables, bounds: bound });
        let request = Tuning { script, selection, games, check_games, write, out };
        context.job(|lab| {
            let tuned = lab.tune(&request, &context.conditions(&search)?)?;
            show(&tuned, &request.write.to_string_lossy(), context)?;
            Ok(Status::of(tuned.check.has_faults))
        })
    }
}

fn show(Tuned { numbers, games, check }: &Tuned, written: &str, context: &Context) -> Result<()> {
    let summary = &check.summary;
    let results =
        summary.variants.first().and_then(|variant| variant.between(0, 1)).unwrap_or_default();
    if context.flags.json {
        let both = numbers
            .iter()
            .map(|(name, was, now)| ((name.clone(), json!(was)), (name.clone(), json!(now))));
        let ((before, parameters), pairing): ((Map<_, _>, Map<_, _>), _) =
            (both.unzip(), &summary.json()["pairings"][0]);
        return say_json(&json!({
            "parameters": parameters, "before": before, "games": games,
            "elo": pairing["elo"], "elo_low": pairing["elo_low"], "elo_high": pairing["elo_high"],
            "check_games": results.games(), "written": written,
        }));
    }
    let rows =
        numbers.iter().map(|(name, was, now)| vec![name.clone(), was.to_string(), now.to_string()]);
    say(table(&["parameter", "was", "now"], rows))?;
    let (openings, verdict) =
        (counted(results.pairs.pairs(), "opening"), summary.verdict([0, 1], results));
    say(format_args!("\nOn {openings} that tuning never saw:\n{verdict}\n\nScript: {written}"))?;
    let (page, charts) = (summary.folder.join(PAGE_FILE), summary.folder.join(CHARTS_FOLDER));
    say(format_args!(
        "Report: {}\nPaths:  {}",
        page.display(),
        charts.join("parameters.png").display()
    ))
}
