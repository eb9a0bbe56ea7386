use std::fmt;

use anyhow::Result;
use plylab_common::text::{Diagnostic, counted, escape, grouped, summary_of};
use plylab_experiment::expand_arguments;
use plylab_lab::jobs::SearchOptions;
use plylab_lab::{BotReview, Checked, Conditions, Findings, Lab};
use plylab_play::remote::JavacVerdict;
use plylab_play::{ClassList, PlayerSpec};
use plylab_script::{Backend, Review};
use serde_json::{Value, json};

use super::output::{note, say, say_json};
use super::watch::WatchFlag;
use super::{Context, Status};

/// Try scripts on thousands of positions, and warn of the classic mistakes; or try bots where bots go wrong
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab check mine.rhai --watch\n  \
    plylab check bot.py --game othello\n  \
    plylab check export.zip --size 10 --json")]
pub struct Args {
    /// Scripts, Java files, bots, shipped heuristics, globs, folders or zips, with any parameters: mine.rhai,KING=3
    #[arg(required = true, value_name = "SCRIPT")]
    scripts: Vec<String>,
    /// What a bot is told that it has for a move [default: 200ms]
    #[arg(long)]
    time: Option<String>,
    /// A bot's move that takes longer fails; or none [default: 5s]
    #[arg(long, value_name = "TIME")]
    timeout: Option<String>,
    /// The course's own classes, for java: bots: folders and jars, joined as in CLASSPATH
    #[arg(long, value_name = "PATHS")]
    classpath: Option<String>,
    #[command(flatten)]
    watch: WatchFlag,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        context.rules()?;
        let Self { time, timeout, classpath, .. } = &self;
        let (time, timeout, classpath) = (time.clone(), timeout.clone(), classpath.clone());
        let conditions = context.conditions(&SearchOptions {
            time,
            timeout,
            classpath,
            ..SearchOptions::default()
        })?;
        let expand = || {
            let mut class = ClassList::default();
            let players = expand_arguments(&self.scripts, &context.host, &mut class)?;
            anyhow::Ok((players, class))
        };
        let watched = self.watch.is_on().then(expand).transpose()?;
        let (players, class) = watched.unwrap_or_default();
        self.watch.run(&players, class.inputs(), || {
            let (players, class) = expand()?;
            context.job(|lab| check(lab, &players, &class, &conditions, context))
        })
    }
}

fn check(
    lab: &Lab<'_>,
    players: &[PlayerSpec],
    class: &ClassList,
    conditions: &Conditions,
    context: &Context,
) -> Result<Status> {
    let mut status = Status::Done;
    let mut tally = Tally::default();
    for checked in lab.check(players, class, conditions)? {
        tally.add(&checked);
        if context.flags.json { say_json(&to_json(&checked)) } else { say(to_text(&checked)) }?;
        let own = if checked.is_script { Status::of(!checked.is_ok()) } else { Status::BadInput };
        status = status.max(own);
    }
    if (tally.total() > 1 || !class.is_empty()) && !lab.interrupt.is_raised() {
        // Each line of JSON is about one entry.
        if context.flags.json { note(tally) } else { say(format_args!("\n{tally}"))? }
    }
    Ok(status)
}

#[derive(Default)]
struct Tally {
    ok: u64,
    failing: u64,
    unplayable: u64,
}

impl Tally {
    fn add(&mut self, checked: &Checked) {
        match checked.findings {
            Findings::DoesNotLoad(_) | Findings::NotAdmitted(_) => self.unplayable += 1,
            _ if checked.is_ok() => self.ok += 1,
            _ => self.failing += 1,
        }
    }

    fn total(&self) -> u64 {
        self.ok + self.failing + self.unplayable
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [total, ok, failing, unplayable] =
            [self.total(), self.ok, self.failing, self.unplayable].map(grouped);
        write!(f, "{total} checked: {ok} ok, {failing} with errors, {unplayable} unable to play.")
    }
}

fn to_json(checked: &Checked) -> Value {
    let Checked { name, entry, findings, same_as, .. } = checked;
    let javac_errors = checked.javac_errors().iter().map(Diagnostic::summary);
    let mut json = match findings {
        Findings::DoesNotLoad(error) | Findings::NotAdmitted(error) => {
            let each = |error: &Diagnostic| error.all().iter().map(Diagnostic::summary).collect();
            let mut problems = error.downcast_ref().map_or_else(|| vec![summary_of(error)], each);
            problems.extend(javac_errors);
            json!({ "script": name, "name": entry, "ok": false, "backend": null, "problems": problems })
        }
        Findings::Tried(review) => {
            let found = review.failures.iter().chain(&review.warnings).map(Diagnostic::summary);
            json!({
                "script": name, "name": entry, "ok": checked.is_ok(), "backend": null,
                "problems": found.collect::<Vec<_>>(), "positions": review.positions, "failed": review.failed,
                "passes": review.passes, "fails": review.fails, "nodes_per_move": review.nodes_per_move,
            })
        }
        Findings::Reviewed(backend, review) => {
            let found = review.failures.iter().chain(&review.warnings).map(Diagnostic::summary);
            let problems: Vec<_> = javac_errors.chain(found).collect();
            json!({
                "script": name, "ok": checked.is_ok(), "backend": backend, "problems": problems,
                "positions": review.positions, "failed": review.failed, "ns_per_call": review.nanoseconds_per_call,
                "calls": review.calls, "handed_over": review.handed_over, "name": entry, "same_as": same_as,
            })
        }
    };
    if let Some(student) = &checked.student {
        json["student"] = json!(student.name);
        json["id"] = json!(student.id);
        json["late"] = json!(student.is_late);
        json["other_attempts"] = json!(student.other_attempts);
        json["notes"] = json!(student.notes());
    }
    if let Some(verdict) = &checked.javac {
        json["javac"] = json!(match verdict {
            JavacVerdict::Compiles => "passed",
            JavacVerdict::Errors(_) => "failed",
            JavacVerdict::Unchecked(_) => "unchecked",
        });
    }
    json
}

fn to_text(checked: &Checked) -> String {
    let name = match &checked.entry {
        Some(entry) => format!("{entry} ({})", checked.name),
        None => checked.name.clone(),
    };
    let (mut remarks, mut errors) = (Vec::new(), Vec::new());
    let headline = match &checked.findings {
        Findings::DoesNotLoad(error) => {
            errors.push(format!("{error:#}"));
            "does not load".to_owned()
        }
        Findings::NotAdmitted(error) => {
            errors.push(format!("{error:#}"));
            "cannot play in its class".to_owned()
        }
        Findings::Tried(review) => {
            let lists = [("passes", review.passes.join("; ")), ("fails", review.fails.join("; "))];
            let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
            remarks.extend(lists.map(|(verdict, list)| format!("{verdict}: {list}")));
            remarks.extend(review.warnings.iter().map(|it| format!("warning: {}", it.summary())));
            errors.extend(review.failures.iter().map(Diagnostic::to_string));
            bot_headline(review)
        }
        Findings::Reviewed(backend, review) => {
            remarks.extend(review.warnings.iter().map(|it| format!("warning: {}", it.summary())));
            errors.extend(review.failures.iter().map(Diagnostic::to_string));
            headline(*backend, review, checked.javac_errors().is_empty())
        }
    };
    if !checked.same_as.is_empty() {
        remarks.insert(0, format!("note: gives the same values as {}", checked.same_as.join(", ")));
    }
    if let Some(student) = &checked.student {
        let late = (student.is_late == Some(true)).then(|| "it was sent late".to_owned());
        remarks.extend(late.into_iter().chain(student.notes()).map(|it| format!("note: {it}")));
    }
    if let Some(JavacVerdict::Unchecked(why)) = &checked.javac {
        remarks.push(format!("note: whether it compiles with javac went unchecked: {why}"));
    }
    errors.extend(checked.javac_errors().iter().map(Diagnostic::to_string));
    let mut lines = vec![format!("{}: {headline}", escape::line(&name))];
    lines.extend(remarks.iter().map(|remark| format!("  {}", escape::line(remark))));
    lines.extend(errors.iter().map(|error| format!("error: {error}\n")));
    lines.join("\n")
}

fn bot_headline(review: &BotReview) -> String {
    let positions = counted(review.positions as u64, "position");
    let nodes = review.nodes_per_move.map(|nodes| format!("; {} a move", counted(nodes, "node")));
    match review.failed {
        0 => format!("ok on {positions}{}", nodes.unwrap_or_default()),
        failed => format!("fails on {failed} of {positions}{}", nodes.unwrap_or_default()),
    }
}

fn headline(backend: Backend, review: &Review, is_valid: bool) -> String {
    let positions = counted(review.positions as u64, "position");
    let failures = format!("fails on {} of {positions}", grouped(review.failed as u64));
    let mut line = match (is_valid, review.failed) {
        (true, 0) => format!("ok on {positions}"),
        (true, _) => failures,
        (false, 0) => return "does not compile with javac".to_owned(),
        (false, _) => return format!("does not compile with javac, and {failures}"),
    };
    line += if backend == Backend::Compiled { "; compiled" } else { "; interpreted" };
    if let Some(nanoseconds) = review.nanoseconds_per_call {
        line += &format!(", {} ns a call", grouped(nanoseconds.ceil() as u64));
    }
    if review.handed_over > 0 {
        let (handed_over, calls) = (grouped(review.handed_over), counted(review.calls, "call"));
        line += &format!("; {handed_over} of {calls} handed to the interpreter");
    }
    line
}
