//! A translation, and the way back from it to the Java.

use std::ops::Range;

use super::problem::{Problem, Span};

#[derive(Clone, Debug)]
pub struct Port {
    pub rhai: String,
    /// The lines that come from the Java; the helpers follow them.
    pub own_lines: usize,
    /// The static fields that every call builds afresh, the largest first.
    pub rebuilt: Vec<RebuiltStatic>,
    /// The static state that one call can change and a later call can read. If there is none, no
    /// value can carry between calls.
    pub persistent: Vec<PersistentStatic>,
    /// The same with calls of `term`, if the file's comments name any.
    pub with_terms: Option<Box<Self>>,
    /// The names of those terms, in the order of the text.
    pub terms: Vec<String>,
    /// What is wrong with the comments that name terms.
    pub warnings: Vec<Problem>,
    /// The source map: ranges of the Rhai, each with the Java that it comes from. Inner ranges are
    /// first.
    pub(super) places: Vec<(Range<usize>, Span)>,
    pub(super) numerals: Vec<Numeral>,
    pub(super) unused: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RebuiltStatic {
    pub name: String,
    /// Its declaration.
    pub span: Span,
    /// An upper bound on the numbers that it holds, which is 1 for a plain number.
    pub values: f64,
}

/// Static state that can outlive a call: a field, or a pool of the shared objects that a field
/// refers to.
#[derive(Clone, Debug, PartialEq)]
pub struct PersistentStatic {
    /// Its name in the Rhai record that holds the static fields.
    pub key: String,
    /// The Java field, with its declaration and a place that writes it.
    pub name: String,
    pub declaration: Span,
    pub write: Span,
    /// Whether it is an integer that calls only ever add a fixed amount to.
    pub is_counter: bool,
    /// Whether it can refer to a board, or to rows of one.
    pub holds_board: bool,
}

/// A number that a constant is declared with.
#[derive(Clone, Debug, PartialEq)]
pub struct Numeral {
    /// Its bytes in the Java, with its sign and its suffix.
    pub span: Span,
    /// The suffix that a new number needs to keep the type, such as `f`.
    pub suffix: &'static str,
}

impl Port {
    /// The function that gives the record of static fields as the first call finds it.
    pub const START: &str = "statics_at_start";
    /// Java's `evaluatePosition`, as a method of that record.
    pub const EVALUATE: &str = "evaluate";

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

    /// Changes every place in the Java that a caller can ask about.
    pub(super) fn move_spans(&mut self, moved: &impl Fn(Span) -> Span) {
        self.with_terms.iter_mut().for_each(|port| port.move_spans(moved));
        let warnings = self.warnings.iter_mut().map(|warning| &mut warning.span);
        let places = self.places.iter_mut().map(|(_, java)| java);
        let numerals = self.numerals.iter_mut().map(|numeral| &mut numeral.span);
        let rebuilt = self.rebuilt.iter_mut().map(|field| &mut field.span);
        let persistent =
            self.persistent.iter_mut().flat_map(|field| [&mut field.declaration, &mut field.write]);
        let all = places.chain(numerals).chain(rebuilt).chain(persistent).chain(warnings);
        all.for_each(|span| *span = moved(*span));
    }
}
