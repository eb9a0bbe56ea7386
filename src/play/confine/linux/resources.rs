//! Limits a new process's resources, and takes away what it would inherit.

use std::io;

use nix::errno::Errno;
use nix::sys::prctl::set_pdeathsig;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::Signal;
use plylab_common::limits;

use crate::confine::memory::Memory;

/// With a limit of 0, a core dump would still be sent to a handler such as apport. With 1 it is not.
const NO_CORE_DUMP: u64 = 1;
const CAPABILITIES_VERSION_3: u32 = 0x2008_0522;
/// `CAP_DAC_OVERRIDE` and `CAP_DAC_READ_SEARCH`. Root needs them to run a Python that belongs to
/// another user, and they do not get past Landlock.
const FILE_CAPABILITIES: u32 = 0b110;

pub fn restrict(memory: Memory) -> io::Result<()> {
    for (resource, most) in [
        (Resource::RLIMIT_DATA, memory.bytes()),
        (Resource::RLIMIT_FSIZE, limits::SCRATCH_BYTES),
        (Resource::RLIMIT_NOFILE, limits::ENTRY_OPEN_FILES),
        (Resource::RLIMIT_CORE, NO_CORE_DUMP),
    ] {
        let most = most.min(getrlimit(resource)?.1);
        setrlimit(resource, most, most)?;
    }
    close_inherited_files()?;
    drop_capabilities()?;
    Ok(set_pdeathsig(Signal::SIGKILL)?)
}

/// Landlock does not apply to a file that is open already, as one from the user's shell may be.
fn close_inherited_files() -> nix::Result<()> {
    let first = libc::STDERR_FILENO + 1;
    // SAFETY: it takes no pointer, and closes nothing until the exec.
    let result =
        unsafe { libc::syscall(libc::SYS_close_range, first, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
    Errno::result(result).map(drop)
}

/// Root does not get them back at the exec, since Landlock sets `no_new_privs`.
fn drop_capabilities() -> nix::Result<()> {
    let this_thread = 0;
    let mut header = [CAPABILITIES_VERSION_3, this_thread];
    // The effective, permitted and inheritable sets, of the first 32 and then of the rest.
    let mut sets = [[0_u32; 3]; 2];
    // SAFETY: both arrays have the layout that this version of the call writes.
    Errno::result(unsafe { libc::syscall(libc::SYS_capget, &raw mut header, &raw mut sets) })?;
    let kept = [sets[0].map(|set| set & FILE_CAPABILITIES), [0; 3]];
    // SAFETY: both arrays have the layout that this version of the call reads.
    let result = unsafe { libc::syscall(libc::SYS_capset, &raw mut header, &raw const kept) };
    Errno::result(result).map(drop)
}
