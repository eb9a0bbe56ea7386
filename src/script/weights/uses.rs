//! Where a script declares its weights, and which of its parts use them.

use std::collections::HashSet;

use crate::api::{Builtin, EVALUATE, General};
use crate::error::Fault;
use crate::syntax::{Call, Expr, Function, Name, Node, Tree};

fn declares(call: &Call) -> bool {
    call.builtin() == Some(Builtin::General(General::Weights))
}

impl Tree {
    /// The constants that are set to `weights(...)`.
    pub fn weights(&self) -> impl Iterator<Item = &Function> {
        self.constants.iter().filter(|constant| constant.is_weights())
    }
}

impl Function {
    /// For a constant.
    pub fn is_weights(&self) -> bool {
        matches!(&self.body.node, Node::Call(call) if declares(call))
    }
}

/// A table is filed under its constant's name, so it must have one.
pub fn check_placement(tree: &Tree) -> Result<(), Fault> {
    let in_constants = tree
        .constants
        .iter()
        .flat_map(|constant| constant.body.descendants().skip(usize::from(constant.is_weights())));
    let in_functions = tree.functions.iter().flat_map(|function| function.body.descendants());
    match in_constants.chain(in_functions).flat_map(Expr::calls).find(|call| declares(call)) {
        Some(call) => Err(Fault::new(
            call.at,
            "`weights(...)` must be the whole value of a top-level constant",
        )
        .with_help("write `const NAME = weights(...);` at the top, and use `NAME` here")),
        None => Ok(()),
    }
}

/// The constants that `start` names, itself or through any function or constant.
fn reached<'t>(tree: &'t Tree, start: &'t Function) -> HashSet<&'t Name> {
    let (mut constants, mut functions, mut waiting) = (HashSet::new(), HashSet::new(), vec![start]);
    while let Some(next) = waiting.pop() {
        for expr in next.body.descendants() {
            let operator = match &expr.node {
                Node::Constant(name) if constants.insert(name) => {
                    waiting.extend(tree.constant(name));
                    None
                }
                Node::Operator(call) => Some(call),
                _ => None,
            };
            let called = expr.calls().chain(operator).filter_map(Call::own);
            waiting.extend(called.filter(|&id| functions.insert(id)).map(|id| &tree.functions[id]));
        }
    }
    constants
}

/// Whether `evaluatePosition` can come to read a constant.
pub fn is_used(tree: &Tree, constant: &Name) -> bool {
    let entry = tree.function(EVALUATE, 1).expect("checked on loading");
    reached(tree, &tree.functions[entry]).contains(constant)
}

/// The constants that are worked out from weights.
pub fn dependants(tree: &Tree) -> HashSet<Name> {
    let depends = |constant: &&Function| {
        let reached = reached(tree, constant);
        !constant.is_weights() && tree.weights().any(|table| reached.contains(&table.name))
    };
    tree.constants.iter().filter(depends).map(|constant| constant.name.clone()).collect()
}
