//! The marks of a class, or of one student.

use plylab_common::text::{counted, grouped};
use plylab_experiment::grading::{Marks, Opponent, OpponentResult, StudentMarks, as_percent};
use plylab_experiment::record::{Grading, UPLOAD_FILE};

use super::content::{Answer, AnswerTable};
use crate::format::{mark_text, rounded};

/// `grades.csv` has the rest.
const MOST_NAMED: usize = 10;

pub fn answer(marks: &Marks, grading: &Grading, method: String) -> Answer {
    let (table, mut sentences) = match &marks.rows[..] {
        [only] => of_student(only, marks),
        _ => of_class(marks, &grading.labels()),
    };
    sentences.push(marks.rule.clone());
    let gradebook = grading.gradebook.as_ref();
    sentences
        .extend(gradebook.map(|it| format!("{UPLOAD_FILE} has the marks under `{}`.", it.heading)));
    Answer {
        name: "marks",
        title: "Marks".into(),
        method,
        sentences,
        warnings: gradebook.map(|it| it.warnings.clone()).unwrap_or_default(),
        table,
        charts: Vec::new(),
        exhibits: Vec::new(),
        replaces_standings: true,
    }
}

fn of_student(row: &StudentMarks, marks: &Marks) -> (AnswerTable, Vec<String>) {
    let line = |(place, opponent): (usize, &Opponent)| {
        let result = row.results.get(place);
        vec![
            opponent.name.clone(),
            grouped(result.map_or(0, |result| result.games)),
            result.map(|result| as_percent(result.score.value)).unwrap_or_default(),
            as_percent(opponent.pass),
            format!("{} of {}", mark_text(row.mark_against(place)), opponent.marks),
        ]
    };
    let rows = marks.opponents.iter().enumerate().map(line).collect();
    let (name, doubt) = (&row.student.name, if row.is_borderline { ", borderline" } else { "" });
    let mark = format!("{name}: {} out of {}{doubt}.", mark_text(row.mark), marks.out_of());
    let sentences = [&[mark], &row.reasons[..], &row.student.notes].concat();
    (AnswerTable { header: &["opponent", "games", "score", "to pass", "marks"], rows }, sentences)
}

fn of_class(marks: &Marks, names: &[String]) -> (AnswerTable, Vec<String>) {
    let line = |(place, opponent): (usize, &Opponent)| {
        let count = |test: fn(&OpponentResult) -> bool| {
            let results = marks.rows.iter().filter_map(|row| row.results.get(place));
            grouped(results.filter(|result| test(result)).count() as u64)
        };
        vec![
            opponent.name.clone(),
            as_percent(opponent.pass),
            opponent.marks.to_string(),
            count(|result| result.verdict.passes()),
            count(|result| !result.verdict.passes()),
        ]
    };
    let rows = marks.opponents.iter().enumerate().map(line).collect();
    let (mean, given) = (rounded(marks.mean(), 1), marks.given().count());
    let mut students = counted(marks.rows.len() as u64, "student");
    if given < marks.rows.len() {
        students += &format!(" and {}", counted(given as u64, "mark"));
    }
    let whole = format!("{students}, with a mean of {mean} out of {}.", marks.out_of());
    let lists = [
        named(marks, names, "Borderline", |row| row.is_borderline),
        named(marks, names, "Zero", |row| row.mark == Some(0.0)),
        named(marks, names, "No mark", |row| row.mark.is_none()),
        named(marks, names, "Late, with nothing taken off", |row| {
            row.student.is_known_to_be_late()
        }),
        named(marks, names, "Graded in place of the download's entry", |row| {
            row.student.replacement.is_some()
        }),
    ];
    let sentences = [whole].into_iter().chain(lists.into_iter().flatten()).collect();
    (AnswerTable { header: &["opponent", "to pass", "marks", "passed", "failed"], rows }, sentences)
}

/// Such as "Zero (2): Ada Quill; Bo Tern."
fn named(
    marks: &Marks,
    names: &[String],
    label: &str,
    test: fn(&StudentMarks) -> bool,
) -> Option<String> {
    let rows = marks.rows.iter().zip(names).filter(|(row, _)| test(row));
    let mut names: Vec<_> = rows.map(|(_, name)| name.clone()).collect();
    let count = names.len();
    if count > MOST_NAMED {
        names.splice(MOST_NAMED.., [format!("and {} more", grouped((count - MOST_NAMED) as u64))]);
    }
    (count > 0).then(|| format!("{label} ({}): {}.", grouped(count as u64), names.join("; ")))
}
