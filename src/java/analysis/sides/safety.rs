//! Whether a test that the author makes later can be made at a term too, with no risk of throwing.

use crate::analysis::Analysis;
use crate::operations::{Builtin, Method};
use crate::tree::{Kind, Node};

/// `site` is in `body`, and the variables of `test` are in scope there.
pub fn is_safe_at(analysis: &Analysis, test: &Node, body: &Node, site: &Node) -> bool {
    let has_no_first_value = |local| body.contains(&Kind::Let { local, value: None });
    let may_be_unset = |node: &Node| match node.kind {
        Kind::Local(local) => !node.ty.is_primitive() && has_no_first_value(local),
        _ => false,
    };
    !test.descendants().any(may_be_unset)
        && is_safe(analysis, test, &run_before(analysis, body, site))
}

/// `done` has expressions that are known not to throw.
fn is_safe(analysis: &Analysis, node: &Node, done: &[&Node]) -> bool {
    let program = analysis.flow.program;
    let cannot_throw = match node.kind {
        Kind::Call { function, .. } => {
            program.functions[function].body.descendants().all(|it| cannot_throw(analysis, it))
        }
        _ => cannot_throw(analysis, node),
    };
    let is_done = !node.contains(&Kind::OldValue) && done.contains(&node);
    is_done || cannot_throw && node.children().into_iter().all(|it| is_safe(analysis, it, done))
}

/// Apart from its children.
fn cannot_throw(analysis: &Analysis, node: &Node) -> bool {
    let is_there = |value: &Node| !analysis.flow.program.types.may_be_null(value.ty);
    match &node.kind {
        Kind::Binary { operator, .. } => !operator.divides(),
        Kind::NonNull(object)
        | Kind::Field { object, .. }
        | Kind::Method {
            method: Method::Piece(_) | Method::Grid | Method::MovesWhite,
            object,
            ..
        } => is_there(object),
        Kind::Local(_)
        | Kind::Static(_)
        | Kind::Builtin { function: Builtin::Colour, .. }
        | Kind::Convert(_)
        | Kind::Negate(_)
        | Kind::Not(_)
        | Kind::And { .. }
        | Kind::Or { .. }
        | Kind::Compare { .. }
        | Kind::Conditional { .. }
        | Kind::Block(_)
        | Kind::If { .. }
        | Kind::Return(_) => true,
        _ => node.is_literal(),
    }
}

/// The expressions that have surely been worked out on the way to `site`, and are still the same.
fn run_before<'p>(analysis: &Analysis, body: &'p Node, site: &Node) -> Vec<&'p Node> {
    let (mut done, mut outer) = (Vec::new(), body);
    let leads_there = |node: &&Node| node.descendants().any(|part| part.id == site.id);
    while let Some(inner) = outer.children().into_iter().find(leads_there) {
        let mut run = Vec::new();
        match &outer.kind {
            Kind::Block(statements) => {
                let earlier = statements.iter().take_while(|statement| statement.id != inner.id);
                earlier.for_each(|statement| surely_run(statement, None, &mut run));
            }
            Kind::If { condition, then, .. } if inner.id != condition.id => {
                surely_run(condition, Some(inner.id == then.id), &mut run);
            }
            _ => {}
        }
        if !run.is_empty() {
            let changes = analysis.flow.effects(outer);
            done.extend(
                run.into_iter().filter(|it| !changes.may_change(&analysis.flow.effects(it))),
            );
        }
        outer = inner;
    }
    done
}

/// Adds the indexings and calls that have run, if `node` has ended with this `outcome`.
fn surely_run<'p>(node: &'p Node, outcome: Option<bool>, run: &mut Vec<&'p Node>) {
    match (&node.kind, outcome) {
        (Kind::And { left, right }, Some(true)) | (Kind::Or { left, right }, Some(false)) => {
            surely_run(left, outcome, run);
            surely_run(right, outcome, run);
        }
        (Kind::And { left, .. } | Kind::Or { left, .. }, _) => surely_run(left, None, run),
        (Kind::Not(inner), _) => surely_run(inner, outcome.map(|holds| !holds), run),
        (Kind::If { condition, then, .. }, _) => {
            surely_run(condition, (!then.completes()).then_some(false), run);
        }
        (Kind::Conditional { condition, .. }, _) => surely_run(condition, None, run),
        (Kind::Switch { .. } | Kind::Try { .. } | Kind::Labelled { .. }, _) => {}
        _ if node.loop_label().is_some() => {}
        _ => {
            run.extend(matches!(node.kind, Kind::Index { .. } | Kind::Call { .. }).then_some(node));
            node.children().into_iter().for_each(|child| surely_run(child, None, run));
        }
    }
}
