use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::output::{say, say_json};
use super::watch::WatchFlag;
use super::{Context, Status};
use crate::experiment::expand_glob;
use crate::play::{PlayerSpec, Who, load_heuristic};
use crate::script::{Backend, Review, review};
use crate::text::{Diagnostic, counted, escape, grouped, summary_of};

/// Try scripts on thousands of positions, and warn of the classic mistakes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab check mine.rhai --watch\n  \
    plylab check 'submissions/*.rhai' --size 10 --json")]
pub struct Args {
    /// Scripts, shipped heuristics or globs, with any parameters: mine.rhai,KING=3
    #[arg(required = true, value_name = "SCRIPT")]
    scripts: Vec<String>,
    #[command(flatten)]
    watch: WatchFlag,
}

/// What came of one script, if it loaded.
type Checked = Result<(Backend, Review)>;

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let rules = context.rules()?;
        let first = context.position(&rules)?;
        let mut players = Vec::new();
        for given in &self.scripts {
            players.extend(expand_glob(PlayerSpec::parse(given)?, Path::new(""))?);
        }
        self.watch.run(&players, None, || {
            let mut status = Status::Done;
            for player in &players {
                let checked =
                    load_heuristic(player, &rules, context.flags.backend).map(|heuristic| {
                        (heuristic.backend(), review(&heuristic, first, context.seed()))
                    });
                let name = [vec![player.who.to_string()], player.keys.words()].concat().join(",");
                if context.flags.json {
                    say_json(&to_json(&name, &checked))?;
                } else {
                    say(to_text(&escape::line(&name), &checked))?;
                }
                if !is_ok(&checked) && status != Status::BadInput {
                    status = if is_a_script(player, &checked) {
                        Status::Faulty
                    } else {
                        Status::BadInput
                    };
                }
            }
            Ok(status)
        })
    }
}

fn is_ok(checked: &Checked) -> bool {
    checked.as_ref().is_ok_and(|(_, review)| review.failures.is_empty())
}

/// Whether there was a script to find fault with, rather than a slip on the command line.
fn is_a_script(player: &PlayerSpec, checked: &Checked) -> bool {
    match &player.who {
        Who::File(path) => path.is_file(),
        _ => checked.is_ok(),
    }
}

fn to_json(name: &str, checked: &Checked) -> Value {
    let (backend, review) = match checked {
        Ok(reviewed) => reviewed,
        Err(error) => {
            let problem = summary_of(error);
            return json!({ "script": name, "ok": false, "backend": null, "problems": [problem] });
        }
    };
    let problems = review.failures.iter().chain(&review.warnings).map(Diagnostic::summary);
    let problems: Vec<_> = problems.collect();
    json!({
        "script": name, "ok": is_ok(checked), "backend": backend, "problems": problems,
        "positions": review.positions, "failed": review.failed, "ns_per_call": review.nanoseconds_per_call,
    })
}

fn to_text(name: &str, checked: &Checked) -> String {
    let (backend, review) = match checked {
        Ok(reviewed) => reviewed,
        Err(error) => return format!("{name}: does not load\nerror: {error:#}\n"),
    };
    let positions = counted(review.positions as u64, "position");
    let verdict = match review.failed {
        0 => format!("ok on {positions}"),
        failed => format!("fails on {} of {positions}", grouped(failed as u64)),
    };
    let how = if *backend == Backend::Compiled { "compiled" } else { "interpreted" };
    let speed =
        review.nanoseconds_per_call.map(|ns| format!(", {} ns a call", grouped(ns.ceil() as u64)));
    let mut lines = vec![format!("{name}: {verdict}; {how}{}", speed.unwrap_or_default())];
    lines.extend(review.warnings.iter().map(|warning| format!("  warning: {}", warning.summary())));
    lines.extend(review.failures.iter().map(|failure| format!("error: {failure}\n")));
    lines.join("\n")
}
