//! The result of any job that plays games.

use plylab_experiment::grading::Marks;
use plylab_experiment::record::{AdviceRecord, AdvisedIdea, JobRecord, LeftOut, WrittenScript};
use plylab_experiment::stats::{Estimate, Hypothesis};
use serde::Serialize;

use super::analysis::AnalysisOutput;
use crate::answer::{TermWorth, advice, terms};
use crate::grades::{self, GradeRow};
use crate::row::{EloPoints, Rounded};
use crate::summary::Summary;
use crate::tables::{PairingRow, PlayerStandingRow, WonEndingsRow};

#[derive(Serialize)]
pub struct RunOutput<'a> {
    pub folder: String,
    pub games: u64,
    pub pairings: Vec<PairingRow>,
    pub standings: Vec<PlayerStandingRow>,
    pub sprt: SprtOutput,
    /// Empty unless the games are an ablation.
    pub terms: Vec<TermOutput>,
    pub won_endings: Vec<WonEndingsRow>,
    pub left_out: &'a [LeftOut],
    pub notes: Vec<String>,
    pub warnings: &'a [String],
    #[serde(flatten)]
    pub advice: Option<AdviceOutput<'a>>,
    #[serde(flatten)]
    pub grades: Option<GradesOutput<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub analysis: Option<AnalysisOutput<'a>>,
}

/// All of it is `None` if there was no sequential test.
#[derive(Default, Serialize)]
pub struct SprtOutput {
    pub verdict: Option<Hypothesis>,
    pub llr: Option<Rounded<4>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo0: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo1: Option<f64>,
}

/// A lead, with its 95% interval.
#[derive(Serialize)]
pub struct EloLead {
    pub elo: EloPoints,
    pub elo_low: EloPoints,
    pub elo_high: EloPoints,
}

#[derive(Serialize)]
pub struct TermOutput {
    pub name: String,
    #[serde(flatten)]
    pub worth: EloLead,
    pub finding: String,
}

#[derive(Serialize)]
pub struct AdviceOutput<'a> {
    /// The ideas that help, the best first.
    pub advice: Vec<WithGain<'a, AdvisedIdea>>,
    /// Those that were measured in vain.
    pub tried: Vec<WithGain<'a, AdvisedIdea>>,
    /// `None` unless a script was written with some idea added.
    pub written: Option<WithGain<'a, WrittenScript>>,
    pub kept_original: bool,
}

/// A change to a script, and its lead over the original.
#[derive(Serialize)]
pub struct WithGain<'a, T> {
    #[serde(flatten)]
    pub change: &'a T,
    #[serde(flatten)]
    pub gain: EloLead,
}

#[derive(Serialize)]
pub struct GradesOutput<'a> {
    pub grades: Vec<GradeRow>,
    pub out_of: f64,
    pub roster_warnings: &'a [String],
}

impl<'a> RunOutput<'a> {
    pub fn new(summary: &'a Summary) -> Self {
        let Summary { folder, manifest, .. } = summary;
        let sprt = summary.sprt().map(|state| SprtOutput {
            verdict: state.verdict,
            llr: Some(state.llr.into()),
            elo0: Some(state.test.elo0),
            elo1: Some(state.test.elo1),
        });
        Self {
            folder: folder.display().to_string(),
            games: summary.games,
            pairings: summary.pairing_rows().collect(),
            standings: summary.standing_rows().collect(),
            sprt: sprt.unwrap_or_default(),
            terms: terms(summary).iter().map(TermOutput::new).collect(),
            won_endings: summary.won_endings_rows().collect(),
            left_out: &manifest.left_out,
            notes: summary.notes(),
            warnings: &manifest.warnings,
            advice: match &manifest.job {
                Some(JobRecord::Advise(record)) => Some(AdviceOutput::new(summary, record)),
                _ => None,
            },
            grades: summary.marks.as_ref().map(|marks| GradesOutput::new(summary, marks)),
            analysis: summary.analysis.as_ref().map(|found| AnalysisOutput::new(found, folder)),
        }
    }
}

impl From<Estimate> for EloLead {
    fn from(Estimate { value, low, high }: Estimate) -> Self {
        Self { elo: value.into(), elo_low: low.into(), elo_high: high.into() }
    }
}

impl TermOutput {
    fn new(term: &TermWorth<'_>) -> Self {
        let worth = term.verdict.results.elo().into();
        Self { name: term.name.into(), worth, finding: term.finding() }
    }
}

impl<'a> AdviceOutput<'a> {
    fn new(summary: &Summary, record: &'a AdviceRecord) -> Self {
        let (mut helpful, mut tried) = (Vec::new(), Vec::new());
        for (idea, gain) in advice::measured(summary, record) {
            let list = if advice::helps(gain) { &mut helpful } else { &mut tried };
            list.push(WithGain { change: idea, gain: gain.into() });
        }
        let written = record.written.as_ref().zip(advice::written_gain(summary, record));
        Self {
            advice: helpful,
            tried,
            written: written.map(|(script, gain)| WithGain { change: script, gain: gain.into() }),
            kept_original: record.written.as_ref().is_some_and(|it| it.kept_original),
        }
    }
}

impl<'a> GradesOutput<'a> {
    fn new(summary: &'a Summary, marks: &Marks) -> Self {
        let gradebook = summary.manifest.grading().and_then(|it| it.gradebook.as_ref());
        Self {
            grades: grades::rows(marks),
            out_of: marks.out_of(),
            roster_warnings: gradebook.map_or(&[][..], |it| &it.warnings),
        }
    }
}
