//! A translation, and the way back from it to the Java.

use std::ops::Range;

use super::problem::{Problem, Span};

#[derive(Debug)]
pub struct Port {
    pub rhai: String,
    /// The lines that come from the Java; the helpers follow them.
    pub own_lines: usize,
    pub warnings: Vec<Problem>,
    /// Bytes of the Rhai with the Java that they stand for, each after those inside it.
    pub(super) places: Vec<(Range<usize>, Span)>,
    pub(super) numerals: Vec<Numeral>,
    pub(super) unused: Vec<Span>,
}

/// A number that a constant is declared with.
#[derive(Clone, Debug, PartialEq)]
pub struct Numeral {
    /// Its bytes in the Java, with its sign and its suffix.
    pub span: Range<usize>,
    /// What another number needs after it, to be of the same type.
    pub suffix: &'static str,
}

impl Port {
    /// The Java that a byte of the Rhai comes from.
    pub fn origin(&self, offset: usize) -> Option<Range<usize>> {
        self.places.iter().find(|(rhai, _)| rhai.contains(&offset)).map(|(_, java)| java.range())
    }

    /// The Java number that starts at a byte of the Rhai.
    pub fn numeral(&self, offset: usize) -> Option<&Numeral> {
        // The places are in the order of their ends, and a literal has none inside it.
        let place = self.places.partition_point(|(rhai, _)| rhai.end <= offset);
        let start = self.places.get(place).filter(|(rhai, _)| rhai.start == offset)?.1.start;
        let found = self.numerals.binary_search_by_key(&start, |numeral| numeral.span.start);
        found.ok().map(|found| &self.numerals[found])
    }
}
