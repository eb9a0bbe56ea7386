use std::path::Path;

use anyhow::Result;
use plylab_common::text::{Diagnostic, counted, escape, grouped, summary_of};
use plylab_experiment::expand_glob;
use plylab_lab::{Checked, Lab};
use plylab_play::PlayerSpec;
use plylab_script::Backend;
use serde_json::{Value, json};

use super::output::{say, say_json};
use super::watch::WatchFlag;
use super::{Context, Status};

/// Try scripts on thousands of positions, and warn of the classic mistakes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab check mine.rhai --watch\n  \
    plylab check submissions --size 10 --json")]
pub struct Args {
    /// Scripts, Java files, shipped heuristics, globs or folders, with any parameters: mine.rhai,KING=3
    #[arg(required = true, value_name = "SCRIPT")]
    scripts: Vec<String>,
    #[command(flatten)]
    watch: WatchFlag,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        context.rules()?;
        let mut players = Vec::new();
        for given in &self.scripts {
            players.extend(expand_glob(PlayerSpec::parse(given)?, Path::new(""))?);
        }
        self.watch.run(&players, None, || context.job(|lab| check(lab, &players, context)))
    }
}

fn check(lab: &Lab<'_>, players: &[PlayerSpec], context: &Context) -> Result<Status> {
    let (mut status, conditions) = (Status::Done, context.flags.conditions());
    for checked in lab.check(players, &conditions)? {
        if context.flags.json { say_json(&to_json(&checked)) } else { say(to_text(&checked)) }?;
        let own = if checked.is_script { Status::of(!checked.is_ok()) } else { Status::BadInput };
        status = status.max(own);
    }
    Ok(status)
}

fn to_json(checked @ Checked { name, entry, findings, same_as, .. }: &Checked) -> Value {
    let (backend, review) = match findings {
        Ok(reviewed) => reviewed,
        Err(error) => {
            let each = |error: &Diagnostic| error.all().iter().map(Diagnostic::summary).collect();
            let problems = error.downcast_ref().map_or_else(|| vec![summary_of(error)], each);
            return json!({ "script": name, "name": entry, "ok": false, "backend": null, "problems": problems });
        }
    };
    let problems = review.failures.iter().chain(&review.warnings).map(Diagnostic::summary);
    let problems: Vec<_> = problems.collect();
    json!({
        "script": name, "ok": checked.is_ok(), "backend": backend, "problems": problems,
        "positions": review.positions, "failed": review.failed, "ns_per_call": review.nanoseconds_per_call,
        "calls": review.calls, "handed_over": review.handed_over, "name": entry, "same_as": same_as,
    })
}

fn to_text(checked: &Checked) -> String {
    let name = checked
        .entry
        .as_ref()
        .map_or(checked.name.clone(), |entry| format!("{entry} ({})", checked.name));
    let name = escape::line(&name);
    let (backend, review) = match &checked.findings {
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
    if review.handed_over > 0 {
        let (handed_over, calls) = (grouped(review.handed_over), counted(review.calls, "call"));
        lines[0] += &format!("; {handed_over} of {calls} handed to the interpreter");
    }
    if !checked.same_as.is_empty() {
        lines.push(format!(
            "  note: gives the same values as {}",
            escape::line(&checked.same_as.join(", "))
        ));
    }
    lines.extend(review.warnings.iter().map(|warning| format!("  warning: {}", warning.summary())));
    lines.extend(review.failures.iter().map(|failure| format!("error: {failure}\n")));
    lines.join("\n")
}
