//! Finds changes that are made to a copy and then thrown away. Rhai passes arrays by value, which
//! surprises whoever comes from Java or Python.

use crate::api::{Builtin, Change, General};
use crate::error::Fault;
use crate::syntax::{self, Call, Expr, Function, FunctionId, LocalId, LoopKind, Node, Tree};

pub fn find(tree: &Tree) -> Vec<Fault> {
    let all_uses: Vec<ParameterUses> =
        tree.functions.iter().map(|function| ParameterUses::of(tree, function)).collect();
    let is_ignored = |id| all_uses.iter().any(|uses| uses.ignored.contains(&id));
    let mut found = Vec::new();
    for (id, uses) in all_uses.iter().enumerate() {
        let is_for_nothing = is_ignored(id) && !has_effects(uses.function);
        let lost = |parameter| uses.lost_change(parameter, is_for_nothing);
        found.extend((0..uses.function.parameters).filter_map(lost));
        found.extend(
            uses.function.body.descendants().filter_map(|expr| uses.changed_constant(expr)),
        );
    }
    found
}

/// Whether calling it can be of use without its result.
fn has_effects(function: &Function) -> bool {
    let mut builtins = function.body.descendants().flat_map(Expr::calls).filter_map(Call::builtin);
    function.changes_this() || builtins.any(|it| it.logs() || it == Builtin::General(General::Term))
}

/// What one function does with its parameters, in the order written.
struct ParameterUses<'a> {
    tree: &'a Tree,
    function: &'a Function,
    /// Each change in place, with the earliest step that can follow it.
    changes: Vec<(LocalId, &'a Expr, usize)>,
    /// For each parameter, the last step that uses it for anything but changing it.
    last_use: Vec<Option<usize>>,
    /// The functions that it calls without using their results.
    ignored: Vec<FunctionId>,
    step: usize,
    /// The first step of the outermost loop or closure around this place.
    repeats_from: Option<usize>,
    /// The parameter whose change this place is a part of.
    changing: Option<LocalId>,
}

impl<'a> ParameterUses<'a> {
    fn of(tree: &'a Tree, function: &'a Function) -> Self {
        let mut uses = Self {
            tree,
            function,
            changes: Vec::new(),
            last_use: vec![None; function.parameters],
            ignored: Vec::new(),
            step: 0,
            repeats_from: None,
            changing: None,
        };
        uses.visit(&function.body, true);
        uses
    }

    /// `is_used` says whether anything wants the expression's value.
    fn visit(&mut self, expr: &'a Expr, is_used: bool) {
        self.step += 1;
        if !is_used {
            self.ignored.extend(expr.calls().last().and_then(Call::own));
        }
        let named = expr.closure().into_iter().flat_map(|closure| closure.captures.iter().copied());
        for id in named.chain(expr.local()).filter(|&id| Some(id) != self.changing) {
            self.last_use.get_mut(id).into_iter().for_each(|last| *last = Some(self.step));
        }
        let Some(id) = self.changed_parameter(expr, is_used) else {
            return self.visit_parts(expr, is_used);
        };
        let outer = self.changing.replace(id);
        self.visit_parts(expr, is_used);
        self.changing = outer;
        self.changes.push((id, expr, self.repeats_from.unwrap_or(self.step)));
    }

    fn visit_parts(&mut self, expr: &'a Expr, is_used: bool) {
        let (parts, outer) = (expr.children(), self.repeats_from);
        for (place, part) in parts.iter().enumerate() {
            let is_last = place + 1 == parts.len();
            let (is_used, repeats) = match &expr.node {
                Node::Block(_) => (is_used && is_last, false),
                Node::If { .. } => (is_used || place == 0, false),
                Node::Try { .. } => (is_used, false),
                Node::Loop { kind, .. } => {
                    (!is_last, is_last || !matches!(kind, LoopKind::For { .. }))
                }
                node => (true, matches!(node, Node::Closure(_))),
            };
            self.repeats_from = self.repeats_from.or(repeats.then_some(self.step));
            self.visit(part, is_used);
        }
        self.repeats_from = outer;
    }

    /// The parameter that `expr` changes in place, unless that is for the sake of a value.
    fn changed_parameter(&self, expr: &Expr, is_used: bool) -> Option<LocalId> {
        let id = expr.changes(self.tree, &self.function.locals)?.local()?;
        let is_in_place = match &expr.node {
            Node::Assign { target, operator, value } if target.local().is_some() => {
                operator.is_some() && matches!(value.node, Node::Array(_))
            }
            _ => !is_used || !expr.calls().any(|call| self.gives_a_value(call)),
        };
        (id < self.function.parameters && is_in_place).then_some(id)
    }

    fn gives_a_value(&self, call: &Call) -> bool {
        let takes_out = matches!(
            call.builtin(),
            Some(Builtin::Change(Change::Pop | Change::Shift | Change::Remove))
        );
        let ends_in_a_value = |own: FunctionId| {
            let last = self.tree.functions[own].body.children().pop();
            last.is_some_and(|last| {
                last.may_change().is_none() && !matches!(last.node, Node::Loop { .. })
            })
        };
        takes_out || call.own().is_some_and(ends_in_a_value)
    }

    /// `is_for_nothing` if a caller gets nothing at all from the function.
    fn lost_change(&self, parameter: LocalId, is_for_nothing: bool) -> Option<Fault> {
        let &(_, change, next) = self.changes.iter().find(|change| change.0 == parameter)?;
        let is_used = self.last_use[parameter].is_some_and(|last| last > next);
        let (name, variable) =
            (syntax::plain(&self.function.name), &self.function.locals[parameter].name);
        (is_for_nothing || !is_used).then(|| {
            let message = format!("`{name}` changes its own copy of `{variable}`, and the change is thrown away");
            Fault::new(change.may_change().map_or(change.at, |(root, _)| root.at), message).with_help(format!(
                "arrays and maps are passed by value: return it, and write `{variable} = {name}(...)`, \
                 or change `this` and call `{variable}.{name}(...)`"
            ))
        })
    }

    fn changed_constant(&self, expr: &Expr) -> Option<Fault> {
        let changed = expr.changes(self.tree, &self.function.locals)?;
        let Node::Constant(name) = &changed.node else { return None };
        let name = syntax::plain(name);
        let message =
            format!("this changes a copy of the constant `{name}`, and the change is thrown away");
        Some(
            Fault::new(changed.at, message)
                .with_help(format!("keep the copy: `let copy = {name};`")),
        )
    }
}
