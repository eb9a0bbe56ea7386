//! Which exceptions can reach each `catch`.
//!
//! Rhai's `catch` takes every error. That is right when one handler takes all that the body can
//! throw, as it mostly does. Otherwise the code beneath must throw each exception by its name.

use std::collections::{BTreeMap, BTreeSet};

use super::effects::Flow;
use super::ranges::Ranges;
use crate::exception::Exception;
use crate::tree::*;

/// What becomes of an exception that some code throws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Handling {
    #[default]
    Uncaught,
    Caught,
    /// It depends on the exception's class.
    ByClass,
}

pub struct Throws {
    /// For each `try`, by its node, the exceptions of its body.
    thrown: BTreeMap<usize, BTreeSet<Exception>>,
    /// For each function, the most that any `try` around a call of it needs.
    pub handling: Vec<Handling>,
}

impl Throws {
    pub fn new(flow: &Flow, ranges: &Ranges) -> Self {
        let program = flow.program;
        let own = |body: &Node| -> BTreeSet<Exception> {
            body.descendants().flat_map(|node| thrown_by(node, program, ranges)).flatten().collect()
        };
        let by_function: Vec<_> =
            program.functions.iter().map(|function| own(&function.body)).collect();
        let handling = vec![Handling::Uncaught; program.functions.len()];
        let mut throws = Self { thrown: BTreeMap::new(), handling };
        for node in program.all_nodes().filter(|node| node.op == Op::Try) {
            let (effects, mut thrown) = (flow.effects(&node.parts[0]), own(&node.parts[0]));
            thrown.extend(effects.calls().flat_map(|function| &by_function[function]));
            throws.thrown.insert(node.id, thrown);
            for function in effects.calls() {
                throws.handling[function] = throws.handling[function].max(throws.of(node));
            }
        }
        throws
    }

    /// What the handler at `place` of a `try` can be given, or with none, what no handler takes.
    pub fn reaching(&self, node: &Node, place: Option<usize>) -> Vec<Exception> {
        let handler = |exception: Exception| {
            node.parts.iter().position(|part| match &part.op {
                Op::Catch(classes, _) => classes.iter().any(|&class| exception.is_a(class)),
                _ => false,
            })
        };
        self.thrown[&node.id].iter().copied().filter(|&thrown| handler(thrown) == place).collect()
    }

    /// Of a `try`.
    pub fn of(&self, node: &Node) -> Handling {
        let takes_all =
            |place| self.reaching(node, Some(place)).len() == self.thrown[&node.id].len();
        if (1..node.parts.len()).any(takes_all) { Handling::Caught } else { Handling::ByClass }
    }
}

fn thrown_by(node: &Node, program: &Program, ranges: &Ranges) -> [Option<Exception>; 2] {
    let (types, first) = (&program.types, node.parts.first());
    let is_followed = node.container().or(node.asked()).is_some()
        || matches!(node.op, Op::NonNull | Op::Each(..));
    let is_null = is_followed && first.is_some_and(|first| types.may_be_null(first.ty));
    let other = match (&node.op, &node.parts[..]) {
        (Op::Index, [array, _]) if types.is_array(array.ty) => Some(Exception::ARRAY_INDEX),
        (Op::Index, _) => Some(Exception::LIST_INDEX),
        (Op::Each(..), [list, _]) if !types.is_array(list.ty) => Some(Exception::MODIFICATION),
        (Op::Binary(operator), [_, divisor]) if operator.divides() && node.ty.is_integer() => {
            ranges.of(divisor).has(0.0).then_some(Exception::ARITHMETIC)
        }
        (Op::NewArray, [lengths @ .., _]) => lengths
            .iter()
            .any(|length| ranges.of(length).low < 0.0)
            .then_some(Exception::NEGATIVE_SIZE),
        (&Op::Throw(exception), _) => Some(exception),
        _ => None,
    };
    [is_null.then_some(Exception::NULL), other]
}
