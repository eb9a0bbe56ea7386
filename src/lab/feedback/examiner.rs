//! Runs `check` on one entry, and has the judge go through a few of its losses.

use std::path::Path;

use anyhow::{Result, ensure};
use plylab_common::text::Diagnostic;
use plylab_engine::rules::Rules;
use plylab_experiment::Runner;
use plylab_experiment::record::{GameRecord, Record};
use plylab_learning::analysis::{self, Judge, PlayedScript};
use plylab_play::{Keys, Searcher};
use plylab_report::feedback::{CheckFindings, Examination, OwnGames, own_command, own_file};
use plylab_script::{Backend, Number, review, until};

use super::submission::{GradedEntry, JUDGE_NODES};
use crate::archive::stored_searcher;
use crate::judge::JudgeChoice;
use crate::{Conditions, Event, Lab, Stopped};

/// Finding the causes of a game's mistakes takes some thirty times what the script's own searches
/// took in it. So a game in which those took longer than this is judged without causes.
const MOST_SEARCH_MS: f64 = 10.0;

pub struct EntryExaminer<'a> {
    lab: &'a Lab<'a>,
    record: &'a Record,
    rules: Rules,
    /// With its name, as on a command line.
    judge: Option<(Judge, String)>,
}

impl<'a> EntryExaminer<'a> {
    /// A judge is prepared only if there is a runner for it.
    pub fn new(lab: &'a Lab<'a>, record: &'a Record, runner: Option<&Runner>) -> Result<Self> {
        let rules = record.manifest.variants[0].rules;
        // Endgame tables would be built anew on each student's machine, and take longer than this.
        let endgames = Some(Number::Int(0)).filter(|_| rules.properties().has_endgame_tables);
        let keys = Keys { nodes: Some(JUDGE_NODES), endgames, ..Keys::default() };
        let conditions = &Conditions { keys, ..Conditions::default() };
        let choice = JudgeChoice { given: None, strongest: 0, conditions };
        let prepare = |runner| {
            let name = choice.spec(&rules, lab)?.who.to_string();
            anyhow::Ok((choice.prepare(rules, runner, lab)?, name))
        };
        let judge = match runner.map(prepare).transpose() {
            Err(error) if !error.is::<Stopped>() => {
                lab.listener.warn(&format!("no loss can be analysed: {error:#}"));
                None
            }
            judge => judge?,
        };
        Ok(Self { lab, record, rules, judge })
    }

    /// Gives nothing, with a warning, if the folder's copy of the script cannot be used.
    pub fn examine(&self, submission: &GradedEntry<'_>) -> Result<Option<Examination>> {
        let interrupt = &self.lab.interrupt;
        ensure!(!interrupt.is_raised(), Stopped);
        let script = submission.player.filter(|player| player.script.is_some());
        let load =
            |player| stored_searcher(self.record, player, self.rules, Backend::Auto, self.lab);
        let searcher = match script.map(load).transpose() {
            Ok(loaded) => loaded.map(|(searcher, _)| searcher),
            Err(why) => {
                let student = &submission.row.student.name;
                self.lab
                    .listener
                    .warn(&format!("the feedback of {student} has no analysis: {why:#}"));
                return Ok(None);
            }
        };
        let file = own_file(&submission.row.student);
        let checked = searcher.as_ref().map(|it| until(interrupt, || self.check(it, file)));
        let mut found = Examination { checked, ..Examination::default() };
        if let Some((judge, name)) = &self.judge {
            found.judge.clone_from(name);
            for (game, stored) in &submission.losses {
                let script = searcher.as_ref().and_then(|it| played(it, game, submission.games));
                let (side, judges) = (OwnGames::side(game), (judge, script.as_ref()));
                found.reviews.push(analysis::review(stored, side, judges, interrupt)?);
                self.lab.listener.hear(Event::Analysed);
            }
        }
        // An interrupt makes a script's calls fail, which would pass for its own errors.
        ensure!(!interrupt.is_raised(), Stopped);
        Ok(Some(found))
    }

    fn check(&self, searcher: &Searcher, file: &str) -> CheckFindings {
        let found = review(&searcher.heuristic, self.rules.start(), self.record.manifest.seed);
        let copy = searcher.heuristic.script().source().label();
        // The copy lies in the instructor's folder, under the student's name.
        let as_own = |mut diagnostic: Diagnostic| {
            diagnostic.message = diagnostic.message.replace(copy, file);
            if let Some(text) = &mut diagnostic.file {
                let name =
                    Path::new(&*text.label).file_name().unwrap_or_default().to_string_lossy();
                text.label = if *text.label == *copy { file.into() } else { (&*name).into() };
            }
            if let Some(position) = &mut diagnostic.position {
                position.command =
                    own_command(&["check", file, "--fen", &position.fen], &self.rules);
            }
            diagnostic.to_string()
        };
        let shown = |all: &[Diagnostic]| all.iter().flat_map(Diagnostic::all).map(as_own).collect();
        // A call that fails is an error to its author, though the example's value stands in for it.
        let (recovered, warnings): (Vec<_>, Vec<_>) =
            found.warnings.into_iter().partition(|warning| warning.position.is_some());
        CheckFindings {
            positions: found.positions as u64,
            failed: found.failed as u64,
            errors: shown(&[found.failures, recovered].concat()),
            warnings: shown(&warnings),
        }
    }
}

/// The script as it played a game, unless it is too slow to search that game again.
fn played(searcher: &Searcher, game: &GameRecord, all: &OwnGames) -> Option<PlayedScript> {
    let cost = |game: &GameRecord| game.costs[OwnGames::side(game).index()];
    // A busy machine slows some games, so the pace is that of the quickest.
    let paces =
        all.0.iter().map(cost).filter_map(|it| Some(it.ms / it.nodes.filter(|&n| n > 0)? as f64));
    let (ms_a_node, nodes) = (paces.min_by(f64::total_cmp)?, cost(game).nodes?);
    let moves = u64::from(game.plies - game.opening_plies).div_ceil(2);
    (ms_a_node * nodes as f64 <= MOST_SEARCH_MS)
        .then(|| PlayedScript::new(searcher.clone(), String::new(), nodes / moves.max(1)))
}
