//! Colours that stay apart under every common colour blindness, from Okabe and Ito's set.

use plotters::style::RGBColor;

pub const PAPER: RGBColor = RGBColor(255, 255, 255);
pub const INK: RGBColor = RGBColor(29, 36, 48);
pub const FADED_INK: RGBColor = RGBColor(92, 102, 117);
pub const GRID: RGBColor = RGBColor(228, 231, 236);
pub const GREY: RGBColor = RGBColor(205, 210, 217);
pub const BLUE: RGBColor = RGBColor(0, 114, 178);
pub const SKY: RGBColor = RGBColor(86, 180, 233);
pub const ORANGE: RGBColor = RGBColor(230, 159, 0);
pub const VERMILION: RGBColor = RGBColor(213, 94, 0);

/// One for each line of a chart.
pub const SERIES: [RGBColor; 7] =
    [BLUE, VERMILION, RGBColor(0, 158, 115), RGBColor(204, 121, 167), ORANGE, SKY, INK];

/// Orange for a score of 0, through near white, to blue for 1.
pub fn heat(score: f64) -> RGBColor {
    let RGBColor(red, green, blue) = if score < 0.5 { ORANGE } else { RGBColor(74, 158, 218) };
    let depth = (2.0 * score - 1.0).abs();
    let mix = |full: u8| (246.0 + depth * (f64::from(full) - 246.0)).round() as u8;
    RGBColor(mix(red), mix(green), mix(blue))
}
