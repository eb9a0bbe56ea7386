//! Every job's command: it runs the request, and prints the result.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use plylab_experiment::{RunObserver, WarningLog};
use plylab_lab::Lab;
use plylab_lab::jobs::{Access, FrontEnd, JobOutput, JobRequest, JobResult, Request};
use plylab_play::Unobserved;

use super::output::{say, say_json, warn};
use super::spectator::Spectator;
use super::watch::WatchFlag;
use super::web::WebFlags;
use super::{Context, Status, summary};

/// Adds the flags that choose how a terminal shows a job. They are no part of its request.
pub fn with_terminal_flags(command: Command) -> Command {
    command
        .mut_subcommand("match", |job| WatchFlag::augment_args(job.next_help_heading(None)))
        .mut_subcommand("referee", |job| WebFlags::augment_args(job.next_help_heading(None)))
}

/// `matches` are the job's own.
pub fn run(job: JobRequest, matches: &ArgMatches, context: &Context) -> Result<Status> {
    let request = &Request { job, options: context.flags.options.clone() };
    let front_end = &mut FrontEnd::default();
    match &request.job {
        JobRequest::Match(_) => {
            let watch = WatchFlag::from_arg_matches(matches)?;
            let access = watch.is_on().then(|| request.job.access(&context.host)).transpose()?;
            let Access { players, reads, .. } = access.unwrap_or_default();
            let reads = reads.iter().map(PathBuf::as_path);
            watch.run(&players, reads, || run_once(front_end, request, None, context))
        }
        JobRequest::Referee(_) => {
            on_show(front_end, request, &WebFlags::from_arg_matches(matches)?, context)
        }
        _ => run_once(front_end, request, None, context),
    }
}

/// The terminal shows the games of two players, and the live board those of any number.
fn on_show(
    front_end: &mut FrontEnd,
    request: &Request,
    web: &WebFlags,
    context: &Context,
) -> Result<Status> {
    let is_shown = request.job.access(&context.host)?.players.len() == 2 && !context.flags.json;
    let spectator: &mut dyn RunObserver = &mut Spectator::default();
    web.around(context, |board| {
        let Some(board) = board else {
            return run_once(front_end, request, is_shown.then_some(spectator), context);
        };
        front_end.human_interface = Some(board.human_interface());
        let terminal = if is_shown { spectator } else { &mut Unobserved };
        run_once(front_end, request, Some(&mut board.observer(terminal)), context)
    })
}

fn run_once(
    front_end: &mut FrontEnd,
    request: &Request,
    observer: Option<&mut dyn RunObserver>,
    context: &Context,
) -> Result<Status> {
    context.job(|lab| {
        let log = WarningLog::new(lab.listener);
        let logged = Lab { listener: &log, interrupt: lab.interrupt.clone(), ..*lab };
        let result = logged.run_in(front_end, request, observer)?;
        print(&result, &log.into_warnings().into_iter().collect(), context)
    })
}

/// `said` are the warnings that the job gave as it ran.
fn print(result: &JobResult, said: &HashSet<String>, context: &Context) -> Result<Status> {
    let overview = result.overview();
    if context.flags.json {
        overview.warnings_beside_json.iter().for_each(warn);
        say_json(result)?;
    } else {
        if let Some(games) = overview.summary {
            say(summary::text(games, said))?;
        }
        if let Some(answer) = overview.answer {
            say(format_args!("{}\n", summary::answer(answer)))?;
        }
        for (label, file) in &overview.files {
            say(format_args!("{:7} {file}", format!("{label}:")))?;
        }
    }
    Ok(Status::of(overview.has_faults))
}
