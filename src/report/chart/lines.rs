//! Line charts: win rate across a sweep, and values over the course of a run.

use plotters::style::text_anchor::HPos;
use plylab_experiment::stats::Estimate;

use super::axis::{Axis, label_stride};
use super::figure::{Figure, Point};
use super::layout::{Caption, Chart, ChartLayout, Marker, Panel, Width};
use super::palette::{FADED_INK, SERIES};
use super::pen::Pen;

const MOST_PLOTS: usize = 64;
const PHONE_PLOT: Point = (270.0, 170.0);

/// One player's win rate at each swept value, where it has one.
#[derive(Clone)]
pub struct Series {
    pub name: String,
    pub scores: Vec<Option<Estimate>>,
}

/// Points `(x, y)` in rising order of x.
pub type Track = Vec<Point>;

/// Win rates against the evenly spaced `values` of one `key`. Every panel has the same players.
pub fn sweep(
    caption: &Caption,
    key: &str,
    values: &[String],
    panels: &[Panel<Vec<Series>>],
) -> Chart {
    let players = panels.first().map_or(&[][..], |panel| &panel.data);
    if players.len() > SERIES.len() {
        let apart: Vec<_> = panels.iter().flat_map(one_panel_a_player).collect();
        let layout = ChartLayout { caption, legend: Vec::new(), most_plots: MOST_PLOTS };
        return layout.with(&apart, |series, width| {
            sweep_plot(key, values, series, fit((175.0, 120.0), width))
        });
    }
    let size = if panels.len() > 1 { (270.0, 190.0) } else { (680.0, 360.0) };
    let names =
        players.iter().enumerate().map(|(index, series)| (marker(index), series.name.clone()));
    ChartLayout { caption, legend: names.collect(), most_plots: MOST_PLOTS }
        .with(panels, |series, width| sweep_plot(key, values, series, fit(size, width)))
}

/// A small plot for each track, each on its own scale.
pub fn tracks(caption: &Caption, x_title: &str, panels: &[Panel<Track>]) -> Chart {
    let size = if panels.len() > 1 { (240.0, 140.0) } else { (560.0, 280.0) };
    let plot = |track: &Track, width| {
        track_plot(x_title, &[track], track.iter().map(|point| point.1), fit(size, width))
    };
    ChartLayout { caption, legend: Vec::new(), most_plots: 2 * MOST_PLOTS }.with(panels, plot)
}

/// Tracks to compare, on one scale from zero.
pub fn curves(caption: &Caption, x_title: &str, named: &[Panel<Track>]) -> Chart {
    let legend = named.iter().enumerate().map(|(place, it)| (marker(place), it.heading.clone()));
    let data: Vec<_> = named.iter().map(|it| &it.data).collect();
    let plot = |tracks: &Vec<&Track>, width| {
        let shown = tracks.iter().copied().flatten().map(|point| point.1);
        track_plot(x_title, tracks, shown.chain([0.0]), fit((560.0, 280.0), width))
    };
    ChartLayout { caption, legend: legend.collect(), most_plots: 1 }
        .with(&[Panel { heading: String::new(), data }], plot)
}

/// Its vertical axis spans the values that are `shown`.
fn track_plot(
    x_title: &str,
    tracks: &[&Track],
    shown: impl Iterator<Item = f64>,
    (width, height): Point,
) -> Figure {
    let x_axis = Axis::counting(tracks.iter().copied().flatten().map(|point| point.0), width);
    let y_axis = Axis::around(shown, height);
    let mut plot = Figure::default();
    x_axis.draw_horizontal(&mut plot, height);
    y_axis.draw_vertical(&mut plot, width);
    plot.text(x_title, (width / 2.0, height + 34.0), Pen::NOTE, HPos::Center);
    for (place, track) in tracks.iter().enumerate() {
        let mut points: Vec<Point> =
            track.iter().map(|&(x, y)| (x_axis.at(x), y_axis.down(y))).collect();
        points.dedup();
        if let Some(&end) = points.last() {
            join(&mut plot, &points, marker(place));
            marker(place).draw(&mut plot, end);
        }
    }
    plot
}

pub(super) fn fit(size: Point, width: Width) -> Point {
    if width == Width::Wide { size } else { (PHONE_PLOT.0, size.1.min(PHONE_PLOT.1)) }
}

pub(super) fn marker(series: usize) -> Marker {
    Marker { colour: SERIES[series % SERIES.len()], shape: series }
}

/// More players than colours would be a tangle on one plot.
fn one_panel_a_player(panel: &Panel<Vec<Series>>) -> impl Iterator<Item = Panel<Vec<Series>>> {
    panel.data.iter().map(|series| Panel {
        heading: format!("{} {}", series.name, panel.heading).trim_end().into(),
        data: vec![series.clone()],
    })
}

fn sweep_plot(key: &str, values: &[String], series: &[Series], (width, height): Point) -> Figure {
    let axis = Axis::percent(height);
    let mut plot = Figure::default();
    axis.draw_vertical(&mut plot, width);
    plot.line([(0.0, height / 2.0), (width, height / 2.0)], FADED_INK, 1.0);
    plot.text("Win rate", (-8.0, -20.0), Pen::NOTE, HPos::Right);
    for (row, line) in (0..).zip(Pen::LABEL.wrap(key, width)) {
        let y = height + 38.0 + 16.0 * f64::from(row);
        plot.text(line, (width / 2.0, y), Pen::LABEL, HPos::Center);
    }
    let spacing = width / values.len() as f64;
    let x_of = |index: usize| (index as f64 + 0.5) * spacing;
    for (index, value) in values.iter().enumerate().step_by(label_stride(values.iter(), spacing)) {
        plot.text(value, (x_of(index), height + 16.0), Pen::NOTE, HPos::Center);
    }
    for (place, Series { scores, .. }) in series.iter().enumerate() {
        // Set a little apart, error bars do not hide each other.
        let nudge = (place as f64 - (series.len() - 1) as f64 / 2.0) * (spacing / 20.0).min(5.0);
        let marker = marker(place);
        let mut points = Vec::new();
        for (index, score) in scores.iter().enumerate() {
            let Some(score) = score else { continue };
            let x = x_of(index) + nudge;
            let [top, bottom] = [score.high, score.low].map(|end| axis.down(end));
            plot.line([(x, top), (x, bottom)], marker.colour, 1.0);
            for y in [top, bottom] {
                plot.line([(x - 4.0, y), (x + 4.0, y)], marker.colour, 1.0);
            }
            points.push((x, axis.down(score.value)));
        }
        join(&mut plot, &points, marker);
        points.into_iter().for_each(|point| marker.draw(&mut plot, point));
    }
    plot
}

/// Segment by segment, since `plotters` throws long spikes from the sharp corners of a thick line.
pub(super) fn join(plot: &mut Figure, points: &[Point], marker: Marker) {
    points.windows(2).for_each(|segment| plot.line(segment, marker.colour, 1.5));
}
