//! A row for each student, which `grades.csv` and the JSON share.

use anyhow::Result;
use plylab_common::text::escape;
use plylab_experiment::grading::{Marks, StudentMarks};
use serde::Serialize;

use crate::format::rounded;
use crate::row::ByName;

const FIRST: [&str; 7] = ["student", "id", "entry", "mark", "borderline", "late", "note"];
const OF_OPPONENT: [&str; 3] = ["score", "games", "mark"];
const LAST: &str = "failed_calls";

/// Its columns depend on the rubric's opponents, so it is no struct.
pub type GradeRow = ByName<GradeCell>;

#[derive(Serialize)]
#[serde(untagged)]
pub enum GradeCell {
    Text(String),
    Flag(bool),
    Whole(i64),
    Decimal(f64),
    Blank,
}

pub fn csv(marks: &Marks) -> Result<Vec<u8>> {
    let text = |text: &str| escape::csv_cell(&escape::line(text)).into_owned();
    let cell = |cell| match cell {
        GradeCell::Text(words) => text(&words),
        GradeCell::Flag(flag) => flag.to_string(),
        GradeCell::Whole(number) => number.to_string(),
        GradeCell::Decimal(number) => number.to_string(),
        GradeCell::Blank => String::new(),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header(marks).iter().map(|name| text(name)))?;
    for row in &marks.rows {
        writer.write_record(cells(row, marks).into_iter().map(cell))?;
    }
    Ok(writer.into_inner()?)
}

pub fn rows(marks: &Marks) -> Vec<GradeRow> {
    let header = header(marks);
    let named = |row| ByName(header.iter().cloned().zip(cells(row, marks)).collect());
    marks.rows.iter().map(named).collect()
}

fn header(marks: &Marks) -> Vec<String> {
    let of_opponents = (marks.opponents.iter())
        .flat_map(|opponent| OF_OPPONENT.map(|column| format!("{}_{column}", opponent.name)));
    FIRST.map(String::from).into_iter().chain(of_opponents).chain([LAST.into()]).collect()
}

fn cells(row: &StudentMarks, marks: &Marks) -> Vec<GradeCell> {
    use GradeCell::{Blank, Flag, Text, Whole};
    let student = &row.student;
    let mut cells = vec![
        Text(student.name.clone()),
        student.id.clone().map_or(Blank, Text),
        student.entry.clone().map_or(Blank, Text),
        row.mark.map_or(Blank, number),
        Flag(row.is_borderline),
        student.late.map_or(Blank, Flag),
        Text(row.note()),
    ];
    for opponent in 0..marks.opponents.len() {
        cells.extend(match row.results.get(opponent) {
            Some(it) => [number(rounded(it.score.value, 4)), Whole(it.games as i64)],
            None => [Blank, Whole(0)],
        });
        cells.push(row.mark_against(opponent).map_or(Blank, number));
    }
    let has_calls = row.calls.all > 0;
    cells.push(if has_calls { number(rounded(row.calls.share(), 4)) } else { Blank });
    cells
}

/// `40`, and not `40.0`.
fn number(value: f64) -> GradeCell {
    if value.fract() == 0.0 { GradeCell::Whole(value as i64) } else { GradeCell::Decimal(value) }
}
