//! Finds the static fields that in Java would carry a value from one call to the next.
//!
//! Those are the fields that a call changes, and may read before it has set them. A loop is taken
//! to run, and an array to be set once any item of it has been.

use std::collections::{BTreeMap, BTreeSet};

use super::effects::{Flow, Root};
use crate::problem::{Problem, Span};
use crate::tree::*;

/// What some code does, given nothing of what ran before it.
#[derive(Clone, Default)]
struct Usage {
    /// The first node that reads each variable before it is set.
    unset: BTreeMap<Root, Span>,
    set: BTreeSet<Root>,
}

pub fn warnings(flow: &Flow) -> Vec<Problem> {
    let program = flow.program;
    let mut walk = Walk { flow, functions: vec![None; program.functions.len()] };
    let (usage, summary) = (walk.function(program.entry), &flow.summaries[program.entry]);
    let warning = |(&root, &span)| {
        let Root::Static(id) = root else { return None };
        let Static { name, ty, .. } = &program.statics[id];
        let inside = std::iter::successors(Some(*ty), |&ty| program.types.item(ty));
        let mut holders = inside.filter_map(|ty| flow.pool(ty)).map(Root::Pool).chain([root]);
        let message = format!(
            "in Java `{name}` would keep its value from the call before; here every call starts afresh"
        );
        let help = "set it at the start of `evaluatePosition`, so that the value depends on the position alone";
        holders
            .any(|holder| summary.writes(holder))
            .then(|| Problem::new(span, message).with_help(help))
    };
    let lists: BTreeSet<_> =
        program.functions.iter().flat_map(|function| lists_in(&function.body)).collect();
    let unset = usage.unset.iter().filter(|(root, _)| !lists.contains(root));
    unset.filter_map(warning).collect::<BTreeSet<_>>().into_iter().collect()
}

struct Walk<'f, 'p> {
    flow: &'f Flow<'p>,
    functions: Vec<Option<Usage>>,
}

/// The variable at the start of a place such as `table[i].count`.
fn variable(place: &Node) -> Option<Root> {
    match place.op {
        Op::Local(id) => Some(Root::Local(id)),
        Op::Static(id) => Some(Root::Static(id)),
        _ => variable(place.container()?),
    }
}

impl Walk<'_, '_> {
    fn function(&mut self, id: FunctionId) -> Usage {
        if self.functions[id].is_none() {
            // What a recursive call does is being found already.
            self.functions[id] = Some(Usage::default());
            let mut usage = Usage::default();
            self.walk(&self.flow.program.functions[id].body, &mut usage);
            self.functions[id] = Some(usage);
        }
        self.functions[id].clone().unwrap_or_default()
    }

    fn walk(&mut self, node: &Node, usage: &mut Usage) {
        match (&node.op, &node.parts[..]) {
            (Op::Local(_) | Op::Static(_), _) => {
                for root in variable(node).into_iter().filter(|root| !usage.set.contains(root)) {
                    usage.unset.entry(root).or_insert(node.span);
                }
            }
            (Op::Native(Native::Length), [array]) if self.flow.program.types.is_array(array.ty) => {
            }
            (Op::Assign { .. }, [place, value]) if !value.reads_old() => {
                self.indexes(place, usage);
                self.walk(value, usage);
                usage.set.extend(variable(place));
            }
            (Op::Native(Native::Clear), [list]) => usage.set.extend(variable(list)),
            (Op::If | Op::Choose | Op::Switch | Op::And | Op::Or, [test, branches @ ..]) => {
                self.walk(test, usage);
                self.branches(branches, usage);
            }
            (&Op::Call(function), arguments) => self.call(function, arguments, usage),
            (_, parts) => parts.iter().for_each(|part| self.walk(part, usage)),
        }
    }

    fn indexes(&mut self, place: &Node, usage: &mut Usage) {
        let path = std::iter::successors(Some(place), |place| place.container());
        path.filter_map(|step| step.parts.get(1)).for_each(|index| self.walk(index, usage));
    }

    fn branches(&mut self, branches: &[Node], usage: &mut Usage) {
        let (before, mut after) = (usage.set.clone(), Vec::new());

        for branch in branches {
            usage.set.clone_from(&before);
            self.walk(branch, usage);
            after.extend(branch.completes().then(|| usage.set.clone()));
        }
        after.extend((branches.len() == 1).then(|| before.clone()));
        usage.set = after.into_iter().reduce(|all, more| &all & &more).unwrap_or(before);
    }

    fn call(&mut self, function: FunctionId, arguments: &[Node], usage: &mut Usage) {
        let (callee, mut filled) = (self.function(function), Vec::new());
        for (argument, &parameter) in
            arguments.iter().zip(&self.flow.program.functions[function].parameters)
        {
            let parameter = Root::Local(parameter);
            if !argument.ty.is_primitive()
                && callee.set.contains(&parameter)
                && !callee.unset.contains_key(&parameter)
            {
                filled.extend(variable(argument));
            } else {
                self.walk(argument, usage);
            }
        }
        let is_static = |root: &Root| matches!(root, Root::Static(_));
        for (root, span) in callee.unset {
            if is_static(&root) && !usage.set.contains(&root) {
                usage.unset.entry(root).or_insert(span);
            }
        }
        usage.set.extend(callee.set.into_iter().filter(is_static).chain(filled));
    }
}

/// The arrays that `code` fills as lists, at a count that it raises: old items there are not read.
fn lists_in(code: &Node) -> Vec<Root> {
    let assignments = || code.descendants().filter(|node| matches!(node.op, Op::Assign { .. }));
    let loops = code.descendants().filter(|node| matches!(node.op, Op::For(_)));
    let updates: BTreeSet<_> =
        loops.flat_map(|node| &node.parts[3].parts).map(|update| update.id).collect();
    let steps =
        assignments().filter(|node| node.parts[1].reads_old() && !updates.contains(&node.id));
    let counts: Vec<_> =
        steps.map(|node| &node.parts[0]).filter(|count| count.parts.is_empty()).collect();
    let is_listed = |store: &&Node| {
        let place = &store.parts[0];
        !store.parts[1].reads_old()
            && !place.parts.is_empty()
            && counts.iter().any(|count| place.contains(&count.op))
    };
    assignments().filter(is_listed).filter_map(|store| variable(&store.parts[0])).collect()
}
