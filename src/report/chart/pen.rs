//! Text in the embedded DejaVu Sans, so that charts need no font on the machine.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, ScaleFont, point};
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

impl Pen {
    pub const TITLE: Self = Self { em: 20.0, style: FontStyle::Bold, colour: INK };
    pub const HEADING: Self = Self { em: 14.0, ..Self::TITLE };
    pub const LABEL: Self = Self { em: 13.0, style: FontStyle::Normal, colour: INK };
    pub const NOTE: Self = Self { em: 12.0, colour: FADED_INK, ..Self::LABEL };

    pub fn width(self, text: &str) -> f64 {
        self.set(text, (0.0, 0.0), |_| {})
    }

    pub fn widest<T: AsRef<str>>(self, texts: impl IntoIterator<Item = T>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// Text as lines of at most this width, broken between words where it can be.
    pub fn wrap(self, text: &str, width: f64) -> Vec<String> {
        let (text, mut lines) = (escape::line(text), Vec::new());
        let mut rest = text.trim();
        while !rest.is_empty() {
            let ends = rest.char_indices().map(|(at, letter)| at + letter.len_utf8());
            let fits =
                |&(count, end): &(usize, usize)| count == 0 || self.width(&rest[..end]) <= width;
            let most = ends.enumerate().take_while(fits).last().map_or(rest.len(), |(_, end)| end);
            let ends_word = most == rest.len() || rest[most..].starts_with(' ');
            let end = if ends_word { most } else { rest[..most].rfind(' ').unwrap_or(most) };
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        lines
    }

    /// Each pixel that text covers, and how fully. `plotters` can do this, but spaces letters badly.
    pub fn rasterise(self, text: &str, baseline: (f64, f64)) -> Vec<((i32, i32), f64)> {
        let mut pixels = Vec::new();
        self.set(text, baseline, |glyph| {
            let Some(outline) = self.face().outline_glyph(glyph) else { return };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let pixel = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
                pixels.extend((cover > 0.0).then_some((pixel, f64::from(cover.min(1.0)))));
            });
        });
        pixels
    }

    fn face(self) -> &'static FontRef<'static> {
        &FACES[usize::from(matches!(self.style, FontStyle::Bold))]
    }

    /// Places each letter along a baseline, and gives their width.
    fn set(self, text: &str, (left, baseline): (f64, f64), mut place: impl FnMut(Glyph)) -> f64 {
        let face = self.face();
        let height_in_ems = face.height_unscaled() / face.units_per_em().unwrap_or(1.0);
        let font = face.as_scaled(self.em as f32 * height_in_ems);
        let (mut width, mut previous) = (0.0, None);
        for letter in text.chars() {
            let id = font.glyph_id(letter);
            width += previous.replace(id).map_or(0.0, |previous| font.kern(previous, id));
            place(id.with_scale_and_position(
                font.scale(),
                point(left as f32 + width, baseline as f32),
            ));
            // A browser finds a missing letter in another font, where it may be a full em wide.
            width += if id.0 == 0 { self.em as f32 } else { font.h_advance(id) };
        }
        width.into()
    }
}
