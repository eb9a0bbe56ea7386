use std::path::PathBuf;

use anyhow::Result;
use plylab_experiment::parse_games;
use plylab_experiment::record::{CHARTS_FOLDER, TunedNumber};
use plylab_lab::{Tuned, Tuning};
use plylab_learning::tuning::{Bound, Selection};
use plylab_play::PlayerSpec;
use plylab_script::Number;
use serde_json::{Map, json};

use super::flags::SearchFlags;
use super::output::{say, say_json};
use super::{Context, Status, summary};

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

fn show(Tuned { record, check }: &Tuned, written: &str, context: &Context) -> Result<()> {
    if !context.flags.json {
        summary::print(&check.summary, context)?;
        let chart = check.summary.folder.join(CHARTS_FOLDER).join("parameters.png");
        return say(format_args!("Paths:  {}\nScript: {written}", chart.display()));
    }
    let by_name = |value: fn(&TunedNumber) -> Number| -> Map<_, _> {
        record.numbers.iter().map(|number| (number.name.clone(), json!(value(number)))).collect()
    };
    let (before, tried) = (by_name(|number| number.before), by_name(|number| number.after));
    let pairing = &check.summary.json()["pairings"][0];
    say_json(&json!({
        "parameters": if record.kept_original { &before } else { &tried },
        "before": before, "tried": tried,
        "kept_original": record.kept_original, "left_alone": record.left_alone,
        "games": record.games,
        "elo": pairing["elo"], "elo_low": pairing["elo_low"], "elo_high": pairing["elo_high"],
        "check_games": pairing["games"], "written": written,
    }))
}
