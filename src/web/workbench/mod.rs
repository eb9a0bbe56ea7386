//! The workbench's side of the server: a front end on `lab`, for one folder.
//!
//! The page keeps the text being edited and the moves on its board, and sends them with each call.
//! The server keeps the job that is running, and each page's game while it is being played.

mod answers;
mod bench;
pub mod board;
pub mod bots;
pub mod figures;
pub mod files;
pub mod hello;
pub mod history;
pub mod jobs;
mod journal;
pub mod play;
pub mod problems;
mod reference;
pub mod results;
mod resuming;
mod runner;
pub mod runs;
mod scores;

pub use bench::Bench;
pub use runner::JobStatus;
