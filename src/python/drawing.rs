//! A position as SVG, for a notebook. It draws what the report's viewer is sent, so it knows no game.

use plylab_engine::rules::Playout;
use plylab_report::viewer::{BoardView, Look, MoveView, PositionView, SideView};

/// The side of a square, in the drawing's own units.
const CELL: u32 = 100;
/// The room for labels along an edge, and for the caption.
const MARGIN: u32 = 50;
const PIXELS_PER_CELL: u32 = 44;
const CROWN: &str = "M-20 14L-24-10L-11 0L0-17L11 0L24-10L20 14Z";

/// The board with its last move marked, and a caption that says who is to move or how it ended.
pub fn svg(playout: &Playout) -> String {
    let view = BoardView::new(playout.rules());
    let position = PositionView::new(playout.rules(), playout.position());
    let last_move = MoveView::last(playout).map(|last| last.path).unwrap_or_default();

    let mut squares = String::new();
    for ((number, square), cell) in (1..).zip(&view.squares).zip(position.cells.chars()) {
        let mut parts = surface(view.look, (square.row + square.column) % 2 == 1);
        if last_move.contains(&number) {
            parts += &tile(r##"fill="#f7d452" opacity="0.6""##);
        }
        match cell {
            't' | 'T' => parts += &piece(&view.top, cell == 'T'),
            'b' | 'B' => parts += &piece(&view.bottom, cell == 'B'),
            _ => {}
        }
        if view.column_labels.is_empty() {
            parts += &format!(r#"<text x="-48" y="-31" font-size="21">{}</text>"#, square.name);
        }
        let (x, y) = (middle(square.column), middle(square.row));
        squares += &format!(r#"<g transform="translate({x} {y})">{parts}</g>"#);
    }

    let left = if view.row_labels.is_empty() { 0 } else { MARGIN };
    let below = if view.column_labels.is_empty() { 0 } else { MARGIN };
    let (width, height) = (left + view.columns * CELL, view.rows * CELL + below);
    let (panel, labels, caption) = (panel(view.look), edge_labels(&view), caption(playout, &view));
    // A small board is narrower than its caption.
    let whole = [width.max(caption.len() as u32 * 18), height + MARGIN];
    let pixels = whole.map(|side| side * PIXELS_PER_CELL / CELL);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {} {}"
font-family="sans-serif" font-size="30" fill="#1d2430"><rect width="100%" height="100%" fill="#fff"/>
<rect width="{width}" height="{height}" fill="{panel}"/>
<g transform="translate({left} 0)">{squares}{labels}</g>
<text x="4" y="{}">{caption}</text></svg>"##,
        pixels[0],
        pixels[1],
        whole[0],
        whole[1],
        height + 36,
    )
}

fn middle(index: u32) -> u32 {
    index * CELL + CELL / 2
}

/// The colour of all that is not a playable square.
fn panel(look: Look) -> &'static str {
    match look {
        Look::Chequered => "#f1e4cb",
        Look::Felt => "#17402a",
        Look::Frame => "#1c5cc4",
    }
}

/// An empty square. Like all that lies on a square, it is drawn around 0, 0.
fn surface(look: Look, is_dark: bool) -> String {
    match look {
        Look::Chequered if is_dark => tile(r##"fill="#b48a62""##),
        Look::Chequered => String::new(),
        Look::Felt => tile(r##"fill="#25894f" stroke="#17402a" stroke-width="3""##),
        Look::Frame => r##"<circle r="39" fill="#fff"/>"##.into(),
    }
}

fn tile(paint: &str) -> String {
    format!(r#"<rect x="-50" y="-50" width="100" height="100" {paint}/>"#)
}

fn piece(SideView { fill, edge, .. }: &SideView, is_king: bool) -> String {
    let disc = format!(r#"<circle r="37" fill="{fill}" stroke="{edge}" stroke-width="3"/>"#);
    let crown = format!(r##"<path d="{CROWN}" fill="#f2b722" stroke="#6b4a00"/>"##);
    if is_king { disc + crown.as_str() } else { disc }
}

fn edge_labels(view: &BoardView) -> String {
    let label = |x: i64, y: u32, text| {
        format!(r##"<text x="{x}" y="{y}" dy="10" fill="#fff" text-anchor="middle">{text}</text>"##)
    };
    let (beside, below) = (-i64::from(MARGIN / 2), view.rows * CELL + MARGIN / 2);
    let rows = (0..).zip(&view.row_labels).map(|(row, text)| label(beside, middle(row), text));
    let columns = (0..).zip(&view.column_labels);
    rows.chain(columns.map(|(column, text)| label(middle(column).into(), below, text))).collect()
}

fn caption(playout: &Playout, view: &BoardView) -> String {
    let mover = if playout.position().turn.is_top() { view.top } else { view.bottom };
    let state = match playout.outcome() {
        Some(outcome) => format!("Over: {}.", outcome.sentence(playout.rules().kind())),
        None => format!("{} to move.", mover.colour),
    };
    match view.top.drawn_as {
        Some(drawn) => format!("{state} {} is {drawn}.", view.top.colour),
        None => state,
    }
}
