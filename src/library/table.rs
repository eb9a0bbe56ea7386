//! A results folder's CSV files as tables, whose numbers are numbers.

use anyhow::Result;
use plylab_common::text::escape;
use plylab_experiment::record::{Record, RowWriter};
use plylab_report::{ReportCell, TableRow};

/// The columns and rows of one of a results folder's CSV files.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The columns' names.
    pub columns: Vec<String>,
    /// Each row has a cell for each column.
    pub rows: Vec<Vec<Cell>>,
}

/// One value in a [`Table`]. Its column decides its kind, so a player named `2` is text.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Text, without the mark that keeps a spreadsheet from taking it for a formula.
    Text(String),
    /// A whole number.
    Count(u64),
    /// A number with decimals.
    Number(f64),
    /// A number that is not known, such as the nodes of a bot that does not report them.
    Unknown,
}

impl Table {
    pub(super) fn of_rows<Row: TableRow>(rows: impl Iterator<Item = Row>) -> Self {
        Self {
            columns: Row::COLUMNS.iter().map(|&name| name.into()).collect(),
            rows: rows.map(|row| row.cells().into_iter().map(Cell::of).collect()).collect(),
        }
    }

    /// The games as plylab writes them, whatever a spreadsheet has since done to the file.
    pub(super) fn of_games(record: &Record) -> Result<Self> {
        let writer = RowWriter::new(&record.manifest);
        let mut text = writer.header().into_bytes();
        for game in record.games()? {
            text.extend(writer.row(&game?));
        }
        let mut reader = csv::Reader::from_reader(&text[..]);
        let columns: Vec<String> = reader.headers()?.iter().map(String::from).collect();
        let mut rows = Vec::new();
        for row in reader.records() {
            let row = row?;
            let cells = columns.iter().zip(&row).map(|(column, text)| Cell::of_game(column, text));
            rows.push(cells.collect());
        }
        Ok(Self { columns, rows })
    }
}

impl Cell {
    fn of(cell: ReportCell) -> Self {
        match cell {
            ReportCell::Text(text) => Self::Text(text),
            ReportCell::Count(count) => Self::Count(count),
            ReportCell::Fixed(number, _) => Self::Number(number),
            ReportCell::Unknown => Self::Unknown,
        }
    }

    fn of_game(column: &str, text: &str) -> Self {
        let is_cost = column.starts_with("top_") || column.starts_with("bottom_");
        if !is_cost && !["game", "pair", "opening", "opening_plies", "plies"].contains(&column) {
            return Self::Text(escape::from_csv_cell(text).into());
        }
        let count = text.parse().map(Self::Count);
        count.or_else(|_| text.parse().map(Self::Number)).unwrap_or(Self::Unknown)
    }
}
