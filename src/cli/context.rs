//! What every command is given: the shared flags, and Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context as _, Result};
use plylab_engine::board::Position;
use plylab_engine::rules::{Playout, Rules};
use plylab_engine::search::Interrupt;
use plylab_lab::jobs::SearchOptions;
use plylab_lab::{Conditions, GameLine, Lab, Stopped};
use plylab_play::Host;

use super::Status;
use super::flags::SharedFlags;
use super::progress::TerminalProgress;

pub struct Context {
    pub host: Host,
    pub flags: SharedFlags,
    interrupt: Interrupt,
    is_catching: Arc<AtomicBool>,
}

impl Context {
    pub fn new(host: Host, flags: SharedFlags) -> Result<Self> {
        let context =
            Self { host, flags, interrupt: Interrupt::default(), is_catching: Arc::default() };
        let (interrupt, is_catching) = (context.interrupt.clone(), context.is_catching.clone());
        let on_ctrl_c = move || {
            if !is_catching.swap(false, Ordering::SeqCst) {
                std::process::exit(Status::Interrupted as i32);
            }
            interrupt.raise();
        };
        ctrlc::set_handler(on_ctrl_c).context("cannot listen for Ctrl-C")?;
        Ok(context)
    }

    /// From now on Ctrl-C raises this, so that the command can stop cleanly. A second one exits.
    pub fn catch_interrupt(&self) -> Interrupt {
        self.is_catching.store(!self.interrupt.is_raised(), Ordering::SeqCst);
        self.interrupt.clone()
    }

    /// From now on Ctrl-C exits at once again.
    pub fn release_interrupt(&self) {
        self.is_catching.store(false, Ordering::SeqCst);
    }

    /// Does a job in the lab, with its progress on standard error.
    pub fn job(&self, job: impl FnOnce(&Lab<'_>) -> Result<Status>) -> Result<Status> {
        let (threads, interrupt) = (self.flags.threads, self.interrupt.clone());
        let set_catching = |is_on| {
            if is_on { drop(self.catch_interrupt()) } else { self.release_interrupt() }
        };
        match job(&Lab {
            host: &self.host,
            threads,
            interrupt,
            listener: &TerminalProgress::new(&set_catching),
        }) {
            Err(error) if error.is::<Stopped>() => Ok(Status::Interrupted),
            Ok(_) if self.interrupt.is_raised() => Ok(Status::Interrupted),
            done => done,
        }
    }

    /// Warns of flags that change nothing.
    pub fn rules(&self) -> Result<Rules> {
        self.flags.options.rules(&TerminalProgress::new(&|_| ()))
    }

    /// The position of `--fen`, or else the start.
    pub fn position(&self) -> Result<Position> {
        Ok(*self.playout(&GameLine::default())?.position())
    }

    pub fn playout(&self, line: &GameLine) -> Result<Playout> {
        let (interrupt, listener) = (self.interrupt.clone(), &TerminalProgress::new(&|_| ()));
        Lab { host: &self.host, threads: None, interrupt, listener }
            .playout(line, &self.flags.options.conditions())
    }

    /// The shared flags, with the keys for all players.
    pub fn conditions(&self, search: &SearchOptions) -> Result<Conditions> {
        Ok(Conditions { keys: search.keys()?, ..self.flags.options.conditions() })
    }
}
