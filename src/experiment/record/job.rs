//! What a job found that its games do not show, kept in `run.json` for the report.

use serde::{Deserialize, Serialize};

use crate::script::Number;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum Job {
    Ablate {
        tripped: Vec<TrippedTest>,
    },
    /// The games are those of the tuned script against the original.
    Tune(TuningRecord),
}

/// A term without which the script calls positions won or lost that are not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrippedTest {
    pub term: String,
    /// The share of positions, from 0 to 1.
    pub share: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TuningRecord {
    /// The games that it learnt from.
    pub games: u64,
    /// How many had been played at each point of the numbers' paths.
    pub path_games: Vec<u64>,
    pub numbers: Vec<TunedNumber>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TunedNumber {
    pub name: String,
    pub before: Number,
    pub after: Number,
    pub path: Vec<f64>,
}
