//! The board viewer that the report and the live page share, and the colours of both.

/// Declares `Viewer`, `element` and `describeEnd` for a module script that it is put in front of.
pub const SCRIPT: &str =
    concat!(include_str!("position.js"), include_str!("board.js"), include_str!("viewer.js"));

pub const STYLE: &str = include_str!("viewer.css");
