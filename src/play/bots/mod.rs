//! Bots that plylab runs from their own files, in Python or Java, and questions to any bot.
//!
//! Each of those runs under a small program of plylab's that speaks the protocol for it, so from
//! there on it is played as any other [remote](crate::remote) bot is.

mod ask;
mod class_file;
mod files;
mod java;
mod java_project;
mod java_source;
mod prepared;
mod python;
mod python_source;
mod runtimes;
mod situations;

pub use ask::{BotMove, ask};
pub use files::OwnFiles;
pub(crate) use files::has_ending;
pub use java::java_files;
pub use java_project::has_java_player;
pub(crate) use java_source::is_class_name;
pub(crate) use prepared::{BotOrder, PreparedBot};
pub use python::python_files;
pub(crate) use python_source::imported_modules;
pub use python_source::{PYTHON_STARTER, defines_move};
pub(crate) use runtimes::Runtimes;
pub use situations::{Situation, situations};
