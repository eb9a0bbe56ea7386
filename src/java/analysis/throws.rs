//! Which exceptions can reach each `catch`.
//!
//! Rhai's `catch` takes every error. That is right when one handler takes all that the body can
//! throw, as it mostly does. Otherwise the code beneath must throw each exception by its name.

use std::collections::{BTreeMap, BTreeSet};

use super::effects::DataFlow;
use super::ranges::Ranges;
use crate::exception::Exception;
use crate::program::Program;
use crate::tree::{Catch, Kind, Node};

/// What becomes of an exception that some code throws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Handling {
    #[default]
    Uncaught,
    Caught,
    /// It depends on the exception's class.
    ByClass,
}

/// What the body of one `try` can throw.
pub struct Caught {
    /// For each `catch`, the exceptions that reach it.
    pub by_catch: Vec<Vec<Exception>>,
    pub handling: Handling,
}

impl Caught {
    fn new(thrown: &BTreeSet<Exception>, catches: &[Catch]) -> Self {
        let mut by_catch = vec![Vec::new(); catches.len()];
        for &exception in thrown {
            let takes_it = |catch: &Catch| catch.classes.iter().any(|&class| exception.is_a(class));
            if let Some(first) = catches.iter().position(takes_it) {
                by_catch[first].push(exception);
            }
        }
        let one_takes_all = by_catch.iter().any(|reaching| reaching.len() == thrown.len());
        Self {
            by_catch,
            handling: if one_takes_all { Handling::Caught } else { Handling::ByClass },
        }
    }
}

pub struct Throws {
    /// By the id of each `try`.
    pub tries: BTreeMap<usize, Caught>,
    /// For each function, the most that any `try` around a call of it needs.
    pub handling: Vec<Handling>,
}

impl Throws {
    pub fn new(flow: &DataFlow, ranges: &Ranges) -> Self {
        let program = flow.program;
        let thrown_in = |body: &Node| -> BTreeSet<Exception> {
            body.descendants().flat_map(|node| thrown_by(node, program, ranges)).collect()
        };
        let by_function: Vec<_> =
            program.functions.iter().map(|function| thrown_in(&function.body)).collect();
        let mut tries = BTreeMap::new();
        let mut handling = vec![Handling::Uncaught; program.functions.len()];
        for node in program.all_nodes() {
            let Kind::Try { body, catches } = &node.kind else { continue };
            let (effects, mut thrown) = (flow.effects(body), thrown_in(body));
            thrown.extend(effects.calls().flat_map(|function| &by_function[function]));
            let caught = Caught::new(&thrown, catches);
            for function in effects.calls() {
                handling[function] = handling[function].max(caught.handling);
            }
            tries.insert(node.id, caught);
        }
        Self { tries, handling }
    }
}

/// The exceptions that `node` itself can throw, apart from its children and the functions it calls.
fn thrown_by(node: &Node, program: &Program, ranges: &Ranges) -> Vec<Exception> {
    let types = &program.types;
    let dereferenced = match &node.kind {
        Kind::Method { object: value, .. }
        | Kind::NonNull(value)
        | Kind::ForEach { collection: value, .. } => Some(&**value),
        _ => node.container(),
    };
    let null = dereferenced.filter(|value| types.may_be_null(value.ty)).map(|_| Exception::NULL);
    let other = match &node.kind {
        Kind::Index { array, .. } if types.is_array(array.ty) => Some(Exception::ARRAY_INDEX),
        Kind::Index { .. } => Some(Exception::LIST_INDEX),
        Kind::ForEach { collection, .. } if !types.is_array(collection.ty) => {
            Some(Exception::MODIFICATION)
        }
        Kind::Binary { operator, right, .. } if operator.divides() && node.ty.is_integer() => {
            ranges.of(right).has(0.0).then_some(Exception::ARITHMETIC)
        }
        Kind::NewArray { lengths, .. } => lengths
            .iter()
            .any(|length| ranges.of(length).low < 0.0)
            .then_some(Exception::NEGATIVE_SIZE),
        Kind::Throw { exception, .. } => Some(*exception),
        _ => None,
    };
    null.into_iter().chain(other).collect()
}
