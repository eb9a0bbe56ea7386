//! The board that every page shares: its scripts and styles, and the values that it draws.
//!
//! The scripts know no game. They are sent a board's layout and what each move changes on it.

mod board;
mod ending;
mod game;
mod position;
#[cfg(test)]
mod tests;
mod timing;
#[cfg(feature = "typescript")]
pub mod typescript;

pub use board::{BoardView, Look, PieceShape, SideView};
pub use ending::EndingView;
pub use game::{GameView, JudgedView, PictureView, PlayerView};
pub use position::{Cell, MoveView, PositionView};
pub use timing::TimingView;

/// A JavaScript module, and the bare specifier by which others import it.
pub struct Module {
    pub specifier: &'static str,
    pub source: &'static str,
}

/// Embeds files that lie beside the calling file, each under a prefix and its own name.
#[macro_export]
macro_rules! modules {
    ($prefix:literal, [$($file:literal),+ $(,)?]) => {
        &[$($crate::viewer::Module {
            specifier: concat!($prefix, $file),
            source: include_str!($file),
        }),+]
    };
}

pub const MODULES: &[Module] = modules!(
    "viewer/",
    [
        "board.js",
        "dom.js",
        "export.js",
        "gestures.js",
        "graph.js",
        "heat.js",
        "layout.js",
        "move_entry.js",
        "move_input.js",
        "move_list.js",
        "numbers.js",
        "position.js",
        "results.js",
        "review.js",
        "set_up.js",
        "shapes.js",
        "spreadsheet.js",
        "timing.js",
        "viewer.js",
    ]
);

pub const STYLE: &str =
    concat!(include_str!("theme.css"), include_str!("board.css"), include_str!("viewer.css"));
