//! An answer as data, which the page and the terminal each lay out in their own way.

use crate::report::chart::Chart;

pub struct Answer {
    pub title: String,
    /// The finding, in a sentence or a few.
    pub sentences: Vec<String>,
    /// What the reader must know before acting on it.
    pub warnings: Vec<String>,
    pub table: Table,
    /// Each with the name of its files in `charts/`.
    pub charts: Vec<(&'static str, Chart)>,
    /// Whether the table says all that the standings would.
    pub replaces_standings: bool,
}

pub struct Table {
    pub header: &'static [&'static str],
    /// The first cell of each is a name.
    pub rows: Vec<Vec<String>>,
}
