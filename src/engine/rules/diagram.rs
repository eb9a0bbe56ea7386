//! Boards drawn as text, top side up.

use std::fmt;

use super::Rules;
use crate::board::{Corner, Piece, Position, Side};
use crate::games::MoveStyle;

/// Displays the pieces with row and column indexes, and the squares' numbers or names beside them.
pub struct Diagram<'a> {
    rules: &'a Rules,
    position: &'a Position,
}

impl Rules {
    pub fn diagram<'a>(&'a self, position: &'a Position) -> Diagram<'a> {
        Diagram { rules: self, position }
    }
}

impl Diagram<'_> {
    /// The pieces alone, a line a row.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        let row = |row| self.cells(|col| self.symbol(row, col), 2)[1..].to_owned();
        (0..self.rules.geometry().rows()).map(row)
    }

    /// The pieces in a frame, without the squares' numbers. Where a move names a row or a column,
    /// the frame calls it what the move does.
    pub fn framed(&self) -> Vec<String> {
        let is_named = self.a1().is_some();
        let row = |row: u32| {
            let label = if is_named { self.label(row, 0)[1..].to_owned() } else { row.to_string() };
            format!("{label:>2} |{}  |", self.cells(|col| self.symbol(row, col), 3))
        };
        let letters = || format!("    {}", self.cells(|col| self.label(0, col).remove(0), 3));
        let footer = is_named.then(letters).or_else(|| self.columns_to_drop_in());
        (0..self.rules.geometry().rows()).map(row).chain(footer).collect()
    }

    /// Indexes count from 0, which would mislead whoever reads or types a move.
    fn columns_to_drop_in(&self) -> Option<String> {
        let drops = self.rules.properties().move_style == MoveStyle::Drop;
        drops.then(|| format!("move{}", self.cells(|col| col + 1, 3)))
    }

    fn cells<T: fmt::Display>(&self, cell: impl Fn(u32) -> T, width: usize) -> String {
        (0..self.rules.geometry().columns()).map(|col| format!("{:>width$}", cell(col))).collect()
    }

    fn symbol(&self, row: u32, col: u32) -> char {
        let Some(square) = self.rules.geometry().square_at(row, col) else { return ' ' };
        self.position.piece_on(square).map_or('.', |piece| self.letter(piece))
    }

    fn letter(&self, piece: Piece) -> char {
        let letter = self.rules.kind().letter(piece.side);
        if piece.king { letter } else { letter.to_ascii_lowercase() }
    }

    /// Where `a1` is, if moves are written with the squares' names.
    fn a1(&self) -> Option<Corner> {
        let properties = self.rules.properties();
        properties.a1.filter(|_| properties.move_style == MoveStyle::Place)
    }

    fn label(&self, row: u32, col: u32) -> String {
        let square = self.rules.geometry().square_at(row, col);
        let mut name = String::new();
        self.rules.push_path(&mut name, square.as_slice(), false, self.a1());
        name
    }

    fn legend(&self) -> String {
        let kind = self.rules.kind();
        let key = |side| {
            format!("{} {} ({side})", self.letter(Piece { side, king: false }), kind.colour(side))
        };
        let kings = if kind.properties().has_kings { ", capitals are kings" } else { "" };
        let drops = match kind.properties().move_style {
            MoveStyle::Drop => "; a move is a column, counting from 1",
            MoveStyle::FromTo | MoveStyle::Place => "",
        };
        let mover = kind.colour(self.position.turn);
        format!("{mover} to move; {}, {}{kings}{drops}", key(Side::Top), key(Side::Bottom))
    }
}

impl fmt::Display for Diagram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number_width = if self.rules.geometry().square_count() < 100 { 3 } else { 4 };
        let labels = if self.a1().is_some() { "names" } else { "numbers" };
        writeln!(f, "    {}     square {labels}", self.cells(|col| col, 3))?;
        for row in 0..self.rules.geometry().rows() {
            let pieces = self.cells(|col| self.symbol(row, col), 3);
            let numbers = self.cells(|col| self.label(row, col), number_width);
            writeln!(f, "{row:>2} |{pieces}  | {}", numbers.trim_end())?;
        }
        if let Some(columns) = self.columns_to_drop_in() {
            writeln!(f, "{columns}")?;
        }
        f.write_str(&self.legend())
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::rules_with;

    #[test]
    fn the_top_side_is_drawn_on_top() {
        let rules = rules_with("size=4");
        let position = rules.read_fen("W:WK7:B1").unwrap().position;
        let expected = "      0  1  2  3     square numbers
 0 |     b     .  |      1     2
 1 |  .     .     |   3     4
 2 |     .     .  |      5     6
 3 |  W     .     |   7     8
White to move; b Black (top), w White (bottom), capitals are kings";
        assert_eq!(rules.diagram(&position).to_string(), expected);
    }

    #[test]
    fn squares_are_named_where_moves_name_them() {
        let rules = rules_with("game=othello size=4");
        let expected = "      0  1  2  3     square names
 0 |  .  .  .  .  |  a1 b1 c1 d1
 1 |  .  w  b  .  |  a2 b2 c2 d2
 2 |  .  b  w  .  |  a3 b3 c3 d3
 3 |  .  .  .  .  |  a4 b4 c4 d4
Black to move; w White (top), b Black (bottom)";
        assert_eq!(rules.diagram(&rules.start()).to_string(), expected);
    }
}
