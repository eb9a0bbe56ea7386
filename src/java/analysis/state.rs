//! The static state of a heuristic: what each call builds afresh, and where a call changes it.

use std::collections::BTreeSet;

use super::Analysis;
use super::effects::{DataFlow, Effect, Root};
use super::liveness::live_on_entry;
use super::statics::Storage;
use crate::operations::{Method, Operator};
use crate::port::{PersistentStatic, RebuiltStatic};
use crate::program::{Program, Role};
use crate::tree::{Kind, Node, StaticId};
use crate::types::{Mark, Shape, Type};

impl Analysis<'_> {
    /// The fields of the record that each call starts with.
    fn record_fields(&self) -> impl Iterator<Item = StaticId> {
        let storage = &self.statics.storage;
        (0..storage.len()).filter(|&id| storage[id] == Storage::State)
    }

    /// The largest come first.
    pub fn rebuilt_statics(&self) -> Vec<RebuiltStatic> {
        let program = self.flow.program;
        let describe = |id: StaticId| RebuiltStatic {
            name: program.statics[id].name.clone(),
            span: program.statics[id].span,
            values: self.ranges.size_of_static(program, id),
        };
        let mut rebuilt: Vec<_> = self.record_fields().map(describe).collect();
        rebuilt.sort_by(|one, other| other.values.total_cmp(&one.values));
        rebuilt
    }

    /// The state that one call can change and a later one can read. `key` gives the name of a
    /// static field or a pool in the record.
    pub fn persistent_statics(&self, key: impl Fn(Root) -> String) -> Vec<PersistentStatic> {
        let (flow, program) = (&self.flow, self.flow.program);
        let (mut written, mut pools) = (Vec::new(), Vec::new());
        for id in live_on_entry(flow) {
            let field = &program.statics[id];
            let inside = types_inside(program, field.ty);
            let describe = |root: Root| {
                let writes = writes(flow, root);
                // A pool also holds objects that have nothing to do with this field.
                let rank = |write: &&&Node| (!write.contains(&Kind::Static(id)), write.span);
                Some(PersistentStatic {
                    key: key(root),
                    name: field.name.clone(),
                    declaration: field.span,
                    write: writes.iter().min_by_key(rank)?.span,
                    is_counter: field.ty.is_integer() && writes.iter().all(|write| is_step(write)),
                    holds_board: inside.iter().any(|&ty| {
                        program.types.shape(ty) == Some(Shape::Board)
                            || program.types.has(ty, Mark::Board)
                    }),
                })
            };
            written.extend(describe(Root::Static(id)));
            let regions = inside.iter().filter_map(|&ty| flow.pool(ty));
            pools.extend(regions.filter_map(|region| describe(Root::Pool(region))));
        }
        let mut seen = BTreeSet::new();
        written.extend(pools.into_iter().filter(|pool| seen.insert(pool.key.clone())));
        written
    }

    /// The persistent static fields, if each is a number or an array of them whose shape no call
    /// changes, and if a read of an erased number is sure to end the call.
    pub fn erasable_statics(&self) -> Option<Vec<StaticId>> {
        let (flow, program) = (&self.flow, self.flow.program);
        let (summary, types) = (&flow.summaries[program.entry], &program.types);
        let functions = summary.calls().chain([program.entry]);
        let played: Vec<_> =
            functions.flat_map(|id| program.functions[id].body.descendants()).collect();
        let could_miss_a_read = |node: &&Node| match &node.kind {
            Kind::Try { .. } => true,
            Kind::Method { method: Method::Length | Method::Sort, .. } => false,
            Kind::Method { object, .. } => types.is_array(object.ty),
            _ => false,
        };
        let keeps_its_rows = |array: Type| {
            let is_it = |changed: &Node| types.region(changed.ty) == types.region(array);
            types.item(array).is_some_and(Type::is_primitive)
                || !played.iter().filter_map(|node| node.changed_container()).any(is_it)
        };
        let mut erasable = Vec::new();
        for id in live_on_entry(flow) {
            let (ty, root) = (program.statics[id].ty, Root::Static(id));
            let inside = types_inside(program, ty);
            let is_plain =
                |&ty: &Type| ty.is_primitive() || types.is_array(ty) && keeps_its_rows(ty);
            let is_replaced = !ty.is_primitive() && summary.has(Effect::Assigns(root));
            if inside.iter().any(|&ty| flow.pool(ty).is_some()) {
                return None;
            } else if summary.writes(root) {
                (inside.iter().all(is_plain) && !is_replaced).then(|| erasable.push(id))?;
            }
        }
        (!played.iter().any(could_miss_a_read)).then_some(erasable)
    }
}

/// `ty`, and the type of everything that a value of it can refer to.
fn types_inside(program: &Program, ty: Type) -> Vec<Type> {
    let (mut found, mut pending) = (Vec::new(), vec![ty]);
    while let Some(ty) = pending.pop() {
        if !found.contains(&ty) {
            found.push(ty);
            pending.extend(program.part_types(ty));
        }
    }
    found
}

/// The author's code that writes `root` during a call of `evaluatePosition`.
fn writes<'p>(flow: &DataFlow<'p>, root: Root) -> Vec<&'p Node> {
    let program = flow.program;
    let summary = &flow.summaries[program.entry];
    if !summary.writes(root) {
        return Vec::new();
    }
    let is_authors = |function: usize| program.functions[function].role != Role::Library;
    let writes_itself = |node: &&Node| match node.kind {
        Kind::Call { function: callee, .. }
            if is_authors(callee) && flow.summaries[callee].writes(root) =>
        {
            false
        }
        _ => flow.own_effects(node).writes(root),
    };
    let functions = summary.calls().chain([program.entry]).filter(|&id| is_authors(id));
    let nodes = functions.flat_map(|id| program.functions[id].body.descendants());
    nodes.filter(writes_itself).collect()
}

/// Whether `write` is like `n++` or `n -= 2`.
fn is_step(write: &Node) -> bool {
    let Kind::Assign { target, value, .. } = &write.kind else { return false };
    match &value.kind {
        Kind::Binary { operator: Operator::Add | Operator::Subtract, left, right } => {
            (left.kind == Kind::OldValue || left == target) && right.is_literal()
        }
        _ => false,
    }
}
