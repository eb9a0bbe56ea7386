//! The command line. The jobs all share `job.rs`. Every other command has a file, which reads its
//! flags, calls down and prints.

mod bench;
mod bot;
mod bot_search;
mod check;
mod completions;
mod context;
mod eval;
mod flags;
mod help;
mod hints;
mod init;
mod job;
mod lab;
mod list;
mod mcts;
mod moves;
mod output;
mod perft;
mod play;
mod port;
mod progress;
mod replay;
mod search;
mod spectator;
mod status;
pub mod summary;
mod watch;
mod web;

use std::ffi::OsString;
use std::iter;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use plylab_lab::jobs::JobRequest;
use plylab_lab::on_job_stack;
use plylab_play::{Host, Supervisor, remote};

use self::context::Context;
use self::flags::SharedFlags;
use self::status::Status;
use crate::shipped;

/// A lab for game heuristics: write one as a Rhai script, and see how it plays.
#[derive(Parser)]
#[command(version, max_term_width = 110)]
#[command(
    after_help = "Examples:\n  plylab lab my-lab\n  plylab match mine.rhai example --depth 4\n\n\
    `plylab COMMAND --help` tells more of each."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    flags: SharedFlags,
}

/// The whole command line, for parsing, help and completions.
fn definition() -> clap::Command {
    job::with_terminal_flags(Cli::command())
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Job(Box<JobRequest>),
    Lab(lab::Args),
    Init(init::Args),
    List(list::Args),
    Check(check::Args),
    Eval(eval::Args),
    Port(port::Args),
    Moves(moves::Args),
    Perft(perft::Args),
    Search(search::Args),
    Play(play::Args),
    Bot(bot::Args),
    Replay(replay::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self, matches: &ArgMatches, context: &Context) -> Result<Status> {
        match self {
            Self::Job(job) => job::run(*job, matches, context),
            Self::Lab(args) => args.run(context),
            Self::Init(args) => args.run(context),
            Self::Bench(args) => args.run(context),
            Self::List(args) => args.run(context),
            Self::Check(args) => args.run(context),
            Self::Eval(args) => args.run(context),
            Self::Port(args) => args.run(context),
            Self::Moves(args) => args.run(context),
            Self::Perft(args) => args.run(context),
            Self::Search(args) => args.run(context),
            Self::Play(args) => args.run(context),
            Self::Bot(args) => args.run(context),
            Self::Replay(args) => args.run(context),
            Self::Completions(args) => args.run(definition()),
        }
    }
}

/// Does what the words after `plylab` ask, and gives the exit status.
///
/// It takes over the process: it handles Ctrl-C, and may change the working directory or exit. So
/// it is only for the program's `main`, and for the wheel's.
pub fn main(arguments: &[OsString], supervisor: Option<Supervisor>, python: Option<PathBuf>) -> u8 {
    if let Some(status) = remote::help_if_asked(arguments) {
        return status;
    }
    let command = || run(arguments, shipped::host(supervisor, python)?);
    let status = on_job_stack(command).unwrap_or_else(|error| {
        output::print_error(&error);
        Status::BadInput
    });
    status as u8
}

fn run(arguments: &[OsString], host: Host) -> Result<Status> {
    let words = iter::once("plylab".into()).chain(arguments.iter().cloned());
    let matches =
        help::grouped(definition()).try_get_matches_from(words).unwrap_or_else(|mut error| {
            hints::add_to(&mut error);
            error.exit()
        });
    let Cli { command, flags } = Cli::from_arg_matches(&matches)?;
    let (_, own_matches) = matches.subcommand().context("no command was given")?;
    command.run(own_matches, &Context::new(host, flags)?)
}
