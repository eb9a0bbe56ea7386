//! Finds the variables that change, and refuses a change that Rhai could not make.

use std::collections::HashSet;

use super::hints;
use super::tree::{Call, Callee, Expr, Function, FunctionId, Local, LocalId, Name, Node, Tree};
use crate::api::{Builtin, Each};
use crate::error::Fault;

impl Call {
    /// Whether this call, as a method, changes its object, in a function with these `locals`.
    pub fn changes_object(&self, tree: &Tree, locals: &[Local]) -> bool {
        self.may_change_object().is_some_and(|condition| condition.holds(tree, locals))
    }

    /// When this call, as a method, changes its object.
    pub fn may_change_object(&self) -> Option<Condition> {
        match self.callee {
            Callee::Builtin(builtin) if builtin.changes_object() => Some(Condition::Always),
            Callee::Builtin(Builtin::Each(Each::ForEach) | Builtin::Call) => {
                self.closure()?.this.map(Condition::Closure)
            }
            _ => self.own().map(Condition::Method),
        }
    }
}

/// When something is changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Always,
    /// If this function changes its `this`.
    Method(FunctionId),
    /// If a closure changes this local, which is its `this`.
    Closure(LocalId),
}

impl Condition {
    /// `locals` are those of the function that the change is in.
    pub fn holds(self, tree: &Tree, locals: &[Local]) -> bool {
        match self {
            Self::Always => true,
            Self::Method(function) => tree.functions[function].changes_this(),
            Self::Closure(this) => locals[this].changed,
        }
    }
}

impl Expr {
    /// What this expression itself may assign to or change in place.
    pub fn may_change(&self) -> Option<(&Expr, Condition)> {
        match &self.node {
            Node::Assign { target, .. } => match &target.node {
                Node::Chain(root, _) => Some((root, Condition::Always)),
                _ => Some((target, Condition::Always)),
            },
            Node::Call(call) if call.builtin().is_some_and(Builtin::changes_object) => {
                Some((call.arguments.first()?, Condition::Always))
            }
            // Only the first method acts on the root; later ones act on its result.
            Node::Chain(root, _) => Some((root, self.calls().next()?.may_change_object()?)),
            _ => None,
        }
    }

    /// What it does change, in a function with these `locals`. A closure that it only names may
    /// change any of its [`Closure::captures`] besides.
    pub fn changes(&self, tree: &Tree, locals: &[Local]) -> Option<&Expr> {
        self.may_change().filter(|(_, when)| when.holds(tree, locals)).map(|(changed, _)| changed)
    }
}

/// `variables` are the top-level constants that were declared with `let`.
pub fn mark(tree: &mut Tree, variables: &[Name]) -> Result<(), Fault> {
    let all = tree.functions.iter().chain(&tree.constants).enumerate();
    let mut undecided: Vec<(usize, LocalId, Condition)> = all
        .flat_map(|(place, function)| {
            let changes = function.body.descendants().filter_map(Expr::may_change);
            changes
                .filter_map(move |(changed, condition)| Some((place, changed.local()?, condition)))
        })
        .collect();
    // A method changes its object if it changes `this`, perhaps by calling another such method.
    loop {
        let before = undecided.len();
        undecided.retain(|&(place, local, condition)| {
            let function = tree.functions.iter().chain(&tree.constants).nth(place);
            let holds = function.is_some_and(|function| condition.holds(tree, &function.locals));
            let function = tree.functions.iter_mut().chain(&mut tree.constants).nth(place);
            function.into_iter().for_each(|function| function.locals[local].changed |= holds);
            !holds
        });
        if undecided.len() == before {
            break;
        }
    }
    tree.all().try_for_each(|function| check(tree, function, variables))
}

fn check(tree: &Tree, function: &Function, variables: &[Name]) -> Result<(), Fault> {
    let closures = function.body.descendants().filter_map(Expr::closure);
    let captured: HashSet<LocalId> = closures.flat_map(|c| c.captures.iter().copied()).collect();
    for expr in function.body.descendants() {
        expr.calls().try_for_each(|call| check_this(call, function))?;
        let Some((changed, condition)) = expr.may_change() else { continue };
        if !condition.holds(tree, &function.locals) {
            continue;
        }
        match (&changed.node, &expr.node) {
            (Node::Constant(name), _) if variables.contains(name) => {
                return Err(hints::keeps_no_state(name, changed.at));
            }
            // The script's own method runs on a copy of a top-level constant.
            (Node::Constant(_), _) if matches!(condition, Condition::Method(_)) => {}
            (Node::Constant(name), _) => return Err(hints::constant_changed(name, changed.at)),
            (&Node::Local(id), _) if function.locals[id].constant => {
                return Err(hints::constant_changed(&function.locals[id].name, changed.at));
            }
            (Node::Local(id), Node::Call(call)) if captured.contains(id) => {
                let (variable, name) = (&function.locals[*id].name, &call.name);
                let message =
                    format!("`{name}` would change a copy of `{variable}`, as a closure uses it");
                return Err(Fault::new(call.at, message)
                    .with_help(format!("write `{variable}.{name}(...)`")));
            }
            (Node::Block(copy), _) => check_copy(copy, expr, function)?,
            _ => {}
        }
    }
    Ok(())
}

/// The reader copies a chain's root where a closure in the chain uses it, and a change would be lost.
fn check_copy(copy: &[Expr], chain: &Expr, function: &Function) -> Result<(), Fault> {
    let ([root], Some(changer)) = (copy, chain.calls().next()) else { return Ok(()) };
    let Some(id) = root.local().filter(|&id| chain.calls().any(|call| call.captures(id))) else {
        return Ok(());
    };
    let (variable, name) = (&function.locals[id].name, &changer.name);
    Err(Fault::new(root.at, format!("a closure cannot use `{variable}` while `{name}` changes it"))
        .with_help(format!("give the closure a copy: `let copy = {variable};`")))
}

fn check_this(call: &Call, function: &Function) -> Result<(), Fault> {
    let only_reads = matches!(call.builtin(), Some(Builtin::Each(each)) if each != Each::ForEach);
    match call.closure() {
        Some(closure)
            if only_reads && closure.this.is_some_and(|id| function.locals[id].changed) =>
        {
            Err(Fault::new(
                closure.at,
                format!("the closure of `{}` cannot change `this`", call.name),
            )
            .with_help("only `for_each` changes an array's items in place"))
        }
        _ => Ok(()),
    }
}
