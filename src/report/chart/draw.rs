//! Hands a figure to `plotters`, once for each format.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{Pos, VPos};

use super::figure::{Element, Figure, Graphic, Point};
use super::palette::PAPER;
use super::pen::Pen;

/// A PNG is drawn at twice the size, to print well, unless it would then pass this many pixels.
const MOST_PIXELS: f64 = 16e6;

/// How far, in ems, the baseline is below the middle of a capital.
const BASELINE: f64 = 0.36;
/// `plotters` divides a font's size by this to give an SVG's.
const SVG_FONT_SIZE_PER_EM: f64 = 1.24;

#[derive(Clone, Copy)]
enum Format {
    Vector,
    Raster { scale: f64 },
}

impl Figure {
    pub fn png(&self) -> Result<Vec<u8>> {
        let (width, height) = self.size(1.0);
        let scale = (MOST_PIXELS / (f64::from(width) * f64::from(height))).sqrt().min(2.0);
        let size @ (width, height) = self.size(scale);
        let (mut pixels, mut file) = (vec![0; 3 * width as usize * height as usize], Vec::new());
        self.draw(BitMapBackend::with_buffer(&mut pixels, size), Format::Raster { scale })?;
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        // Most rows of a chart are like the one above. So no other filter is worth trying.
        encoder.set_filter(png::FilterType::Up);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        writer.finish()?;
        Ok(file)
    }

    pub fn svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw(SVGBackend::with_string(&mut svg, self.size(1.0)), Format::Vector)?;
        Ok(svg)
    }

    fn size(&self, scale: f64) -> (u32, u32) {
        let (right, bottom) = self.pixel(self.bounds.1, scale);
        let margin = (self.margin * scale) as u32;
        (right as u32 + margin, bottom as u32 + margin)
    }

    fn pixel(&self, (x, y): Point, scale: f64) -> (i32, i32) {
        let (left, top) = self.bounds.0;
        let scaled = |offset: f64| ((offset + self.margin) * scale).round() as i32;
        (scaled(x - left), scaled(y - top))
    }

    fn draw<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        backend: B,
        format: Format,
    ) -> Result<()> {
        let area = backend.into_drawing_area();
        let scale = if let Format::Raster { scale } = format { scale } else { 1.0 };
        let length = |length: f64| (length * scale).round().max(1.0) as u32;
        area.fill(&PAPER)?;
        for element @ Element { primitive, points } in &self.elements {
            let at: Vec<_> = points.iter().map(|&point| self.pixel(point, scale)).collect();
            match (primitive, format) {
                (Graphic::Block(colour), _) => {
                    area.draw(&Rectangle::new([at[0], at[1]], colour.filled()))
                }
                (Graphic::Line { colour, width }, _) => {
                    area.draw(&PathElement::new(at, colour.stroke_width(length(*width))))
                }
                (Graphic::Polygon(colour), _) => area.draw(&Polygon::new(at, colour.filled())),
                (Graphic::Dot { colour, radius }, _) => {
                    area.draw(&Circle::new(at[0], length(*radius), colour.filled()))
                }
                (Graphic::Text { text, pen, align }, Format::Vector) => {
                    let size = pen.em * SVG_FONT_SIZE_PER_EM;
                    let font = FontDesc::new(FontFamily::SansSerif, size, pen.style);
                    let style = font.color(&pen.colour).pos(Pos::new(*align, VPos::Center));
                    area.draw_text(text, &style, (at[0].0, at[0].1 + 1))
                }
                (Graphic::Text { text, pen, .. }, Format::Raster { .. }) => {
                    let ((left, _), _) = element.bounds();
                    let (x, y) = self.pixel((left, points[0].1 + pen.em * BASELINE), scale);
                    let pixels =
                        Pen { em: pen.em * scale, ..*pen }.rasterise(text, (x.into(), y.into()));
                    pixels
                        .into_iter()
                        .try_for_each(|(at, cover)| area.draw_pixel(at, &pen.colour.mix(cover)))
                }
            }?;
        }
        Ok(area.present()?)
    }
}
