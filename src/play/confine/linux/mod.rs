//! Confinement on Linux. Landlock holds the files, and seccomp every other way out of the process.
//!
//! Only Landlock's first version is used, and seccomp closes what later ones would. So a program
//! meets the same rules on every kernel from 5.13 on.

mod files;
mod meter;
mod resources;
mod syscalls;
mod turns;

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{self, Command};
use std::thread;

use anyhow::{Context, Result};

pub use meter::Meter;
pub use std::os::unix::fs::symlink as link;
pub use syscalls::is_confined;
pub use turns::Turns;

use super::rights::Sandbox;
use syscalls::Filters;

/// Says what this system lacks, if anything. It finds out by confining a thread.
pub fn check() -> Result<(), String> {
    let trial = || {
        let landlock =
            "the kernel has no Landlock (it needs Linux 5.13 or later, with Landlock on)";
        let ruleset = files::ruleset(&[], None).map_err(|_| landlock)?;
        files::restrict(ruleset).map_err(|_| "the kernel does not let Landlock be applied")?;
        let mut filters = Filters::new().map_err(|_| "the seccomp filter cannot be built")?;
        filters.apply(process::id()).map_err(|_| "the kernel has no seccomp filters")
    };
    let thread = thread::Builder::new().spawn(trial).map_err(|error| error.to_string())?;
    Ok(thread.join().unwrap_or(Err("the trial of Landlock and seccomp broke down"))?)
}

/// Makes `command` start within `sandbox`, and announce itself to [`Turns::attach`].
pub fn confine(command: &mut Command, sandbox: &Sandbox) -> Result<Meter> {
    let scratch = sandbox.scratch.as_deref().context("it has no scratch folder")?;
    let mut ruleset = Some(files::ruleset(&sandbox.readable, Some(scratch))?);
    let (mut filters, memory) = (Filters::new()?, sandbox.memory);
    let enter = move || {
        resources::restrict(memory)?;
        turns::stay_on_this_core()?;
        files::restrict(ruleset.take().ok_or(io::ErrorKind::InvalidInput)?)?;
        filters.apply(process::id())?;
        turns::announce()
    };
    // SAFETY: between fork and exec the closure only makes system calls, on values built before.
    unsafe { command.current_dir(scratch).pre_exec(enter) };
    Ok(Meter::new(memory, scratch.canonicalize()?))
}
