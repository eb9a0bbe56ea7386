//! Boards drawn as text, top side up.

use std::fmt;

use super::{Geometry, Piece, Position, Side};

/// Displays the pieces with row and column indexes, and the square numbers beside them.
pub struct Diagram<'a> {
    geometry: &'a Geometry,
    position: &'a Position,
}

impl<'a> Diagram<'a> {
    pub fn new(geometry: &'a Geometry, position: &'a Position) -> Self {
        Self { geometry, position }
    }

    /// The pieces alone, a line a row.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        let row = |row| self.cells(|col| self.symbol(row, col), 2)[1..].to_owned();
        (0..self.geometry.size()).map(row)
    }

    fn cells<T: fmt::Display>(&self, cell: impl Fn(u32) -> T, width: usize) -> String {
        (0..self.geometry.size()).map(|col| format!("{:>width$}", cell(col))).collect()
    }

    fn symbol(&self, row: u32, col: u32) -> char {
        let Some(square) = self.geometry.square_at(row, col) else { return ' ' };
        self.position.piece_on(square).map_or('.', |piece| self.letter(piece))
    }

    fn letter(&self, piece: Piece) -> char {
        let letter = self.geometry.kind().letter(piece.side);
        if piece.king { letter } else { letter.to_ascii_lowercase() }
    }

    fn number(&self, row: u32, col: u32) -> String {
        let square = self.geometry.square_at(row, col);
        square.map_or_else(String::new, |square| self.geometry.number(square).to_string())
    }

    fn legend(&self) -> String {
        let kind = self.geometry.kind();
        let key = |side| {
            format!("{} {} ({side})", self.letter(Piece { side, king: false }), kind.colour(side))
        };
        let kings = if kind.properties().has_kings { ", capitals are kings" } else { "" };
        let mover = kind.colour(self.position.turn);
        format!("{mover} to move; {}, {}{kings}", key(Side::Top), key(Side::Bottom))
    }
}

impl fmt::Display for Diagram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number_width = if self.geometry.square_count() < 100 { 3 } else { 4 };
        writeln!(f, "    {}     square numbers", self.cells(|col| col, 3))?;
        for row in 0..self.geometry.size() {
            let pieces = self.cells(|col| self.symbol(row, col), 3);
            let numbers = self.cells(|col| self.number(row, col), number_width);
            writeln!(f, "{row:>2} |{pieces}  | {}", numbers.trim_end())?;
        }
        f.write_str(&self.legend())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{GameKind, read_fen};

    #[test]
    fn the_top_side_is_drawn_on_top() {
        let geometry = Geometry::new(GameKind::Draughts, 4);
        let position = read_fen(&geometry, "W:WK7:B1").unwrap();
        let expected = "      0  1  2  3     square numbers
 0 |     b     .  |      1     2
 1 |  .     .     |   3     4
 2 |     .     .  |      5     6
 3 |  W     .     |   7     8
White to move; b Black (top), w White (bottom), capitals are kings";
        assert_eq!(Diagram::new(&geometry, &position).to_string(), expected);
    }
}
