//! What every crate of plylab shares: text and files, the limits, the clock, and threads.

pub mod clock;
pub mod limits;
pub mod text;
pub mod threads;
