//! A bot on Unix runs under a supervisor: a copy of `plylab`, which kills the bot's process
//! group when the bot ends, or when the referee asks or dies, even by `kill -9`. On Linux it also
//! inherits, and kills, whatever has left the group. It gives the bot its [`Rights`], and ends
//! a confined one that passes a limit.

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt, parent_id};
use std::path::Path;
use std::process::{self, Child, Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use anyhow::{Context, Result, bail};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{Signal, kill, killpg, raise};
use nix::unistd::{Pid, close};

use super::protocol::EXPLAINED_FAILURE;
use super::trouble::{HelperFailed, is_own_trouble};
use crate::Supervisor;
use crate::confine::system::{self, Meter};
use crate::confine::{Memory, Rights};
use crate::lines::POLL_INTERVAL;

/// The first argument of a supervisor. The referee's process id and the bot's rights follow.
const FLAG: &str = "--supervise";
/// The bot's command follows this.
const END_OF_RIGHTS: &str = "--";
/// As in a shell, a signal's number is added to this to make a status.
const SIGNALLED: i32 = 128;
/// A supervisor raises this signal when the system has no resources to start the bot. An exit
/// status could not say so, because the bot's own status is passed on and may be any number.
const OWN_TROUBLE: Signal = Signal::SIGUSR1;

/// A command that runs the supervisor itself, out of reach of the terminal's Ctrl-C.
pub fn detached_command(supervisor: &Supervisor) -> Command {
    let mut command = supervisor.command();
    // Python must keep its own name, by which it finds its library.
    if supervisor.arguments.is_empty() {
        command.arg0("plylab");
    }
    command.process_group(0);
    command
}

/// A command that runs `program` under a supervisor.
pub fn command(supervisor: &Supervisor, program: &Path, rights: &Rights) -> Command {
    let mut command = detached_command(supervisor);
    command.arg(FLAG).arg(process::id().to_string()).args(rights.to_arguments());
    command.arg(END_OF_RIGHTS).arg(program);
    command
}

pub fn shows_own_trouble(status: ExitStatus) -> bool {
    status.signal() == Some(OWN_TROUBLE as i32)
}

/// A supervisor, with all that runs under it.
pub struct ProcessTree {
    pub root: Child,
}

impl ProcessTree {
    /// The command has told the supervisor the rights.
    pub fn spawn(mut command: Command, _: &Rights) -> io::Result<Self> {
        Ok(Self { root: command.spawn()? })
    }

    /// Asks the supervisor to end its bot, and then itself.
    pub fn terminate(&mut self) {
        let _ = kill(pid_of(&self.root), Signal::SIGINT);
    }
}

/// Does a supervisor's work, if this process was started as one.
pub fn supervise_if_asked(arguments: &[OsString]) -> Option<u8> {
    let [flag, referee, rest @ ..] = arguments else { return None };
    let referee = referee.to_str()?.parse().ok().filter(|_| flag == FLAG)?;
    let (rights, rest) = rest.split_at(rest.iter().position(|word| word == END_OF_RIGHTS)?);
    let ([_, program, rest @ ..], Some(rights)) = (rest, Rights::from_arguments(rights)) else {
        return None;
    };
    let status =
        supervise(referee, Command::new(program).args(rest), &rights).unwrap_or_else(|error| {
            // The bot may have left a line unfinished.
            let _ = io::stderr().write_all(format!("\n{error:#}\n").as_bytes());
            if is_own_trouble(&error) {
                let _ = raise(OWN_TROUBLE);
            }
            EXPLAINED_FAILURE
        });
    Some(status)
}

/// Returns the bot's exit status.
fn supervise(referee: u32, command: &mut Command, rights: &Rights) -> Result<u8> {
    let (sender, endings) = mpsc::channel();
    let request = sender.clone();
    ctrlc::set_handler(move || _ = request.send(None))
        .map_err(|error| HelperFailed(error.to_string()))?;
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true)?;
    // Its thread comes first, so that no failure leaves a bot without a supervisor.
    let (hand_over, started) = mpsc::channel::<Child>();
    let wait = move || started.iter().for_each(|mut bot| _ = sender.send(bot.wait().ok()));
    thread::Builder::new().spawn(wait)?;
    let (bot, mut meter) = start(command.process_group(0), rights)?;
    let (id, group) = (bot.id(), pid_of(&bot));
    // The referee must notice when the bot closes its output, so no other copy may stay open.
    let _ = close(nix::libc::STDOUT_FILENO);
    hand_over.send(bot)?;
    let mut overrun = None;
    let status = loop {
        match endings.recv_timeout(POLL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) if parent_id() == referee => {
                overrun = meter.as_mut().and_then(|meter| meter.overrun(id));
                if overrun.is_some() {
                    break None;
                }
            }
            ending => break ending.ok().flatten(),
        }
    };
    let _ = killpg(group, Signal::SIGKILL);
    #[cfg(target_os = "linux")]
    orphans::kill_all();
    if let Some(overrun) = overrun {
        bail!(overrun);
    }
    let code = status.and_then(|status| status.code().or(status.signal().map(|n| SIGNALLED + n)));
    Ok(code.unwrap_or(SIGNALLED + Signal::SIGKILL as i32) as u8)
}

/// A confined bot comes with its meter.
fn start(command: &mut Command, rights: &Rights) -> Result<(Child, Option<Meter>)> {
    let cannot_run = format!("cannot run `{}`", command.get_program().display());
    match rights {
        Rights::User => {}
        Rights::Limited(memory) => limit_memory(command, *memory)?,
        Rights::Confined(sandbox) => {
            let meter = system::confine(command, sandbox);
            let started = meter.and_then(|meter| Ok((command.spawn()?, Some(meter))));
            // Its program is the user's Python or Java, so the bot is not at fault.
            return Ok(started.map_err(|why| HelperFailed(format!("{cannot_run}: {why:#}")))?);
        }
    }
    Ok((command.spawn().context(cannot_run)?, None))
}

/// A limit on the address space would not do, since a JVM reserves far more of that than it uses.
fn limit_memory(command: &mut Command, memory: Memory) -> Result<()> {
    let most = getrlimit(Resource::RLIMIT_DATA)?.1.min(memory.bytes() as nix::libc::rlim_t);
    // SAFETY: between fork and exec the closure makes one system call, and allocates nothing.
    unsafe { command.pre_exec(move || Ok(setrlimit(Resource::RLIMIT_DATA, most, most)?)) };
    Ok(())
}

fn pid_of(child: &Child) -> Pid {
    Pid::from_raw(child.id().cast_signed())
}

#[cfg(target_os = "linux")]
mod orphans {
    use std::fs;

    use nix::sys::signal::{Signal, kill, killpg};
    use nix::sys::wait::{WaitPidFlag, waitpid};
    use nix::unistd::Pid;

    /// Kills this process's children, and theirs as they are inherited, until none is left that
    /// it is allowed to kill.
    pub fn kill_all() {
        while waitpid(None, Some(WaitPidFlag::WNOHANG)).is_ok() {
            let killed: Vec<Pid> = children().filter(|&child| kill_with_group(child)).collect();
            if killed.is_empty() {
                return;
            }
            killed.into_iter().for_each(|child| _ = waitpid(child, None));
        }
    }

    fn kill_with_group(child: Pid) -> bool {
        let _ = killpg(child, Signal::SIGKILL);
        kill(child, Signal::SIGKILL).is_ok()
    }

    fn children() -> impl Iterator<Item = Pid> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let processes = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        processes.map(Pid::from_raw).filter(|&process| parent_of(process) == Some(Pid::this()))
    }

    /// `stat` reads `PID (NAME) STATE PARENT ...`, and the name may hold any bytes.
    fn parent_of(process: Pid) -> Option<Pid> {
        let stat = fs::read(format!("/proc/{process}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        stat.rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok().map(Pid::from_raw)
    }
}
