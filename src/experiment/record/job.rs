//! What a job found that its games do not show, kept in `run.json` for the report.

use std::fmt;

use plylab_common::text::quoted_list;
use plylab_script::Number;
use serde::{Deserialize, Serialize};

use super::cost::CostRecord;
use super::grading::Grading;
use crate::stats::{Evidence, Pentanomial};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum JobRecord {
    Ablate {
        tripped: Vec<TrippedTest>,
    },
    /// The games are those of the tuned script against the original.
    Tune(TuningRecord),
    /// The games are those of the original against each idea, and then against the ideas stacked.
    Advise(AdviceRecord),
    /// The games are those of the trained script against the original.
    Train(TrainingRecord),
    /// The games are those of each entry against each of a rubric's opponents.
    Grade(Grading),
    /// There are no games: the players only search some positions.
    Cost(CostRecord),
}

impl JobRecord {
    pub fn grading(&self) -> Option<&Grading> {
        if let Self::Grade(grading) = self { Some(grading) } else { None }
    }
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
    /// The numbers that were not tuned, since a nudge to them makes calls fail.
    #[serde(default)]
    pub left_alone: Vec<String>,
    /// The round whose numbers went into the closing match, if they beat the last round's.
    pub best_round: Option<u64>,
    /// Whether nothing better was found, so that the file got the original's numbers.
    #[serde(default)]
    pub kept_original: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TunedNumber {
    pub name: String,
    pub before: Number,
    /// In the closing match.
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
    /// Each idea with its weight, in the order added.
    pub added: Vec<(String, Number)>,
    /// The place in the record's `ideas` of the one that was added alone, if that did best.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alone: Option<usize>,
    /// Whether ideas were stacked but nothing was shown to help, so the file got the original text.
    /// If not, and no idea was added, the file was not written.
    #[serde(default)]
    pub kept_original: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingRecord {
    /// The games that it learnt from, and their positions.
    pub games: u64,
    pub positions: u64,
    /// Otherwise they were stored games, and each round is a pass over them all.
    pub is_self_play: bool,
    pub rounds: Vec<TrainedRound>,
    pub tables: Vec<TrainedTable>,
    /// The round whose weights went into the closing match, if they beat the last round's.
    pub best_round: Option<u64>,
    /// For a script that was trained before, the share of that change which was kept, since it beat
    /// the original in play.
    pub share_kept: Option<f32>,
    /// Whether nothing better was found, so that the file got the original's weights.
    #[serde(default)]
    pub kept_original: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainedRound {
    /// The games so far.
    pub games: u64,
    pub loss: Option<f64>,
    pub held_out_loss: Option<f64>,
    /// The pairs of games in which it scored 0, ½, 1, 1½ and 2.
    pub against_start: [u64; 5],
    pub against_champion: [u64; 5],
    /// How many games of each of those two matches only repeat others.
    #[serde(default)]
    pub repeats: [u64; 2],
    /// For a script that was trained before, the share of the fit that the held-out games supported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<f32>,
}

impl TrainedRound {
    /// Its match against its start, and then its match against `champion`.
    pub fn matches(&self) -> [Evidence; 2] {
        let pairs = [self.against_start, self.against_champion].map(Pentanomial);
        [0, 1].map(|test| Evidence { pairs: pairs[test], repeats: self.repeats[test] })
    }
}

impl fmt::Display for TrainedRound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(loss) = self.held_out_loss {
            write!(f, "held-out loss {loss:.4}, ")?;
        }
        if let Some(share) = self.accepted {
            write!(f, "{:.0}% of the fit accepted, ", 100.0 * share)?;
        }
        let [start, champion] = self.matches().map(|test| 100.0 * test.score().value);
        write!(f, "{start:.0}% against its start, {champion:.0}% against champion")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainedTable {
    pub name: String,
    pub shape: Vec<usize>,
    /// Whether `evaluatePosition` can come to read it.
    pub is_used: bool,
    /// How many of its weights some position had a slope in.
    pub moved: u64,
}

impl TrainedTable {
    pub fn has_learnt(&self) -> bool {
        self.is_used && self.moved > 0
    }

    /// A sentence for each reason why some of these learnt nothing.
    pub fn faults(tables: &[Self]) -> Vec<String> {
        let fault = |is_used: bool| {
            let idle = tables.iter().filter(|it| it.is_used == is_used && !it.has_learnt());
            let names: Vec<_> = idle.map(|table| &table.name).collect();
            let (is, has, it, was) = match names.len() {
                0 => return None,
                1 => ("is", "has", "it", "it was"),
                _ => ("are", "have", "them", "they were"),
            };
            let names = quoted_list(&names);
            Some(if is_used {
                format!(
                    "{names} {has} no gradient: no position read {it}, or {was} only compared, \
                     rounded or multiplied by zero (a network's layers need a spread, as in \
                     `weights(n, 0.1)`)"
                )
            } else {
                format!("{names} {is} never read by `evaluatePosition`")
            })
        };
        [false, true].into_iter().filter_map(fault).collect()
    }
}
