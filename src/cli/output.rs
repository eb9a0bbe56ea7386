//! Results go to standard output and everything else to standard error, free of terminal escapes.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};
use comfy_table::{CellAlignment, Table, presets};
use plylab_common::text::escape;
use serde::Serialize;
use serde_json::Value;

/// Prints a result. A reader that has gone away, as `head` does, is no reason to stop work.
pub fn say(text: impl Display) -> Result<()> {
    match writeln!(io::stdout().lock(), "{}", escape::terminal(&text.to_string())) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints a result as one line of JSON.
pub fn say_json(value: &impl Serialize) -> Result<()> {
    say(escape::json(&serde_json::to_string(value)?))
}

/// A JSON number, without a fraction if it has none.
pub fn json_number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

/// Tells of progress.
pub fn note(text: impl Display) {
    // There is nowhere left to report that standard error has failed.
    let _ = writeln!(io::stderr().lock(), "{}", escape::terminal(&text.to_string()));
}

pub fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

/// Reports an error with its causes.
pub fn print_error(error: &anyhow::Error) {
    note(format_args!("error: {error:#}"));
}

/// A plain table, whose columns align right if they hold only figures.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> = rows.into_iter().collect();
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    table.add_rows(rows.iter().map(|row| row.iter().map(|cell| escape::line(cell))));
    let is_figure = |cell: &String| {
        cell.is_empty() || cell.starts_with(|c: char| c.is_ascii_digit() || "+-−[±".contains(c))
    };
    for (place, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if rows.iter().filter_map(|row| row.get(place)).all(is_figure) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
