//! A whole chart: its title, its legend, and one plot or a grid of them.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;
use plylab_common::text::{escape, grouped};

use super::figure::{Figure, Graphic, Point};
use super::pen::Pen;

/// A grid of plots is kept within this width where it can be.
pub const PAGE_WIDTH: f64 = 1080.0;
const PHONE_WIDTH: f64 = 330.0;
const GUTTER: f64 = 32.0;
const NARROWEST_TEXT: f64 = 520.0;

pub struct Chart {
    /// For files, and for the page on a desk or on paper.
    pub wide: Figure,
    /// For the page on a phone, unless the chart cannot be made to fit one.
    pub narrow: Option<Figure>,
    /// The words above it, as text to copy.
    pub caption: String,
}

impl Chart {
    /// A caption and a legend over something that is already drawn.
    pub(crate) fn of_drawing(
        caption: &Caption,
        legend: Vec<(Marker, String)>,
        data: Figure,
    ) -> Self {
        let layout = ChartLayout { caption, legend, most_plots: 1 };
        let panels = [Panel { heading: String::new(), data }];
        let wide = layout.figure(&panels, Width::Wide, Figure::clone);
        Self { wide, narrow: None, caption: layout.caption_of(&panels) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Width {
    Wide,
    Narrow,
}

pub struct Caption {
    pub title: String,
    /// Its method and its sample, and how to read it, in whole sentences.
    pub subtitle: String,
}

/// One plot of a chart. A lone plot needs no heading.
pub struct Panel<T> {
    pub heading: String,
    pub data: T,
}

/// What stands for a series. Shapes repeat what colours say, for print and for colour blindness.
#[derive(Clone, Copy)]
pub struct Marker {
    pub colour: RGBColor,
    pub shape: usize,
}

impl Marker {
    pub fn square(colour: RGBColor) -> Self {
        Self { colour, shape: 1 }
    }

    pub fn draw(self, figure: &mut Figure, (x, y): Point) {
        let corners: &[Point] = match self.shape % 5 {
            0 => return figure.add(Graphic::Dot { colour: self.colour, radius: 5.0 }, [(x, y)]),
            1 => &[(-5.0, -5.0), (5.0, -5.0), (5.0, 5.0), (-5.0, 5.0)],
            2 => &[(0.0, -7.0), (6.0, 4.0), (-6.0, 4.0)],
            3 => &[(0.0, -6.0), (6.0, 0.0), (0.0, 6.0), (-6.0, 0.0)],
            _ => &[(0.0, 7.0), (6.0, -4.0), (-6.0, -4.0)],
        };
        let corners: Vec<Point> =
            corners.iter().map(|(right, down)| (x + right, y + down)).collect();
        figure.add(Graphic::Polygon(self.colour), corners);
    }
}

/// Everything around the plots.
pub struct ChartLayout<'a> {
    pub caption: &'a Caption,
    pub legend: Vec<(Marker, String)>,
    /// The most plots that stay readable. The subtitle says if any were left out.
    pub most_plots: usize,
}

impl ChartLayout<'_> {
    pub fn with<T>(&self, panels: &[Panel<T>], plot: impl Fn(&T, Width) -> Figure) -> Chart {
        let at = |width| self.figure(panels, width, |data| plot(data, width));
        Chart {
            wide: at(Width::Wide),
            narrow: Some(at(Width::Narrow)),
            caption: self.caption_of(panels),
        }
    }

    pub fn caption_of<T>(&self, panels: &[Panel<T>]) -> String {
        escape::line(&format!("{}. {}", self.caption.title, self.subtitle(panels))).into()
    }

    fn shown<'a, T>(&self, panels: &'a [Panel<T>]) -> &'a [Panel<T>] {
        &panels[..panels.len().min(self.most_plots.max(1))]
    }

    fn subtitle<T>(&self, panels: &[Panel<T>]) -> String {
        let (mut subtitle, shown) =
            (self.caption.subtitle.trim_end().to_owned(), self.shown(panels).len());
        if shown < panels.len() {
            let all = grouped(panels.len() as u64);
            subtitle += &format!(" Only the first {shown} of {all} plots are shown.");
        }
        subtitle
    }

    pub fn figure<T>(
        &self,
        panels: &[Panel<T>],
        width: Width,
        plot: impl Fn(&T) -> Figure,
    ) -> Figure {
        let shown = self.shown(panels);
        let plots = shown.iter().map(|panel| headed(plot(&panel.data), &panel.heading)).collect();
        let (page, narrowest_text, margin) = match width {
            Width::Wide => (PAGE_WIDTH, NARROWEST_TEXT, 24.0),
            Width::Narrow => (PHONE_WIDTH, PHONE_WIDTH, 4.0),
        };
        let plots = grid(plots, page);
        let width = plots.bounds.1.0.max(narrowest_text);
        let mut chart = Figure { margin, ..Figure::default() };
        paragraph(&mut chart, &self.caption.title, Pen::TITLE, width);
        paragraph(&mut chart, &self.subtitle(panels), Pen::NOTE, width.min(PAGE_WIDTH));
        self.draw_legend(&mut chart, width);
        chart.place(plots, (0.0, chart.bottom() + 18.0));
        chart
    }

    fn draw_legend(&self, chart: &mut Figure, width: f64) {
        let (mut x, mut y) = (0.0, chart.bottom() + 20.0);
        for (marker, name) in &self.legend {
            let length = 18.0 + Pen::LABEL.width(name);
            if x > 0.0 && x + length > width {
                (x, y) = (0.0, y + 20.0);
            }
            marker.draw(chart, (x + 6.0, y));
            chart.text(name, (x + 18.0, y), Pen::LABEL, HPos::Left);
            x += length + 20.0;
        }
    }
}

/// A heading wraps rather than lose any of its values.
fn headed(mut plot: Figure, heading: &str) -> Figure {
    for line in Pen::HEADING.wrap(heading, plot.bounds.1.0.max(200.0)).into_iter().rev() {
        plot.text(line, (0.0, plot.bounds.0.1 - 12.0), Pen::HEADING, HPos::Left);
    }
    plot
}

/// Sets plots in rows, with their origins in line.
pub fn grid(plots: Vec<Figure>, page: f64) -> Figure {
    let most = |of: fn(&Figure) -> f64| plots.iter().map(of).fold(0.0, f64::max);
    let (left, top) = (most(|plot| -plot.bounds.0.0), most(|plot| -plot.bounds.0.1));
    let width = left + most(|plot| plot.bounds.1.0) + GUTTER;
    let height = top + most(|plot| plot.bounds.1.1) + GUTTER;
    let rows = plots.len().div_ceil((((page + GUTTER) / width) as usize).max(1));
    let columns = plots.len().div_ceil(rows.max(1));
    let mut grid = Figure::default();
    for (index, plot) in plots.into_iter().enumerate() {
        let (row, column) = ((index / columns) as f64, (index % columns) as f64);
        grid.place(plot, (left + column * width, top + row * height));
    }
    grid
}

/// Adds text at the foot of a figure, wrapped between words.
pub fn paragraph(figure: &mut Figure, text: &str, pen: Pen, width: f64) {
    for line in pen.wrap(text, width) {
        figure.text(line, (0.0, figure.bottom() + pen.em * 0.6 + 4.0), pen, HPos::Left);
    }
}
