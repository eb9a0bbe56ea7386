//! `sort` with a closure.

use syntax::Closure;

use super::closures::LEVELS;
use super::*;

impl Body<'_, '_> {
    /// A binary insertion sort, which makes the same comparisons as the interpreter's.
    pub(super) fn sort_by(&mut self, object: Value, closure: &Closure) -> Lowered<Changed> {
        let array = self.expect(&object, Kind::Array);
        let array = self.thawed(array);
        let (length, words) = (self.length(&array), 0..=self.limbs as u8);
        self.count([TRUE, length, TRUE], |body, place| {
            let to = body.uncaught(|body| body.insertion_place(&array, place, closure))?;
            let read = |body: &mut Self, at| {
                words
                    .clone()
                    .map(|word| body.op(Op::Item(word), &[array.word(0), at]))
                    .collect::<Vec<_>>()
            };
            let write = |body: &mut Self, at, item: Vec<Operand>| {
                words.clone().zip(item).for_each(|(word, value)| {
                    _ = body.op(Op::Store(word), &[array.word(0), at, value])
                });
            };
            let item = read(body, place);
            body.count([place, to, Operand::Const(-1)], |body, at| {
                let before = body.op(Op::Sub, &[at, TRUE]);
                let moved = read(body, before);
                write(body, at, moved);
                Ok(())
            })?;
            write(body, to, item);
            body.code.write(Stmt::Spend(place));
            Ok(())
        })?;
        Ok(Changed::new(array, Value::unit()))
    }

    /// Where the item at `place` goes among those before it, which are in order.
    fn insertion_place(
        &mut self,
        array: &Value,
        place: Operand,
        closure: &Closure,
    ) -> Lowered<Operand> {
        let item = self.item(array, place)?.with_ownership(Ownership::Shared);
        let (mut bounds, found) = (
            [FALSE, place].map(|bound| self.code.slot_with(&Value::int(bound))),
            self.code.label(),
        );
        self.scope(found, |body| {
            body.turns(Turns::Forever, |body| {
                let [low, high] =
                    bounds.each_mut().map(|slot| body.code.get(slot, body.limbs).word(0));
                let has_met = body.op(Op::AtMost, &[high, low]);
                body.leave_when(has_met, found)?;
                let sum = body.op(Op::Add, &[low, high]);
                let middle = body.op(Op::ShiftRight, &[sum, TRUE]);
                let pair =
                    [item.clone(), body.item(array, middle)?.with_ownership(Ownership::Shared)];
                pair.iter().try_for_each(|item| body.charge_copy(item))?;
                let answer = body.call_closure(closure, None, &pair, LEVELS)?.result;
                let goes_before = body.cases(&answer, |body, answer| match answer.kind() {
                    Some(Kind::Int) => Ok(Value::bool(body.op(Op::Less, &[answer.word(0), FALSE]))),
                    Some(Kind::Bool) => Ok(answer),
                    _ => Ok(body.fail()),
                })?;
                let after = body.op(Op::Add, &[middle, TRUE]);
                for (slot, [before, otherwise]) in
                    bounds.iter_mut().zip([[low, after], [middle, high]])
                {
                    body.put(slot, |body| {
                        Ok(Value::int(
                            body.op(Op::Select, &[goes_before.word(0), before, otherwise]),
                        ))
                    })?;
                }
                Ok(())
            })
        })?;
        Ok(self.code.get(&mut bounds[0], self.limbs).word(0))
    }
}
