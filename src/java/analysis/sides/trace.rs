//! Follows each number from the result of `evaluatePosition` back to where it was added.
//!
//! This is a backward data-flow analysis. Each method is gone through from its end to its start,
//! again and again until no loop and no call has anything new to pass on.

use std::collections::{BTreeMap, BTreeSet};

use super::cases::{self, Cases, Fact};
use super::facts::Facts;
use super::locations::{Location, location, parts, written_by};
use super::uses::{Ahead, Uses};
use crate::analysis::{Analysis, Root};
use crate::operations::{Builtin, Operator};
use crate::program::{Program, Role};
use crate::tree::{FunctionId, Jump, Kind, Label, LocalId, Node};
use crate::types::Type;

/// The work after which it gives up, so that no file can make it slow.
const MAX_STEPS: usize = 2_000_000;

/// The uses of each term and each call in `functions`, by the id of its node.
pub fn trace<'a>(
    analysis: &'a Analysis<'a>,
    facts: &mut Facts<'a>,
    functions: &BTreeSet<FunctionId>,
) -> BTreeMap<usize, Uses> {
    let program = analysis.flow.program;
    let method = |id| Method { written: written_by(analysis, id), ..Method::default() };
    let mut tracer = Tracer {
        analysis,
        program,
        facts,
        found: BTreeMap::new(),
        methods: (0..program.functions.len()).map(method).collect(),
        loops: BTreeMap::new(),
        jumps: BTreeMap::new(),
        function: program.entry,
        assignment: None,
        has_news: true,
        steps: 0,
    };
    while std::mem::take(&mut tracer.has_news) {
        for &id in functions {
            tracer.function = id;
            let mut ahead = tracer.methods[id].exit.clone();
            tracer.visit(&program.functions[id].body, &Uses::default(), &mut ahead);
            tracer.has_news |= tracer.methods[id].entry.join(&ahead);
        }
        if tracer.steps > MAX_STEPS {
            return BTreeMap::new();
        }
    }
    tracer.found
}

/// Whether a method's result can be part of a score. In any other method, [`Fact::Caller`] means
/// what it does in the caller.
pub fn gives_a_number(program: &Program, function: FunctionId) -> bool {
    matches!(program.types.unboxed(program.functions[function].result), Type::Number(_))
}

#[derive(Default)]
struct Method {
    written: BTreeSet<Location>,
    entry: Ahead,
    /// Over all its calls.
    exit: Ahead,
}

fn uses_at(locations: &Cases<Location>, ahead: &Ahead) -> Uses {
    let mut uses = Uses::default();
    for (guard, location) in locations {
        for (_, more) in ahead.0.iter().filter(|(other, _)| other.overlaps(*location)) {
            uses.join(&more.within(guard));
        }
    }
    uses
}

struct Tracer<'a, 'f> {
    analysis: &'a Analysis<'a>,
    program: &'a Program,
    facts: &'f mut Facts<'a>,
    found: BTreeMap<usize, Uses>,
    methods: Vec<Method>,
    /// What lies ahead of the start of an iteration, by the id of the loop's node.
    loops: BTreeMap<usize, Ahead>,
    jumps: BTreeMap<Jump, Ahead>,
    function: FunctionId,
    /// The target of the enclosing assignment, and the uses of its new value.
    assignment: Option<(&'a Node, Uses)>,
    has_news: bool,
    steps: usize,
}

impl<'a> Tracer<'a, '_> {
    /// Moves `ahead` from after `node` to before it. `uses` are those of the node's own value.
    fn visit(&mut self, node: &'a Node, uses: &Uses, ahead: &mut Ahead) {
        self.steps += 1 + ahead.0.len();
        if self.steps > MAX_STEPS {
            return;
        }
        match &node.kind {
            Kind::Local(_) | Kind::Static(_) | Kind::Field { .. } | Kind::Index { .. } => {
                self.read(node, uses, ahead);
                self.run(node.children(), ahead);
            }
            // An item or a field keeps its uses through an assignment, so it has these already.
            Kind::OldValue => match self.assignment.clone() {
                Some((target, new)) if target.is_leaf() || new != *uses => {
                    self.read(target, uses, ahead)
                }
                _ => {}
            },
            Kind::Assign { target, value, .. } => self.assign(node, target, value, uses, ahead),
            Kind::Let { local, value } => {
                let uses = self.define(*local, value.as_deref(), ahead);
                value.iter().for_each(|value| self.visit(value, &uses, ahead));
            }
            Kind::Term { amount, .. } => {
                self.found.entry(node.id).or_default().join(uses);
                match &amount.kind {
                    // The gain of a variable, which cancels what is subtracted here.
                    Kind::Binary { left, right, .. } if right.kind == Kind::OldValue => {
                        self.visit(left, uses, ahead);
                    }
                    _ => self.visit(amount, uses, ahead),
                }
            }
            Kind::Convert(inner) | Kind::NonNull(inner) => self.visit(inner, uses, ahead),
            Kind::Negate(inner) => self.visit(inner, &uses.negated(), ahead),
            Kind::Binary { operator, left, right } if !uses.is_empty() => {
                let (lefts, rights) = self.operands(*operator, left, right, uses);
                self.visit(right, &rights, ahead);
                self.visit(left, &lefts, ahead);
            }
            Kind::Conditional { condition, then, otherwise } => {
                let cases = self.facts.truth(condition);
                self.visit(otherwise, &uses.given(&cases, false), ahead);
                self.visit(then, &uses.given(&cases, true), ahead);
                self.run([&**condition], ahead);
            }
            Kind::Sequence { first, value } => {
                self.visit(value, uses, ahead);
                self.run([&**first], ahead);
            }
            Kind::Builtin { function, arguments } => {
                self.builtin(*function, arguments, uses, ahead)
            }
            Kind::Call { function, arguments } => {
                self.call(node, *function, arguments, uses, ahead)
            }
            Kind::Items(children) | Kind::Record { fields: children, .. } => {
                for (child, part) in children.iter().zip(parts(self.program, node)).rev() {
                    let uses = uses_at(&cases::always(part), ahead);
                    self.visit(child, &uses, ahead);
                }
            }
            _ => self.control(node, ahead),
        }
    }

    /// Goes back through code whose values are not added to anything.
    fn run<I>(&mut self, nodes: I, ahead: &mut Ahead)
    where
        I: IntoIterator<Item = &'a Node, IntoIter: DoubleEndedIterator>,
    {
        nodes.into_iter().rev().for_each(|node| self.visit(node, &Uses::default(), ahead));
    }

    fn before(&mut self, statement: &'a Node, after: &Ahead) -> Ahead {
        let mut ahead = after.clone();
        self.run([statement], &mut ahead);
        ahead
    }

    fn control(&mut self, node: &'a Node, ahead: &mut Ahead) {
        match &node.kind {
            Kind::If { condition, then, otherwise } => {
                let (then, otherwise) = (self.before(then, ahead), self.before(otherwise, ahead));
                *ahead = Ahead::of_branches(&self.facts.truth(condition), &then, &otherwise);
                self.run([&**condition], ahead);
            }
            Kind::Switch { subject, cases } => {
                let after = ahead.clone();
                if cases.iter().any(|case| case.is_default()) {
                    *ahead = Ahead::default();
                }
                cases.iter().for_each(|case| _ = ahead.join(&self.before(&case.body, &after)));
                self.run([&**subject], ahead);
            }
            Kind::For(it) => {
                self.iterate(node, it.label, &it.body, &[&it.update, &it.condition], ahead);
                self.run([&it.init, &it.condition], ahead);
            }
            Kind::DoWhile { label, body, condition } => {
                self.iterate(node, *label, body, &[&**condition], ahead);
            }
            Kind::ForEach { label, body, collection, .. } => {
                self.iterate(node, *label, body, &[], ahead);
                self.run([&**collection], ahead);
            }
            Kind::Labelled { label, body } => {
                self.jumps.insert(Jump::Break(*label), ahead.clone());
                self.run([&**body], ahead);
            }
            Kind::Jump(jump) => *ahead = self.jumps.get(jump).cloned().unwrap_or_default(),
            Kind::Try { body, catches } => {
                let mut caught = Ahead::default();
                for catch in catches {
                    let mut own = self.before(&catch.body, ahead);
                    self.define(catch.local, None, &mut own);
                    caught.join(&own);
                }
                ahead.join(&caught);
                self.run([&**body], ahead);
            }
            Kind::Return(value) => {
                *ahead = self.methods[self.function].exit.clone();
                let is_entry = self.function == self.program.entry;
                let uses = match gives_a_number(self.program, self.function) {
                    true => Uses::following(if is_entry { Fact::Colour } else { Fact::Caller }),
                    false => Uses::default(),
                };
                value.iter().for_each(|value| self.visit(value, &uses, ahead));
            }
            _ => {
                self.forget_changes(node, ahead);
                self.run(node.children(), ahead);
            }
        }
    }

    /// One iteration of a loop: its `body`, and then the `rest`.
    fn iterate(
        &mut self,
        node: &'a Node,
        label: Label,
        body: &'a Node,
        rest: &[&'a Node],
        ahead: &mut Ahead,
    ) {
        self.jumps.insert(Jump::Break(label), ahead.clone());
        ahead.join(self.loops.entry(node.id).or_default());
        let mut inside = ahead.clone();
        self.run(rest.iter().copied(), &mut inside);
        self.jumps.insert(Jump::Continue(label), inside.clone());
        self.run([body], &mut inside);
        if let Kind::ForEach { item, collection, .. } = &node.kind {
            let uses = self.define(*item, None, &mut inside);
            if let Some(region) = self.program.types.region(collection.ty) {
                inside.add(Location::Item(region, None), &uses);
            }
        }
        self.has_news |= self.loops.entry(node.id).or_default().join(&inside);
        ahead.join(&inside);
    }

    fn locations(&mut self, place: &'a Node) -> Cases<Location> {
        let Some(location) = location(self.program, place) else { return Vec::new() };
        if let (Location::Item(region, _), Kind::Index { index, .. }) = (location, &place.kind)
            && let Some(indexes) = self.facts.values(index)
        {
            return cases::map(indexes, |index| Location::Item(region, Some(index as i64)));
        }
        cases::always(location)
    }

    fn read(&mut self, place: &'a Node, uses: &Uses, ahead: &mut Ahead) {
        if !uses.is_empty() {
            for (guard, location) in self.locations(place) {
                ahead.add(location, &uses.within(&guard));
            }
        }
    }

    fn forget_changes(&self, node: &Node, ahead: &mut Ahead) {
        let effects = self.analysis.flow.own_effects(node);
        if effects.has_side_effects() {
            let is_stale = |fact| self.facts.is_stale(fact, |root| effects.writes(root));
            ahead.replace(|fact| is_stale(fact).then(cases::unknown));
        }
    }

    /// Goes back past the point where a local variable gets its value, and gives that value's uses.
    fn define(&mut self, local: LocalId, value: Option<&'a Node>, ahead: &mut Ahead) -> Uses {
        let value = value.filter(|value| value.ty.is_primitive());
        let truth = value.map_or_else(cases::unknown, |value| self.facts.truth(value));
        ahead.replace(|fact| match fact == Fact::Local(local) {
            true => Some(truth.clone()),
            false => {
                self.facts.is_stale(fact, |root| root == Root::Local(local)).then(cases::unknown)
            }
        });
        ahead.0.remove(&Location::Local(local)).unwrap_or_default()
    }

    fn assign(
        &mut self,
        node: &Node,
        target: &'a Node,
        value: &'a Node,
        uses: &Uses,
        ahead: &mut Ahead,
    ) {
        let mut new = if let Kind::Local(local) = target.kind {
            self.define(local, Some(value), ahead)
        } else {
            self.forget_changes(node, ahead);
            uses_at(&self.locations(target), ahead)
        };
        if let Kind::Static(id) = target.kind {
            ahead.0.remove(&Location::Static(id));
        }
        new.join(uses);
        let outer = self.assignment.replace((target, new.clone()));
        self.visit(value, &new, ahead);
        self.assignment = outer;
        self.run(target.children(), ahead);
    }

    fn operands(
        &mut self,
        operator: Operator,
        left: &'a Node,
        right: &'a Node,
        uses: &Uses,
    ) -> (Uses, Uses) {
        let mut times = |factor| uses.times(&self.facts.is_positive(factor));
        match operator {
            Operator::Add => (uses.clone(), uses.clone()),
            Operator::Subtract => (uses.clone(), uses.negated()),
            Operator::Multiply => (times(right), times(left)),
            Operator::Divide => (times(right), times(left).as_divisor()),
            _ if operator.is_shift() => (uses.clone(), Uses::default()),
            _ => Default::default(),
        }
    }

    fn builtin(
        &mut self,
        function: Builtin,
        arguments: &'a [Node],
        uses: &Uses,
        ahead: &mut Ahead,
    ) {
        let mut uses = uses.clone();
        if function == Builtin::Abs {
            let negated = uses.negated();
            uses.join(&negated);
        }
        arguments.iter().rev().for_each(|argument| self.visit(argument, &uses, ahead));
    }

    fn call(
        &mut self,
        node: &Node,
        id: FunctionId,
        arguments: &'a [Node],
        uses: &Uses,
        ahead: &mut Ahead,
    ) {
        self.forget_changes(node, ahead);
        let function = &self.program.functions[id];
        // Those that give numbers, such as `Math.round`, grow with their first argument.
        if let (Role::Library, [first, rest @ ..]) = (function.role, arguments) {
            self.run(rest, ahead);
            return self.visit(first, uses, ahead);
        }
        self.found.entry(node.id).or_default().join(uses);
        let gives_a_number = gives_a_number(self.program, id);
        let shared: &[Fact] =
            if gives_a_number { &[Fact::Colour] } else { &[Fact::Colour, Fact::Caller] };
        let callee = &mut self.methods[id];
        for (&location, later) in &ahead.0 {
            if callee.written.iter().any(|written| written.overlaps(location)) {
                self.has_news |= callee.exit.add(location, &later.keeping(shared));
            }
        }
        let mut entry = callee.entry.clone();
        let mut meanings = BTreeMap::from([(Fact::Caller, uses.cases())]);
        for (&parameter, argument) in function.parameters.iter().zip(arguments) {
            if argument.ty.is_primitive() {
                meanings.insert(Fact::Local(parameter), self.facts.truth(argument));
            }
        }
        entry.replace(|fact| {
            (!shared.contains(&fact))
                .then(|| meanings.get(&fact).cloned().unwrap_or_else(cases::unknown))
        });
        let taken = |&local: &LocalId| entry.0.remove(&Location::Local(local)).unwrap_or_default();
        let passed: Vec<_> = function.parameters.iter().map(taken).collect();
        ahead.join(&entry);
        arguments.iter().zip(passed).rev().for_each(|(it, uses)| self.visit(it, &uses, ahead));
    }
}
