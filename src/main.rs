//! The `plylab` command. It does what only a whole program may: it chooses the allocator, and
//! offers its own file as the supervisor of bots.

use std::env;
use std::process::ExitCode;

use plylab::MeteredAllocator;

#[global_allocator]
static ALLOCATOR: MeteredAllocator = MeteredAllocator;

fn main() -> ExitCode {
    // On Linux this name still works after the file has been replaced by a new build.
    let supervisor = if cfg!(target_os = "linux") {
        Some("/proc/self/exe".into())
    } else {
        env::current_exe().ok()
    };
    plylab::main(supervisor)
}
