//! The board viewer that every page shares, and the pages' colours.

/// Declares `Viewer` and its helpers for a module script that it is put in front of.
pub const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("results.js"),
    include_str!("position.js"),
    include_str!("board.js"),
    include_str!("viewer.js"),
    include_str!("review.js")
);

pub const STYLE: &str = concat!(include_str!("theme.css"), include_str!("viewer.css"));
