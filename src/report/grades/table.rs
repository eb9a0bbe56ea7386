//! A row for each student, which `grades.csv` and the JSON share.

use anyhow::Result;
use plylab_common::text::escape;
use plylab_experiment::grading::{Marks, StudentMarks};
use serde_json::{Value, json};

use crate::format::rounded;

const FIRST: [&str; 7] = ["student", "id", "entry", "mark", "borderline", "late", "note"];
const OF_OPPONENT: [&str; 3] = ["score", "games", "mark"];
const LAST: &str = "failed_calls";

pub fn csv(marks: &Marks) -> Result<Vec<u8>> {
    let text = |text: &str| escape::csv_cell(&escape::line(text)).into_owned();
    let cell = |value: Value| match value {
        Value::String(words) => text(&words),
        Value::Null => String::new(),
        other => other.to_string(),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header(marks).iter().map(|name| text(name)))?;
    for row in &marks.rows {
        writer.write_record(cells(row, marks).into_iter().map(cell))?;
    }
    Ok(writer.into_inner()?)
}

pub fn json(marks: &Marks) -> Value {
    let header = header(marks);
    let object = |row| header.iter().cloned().zip(cells(row, marks)).collect::<Value>();
    marks.rows.iter().map(object).collect()
}

fn header(marks: &Marks) -> Vec<String> {
    let of_opponents = (marks.opponents.iter())
        .flat_map(|opponent| OF_OPPONENT.map(|column| format!("{}_{column}", opponent.name)));
    FIRST.map(String::from).into_iter().chain(of_opponents).chain([LAST.into()]).collect()
}

fn cells(row: &StudentMarks, marks: &Marks) -> Vec<Value> {
    let student = &row.student;
    let mut cells = vec![json!(student.name), json!(student.id), json!(student.entry)];
    cells.extend([number(row.mark), json!(row.is_borderline), json!(student.late)]);
    cells.push(json!(row.note()));
    for opponent in 0..marks.opponents.len() {
        cells.extend(match row.results.get(opponent) {
            Some(it) => [number(rounded(it.score.value, 4)), json!(it.games), number(it.mark)],
            None => [Value::Null, json!(0), json!(0)],
        });
    }
    let has_calls = row.calls.all > 0;
    cells.push(if has_calls { number(rounded(row.calls.share(), 4)) } else { Value::Null });
    cells
}

/// `40`, and not `40.0`.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}
