//! A script that is written in Java. It runs as its translation, and is shown as it was written.

pub mod carried;
mod drift;
mod port;
pub mod scratch;
pub mod translation;

pub use port::port;
