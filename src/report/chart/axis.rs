//! An axis: maps values to pixels, and has ticks at round numbers.

use plotters::style::text_anchor::HPos;

use super::figure::Figure;
use super::palette::GRID;
use super::pen::Pen;

/// About how many steps an axis is cut into.
const STEPS: f64 = 5.0;
/// The pixels that a label needs on a vertical axis.
const LEAST_TICK_GAP: f64 = 18.0;

#[derive(Clone)]
pub struct Axis {
    low: f64,
    high: f64,
    pub length: f64,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// From 0% to 100%.
    pub fn percent(length: f64) -> Self {
        let ticks = (0..=4).map(|step| (f64::from(step) / 4.0, format!("{}%", step * 25)));
        Self { low: 0.0, high: 1.0, length, ticks: ticks.collect() }
    }

    /// The shortest span of round numbers that holds every finite value.
    pub fn around(values: impl Iterator<Item = f64>, length: f64) -> Self {
        Self::stepped(values, 0.0, length)
    }

    /// The same, with ticks at whole numbers only.
    pub fn counting(values: impl Iterator<Item = f64>, length: f64) -> Self {
        Self::stepped(values, 1.0, length)
    }

    /// For exponents of ten, with a tick at each whole one. `label` is given the power itself.
    pub fn powers_of_ten(
        exponents: impl Iterator<Item = f64>,
        length: f64,
        label: fn(f64) -> String,
    ) -> Self {
        let (low, high) = span(exponents);
        let first = low.floor() as i32;
        let last = (high.ceil() as i32).max(first + 1);
        let tick = |exponent: i32| (f64::from(exponent), label(10_f64.powi(exponent)));
        let stride = (f64::from(last - first) * LEAST_TICK_GAP / length).ceil().max(1.0) as usize;
        let ticks = (first..=last).step_by(stride).map(tick).collect();
        Self { low: first.into(), high: last.into(), length, ticks }
    }

    pub fn high(&self) -> f64 {
        self.high
    }

    fn stepped(values: impl Iterator<Item = f64>, least_step: f64, length: f64) -> Self {
        let (low, high) = span(values);
        let flat = high - low <= high.abs().max(1e-3) * 1e-9;
        let room = if flat { (high.abs() / 10.0).max(1.0) } else { 0.0 };
        let (low, high) = (low - room, high + room);
        let rough = (high / STEPS - low / STEPS).max(least_step);
        let power = 10_f64.powf(rough.log10().floor());
        let step = power * [1.0, 2.0, 5.0].into_iter().find(|k| k * power >= rough).unwrap_or(10.0);
        let (first, last) = ((low / step).floor() as i64, (high / step).ceil() as i64);
        let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
        let tick = |index: i64| {
            let value = index as f64 * step;
            (value, format!("{value:.decimals$}").replace('-', "−"))
        };
        let ticks = (first..=last).map(tick).collect();
        Self { low: first as f64 * step, high: last as f64 * step, length, ticks }
    }

    /// Pixels from the low end.
    pub fn at(&self, value: f64) -> f64 {
        self.length * ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Pixels from the high end, which is how far down a value lies on a vertical axis.
    pub fn down(&self, value: f64) -> f64 {
        self.length - self.at(value)
    }

    /// Draws grid lines of this height, with their labels below.
    pub fn draw_horizontal(&self, figure: &mut Figure, height: f64) {
        let spacing = self.length / (self.ticks.len() - 1) as f64;
        let every = label_stride(self.ticks.iter().map(|(_, text)| text), spacing);
        for (index, (value, text)) in self.ticks.iter().enumerate() {
            let x = self.at(*value);
            figure.line([(x, 0.0), (x, height)], GRID, 1.0);
            if index % every == 0 {
                figure.text(text, (x, height + 14.0), Pen::NOTE, HPos::Center);
            }
        }
    }

    /// Draws grid lines of this width, with their labels on the left.
    pub fn draw_vertical(&self, figure: &mut Figure, width: f64) {
        for (value, text) in &self.ticks {
            let y = self.down(*value);
            figure.line([(0.0, y), (width, y)], GRID, 1.0);
            figure.text(text, (-8.0, y), Pen::NOTE, HPos::Right);
        }
    }
}

/// The least and the greatest of the finite values.
fn span(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let spans = values.filter(|value| value.is_finite()).map(|value| (value, value));
    spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// Every how many of these evenly spaced labels can be shown without touching.
pub fn label_stride<'a>(labels: impl Iterator<Item = &'a String>, spacing: f64) -> usize {
    ((Pen::NOTE.widest(labels) + 8.0) / spacing).ceil().max(1.0) as usize
}
