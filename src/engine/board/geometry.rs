//! Where squares lie, what they are numbered, and which bit holds each.

use super::{GameKind, Side, Squares, Word};

/// A square's bit: `row * stride + col`, so bit order is reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    #[inline(always)]
    pub const fn from_bit(bit: u32) -> Self {
        Self(bit as u8)
    }

    #[inline(always)]
    pub fn bit(self) -> u32 {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    kind: GameKind,
    size: u8,
    stride: u8,
    playable: Squares,
}

impl Geometry {
    pub fn new(kind: GameKind, size: u8) -> Self {
        assert!(size <= plylab_common::limits::BOARD_SIZE);
        let dark_only = kind.properties().dark_squares_only;
        // With an even stride, a diagonal step off one edge wraps to a light square, so a game on
        // the dark squares needs no edge masks.
        let stride = if dark_only { size.next_multiple_of(2) } else { size };
        let cells = (0..size).flat_map(|row| (0..size).map(move |col| (row, col)));
        let playable = cells
            .filter(|(row, col)| !dark_only || (row + col) % 2 == 1)
            .map(|(row, col)| Square(row * stride + col))
            .collect();
        Self { kind, size, stride, playable }
    }

    pub fn kind(&self) -> GameKind {
        self.kind
    }

    pub fn size(&self) -> u32 {
        self.size.into()
    }

    /// Bits from one row to the next.
    pub fn stride(&self) -> u32 {
        self.stride.into()
    }

    /// How many limbs of a [`Squares`] this board uses.
    pub fn limbs(&self) -> usize {
        (self.size() * self.stride()).div_ceil(64) as usize
    }

    pub fn playable(&self) -> Squares {
        self.playable
    }

    /// The playable square at a place, if there is one.
    pub fn square_at(&self, row: u32, col: u32) -> Option<Square> {
        (row < self.size() && col < self.size())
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
        let place = self.row_of(square) * self.size() + self.col_of(square);
        1 + (place >> u32::from(self.kind.properties().dark_squares_only))
    }

    pub fn numbered(&self, number: u32) -> Option<Square> {
        let index = (1..=self.square_count()).contains(&number).then(|| number - 1)?;
        // One of every two places in reading order is dark.
        let places = if self.kind.properties().dark_squares_only { 2 } else { 1 };
        (index * places..number * places)
            .find_map(|place| self.square_at(place / self.size(), place % self.size()))
    }

    /// The highest square number.
    pub fn square_count(&self) -> u32 {
        self.playable.count()
    }

    pub fn row(&self, row: u32) -> Squares {
        (((1_u64 << self.size) - 1).widen() << (row * self.stride())) & self.playable
    }

    pub fn column(&self, col: u32) -> Squares {
        (0..self.size()).filter_map(|row| self.square_at(row, col)).collect()
    }

    /// Where a side's men are crowned, or its pawns win.
    pub fn far_row(&self, side: Side) -> Squares {
        self.row(if side.is_top() { self.size() - 1 } else { 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_are_numbered_in_reading_order_on_every_board() {
        for kind in [GameKind::Draughts, GameKind::Hexapawn] {
            for size in 3..=16 {
                let geometry = Geometry::new(kind, size);
                for (number, square) in (1..).zip(geometry.playable().squares()) {
                    assert_eq!(geometry.number(square), number);
                    assert_eq!(geometry.numbered(number), Some(square));
                }
            }
        }
    }

    #[test]
    fn standard_notation_starts_on_the_second_cell() {
        let geometry = Geometry::new(GameKind::Draughts, 8);
        assert_eq!(geometry.square_at(0, 0), None);
        assert_eq!(geometry.square_at(0, 1), geometry.numbered(1));
        assert_eq!(geometry.square_at(7, 6), geometry.numbered(32));
    }
}
