//! One student's mark as the `results.json` that Gradescope asks of an autograder.

use plylab_experiment::grading::{Marks, Opponent, StudentMarks};
use plylab_experiment::record::EntryStatus;
use serde_json::{Value, json};

use crate::format::mark_text;

/// The student reads all of it, so it has none of the notes that are for the instructor.
pub fn results(row: &StudentMarks, marks: &Marks) -> Value {
    let test = |(place, opponent): (usize, &Opponent)| {
        let result = row.results.get(place);
        let has_passed = result.is_some_and(|result| result.verdict.passes());
        json!({
            "name": format!("Against {}", opponent.name),
            "score": row.mark_against(place),
            "max_score": opponent.marks,
            "status": if has_passed { "passed" } else { "failed" },
            "output": result.map_or_else(|| "No game was played.".into(), |it| it.sentence(opponent)),
        })
    };
    let mut lines = vec![format!("{} out of {}.", mark_text(row.mark), marks.out_of())];
    match &row.student.status {
        EntryStatus::Broken { error, .. } => lines.push(error.clone()),
        _ => lines.extend(row.reasons.iter().cloned()),
    }
    lines.extend(row.student.notes.iter().cloned());
    json!({
        "score": row.mark,
        "output": lines.join("\n"),
        "tests": marks.opponents.iter().enumerate().map(test).collect::<Value>(),
        "extra_data": { "borderline": row.is_borderline },
    })
}
