//! What `grade` stores beside its games: the rubric's targets, and the students.
//!
//! The marks themselves are never stored. They are worked out from this and the games.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use plylab_common::limits;
use serde::{Deserialize, Serialize};

use super::SameProgram;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grading {
    /// The games that an entry plays against each opponent before it is first judged. The
    /// manifest's own `games` is the most that it can play.
    pub first_games: u64,
    /// One for each opponent. The opponents are the first players, in this order.
    pub targets: Vec<Target>,
    pub students: Vec<StudentRecord>,
    pub gradebook: Option<GradebookCopy>,
    /// For the instructor alone.
    #[serde(default)]
    pub same_programs: Vec<SameProgram>,
    /// Whether the students' pages go without `check`'s findings and the analysed losses.
    #[serde(default)]
    pub skips_analysis: bool,
}

/// What an entry must score against one opponent, and what that earns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// A share of the points, from 0 to 1.
    pub pass: f64,
    pub marks: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StudentRecord {
    pub name: String,
    /// The course site's.
    pub id: Option<String>,
    /// The file or project that was graded.
    pub entry: Option<String>,
    /// `None` where neither the download nor the roster says.
    pub late: Option<bool>,
    pub status: EntryStatus,
    /// About this student alone, so fit for their feedback.
    pub notes: Vec<String>,
    /// For the instructor alone, since they may name other students.
    pub private_notes: Vec<String>,
    /// The row of the gradebook that gets this student's mark, counting from 0.
    pub gradebook_row: Option<usize>,
    /// Set if the entry took the place of the one in the course site's download.
    #[serde(default)]
    pub replacement: Option<KnownBy>,
}

/// What a file's name had in common with its student.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KnownBy {
    Id,
    Name,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum EntryStatus {
    /// `player` is its place in the list of players.
    Plays { player: usize },
    /// `why` is one line. `error` is as a terminal shows it, with any source line.
    Broken { cause: BrokenCause, why: String, error: String },
    #[default]
    NothingSent,
    /// There is no entry, but the roster gives cause to doubt a zero, so there is no mark.
    Withheld,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BrokenCause {
    /// What was handed in holds no one script or bot, or cannot be unpacked.
    NoEntry,
    DoesNotLoad,
}

/// The course site's gradebook, whose copy is kept among the scripts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradebookCopy {
    pub sha256: String,
    pub delimiter: char,
    /// The column for the marks, counting from 0.
    pub column: usize,
    pub heading: String,
    /// Whether it writes a half as `0,5`.
    pub has_decimal_comma: bool,
    /// What the instructor must know before uploading, such as who could not be matched.
    pub warnings: Vec<String>,
}

impl GradebookCopy {
    /// Its path in `scripts/`.
    pub const FILE: &str = "roster.csv";
}

impl StudentRecord {
    pub fn player(&self) -> Option<usize> {
        match self.status {
            EntryStatus::Plays { player } => Some(player),
            EntryStatus::Broken { .. } | EntryStatus::NothingSent | EntryStatus::Withheld => None,
        }
    }

    pub fn is_known_to_be_late(&self) -> bool {
        self.late == Some(true)
    }
}

impl Grading {
    /// Each student's name, with the id if another has that name too.
    pub fn labels(&self) -> Vec<String> {
        let mut uses = HashMap::<&str, usize>::new();
        self.students.iter().for_each(|student| *uses.entry(&student.name).or_default() += 1);
        let label = |StudentRecord { name, id, .. }: &StudentRecord| match id {
            Some(id) if uses[name.as_str()] > 1 => format!("{name} ({id})"),
            _ => name.clone(),
        };
        self.students.iter().map(label).collect()
    }

    /// Each entry against each opponent, as `[opponent, entry]`, an entry at a time.
    pub fn pairings(&self, players: usize) -> Vec<[usize; 2]> {
        let opponents = self.targets.len();
        let of_entry = |entry| (0..opponents).map(move |opponent| [opponent, entry]);
        (opponents..players).flat_map(of_entry).collect()
    }

    /// Whether the two would give the same people the same marks for the same games.
    pub(super) fn marks_alike(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&StudentRecord, &StudentRecord)| {
            (&a.name, &a.id, a.player()) == (&b.name, &b.id, b.player())
        };
        (self.first_games, &self.targets) == (other.first_games, &other.targets)
            && self.gradebook == other.gradebook
            && self.students.len() == other.students.len()
            && self.students.iter().zip(&other.students).all(is_same)
    }

    /// Upholds what readers rely on, so that an edited file cannot make them panic.
    pub(super) fn check(&self, players: usize) -> Result<()> {
        let opponents = self.targets.len();
        let is_sound = |target: &Target| {
            (0.0..=1.0).contains(&target.pass) && (0.0..=limits::MARKS).contains(&target.marks)
        };
        ensure!(
            (1..=players).contains(&opponents)
                && self.targets.iter().all(is_sound)
                && self.first_games >= 2,
            "its rubric is amiss"
        );
        let mut entries = self.students.iter().filter_map(StudentRecord::player);
        ensure!(entries.all(|it| (opponents..players).contains(&it)), "its students are amiss");
        Ok(())
    }
}
