//! A board, and beside it each heuristic's value and terms.

use plotters::style::text_anchor::HPos;
use plotters::style::{Color, HSLColor, RGBColor};
use plylab_common::limits;
use plylab_common::text::counted;
use plylab_engine::board::{Position, Side};
use plylab_engine::rules::Rules;

use super::board::BoardDrawing;
use super::words;
use crate::chart::figure::{Figure, Graphic};
use crate::chart::layout::{grid, paragraph};
use crate::chart::palette::{BLUE, GRID, ORANGE};
use crate::chart::pen::Pen;
use crate::chart::{Caption, Chart};
use crate::labels::short_names;
use crate::viewer::{BoardView, PositionView};

const CARD_WIDTH: f64 = 210.0;
/// Cards go in rows of three, and heat maps in rows of two.
const CARDS_WIDTH: f64 = 720.0;
const HEAT_MAPS_WIDTH: f64 = 1600.0;
const GAP: f64 = 32.0;
/// A piece that is worth this much decides the game, and is left out of the heat map's scale.
const DECISIVE: f64 = 1e8;

pub struct AppraisedPosition {
    pub position: Position,
    /// The side that it is judged for.
    pub side: Side,
    pub appraisals: Vec<Appraisal>,
}

/// What one heuristic makes of a position.
pub struct Appraisal {
    pub name: String,
    pub value: f64,
    pub terms: Vec<(String, f64)>,
    /// Each piece's square number, and its worth unless the script fails without it.
    pub heat: Option<Vec<(u32, Option<f64>)>>,
}

/// The positions go one below another.
pub fn values(rules: &Rules, positions: &[AppraisedPosition]) -> Chart {
    let (view, mut figure) = (BoardView::new(rules), Figure::default());
    for (number, appraised) in (1..).zip(positions) {
        let mover = words::colour(&view, appraised.position.turn);
        let heading = match rules.outcome(&appraised.position) {
            Some(outcome) => format!("Over: {}", outcome.sentence(rules.kind())),
            None => format!("{mover} to move"),
        };
        let numbered = if positions.len() > 1 { format!("{number}. ") } else { String::new() };
        let body = boards_and_cards(rules, &view, appraised);
        let mut block = Figure::default();
        paragraph(&mut block, &format!("{numbered}{heading}"), Pen::HEADING, body.width());
        paragraph(&mut block, &rules.fen(&appraised.position), Pen::NOTE, body.width());
        block.place_below(body, 10.0);
        figure.place_below(block, if number == 1 { 0.0 } else { GAP });
    }
    Chart::of_drawing(&caption(rules, positions), Vec::new(), figure)
}

fn caption(rules: &Rules, positions: &[AppraisedPosition]) -> Caption {
    let all = || positions.iter().flat_map(|it| &it.appraisals);
    let who = match positions.first().map(|first| &first.appraisals[..]) {
        Some([only]) => format!("{} makes", short_names(&[&only.name])[0]),
        several => format!("{} make", counted(several.map_or(0, <[_]>::len) as u64, "heuristic")),
    };
    let what = match positions.len() {
        1 => "a position".into(),
        count => counted(count as u64, "position"),
    };
    let mut subtitle = format!("{rules}. Each value is the heuristic's own, with no search.");
    let worths = || all().flat_map(|it| it.heat.iter().flatten()).map(|&(_, worth)| worth);
    if worths().next().is_some() {
        subtitle += " On each piece is its worth to its own side: the value with it, less the \
                     value without it. Squares run from yellow for the least to red for the most.";
    }
    if worths().any(|worth| worth.is_none()) {
        subtitle += " The script fails without a piece that is marked “?”.";
    }
    if worths().flatten().any(|worth| worth.abs() >= DECISIVE) {
        subtitle += " It calls the game won or lost without one that is marked “all”.";
    }
    Caption { title: format!("What {who} of {what}"), subtitle }
}

/// One board for all the heuristics, or one for each heat map.
fn boards_and_cards(rules: &Rules, view: &BoardView, appraised: &AppraisedPosition) -> Figure {
    let AppraisedPosition { position, side, appraisals } = appraised;
    let (cells, colour) = (PositionView::new(rules, position), words::colour(view, *side));
    let names = short_names(&appraisals.iter().map(|it| &it.name).collect::<Vec<_>>());
    let cards = names.iter().zip(appraisals).map(|(name, it)| card(name, &colour, it));
    let beside = |board: BoardDrawing<'_>, cards: Figure| {
        let mut figure = board.draw(&cells);
        figure.place(cards, (board.size().0 + GAP, 0.0));
        figure
    };
    let heat: Option<Vec<_>> = appraisals.iter().map(|it| it.heat.as_deref()).collect();
    let Some(heat) = heat else {
        return beside(BoardDrawing::large(view), grid(cards.collect(), CARDS_WIDTH));
    };
    let maps = heat.into_iter().zip(cards).map(|(heat, card)| beside(heat_map(view, heat), card));
    grid(maps.collect(), HEAT_MAPS_WIDTH)
}

fn card(name: &str, colour: &str, Appraisal { value, terms, .. }: &Appraisal) -> Figure {
    let mut card = Figure::default();
    paragraph(&mut card, name, Pen::HEADING, CARD_WIDTH);
    paragraph(&mut card, &words::number(*value), Pen { em: 28.0, ..Pen::TITLE }, CARD_WIDTH);
    paragraph(&mut card, &format!("for {colour}"), Pen::NOTE, CARD_WIDTH);
    let shown = &terms[..terms.len().min(limits::FIGURE_TERMS)];
    let names = short_names(&shown.iter().map(|(name, _)| name).collect::<Vec<_>>());
    let largest = shown.iter().map(|(_, total)| total.abs()).fold(0.0, f64::max);
    for (name, &(_, total)) in names.iter().zip(shown) {
        let (text, top) = (words::number(total), card.bottom() + 6.0);
        let mut row = Figure::default();
        paragraph(&mut row, name, Pen::LABEL, CARD_WIDTH - Pen::LABEL.width(&text) - 10.0);
        row.text(text, (CARD_WIDTH, Pen::LABEL.em * 0.6 + 4.0), Pen::LABEL, HPos::Right);
        let (y, length) = (row.bottom() + 2.0, CARD_WIDTH * total.abs() / largest);
        row.add(Graphic::Block(GRID), [(0.0, y), (CARD_WIDTH, y + 4.0)]);
        if length >= 1.0 {
            let colour = if total < 0.0 { ORANGE } else { BLUE };
            row.add(Graphic::Block(colour), [(0.0, y), (length, y + 4.0)]);
        }
        card.place(row, (0.0, top));
    }
    if terms.len() > shown.len() {
        let rest = format!("and {}", counted((terms.len() - shown.len()) as u64, "more term"));
        paragraph(&mut card, &rest, Pen::NOTE, CARD_WIDTH);
    }
    if let Some(sum) = differing_sum(*value, terms) {
        let mut note = Figure::default();
        let text = format!(
            "The terms add up to {}, but the heuristic does more than add them.",
            words::number(sum)
        );
        paragraph(&mut note, &text, Pen::NOTE, CARD_WIDTH);
        card.place_below(note, 8.0);
    }
    card
}

/// The sum of the terms, unless it is the value. A reader who adds them up should not suspect a slip.
fn differing_sum(value: f64, terms: &[(String, f64)]) -> Option<f64> {
    let sum: f64 = terms.iter().map(|(_, total)| total).sum();
    let rounding = 1e-6 * terms.iter().map(|(_, total)| total.abs()).sum::<f64>();
    (!terms.is_empty() && (sum - value).abs() > rounding).then_some(sum)
}

fn heat_map<'a>(view: &'a BoardView, heat: &[(u32, Option<f64>)]) -> BoardDrawing<'a> {
    let known = || heat.iter().filter_map(|&(square, worth)| Some((square, worth?)));
    let usual = || known().map(|(_, worth)| worth).filter(|worth| worth.abs() < DECISIVE);
    let least = usual().reduce(f64::min).unwrap_or(0.0);
    // Pieces within a few percent of each other should look nearly alike.
    let range = (usual().fold(least, f64::max) - least).max(least.abs() / 8.0);
    let tint = |(square, worth): (u32, f64)| {
        let share = ((worth - least) / range.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        let (red, green, blue) =
            HSLColor((40.0 - 36.0 * share) / 360.0, 0.78, 0.69 - 0.17 * share).rgb();
        (square, RGBColor(red, green, blue))
    };
    let mark = |&(square, worth): &(u32, Option<f64>)| match worth {
        None => (square, "?".into()),
        Some(DECISIVE..) => (square, "all".into()),
        Some(worth) if worth <= -DECISIVE => (square, "−all".into()),
        Some(worth) => (square, words::number(worth)),
    };
    let (tints, marks) = (known().map(tint).collect(), heat.iter().map(mark).collect());
    BoardDrawing { tints, marks, ..BoardDrawing::large(view) }
}
