//! Lets a confined program use one core, and only in its own turn.

use std::io::{self, Read};
use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};

use nix::errno::Errno;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::confine::readable::contents;

/// The core of each program whose turn it is.
static TAKEN: Mutex<Vec<usize>> = Mutex::new(Vec::new());

/// The referee's hold on one program.
pub struct Turns {
    process: Pid,
    /// `None` while it is stopped.
    core: Option<Core>,
}

impl Turns {
    /// Reads what [`announce`] wrote, which comes before all of the program's own output.
    pub fn attach(output: &mut impl Read) -> io::Result<Self> {
        let mut id = [0; 4];
        output.read_exact(&mut id)?;
        let mut turns = Self { process: Pid::from_raw(i32::from_ne_bytes(id)), core: None };
        turns.begin();
        Ok(turns)
    }

    pub fn begin(&mut self) {
        if self.core.is_some() {
            return;
        }
        let core = self.core.insert(Core::least_busy());
        for thread in contents(format!("/proc/{}/task", self.process).as_ref()) {
            let id = thread.file_name().and_then(|name| name.to_str()?.parse().ok());
            // A thread that cannot be moved has ended, or stays on its last core.
            let _ = id.map(|id| pin(id, core.0));
        }
        let _ = kill(self.process, Signal::SIGCONT);
    }

    pub fn end(&mut self) {
        let _ = kill(self.process, Signal::SIGSTOP);
        self.core = None;
    }
}

/// Writes this process's id to its output, which the supervisor passes on to the referee.
pub(super) fn announce() -> io::Result<()> {
    let id = Pid::this().as_raw().to_ne_bytes();
    // SAFETY: the pointer and the length are those of `id`.
    Errno::result(unsafe { libc::write(libc::STDOUT_FILENO, id.as_ptr().cast(), id.len()) })?;
    Ok(())
}

pub(super) fn stay_on_this_core() -> io::Result<()> {
    Ok(pin(0, this_core())?)
}

struct Core(usize);

impl Core {
    /// It prefers the calling thread's core, which falls idle while that thread awaits the move.
    fn least_busy() -> Self {
        let (here, mut taken) = (this_core(), taken());
        let load = |&core: &usize| (taken.iter().filter(|&&it| it == core).count(), core != here);
        let core = allowed_cores().min_by_key(load).unwrap_or(here);
        taken.push(core);
        Self(core)
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        let mut taken = taken();
        if let Some(place) = taken.iter().position(|&core| core == self.0) {
            taken.swap_remove(place);
        }
    }
}

fn taken() -> MutexGuard<'static, Vec<usize>> {
    TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A bit for each core, as the kernel's calls for affinity take them.
type CoreSet = [u64; 64];
const WORD_BITS: usize = u64::BITS as usize;

fn this_core() -> usize {
    // SAFETY: the call takes no argument.
    unsafe { libc::sched_getcpu() }.try_into().unwrap_or_default()
}

fn allowed_cores() -> impl Iterator<Item = usize> {
    let mut set: CoreSet = [0; _];
    // SAFETY: the size is that of `set`. If the call fails, the set stays empty.
    unsafe { libc::sched_getaffinity(0, mem::size_of_val(&set), set.as_mut_ptr().cast()) };
    (0..set.len() * WORD_BITS)
        .filter(move |core| set[core / WORD_BITS] >> (core % WORD_BITS) & 1 == 1)
}

/// Thread 0 is the calling one.
fn pin(thread: libc::pid_t, core: usize) -> nix::Result<()> {
    let mut set: CoreSet = [0; _];
    *set.get_mut(core / WORD_BITS).ok_or(Errno::EINVAL)? = 1 << (core % WORD_BITS);
    // SAFETY: the size is that of `set`.
    let result =
        unsafe { libc::sched_setaffinity(thread, mem::size_of_val(&set), set.as_ptr().cast()) };
    Errno::result(result).map(drop)
}
