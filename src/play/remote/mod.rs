//! Bots in other processes and on other machines, and our own players served as such bots.
//!
//! Everything here speaks the line protocol of `docs/protocol.md`. The Java bridge turns that into
//! RMI calls, and back.

mod address;
mod deadline;
mod host;
mod java;
#[cfg(windows)]
mod job;
mod link;
mod listener;
mod player;
mod process;
mod protocol;
mod serve;
#[cfg(unix)]
mod supervisor;

pub use address::{Address, RmiAddress};
pub use host::Host;
pub use java::Bridge;
pub use link::Route;
pub use listener::Listener;
pub use player::RemoteFactory;
pub use protocol::USUAL_TIME;
pub use serve::serve_stdio;
#[cfg(unix)]
pub use supervisor::supervise_if_asked;
