//! Bots in other processes and on other machines, and our own players served as such bots.
//!
//! Everything here speaks the line protocol of `docs/protocol.md`. The Java bridge turns that into
//! RMI calls, and back.

mod address;
mod budget;
mod connection;
mod deadline;
mod java;
mod javac;
mod jdk;
#[cfg(windows)]
mod job;
mod launch;
mod log;
mod player;
mod process;
mod program;
pub mod protocol;
mod registration;
mod route;
mod scratch;
mod serve;
mod served;
mod server;
#[cfg(unix)]
mod supervisor;
mod trouble;

use std::ffi::OsString;

#[cfg(windows)]
use job as platform;
#[cfg(unix)]
use supervisor as platform;

pub use address::{Address, RmiAddress};
pub(crate) use connection::Connection;
pub use java::Bridge;
pub use javac::{JavacVerdict, ask_javac};
pub(crate) use jdk::Jdk;
pub use launch::Launch;
pub use player::RemoteFactory;
pub(crate) use process::Process;
pub use program::as_exec_player;
pub use protocol::DEFAULT_TIME;
pub use route::{Route, Routes};
pub(crate) use scratch::ScratchFolder;
pub use serve::serve_stdio;
pub use served::ServedPlayer;
pub use server::BotServer;
pub use trouble::{HelperFailed, is_own_trouble};

/// Does the work of one of the helper processes that plylab starts, if this process is one, and
/// gives its exit status. `arguments` are those after the program's name.
pub fn help_if_asked(arguments: &[OsString]) -> Option<u8> {
    #[cfg(unix)]
    if let Some(status) = supervisor::supervise_if_asked(arguments) {
        return Some(status);
    }
    scratch::hold_if_asked(arguments)
}
