//! Text in the embedded DejaVu Sans, so that charts need no font on the machine.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, PxScaleFont, ScaleFont, point};
use plotters::style::{FontStyle, RGBColor};
use plylab_common::text::escape;

use super::palette::{FADED_INK, INK};

static FACES: LazyLock<[FontRef; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|face| FontRef::try_from_slice(face).expect("DejaVu is a valid font"))
});

#[derive(Clone, Copy)]
pub struct Pen {
    pub em: f64,
    pub style: FontStyle,
    pub colour: RGBColor,
}

/// A letter, and where it lies along its line.
struct Letter {
    id: GlyphId,
    left: f32,
    right: f32,
}

impl Pen {
    pub const TITLE: Self = Self { em: 20.0, style: FontStyle::Bold, colour: INK };
    pub const HEADING: Self = Self { em: 14.0, ..Self::TITLE };
    pub const LABEL: Self = Self { em: 13.0, style: FontStyle::Normal, colour: INK };
    pub const NOTE: Self = Self { em: 12.0, colour: FADED_INK, ..Self::LABEL };

    pub fn width(self, text: &str) -> f64 {
        self.letters(text).last().map_or(0.0, |letter| letter.right.into())
    }

    pub fn widest<T: AsRef<str>>(self, texts: impl IntoIterator<Item = T>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// Text as lines of at most this width, broken between words or after a comma where it can be.
    pub fn wrap(self, text: &str, width: f64) -> Vec<String> {
        let (text, mut lines) = (escape::line(text), Vec::new());
        let mut rest = text.trim();
        while !rest.is_empty() {
            // At least one letter goes on each line, however narrow.
            let overflow = rest
                .char_indices()
                .zip(self.letters(rest))
                .skip(1)
                .find(|(_, it)| f64::from(it.right) > width);
            let most = overflow.map_or(rest.len(), |((at, _), _)| at);
            let ends_word = most == rest.len() || rest[most..].starts_with(' ');
            let gap = || rest[..most].rfind(' ').or_else(|| Some(rest[..most].rfind(',')? + 1));
            let end = if ends_word { most } else { gap().unwrap_or(most) };
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        lines
    }

    /// Each pixel that text covers, and how fully. `plotters` can do this, but spaces letters badly.
    pub fn rasterise(self, text: &str, (x, y): (f64, f64)) -> Vec<((i32, i32), f64)> {
        let mut pixels = Vec::new();
        for Letter { id, left, .. } in self.letters(text) {
            let glyph =
                id.with_scale_and_position(self.font().scale(), point(x as f32 + left, y as f32));
            let Some(outline) = self.face().outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let pixel = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
                pixels.extend((cover > 0.0).then_some((pixel, f64::from(cover.min(1.0)))));
            });
        }
        pixels
    }

    fn face(self) -> &'static FontRef<'static> {
        &FACES[usize::from(matches!(self.style, FontStyle::Bold))]
    }

    fn font(self) -> PxScaleFont<&'static FontRef<'static>> {
        let face = self.face();
        let height_in_ems = face.height_unscaled() / face.units_per_em().unwrap_or(1.0);
        face.as_scaled(self.em as f32 * height_in_ems)
    }

    fn letters(self, text: &str) -> impl Iterator<Item = Letter> {
        let (font, mut right, mut previous) = (self.font(), 0.0, None);
        text.chars().map(move |letter| {
            let id = font.glyph_id(letter);
            let left = right + previous.replace(id).map_or(0.0, |previous| font.kern(previous, id));
            // A browser finds a missing letter in another font, where it may be a full em wide.
            right = left + if id.0 == 0 { self.em as f32 } else { font.h_advance(id) };
            Letter { id, left, right }
        })
    }
}
