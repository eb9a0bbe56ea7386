//! Finds the parts of a sum that a stray `;` has cut off. Rhai takes `let score = a; + b;` as two
//! statements, and quietly throws the second one's value away.

use crate::api::{Builtin, General};
use crate::error::Fault;
use crate::source::Source;
use crate::syntax::{Call, Expr, Function, Node, Tree};

const CUT_OFF: &str = "this starts a new statement, so it is not part of the sum before it";
const CUT_OFF_HELP: &str = "remove the `;` that ends the sum too early";
const DROPPED: &str = "this value is thrown away, so it does not count in the result";
const DROPPED_HELP: &str =
    "if it is part of a sum, remove the `;` after it, or write `score += ...`";
const DROPPED_BRANCH_HELP: &str = "a statement that starts with `if`, `switch` or `{` ends at its \
                                   last `}`: put it in round brackets, or write `score += ...`";

pub fn find(tree: &Tree, source: &Source) -> Vec<Fault> {
    let finder = Finder { tree, source };
    let mut found = Vec::new();
    for function in tree.all() {
        for expr in function.body.descendants() {
            match &expr.node {
                Node::Block(statements) => found.extend(finder.in_block(statements, function)),
                Node::Loop { body, .. } => found.extend(finder.dropped(body)),
                _ => {}
            }
        }
    }
    found.sort_by_key(|fault| fault.at);
    found.dedup_by_key(|fault| fault.at);
    found
}

struct Finder<'a> {
    tree: &'a Tree,
    source: &'a Source,
}

impl Finder<'_> {
    fn in_block(&self, statements: &[Expr], function: &Function) -> Vec<Fault> {
        let Some((last, earlier)) = statements.split_last() else { return Vec::new() };
        let mut found: Vec<_> = earlier.iter().filter_map(|it| self.dropped(it)).collect();
        // The last statement gives the block's value, and then what comes before it is lost.
        if let Some(previous) = earlier.last()
            && self.dropped(previous).is_none()
            && self.continues(previous, last, function)
        {
            found.push(Fault::new(leftmost(last).at, CUT_OFF).with_help(CUT_OFF_HELP));
        }
        found
    }

    /// The warning for a statement whose value nothing uses, if that value is all that it is for.
    fn dropped(&self, statement: &Expr) -> Option<Fault> {
        let value = results(statement).into_iter().find(|result| self.is_for_its_value(result))?;
        let is_branch = !std::ptr::eq(value, statement);
        let (message, help) = match self.sign(value) {
            Some(_) if !(is_branch && matches!(value.node, Node::Literal(_))) => {
                (CUT_OFF, CUT_OFF_HELP)
            }
            _ if is_branch => (DROPPED, DROPPED_BRANCH_HELP),
            _ => (DROPPED, DROPPED_HELP),
        };
        Some(Fault::new(leftmost(value).at, message).with_help(help))
    }

    /// Whether a block's last statement was meant as more of the one before. A `-` alone does not
    /// show that, since `let x = 1; -x` is sound.
    fn continues(&self, previous: &Expr, last: &Expr, function: &Function) -> bool {
        let is_wasted = || match previous.node {
            Node::Return(_) => true,
            Node::Let(local, _) => function.body.descendants().all(|it| it.local() != Some(local)),
            _ => false,
        };
        match self.sign(last) {
            // The place of an assignment is that of its `+=`.
            _ if matches!(last.node, Node::Assign { .. }) => false,
            Some('+') if !matches!(last.node, Node::Literal(_)) => true,
            Some(_) => is_wasted(),
            None => false,
        }
    }

    /// The `+` or `-` that a statement starts with. The tree has lost one that is before a number.
    fn sign(&self, statement: &Expr) -> Option<char> {
        let (file, span) = self.source.locate(leftmost(statement).at);
        let (before, after) = file.text.split_at_checked(span?.start)?;
        let neighbours =
            [before.trim_end_matches([' ', '\t']).chars().last(), after.chars().next()];
        neighbours.into_iter().flatten().find(|c| ['+', '-'].contains(c))
    }

    fn is_for_its_value(&self, expr: &Expr) -> bool {
        if let Node::Call(call) = &expr.node
            && let Some(own) = call.own()
        {
            return only_calculates(&self.tree.functions[own]);
        }
        is_calculation(expr)
    }
}

/// The expressions that can give a block, an `if` or a `switch` its value.
fn results(expr: &Expr) -> Vec<&Expr> {
    let mut results = Vec::new();
    let mut waiting = vec![expr];
    while let Some(expr) = waiting.pop() {
        match &expr.node {
            Node::Block(statements) => waiting.extend(statements.last()),
            Node::If { then, otherwise, .. } => waiting.extend([&**otherwise, &**then]),
            Node::Switch(switch) => waiting.extend(switch.arms.iter().rev().map(|arm| &arm.body)),
            _ => results.push(expr),
        }
    }
    results
}

/// The part of an expression that is written first.
fn leftmost(mut expr: &Expr) -> &Expr {
    loop {
        expr = match &expr.node {
            Node::Operator(call) if call.arguments.len() == 2 => &call.arguments[0],
            Node::Chain(root, _) => root,
            _ => return expr,
        };
    }
}

fn is_calculation(expr: &Expr) -> bool {
    match &expr.node {
        Node::Literal(value) => value.is_int() || value.is_float(),
        Node::Local(_) | Node::Constant(_) | Node::Operator(_) => true,
        Node::Call(_) | Node::Chain(..) => expr.calls().all(only_gives_a_value),
        _ => false,
    }
}

fn only_gives_a_value(call: &Call) -> bool {
    let is_pure = |builtin| match builtin {
        Builtin::Change(_) | Builtin::Each(_) | Builtin::Call => false,
        Builtin::General(general) => general == General::Term,
        _ => true,
    };
    call.own().is_none() && call.builtin().is_some_and(is_pure)
}

/// Whether a function ends in a value, and shows no other purpose: to log, check or change something.
fn only_calculates(function: &Function) -> bool {
    let has_purpose = |expr: &Expr| {
        matches!(expr.node, Node::Throw(_))
            || expr.calls().filter_map(Call::builtin).any(Builtin::logs)
    };
    let ends_in_a_value = |result: &Expr| match &result.node {
        Node::Return(value) => is_calculation(value),
        _ => is_calculation(result),
    };
    results(&function.body).into_iter().any(ends_in_a_value)
        && !function.body.descendants().any(has_purpose)
        && !function.locals[..function.parameters].iter().any(|parameter| parameter.changed)
}
