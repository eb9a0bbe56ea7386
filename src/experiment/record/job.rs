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
    /// The games are those of the original against each idea, and then against the written script.
    Advise(AdviceRecord),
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdviceRecord {
    pub ideas: Vec<AdvisedIdea>,
    pub written: Option<WrittenScript>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdvisedIdea {
    pub idea: String,
    pub headline: String,
    pub weight: Number,
    /// To paste into the script.
    pub code: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrittenScript {
    pub file: String,
    /// Each idea with its weight, in the order added. With none, the file was not written.
    pub added: Vec<(String, Number)>,
}
