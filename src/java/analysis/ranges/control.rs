//! Branches, loops and jumps.

use super::*;
use crate::analysis::Counter;

impl Run<'_, '_> {
    /// Runs `node` if it decides what runs next.
    pub(super) fn control(&mut self, node: &Node) -> Option<Interval> {
        match (&node.op, &node.parts[..]) {
            (Op::If | Op::Choose, [test, then, otherwise]) => {
                let states = self.test(test);
                return Some(self.either(states.into_iter().zip([then, otherwise])));
            }
            (Op::And | Op::Or | Op::Not, _) => {
                let [yes, no] = self.test(node);
                self.frame.state = joined(yes, no);
            }
            (Op::Switch, [subject, cases @ ..]) => {
                self.run(subject);
                let before = self.frame.state.clone();
                self.either(cases.iter().map(|case| (before.clone(), case)));
                if cases.iter().all(|case| case.parts.len() > 1) {
                    self.frame.state = joined(self.frame.state.take(), before);
                }
            }
            (Op::Try, [body, handlers @ ..]) => {
                let before = self.frame.state.clone();
                let changes = self.apart(|run| _ = run.run(body));
                self.frame.changes.add(&changes, 1.0);
                let (finished, thrown) = (self.frame.state.take(), during(&before, &changes));
                self.either(handlers.iter().map(|handler| (thrown.clone(), handler)));
                self.frame.state = joined(self.frame.state.take(), finished);
            }
            (&Op::For(label) | &Op::Do(label) | &Op::Each(label, _), _) => self.repeat(node, label),
            (&Op::Labelled(label), [body]) => {
                self.run(body);
                self.land(Jump::Break(label));
            }
            (&Op::Jump(jump), _) => self.jump(jump),
            (Op::Return | Op::Throw(_) | Op::Rethrow(_), parts) => {
                let value = parts.first().map(|value| self.run(value)).unwrap_or_default();
                if node.op == Op::Return {
                    self.frame.result = self.frame.result.hull(value);
                }
                self.frame.state = None;
            }
            _ => return None,
        }
        Some(Interval::ANY)
    }

    fn either<'n>(&mut self, branches: impl Iterator<Item = (State, &'n Node)>) -> Interval {
        let (mut after, mut value) = (None, Interval::EMPTY);
        for (state, branch) in branches {
            self.frame.state = state;
            value = value.hull(self.run(branch));
            after = joined(after, self.frame.state.take());
        }
        self.frame.state = after;
        value
    }

    fn jump(&mut self, jump: Jump) {
        let waiting = self.frame.jumps.remove(&jump).flatten();
        self.frame.jumps.insert(jump, joined(waiting, self.frame.state.take()));
    }

    fn land(&mut self, jump: Jump) {
        let waiting = self.frame.jumps.remove(&jump).flatten();
        self.frame.state = joined(self.frame.state.take(), waiting);
    }

    /// The changes that `code` makes, which are not yet counted.
    pub(super) fn apart(&mut self, code: impl FnOnce(&mut Self)) -> Changes {
        let outer = std::mem::take(&mut self.frame.changes);
        code(self);
        std::mem::replace(&mut self.frame.changes, outer)
    }

    /// The states if `test` is true, and if it is false.
    fn test(&mut self, test: &Node) -> [State; 2] {
        match (&test.op, &test.parts[..]) {
            (Op::Not, [inner]) => {
                let [yes, no] = self.test(inner);
                [no, yes]
            }
            (Op::And | Op::Or, [left, right]) => {
                let (goes_on, ends) = if test.op == Op::And { (0, 1) } else { (1, 0) };
                let mut first = self.test(left);
                self.frame.state = first[goes_on].take();
                let mut both = self.test(right);
                both[ends] = joined(first[ends].take(), both[ends].take());
                both
            }
            (Op::Bool(true), _) => [self.frame.state.take(), None],
            _ => {
                self.run(test);
                self.steps += self.frame.state.as_ref().map_or(0, |state| state.len() / 8);
                let mut states = [self.frame.state.clone(), self.frame.state.take()];
                if let (&Op::Compare(how), [left, right]) = (&test.op, &test.parts[..])
                    && left.ty.is_integer()
                    && test.descendants().all(|node| node.assigned_local().is_none())
                {
                    for (state, how) in states.iter_mut().zip([how, how.opposite()]) {
                        self.narrow(
                            state,
                            left,
                            self.latest(right).allowing(how, self.latest(left)),
                        );
                        self.narrow(
                            state,
                            right,
                            self.latest(left).allowing(how.reversed(), self.latest(right)),
                        );
                    }
                }
                states
            }
        }
    }

    /// Uses the knowledge that `node` lies within `allowed`.
    fn narrow(&self, state: &mut State, node: &Node, allowed: Interval) {
        match (&node.op, &node.parts[..], state.as_mut()) {
            (Op::Local(local), _, Some(known)) => {
                known.entry(*local).and_modify(|range| *range = range.overlap(allowed));
            }
            _ if self.seen[node.id].overflows => {}
            (Op::Binary(Operator::Add), [left, right], _) => {
                self.narrow(state, left, allowed.plus(self.latest(right).negated()));
            }
            (Op::Binary(Operator::Subtract), [left, right], _) => {
                self.narrow(state, left, allowed.plus(self.latest(right)));
            }
            _ => {}
        }
    }

    fn repeat(&mut self, node: &Node, label: Label) {
        let collection =
            if matches!(node.op, Op::Do(_)) { Interval::EMPTY } else { self.run(&node.parts[0]) };
        let (entry, counter) = (self.frame.state.clone(), Counter::of(node));
        let start = counter.as_ref().map(|counter| self.get(Cell::Local(counter.local)));
        let mut head = entry.clone();
        for round in 0.. {
            self.frame.state = head.clone();
            let turn = self.apart(|run| run.turn(node, label));
            let turns = match (&node.op, counter.as_ref().zip(start)) {
                (Op::Each(..), _) => self.length(&node.parts[0], collection).high,
                (_, Some((counter, start))) if !self.seen[counter.next.id].overflows => {
                    let way = self.latest(counter.bound).plus(start.negated());
                    (if counter.step > 0 { way.high } else { way.low } / counter.step as f64)
                        .floor()
                        + 1.0
                }
                _ => MOST_TURNS,
            };
            let mut whole = Changes::default();
            // The test runs once more than the body.
            whole.add(&turn, turns.clamp(0.0, MOST_TURNS) + 1.0);
            let mut next = joined(head.clone(), during(&entry, &whole));
            if next == head || self.steps > MOST_STEPS {
                self.frame.changes.add(&whole, 1.0);
                break;
            }
            for (local, range) in next.iter_mut().flatten().filter(|_| round >= PATIENCE) {
                *range = head.as_ref().map_or(*range, |head| head[local].widened(*range));
            }
            head = next;
        }
        self.frame.state = None;
        self.land(Jump::Break(label));
    }

    /// Runs a loop once. Its end counts as a `break`.
    fn turn(&mut self, node: &Node, label: Label) {
        let check = |run: &mut Self, test| {
            let [goes_on, ends] = run.test(test);
            run.frame.state = ends;
            run.jump(Jump::Break(label));
            run.frame.state = goes_on;
        };
        match (&node.op, &node.parts[..]) {
            (Op::For(_), [_, test, ..]) => check(self, test),
            (&Op::Each(_, item), [collection, _]) => {
                let state = self.frame.state.clone();
                self.jump(Jump::Break(label));
                self.frame.state = state;
                self.set(Cell::Local(item), self.item(collection.ty));
            }
            _ => {}
        }
        let (body, after) = match &node.parts[..] {
            [_, _, body, update] => (body, Some(update)),
            [body, _] if node.op == Op::Do(label) => (body, None),
            parts => (&parts[1], None),
        };
        self.run(body);
        self.land(Jump::Continue(label));
        match after {
            Some(update) => _ = self.run(update),
            None if node.op == Op::Do(label) => check(self, &node.parts[1]),
            None => {}
        }
    }
}

/// What the variables of `before` can hold while `changes` are made.
fn during(before: &State, changes: &Changes) -> State {
    let each = |(&local, &range)| (local, changes.applied(Cell::Local(local), range));
    before.as_ref().map(|before| before.iter().map(each).collect())
}
