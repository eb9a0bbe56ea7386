//! The result of `analyse`.

use std::collections::BTreeMap;
use std::path::Path;

use plylab_learning::analysis::{
    Analysis, Cause, Consequence, DeeperSearch, ExpectedLine, MoveCounts, MoveMark, PlayerFindings,
    SampleCoverage, Stage, TellingPosition,
};
use serde::Serialize;

use crate::answer::repeating_command;

#[derive(Serialize)]
pub struct AnalysisOutput<'a> {
    pub folder: String,
    pub judge: &'a str,
    /// The games that were analysed, and those that there were to choose from.
    pub games: usize,
    pub offered: u64,
    pub players: Vec<PlayerOutput<'a>>,
    pub positions: Vec<TellingOutput<'a>>,
}

#[derive(Serialize)]
pub struct PlayerOutput<'a> {
    #[serde(flatten)]
    pub counts: WholeCounts,
    pub player: &'a str,
    pub games: u64,
    pub offered: Option<u64>,
    /// Whether `counts` are estimates for all its games, from the sample.
    pub estimated: bool,
    pub sampled: WholeCounts,
}

/// [`MoveCounts`] to the nearest whole number.
#[derive(Serialize)]
pub struct WholeCounts {
    pub moves: u64,
    pub marks: BTreeMap<MoveMark, u64>,
    pub mistakes: u64,
    pub moves_by_stage: BTreeMap<Stage, u64>,
    pub mistakes_by_stage: BTreeMap<Stage, u64>,
    pub mistakes_by_cause: BTreeMap<Cause, u64>,
    pub won_endings: u64,
    pub won_endings_let_go: u64,
}

/// A [`TellingPosition`].
#[derive(Serialize)]
pub struct TellingOutput<'a> {
    pub game: u64,
    pub ply: u32,
    pub player: &'a str,
    pub fen: Option<String>,
    #[serde(rename = "move")]
    pub made: String,
    pub best: &'a str,
    pub before: f64,
    pub after: f64,
    pub decided: Option<Consequence>,
    pub cause: Option<Cause>,
    /// The term that most made the script prefer its own move.
    pub term: Option<String>,
    pub outlooks: Option<&'a [ExpectedLine; 2]>,
    pub deeper: &'a [DeeperSearch],
    /// Ranks the moves of the position again.
    pub command: String,
}

impl<'a> AnalysisOutput<'a> {
    pub fn new(analysis: &'a Analysis, folder: &Path) -> Self {
        let position = |telling| TellingOutput::new(telling, analysis, folder);
        Self {
            folder: folder.display().to_string(),
            judge: &analysis.contents.judge,
            games: analysis.by_game().count(),
            offered: analysis.contents.offered,
            players: analysis.findings().iter().map(PlayerOutput::new).collect(),
            positions: analysis.telling().into_iter().map(position).collect(),
        }
    }
}

impl<'a> PlayerOutput<'a> {
    fn new(findings: &PlayerFindings<'a>) -> Self {
        Self {
            counts: WholeCounts::new(&findings.counts),
            player: findings.player,
            games: findings.games,
            offered: findings.offered,
            estimated: findings.coverage == SampleCoverage::Estimated,
            sampled: WholeCounts::new(&findings.sampled),
        }
    }
}

impl WholeCounts {
    fn new(counts: &MoveCounts) -> Self {
        Self {
            moves: whole(counts.moves),
            marks: each_whole(&counts.marks),
            mistakes: whole(counts.mistakes),
            moves_by_stage: each_whole(&counts.moves_by_stage),
            mistakes_by_stage: each_whole(&counts.mistakes_by_stage),
            mistakes_by_cause: each_whole(&counts.mistakes_by_cause),
            won_endings: whole(counts.won_endings),
            won_endings_let_go: whole(counts.won_endings_let_go),
        }
    }
}

fn whole(count: f64) -> u64 {
    count.round() as u64
}

fn each_whole<Kind: Copy + Ord>(counts: &BTreeMap<Kind, f64>) -> BTreeMap<Kind, u64> {
    counts.iter().map(|(&kind, &count)| (kind, whole(count))).collect()
}

impl<'a> TellingOutput<'a> {
    fn new(telling: TellingPosition<'a>, analysis: &Analysis, folder: &Path) -> Self {
        let TellingPosition { review, point, judged } = telling;
        Self {
            game: review.game.number,
            ply: point.ply,
            player: review.player(),
            fen: telling.fen(),
            made: telling.made().into(),
            best: &judged.best,
            before: judged.before,
            after: judged.after,
            decided: review.turn_at(point.ply),
            cause: judged.cause,
            term: telling.term_to_blame().map(|(term, _)| term.into()),
            outlooks: point.outlooks.as_ref(),
            deeper: &judged.deeper,
            command: repeating_command(&telling, analysis, folder),
        }
    }
}
