//! A bot on Windows runs in a job object, whose processes the system kills when the referee closes
//! it or dies.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};

use win32job::{ExtendedLimitInfo, Job};

use crate::Supervisor;

const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

/// A command that runs the supervisor itself.
pub fn detached_command(supervisor: &Supervisor) -> Command {
    detached(supervisor.command())
}

/// Puts a command out of reach of the console's Ctrl-C.
fn detached(mut command: Command) -> Command {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    command
}

/// The job object does a supervisor's work.
pub fn command(_supervisor: &Supervisor, program: &Path) -> Command {
    detached(Command::new(program))
}

/// No process of plylab's stands between the referee and the bot.
pub fn shows_own_trouble(_: ExitStatus) -> bool {
    false
}

pub struct ProcessTree {
    pub root: Child,
    job: Option<Job>,
}

impl ProcessTree {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut root = command.spawn()?;
        job.assign_process(root.as_raw_handle() as isize).inspect_err(|_| _ = root.kill())?;
        Ok(Self { root, job: Some(job) })
    }

    pub fn terminate(&mut self) {
        drop(self.job.take());
    }
}
