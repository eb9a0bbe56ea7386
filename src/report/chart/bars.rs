//! Charts of one horizontal bar a name. On a phone the name and figures stand above the bar.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;
use plylab_common::text::grouped;
use plylab_experiment::stats::Estimate;

use super::axis::Axis;
use super::figure::{Figure, Graphic};
use super::layout::{Caption, Chart, ChartLayout, Marker, Panel, Width};
use super::palette::{BLUE, FADED_INK, GREY, INK, ORANGE, PAPER, SKY};
use super::pen::Pen;
use crate::format::{interval, is_capped, is_off_scale, lead, percent};

const HALF_BAR: f64 = 9.0;
const PHONE_AXIS: f64 = 295.0;
/// The most bars on one chart of several plots.
const MOST_BARS: usize = 240;

/// A player's wins, draws and losses.
pub type Outcomes = [u64; 3];

type NamedValues<T> = Vec<(String, T)>;

/// Each player's share of the points, with its interval.
pub fn win_rates(
    caption: &Caption,
    axis_title: &str,
    panels: &[Panel<NamedValues<Estimate>>],
) -> Chart {
    let layout = ChartLayout { caption, legend: Vec::new(), most_plots: most_plots(panels) };
    layout.with(panels, |rows, width| {
        let axis = Axis::percent(axis_length(panels, width, 0.0));
        let mut plot = Bars::new(rows, axis, width, axis_title);
        plot.level(0.5);
        for (row, &(_, score)) in rows.iter().enumerate() {
            plot.bar(row, [0.0, score.value], SKY);
            plot.error_bar(row, [score.low, score.high].map(Some));
        }
        let range = |score: Estimate| format!("{} to {}", percent(score.low), percent(score.high));
        plot.with_figures(rows.iter().map(|&(_, score)| [percent(score.value), range(score)]))
    })
}

/// Named Elo differences about zero, with their intervals. Grey bars could be zero.
pub fn elo_bars(caption: &Caption, axis_title: &str, bars: NamedValues<Estimate>) -> Chart {
    let legend = [(SKY, "Above zero"), (GREY, "Could be zero"), (ORANGE, "Below zero")];
    let ends =
        |elo: Estimate| [elo.low, elo.high].map(|end| Some(end).filter(|&end| !is_capped(end)));
    // A lead that is off the scale is drawn only as far as it is sure to reach.
    let reach = |elo: Estimate| match is_off_scale(elo) {
        true => 0_f64.clamp(elo.low, elo.high),
        false => elo.value,
    };
    let panels = [Panel { heading: String::new(), data: bars }];
    ChartLayout { caption, legend: square_legend(legend), most_plots: 1 }.with(
        &panels,
        |rows, width| {
            let shown = rows
                .iter()
                .flat_map(|&(_, elo)| ends(elo).into_iter().flatten().chain([reach(elo)]));
            // The tenth more leaves room for an arrow.
            let span = shown.map(|elo| 1.1 * elo).chain([0.0]);
            let mut plot = Bars::new(
                rows,
                Axis::around(span, axis_length(&panels, width, 0.0)),
                width,
                axis_title,
            );
            plot.level(0.0);
            for (row, &(_, elo)) in rows.iter().enumerate() {
                let sign = if elo.value > 0.0 { SKY } else { ORANGE };
                let colour = if elo.excludes_zero() { sign } else { GREY };
                plot.bar(row, [reach(elo).min(0.0), reach(elo).max(0.0)], colour);
                plot.error_bar(row, ends(elo));
            }
            plot.with_figures(rows.iter().map(|&(_, elo)| [lead(elo), interval(elo)]))
        },
    )
}

/// Each player's wins, draws and losses, stacked.
pub fn outcomes(caption: &Caption, panels: &[Panel<NamedValues<Outcomes>>]) -> Chart {
    let legend = [(BLUE, "Wins"), (GREY, "Draws"), (ORANGE, "Losses")];
    let layout =
        ChartLayout { caption, legend: square_legend(legend), most_plots: most_plots(panels) };
    layout.with(panels, |rows, width| {
        let axis = Axis::percent(axis_length(panels, width, 100.0));
        let mut plot = Bars::new(rows, axis, width, "Share of games");
        for (row, (_, counts)) in rows.iter().enumerate() {
            let games = counts.iter().sum::<u64>().max(1) as f64;
            let mut left = 0.0;
            for (&count, (colour, _)) in counts.iter().zip(legend) {
                let (share, text) = (count as f64 / games, grouped(count));
                plot.bar(row, [left, left + share], colour);
                let pen = Pen { colour: if colour == BLUE { PAPER } else { INK }, ..Pen::NOTE };
                if pen.width(&text) + 6.0 <= plot.axis.at(share) {
                    let centre = (plot.axis.at(left + share / 2.0), plot.middle(row));
                    plot.figure.text(text, centre, pen, HPos::Center);
                }
                left += share;
            }
        }
        plot.figure
    })
}

/// Named amounts, each made of up to three parts.
pub fn stacks(
    caption: &Caption,
    axis_title: &str,
    parts: &[&str],
    bars: NamedValues<Vec<f64>>,
) -> Chart {
    let colours = if parts.len() > 2 { &[SKY, BLUE, ORANGE, GREY][..] } else { &[BLUE, ORANGE] };
    let legend =
        colours.iter().zip(parts).map(|(&colour, &name)| (Marker::square(colour), name.into()));
    let panels = [Panel { heading: String::new(), data: bars }];
    ChartLayout { caption, legend: legend.collect(), most_plots: 1 }.with(&panels, |rows, width| {
        let totals = rows.iter().map(|(_, parts)| parts.iter().sum::<f64>());
        let axis =
            Axis::around(totals.clone().chain([0.0, 1.0]), axis_length(&panels, width, 50.0));
        let mut plot = Bars::new(rows, axis, width, axis_title);
        for (row, (_, parts)) in rows.iter().enumerate() {
            parts.iter().zip(colours).fold(0.0, |left, (part, &colour)| {
                plot.bar(row, [left, left + part], colour);
                left + part
            });
        }
        plot.with_figures(
            totals.map(|total| [((10.0 * total).round() / 10.0).to_string(), String::new()]),
        )
    })
}

/// A wide chart without a column of figures has `spare` room.
fn axis_length<T>(panels: &[Panel<T>], width: Width, spare: f64) -> f64 {
    match (width, panels.len()) {
        (Width::Narrow, _) => PHONE_AXIS,
        (Width::Wide, 0 | 1) => 500.0 + spare,
        (Width::Wide, _) => 220.0 + spare,
    }
}

fn most_plots<T>(panels: &[Panel<NamedValues<T>>]) -> usize {
    MOST_BARS / panels.first().map_or(0, |panel| panel.data.len()).max(5)
}

fn square_legend(entries: [(RGBColor, &str); 3]) -> Vec<(Marker, String)> {
    entries.map(|(colour, name)| (Marker::square(colour), name.into())).into()
}

/// One plot in the making.
struct Bars {
    figure: Figure,
    axis: Axis,
    width: Width,
    /// How wide each row's name is.
    names: Vec<f64>,
}

impl Bars {
    /// Draws the names, the grid and the axis.
    fn new<T>(rows: &NamedValues<T>, axis: Axis, width: Width, axis_title: &str) -> Self {
        let names = rows.iter().map(|(name, _)| Pen::LABEL.width(name)).collect();
        let mut plot = Self { figure: Figure::default(), axis, width, names };
        let (length, height) = (plot.axis.length, plot.height());
        plot.axis.draw_horizontal(&mut plot.figure, height);
        plot.figure.text(axis_title, (length / 2.0, height + 36.0), Pen::NOTE, HPos::Center);
        for (row, (name, _)) in rows.iter().enumerate() {
            let y = plot.middle(row);
            match width {
                Width::Wide => plot.figure.text(name, (-12.0, y), Pen::LABEL, HPos::Right),
                Width::Narrow => plot.figure.text(name, (3.0, y - 20.0), Pen::LABEL, HPos::Left),
            }
        }
        plot
    }

    fn row_height(&self) -> f64 {
        if self.width == Width::Wide { 28.0 } else { 46.0 }
    }

    fn height(&self) -> f64 {
        self.names.len() as f64 * self.row_height()
    }

    fn middle(&self, row: usize) -> f64 {
        (row + 1) as f64 * self.row_height() - 14.0
    }

    /// The line of no difference, beside each bar.
    fn level(&mut self, value: f64) {
        let x = self.axis.at(value);
        for y in (0..self.names.len()).map(|row| self.middle(row)).collect::<Vec<_>>() {
            self.figure.line([(x, y - 14.0), (x, y + 14.0)], FADED_INK, 1.0);
        }
    }

    fn bar(&mut self, row: usize, ends: [f64; 2], colour: RGBColor) {
        let ([left, right], y) = (ends.map(|end| self.axis.at(end)), self.middle(row));
        if right > left {
            self.figure.add(Graphic::Block(colour), [(left, y - HALF_BAR), (right, y + HALF_BAR)]);
        }
    }

    /// An end that is not known is an arrow at the edge of the plot.
    fn error_bar(&mut self, row: usize, [low, high]: [Option<f64>; 2]) {
        let y = self.middle(row);
        let ends = [(low, 0.0, 7.0), (high, self.axis.length, -7.0)];
        let [left, right] = ends.map(|(end, edge, back)| {
            let (x, back) = end.map_or((edge, back), |end| (self.axis.at(end), 0.0));
            for side in [-5.0, 5.0] {
                self.figure.line([(x, y), (x + back, y + side)], INK, 1.5);
            }
            x
        });
        self.figure.line([(left, y), (right, y)], INK, 1.5);
    }

    /// Adds each row's value and interval. A phone drops the interval where a name needs the room.
    fn with_figures(mut self, figures: impl Iterator<Item = [String; 2]> + Clone) -> Figure {
        let right = self.axis.length;
        let column = right + 14.0 + Pen::LABEL.widest(figures.clone().map(|[value, _]| value));
        for (row, [value, range]) in figures.enumerate() {
            let y = self.middle(row);
            if self.width == Width::Wide {
                self.figure.text(value, (column, y), Pen::LABEL, HPos::Right);
                self.figure.text(range, (column + 10.0, y), Pen::NOTE, HPos::Left);
                continue;
            }
            let (both, name_ends) = (format!("{value} ({range})"), self.names[row] + 12.0);
            let text = if name_ends + Pen::NOTE.width(&both) <= right && !range.is_empty() {
                both
            } else {
                value
            };
            let x = name_ends.max(right - 3.0 - Pen::NOTE.width(&text));
            self.figure.text(text, (x, y - 20.0), Pen::NOTE, HPos::Left);
        }
        self.figure
    }
}
