//! A table with its caption, before it is set in any language.

use plylab_common::limits;
use plylab_common::text::{escape, grouped};

use crate::answer::Answer;
use crate::labels::short_names;

pub struct PasteTable {
    /// Of its files.
    pub name: &'static str,
    /// What it shows, its method and its sample.
    pub caption: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How many of the first columns say whose row it is.
    pub key_columns: usize,
}

impl PasteTable {
    /// Takes as many of the `count` rows as are fit to paste, and says if that is not all.
    pub fn new(
        name: &'static str,
        caption: &str,
        header: &[&str],
        (rows, count): (impl Iterator<Item = Vec<String>>, usize),
    ) -> Self {
        let printable = |row: Vec<String>| row.iter().map(|it| escape::line(it).into()).collect();
        let rows: Vec<_> = rows.take(limits::PASTED_ROWS).map(printable).collect();
        let mut caption = escape::line(caption).into_owned();
        if rows.len() < count {
            let all = grouped(count as u64);
            caption += &format!(" Only the first {} of {all} rows are shown.", rows.len());
        }
        let header = header.iter().map(|heading| escape::line(heading).into()).collect();
        Self { name, caption, header, rows, key_columns: 1 }
    }

    pub fn of_answer(Answer { name, title, method, table, .. }: &Answer) -> Self {
        let names = short_names(&table.rows.iter().map(|row| &row[0]).collect::<Vec<_>>());
        let rows =
            names.into_iter().zip(&table.rows).map(|(name, row)| [&[name], &row[1..]].concat());
        Self::new(name, &format!("{title}. {method}"), table.header, (rows, table.rows.len()))
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row[column].as_str())
    }

    /// Whether a column is one of figures, which align on the right.
    pub fn holds_figures(&self, column: usize) -> bool {
        let is_figure =
            |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit() || "+-−<>".contains(c));
        // A name may start with a digit, and among figures there may be words such as "off scale".
        match column < self.key_columns {
            true => self.cells(column).all(is_figure),
            false => self.cells(column).any(is_figure),
        }
    }
}
