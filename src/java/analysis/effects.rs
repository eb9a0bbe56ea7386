//! What a piece of code may read and change, with the methods that it calls.

use std::collections::BTreeSet;

use crate::tree::*;
use crate::types::{Region, Type};

/// What holds a value, however deep inside it the value lies.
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
    pub fn acts(&self) -> bool {
        self.iter().any(|e| matches!(e, Effect::Assigns(_) | Effect::Changes(_) | Effect::Logs))
    }

    /// Whether it may change the value of code with the effects `other`.
    pub fn disturbs(&self, other: &Self) -> bool {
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

/// The effects of a program in which the `pooled` regions hold references, and the rest values.
pub struct Flow<'p> {
    pub program: &'p Program,
    pub pooled: BTreeSet<Region>,
    /// What a caller sees of each function.
    pub summaries: Vec<Effects>,
}

impl<'p> Flow<'p> {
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

    /// What may hold the value of `node`. Nothing does if it is new.
    pub fn roots(&self, node: &Node) -> Vec<Root> {
        match (&node.op, &node.parts[..]) {
            (&Op::Local(id), _) => vec![Root::Local(id)],
            (&Op::Static(id), _) => vec![Root::Static(id)],
            (Op::Field(_) | Op::Index, [container, ..]) => self.holders(container),
            (Op::Choose, [_, one, other]) => [self.roots(one), self.roots(other)].concat(),
            (Op::Assign { .. }, [place, _]) | (Op::After, [_, place]) | (Op::NonNull, [place]) => {
                self.roots(place)
            }
            _ => Vec::new(),
        }
    }

    /// What may hold the contents of `container`.
    pub fn holders(&self, container: &Node) -> Vec<Root> {
        self.pool(container.ty).map_or_else(|| self.roots(container), |pool| vec![Root::Pool(pool)])
    }

    /// The places among its parameters of those that `function` changes.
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

    /// The effects of `node` itself, apart from those of its parts.
    pub fn own_effects(&self, node: &Node) -> Effects {
        let mut effects = BTreeSet::new();
        self.note(node, &mut effects);
        Effects(effects)
    }

    fn note(&self, node: &Node, effects: &mut BTreeSet<Effect>) {
        let types = &self.program.types;
        let looked_into =
            node.container().or(matches!(node.op, Op::Each(..)).then(|| &node.parts[0]));
        let pool = looked_into.and_then(|container| self.pool(container.ty));
        effects.extend(pool.map(|pool| Effect::Reads(Root::Pool(pool))));
        let changed = node.changed().into_iter().flat_map(|container| self.holders(container));
        effects.extend(changed.map(Effect::Changes));
        let list = || types.region(node.parts[0].ty);
        match node.op {
            Op::Local(_) | Op::Static(_) => {
                effects.extend(self.roots(node).pop().map(Effect::Reads))
            }
            Op::Assign { .. } if node.changed().is_none() => {
                effects.extend(self.roots(node).pop().map(Effect::Assigns));
            }
            Op::NewArray | Op::Items | Op::Record(_) => {
                let depth = if node.op == Op::NewArray { node.parts.len() - 1 } else { 1 };
                let made = std::iter::successors(Some(node.ty), |&ty| types.item(ty)).take(depth);
                effects.extend(made.filter_map(|ty| self.pool(ty)).map(Effect::Allocates));
            }
            Op::Native(Native::Push | Native::Insert) => effects.extend(list().map(Effect::Grows)),
            Op::Native(Native::Remove | Native::Clear) => {
                effects.extend(list().map(Effect::Shrinks))
            }
            Op::Native(Native::Log(_)) => effects.extend([Effect::Logs]),
            Op::Call(function) => {
                let is_local = |effect: &Effect| matches!(effect.root(), Some(Root::Local(_)));
                effects.insert(Effect::Calls(function));
                effects.extend(self.summaries[function].iter().filter(|effect| !is_local(effect)));
                for place in self.changed_parameters(function) {
                    effects.extend(self.roots(&node.parts[place]).into_iter().map(Effect::Changes));
                }
            }
            _ => {}
        }
    }
}
