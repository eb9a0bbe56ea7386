//! A bot on Windows runs in a job object, whose processes the system kills when the referee closes
//! it or dies. The job also holds them, together, to the bot's memory.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};

use win32job::Job;
use windows_sys::Win32::System::JobObjects::{
    JOB_OBJECT_LIMIT_JOB_MEMORY, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};

use crate::Supervisor;
use crate::confine::{Memory, Rights};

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
pub fn command(_supervisor: &Supervisor, program: &Path, _: &Rights) -> Command {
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
    pub fn spawn(mut command: Command, rights: &Rights) -> io::Result<Self> {
        let job = new_job(rights.memory())?;
        let mut root = command.spawn()?;
        job.assign_process(root.as_raw_handle() as isize).inspect_err(|_| _ = root.kill())?;
        Ok(Self { root, job: Some(job) })
    }

    pub fn terminate(&mut self) {
        drop(self.job.take());
    }
}

/// `win32job` has no way to set a limit on memory.
fn new_job(memory: Option<Memory>) -> io::Result<Job> {
    let job = Job::create()?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    if let Some(memory) = memory {
        limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_JOB_MEMORY;
        limits.JobMemoryLimit = memory.bytes().try_into().unwrap_or(usize::MAX);
    }
    let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: the handle is open, and the pointer and the size are those of a value of that kind.
    let is_set = unsafe {
        SetInformationJobObject(job.handle() as _, kind, (&raw const limits).cast(), size)
    };
    if is_set == 0 { Err(io::Error::last_os_error()) } else { Ok(job) }
}
