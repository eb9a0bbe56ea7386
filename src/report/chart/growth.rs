//! How something grows with the depth of a search, beside what theory expects.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, label_stride};
use super::figure::{Figure, Point};
use super::layout::{Caption, Chart, ChartLayout, Panel};
use super::lines::{fit, join, marker};
use super::palette::FADED_INK;
use super::pen::Pen;

/// The length of a dash, and of a dash with its gap.
const DASH: (f64, f64) = (5.0, 9.0);
/// The room that a guide's label needs above and below.
const LABEL_HEIGHT: f64 = 14.0;

/// What all the plots of one chart share. They also share their axes.
pub struct Growth<'a> {
    pub y_title: &'a str,
    pub scale: Scale,
    /// The curves' names.
    pub legend: Vec<String>,
    pub guides: Vec<Guide>,
}

#[derive(Clone, Copy)]
pub enum Scale {
    /// From zero.
    Linear,
    /// With a tick at each power of ten, which this function names.
    Log(fn(f64) -> String),
}

/// A line of theory: `at_zero` times `base` to the power of the depth. It must be straight on the
/// chart's scale.
pub struct Guide {
    pub label: &'static str,
    pub at_zero: f64,
    pub base: f64,
}

pub struct Curve {
    /// Its place in the legend.
    pub name: usize,
    /// Each value with its depth. One that has no depth is drawn as a level across the plot.
    pub values: Vec<(Option<u32>, f64)>,
}

/// The axes of one plot.
struct Frame {
    /// The first depth and the last.
    depths: (f64, f64),
    width: f64,
    y_axis: Axis,
}

impl Growth<'_> {
    pub fn chart(&self, caption: &Caption, panels: &[Panel<Vec<Curve>>]) -> Chart {
        let values = || panels.iter().flat_map(|panel| &panel.data).flat_map(|it| &it.values);
        let depths = || values().filter_map(|value| value.0);
        let depths = depths().min().zip(depths().max());
        let size = if panels.len() > 1 { (240.0, 280.0) } else { (600.0, 340.0) };
        let legend = self.legend.iter().cloned().enumerate().map(|(at, name)| (marker(at), name));
        let layout = ChartLayout { caption, legend: legend.collect(), most_plots: panels.len() };
        layout.with(panels, |curves, width| {
            let (width, height) = fit(size, width);
            let (first, last) = depths.unwrap_or_default();
            let guides = self.guides.iter().map(|guide| guide.at(first.into()));
            let shown = values().map(|value| value.1).chain(guides).map(|it| self.scale.of(it));
            let y_axis = match self.scale {
                Scale::Linear => Axis::around(shown.chain([0.0]), height),
                Scale::Log(label) => Axis::powers_of_ten(shown, height, label),
            };
            // The guides' labels stand beside the plot.
            let width = width - Pen::NOTE.widest(self.guides.iter().map(|guide| guide.label));
            let frame = Frame { depths: (first.into(), last.into()), width, y_axis };
            let mut plot = self.plot(&frame, curves);
            depths.iter().for_each(|&(first, last)| frame.draw_depths(&mut plot, first, last));
            plot
        })
    }

    fn plot(&self, frame: &Frame, curves: &[Curve]) -> Figure {
        let mut plot = Figure::default();
        frame.y_axis.draw_vertical(&mut plot, frame.width);
        plot.text(self.y_title, (0.0, -20.0), Pen::NOTE, HPos::Left);
        let mut labelled = Vec::new();
        self.guides.iter().for_each(|it| self.draw_guide(&mut plot, frame, it, &mut labelled));
        for Curve { name, values } in curves {
            let (marker, mut points) = (marker(*name), Vec::new());
            for &(depth, value) in values {
                let y = frame.y_axis.down(self.scale.of(value));
                if depth.is_none() {
                    dashed(&mut plot, [(0.0, y), (frame.width, y)], marker.colour, 1.5);
                }
                points.push((depth.map_or(0.0, |depth| frame.x(depth.into())), y));
            }
            join(&mut plot, &points, marker);
            points.into_iter().for_each(|point| marker.draw(&mut plot, point));
        }
        plot
    }

    /// It runs from the first depth to the plot's edge, which may be the top one.
    fn draw_guide(&self, plot: &mut Figure, frame: &Frame, guide: &Guide, taken: &mut Vec<f64>) {
        let ((first, last), top) = (frame.depths, frame.y_axis.high());
        let [start, end] = [first, last + 0.5].map(|depth| self.scale.of(guide.at(depth)));
        let share = if end > top { (top - start) / (end - start) } else { 1.0 };
        let from = (frame.x(first), frame.y_axis.down(start));
        let to = (frame.x(first + share * (last + 0.5 - first)), frame.y_axis.down(end));
        dashed(plot, [from, to], FADED_INK, 1.0);
        let mut y = if share < 1.0 { -6.0 } else { to.1 };
        if share == 1.0 && taken.iter().any(|other| (other - y).abs() < LABEL_HEIGHT) {
            y += LABEL_HEIGHT;
        }
        taken.push(y);
        plot.text(guide.label, (to.0 + 5.0, y), Pen::NOTE, HPos::Left);
    }
}

impl Scale {
    /// Where a value lies on the axis.
    fn of(self, value: f64) -> f64 {
        if matches!(self, Self::Linear) { value } else { value.log10() }
    }
}

impl Guide {
    fn at(&self, depth: f64) -> f64 {
        self.at_zero * self.base.powf(depth)
    }
}

impl Frame {
    fn spacing(&self) -> f64 {
        self.width / (self.depths.1 - self.depths.0 + 1.0)
    }

    fn x(&self, depth: f64) -> f64 {
        (depth - self.depths.0 + 0.5) * self.spacing()
    }

    fn draw_depths(&self, plot: &mut Figure, first: u32, last: u32) {
        let (height, widest) = (self.y_axis.length, [last.to_string()]);
        for depth in (first..=last).step_by(label_stride(widest.iter(), self.spacing())) {
            let at = (self.x(depth.into()), height + 16.0);
            plot.text(depth.to_string(), at, Pen::NOTE, HPos::Center);
        }
        plot.text("Depth, in plies", (self.width / 2.0, height + 38.0), Pen::LABEL, HPos::Center);
    }
}

fn dashed(plot: &mut Figure, [from, to]: [Point; 2], colour: RGBColor, width: f64) {
    let length = (to.0 - from.0).hypot(to.1 - from.1);
    let along = |distance: f64| {
        let share = (distance / length).min(1.0);
        (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
    };
    for dash in 0..(length / DASH.1).ceil() as u32 {
        let start = f64::from(dash) * DASH.1;
        plot.line([along(start), along(start + DASH.0)], colour, width);
    }
}
