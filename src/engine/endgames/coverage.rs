//! Which positions an oracle knows.

use std::fmt;

use crate::board::{Geometry, Position, Word};
use crate::games::Solvable;
use crate::rules::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coverage {
    /// Those of at most so many pieces.
    Pieces(u32),
    /// Those with at most so many empty squares.
    EmptySquares(u32),
}

impl Coverage {
    /// What the solver takes on under these rules, if anything.
    pub fn of_solver(rules: &Rules) -> Option<Self> {
        let geometry = rules.geometry();
        match rules.properties().solvable {
            Solvable::Never => None,
            Solvable::SmallBoards { squares, rows_of_men } => (geometry.square_count() <= squares)
                .then_some(Self::Pieces(2 * rows_of_men * geometry.columns())),
            Solvable::EmptySquares(most) => Some(Self::EmptySquares(most)),
        }
    }

    /// How many pieces, or empty squares, a position has.
    pub fn count(self, geometry: &Geometry, position: &Position) -> u32 {
        match self {
            Self::Pieces(_) => position.occupied().count(),
            Self::EmptySquares(_) => (geometry.playable() ^ position.occupied()).count(),
        }
    }

    pub fn contains(self, geometry: &Geometry, position: &Position) -> bool {
        let (Self::Pieces(most) | Self::EmptySquares(most)) = self;
        self.count(geometry, position) <= most
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pieces(most) => write!(f, "positions of up to {most} pieces"),
            Self::EmptySquares(most) => write!(f, "positions with up to {most} empty squares"),
        }
    }
}
