//! The seccomp filters, which list the system calls that a confined program may make.

use std::collections::BTreeMap;
use std::env::consts::ARCH;
use std::io;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

/// These touch only the process itself, or files that Landlock has let it reach.
#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Memory
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier,
    // Open files, pipes and socket pairs
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev,
    SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fstat, SYS_fstatfs, SYS_ftruncate,
    SYS_fsync, SYS_fdatasync, SYS_flock, SYS_getdents64, SYS_sendto, SYS_recvfrom, SYS_getsockname,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
    // Paths
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_unlinkat, RENAMEAT, SYS_renameat2, SYS_execve,
    // Threads and signal handlers
    SYS_exit, SYS_exit_group, SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_wait4,
    // Time. A POSIX timer is not here, since it could send SIGCONT and end the wait for a turn.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_getitimer, SYS_setitimer, SYS_times,
    // Questions
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getgroups, SYS_getpgid, SYS_getrusage, SYS_getpriority, SYS_getrandom, SYS_getcpu,
    SYS_uname, SYS_sysinfo, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_min, SYS_sched_get_priority_max,
];

/// These fail with "Operation not permitted". Any call that is not named at all is reported as
/// missing from the kernel, so that the C library tries an older one: `clone` for `clone3`, say.
#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_bind, SYS_ptrace, SYS_setpriority, SYS_sched_setaffinity,
    SYS_truncate, SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_linkat,
    SYS_symlinkat, SYS_memfd_create, SYS_shmget, SYS_semget, SYS_msgget,
];

/// x86-64 still has older forms of many calls.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER_ALLOWED: &[c_long] = &[
    SYS_access, SYS_alarm, SYS_arch_prctl, SYS_dup2, SYS_epoll_create, SYS_epoll_wait, SYS_getdents,
    SYS_getpgrp, SYS_getrlimit, SYS_lstat, SYS_pause, SYS_pipe, SYS_poll, SYS_readlink, SYS_rename,
    SYS_rmdir, SYS_select, SYS_stat, SYS_time, SYS_unlink,
];
#[cfg(target_arch = "x86_64")]
const OLDER_REFUSED: &[c_long] =
    &[SYS_fork, SYS_vfork, SYS_chmod, SYS_chown, SYS_link, SYS_symlink];
#[cfg(target_arch = "aarch64")]
const OLDER_ALLOWED: &[c_long] = &[];
#[cfg(target_arch = "aarch64")]
const OLDER_REFUSED: &[c_long] = &[];
/// The `libc` crate does not name it for Arm.
const RENAMEAT: c_long = if cfg!(target_arch = "x86_64") { 264 } else { 38 };

/// Stands for the program's process id, which is not known until it has been started.
const OWN_ID: c_int = 0x7ead_beef;
/// `sched_yield` takes no argument, and never fails. The filter makes it fail when given this one.
const MARKER: u64 = u64::from_be_bytes(*b"plylab??");

/// Whether this process is itself a confined program. The kernel answers, so no environment
/// variable can change that.
pub fn is_confined() -> bool {
    // SAFETY: the call reads no argument.
    unsafe { syscall(SYS_sched_yield, MARKER) != 0 }
}

/// A filter can give only one error, so there are two.
pub struct Filters([BpfProgram; 2]);

impl Filters {
    pub fn new() -> Result<Self, BackendError> {
        let always = |&call: &c_long| (call, Vec::new());
        let mut permitted: BTreeMap<_, _> =
            ALLOWED.iter().chain(OLDER_ALLOWED).map(always).collect();
        for (call, tests) in allowed_uses() {
            let conditions = tests.into_iter().collect::<Result<_, _>>()?;
            permitted.entry(call).or_default().push(SeccompRule::new(conditions)?);
        }
        let known = permitted.keys().chain(REFUSED).chain(OLDER_REFUSED).map(always).collect();
        // Only so that the second filter can be added, which forbids a third.
        permitted.insert(SYS_seccomp, Vec::new());
        Ok(Self([compile(permitted, EPERM)?, compile(known, ENOSYS)?]))
    }

    /// Holds the calling thread to them. Where both refuse a call, the second's error is given.
    pub fn apply(&mut self, process: u32) -> io::Result<()> {
        for filter in &mut self.0 {
            for instruction in filter.iter_mut().filter(|it| it.k == OWN_ID.cast_unsigned()) {
                instruction.k = process;
            }
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        Ok(())
    }
}

type Test = Result<SeccompCondition, BackendError>;

/// The calls that are allowed only with some arguments. A use must pass all of its tests.
fn allowed_uses() -> Vec<(c_long, Vec<Test>)> {
    let thread = CLONE_THREAD | CLONE_VM | CLONE_FILES;
    let mut uses = vec![
        // With one process, there is one amount of memory to measure, and one thing to stop.
        (SYS_clone, vec![has_bits(0, thread, thread)]),
        // Shared memory with no file behind it would escape both the limit and the meter.
        (SYS_mmap, vec![has_bits(3, MAP_ANONYMOUS, 0)]),
        (SYS_mmap, vec![has_bits(3, MAP_SHARED, 0)]),
        // SIGCONT would cancel the SIGSTOP that ends its turn.
        (SYS_kill, vec![is(0, OWN_ID), is_not(1, SIGCONT)]),
        (SYS_tgkill, vec![is(0, OWN_ID), is_not(2, SIGCONT)]),
        // asyncio and Java's files need a pair. Unlike datagrams, a stream can reach nothing else.
        (SYS_socketpair, vec![is(0, AF_UNIX), has_bits(1, 0xf, SOCK_STREAM)]),
        // It may read its own limits, and set that of its stack for a deep search.
        (SYS_prlimit64, vec![is(0, 0), whole(2, SeccompCmpOp::Eq, 0)]),
        (SYS_prlimit64, vec![is(0, 0), is(1, RLIMIT_STACK as c_int)]),
        // Its folders must stay open to their owner, who measures and removes them.
        (SYS_mkdirat, vec![has_bits(2, 0o700, 0o700)]),
        #[cfg(target_arch = "x86_64")]
        (SYS_mkdir, vec![has_bits(1, 0o700, 0o700)]),
        (SYS_umask, vec![has_bits(0, 0o700, 0)]),
        (SYS_sched_yield, vec![whole(0, SeccompCmpOp::Ne, MARKER)]),
    ];
    // Before Linux 6.2, Landlock lets a file be emptied by opening it to read, with O_TRUNC.
    let access = O_WRONLY | O_RDWR;
    for (mask, mode) in [(access | O_TRUNC, O_RDONLY), (access, O_WRONLY), (access, O_RDWR)] {
        uses.push((SYS_openat, vec![has_bits(2, mask, mode)]));
        #[cfg(target_arch = "x86_64")]
        uses.push((SYS_open, vec![has_bits(1, mask, mode)]));
    }
    // The other commands of these three can signal a process, type on a terminal, and much else.
    let descriptors = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL];
    for command in descriptors.into_iter().chain([F_GETLK, F_SETLK, F_SETLKW]) {
        uses.push((SYS_fcntl, vec![is(1, command)]));
    }
    for request in [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX] {
        uses.push((SYS_ioctl, vec![is(1, request as c_int)]));
    }
    for option in [PR_GET_NAME, PR_SET_NAME, PR_SET_NO_NEW_PRIVS] {
        uses.push((SYS_prctl, vec![is(0, option)]));
    }
    uses
}

fn is(argument: u8, value: c_int) -> Test {
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, value as u64)
}

fn is_not(argument: u8, value: c_int) -> Test {
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, value as u64)
}

fn has_bits(argument: u8, mask: c_int, bits: c_int) -> Test {
    let masked = SeccompCmpOp::MaskedEq(mask as u64);
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, masked, bits as u64)
}

/// Compares all 64 bits of an argument, where the others compare an `int`.
fn whole(argument: u8, comparison: SeccompCmpOp, value: u64) -> Test {
    SeccompCondition::new(argument, SeccompCmpArgLen::Qword, comparison, value)
}

fn compile(
    allowed: BTreeMap<c_long, Vec<SeccompRule>>,
    error: c_int,
) -> Result<BpfProgram, BackendError> {
    let otherwise = SeccompAction::Errno(error.cast_unsigned());
    SeccompFilter::new(allowed, otherwise, SeccompAction::Allow, ARCH.try_into()?)?.try_into()
}
