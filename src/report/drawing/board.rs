//! A board with its pieces, in the colours that the pages give it.

use plotters::style::text_anchor::HPos;
use plotters::style::{FontStyle, RGBColor};
use plylab_engine::board::Side;
use plylab_engine::rules::Playout;

use super::words;
use crate::chart::figure::{Figure, Graphic, Point};
use crate::chart::palette::{INK, PAPER, SKY};
use crate::chart::pen::Pen;
use crate::viewer::{BoardView, Look, MoveView, PieceShape, PositionView, SideView};

const LIGHT_SQUARE: RGBColor = RGBColor(241, 228, 203);
const DARK_SQUARE: RGBColor = RGBColor(190, 150, 110);
const WOOD_EDGE: RGBColor = RGBColor(87, 73, 58);
const FELT: RGBColor = RGBColor(37, 137, 79);
const FELT_EDGE: RGBColor = RGBColor(23, 64, 42);
const FRAME: RGBColor = RGBColor(28, 92, 196);
const GOLD: RGBColor = RGBColor(242, 183, 34);
const LAST_MOVE: RGBColor = RGBColor(240, 205, 85);

/// Outlines around a square's centre, in hundredths of its side.
const CROWN: &[Point] =
    &[(-18., 13.), (-22., -9.), (-10., 0.), (0., -16.), (10., 0.), (22., -9.), (18., 13.)];
const PAWN_BODY: &[Point] = &[
    (-24., 32.),
    (-24., 25.),
    (-14., 18.),
    (-7., -3.),
    (-14., -3.),
    (-14., -9.),
    (14., -9.),
    (14., -3.),
    (7., -3.),
    (14., 18.),
    (24., 25.),
    (24., 32.),
];

/// From this size a square has its number, and a piece its own shape.
const DETAILED_CELL: f64 = 40.0;

pub struct BoardDrawing<'a> {
    pub view: &'a BoardView,
    /// The side of a square. It is even, since `plotters` draws at whole pixels.
    pub cell: f64,
    /// Squares that have another colour, by their numbers.
    pub tints: Vec<(u32, RGBColor)>,
    /// What is written on the pieces of some squares.
    pub marks: Vec<(u32, String)>,
    pub is_grey: bool,
}

/// A game's board with its last move marked, and who is to move or how it ended.
pub fn latest_position(playout: &Playout) -> Figure {
    let (view, position) = (BoardView::new(playout.rules()), playout.position());
    let last_move = MoveView::last(playout).map(|last| last.path).unwrap_or_default();
    let board = BoardDrawing { cell: 48.0, ..BoardDrawing::large(&view) }.after(&last_move);
    let mut figure = board.draw(&PositionView::new(playout.rules(), position));
    let state = match playout.outcome() {
        Some(outcome) => format!("Over: {}.", outcome.sentence(playout.rules().kind())),
        None => format!("{} to move.", words::colour(&view, position.turn)),
    };
    figure.text(state, (0.0, figure.bottom() + 16.0), Pen::LABEL, HPos::Left);
    figure.margin = 4.0;
    figure
}

impl<'a> BoardDrawing<'a> {
    /// With its squares' numbers.
    pub fn large(view: &'a BoardView) -> Self {
        Self::new(view, (224 / view.rows.max(view.columns)).clamp(24, 42))
    }

    /// For a node of a tree.
    pub fn small(view: &'a BoardView) -> Self {
        Self::new(view, (32 / view.rows.max(view.columns)).clamp(5, 8))
    }

    fn new(view: &'a BoardView, half_cell: u32) -> Self {
        let cell = f64::from(2 * half_cell);
        Self { view, cell, tints: Vec::new(), marks: Vec::new(), is_grey: false }
    }

    /// Marks the squares that a move went through.
    pub fn after(self, path: &[u32]) -> Self {
        // Yellow would hide a frame's yellow discs.
        let tint = if self.view.look == Look::Frame { SKY } else { LAST_MOVE };
        Self { tints: path.iter().map(|&square| (square, tint)).collect(), ..self }
    }

    pub fn size(&self) -> Point {
        (f64::from(self.view.columns) * self.cell, f64::from(self.view.rows) * self.cell)
    }

    /// Its origin is the top left corner of the squares.
    pub fn draw(&self, position: &PositionView) -> Figure {
        let mut figure = self.panel();
        for ((number, square), content) in (1..).zip(&self.view.squares).zip(position.cells.chars())
        {
            let centre = (self.middle(square.column), self.middle(square.row));
            let tint = of_square(&self.tints, number).copied();
            self.square(&mut figure, centre, (square.row + square.column) % 2 == 1, tint);
            if let Some(side) = owner(content) {
                let (side, mark) = (self.view.side(side), of_square(&self.marks, number));
                self.piece(&mut figure, centre, side, content.is_uppercase(), mark);
            }
            if self.is_detailed() {
                let is_on_light = self.view.look == Look::Chequered || tint.is_some();
                let colour = if is_on_light { INK } else { PAPER };
                let pen = Pen { em: (self.cell / 5.5).round(), colour, ..Pen::LABEL };
                let corner = (centre.0 - self.cell / 2.0, centre.1 - self.cell / 2.0);
                let at = (corner.0 + 2.0, corner.1 + 0.5 * pen.em + 2.0);
                figure.text(number.to_string(), at, pen, HPos::Left);
            }
        }
        if self.is_detailed() {
            self.label_edges(&mut figure);
        }
        figure
    }

    fn is_detailed(&self) -> bool {
        self.cell >= DETAILED_CELL
    }

    fn middle(&self, index: u32) -> f64 {
        (f64::from(index) + 0.5) * self.cell
    }

    /// All that is not a playable square.
    fn panel(&self) -> Figure {
        let (edge, inside) = match self.view.look {
            Look::Chequered => (WOOD_EDGE, LIGHT_SQUARE),
            Look::Felt => (FELT_EDGE, FELT_EDGE),
            Look::Frame => (FRAME, FRAME),
        };
        let ((width, height), mut figure) = (self.size(), Figure::default());
        let outside = [(-1.0, -1.0), (width + 1.0, height + 1.0)];
        figure.add(Graphic::Block(self.paint(edge)), outside);
        figure.add(Graphic::Block(self.paint(inside)), [(0.0, 0.0), (width, height)]);
        figure
    }

    fn square(&self, figure: &mut Figure, (x, y): Point, is_dark: bool, tint: Option<RGBColor>) {
        // The panel shows between squares of felt, as their grid.
        let (own, gap) = match self.view.look {
            Look::Felt => (Some(FELT), 1.0),
            Look::Chequered if is_dark => (Some(DARK_SQUARE), 0.0),
            _ => (None, 0.0),
        };
        let half = self.cell / 2.0;
        if let Some(colour) = tint.or(own) {
            let corners = [(x - half + gap, y - half + gap), (x + half, y + half)];
            figure.add(Graphic::Block(self.paint(colour)), corners);
        }
        if self.view.look == Look::Frame {
            figure.add(Graphic::Dot { colour: PAPER, radius: self.radius() }, [self.seat((x, y))]);
        }
    }

    /// A piece sits a little away from its square's number.
    fn seat(&self, (x, y): Point) -> Point {
        let shift = if self.is_detailed() { (self.cell / 20.0).round() } else { 0.0 };
        (x + shift, y + shift)
    }

    fn radius(&self) -> f64 {
        (self.cell * if self.is_detailed() { 0.36 } else { 0.38 }).round()
    }

    fn piece(
        &self,
        figure: &mut Figure,
        centre: Point,
        side: &SideView,
        is_king: bool,
        mark: Option<&String>,
    ) {
        let (x, y) = self.seat(centre);
        let [fill, edge, ink] = [side.fill, side.edge, side.ink].map(|css| self.paint(rgb(css)));
        let placed = |outline: &[Point], scale: f64, y: f64| -> Vec<Point> {
            let unit = scale * self.cell / 100.0;
            outline.iter().map(|(right, down)| (x + right * unit, y + down * unit)).collect()
        };
        let disc = |figure: &mut Figure, at: Point, radius: f64| {
            figure.add(Graphic::Dot { colour: edge, radius }, [at]);
            figure.add(Graphic::Dot { colour: fill, radius: radius - 1.0 }, [at]);
        };
        // Only a disc has room to be written on.
        if self.view.piece == PieceShape::Pawn && self.is_detailed() && mark.is_none() {
            disc(figure, (x, y - (0.2 * self.cell).round()), (0.15 * self.cell).round());
            let mut body = placed(PAWN_BODY, 1.0, y);
            figure.add(Graphic::Polygon(fill), body.clone());
            body.push(body[0]);
            return figure.line(body, edge, 1.0);
        }
        disc(figure, (x, y), self.radius());
        let (gold, rise) = (self.paint(GOLD), 0.17 * self.cell);
        match (is_king, self.is_detailed(), mark) {
            (false, ..) => {}
            (_, false, _) => figure.add(Graphic::Dot { colour: gold, radius: 2.0 }, [(x, y)]),
            (_, _, None) => figure.add(Graphic::Polygon(gold), placed(CROWN, 1.0, y)),
            _ => figure.add(Graphic::Polygon(gold), placed(CROWN, 0.65, y - rise)),
        }
        if let Some(text) = mark {
            let pen = Pen { em: self.cell / 4.0, style: FontStyle::Bold, colour: ink };
            let em = pen.em * (1.7 * self.radius() / pen.width(text)).min(1.0);
            let y = if is_king { y + rise / 2.0 } else { y };
            figure.text(text, (x, y), Pen { em, ..pen }, HPos::Center);
        }
    }

    fn label_edges(&self, figure: &mut Figure) {
        for (row, label) in (0..).zip(&self.view.row_labels) {
            figure.text(label, (-8.0, self.middle(row)), Pen::LABEL, HPos::Right);
        }
        for (column, label) in (0..).zip(&self.view.column_labels) {
            figure.text(
                label,
                (self.middle(column), self.size().1 + 14.0),
                Pen::LABEL,
                HPos::Center,
            );
        }
    }

    fn paint(&self, colour @ RGBColor(red, green, blue): RGBColor) -> RGBColor {
        let brightness = (3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue)) / 10;
        let pale = (160 + brightness * 95 / 255) as u8;
        if self.is_grey { RGBColor(pale, pale, pale) } else { colour }
    }
}

fn of_square<T>(all: &[(u32, T)], number: u32) -> Option<&T> {
    all.iter().find(|(square, _)| *square == number).map(|(_, found)| found)
}

fn owner(content: char) -> Option<Side> {
    match content.to_ascii_lowercase() {
        't' => Some(Side::Top),
        'b' => Some(Side::Bottom),
        _ => None,
    }
}

/// Reads `#rrggbb`.
fn rgb(css: &str) -> RGBColor {
    let number = u32::from_str_radix(&css[1..], 16).expect("a side's colours are hexadecimal");
    let [_, red, green, blue] = number.to_be_bytes();
    RGBColor(red, green, blue)
}
