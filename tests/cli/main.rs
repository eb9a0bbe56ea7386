//! The `plylab` command, run as a user runs it.

mod board;
mod experiments;
mod folders;
mod lab;
mod replay;
mod search;
mod shards;
mod stored;
