//! Positions that are one and the same, seen from different sides of the board.

use plylab_engine::board::{Position, Word};
use plylab_engine::games::Symmetry;
use plylab_engine::rules::Rules;

/// One way to lay the board back on itself.
#[derive(Clone, Copy)]
struct Reflection {
    left_to_right: bool,
    top_to_bottom: bool,
    /// Rows become columns.
    diagonally: bool,
}

/// The position as each of the game's reflections and turns shows it. Openings that are images of
/// each other would give much the same game twice.
pub fn mirror_images(rules: &Rules, position: &Position) -> Vec<Position> {
    let ways = match rules.properties().symmetry {
        Symmetry::Unused => 1,
        Symmetry::LeftToRight => 2,
        Symmetry::Full if rules.geometry().size().is_square() => 8,
        Symmetry::Full => 4,
    };
    let reflection = |way: u8| Reflection {
        left_to_right: way & 1 != 0,
        top_to_bottom: way & 2 != 0,
        diagonally: way & 4 != 0,
    };
    (1..ways).filter_map(|way| reflection(way).of(rules, position)).collect()
}

impl Reflection {
    /// Nothing if a piece would land on a square that is not playable.
    fn of(self, rules: &Rules, position: &Position) -> Option<Position> {
        let (geometry, mut image) = (rules.geometry(), Position::empty(position.turn));
        for square in position.occupied().squares() {
            let (row, col) = (geometry.row_of(square), geometry.col_of(square));
            let row = if self.top_to_bottom { geometry.rows() - 1 - row } else { row };
            let col = if self.left_to_right { geometry.columns() - 1 - col } else { col };
            let (row, col) = if self.diagonally { (col, row) } else { (row, col) };
            image.put(geometry.square_at(row, col)?, position.piece_on(square));
        }
        Some(image)
    }
}
