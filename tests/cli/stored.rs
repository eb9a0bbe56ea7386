//! The tables of a results folder, as tests read them.

use std::collections::BTreeMap;
use std::path::Path;

use crate::lab::Lab;

pub type Row = BTreeMap<String, String>;

/// A quick heuristic with one parameter.
pub const COUNTER: &str = "const PAWN = 1;
fn evaluatePosition(board) {
    PAWN * (board.pieces(getColor()).len() - board.pieces(!getColor()).len())
}";

/// Loads, but fails in play.
pub const FRAGILE: &str = "fn evaluatePosition(board) {\n    1 / (board.getPly() / 9 - 1)\n}";

impl Lab {
    pub fn table(&self, file: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(file)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// The rows of `games.csv` without their times, which alone may differ from run to run.
    pub fn games(&self, folder: &str) -> Vec<Row> {
        let mut games = self.table(&format!("{folder}/games.csv"));
        games.iter_mut().for_each(|game| game.retain(|column, _| !column.ends_with("_ms")));
        games
    }

    /// Copies a file or a folder of `tests/data`.
    pub fn copy_data(&self, from: &str, to: &str) {
        let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(from);
        let Ok(entries) = std::fs::read_dir(&data) else {
            return self.write(to, std::fs::read(data).unwrap());
        };
        for name in entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()) {
            self.copy_data(&format!("{from}/{name}"), &format!("{to}/{name}"));
        }
    }

    /// The names in a folder, in order.
    pub fn listing(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

pub fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}
