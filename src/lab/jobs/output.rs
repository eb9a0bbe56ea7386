//! What every job's result offers, so that a front end can show any of them.

use plylab_experiment::record::{COST_FILE, PAGE_FILE};
use plylab_report::{Answer, EloPoints, RunOutput, Summary};
use serde::{Serialize, Serializer};

use crate::{Measured, Played};

/// A job's result. As JSON it is what `--json` prints.
pub trait JobOutput: Serialize {
    fn overview(&self) -> Overview<'_>;
}

/// The parts of a result that a person is shown, in this order.
#[derive(Default)]
pub struct Overview<'a> {
    /// The games that it played.
    pub summary: Option<&'a Summary>,
    /// A finding that is no part of such a summary.
    pub answer: Option<&'a Answer>,
    /// Where to look next: a short label, and a file.
    pub files: Vec<(&'static str, String)>,
    /// Warnings that the summary states, but the JSON does not.
    pub warnings_beside_json: Vec<String>,
    /// Whether a script, a bot or an input game failed.
    pub has_faults: bool,
}

impl JobOutput for Played {
    fn overview(&self) -> Overview<'_> {
        Overview {
            summary: Some(&self.summary),
            has_faults: self.has_faults,
            ..Overview::default()
        }
    }
}

impl Serialize for Played {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RunOutput::new(&self.summary).serialize(serializer)
    }
}

impl JobOutput for Measured {
    fn overview(&self) -> Overview<'_> {
        let file = |name: &str| self.report.folder.join(name).display().to_string();
        Overview {
            answer: Some(&self.answer),
            files: vec![("Table", file(COST_FILE)), ("Report", file(PAGE_FILE))],
            has_faults: self.report.anything_failed(),
            ..Overview::default()
        }
    }
}

impl Serialize for Measured {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.report.output(&self.answer).serialize(serializer)
    }
}

/// A new version's lead over the original in their closing match, with its 95% interval.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct ClosingScore {
    pub elo: Option<EloPoints>,
    pub elo_low: Option<EloPoints>,
    pub elo_high: Option<EloPoints>,
    pub check_games: u64,
}

impl ClosingScore {
    /// The figures are those of `pairings.csv`.
    pub(super) fn of(closing_match: &Played) -> Self {
        let Some(row) = closing_match.summary.pairing_rows().next() else { return Self::default() };
        Self {
            elo: Some(row.elo),
            elo_low: Some(row.elo_low),
            elo_high: Some(row.elo_high),
            check_games: row.games,
        }
    }
}
