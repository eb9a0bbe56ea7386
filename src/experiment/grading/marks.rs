//! Every student's mark, worked out from a finished record.

use anyhow::{Result, ensure};
use plylab_common::text::grouped;

use super::judging::Judging;
use super::reasons::{self, MarkReason};
use super::result::{FailedCalls, Opponent, OpponentResult};
use crate::record::{EntryStatus, GAMES_FILE, Grading, Manifest, Record, StudentRecord};
use crate::stats::{PassTest, PassVerdict};

#[derive(Clone, Debug)]
pub struct Marks {
    pub opponents: Vec<Opponent>,
    /// In the order of [`Grading::students`].
    pub rows: Vec<StudentMarks>,
    /// How the verdicts were reached, and how often they are wrong, in sentences.
    pub rule: String,
}

#[derive(Clone, Debug)]
pub struct StudentMarks {
    pub student: StudentRecord,
    /// `None` if it is [withheld](EntryStatus::Withheld).
    pub mark: Option<f64>,
    /// Whether a person should look at it.
    pub is_borderline: bool,
    /// One for each opponent, or none if the student has no entry that plays.
    pub results: Vec<OpponentResult>,
    pub calls: FailedCalls,
    /// Why the mark is zero or borderline, and what went wrong. They name no other student.
    pub reasons: Vec<String>,
}

impl Marks {
    /// There are none unless the record is of a whole class, and every verdict is in.
    pub fn read(record: &Record) -> Result<Option<Self>> {
        let manifest = &record.manifest;
        let Some(grading) = manifest.grading().filter(|_| manifest.shard.is_none()) else {
            return Ok(None);
        };
        let Some(results) = read_results(record, grading)? else { return Ok(None) };
        let opponents: Vec<_> = (manifest.names().into_iter().zip(&grading.targets))
            .map(|(name, it)| Opponent { name: name.into(), pass: it.pass, marks: it.marks })
            .collect();
        let by_entry: Vec<_> = results.chunks(opponents.len()).collect();
        let row = |student: &StudentRecord| {
            let results = student.player().map(|player| by_entry[player - opponents.len()]);
            StudentMarks::new(student, results.unwrap_or_default(), &opponents, manifest)
        };
        let rows = grading.students.iter().map(row).collect();
        Ok(Some(Self { opponents, rows, rule: rule(grading, manifest) }))
    }

    pub fn out_of(&self) -> f64 {
        total(self.opponents.iter().map(|opponent| opponent.marks))
    }

    /// The marks of all who have one.
    pub fn given(&self) -> impl Iterator<Item = f64> {
        self.rows.iter().filter_map(|row| row.mark)
    }

    pub fn mean(&self) -> f64 {
        self.given().sum::<f64>() / self.given().count().max(1) as f64
    }
}

/// By pairing.
fn read_results(record: &Record, grading: &Grading) -> Result<Option<Vec<OpponentResult>>> {
    let mut judging = Judging::new(grading, &record.manifest);
    for game in record.games()? {
        let game = game?;
        ensure!(
            !Judging::is_void(&game),
            "{} gives game {} as an opponent's forfeit, which can earn no mark; delete that row, \
             and grade again",
            record.folder.join(GAMES_FILE).display(),
            game.fixture.game
        );
        judging.enter(&game);
    }
    let result = |(pairing, [opponent, _]): (usize, [usize; 2])| {
        let (verdict, pairs) = judging.verdict(pairing)?;
        Some(OpponentResult::new(verdict, pairs, grading.targets[opponent]))
    };
    let results = record.manifest.pairings().into_iter().enumerate().map(result);
    let Some(mut results) = results.collect::<Option<Vec<_>>>() else { return Ok(None) };
    for game in record.games()? {
        let game = game?;
        if judging.needs(&game.fixture) {
            results[game.fixture.pairing].add(game);
        }
    }
    Ok(Some(results))
}

impl StudentMarks {
    fn new(
        student: &StudentRecord,
        results: &[OpponentResult],
        opponents: &[Opponent],
        manifest: &Manifest,
    ) -> Self {
        let mut results = results.to_vec();
        let calls = results.iter().map(|it| it.calls).fold(Default::default(), FailedCalls::plus);
        let reasons = match &student.status {
            EntryStatus::Withheld => {
                vec![MarkReason::plain("No entry was found, and no mark is given.")]
            }
            EntryStatus::NothingSent => vec![MarkReason::plain("Nothing was handed in.")],
            EntryStatus::Broken { why, .. } => vec![reasons::broken(why)],
            EntryStatus::Plays { .. } if calls.share() == 1.0 => {
                // The games were the example's, so they earn nothing.
                results.iter_mut().for_each(|it| (it.verdict, it.mark) = (PassVerdict::Fail, 0.0));
                vec![MarkReason::plain("Every call failed, so the example played in its place.")]
            }
            EntryStatus::Plays { player } => {
                let player = &manifest.variants[0].players[*player];
                reasons::of_games(&results, opponents, calls, player)
            }
        };
        let earned = total(results.iter().map(|result| result.mark));
        Self {
            student: student.clone(),
            mark: (student.status != EntryStatus::Withheld).then_some(earned),
            is_borderline: reasons.iter().any(|reason| reason.makes_borderline),
            results,
            calls,
            reasons: reasons.into_iter().map(|reason| reason.sentence).collect(),
        }
    }

    /// What was earned against the opponent at this place, unless the mark is withheld.
    pub fn mark_against(&self, opponent: usize) -> Option<f64> {
        self.mark.map(|_| self.results.get(opponent).map_or(0.0, |result| result.mark))
    }

    /// All that the instructor should know of this row.
    pub fn note(&self) -> String {
        let StudentRecord { notes, private_notes, .. } = &self.student;
        [&self.reasons[..], notes, private_notes].concat().join(" ")
    }
}

/// Rounded, so that 0.1 and 0.2 make 0.3.
pub fn total(marks: impl Iterator<Item = f64>) -> f64 {
    (marks.sum::<f64>() * 1e6).round() / 1e6 + 0.0
}

fn rule(grading: &Grading, manifest: &Manifest) -> String {
    let (first, most) = (grouped(grading.first_games), grouped(manifest.games));
    let more = match grading.first_games < manifest.games {
        true => format!(
            ", and more, up to {most}, until it can be told whether it passes. If that cannot be told"
        ),
        false => ". If those cannot tell whether it passes".to_owned(),
    };
    let mut rule = format!(
        "An entry plays {first} games against each opponent{more}, its score decides, and the \
         mark is borderline. Any other verdict is wrong at most 1 time in \
         {}, even for an entry at the very pass score; in simulations of 100 to 1,000 games, it \
         was wrong at most {}% of the time.",
        PassTest::ODDS,
        PassTest::SIMULATED_ERROR_PERCENT
    );
    if grading.targets.iter().any(|target| target.pass == 1.0) {
        rule += &format!(" A pass score of 100% asks instead for a win in all {most} games.");
    }
    rule
}
