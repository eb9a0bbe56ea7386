//! The match that closes `tune`, `train` and `advise`, and whether it goes against a new version.

use std::fmt;

use plylab_common::text::counted;

use crate::summary::Summary;

/// A version is rejected if its share of failed calls, or of forfeited games, is this much above
/// the original's. A rare failure that both have may strike only one of them, by chance.
const MORE_FAILURES: f64 = 0.01;

/// Why a new version does not replace the original.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    Unchanged,
    Fails,
    Lost,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unchanged => "the games supported no change",
            Self::Fails => "the new version fails more often than the original",
            Self::Lost => "the new version scored less than the original",
        })
    }
}

impl Summary {
    /// What these games have against the player at `new`, if anything. A tie is not against it.
    pub fn rejection(&self, new: usize, original: usize) -> Option<Rejection> {
        let results = self.variants.first()?.between(new, original)?;
        let players = &self.manifest.variants[0].players;
        let forfeited = results.faults.map(|faults| faults.games() as f64 / results.games() as f64);
        let failed =
            [new, original].map(|player| self.failures[player].calls.failed_share().unwrap_or(0.0));
        if players[new].is_copy_of(&players[original]) {
            Some(Rejection::Unchanged)
        } else if [forfeited, failed].iter().any(|[new, original]| new - original > MORE_FAILURES) {
            Some(Rejection::Fails)
        } else {
            (results.losses > results.wins).then_some(Rejection::Lost)
        }
    }
}

/// Such as "Nothing better was found: the new version scored less than the original".
pub fn nothing_better(summary: &Summary, new: usize, original: usize) -> String {
    match summary.rejection(new, original) {
        Some(why) => format!("Nothing better was found: {why}"),
        None => "Nothing better was found".into(),
    }
}

/// What became of the one new version that some `work` made, whose `numbers` these are.
pub struct Closing<'a> {
    pub work: &'a str,
    pub numbers: &'a str,
    pub best_round: Option<u64>,
    pub kept_original: bool,
}

impl Closing<'_> {
    /// These follow `done`, which says what the work did, except that bad news comes first.
    pub fn sentences(&self, summary: &Summary, done: String) -> Vec<String> {
        let Self { work, numbers, .. } = self;
        let kept = self.kept_original.then(|| {
            let file = &summary.manifest.variants[0].players[0].who;
            format!("{}, so {file} has the original's {numbers}.", nothing_better(summary, 0, 1))
        });
        let earlier = self.best_round.filter(|_| !self.kept_original).map(|round| {
            format!("The {numbers} of round {round} beat the last round's, and took their place.")
        });
        let verdict = summary.variants.first().and_then(|variant| variant.verdict([0, 1]));
        let played = verdict.map(|verdict| {
            let openings = counted(verdict.results.pairs(), "opening");
            let verdict = verdict.sentences([summary.name(0), summary.name(1)]);
            format!("The result played the original on {openings} that {work} never saw. {verdict}")
        });
        [kept, Some(done), earlier, played].into_iter().flatten().collect()
    }
}
