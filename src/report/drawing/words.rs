//! How the pictures write numbers and sides.

use plylab_engine::board::Side;
use plylab_engine::search::{LOSE, Score, WIN};

use crate::format;
use crate::viewer::BoardView;

/// A script's value or term.
pub fn number(value: f64) -> String {
    let text = match value.abs() {
        _ if value == WIN as f64 => "WIN".into(),
        _ if value == LOSE as f64 => "LOSE".into(),
        size if size >= 1e10 || size > 0.0 && size < 1e-4 => format!("{value:.3e}"),
        _ => format::value(value),
    };
    text.replace('-', "−")
}

/// As [`number`], or `W3` for a win three plies from the root, or `L4` for a loss.
pub fn score(score: Score) -> String {
    match (score.value(), score.win_in().unwrap_or(0)) {
        (Some(value), _) => number(value),
        _ if score == Score::INFINITY => "+∞".into(),
        _ if score == -Score::INFINITY => "−∞".into(),
        (None, plies @ 1..) => format!("W{plies}"),
        (None, plies) => format!("L{}", -plies),
    }
}

/// Such as `White`, or `White (yellow)` where its pieces are not white.
pub fn colour(view: &BoardView, side: Side) -> String {
    let side = view.side(side);
    side.drawn_as.map_or(side.colour.into(), |drawn| format!("{} ({drawn})", side.colour))
}
