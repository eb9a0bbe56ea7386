//! Charts of one horizontal bar a name, which leave room for names of any length.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::figure::{Figure, Mark};
use super::layout::{Caption, Layout, Marker, Panel};
use super::palette::{BLUE, FADED_INK, GREY, INK, ORANGE, PAPER, SKY};
use super::pen::{Pen, label};
use crate::report::format::{percent, signed};
use crate::stats::Estimate;
use crate::text::grouped;

const ROW: f64 = 30.0;
const HALF_BAR: f64 = 10.0;
/// The most bars on one chart of several plots.
const MOST_BARS: usize = 240;

/// A player's wins, draws and losses.
pub type Outcomes = [u64; 3];

type Rows<T> = Vec<(String, T)>;

/// Each player's share of the points, with its interval.
pub fn win_rates(caption: &Caption, panels: &[Panel<Rows<Estimate>>]) -> Figure {
    let axis = Axis::percent(length_for(panels));
    Layout { caption, legend: Vec::new(), most_plots: most_plots(panels) }.with(panels, |rows| {
        let mut plot = frame(rows, &axis, "Win rate (a draw counts as half a win)");
        for (row, &(_, score)) in rows.iter().enumerate() {
            bar(&mut plot, row, [0.0, axis.at(score.value)], SKY);
        }
        intervals(&mut plot, rows, &axis, 0.5, percent);
        plot
    })
}

/// Named Elo differences about zero, with their intervals. Grey bars could be zero.
pub fn elo_bars(caption: &Caption, axis_title: &str, bars: Rows<Estimate>) -> Figure {
    let ends = bars.iter().flat_map(|(_, elo)| [elo.low, elo.high, 0.0]);
    let axis = Axis::around(ends, 520.0);
    let legend = [(SKY, "Above zero"), (GREY, "Could be zero"), (ORANGE, "Below zero")];
    let panel = Panel { heading: String::new(), data: bars };
    Layout { caption, legend: square_legend(legend), most_plots: 1 }.with(&[panel], |rows| {
        let mut plot = frame(rows, &axis, axis_title);
        for (row, &(_, elo)) in rows.iter().enumerate() {
            let sign = if elo.value > 0.0 { SKY } else { ORANGE };
            let ends = [axis.at(elo.value.min(0.0)), axis.at(elo.value.max(0.0))];
            bar(&mut plot, row, ends, if elo.excludes_zero() { sign } else { GREY });
        }
        intervals(&mut plot, rows, &axis, 0.0, signed);
        plot
    })
}

/// Each player's wins, draws and losses, stacked.
pub fn outcomes(caption: &Caption, panels: &[Panel<Rows<Outcomes>>]) -> Figure {
    let axis = Axis::percent(length_for(panels) + 100.0);
    let legend = [(BLUE, "Wins"), (GREY, "Draws"), (ORANGE, "Losses")];
    let layout = Layout { caption, legend: square_legend(legend), most_plots: most_plots(panels) };
    layout.with(panels, |rows| {
        let mut plot = frame(rows, &axis, "Share of games");
        for (row, (_, counts)) in rows.iter().enumerate() {
            let games = counts.iter().sum::<u64>().max(1) as f64;
            let mut left = 0.0;
            for (&count, (colour, _)) in counts.iter().zip(legend) {
                let (width, text) = (axis.at(count as f64 / games), grouped(count));
                bar(&mut plot, row, [left, left + width], colour);
                let pen = Pen { colour: if colour == BLUE { PAPER } else { INK }, ..Pen::NOTE };
                if pen.width(&text) + 6.0 <= width {
                    plot.text(text, (left + width / 2.0, middle(row)), pen, HPos::Center);
                }
                left += width;
            }
        }
        plot
    })
}

fn length_for<T>(panels: &[Panel<T>]) -> f64 {
    if panels.len() > 1 { 280.0 } else { 500.0 }
}

fn most_plots<T>(panels: &[Panel<Rows<T>>]) -> usize {
    MOST_BARS / panels.first().map_or(0, |panel| panel.data.len()).max(5)
}

fn square_legend(entries: [(RGBColor, &str); 3]) -> Vec<(Marker, String)> {
    entries.map(|(colour, name)| (Marker::square(colour), name.into())).into()
}

fn middle(row: usize) -> f64 {
    (row as f64 + 0.5) * ROW
}

/// The names, the grid and the axis.
fn frame<T>(rows: &Rows<T>, axis: &Axis, axis_title: &str) -> Figure {
    let mut plot = Figure::default();
    let height = rows.len() as f64 * ROW;
    axis.draw_horizontal(&mut plot, height);
    plot.text(label(axis_title), (axis.length / 2.0, height + 36.0), Pen::LABEL, HPos::Center);
    for (row, (name, _)) in rows.iter().enumerate() {
        plot.text(label(name), (-12.0, middle(row)), Pen::LABEL, HPos::Right);
    }
    plot
}

fn bar(plot: &mut Figure, row: usize, [left, right]: [f64; 2], colour: RGBColor) {
    if right > left {
        let y = middle(row);
        plot.add(Mark::Block(colour), [(left, y - HALF_BAR), (right, y + HALF_BAR)]);
    }
}

/// The line of no difference, the error bars, and their figures in a column beside the plot.
fn intervals(
    plot: &mut Figure,
    rows: &Rows<Estimate>,
    axis: &Axis,
    level: f64,
    spell: fn(f64) -> String,
) {
    let level = axis.at(level);
    plot.line([(level, 0.0), (level, rows.len() as f64 * ROW)], FADED_INK, 1.0);
    let column = axis.length + 14.0 + Pen::LABEL.widest(rows.iter().map(|row| spell(row.1.value)));
    for (row, (_, Estimate { value, low, high })) in rows.iter().enumerate() {
        let (left, right, y) = (axis.at(*low), axis.at(*high), middle(row));
        plot.line([(left, y), (right, y)], INK, 1.5);
        for x in [left, right] {
            plot.line([(x, y - 5.0), (x, y + 5.0)], INK, 1.5);
        }
        plot.text(spell(*value), (column, y), Pen::LABEL, HPos::Right);
        let interval = format!("{} to {}", spell(*low), spell(*high));
        plot.text(interval, (column + 10.0, y), Pen::NOTE, HPos::Left);
    }
}
