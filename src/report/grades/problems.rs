//! What went wrong in a class, by its cause.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use plylab_engine::rules::Reason;
use plylab_experiment::grading::{Marks, StudentMarks, as_percent};
use plylab_experiment::record::{BrokenCause, EntryStatus};

/// A message is cut to this many characters. The student's own page has it whole.
const MESSAGE_CHARS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProblemCause {
    NothingSent,
    ZeroWithheld,
    Broken(BrokenCause),
    EveryCallFails,
    SomeCallsFail,
    Forfeits(Reason),
}

impl ProblemCause {
    pub fn heading(self) -> &'static str {
        match self {
            Self::NothingSent => "Nothing was handed in",
            Self::ZeroWithheld => "No entry was found, and no mark is given",
            Self::Broken(BrokenCause::NoEntry) => "No entry was found in what was handed in",
            Self::Broken(BrokenCause::DoesNotLoad) => "The entry does not load",
            Self::EveryCallFails => "Every call fails",
            Self::SomeCallsFail => "Some calls fail, and take the example's values",
            Self::Forfeits(Reason::ScriptError) => "Games were lost by an error",
            Self::Forfeits(Reason::IllegalMove) => "Games were lost by an illegal move",
            Self::Forfeits(Reason::Timeout) => "Games were lost on time",
            Self::Forfeits(Reason::Resigned) => "Games were resigned",
            Self::Forfeits(_) => "Games were lost because the bot stopped",
        }
    }
}

/// The students who met one message.
pub struct SharedProblem {
    /// Without its file, line and position, so that the same slip reads the same. It may be empty.
    pub message: String,
    /// Each one's row, and how much of their play it touched.
    pub students: Vec<(usize, Option<String>)>,
}

/// Within a cause, the commonest message comes first.
pub fn by_cause(marks: &Marks) -> BTreeMap<ProblemCause, Vec<SharedProblem>> {
    let mut students = BTreeMap::<(ProblemCause, String), Vec<_>>::new();
    for (place, row) in marks.rows.iter().enumerate() {
        for (cause, message, share) in of_student(row) {
            students
                .entry((cause, gist(message)))
                .or_default()
                .push((place, share.map(as_percent)));
        }
    }
    let mut causes = BTreeMap::<ProblemCause, Vec<SharedProblem>>::new();
    for ((cause, message), students) in students {
        causes.entry(cause).or_default().push(SharedProblem { message, students });
    }
    for problems in causes.values_mut() {
        problems.sort_by_key(|problem| Reverse(problem.students.len()));
    }
    causes
}

/// Each with its message, and the share of the calls or of the games that it touched.
fn of_student(row: &StudentMarks) -> Vec<(ProblemCause, &str, Option<f64>)> {
    match &row.student.status {
        EntryStatus::Withheld => vec![(ProblemCause::ZeroWithheld, "", None)],
        EntryStatus::NothingSent => vec![(ProblemCause::NothingSent, "", None)],
        EntryStatus::Broken { cause, why, .. } => vec![(ProblemCause::Broken(*cause), why, None)],
        EntryStatus::Plays { .. } => {
            let calls = match row.calls.share() {
                0.0 => None,
                1.0 => Some((ProblemCause::EveryCallFails, "", None)),
                share => Some((ProblemCause::SomeCallsFail, "", Some(share))),
            };
            let first = row.results.iter().find_map(|result| result.first_forfeit.as_ref());
            let lost: u64 = row.results.iter().map(|result| result.forfeits).sum();
            let games: u64 = row.results.iter().map(|result| result.games).sum();
            let share = Some(lost as f64 / games.max(1) as f64);
            let forfeits = first.map(|it| (ProblemCause::Forfeits(it.reason), &*it.detail, share));
            calls.into_iter().chain(forfeits).collect()
        }
    }
}

/// `mine.rhai line 3: too many kings, at B:W1:B9` becomes `too many kings`.
fn gist(message: &str) -> String {
    let is_place = |place: &str| {
        place.rsplit_once(" line ").is_some_and(|(_, line)| line.parse::<u32>().is_ok())
    };
    let placed = message.split_once(": ").filter(|(place, _)| is_place(place));
    let message = placed.map_or(message, |(_, rest)| rest);
    let is_fen = |text: &str| text.starts_with("W:") || text.starts_with("B:");
    let at_position = message.rsplit_once(", at ").filter(|(_, fen)| is_fen(fen));
    let message = at_position.map_or(message, |(rest, _)| rest);
    match message.char_indices().nth(MESSAGE_CHARS) {
        Some((end, _)) => format!("{}…", &message[..end]),
        None => message.into(),
    }
}

#[test]
fn the_same_slip_reads_the_same_wherever_it_is() {
    let messages = ["a.rhai line 3: no: kings, at B:W1:B9", "b line 1.py line 12: no: kings"];
    assert_eq!(messages.map(gist), ["no: kings"; 2]);
    assert_eq!(gist("it holds: a.pdf, at most"), "it holds: a.pdf, at most");
}
