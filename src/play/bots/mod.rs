//! Bots that plylab runs from their own files: a Python function, or a Java class.
//!
//! Each runs under a small program of plylab's that speaks the protocol for it, so from there on it
//! is played as any other [remote](crate::remote) bot is.

mod class_file;
mod files;
mod java_project;
mod java_source;
mod python_source;

pub use files::OwnFiles;
pub use java_project::has_java_player;
pub use python_source::defines_move;
