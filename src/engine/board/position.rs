use super::{Side, Square, Squares, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub side: Side,
    pub king: bool,
}

/// The pieces and the side to move. Compiled scripts read it by offset, hence the fixed layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Position {
    pub top: Squares,
    pub bottom: Squares,
    pub kings: Squares,
    pub turn: Side,
}

impl Position {
    pub const fn empty(turn: Side) -> Self {
        Self { top: Squares::EMPTY, bottom: Squares::EMPTY, kings: Squares::EMPTY, turn }
    }

    #[inline(always)]
    pub fn pieces(&self, side: Side) -> Squares {
        if side.is_top() { self.top } else { self.bottom }
    }

    pub fn men(&self, side: Side) -> Squares {
        self.pieces(side) & !self.kings
    }

    pub fn kings_of(&self, side: Side) -> Squares {
        self.pieces(side) & self.kings
    }

    pub fn occupied(&self) -> Squares {
        self.top | self.bottom
    }

    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        let side = Side::BOTH.into_iter().find(|&side| self.pieces(side).contains(square))?;
        Some(Piece { side, king: self.kings.contains(square) })
    }

    /// Replaces whatever is on a square.
    pub fn put(&mut self, square: Square, piece: Option<Piece>) {
        let bit = Squares::of(square);
        let with = |set: Squares, present| (set & !bit) | bit.only_if(present);
        self.top = with(self.top, piece.is_some_and(|piece| piece.side.is_top()));
        self.bottom = with(self.bottom, piece.is_some_and(|piece| !piece.side.is_top()));
        self.kings = with(self.kings, piece.is_some_and(|piece| piece.king));
    }
}
