//! A drawing that is not yet tied to a file format. It grows to hold whatever is put in it.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;
use plylab_common::text::escape;

use super::pen::Pen;

/// Pixels right and down.
pub type Point = (f64, f64);

#[derive(Clone)]
pub enum Graphic {
    /// A filled rectangle between two corners.
    Block(RGBColor),
    Line {
        colour: RGBColor,
        width: f64,
    },
    Polygon(RGBColor),
    /// A disc around one point.
    Dot {
        colour: RGBColor,
        radius: f64,
    },
    /// One line of text, centred vertically on one point.
    Text {
        text: String,
        pen: Pen,
        align: HPos,
    },
}

#[derive(Clone)]
pub struct Element {
    pub primitive: Graphic,
    pub points: Vec<Point>,
}

impl Element {
    /// The top left and bottom right corners of all that it covers.
    pub fn bounds(&self) -> (Point, Point) {
        let (left, right, reach) = match &self.primitive {
            Graphic::Text { text, pen, align } => {
                let width = pen.width(text);
                let left = match align {
                    HPos::Left => 0.0,
                    HPos::Center => width / 2.0,
                    HPos::Right => width,
                };
                (left, width - left, pen.em * 0.6)
            }
            Graphic::Dot { radius, .. } => (*radius, *radius, *radius),
            _ => (0.0, 0.0, 0.0),
        };
        let corners = |&(x, y): &Point| ((x - left, y - reach), (x + right, y + reach));
        self.points.iter().map(corners).reduce(enclose).unwrap_or_default()
    }
}

fn enclose((a, b): (Point, Point), (c, d): (Point, Point)) -> (Point, Point) {
    ((a.0.min(c.0), a.1.min(c.1)), (b.0.max(d.0), b.1.max(d.1)))
}

#[derive(Clone, Default)]
pub struct Figure {
    pub(crate) elements: Vec<Element>,
    /// Always holds the origin.
    pub(crate) bounds: (Point, Point),
    /// The blank space around it in a file.
    pub(crate) margin: f64,
}

impl Figure {
    pub(crate) fn add(&mut self, primitive: Graphic, points: impl Into<Vec<Point>>) {
        let element = Element { primitive, points: points.into() };
        self.bounds = enclose(self.bounds, element.bounds());
        self.elements.push(element);
    }

    pub(crate) fn line(&mut self, points: impl Into<Vec<Point>>, colour: RGBColor, width: f64) {
        self.add(Graphic::Line { colour, width }, points);
    }

    pub(crate) fn text(&mut self, text: impl AsRef<str>, at: Point, pen: Pen, align: HPos) {
        self.add(Graphic::Text { text: escape::line(text.as_ref()).into(), pen, align }, [at]);
    }

    /// Adds another figure, with its origin at a point.
    pub(crate) fn place(&mut self, other: Self, origin: Point) {
        let moved = |(x, y): Point| (x + origin.0, y + origin.1);
        self.bounds = enclose(self.bounds, (moved(other.bounds.0), moved(other.bounds.1)));
        self.elements.extend(other.elements.into_iter().map(|Element { primitive, points }| {
            Element { primitive, points: points.into_iter().map(moved).collect() }
        }));
    }

    /// Adds another figure under this one, against its left edge.
    pub(crate) fn place_below(&mut self, other: Self, gap: f64) {
        let (left, top) = other.bounds.0;
        self.place(other, (-left.floor(), (self.bottom() + gap - top).ceil()));
    }

    pub(crate) fn width(&self) -> f64 {
        self.bounds.1.0 - self.bounds.0.0
    }

    pub(crate) fn height(&self) -> f64 {
        self.bounds.1.1 - self.bounds.0.1
    }

    pub(crate) fn bottom(&self) -> f64 {
        self.bounds.1.1
    }
}
