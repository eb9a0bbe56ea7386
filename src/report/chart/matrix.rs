//! The head-to-head chart: what each row's player scored against each column's.

use std::collections::HashMap;

use plotters::style::text_anchor::HPos;

use super::figure::{Figure, Graphic};
use super::layout::{Caption, Chart, ChartLayout, Marker, Panel, Width};
use super::palette::{GRID, heat};
use super::pen::Pen;
use crate::format::hundredths;

/// The cells shrink so that the table stays within this, and lose their figures when too small.
const LONGEST_SIDE: f64 = 1600.0;
/// Columns are numbered when a name is wider than this.
const WIDEST_HEADER: f64 = 110.0;
const MOST_CELLS: usize = 4000;
const MOST_ON_PHONE: usize = 6;

pub struct Matrix {
    pub names: Vec<String>,
    /// By row and column, for those who met.
    pub scores: HashMap<(usize, usize), f64>,
}

pub fn head_to_head(caption: &Caption, panels: &[Panel<Matrix>]) -> Chart {
    let legend = [0.0, 0.25, 0.5, 0.75, 1.0]
        .map(|score| (Marker::square(heat(score)), format!("{}%", 100.0 * score)));
    let players = panels.first().map_or(0, |panel| panel.data.names.len()).max(9);
    let layout =
        ChartLayout { caption, legend: legend.into(), most_plots: MOST_CELLS / players.pow(2) };
    let fits_phone = panels.iter().all(|panel| panel.data.names.len() <= MOST_ON_PHONE);
    let at = |width| layout.figure(panels, width, |matrix| plot(matrix, width));
    let narrow = fits_phone.then(|| at(Width::Narrow));
    Chart { wide: at(Width::Wide), narrow, caption: layout.caption_of(panels) }
}

fn plot(matrix: &Matrix, room: Width) -> Figure {
    let names = &matrix.names;
    let (count, widest) = (names.len() as f64, Pen::LABEL.widest(names));
    let named = room == Width::Wide && widest <= WIDEST_HEADER && names.len() <= 8;
    let usual: (f64, f64) =
        if room == Width::Wide && names.len() <= 12 { (56.0, 40.0) } else { (32.0, 26.0) };
    let width =
        if named { (widest + 14.0).max(usual.0) } else { usual.0.min(LONGEST_SIDE / count) };
    let height = usual.1.min(LONGEST_SIDE / count);
    let mut plot = Figure::default();
    plot.text("Opponent", (count * width / 2.0, -34.0), Pen::NOTE, HPos::Center);
    let columns_apart = ((Pen::LABEL.width(&count.to_string()) + 4.0) / width).ceil() as usize;
    let pen = Pen { em: Pen::LABEL.em.min(height * 0.8), ..Pen::LABEL };
    for (index, name) in names.iter().enumerate() {
        let (x, y) = ((index as f64 + 0.5) * width, (index as f64 + 0.5) * height);
        let number = (index + 1).to_string();
        if index % columns_apart == 0 {
            plot.text(if named { name } else { &number }, (x, -12.0), Pen::LABEL, HPos::Center);
        }
        let header = if named { name.clone() } else { format!("{name}  ({number})") };
        plot.text(header, (-10.0, y), pen, HPos::Right);
        for column in 0..names.len() {
            let score = matrix.scores.get(&(index, column)).copied();
            cell(&mut plot, (column as f64 * width, index as f64 * height), (width, height), score);
        }
    }
    plot
}

fn cell(plot: &mut Figure, (x, y): (f64, f64), (width, height): (f64, f64), score: Option<f64>) {
    let centre = (x + width / 2.0, y + height / 2.0);
    let Some(score) = score else {
        return plot.add(Graphic::Dot { colour: GRID, radius: (height / 4.0).min(2.0) }, [centre]);
    };
    let gap = (height / 20.0).min(1.0);
    plot.add(
        Graphic::Block(heat(score)),
        [(x + gap, y + gap), (x + width - gap, y + height - gap)],
    );
    if width >= 28.0 {
        let unit = if width >= 50.0 { "%" } else { "" };
        plot.text(
            hundredths(score, 0) + unit,
            centre,
            Pen { em: 12.0, ..Pen::LABEL },
            HPos::Center,
        );
    }
}
