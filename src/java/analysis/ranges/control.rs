//! Branches, loops and jumps.

use super::{
    Changes, Location, MAX_ITERATIONS, MAX_STEPS, ROUNDS_BEFORE_WIDENING, RangeInterpreter, State,
    join,
};
use crate::analysis::counter::CountedLoop;
use crate::analysis::interval::Interval;
use crate::operations::Operator;
use crate::tree::{Case, ForLoop, Jump, Kind, Label, LocalId, Node};

impl RangeInterpreter<'_, '_> {
    /// Runs `node` if it is a branch, a loop or a jump.
    pub(super) fn control(&mut self, node: &Node) -> Option<Interval> {
        match &node.kind {
            Kind::If { condition, then, otherwise }
            | Kind::Conditional { condition, then, otherwise } => {
                let [if_true, if_false] = self.test(condition);
                return Some(self.run_branches([(if_true, &**then), (if_false, &**otherwise)]));
            }
            Kind::And { .. } | Kind::Or { .. } | Kind::Not(_) => {
                let [if_true, if_false] = self.test(node);
                self.frame.state = join(if_true, if_false);
            }
            Kind::Switch { subject, cases } => {
                self.run(subject);
                for label in cases.iter().flat_map(|case| &case.labels) {
                    self.run(label);
                }
                let before = self.frame.state.clone();
                self.run_branches(cases.iter().map(|case| (before.clone(), &case.body)));
                if !cases.iter().any(Case::is_default) {
                    self.frame.state = join(self.frame.state.take(), before);
                }
            }
            Kind::Try { body, catches } => {
                let before = self.frame.state.clone();
                let changes = self.record_changes(|this| _ = this.run(body));
                self.frame.changes.add(&changes, 1.0);
                let (finished, thrown) = (self.frame.state.take(), during(&before, &changes));
                self.run_branches(catches.iter().map(|catch| (thrown.clone(), &catch.body)));
                self.frame.state = join(self.frame.state.take(), finished);
            }
            Kind::For(for_loop) => self.for_loop(for_loop),
            Kind::ForEach { label, item, collection, body } => {
                self.for_each(*label, *item, collection, body);
            }
            &Kind::DoWhile { label, ref body, ref condition } => self.run_loop(label, |this| {
                this.run_body(label, body);
                this.break_unless(label, condition);
                MAX_ITERATIONS
            }),
            Kind::Labelled { label, body } => {
                self.run(body);
                self.merge_jumps(Jump::Break(*label));
            }
            Kind::Jump(jump) => self.jump(*jump),
            Kind::Return(value) => {
                let value = value.as_ref().map(|value| self.run(value)).unwrap_or_default();
                self.frame.result = self.frame.result.hull(value);
                self.frame.state = None;
            }
            Kind::Throw { message: Some(message), .. } => {
                self.run(message);
                self.frame.state = None;
            }
            Kind::Throw { .. } | Kind::Rethrow(_) => self.frame.state = None,
            _ => return None,
        }
        Some(Interval::ANY)
    }

    /// Runs each branch from its own state, and joins the results.
    fn run_branches<'n>(
        &mut self,
        branches: impl IntoIterator<Item = (State, &'n Node)>,
    ) -> Interval {
        let (mut after, mut value) = (None, Interval::EMPTY);
        for (state, branch) in branches {
            self.frame.state = state;
            value = value.hull(self.run(branch));
            after = join(after, self.frame.state.take());
        }
        self.frame.state = after;
        value
    }

    fn jump(&mut self, jump: Jump) {
        let pending = self.frame.jumps.remove(&jump).flatten();
        self.frame.jumps.insert(jump, join(pending, self.frame.state.take()));
    }

    /// At the target of `jump`: joins in the states that arrive by it.
    fn merge_jumps(&mut self, jump: Jump) {
        let pending = self.frame.jumps.remove(&jump).flatten();
        self.frame.state = join(self.frame.state.take(), pending);
    }

    /// Runs `code`, and gives the changes that it makes without adding them to the frame's.
    pub(super) fn record_changes(&mut self, code: impl FnOnce(&mut Self)) -> Changes {
        let outer = std::mem::take(&mut self.frame.changes);
        code(self);
        std::mem::replace(&mut self.frame.changes, outer)
    }

    /// The state if `condition` is true, and the state if it is false.
    fn test(&mut self, condition: &Node) -> [State; 2] {
        match &condition.kind {
            Kind::Not(inner) => {
                let [if_true, if_false] = self.test(inner);
                [if_false, if_true]
            }
            Kind::And { left, right } => {
                let [left_true, left_false] = self.test(left);
                self.frame.state = left_true;
                let [both_true, right_false] = self.test(right);
                [both_true, join(left_false, right_false)]
            }
            Kind::Or { left, right } => {
                let [left_true, left_false] = self.test(left);
                self.frame.state = left_false;
                let [right_true, both_false] = self.test(right);
                [join(left_true, right_true), both_false]
            }
            Kind::Bool(true) => [self.frame.state.take(), None],
            kind => {
                self.run(condition);
                // Copying the state is work too.
                self.steps += self.frame.state.as_ref().map_or(0, |state| state.len() / 8);
                let mut states = [self.frame.state.clone(), self.frame.state.take()];
                if let Kind::Compare { comparison, left, right } = kind
                    && left.ty.is_integer()
                    && condition.descendants().all(|node| node.assigned_local().is_none())
                {
                    let (lefts, rights) = (self.latest(left), self.latest(right));
                    for (state, holds) in states.iter_mut().zip([*comparison, comparison.negated()])
                    {
                        self.narrow(state, left, rights.allowing(holds, lefts));
                        self.narrow(state, right, lefts.allowing(holds.swapped(), rights));
                    }
                }
                states
            }
        }
    }

    /// Uses the knowledge that `node` lies within `allowed`.
    fn narrow(&self, state: &mut State, node: &Node, allowed: Interval) {
        match (&node.kind, state.as_mut()) {
            (Kind::Local(local), Some(known)) => {
                known.entry(*local).and_modify(|range| *range = range.intersection(allowed));
            }
            _ if self.ranges[node.id].overflows => {}
            (Kind::Binary { operator: Operator::Add, left, right }, _) => {
                self.narrow(state, left, allowed.plus(self.latest(right).negated()));
            }
            (Kind::Binary { operator: Operator::Subtract, left, right }, _) => {
                self.narrow(state, left, allowed.plus(self.latest(right)));
            }
            _ => {}
        }
    }

    fn for_loop(&mut self, for_loop: &ForLoop) {
        let ForLoop { label, init, condition, body, update } = for_loop;
        self.run(init);
        let counted = CountedLoop::of(for_loop).map(|counted| {
            let start = self.get(Location::Local(counted.local));
            (counted, start)
        });
        self.run_loop(*label, |this| {
            this.break_unless(*label, condition);
            this.run_body(*label, body);
            this.run(update);
            match &counted {
                Some((counted, start)) if !this.ranges[counted.next.id].overflows => {
                    let distance = this.latest(counted.bound).plus(start.negated());
                    let furthest = if counted.step > 0 { distance.high } else { distance.low };
                    (furthest / counted.step as f64).floor() + 1.0
                }
                _ => MAX_ITERATIONS,
            }
        });
    }

    fn for_each(&mut self, label: Label, item: LocalId, collection: &Node, body: &Node) {
        let value = self.run(collection);
        self.run_loop(label, |this| {
            // The items can run out before any iteration.
            let state = this.frame.state.clone();
            this.jump(Jump::Break(label));
            this.frame.state = state;
            this.set(Location::Local(item), this.item(collection.ty));
            this.run_body(label, body);
            this.length(collection, value).high
        });
    }

    /// Finds a fixed point for the state at the head of a loop. `iterate` runs one iteration, in
    /// which the loop's own ending counts as a `break`, and gives the most iterations there can be.
    fn run_loop(&mut self, label: Label, iterate: impl Fn(&mut Self) -> f64) {
        let entry = self.frame.state.clone();
        let mut head = entry.clone();
        for round in 0.. {
            self.frame.state = head.clone();
            let mut iterations = 0.0;
            let once = self.record_changes(|this| iterations = iterate(this));
            let mut whole = Changes::default();
            // The condition runs once more than the body.
            whole.add(&once, iterations.clamp(0.0, MAX_ITERATIONS) + 1.0);
            let mut next = join(head.clone(), during(&entry, &whole));
            if next == head || self.steps > MAX_STEPS {
                self.frame.changes.add(&whole, 1.0);
                break;
            }
            if round >= ROUNDS_BEFORE_WIDENING {
                for (local, range) in next.iter_mut().flatten() {
                    *range = head.as_ref().map_or(*range, |head| head[local].widened(*range));
                }
            }
            head = next;
        }
        self.frame.state = None;
        self.merge_jumps(Jump::Break(label));
    }

    /// Leaves the loop in the states where `condition` is false, and goes on in the others.
    fn break_unless(&mut self, label: Label, condition: &Node) {
        let [if_true, if_false] = self.test(condition);
        self.frame.state = if_false;
        self.jump(Jump::Break(label));
        self.frame.state = if_true;
    }

    fn run_body(&mut self, label: Label, body: &Node) {
        self.run(body);
        self.merge_jumps(Jump::Continue(label));
    }
}

/// What the variables of `before` can hold while `changes` are made.
fn during(before: &State, changes: &Changes) -> State {
    let each = |(&local, &range)| (local, changes.applied(Location::Local(local), range));
    before.as_ref().map(|before| before.iter().map(each).collect())
}
