//! The `plylab` command, run as a user runs it.

mod board;
mod lab;
mod replay;
mod search;
