//! The games, and what differs between them apart from their moves.

use plylab_common::text::choices;

use super::Side;

choices! {
    #[derive(Default)]
    pub enum GameKind {
        #[default]
        Draughts = "draughts" | "checkers" | "chequers",
        Hexapawn = "hexapawn",
    }
}

/// What each game must state. Other code asks for a property, never for a game by name.
pub struct Properties {
    /// The side that the notation calls White.
    pub white: Side,
    /// Only the squares whose row and column add up to an odd number are playable.
    pub dark_squares_only: bool,
    /// A man that reaches the far row is crowned. Without kings, it wins.
    pub has_kings: bool,
    /// A capture jumps over its victim, and does not land on it.
    pub jumps: bool,
    /// `captures` and `ending` apply.
    pub has_rule_options: bool,
    /// Its games can be written as PDN.
    pub has_pdn: bool,
    pub least_size: u8,
    pub usual_size: u8,
    /// The usual and the most rows of men a side, by the board's size.
    pub rows: fn(u8) -> (u8, u8),
    /// About how many moves a side makes in a game, for each cell of the board.
    pub moves_per_cell: f64,
}

impl GameKind {
    pub fn properties(self) -> &'static Properties {
        match self {
            Self::Draughts => &Properties {
                white: Side::Bottom,
                dark_squares_only: true,
                has_kings: true,
                jumps: true,
                has_rule_options: true,
                has_pdn: true,
                least_size: 4,
                usual_size: 8,
                rows: |size| ((size - 2) / 2, (size - 1) / 2),
                moves_per_cell: 0.7,
            },
            Self::Hexapawn => &Properties {
                white: Side::Top,
                dark_squares_only: false,
                has_kings: false,
                jumps: false,
                has_rule_options: false,
                has_pdn: false,
                least_size: 3,
                usual_size: 6,
                rows: |_| (1, 1),
                moves_per_cell: 1.0 / 3.0,
            },
        }
    }

    /// What this game's notation calls a side.
    pub fn colour(self, side: Side) -> &'static str {
        if side == self.properties().white { "White" } else { "Black" }
    }

    /// The initial of [`Self::colour`].
    pub fn letter(self, side: Side) -> char {
        self.colour(side).as_bytes()[0].into()
    }
}
