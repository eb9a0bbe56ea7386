//! The `plylab` command, run as a user runs it.

mod board;
mod bot;
mod endgames;
mod experiments;
mod files;
mod folders;
mod imports;
mod java;
mod lab;
mod library;
mod manual;
mod mock_bot;
mod pinned;
mod play;
mod referee;
mod replay;
mod report;
mod running;
mod scripts;
mod search;
mod shards;
mod signals;
mod stored;
mod thorough;
mod tuning;
mod workbench;
