//! Effect analysis: what a piece of code may read and change, including the methods that it calls.

use std::collections::BTreeSet;

use crate::operations::{Builtin, Method};
use crate::program::Program;
use crate::tree::{FunctionId, Kind, LocalId, Node, StaticId};
use crate::types::{Region, Type};

/// The variable or pool that a value lives in. The root of `grid[r][c].count` is `grid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Root {
    Local(LocalId),
    Static(StaticId),
    Pool(Region),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Reads(Root),
    /// Gives the variable itself a new value.
    Assigns(Root),
    /// Changes something inside it.
    Changes(Root),
    Allocates(Region),
    Grows(Region),
    Shrinks(Region),
    Logs,
    Calls(FunctionId),
}

impl Effect {
    pub fn root(self) -> Option<Root> {
        match self {
            Self::Reads(root) | Self::Assigns(root) | Self::Changes(root) => Some(root),
            Self::Allocates(region) => Some(Root::Pool(region)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects(BTreeSet<Effect>);

impl Effects {
    pub fn has(&self, effect: Effect) -> bool {
        self.0.contains(&effect)
    }

    pub fn iter(&self) -> impl Iterator<Item = Effect> {
        self.0.iter().copied()
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.extend(other.iter());
        self
    }

    pub fn writes(&self, root: Root) -> bool {
        self.has(Effect::Assigns(root)) || self.has(Effect::Changes(root))
    }

    pub fn touches(&self, root: Root) -> bool {
        self.has(Effect::Reads(root)) || self.writes(root)
    }

    /// Whether it matters when, or how often, the code runs.
    pub fn has_side_effects(&self) -> bool {
        self.iter().any(|e| matches!(e, Effect::Assigns(_) | Effect::Changes(_) | Effect::Logs))
    }

    /// Whether it may change the value of code with the effects `other`.
    pub fn may_change(&self, other: &Self) -> bool {
        other.iter().filter_map(Effect::root).any(|root| self.writes(root))
    }

    pub fn statics(&self) -> impl Iterator<Item = StaticId> {
        self.iter().filter_map(|effect| match effect.root() {
            Some(Root::Static(id)) => Some(id),
            _ => None,
        })
    }

    pub fn calls(&self) -> impl Iterator<Item = FunctionId> {
        self.iter().filter_map(|effect| match effect {
            Effect::Calls(function) => Some(function),
            _ => None,
        })
    }

    pub fn uses_pool(&self) -> bool {
        self.iter().any(|effect| matches!(effect.root(), Some(Root::Pool(_))))
    }
}

/// The effects of a program, given which regions are `pooled`. A value of a pooled region is an
/// index into its pool. Any other value is copied when it is assigned.
pub struct DataFlow<'p> {
    pub program: &'p Program,
    pub pooled: BTreeSet<Region>,
    /// For each function, the effects that its caller can see.
    pub summaries: Vec<Effects>,
}

impl<'p> DataFlow<'p> {
    pub fn new(program: &'p Program, pooled: BTreeSet<Region>) -> Self {
        let summaries = vec![Effects::default(); program.functions.len()];
        let mut flow = Self { program, pooled, summaries };
        let mut grew = true;
        while std::mem::take(&mut grew) {
            // Callees mostly come after their callers.
            for (id, function) in program.functions.iter().enumerate().rev() {
                let mut summary = flow.effects(&function.body);
                summary.0.retain(|effect| match effect.root() {
                    Some(Root::Local(local)) => function.parameters.contains(&local),
                    _ => true,
                });
                grew |= summary != flow.summaries[id];
                flow.summaries[id] = summary;
            }
        }
        flow
    }

    /// The region, if a value of this type is an index into a pool.
    pub fn pool(&self, ty: Type) -> Option<Region> {
        self.program.types.container(ty).filter(|region| self.pooled.contains(region))
    }

    /// The region, if Rhai copies a value of this type where Java would share it.
    pub fn copied(&self, ty: Type) -> Option<Region> {
        self.program.types.container(ty).filter(|region| !self.pooled.contains(region))
    }

    /// Where the value of `node` may live. A value that was just made has no root.
    pub fn roots(&self, node: &Node) -> Vec<Root> {
        match &node.kind {
            Kind::Local(id) => vec![Root::Local(*id)],
            Kind::Static(id) => vec![Root::Static(*id)],
            Kind::Field { object: container, .. } | Kind::Index { array: container, .. } => {
                self.holders(container)
            }
            Kind::Conditional { then, otherwise, .. } => {
                [self.roots(then), self.roots(otherwise)].concat()
            }
            Kind::Assign { target: value, .. }
            | Kind::Sequence { value, .. }
            | Kind::NonNull(value) => self.roots(value),
            _ => Vec::new(),
        }
    }

    /// Where the contents of `container` may live.
    pub fn holders(&self, container: &Node) -> Vec<Root> {
        self.pool(container.ty).map_or_else(|| self.roots(container), |pool| vec![Root::Pool(pool)])
    }

    /// The indexes of the parameters whose contents `function` changes.
    pub fn changed_parameters(&self, function: FunctionId) -> Vec<usize> {
        let parameters = &self.program.functions[function].parameters;
        let is_changed = |&place: &usize| {
            self.summaries[function].has(Effect::Changes(Root::Local(parameters[place])))
        };
        (0..parameters.len()).filter(is_changed).collect()
    }

    pub fn effects_of<'n>(&self, nodes: impl IntoIterator<Item = &'n Node>) -> Effects {
        let mut effects = BTreeSet::new();
        for node in nodes.into_iter().flat_map(Node::descendants) {
            self.note(node, &mut effects);
        }
        Effects(effects)
    }

    pub fn effects(&self, node: &Node) -> Effects {
        self.effects_of([node])
    }

    /// The effects of `node` itself, apart from those of its children.
    pub fn own_effects(&self, node: &Node) -> Effects {
        let mut effects = BTreeSet::new();
        self.note(node, &mut effects);
        Effects(effects)
    }

    fn note(&self, node: &Node, effects: &mut BTreeSet<Effect>) {
        let types = &self.program.types;
        let looked_into = match &node.kind {
            Kind::ForEach { collection, .. } => Some(&**collection),
            _ => node.container(),
        };
        let pool = looked_into.and_then(|container| self.pool(container.ty));
        effects.extend(pool.map(|pool| Effect::Reads(Root::Pool(pool))));
        if let Some(container) = node.changed_container() {
            effects.extend(self.holders(container).into_iter().map(Effect::Changes));
        }
        let allocations = |depth| {
            let made = std::iter::successors(Some(node.ty), |&ty| types.item(ty)).take(depth);
            made.filter_map(|ty| self.pool(ty)).map(Effect::Allocates)
        };
        match &node.kind {
            Kind::Local(_) | Kind::Static(_) => {
                effects.extend(self.roots(node).pop().map(Effect::Reads))
            }
            Kind::Assign { target, .. } if target.container().is_none() => {
                effects.extend(self.roots(target).pop().map(Effect::Assigns));
            }
            Kind::NewArray { lengths, .. } => effects.extend(allocations(lengths.len())),
            Kind::Items(_) | Kind::Record { .. } => effects.extend(allocations(1)),
            Kind::Method { method: Method::Push | Method::Insert, object, .. } => {
                effects.extend(types.region(object.ty).map(Effect::Grows))
            }
            Kind::Method { method: Method::Remove | Method::Clear, object, .. } => {
                effects.extend(types.region(object.ty).map(Effect::Shrinks))
            }
            Kind::Builtin { function: Builtin::Log(_), .. } => effects.extend([Effect::Logs]),
            &Kind::Call { function, ref arguments } => {
                let is_local = |effect: &Effect| matches!(effect.root(), Some(Root::Local(_)));
                effects.insert(Effect::Calls(function));
                effects.extend(self.summaries[function].iter().filter(|effect| !is_local(effect)));
                for place in self.changed_parameters(function) {
                    effects.extend(self.roots(&arguments[place]).into_iter().map(Effect::Changes));
                }
            }
            _ => {}
        }
    }
}
