//! A script that is written in Java. It runs as its translation, and is shown as it was written.

pub mod carried;
mod drift;
mod port;
mod questions;
pub mod scratch;
pub mod translation;
mod trial;

pub use port::port;
