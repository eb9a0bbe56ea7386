//! Where squares lie, what they are called, and which bit holds each.

use std::ops::Range;

use plylab_common::limits;

use super::{BoardSize, Side, Square, Squares, Word};

/// Two games can share a geometry, so to tell boards apart, compare their rules.
#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    size: BoardSize,
    dark_squares_only: bool,
    stride: u8,
    playable: Squares,
}

/// The corner that is called `a1`, where squares have names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corner {
    TopLeft,
    BottomLeft,
}

impl Geometry {
    /// The dark squares are those whose row and column add up to an odd number.
    pub const fn new(size: BoardSize, dark_squares_only: bool) -> Self {
        assert!(size.columns <= limits::BOARD_SIZE && size.rows <= limits::BOARD_SIZE);
        // With an even stride, a diagonal step off one edge wraps to a light square, so a game on
        // the dark squares needs no edge masks.
        let stride =
            if dark_squares_only { size.columns.next_multiple_of(2) } else { size.columns };
        let mut geometry = Self { size, dark_squares_only, stride, playable: Squares::EMPTY };
        geometry.playable = geometry.block(0..geometry.rows(), 0..geometry.columns());
        geometry
    }

    pub fn size(&self) -> BoardSize {
        self.size
    }

    pub const fn rows(&self) -> u32 {
        self.size.rows as u32
    }

    pub const fn columns(&self) -> u32 {
        self.size.columns as u32
    }

    pub fn dark_squares_only(&self) -> bool {
        self.dark_squares_only
    }

    /// Bits from one row to the next.
    pub const fn stride(&self) -> u32 {
        self.stride as u32
    }

    /// How many 64-bit limbs of a [`Squares`] this board uses.
    pub fn limbs(&self) -> usize {
        (self.rows() * self.stride()).div_ceil(64) as usize
    }

    pub const fn playable(&self) -> Squares {
        self.playable
    }

    /// The playable square at a place, if there is one.
    pub fn square_at(&self, row: u32, col: u32) -> Option<Square> {
        (row < self.rows() && col < self.columns())
            .then(|| Square::from_bit(row * self.stride() + col))
            .filter(|&square| self.playable.contains(square))
    }

    pub fn row_of(&self, square: Square) -> u32 {
        square.bit() / self.stride()
    }

    pub fn col_of(&self, square: Square) -> u32 {
        square.bit() % self.stride()
    }

    /// A playable square's number, from 1 in reading order.
    pub fn number(&self, square: Square) -> u32 {
        let place = self.row_of(square) * self.columns() + self.col_of(square);
        1 + (place >> u32::from(self.dark_squares_only))
    }

    /// The square with this number, if there is one.
    pub fn numbered(&self, number: u32) -> Option<Square> {
        let index = (1..=self.rows() * self.columns()).contains(&number).then(|| number - 1)?;
        // One of every two places in reading order is dark.
        let places = if self.dark_squares_only { 2 } else { 1 };
        (index * places..number * places)
            .find_map(|place| self.square_at(place / self.columns(), place % self.columns()))
    }

    /// A square's column as a letter, then its row counted from `a1`: `d3`.
    pub fn name(&self, square: Square, a1: Corner) -> String {
        let letter = char::from(b'a' + self.col_of(square) as u8);
        match a1 {
            Corner::TopLeft => format!("{letter}{}", self.row_of(square) + 1),
            Corner::BottomLeft => format!("{letter}{}", self.rows() - self.row_of(square)),
        }
    }

    /// The playable square with this name, in either letter case, if there is one.
    pub fn named(&self, name: &str, a1: Corner) -> Option<Square> {
        let (letter, figures) = name.split_at_checked(1)?;
        let col = letter.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?;
        let figures: u32 = figures.parse().ok()?;
        let row = match a1 {
            Corner::TopLeft => figures.checked_sub(1)?,
            Corner::BottomLeft => self.rows().checked_sub(figures)?,
        };
        self.square_at(row, col.into())
    }

    /// The highest square number.
    pub fn square_count(&self) -> u32 {
        self.playable.count()
    }

    /// The playable squares of a rectangle, which must lie on the board.
    pub const fn block(&self, rows: Range<u32>, columns: Range<u32>) -> Squares {
        // Iterators cannot be used in a constant function.
        let mut limbs = [0; 4];
        let mut row = rows.start;
        while row < rows.end {
            let mut col = columns.start;
            while col < columns.end {
                if !self.dark_squares_only || (row + col) % 2 == 1 {
                    let bit = row * self.stride() + col;
                    limbs[bit as usize / 64] |= 1 << (bit % 64);
                }
                col += 1;
            }
            row += 1;
        }
        Squares(limbs)
    }

    pub const fn row(&self, row: u32) -> Squares {
        self.block(row..row + 1, 0..self.columns())
    }

    pub const fn column(&self, col: u32) -> Squares {
        self.block(0..self.rows(), col..col + 1)
    }

    /// The row that is furthest from a side's own end of the board.
    pub const fn far_row(&self, side: Side) -> Squares {
        match side {
            Side::Top => self.row(self.rows() - 1),
            Side::Bottom => self.row(0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_are_numbered_in_reading_order_and_named_on_every_board() {
        let dark = (3..=16).map(|side| Geometry::new(BoardSize::square(side), true));
        let sizes =
            (3..=16).flat_map(|columns| (3..=16).map(move |rows| BoardSize { columns, rows }));
        for geometry in dark.chain(sizes.map(|size| Geometry::new(size, false))) {
            for (number, square) in (1..).zip(geometry.playable().squares()) {
                assert_eq!(geometry.number(square), number);
                assert_eq!(geometry.numbered(number), Some(square));
                for a1 in [Corner::TopLeft, Corner::BottomLeft] {
                    assert_eq!(geometry.named(&geometry.name(square, a1), a1), Some(square));
                }
            }
        }
    }

    #[test]
    fn standard_notation_starts_on_the_second_cell() {
        let geometry = Geometry::new(BoardSize::square(8), true);
        assert_eq!(geometry.square_at(0, 0), None);
        assert_eq!(geometry.square_at(0, 1), geometry.numbered(1));
        assert_eq!(geometry.square_at(7, 6), geometry.numbered(32));
        assert_eq!(geometry.named("A1", Corner::BottomLeft), geometry.numbered(29));
        for no_square in ["a2", "a0", "a9", "i1", "é1", "a", ""] {
            assert_eq!(geometry.named(no_square, Corner::BottomLeft), None, "{no_square}");
        }
    }
}
