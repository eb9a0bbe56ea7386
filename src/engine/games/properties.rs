//! What differs between the games, apart from their moves.

use std::ops::RangeInclusive;

use plylab_common::limits;
use plylab_common::text::choices;

use super::{FormulaBoard, MoveFormulas};
use crate::board::{BoardSize, Corner, Geometry, Side, Squares};

/// What each game states about itself. Other code asks for a property, never for a game by name.
pub struct Properties {
    pub sizes: Sizes,
    /// Only the squares whose row and column add up to an odd number are playable.
    pub dark_squares_only: bool,
    pub start: Start,
    /// No random opening is the image of another under these reflections.
    pub symmetry: Symmetry,
    /// The side that the notation calls White.
    pub white: Side,
    pub first_mover: Side,

    pub move_style: MoveStyle,
    /// Where `a1` is, if squares have names as well as numbers.
    pub a1: Option<Corner>,
    /// A side with no other move passes, unless the game is over.
    pub has_passes: bool,
    /// A man that ends its move on the far row is crowned.
    pub has_kings: bool,
    /// A man that reaches the far row wins.
    pub far_row_wins: bool,
    /// Only the captures of the most pieces are legal. Those with the same two ends and the same
    /// victims are one move, whatever their paths.
    pub must_take_most: bool,
    /// The settings `captures`, `ending`, `max_plies` and `quiet_plies` apply.
    pub has_rule_options: bool,
    /// The default of `quiet_plies`.
    pub quiet_plies: u32,

    /// A position can occur twice in a game, so a search must look for repetitions.
    pub positions_repeat: bool,
    /// It is usually better to have more pieces.
    pub material_helps: bool,
    /// A lead of one piece usually settles the game, so a search may look less far at such lines.
    pub material_decides: bool,
    /// About how many moves a side makes in a game, for each cell of the board.
    pub moves_per_cell: f64,

    /// Its numbers in PDN's `GameType` tag; none if it has no PDN. The first also serves the
    /// sizes that have no number of their own.
    pub pdn_types: &'static [PdnType],
    /// Its endings can be solved backwards into tables. That needs `BitboardGame::back_steps`.
    pub has_endgame_tables: bool,
    pub solvable: Solvable,
    /// The Java environment and its RMI referee play it, so their rules apply.
    pub has_java_environment: bool,
    /// What lets a compiled script find one side's moves without a call. A game with captures must
    /// give its own, since a compiled `jumpers` has no other source.
    pub formulas: fn(&FormulaBoard<'_>) -> MoveFormulas,
}

impl Properties {
    /// A game on every square of 8×8, whose men start in two rows and move one at a time, and which
    /// has no special rule. Each game states how it differs from this.
    pub(super) const PLAIN: Self = Self {
        sizes: Sizes::square(BoardSize::SHORTEST_SIDE..=limits::BOARD_SIZE, 8),
        dark_squares_only: false,
        start: Start::Rows { usual: |_| 2, most: |rows| (rows - 1) / 2 },
        symmetry: Symmetry::Unused,
        white: Side::Top,
        first_mover: Side::Top,
        move_style: MoveStyle::FromTo,
        a1: None,
        has_passes: false,
        has_kings: false,
        far_row_wins: false,
        must_take_most: false,
        has_rule_options: false,
        quiet_plies: 80,
        positions_repeat: false,
        material_helps: true,
        material_decides: false,
        moves_per_cell: 0.5,
        pdn_types: &[],
        has_endgame_tables: false,
        solvable: Solvable::Never,
        has_java_environment: false,
        formulas: MoveFormulas::none,
    };

    pub fn has_pdn(&self) -> bool {
        !self.pdn_types.is_empty()
    }

    /// Whether a move adds a piece to the board, rather than moving one.
    pub const fn places_pieces(&self) -> bool {
        !matches!(self.move_style, MoveStyle::FromTo)
    }

    /// Whether counting the pieces tells who is to move. If so, a position can never arise with
    /// the other side to move, or with its colours swapped.
    pub fn pieces_tell_the_turn(&self) -> bool {
        self.places_pieces() && !self.has_passes
    }
}

/// The boards that a game can be played on.
pub struct Sizes {
    /// The least and the most rows, and columns.
    pub sides: RangeInclusive<u8>,
    pub usual: BoardSize,
    pub even_only: bool,
    /// Whether the rows and the columns may differ in number.
    pub oblong: bool,
}

impl Sizes {
    pub(super) const fn square(sides: RangeInclusive<u8>, usual: u8) -> Self {
        Self { sides, usual: BoardSize::square(usual), even_only: false, oblong: false }
    }

    pub(super) const fn even(sides: RangeInclusive<u8>, usual: u8) -> Self {
        Self { sides, usual: BoardSize::square(usual), even_only: true, oblong: false }
    }

    pub(super) const fn oblong(sides: RangeInclusive<u8>, usual: BoardSize) -> Self {
        Self { sides, usual, even_only: false, oblong: true }
    }

    pub fn allows(&self, size: BoardSize) -> bool {
        let fits =
            |side: u8| self.sides.contains(&side) && (!self.even_only || side.is_multiple_of(2));
        fits(size.columns) && fits(size.rows) && (self.oblong || size.is_square())
    }

    /// Every size that is allowed.
    pub fn all(&self) -> impl Iterator<Item = BoardSize> {
        let with_rows = |rows| self.sides.clone().map(move |columns| BoardSize { columns, rows });
        self.sides.clone().flat_map(with_rows).filter(|&size| self.allows(size))
    }
}

/// Where the pieces stand at the start.
#[derive(Clone, Copy)]
pub enum Start {
    /// In rows at each side's own end, as many as the setting `rows` says. Its default and its
    /// limit depend on the rows of the board.
    Rows { usual: fn(u8) -> u8, most: fn(u8) -> u8 },
    /// On these squares: the top side's, then the bottom side's.
    Fixed(fn(&Geometry) -> [Squares; 2]),
}

/// The reflections of the board that leave the rules as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    /// There are none, or openings take no account of them.
    Unused,
    LeftToRight,
    /// Every reflection and turn that lays the board back on itself.
    Full,
}

/// What a move does, and so how it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveStyle {
    /// A piece goes from one square to another: `9-13`, `9x18x25`.
    FromTo,
    /// A new piece is put on a square: `d3`.
    Place,
    /// A new piece falls down a column: `4`.
    Drop,
}

/// One of the numbered games of the PDN standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PdnType {
    pub number: u8,
    pub size: u8,
    /// Squares are written by name, as in `c3-d4`.
    pub names_squares: bool,
    /// A win is written `2-0`, and a draw `1-1`.
    pub two_points: bool,
}

/// The positions that can be searched to the end at once. Play never leads out of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solvable {
    Never,
    /// On a board of at most so many squares, those with no more men than fill so many rows a side.
    SmallBoards {
        squares: u32,
        rows_of_men: u32,
    },
    /// On any board, those with at most so many empty squares.
    EmptySquares(u32),
}

choices! {
    /// Whether a side that can capture must do so, in a game that has the setting.
    #[derive(Default)]
    pub enum Captures {
        #[default]
        Forced = "forced",
        Optional = "optional",
    }
}
