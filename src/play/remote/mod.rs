//! Bots in other processes and on other machines, and our own players served as such bots.
//!
//! Everything here speaks the line protocol of `docs/protocol.md`. The Java bridge turns that into
//! RMI calls, and back.

mod address;
mod host;
mod java;
#[cfg(unix)]
mod keeper;
mod link;
mod listener;
mod player;
mod process;
mod protocol;
mod punctual;
mod serve;

pub use address::{Address, RmiAddress};
pub use host::Host;
pub use java::Bridge;
#[cfg(unix)]
pub use keeper::keep_if_asked;
pub use link::Route;
pub use listener::Listener;
pub use player::RemoteFactory;
pub use protocol::USUAL_TIME;
pub use serve::serve_stdio;
