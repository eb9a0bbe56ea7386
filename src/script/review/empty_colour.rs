//! Finds where a value depends on the colour of an empty square.
//!
//! In the Java environment a square keeps the `white` of the last piece that stood on it, so such
//! a script's value depends on the moves that led to the position. Each position is tried as it
//! is, and again with some of its empty squares white. A read that changes nothing is no mistake.

use plylab_common::text::Diagnostic;
use plylab_engine::board::{Side, Squares, Word};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rhai::Position as Place;

use crate::error::Fault;
use crate::interpreter::{CallProfile, Question, StaleColours};
use crate::syntax::{Access, Node};
use crate::{Heuristic, Script, positions};

const MOST_WARNINGS: usize = 5;
const SEED: u64 = 1;

/// How hard to look.
#[derive(Clone, Copy)]
pub enum Thoroughness {
    /// Enough for a read that most positions make.
    Brief,
    Full,
}

impl Thoroughness {
    /// The search ends after so many positions, or so many operations. Those are counted and not
    /// timed, so that every machine gives a record the same warnings.
    fn budget(self) -> (usize, u64) {
        match self {
            Self::Brief => (60, 150_000),
            Self::Full => (2_000, 4_000_000),
        }
    }
}

/// A warning for each line whose read of an empty square's `white` has changed a value.
pub fn empty_colour_warnings(heuristic: &Heuristic, thoroughness: Thoroughness) -> Vec<Diagnostic> {
    if !reads_colours(heuristic.script()) {
        return Vec::new();
    }
    let (rules, mut rng) = (heuristic.rules(), ChaCha8Rng::seed_from_u64(SEED));
    let mut finder = Finder { heuristic, work: 0, culprits: Vec::new(), warnings: Vec::new() };
    let (count, operations) = thoroughness.budget();
    for (position, ply) in positions::from_all_phases(rules, count, SEED) {
        if finder.work > operations || finder.warnings.len() >= MOST_WARNINGS {
            break;
        }
        let empty = rules.geometry().playable() ^ position.occupied();
        let share = rng.random_range(0.2..=1.0);
        let stale = empty.squares().filter(|_| rng.random_bool(share)).collect();
        let side = Side::from_top(rng.random());
        finder.examine(&Question { position, ply, side, step: None }, stale);
    }
    finder.warnings.sort_by_key(Diagnostic::line);
    finder.warnings
}

fn reads_colours(script: &Script) -> bool {
    let is_white = |access: &Access| matches!(access, Access::Field(name, _) if name == "white");
    let mut exprs = script.tree().functions.iter().flat_map(|function| function.body.descendants());
    exprs.any(|expr| match &expr.node {
        Node::Chain(_, links) => links.iter().any(|link| is_white(&link.access)),
        _ => false,
    })
}

struct Finder<'a> {
    heuristic: &'a Heuristic,
    work: u64,
    /// The reads that have been blamed. They are not tried again.
    culprits: Vec<Place>,
    warnings: Vec<Diagnostic>,
}

impl Finder<'_> {
    fn trial(
        &mut self,
        question: &Question,
        squares: Squares,
        readers: &[Place],
    ) -> Option<CallProfile> {
        let stale = StaleColours { squares, readers: readers.to_vec() };
        let trial = self.heuristic.interpreter().trial(question, &stale).ok()?;
        self.work += trial.work;
        Some(trial)
    }

    fn examine(&mut self, question: &Question, squares: Squares) -> Option<()> {
        let usual = self.trial(question, squares, &[])?;
        // A stale colour can lead to further reads, which must see stale colours too.
        let (mut suspects, mut stale) = (Vec::new(), None);
        let mut found = usual.readers;
        loop {
            found.retain(|reader| !suspects.contains(reader) && !self.culprits.contains(reader));
            if found.is_empty() {
                break;
            }
            suspects.extend(found);
            let trial = self.trial(question, squares, &suspects)?;
            (stale, found) = (Some(trial.value), trial.readers);
        }
        if stale? == usual.value {
            return None;
        }
        // Each read without which the value still changes is cleared.
        for suspect in suspects.clone() {
            let others: Vec<_> = suspects.iter().copied().filter(|&it| it != suspect).collect();
            if !others.is_empty() && self.trial(question, squares, &others)?.value != usual.value {
                suspects = others;
            }
        }
        suspects.into_iter().for_each(|culprit| self.blame(culprit));
        Some(())
    }

    fn blame(&mut self, reader: Place) {
        self.culprits.push(reader);
        let source = self.heuristic.script().source();
        let help = if source.is_java() && self.heuristic.rules().properties().has_java_environment {
            "test `empty` first: here it is never `white`, but in the Java environment a square \
             keeps its last piece's colour, so the values there differ"
        } else {
            "test `empty` first: an empty square is not `white`, so it passes for the bottom side's"
        };
        let message = "this reads the colour of an empty square, and the value depends on it";
        let warning = Fault::new(reader, message).with_help(help).against(source).into_warning();
        let is_same_line =
            |known: &Diagnostic| (&known.file, known.line()) == (&warning.file, warning.line());
        if !self.warnings.iter().any(is_same_line) {
            self.warnings.push(warning);
        }
    }
}
