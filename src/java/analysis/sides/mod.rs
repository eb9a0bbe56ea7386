//! Finds the side that each term counts for, so that its total is positive where it favours
//! `getColor()`.
//!
//! A statement does not show that by itself. In `theirs += 5`, the 5 counts against us only because
//! the method ends with `return ours - theirs`. So [`trace`] follows each number to the result, and
//! gives its sign in terms of a few facts. A term's [`Side`] is the simplest test that agrees.

mod cases;
mod facts;
mod locations;
mod safety;
mod trace;
mod uses;

use std::collections::{BTreeMap, BTreeSet};

use facts::Facts;
use uses::Uses;

pub use cases::{Fact, Side};

use crate::analysis::{Analysis, Effect, Root};
use crate::tree::{FunctionId, Kind, Node, TermId};
use crate::types::Type;

#[derive(Default)]
pub struct Sides<'a> {
    /// By the id of each term's node, and of each call of a method that is `told`.
    pub by_node: BTreeMap<usize, Side>,
    /// The methods that need one more parameter, for [`Fact::Caller`].
    pub told: BTreeSet<FunctionId>,
    /// The expression of each [`Fact::Test`].
    pub tests: Vec<&'a Node>,
    /// The terms whose side is only a guess.
    pub unsure: BTreeSet<TermId>,
}

impl<'a> Sides<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        let program = analysis.flow.program;
        let played: BTreeSet<_> =
            analysis.flow.summaries[program.entry].calls().chain([program.entry]).collect();
        let mut facts = Facts::new(analysis);
        let uses = trace::trace(analysis, &mut facts, &played);
        let mut solver = Solver {
            analysis,
            facts,
            uses,
            played,
            callers: BTreeMap::new(),
            sides: Self::default(),
        };
        for (id, function) in program.functions.iter().enumerate() {
            for node in function.body.descendants() {
                let Kind::Term { term, is_subtracted, .. } = node.kind else { continue };
                let as_written = Side { is_white: is_subtracted, ..Side::of(Fact::Colour) };
                let Solution { side, is_sure } = solver.solve(id, node, as_written);
                solver.sides.by_node.insert(node.id, side);
                solver.sides.unsure.extend((!is_sure).then_some(term));
            }
        }
        Self { tests: solver.facts.tests.iter().map(|test| test.0).collect(), ..solver.sides }
    }
}

#[derive(Clone)]
struct Solution {
    side: Side,
    is_sure: bool,
}

/// A call, with the method that makes it.
type Call<'a> = (FunctionId, &'a Node);

struct Solver<'a> {
    analysis: &'a Analysis<'a>,
    facts: Facts<'a>,
    uses: BTreeMap<usize, Uses>,
    /// The methods that `evaluatePosition` can reach.
    played: BTreeSet<FunctionId>,
    /// How each method can tell [`Fact::Caller`].
    callers: BTreeMap<FunctionId, Solution>,
    sides: Sides<'a>,
}

impl<'a> Solver<'a> {
    /// The side that the value of `site`, in `function`, counts for.
    fn solve(&mut self, function: FunctionId, site: &Node, guess: Side) -> Solution {
        let body = &self.analysis.flow.program.functions[function].body;
        let is_usable = |fact: Fact| match fact {
            Fact::Test(at) => safety::is_safe_at(self.analysis, self.facts.tests[at].0, body, site),
            _ => true,
        };
        let fitted =
            self.uses.get(&site.id).and_then(|uses| Side::fitting(&uses.cases(), is_usable));
        let Some(mut side) = fitted else { return Solution { side: guess, is_sure: false } };
        if !side.facts.remove(&Fact::Caller) {
            return Solution { side, is_sure: true };
        }
        let caller = self.caller(function);
        Solution { side: side.xor(&caller.side), ..caller }
    }

    /// The side that the result of `function` counts for, as the function itself can test it.
    fn caller(&mut self, function: FunctionId) -> Solution {
        let program = self.analysis.flow.program;
        if function == program.entry {
            return Solution { side: Side::of(Fact::Colour), is_sure: true };
        } else if let Some(known) = self.callers.get(&function) {
            return known.clone();
        }
        // A recursive call passes on what its method was told.
        self.callers.insert(function, Solution { side: Side::of(Fact::Caller), is_sure: true });
        let calls = self.calls_of(function);
        let each = |&(caller, call): &Call| match trace::gives_a_number(program, function) {
            true => self.solve(caller, call, Side::of(Fact::Colour)),
            false => self.caller(caller),
        };
        let solutions: Vec<_> = calls.iter().map(each).collect();
        let is_sure = solutions.iter().all(|solution| solution.is_sure);
        let sides: Vec<_> = solutions.into_iter().map(|solution| solution.side).collect();
        let side = common(sides.iter().cloned().map(Some))
            .or_else(|| self.side_by_parameter(function, &calls, &sides))
            .unwrap_or_else(|| {
                self.sides.told.insert(function);
                self.sides.by_node.extend(calls.iter().map(|(_, call)| call.id).zip(sides));
                Side::of(Fact::Caller)
            });
        self.callers.insert(function, Solution { side: side.clone(), is_sure });
        Solution { side, is_sure }
    }

    fn calls_of(&self, callee: FunctionId) -> Vec<Call<'a>> {
        let program = self.analysis.flow.program;
        let nodes =
            |&id: &FunctionId| program.functions[id].body.descendants().map(move |it| (id, it));
        let is_call = |(_, node): &Call| match node.kind {
            Kind::Call { function, .. } => function == callee,
            _ => false,
        };
        self.played.iter().flat_map(nodes).filter(is_call).collect()
    }

    /// The side in terms of a parameter that tells it in every call, as `white` does in
    /// `count(board, getColor()) - count(board, !getColor())`.
    fn side_by_parameter(
        &mut self,
        function: FunctionId,
        calls: &[Call<'a>],
        sides: &[Side],
    ) -> Option<Side> {
        let flow = &self.analysis.flow;
        let mut parameters = flow.program.functions[function].parameters.iter().enumerate();
        parameters.find_map(|(place, &parameter)| {
            let is_assigned = flow.summaries[function].has(Effect::Assigns(Root::Local(parameter)));
            if flow.program.locals[parameter].ty != Type::Bool || is_assigned {
                return None;
            }
            let rests = calls.iter().zip(sides).map(|(&(_, call), side)| {
                let argument = self.facts.truth(call.children()[place]);
                Some(side.xor(&Side::fitting(&argument, |_| true)?))
            });
            Some(common(rests)?.xor(&Side::of(Fact::Local(parameter))))
        })
    }
}

/// The side that all are, if it is one that any method can test.
fn common(mut sides: impl Iterator<Item = Option<Side>>) -> Option<Side> {
    let first = sides.next()??;
    let is_global = first.facts.iter().all(|&fact| fact == Fact::Colour);
    (is_global && sides.all(|side| side.as_ref() == Some(&first))).then_some(first)
}
