//! The `plylab` command. It does what no library may: it chooses the allocator, offers its own
//! file as the supervisor of bots, handles Ctrl-C, and changes the working directory.

mod cli;
mod shipped;
mod web;

use std::env;
use std::process::ExitCode;

use plylab::MeteredAllocator;

#[global_allocator]
static ALLOCATOR: MeteredAllocator = MeteredAllocator;

fn main() -> ExitCode {
    if let Some(status) = plylab_play::remote::help_if_asked() {
        return status;
    }
    // On Linux this name still works after the file has been replaced by a new build.
    let supervisor = if cfg!(target_os = "linux") {
        Some("/proc/self/exe".into())
    } else {
        env::current_exe().ok()
    };
    cli::main(shipped::host(supervisor))
}
