//! What every crate of plylab shares: text and files, the limits, and the clock.

pub mod clock;
pub mod limits;
pub mod text;
