//! Loops, with `break` and `continue`.

use super::*;
use crate::script::syntax::{Expr, LocalId, LoopKind, Node};

/// The ways out of a loop's body.
pub struct Exits {
    done: Label,
    next: Label,
    value: Slot,
}

/// A `for` loop's variables and body.
struct For<'e> {
    item: LocalId,
    counter: Option<LocalId>,
    body: &'e Expr,
}

impl Body<'_, '_> {
    pub(super) fn repeat(&mut self, kind: &LoopKind, inside: &Expr) -> Lowered {
        let (condition, before, repeat_if) = match kind {
            LoopKind::For { item, counter, over } => {
                return self.for_loop(&For { item: *item, counter: *counter, body: inside }, over);
            }
            LoopKind::Forever => (None, true, true),
            LoopKind::While(condition) => (Some(condition), true, true),
            LoopKind::Do { condition, repeat_if } => (Some(condition), false, *repeat_if),
        };
        self.outcome(|body, value, done| {
            let (finished, next) = (body.code.label(), body.code.label());
            let test = |body: &mut Self| {
                condition.map_or(Ok(()), |c| body.jump_if(c, !repeat_if, finished))
            };
            body.scope(finished, |body| {
                body.turns(Turns::Forever, |body| {
                    // In Rhai, `continue` in a `do` loop skips the condition.
                    body.scope(next, |body| {
                        before.then(|| test(body)).transpose()?;
                        body.turn(inside, value, done, next)?;
                        (!before).then(|| test(body)).transpose().map(drop)
                    })
                })
            })?;
            condition.map_or(Ok(()), |_| body.put(value, |_| Ok(Value::unit())))
        })
    }

    pub(super) fn turns(
        &mut self,
        turns: Turns,
        fill: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let block = self.block(fill)?;
        self.code.write(Stmt::Loop(turns, block));
        Ok(())
    }

    /// Loops from `from` by `step`, stopping short of `to`.
    pub(super) fn count(
        &mut self,
        [from, to, step]: [Operand; 3],
        fill: impl FnOnce(&mut Self, Operand) -> Lowered<()>,
    ) -> Lowered<()> {
        let counter = self.code.temp();
        let turns = Turns::Count { counter, from, to, step, most: None };
        self.turns(turns, |body| fill(body, Operand::Temp(counter)))
    }

    fn count_in_floats(
        &mut self,
        [from, to, step]: [Operand; 3],
        fill: impl FnOnce(&mut Self, Value) -> Lowered<()>,
    ) -> Lowered<()> {
        let (mut next, finished) = (self.code.slot(Type::NEVER), self.code.label());
        self.code.put(&mut next, &Value::float(from));
        let [rises, falls] =
            [[FALSE, step], [step, FALSE]].map(|pair| self.op(Op::FloatLess, &pair));
        self.scope(finished, |body| {
            body.turns(Turns::Forever, |body| {
                let value = body.code.get(&mut next, body.limbs);
                let (here, stepped) =
                    (value.word(0), body.op(Op::FloatAdd, &[value.word(0), step]));
                let [below, above] =
                    [[here, to], [to, here]].map(|pair| body.op(Op::FloatLess, &pair));
                let ways = [body.op(Op::And, &[rises, below]), body.op(Op::And, &[falls, above])];
                let goes_on =
                    [body.op(Op::Or, &ways), body.op(Op::FloatEqual, &[stepped, stepped])];
                let goes_on = body.op(Op::And, &goes_on);
                let stops = body.not(goes_on);
                body.leave_when(stops, finished)?;
                body.code.put(&mut next, &Value::float(stepped));
                fill(body, value)
            })
        })
    }

    fn turn(&mut self, inside: &Expr, value: &mut Slot, done: Label, next: Label) -> Lowered<()> {
        self.loops.push(Exits { done, next, value: value.clone() });
        self.expr(inside)?;
        *value = self.loops.pop().expect("pushed above").value;
        Ok(())
    }

    pub(super) fn break_with(&mut self, value: &Expr) -> Lowered {
        let value = self.expr(value)?;
        // A loop's item may be part of a variable that changes after the loop.
        let value = self.owned(value);
        let Some(exits) = self.loops.last_mut() else {
            return Err(self.unsupported("a `break` outside a loop's body"));
        };
        self.code.put(&mut exits.value, &value);
        self.code.write(Stmt::Leave(exits.done));
        Ok(Value::never())
    }

    pub(super) fn next_turn(&mut self) -> Lowered {
        let next = self.loops.last().map(|exits| exits.next);
        let next = next.ok_or_else(|| self.unsupported("a `continue` outside a loop's body"))?;
        self.leave(next).map(|()| Value::never())
    }

    fn for_loop(&mut self, head: &For, over: &Expr) -> Lowered {
        let mut items = self.read_only(over)?;
        let root = match &over.node {
            Node::Chain(root, _) => &root.node,
            other => other,
        };
        let may_be_root = |changed: &Expr| match (root, &changed.node) {
            (Node::Local(root), Node::Local(changed)) => root == changed,
            _ => true,
        };
        let mut changes = head
            .body
            .descendants()
            .filter_map(|expr| expr.changes(self.lowering.tree, self.source_locals));
        if items.ownership.may_change() && changes.any(may_be_root) {
            items = self.owned(items);
        }
        self.code.charge(fuel::CALL);
        self.cases(&items, |body, items| {
            body.outcome(|body, value, done| {
                let mut turns_done = body.code.slot(Type::NEVER);
                if head.counter.is_some() {
                    body.code.put(&mut turns_done, &Value::int(FALSE));
                }
                body.for_each(&items, |body, item| {
                    if let Some(counter) = head.counter {
                        let so_far = body.code.get(&mut turns_done, body.limbs);
                        let next = Value::int(body.op(Op::Add, &[so_far.word(0), TRUE]));
                        body.code.put(&mut turns_done, &next);
                        body.bind(counter, so_far)?;
                    }
                    body.bind(head.item, item)?;
                    let next = body.code.label();
                    body.scope(next, |body| body.turn(head.body, value, done, next))
                })?;
                body.put(value, |_| Ok(Value::unit()))
            })
        })
    }

    fn for_each(
        &mut self,
        items: &Value,
        fill: impl FnOnce(&mut Self, Value) -> Lowered<()>,
    ) -> Lowered<()> {
        let (first, across) = (items.word(0), [FALSE, self.size(), TRUE]);
        match items.kind() {
            Some(Kind::Range | Kind::Steps) => {
                let bounds = [first, items.word(1), items.word(2)];
                self.count(bounds, |body, counter| fill(body, Value::int(counter)))
            }
            Some(Kind::FloatSteps) => {
                self.count_in_floats([first, items.word(1), items.word(2)], fill)
            }
            Some(Kind::Array) => {
                let length = self.op(Op::Length, &[first]);
                self.count([FALSE, length, TRUE], |body, index| {
                    let item = body.item(items, index).with_ownership(Ownership::Shared);
                    fill(body, item)
                })
            }
            Some(Kind::Grid) => {
                self.count(across, |body, row| fill(body, Value::new(Kind::Row, &[row])))
            }
            Some(Kind::Row) => self.count(across, |body, col| {
                let piece = body.piece_at(first, col);
                fill(body, piece)
            }),
            Some(Kind::Set) => {
                let square = self.code.temp();
                let turns = Turns::Members { square, limbs: items.words.clone() };
                self.turns(turns, |body| {
                    fill(body, Value::new(Kind::Square, &[Operand::Temp(square)]))
                })
            }
            _ => self.refuse("a loop over", std::slice::from_ref(items)).map(drop),
        }
    }
}
