//! A results folder's CSV files as tables, whose numbers are numbers.

use anyhow::Result;
use plylab_common::text::escape;
use plylab_experiment::record::{Record, RowWriter};
use serde_json::Value;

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
    /// From a list of objects that all have the same keys.
    pub(super) fn of_json(list: &Value) -> Self {
        let objects = || list.as_array().into_iter().flatten().filter_map(Value::as_object);
        Self {
            columns: objects().take(1).flat_map(|first| first.keys().cloned()).collect(),
            rows: objects().map(|row| row.values().map(Cell::of_json).collect()).collect(),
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
    fn of_json(value: &Value) -> Self {
        match value {
            Value::String(text) => Self::Text(text.clone()),
            _ if let Some(count) = value.as_u64() => Self::Count(count),
            _ => value.as_f64().map_or(Self::Unknown, Self::Number),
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
