//! Finds the names of a script's terms without running it.

use std::collections::{BTreeSet, HashSet};

use super::tree::{Call, Callee, Expr, Function, FunctionId, Node, Tree};
use crate::api::{self, Builtin, General};

/// A function, and which of its arguments becomes the name of a term.
type Naming = (Callee, usize);

/// What to make of a name that is picked from a constant array or map.
#[derive(Clone, Copy, PartialEq)]
enum Picked {
    AnyOfItsStrings,
    Unknown,
}

/// Every string that may name a term.
pub fn term_names(tree: &Tree) -> Vec<String> {
    names_in(tree, 0..tree.functions.len(), Picked::AnyOfItsStrings)
}

/// The names that are spelt out in `evaluatePosition`, and in the functions that it can reach.
pub fn evaluated_term_names(tree: &Tree) -> Vec<String> {
    let (mut reached, mut waiting) =
        (BTreeSet::new(), Vec::from_iter(tree.function(api::EVALUATE, 1)));
    while let Some(id) = waiting.pop() {
        if reached.insert(id) {
            let calls = tree.functions[id].body.descendants().flat_map(Expr::calls);
            waiting.extend(calls.filter_map(Call::own));
        }
    }
    names_in(tree, reached.into_iter(), Picked::Unknown)
}

fn names_in(
    tree: &Tree,
    functions: impl Iterator<Item = FunctionId>,
    picked: Picked,
) -> Vec<String> {
    let mut namings = vec![(Callee::Builtin(Builtin::General(General::Term)), 0)];
    // A function that passes a parameter on as a name takes names too.
    loop {
        let passed_on = tree.functions.iter().enumerate().flat_map(|(own, function)| {
            name_arguments(function, &namings).filter_map(move |argument| match argument.node {
                Node::Local(id) if id < function.parameters => Some((Callee::Own(own), id)),
                _ => None,
            })
        });
        let new = passed_on.into_iter().find(|naming| !namings.contains(naming));
        let Some(new) = new else { break };
        namings.push(new);
    }
    let arguments = functions.flat_map(|id| name_arguments(&tree.functions[id], &namings));
    let mut seen = HashSet::new();
    let names = arguments.flat_map(|argument| possible_strings(tree, argument, picked));
    names.filter(|name| seen.insert(name.clone())).collect()
}

fn name_arguments<'a>(
    function: &'a Function,
    namings: &[Naming],
) -> impl Iterator<Item = &'a Expr> {
    function.body.descendants().flat_map(Expr::calls).flat_map(move |call| {
        let called = namings.iter().filter(|naming| naming.0 == call.callee);
        called.filter_map(|naming| call.arguments.get(naming.1))
    })
}

/// The string literals that an expression can yield, as far as its form shows.
fn possible_strings(tree: &Tree, expr: &Expr, picked: Picked) -> Vec<String> {
    let literal = |expr: &Expr| match &expr.node {
        Node::Literal(value) if value.is_string() => Some(value.to_string()),
        _ => None,
    };
    let within: Vec<&Expr> = match &expr.node {
        Node::Constant(name) if picked == Picked::Unknown => {
            return tree.constant(name).and_then(|it| literal(&it.body)).into_iter().collect();
        }
        Node::Constant(name) => {
            let parts = tree.constant(name).into_iter().flat_map(|c| c.body.descendants());
            return parts.filter_map(literal).collect();
        }
        Node::Chain(root, _) if matches!(root.node, Node::Constant(_)) => vec![root],
        Node::Block(statements) => statements.last().into_iter().collect(),
        Node::If { then, otherwise, .. } => vec![then, otherwise],
        Node::Switch(switch) => switch.arms.iter().map(|arm| &arm.body).collect(),
        _ => return literal(expr).into_iter().collect(),
    };
    within.into_iter().flat_map(|expr| possible_strings(tree, expr, picked)).collect()
}
