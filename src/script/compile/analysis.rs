//! What type inference and lowering both need to know of a script before they start.

use std::collections::HashSet;

use super::heap::Kind;
use super::subject::{Mode, Subject};
use super::usage::{self, Usage};
use crate::api::{self, Builtin};
use crate::syntax::{Expr, Name, Tree};
use crate::weights;

/// A shorter row of a ragged or mixed table is put in the heap, where its bounds can be seen.
const SHORTEST_VIEWED_ROW: usize = 256;

pub struct Analysis<'a> {
    pub subject: &'a Subject<'a>,
    pub tree: &'a Tree,
    /// For each function and constant, in the order of [`Tree::all`].
    pub usages: Vec<Usage>,
    /// The fewest numbers with which a row of a ragged or mixed table is read in place.
    pub shortest_viewed_row: usize,
    /// The constants that depend on weights being learnt, and so are worked out at each use.
    recomputed: HashSet<Name>,
}

/// A function of the script that the engine calls.
pub struct EntryPoint {
    pub source: usize,
    pub arguments: &'static [Kind],
    /// Whether an error gives an infinity, so that another heuristic's value can stand in.
    pub catches_errors: bool,
}

impl<'a> Analysis<'a> {
    pub fn of(subject: &'a Subject<'a>) -> Self {
        let tree = subject.script.tree();
        let recomputed = match subject.mode {
            Mode::Play { .. } => HashSet::new(),
            Mode::Gradients => weights::dependants(tree),
        };
        let mut calls = tree.all().flat_map(|it| it.body.descendants()).flat_map(Expr::calls);
        let has_layers = calls.any(|call| matches!(call.builtin(), Some(Builtin::Layers(_))));
        // Any row may be a layer's table, as in `const LAYERS = [HIDDEN, OUTPUT]`.
        let shortest_viewed_row = if has_layers { 1 } else { SHORTEST_VIEWED_ROW };
        Self { subject, tree, usages: usage::of_all(tree), shortest_viewed_row, recomputed }
    }

    /// `evaluatePosition`, and then `rateMove` if the script has it.
    pub fn entry_points(&self) -> impl Iterator<Item = EntryPoint> {
        let entry_point = |name, arguments: &'static [Kind], catches_errors| {
            let source = self.tree.function(name, arguments.len())?;
            Some(EntryPoint { source, arguments, catches_errors })
        };
        let falls_back = self.subject.mode == Mode::Play { falls_back: true };
        let evaluate = entry_point(api::EVALUATE, &[Kind::Board], falls_back);
        evaluate.into_iter().chain(entry_point(api::RATE_MOVE, &[Kind::Board, Kind::Step], false))
    }

    /// The definition to call for a constant's value, if it must be worked out at each use.
    pub fn recomputed_constant(&self, name: &Name) -> Option<usize> {
        self.recomputed.get(name)?;
        let place = self.tree.constants.iter().position(|constant| constant.name == *name)?;
        Some(self.tree.functions.len() + place)
    }
}
