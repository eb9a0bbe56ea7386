//! What is drawn at each node of a search's tree: its move, its board, its value, alpha and beta.

use plotters::style::text_anchor::HPos;
use plotters::style::{FontStyle, RGBColor};
use plylab_engine::board::Position;
use plylab_engine::rules::{Move, Rules};
use plylab_engine::search::{Role, Score, TreeNode, ValueBound};

use super::board::BoardDrawing;
use super::tidy::Branch;
use super::words;
use crate::chart::figure::{Figure, Graphic};
use crate::chart::palette::{FADED_INK, INK};
use crate::chart::pen::Pen;
use crate::viewer::{BoardView, MoveView, PositionView};

pub const CHOSEN: RGBColor = RGBColor(0, 128, 94);
pub const CUT_OFF: RGBColor = RGBColor(138, 144, 153);
const VALUE: Pen = Pen { style: FontStyle::Bold, ..Pen::LABEL };
const MOVE: Pen = Pen { colour: INK, ..Pen::NOTE };
const BOUNDS: Pen = Pen { em: 11.0, colour: FADED_INK, ..Pen::NOTE };
const BOUNDS_APART: f64 = 14.0;
const HALF_BOX: f64 = 10.0;
/// A list of moves that were cut off takes at most this many lines, or places in a line.
const MOST_LISTED: usize = 4;

/// From the style that takes the most room to the one that takes the least.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Even the moves that were cut off have boards.
    AllBoards,
    SearchedBoards,
    /// The root has its row to itself, so its board adds no width.
    RootBoard,
    /// The root is on the left, and each node's parts are in a line.
    Sideways,
}

/// What the search made of a move. A later one is drawn over an earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    CutOff,
    Searched,
    Chosen,
}

/// Its origin is where the line from its parent ends.
pub struct Card {
    pub figure: Figure,
    pub fate: Fate,
}

pub fn wash(role: Role) -> RGBColor {
    if role == Role::Max { RGBColor(200, 228, 248) } else { RGBColor(252, 225, 176) }
}

pub struct CardMaker<'a> {
    pub rules: &'a Rules,
    pub view: &'a BoardView,
    pub style: Style,
    pub shows_windows: bool,
}

impl CardMaker<'_> {
    /// The cards of a node that the move `made` led to, and of all below it.
    pub fn branch(&self, node: &TreeNode, made: Option<MoveView>, fate: Fate) -> Branch<Card> {
        let view_of = |legal: &Move| MoveView::new(self.rules, &node.position, legal);
        let searched = node.moves.iter().zip(&node.children).enumerate();
        let mut children: Vec<_> = searched
            .map(|(index, (legal, child))| {
                let fate = if node.best == Some(index) { fate } else { Fate::Searched };
                self.branch(child, Some(view_of(legal)), fate)
            })
            .collect();
        let cut = node.cut_moves();
        if self.style == Style::AllBoards {
            children.extend(cut.iter().map(|legal| {
                let (made, after) = (view_of(legal), self.rules.after(&node.position, legal));
                let board = self.board(&after, &made.path, Fate::CutOff);
                self.card(vec![move_label(&made.text, Fate::CutOff), board], Fate::CutOff)
            }));
        } else if !cut.is_empty() {
            children.push(self.card(self.list(cut), Fate::CutOff));
        }
        Branch { children, ..self.card(self.parts(node, made, fate), fate) }
    }

    fn parts(&self, node: &TreeNode, made: Option<MoveView>, fate: Fate) -> Vec<Figure> {
        let mut parts = Vec::from_iter(made.as_ref().map(|made| move_label(&made.text, fate)));
        let has_board = match self.style {
            Style::AllBoards | Style::SearchedBoards => true,
            Style::RootBoard => made.is_none(),
            Style::Sideways => false,
        };
        if has_board {
            let path = made.map(|made| made.path).unwrap_or_default();
            parts.push(self.board(&node.position, &path, fate));
        }
        parts.push(value_box(node, fate));
        if self.shows_windows && !node.children.is_empty() {
            parts.push(self.window(node));
        }
        parts
    }

    /// Alpha, and under it beta.
    fn window(&self, node: &TreeNode) -> Figure {
        let (mut figure, [before, after]) = (Figure::default(), node.windows);
        let align = if self.style == Style::Sideways { HPos::Left } else { HPos::Center };
        figure.text(bound_text('α', before.alpha, after.alpha), (0.0, 0.0), BOUNDS, align);
        figure.text(bound_text('β', before.beta, after.beta), (0.0, BOUNDS_APART), BOUNDS, align);
        figure
    }

    fn list(&self, cut: &[Move]) -> Vec<Figure> {
        let named = if cut.len() > MOST_LISTED { MOST_LISTED - 1 } else { cut.len() };
        let rest = (named < cut.len()).then(|| format!("{} more", cut.len() - named));
        let texts = cut[..named].iter().map(|legal| self.rules.move_text(legal)).chain(rest);
        texts.map(|text| move_label(&text, Fate::CutOff)).collect()
    }

    fn board(&self, position: &Position, path: &[u32], fate: Fate) -> Figure {
        let board =
            BoardDrawing { is_grey: fate == Fate::CutOff, ..BoardDrawing::small(self.view) };
        board.after(path).draw(&PositionView::new(self.rules, position))
    }

    /// Sets the parts in a column, or sideways in a line.
    fn card(&self, parts: Vec<Figure>, fate: Fate) -> Branch<Card> {
        let (mut figure, is_sideways) = (Figure::default(), self.style == Style::Sideways);
        for part in parts {
            let ((left, top), (right, bottom)) = part.bounds;
            let origin = match is_sideways {
                true => (figure.bounds.1.0 + 7.0 - left, -(top + bottom) / 2.0),
                false => (-(left + right) / 2.0, figure.bottom() + 2.0 - top),
            };
            figure.place(part, (origin.0.round(), origin.1.round()));
        }
        let (start, end) = figure.bounds;
        let reach = if is_sideways { [start.1, end.1] } else { [start.0, end.0] };
        Branch { content: Card { figure, fate }, reach, offset: 0.0, children: Vec::new() }
    }
}

fn label(text: &str, pen: Pen) -> Figure {
    let mut figure = Figure::default();
    figure.text(text, (0.0, 0.0), pen, HPos::Center);
    figure
}

fn move_label(text: &str, fate: Fate) -> Figure {
    match fate {
        Fate::CutOff => label(text, Pen { colour: CUT_OFF, ..MOVE }),
        Fate::Searched => label(text, MOVE),
        Fate::Chosen => label(text, Pen { colour: CHOSEN, style: FontStyle::Bold, ..MOVE }),
    }
}

/// Such as `α = −∞ → 3`.
fn bound_text(letter: char, before: Score, after: Score) -> String {
    let change =
        if after == before { String::new() } else { format!(" → {}", words::score(after)) };
    format!("{letter} = {}{change}", words::score(before))
}

fn value_box(node: &TreeNode, fate: Fate) -> Figure {
    let text = match node.bound() {
        _ if node.is_game_over && node.value == Score::DRAW => "draw".into(),
        ValueBound::Exact => words::score(node.value),
        ValueBound::AtLeast => format!("≥ {}", words::score(node.value)),
        ValueBound::AtMost => format!("≤ {}", words::score(node.value)),
    };
    let (mut figure, half) = (Figure::default(), (VALUE.width(&text) / 2.0 + 5.0).max(15.0).ceil());
    let mut block = |colour, rim: f64| {
        let (x, y) = (half + rim, HALF_BOX + rim);
        figure.add(Graphic::Block(colour), [(-x, -y), (x, y)]);
    };
    if fate == Fate::Chosen {
        block(CHOSEN, 0.0);
    }
    block(wash(node.role), if fate == Fate::Chosen { -2.0 } else { 0.0 });
    figure.text(text, (0.0, 0.0), VALUE, HPos::Center);
    figure
}
