//! A board's layout and look, which follow from its game's properties.

use plylab_engine::board::{Corner, Side, Word};
use plylab_engine::games::MoveStyle;
use plylab_engine::rules::Rules;
use serde::Serialize;

/// All that is needed to draw an empty board.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BoardView {
    pub rows: u32,
    pub columns: u32,
    pub look: Look,
    pub piece: PieceShape,
    pub entry: EntryStyle,
    /// The squares that are played on, from number 1.
    pub squares: Vec<SquareView>,
    /// Written along the edges. A board with neither has its squares' names written on them.
    pub row_labels: Vec<String>,
    pub column_labels: Vec<String>,
    pub has_kings: bool,
    #[cfg_attr(feature = "typescript", ts(as = "super::typescript::Side"))]
    pub first_mover: Side,
    pub top: SideView,
    pub bottom: SideView,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Look {
    Chequered,
    Felt,
    Frame,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum PieceShape {
    Man,
    Pawn,
    Disc,
}

/// How a person makes a move: with a piece, on a square, or anywhere in a column.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum EntryStyle {
    FromTo,
    Place,
    Drop,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SquareView {
    pub row: u32,
    pub column: u32,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SideView {
    /// What the notation calls the side.
    pub colour: &'static str,
    /// The colour that its pieces are drawn in, if that is another.
    pub drawn_as: Option<&'static str>,
    /// CSS colours: of a piece, of its outline, and of writing on it.
    pub fill: &'static str,
    pub edge: &'static str,
    pub ink: &'static str,
}

impl BoardView {
    pub fn new(rules: &Rules) -> Self {
        let (geometry, properties) = (rules.geometry(), rules.properties());
        let (rows, columns) = (geometry.rows(), geometry.columns());
        let (look, piece, entry) = match properties.move_style {
            MoveStyle::FromTo if properties.has_kings => {
                (Look::Chequered, PieceShape::Man, EntryStyle::FromTo)
            }
            MoveStyle::FromTo => (Look::Chequered, PieceShape::Pawn, EntryStyle::FromTo),
            MoveStyle::Place => (Look::Felt, PieceShape::Disc, EntryStyle::Place),
            MoveStyle::Drop => (Look::Frame, PieceShape::Disc, EntryStyle::Drop),
        };
        // Squares are labelled as moves are written.
        let a1 = properties.a1.filter(|_| entry == EntryStyle::Place);
        let square = |square| SquareView {
            row: geometry.row_of(square),
            column: geometry.col_of(square),
            name: match a1 {
                Some(a1) => geometry.name(square, a1),
                None => geometry.number(square).to_string(),
            },
        };
        let numbers = |count: u32| (1..=count).map(|number| number.to_string());
        let letters = || ('a'..).take(columns as usize).map(String::from).collect();
        let (row_labels, column_labels) = match a1 {
            Some(Corner::TopLeft) => (numbers(rows).collect(), letters()),
            Some(Corner::BottomLeft) => (numbers(rows).rev().collect(), letters()),
            None if entry == EntryStyle::Drop => (Vec::new(), numbers(columns).collect()),
            None => (Vec::new(), Vec::new()),
        };
        let [top, bottom] = Side::BOTH.map(|side| SideView::new(rules, side, look));
        Self {
            rows,
            columns,
            look,
            piece,
            entry,
            squares: geometry.playable().squares().map(square).collect(),
            row_labels,
            column_labels,
            has_kings: properties.has_kings,
            first_mover: properties.first_mover,
            top,
            bottom,
        }
    }

    pub fn side(&self, side: Side) -> &SideView {
        if side.is_top() { &self.top } else { &self.bottom }
    }
}

impl SideView {
    fn new(rules: &Rules, side: Side, look: Look) -> Self {
        let (drawn_as, fill, edge, ink) = match (look, side == rules.properties().white) {
            // In a frame, a white disc would look like an empty hole.
            (Look::Frame, true) => (Some("yellow"), "#ffd531", "#b38a00", "#1d2430"),
            (Look::Frame, false) => (Some("red"), "#d92b2b", "#8c1414", "#ffffff"),
            (_, true) => (None, "#fffdf7", "#57493a", "#1d2430"),
            (_, false) => (None, "#262a31", "#07080a", "#ffffff"),
        };
        Self { colour: rules.kind().colour(side), drawn_as, fill, edge, ink }
    }
}
