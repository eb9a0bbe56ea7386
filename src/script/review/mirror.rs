//! The images of a position that a heuristic should value as it does the position itself.

use plylab_engine::board::{Piece, Position, Side, Word};
use plylab_engine::games::MoveStyle;
use plylab_engine::rules::Rules;

#[derive(Clone, Copy, PartialEq)]
pub struct Mirror {
    flips_rows: bool,
    flips_columns: bool,
    swaps_colours: bool,
}

impl Mirror {
    pub const COLOURS_ONLY: Self =
        Self { flips_rows: false, flips_columns: false, swaps_colours: true };
    const REFLECTION: Self = Self { flips_rows: true, ..Self::COLOURS_ONLY };
    const HALF_TURN: Self = Self { flips_columns: true, ..Self::REFLECTION };
    const LEFT_TO_RIGHT: Self =
        Self { flips_rows: false, flips_columns: true, swaps_colours: false };

    /// The ways of giving each side the other's position. A fair script agrees with at least one.
    pub fn of_sides(rules: &Rules) -> Vec<Self> {
        let game = rules.properties();
        // There the sides really differ: a threat that wins for the first may not for the second.
        if game.pieces_tell_the_turn() {
            return Vec::new();
        }
        let in_place = game.places_pieces().then_some(Self::COLOURS_ONLY);
        let ways = in_place.into_iter().chain([Self::HALF_TURN, Self::REFLECTION]);
        ways.filter(|way| way.of(rules, &rules.start()).is_some()).collect()
    }

    /// The one symmetry of a board down which pieces fall.
    pub fn of_columns(rules: &Rules) -> Option<Self> {
        (rules.properties().move_style == MoveStyle::Drop).then_some(Self::LEFT_TO_RIGHT)
    }

    /// The image, if its pieces land on playable squares.
    pub fn of(self, rules: &Rules, position: &Position) -> Option<Position> {
        let recoloured = |side| if self.swaps_colours { Side::other(side) } else { side };
        let flipped = |index, count: u32, flips| if flips { count - 1 - index } else { index };
        let (geometry, mut image) = (rules.geometry(), Position::empty(recoloured(position.turn)));
        for square in position.occupied().squares() {
            let row = flipped(geometry.row_of(square), geometry.rows(), self.flips_rows);
            let col = flipped(geometry.col_of(square), geometry.columns(), self.flips_columns);
            let piece = position.piece_on(square);
            let piece = piece.map(|piece| Piece { side: recoloured(piece.side), ..piece });
            image.put(geometry.square_at(row, col)?, piece);
        }
        Some(image)
    }
}
