//! Finds where Java's sharing of arrays, lists and objects would show in Rhai, which copies them.
//!
//! A copy is as good as a reference in three cases: the original is never used again; neither is
//! changed while the copy lives; or nothing in the region is changed once it has been built. A
//! helper may also change one argument, which it gets as `this`. Any other region is *pooled*: its
//! objects lie in one array, and a reference is an index into that.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::effects::{Effect, Effects, Flow, Root};
use super::statics::Statics;
use crate::tree::*;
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

struct Transfer<'p> {
    value: &'p Node,
    to: Destination,
    by: &'p Node,
}

pub fn shared_regions(flow: &Flow, statics: &Statics) -> BTreeSet<Region> {
    let sharing = Sharing::new(flow);
    let is_harmful = |copy: &&Transfer| match copy.to {
        Destination::Argument(function, place) => !sharing.is_lent(copy, function, place, statics),
        Destination::Loop(_) => sharing.changes_any(&flow.effects(copy.by), copy.value),
        _ => {
            !sharing.is_moved(copy) && !sharing.is_viewed(copy) && !sharing.is_frozen(copy.value.ty)
        }
    };
    let copied = sharing.transfers.iter().filter(is_harmful).map(|copy| copy.value.ty);
    let items = sharing.transfers.iter().filter_map(|copy| sharing.changed_item(copy));
    let looked_at = flow.program.all_nodes().filter_map(|node| sharing.needs_identity(node));
    copied.chain(items).chain(looked_at).filter_map(|ty| flow.copied(ty)).collect()
}

struct Sharing<'f, 'p> {
    flow: &'f Flow<'p>,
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

fn transfers(by: &Node) -> Vec<Transfer<'_>> {
    let each = |(place, value)| {
        let to = match (&by.op, place) {
            (Op::Let(_), 0) | (Op::Assign { .. }, 1) => by
                .assigned_local()
                .map_or(Destination::Container, |(local, _)| Destination::Variable(local)),
            (Op::Items | Op::Record(_), _) | (Op::Native(Native::Push | Native::Insert), 1..) => {
                Destination::Container
            }
            (&Op::Call(function), _) => Destination::Argument(function, place),
            (Op::Return, _) => Destination::Result,
            (&Op::Each(_, item), 0) => Destination::Loop(item),
            _ => return None,
        };
        Some(Transfer { value, to, by })
    };
    by.parts.iter().enumerate().filter_map(each).collect()
}

impl<'f, 'p> Sharing<'f, 'p> {
    fn new(flow: &'f Flow<'p>) -> Self {
        let program = flow.program;
        let (mentions, transfers, changing) = Default::default();
        let (parents, times) = (vec![None; program.nodes], vec![0..0; program.nodes]);
        let mut sharing = Self { flow, parents, times, mentions, transfers, changing };
        program.functions.iter().fold(0, |time, function| sharing.survey(&function.body, time));
        let changed = program.all_nodes().filter(|&node| !sharing.is_building(node));
        sharing.changing = changed.filter_map(|node| flow.copied(node.changed()?.ty)).collect();
        sharing
    }

    fn survey(&mut self, node: &'p Node, start: usize) -> usize {
        if let Op::Local(local) | Op::Let(local) = node.op {
            self.mentions.entry(local).or_default().push(node);
        }
        let is_container =
            |copy: &Transfer| self.flow.program.types.container(copy.value.ty).is_some();
        self.transfers.extend(transfers(node).into_iter().filter(is_container));
        node.parts.iter().for_each(|part| self.parents[part.id] = Some(node));
        let end = node.parts.iter().fold(start + 1, |time, part| self.survey(part, time));
        self.times[node.id] = start..end;
        end
    }

    fn ancestors(&self, node: &'p Node) -> impl Iterator<Item = &'p Node> {
        std::iter::successors(self.parents[node.id], |node| self.parents[node.id])
    }

    fn declarations(&self, local: LocalId) -> impl Iterator<Item = &'p Node> {
        let mentions = self.mentions.get(&local).into_iter().flatten().copied();
        mentions.filter(move |node| node.op == Op::Let(local))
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
            let (whole, first) = (&self.times[outer.id], &self.times[outer.parts[0].id]);
            match outer.op {
                Op::For(_) | Op::Each(..) if declared < first.end && start >= first.end => {
                    whole.clone()
                }
                Op::Do(_) if declared < whole.start => whole.clone(),
                Op::Call(_) => period.start..whole.end,
                Op::Each(..) if start < first.end => period.start..whole.end,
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
        let Some(&Node { op: Op::Local(local), .. }) = change.changed() else { return false };
        let is_new = |value: &Node| match value.op {
            Op::Call(function) => match self.flow.program.functions[function].role {
                Role::Constructor(this) => {
                    self.escapes(this).all(|copy| copy.to == Destination::Result)
                        && self.values_of(this).all(|value| matches!(value.op, Op::Record(_)))
                }
                _ => false,
            },
            _ => matches!(value.op, Op::NewArray | Op::Items | Op::Record(_)),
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

    fn is_frozen(&self, ty: Type) -> bool {
        let mut regions = BTreeSet::from_iter(self.flow.copied(ty));
        self.inside(ty, &mut regions);
        regions.is_disjoint(&self.changing)
    }

    fn is_moved(&self, copy: &Transfer<'p>) -> bool {
        let Op::Local(local) = copy.value.op else { return self.flow.roots(copy.value).is_empty() };
        let (time, root) = (self.times[copy.value.id].start, Root::Local(local));
        let is_over = |&mention: &&'p Node| match self.period(mention, local) {
            period if mention.id == copy.value.id => period.start == time,
            period => period.end <= time,
        };
        let is_viewed_by = |other: &Transfer| {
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
                    && !self.transfers.iter().any(is_viewed_by))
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

    /// Whether neither the variable nor the original changes while the variable is in scope.
    fn is_viewed(&self, copy: &Transfer<'p>) -> bool {
        let Destination::Variable(local) = copy.to else { return false };
        let mut roots = BTreeSet::from([Root::Local(local)]);
        self.sources(copy.value, &mut roots);
        let scope = |declaration: &'p Node| {
            let mut around = self.ancestors(declaration);
            match (around.next(), around.next()) {
                (Some(block), Some(outer))
                    if matches!(outer.op, Op::For(_) | Op::After)
                        && outer.parts[0].id == block.id =>
                {
                    &outer.parts[..]
                }
                (block, _) => {
                    let all = block.map_or(&[][..], |block| &block.parts);
                    &all[all.iter().position(|node| node.id == declaration.id).unwrap_or(0)..]
                }
            }
        };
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
    fn is_lent(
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
            && self.stays_put(copy.value, &copy.by.parts[place + 1..])
    }

    /// Whether Rhai, which finds `container` only after running `later`, finds what Java did.
    fn stays_put(&self, container: &Node, later: &[Node]) -> bool {
        let (effects, roots) = (self.flow.effects_of(later), self.flow.roots(container));
        match container.op {
            Op::Local(_) | Op::Static(_) => !effects.has(Effect::Assigns(roots[0])),
            Op::Field(_) | Op::Index => {
                let outer = &container.parts[0];
                !roots.iter().any(|&root| effects.writes(root))
                    && (self.flow.pool(outer.ty).is_some() || self.stays_put(outer, &[]))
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
        let later = match (&node.op, &node.parts[..]) {
            (Op::Compare(_), [one, other]) if other.ty != Type::Null => return Some(one.ty),
            (Op::Native(Native::Contains | Native::IndexOf), [list, _]) => {
                return self.flow.program.types.item(list.ty);
            }
            (Op::Record(_), _) => return Some(node.ty).filter(|&ty| is_recursive(ty)),
            (Op::Assign { .. }, [place, value]) if !place.parts.is_empty() => {
                [&place.parts[1..], std::slice::from_ref(value)].concat()
            }
            (_, [_, rest @ ..]) if node.container().is_some() => rest.to_vec(),
            _ => return None,
        };
        let container = node.changed().or(node.container())?;
        let is_only_read = node.changed().is_none() && !self.flow.effects_of(&later).acts();
        (!is_only_read && !self.stays_put(container, &later)).then_some(container.ty)
    }
}
