//! Finds where Java's sharing of arrays, lists and objects would show in Rhai, which copies them.
//!
//! A copy is as good as a reference in three cases: the original is never used again; neither is
//! changed while the copy lives; or nothing in the region is changed once it has been built. A
//! helper may also change one argument, which it gets as `this`. Any other region is *pooled*: its
//! objects lie in one array, and a reference is an index into that.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::effects::{DataFlow, Effect, Effects, Root};
use super::statics::Statics;
use crate::operations::Method;
use crate::program::Role;
use crate::tree::{FunctionId, Kind, LocalId, Node};
use crate::types::{Region, Type};

/// Where a value is copied to.
#[derive(Clone, Copy, PartialEq)]
enum Destination {
    Variable(LocalId),
    /// A field, or an item.
    Container,
    Argument(FunctionId, usize),
    Result,
    Loop(LocalId),
}

/// A place where Rhai copies a value, and Java would copy only a reference.
struct Transfer<'p> {
    value: &'p Node,
    to: Destination,
    /// The assignment, call or other node that makes the copy.
    by: &'p Node,
}

pub fn shared_regions(flow: &DataFlow, statics: &Statics) -> BTreeSet<Region> {
    let sharing = Sharing::new(flow);
    let is_harmful = |copy: &&Transfer| match copy.to {
        Destination::Argument(function, place) => {
            !sharing.can_be_borrowed(copy, function, place, statics)
        }
        Destination::Loop(_) => sharing.changes_any(&flow.effects(copy.by), copy.value),
        _ => {
            !sharing.is_moved(copy)
                && !sharing.is_read_only_alias(copy)
                && !sharing.is_immutable(copy.value.ty)
        }
    };
    let copied = sharing.transfers.iter().filter(is_harmful).map(|copy| copy.value.ty);
    let items = sharing.transfers.iter().filter_map(|copy| sharing.changed_item(copy));
    let looked_at = flow.program.all_nodes().filter_map(|node| sharing.needs_identity(node));
    copied.chain(items).chain(looked_at).filter_map(|ty| flow.copied(ty)).collect()
}

struct Sharing<'f, 'p> {
    flow: &'f DataFlow<'p>,
    parents: Vec<Option<&'p Node>>,
    /// When each node starts and ends, counting nodes in the order written.
    times: Vec<Range<usize>>,
    /// The nodes that name or declare each variable.
    mentions: BTreeMap<LocalId, Vec<&'p Node>>,
    /// The copies of containers, even of new ones.
    transfers: Vec<Transfer<'p>>,
    /// The regions in which something may change after it has been copied.
    changing: BTreeSet<Region>,
}

/// The values that `by` itself copies.
fn transfers(by: &Node) -> Vec<Transfer<'_>> {
    let copy = |value, to| Transfer { value, to, by };
    if let Some((local, value)) = by.assigned_local() {
        return vec![copy(value, Destination::Variable(local))];
    }
    match &by.kind {
        Kind::Assign { value, .. } => vec![copy(value, Destination::Container)],
        Kind::Items(values)
        | Kind::Record { fields: values, .. }
        | Kind::Method { method: Method::Push | Method::Insert, arguments: values, .. } => {
            values.iter().map(|value| copy(value, Destination::Container)).collect()
        }
        Kind::Call { function, arguments } => {
            let pass = |(place, value)| copy(value, Destination::Argument(*function, place));
            arguments.iter().enumerate().map(pass).collect()
        }
        Kind::Return(Some(value)) => vec![copy(value, Destination::Result)],
        Kind::ForEach { item, collection, .. } => vec![copy(collection, Destination::Loop(*item))],
        _ => Vec::new(),
    }
}

impl<'f, 'p> Sharing<'f, 'p> {
    fn new(flow: &'f DataFlow<'p>) -> Self {
        let program = flow.program;
        let mut sharing = Self {
            flow,
            parents: vec![None; program.nodes],
            times: vec![0..0; program.nodes],
            mentions: BTreeMap::new(),
            transfers: Vec::new(),
            changing: BTreeSet::new(),
        };
        program
            .functions
            .iter()
            .fold(0, |time, function| sharing.index_nodes(&function.body, time));
        let changed = program.all_nodes().filter(|&node| !sharing.is_building(node));
        sharing.changing =
            changed.filter_map(|node| flow.copied(node.changed_container()?.ty)).collect();
        sharing
    }

    fn index_nodes(&mut self, node: &'p Node, start: usize) -> usize {
        if let Kind::Local(local) | Kind::Let { local, .. } = node.kind {
            self.mentions.entry(local).or_default().push(node);
        }
        let is_container =
            |copy: &Transfer| self.flow.program.types.container(copy.value.ty).is_some();
        self.transfers.extend(transfers(node).into_iter().filter(is_container));
        let mut end = start + 1;
        for child in node.children() {
            self.parents[child.id] = Some(node);
            end = self.index_nodes(child, end);
        }
        self.times[node.id] = start..end;
        end
    }

    fn ancestors(&self, node: &'p Node) -> impl Iterator<Item = &'p Node> {
        std::iter::successors(self.parents[node.id], |node| self.parents[node.id])
    }

    fn declarations(&self, local: LocalId) -> impl Iterator<Item = &'p Node> {
        let mentions = self.mentions.get(&local).into_iter().flatten().copied();
        mentions.filter(|node| matches!(node.kind, Kind::Let { .. }))
    }

    fn values_of(&self, local: LocalId) -> impl Iterator<Item = &'p Node> {
        let into =
            self.transfers.iter().filter(move |copy| copy.to == Destination::Variable(local));
        into.map(|copy| copy.value)
    }

    /// The times at which `node` may run, or its value be in use, within one life of `local`.
    fn period(&self, node: &'p Node, local: LocalId) -> Range<usize> {
        let start = self.times[node.id].start;
        let declared = self.declarations(local).map(|node| self.times[node.id].start);
        let declared = declared.filter(|&time| time < start).last().unwrap_or(0);
        self.ancestors(node).fold(self.times[node.id].clone(), |period, outer| {
            let whole = &self.times[outer.id];
            // The head of a loop runs once, and what follows it many times.
            let is_repeated_after =
                |head: &Node| (declared + 1..=start).contains(&self.times[head.id].end);
            match &outer.kind {
                Kind::For(for_loop) if is_repeated_after(&for_loop.init) => whole.clone(),
                Kind::ForEach { collection, .. } if is_repeated_after(collection) => whole.clone(),
                Kind::DoWhile { .. } if declared < whole.start => whole.clone(),
                Kind::Call { .. } => period.start..whole.end,
                Kind::ForEach { collection, .. } if start < self.times[collection.id].end => {
                    period.start..whole.end
                }
                _ => period,
            }
        })
    }

    /// Whether `local` is declared here, and given only values that pass `test`.
    fn holds_only(&self, local: LocalId, test: impl Fn(&Node) -> bool) -> bool {
        self.declarations(local).next().is_some() && self.values_of(local).all(test)
    }

    /// The copies of the very object that `local` holds.
    fn escapes(&self, local: LocalId) -> impl Iterator<Item = &Transfer<'p>> {
        let types = &self.flow.program.types;
        let region = types.region(self.flow.program.locals[local].ty);
        self.transfers.iter().filter(move |copy| {
            types.region(copy.value.ty) == region
                && self.flow.roots(copy.value).contains(&Root::Local(local))
        })
    }

    /// Whether `change` is to an object that has just been made, and not yet copied.
    fn is_building(&self, change: &'p Node) -> bool {
        let Some(&Node { kind: Kind::Local(local), .. }) = change.changed_container() else {
            return false;
        };
        let is_new = |value: &Node| match value.kind {
            Kind::Call { function, .. } => match self.flow.program.functions[function].role {
                Role::Constructor(this) => {
                    self.escapes(this).all(|copy| copy.to == Destination::Result)
                        && self
                            .values_of(this)
                            .all(|value| matches!(value.kind, Kind::Record { .. }))
                }
                _ => false,
            },
            _ => value.is_allocation(),
        };
        let end = self.period(change, local).end;
        self.holds_only(local, is_new)
            && self.escapes(local).all(|copy| self.period(copy.value, local).start >= end)
    }

    /// The types of the containers that are copied along with one of type `ty`.
    fn inside(&self, ty: Type, found: &mut BTreeSet<Region>) {
        for part in self.flow.program.part_types(ty) {
            if self.flow.copied(part).is_some_and(|region| found.insert(region)) {
                self.inside(part, found);
            }
        }
    }

    /// Whether nothing in a value of this type changes once it has been built.
    fn is_immutable(&self, ty: Type) -> bool {
        let mut regions = BTreeSet::from_iter(self.flow.copied(ty));
        self.inside(ty, &mut regions);
        regions.is_disjoint(&self.changing)
    }

    /// Whether the original is never used again.
    fn is_moved(&self, copy: &Transfer<'p>) -> bool {
        let Kind::Local(local) = copy.value.kind else {
            return self.flow.roots(copy.value).is_empty();
        };
        let (time, root) = (self.times[copy.value.id].start, Root::Local(local));
        let is_over = |&mention: &&'p Node| match self.period(mention, local) {
            period if mention.id == copy.value.id => period.start == time,
            period => period.end <= time,
        };
        let is_aliased_by = |other: &Transfer| {
            let may_last = match other.to {
                Destination::Loop(item) => {
                    self.flow.copied(self.flow.program.locals[item].ty).is_some()
                }
                to => matches!(to, Destination::Variable(_)),
            };
            may_last
                && other.value.id != copy.value.id
                && self.flow.roots(other.value).contains(&root)
        };
        self.holds_only(local, |value| self.flow.roots(value).is_empty())
            && (copy.to == Destination::Result
                || self.mentions[&local].iter().all(is_over)
                    && !self.transfers.iter().any(is_aliased_by))
    }

    /// What `value` may be part of, also by way of variables that are copies themselves.
    fn sources(&self, value: &Node, found: &mut BTreeSet<Root>) {
        for root in self.flow.roots(value) {
            if let (true, Root::Local(local)) = (found.insert(root), root) {
                let ends = [Destination::Variable(local), Destination::Loop(local)];
                for copy in self.transfers.iter().filter(|copy| ends.contains(&copy.to)) {
                    found.extend(self.flow.pool(copy.value.ty).map(Root::Pool));
                    self.sources(copy.value, found);
                }
            }
        }
    }

    fn changes_any(&self, effects: &Effects, value: &Node) -> bool {
        self.flow.roots(value).into_iter().any(|root| effects.has(Effect::Changes(root)))
    }

    /// The code in which the variable of `declaration` is in scope.
    fn scope(&self, declaration: &'p Node) -> Vec<&'p Node> {
        let mut ancestors = self.ancestors(declaration);
        let Some(block) = ancestors.next() else { return Vec::new() };
        let is_head_of = |outer: &&Node| match &outer.kind {
            Kind::For(for_loop) => for_loop.init.id == block.id,
            Kind::Sequence { first, .. } => first.id == block.id,
            _ => false,
        };
        match ancestors.next().filter(is_head_of) {
            Some(outer) => outer.children(),
            None => {
                block.children().into_iter().skip_while(|node| node.id != declaration.id).collect()
            }
        }
    }

    /// Whether neither the variable nor the original changes while the variable is in scope.
    fn is_read_only_alias(&self, copy: &Transfer<'p>) -> bool {
        let Destination::Variable(local) = copy.to else { return false };
        let mut roots = BTreeSet::from([Root::Local(local)]);
        self.sources(copy.value, &mut roots);
        let scope = |declaration| self.scope(declaration);
        let effects = match self.declarations(local).next() {
            Some(_) => self.flow.effects_of(self.declarations(local).flat_map(scope)),
            None => self.flow.effects_of(self.ancestors(copy.value).last()),
        };
        !roots.into_iter().any(|root| effects.has(Effect::Changes(root)))
    }

    /// The type of a loop's item, if changing it would have to change the collection too.
    fn changed_item(&self, copy: &Transfer) -> Option<Type> {
        let Destination::Loop(item) = copy.to else { return None };
        let (effects, mut roots) = (self.flow.effects(copy.by), self.flow.holders(copy.value));
        roots.push(Root::Local(item));
        let changes = roots.into_iter().any(|root| effects.has(Effect::Changes(root)));
        changes.then_some(self.flow.program.locals[item].ty)
    }

    /// Whether an argument can be a copy, or else be changed in place as `this`.
    fn can_be_borrowed(
        &self,
        copy: &Transfer,
        function: FunctionId,
        place: usize,
        statics: &Statics,
    ) -> bool {
        let (changed, summary) =
            (self.flow.changed_parameters(function), &self.flow.summaries[function]);
        if !changed.contains(&place) {
            return !self.changes_any(&self.flow.effects(copy.by), copy.value);
        }
        let parameter = Root::Local(self.flow.program.functions[function].parameters[place]);
        changed.len() == 1
            && !statics.is_needed_by(summary)
            && !summary.has(Effect::Assigns(parameter))
            && self.is_stable(copy.value, &copy.by.children()[place + 1..])
    }

    /// Whether `container` names the same object before and after the code `later` runs. Java looks
    /// it up before, and Rhai after.
    fn is_stable(&self, container: &Node, later: &[&Node]) -> bool {
        let effects = self.flow.effects_of(later.iter().copied());
        let roots = self.flow.roots(container);
        match &container.kind {
            Kind::Local(_) | Kind::Static(_) => {
                !roots.iter().any(|&root| effects.has(Effect::Assigns(root)))
            }
            Kind::Field { object: outer, .. } | Kind::Index { array: outer, .. } => {
                !roots.iter().any(|&root| effects.writes(root))
                    && (self.flow.pool(outer.ty).is_some() || self.is_stable(outer, &[]))
            }
            _ => roots.is_empty(),
        }
    }

    /// The type of a container that `node` needs a true reference to.
    fn needs_identity(&self, node: &Node) -> Option<Type> {
        let is_recursive = |ty| {
            let mut inside = BTreeSet::new();
            self.inside(ty, &mut inside);
            self.flow.copied(ty).is_some_and(|region| inside.contains(&region))
        };
        // What runs between Java's finding the container and its using it.
        let later: Vec<&Node> = match &node.kind {
            Kind::Compare { left, right, .. } if right.ty != Type::Null => return Some(left.ty),
            Kind::Method { method: Method::Contains | Method::IndexOf, object, .. } => {
                return self.flow.program.types.item(object.ty);
            }
            Kind::Record { .. } => return Some(node.ty).filter(|&ty| is_recursive(ty)),
            Kind::Assign { target, value, .. } => match &target.kind {
                Kind::Index { index, .. } => vec![index, value],
                _ => vec![value],
            },
            Kind::Index { index, .. } => vec![index],
            Kind::Method { arguments, .. } => arguments.iter().collect(),
            _ => Vec::new(),
        };
        let changed = node.changed_container();
        let container = changed.or(node.container())?;
        let is_only_read =
            changed.is_none() && !self.flow.effects_of(later.iter().copied()).has_side_effects();
        (!is_only_read && !self.is_stable(container, &later)).then_some(container.ty)
    }
}
