//! Loops, with `break` and `continue`.

use super::*;
use crate::syntax::LoopKind;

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
        self.frame.loops.push((Exit { label: done, value: value.clone() }, next));
        self.code.charge(fuel::NODE);
        self.expr(inside)?;
        *value = self.frame.loops.pop().expect("pushed above").0.value;
        Ok(())
    }

    pub(super) fn break_with(&mut self, value: &Expr) -> Lowered {
        let value = self.expr(value)?;
        // A loop's item may be part of a variable that changes after the loop.
        let value = self.owned(value);
        let Some((exit, _)) = self.frame.loops.last_mut() else {
            return Err(self.unsupported("a `break` outside a loop's body"));
        };
        self.code.put(&mut exit.value, &value);
        self.code.write(Stmt::Leave(exit.label));
        Ok(Value::never())
    }

    pub(super) fn next_turn(&mut self) -> Lowered {
        let next = self.frame.loops.last().map(|exits| exits.1);
        let next = next.ok_or_else(|| self.unsupported("a `continue` outside a loop's body"))?;
        self.leave(next).map(|()| Value::never())
    }

    fn for_loop(&mut self, head: &For, over: &Expr) -> Lowered {
        let mut items = self.read_only(over)?;
        let root = if let Node::Chain(root, _) = &over.node { root } else { over };
        let may_be_root = |id| root.local().is_none_or(|root| root == id);
        if items.ownership.may_change() && self.may_change(head.body, may_be_root) {
            items = self.owned(items);
        }
        self.code.charge(fuel::CALL);
        self.cases(&items, |body, items| {
            body.outcome(|body, value, done| {
                let mut count = head.counter.map(|_| body.code.slot_with(&Value::int(FALSE)));
                body.iterate(&items, |body, item, place| {
                    if let Some((counter, count)) = head.counter.zip(count.as_mut()) {
                        let index = place.unwrap_or_else(|| body.next_index(count));
                        body.bind(counter, Value::int(index))?;
                    }
                    body.bind(head.item, item)?;
                    let next = body.code.label();
                    body.scope(next, |body| body.turn(head.body, value, done, next))
                })?;
                body.put(value, |_| Ok(Value::unit()))
            })
        })
    }

    /// `fill` is given each item, and for an array its place.
    fn iterate(
        &mut self,
        items: &Value,
        fill: impl FnOnce(&mut Self, Value, Option<Operand>) -> Lowered<()>,
    ) -> Lowered<()> {
        if items.kind() == Some(Kind::Array) {
            return self.for_items(items, |body, item, place| fill(body, item, Some(place)));
        }
        let fill = |body: &mut Self, item| fill(body, item, None);
        let step = if items.kind() == Some(Kind::Range) { TRUE } else { items.word(2) };
        let bounds = [items.word(0), items.word(1), step];
        match items.kind() {
            Some(Kind::Range | Kind::Steps) => {
                self.count(bounds, |body, counter| fill(body, Value::int(counter)))
            }
            Some(Kind::FloatSteps) => self.count_in_floats(bounds, fill),
            Some(Kind::Grid) => self.count([FALSE, self.rows(), TRUE], |body, row| {
                fill(body, Value::new(Kind::Row, &[row]))
            }),
            Some(Kind::Row) => self.count([FALSE, self.columns(), TRUE], |body, col| {
                let piece = body.piece_at(items.word(0), col);
                fill(body, piece)
            }),
            Some(Kind::Set) => {
                let square = self.code.temp();
                let turns = Turns::Members { square, limbs: items.words.clone() };
                self.turns(turns, |body| {
                    fill(body, Value::new(Kind::Square, &[Operand::Temp(square)]))
                })
            }
            _ => self.refuse("a loop over", items).map(drop),
        }
    }
}
