//! An answer as data, which the page and the terminal each lay out in their own way.

use plylab_engine::rules::Rules;

use crate::chart::Chart;

pub struct Answer {
    /// Of its table's files in `tables/`.
    pub name: &'static str,
    pub title: String,
    /// How its table's figures were found, and from what sample, for the table's caption.
    pub method: String,
    /// The finding, in a sentence or a few.
    pub sentences: Vec<String>,
    /// What the reader must know before acting on it.
    pub warnings: Vec<String>,
    pub table: AnswerTable,
    /// Each with the name of its files in `charts/`.
    pub charts: Vec<(&'static str, Chart)>,
    pub exhibits: Vec<Exhibit>,
    /// Whether the table says all that the standings would.
    pub replaces_standings: bool,
}

pub struct AnswerTable {
    pub header: &'static [&'static str],
    /// The first cell of each is a name.
    pub rows: Vec<Vec<String>>,
}

/// One finding in full, such as a telling position or a piece of advice.
#[derive(Default)]
pub struct Exhibit {
    pub heading: String,
    pub sentences: Vec<String>,
    pub pictures: Vec<Picture>,
    pub table: Option<AnswerTable>,
    /// Code or a command, to be copied.
    pub code: String,
    /// A game's number, and a ply in it.
    pub link: Option<(u64, u32)>,
}

pub struct Picture {
    pub caption: String,
    pub rules: Rules,
    pub fen: String,
    /// The move that was made, and a better one.
    pub arrows: Option<[String; 2]>,
}
