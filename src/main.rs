//! The `plylab` program. It chooses the allocator, and offers its own file as the supervisor of
//! bots. The command itself is in the library, where the Python module can reach it too.

use std::env;
use std::process::ExitCode;

use plylab::MeteredAllocator;
use plylab_play::Supervisor;

#[global_allocator]
static ALLOCATOR: MeteredAllocator = MeteredAllocator;

fn main() -> ExitCode {
    // On Linux this name still works after the file has been replaced by a new build.
    let program = if cfg!(target_os = "linux") {
        Some("/proc/self/exe".into())
    } else {
        env::current_exe().ok()
    };
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    plylab::run_command(&arguments, program.map(Supervisor::native), None).into()
}
