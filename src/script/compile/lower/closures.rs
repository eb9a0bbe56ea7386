//! Closures, and the methods that take them. A closure cannot outlive the variables that it
//! captures, so its body is simply lowered wherever it is called.

use api::{Change, Each, Read};
use syntax::Closure;

use super::usage::LONGEST_SHORT_ARRAY;
use super::*;

/// The interpreter's calls for a closure that a method runs: the method, and then the closure.
pub const LEVELS: i64 = 2;

/// What is done with each item that comes out of a pipeline.
type Sink<'s, B> = &'s mut dyn FnMut(&mut B, Value) -> Lowered<()>;

impl Step<'_> {
    fn builtin(&self) -> Option<Builtin> {
        self.call().filter(|call| call.own().is_none())?.builtin()
    }

    fn is_map(&self) -> bool {
        self.builtin() == Some(Builtin::Each(Each::Map))
    }

    fn closure(&self) -> &Closure {
        self.call().and_then(Call::closure).expect("checked on loading")
    }
}

impl Body<'_, '_> {
    /// If the closure changes `this`, that must be the caller's own.
    pub(super) fn call_closure(
        &mut self,
        closure: &Closure,
        this: Option<Value>,
        arguments: &[Value],
        levels: i64,
    ) -> Lowered<Changed> {
        let frame = Frame::new(&mut self.code, self.frame.depth, true);
        let (label, outer) = (frame.exit.label, std::mem::replace(&mut self.frame, frame));
        self.go_deeper(levels);
        self.code.charge(2 * fuel::CALL + fuel::NODE * closure.captures.len() as u64);
        let changed =
            closure.this.filter(|&id| this.is_some() && self.function().locals[id].changed);
        if let Some((id, this)) = closure.this.zip(this.clone()) {
            self.bind(id, this)?;
        }
        let run = |body: &mut Self| {
            body.scope(label, |body| {
                closure
                    .parameters
                    .iter()
                    .zip(arguments)
                    .try_for_each(|(&id, given)| body.bind(id, given.clone()))?;
                let value = body.expr(&closure.body)?;
                body.give_back(value)
            })
        };
        if changed.is_some() { self.uncaught(run) } else { run(self) }?;
        let new = changed.map(|id| self.read_local(id, &[]).with_ownership(Ownership::Fresh));
        closure.this.into_iter().for_each(|id| self.locals[id] = Local::Unbound);
        let result = std::mem::replace(&mut self.frame, outer).exit.value;
        Ok(Changed::new(
            new.or(this).unwrap_or_else(Value::never),
            self.code.take(result, self.limbs),
        ))
    }

    /// Gives a closure any `first` argument, and then as much as it takes of an item and its index.
    fn call_on_item(
        &mut self,
        closure: &Closure,
        first: Option<Value>,
        item: &Value,
        index: Operand,
    ) -> Lowered {
        self.charge_copy(item)?;
        let this = (closure.parameters.len() == first.iter().len()).then(|| item.clone());
        let arguments: Vec<_> =
            first.into_iter().chain([item.clone(), Value::int(index)]).collect();
        Ok(self.call_closure(closure, this, &arguments, LEVELS)?.result)
    }

    /// Whether a closure says `true` of an item.
    fn test(&mut self, closure: &Closure, item: &Value, index: Operand) -> Lowered<Operand> {
        let answer = self.call_on_item(closure, None, item, index)?;
        let is_bool = self.is(&answer, Kind::Bool);
        let flag = |body: &mut Self| Ok(answer.narrowed(Kind::Bool, body.limbs));
        Ok(self.either(is_bool, flag, |_| Ok(Value::bool(FALSE)))?.word(0))
    }

    /// How many of the first steps can run as one loop, with no array between them. That changes
    /// the order of the closures' calls, which only a change or a caught error could show.
    pub(super) fn fusable(&mut self, steps: &[Step]) -> usize {
        let mut count = 0;
        for step in steps.iter().take_while(|_| self.catcher.is_none()).collect::<Vec<_>>() {
            let is_pure = |body: &mut Self| {
                let (closure, locals) = (step.closure(), &body.function().locals);
                let is_captured = |id| closure.captures.contains(&id);
                closure.captures.iter().all(|&id| !locals[id].changed)
                    || !body.may_change(&closure.body, is_captured)
            };
            match step.builtin() {
                Some(Builtin::Each(Each::Map | Each::Filter)) if is_pure(self) => count += 1,
                Some(Builtin::Each(Each::Reduce)) if is_pure(self) => return count + 1,
                Some(Builtin::Read(Read::Sum | Read::Len)) => return count + 1,
                _ => break,
            }
        }
        count
    }

    /// Runs steps that are `fusable`, or a single one, on an array.
    pub(super) fn pipeline(&mut self, object: &Value, steps: &[Step]) -> Lowered {
        let array = self.expect(object, Kind::Array);
        let (last, before) = steps.split_last().expect("a pipeline has a step");
        match last.builtin() {
            Some(Builtin::Each(Each::Map | Each::Filter)) => self.collect(&array, steps),
            Some(Builtin::Each(Each::Reduce)) => self.reduce(&array, before, last),
            Some(Builtin::Each(each @ (Each::Some | Each::All | Each::Find))) => {
                self.search(&array, each, last.closure())
            }
            Some(Builtin::Read(Read::Sum)) => {
                self.sum(|body, add| body.stream(&array, before, add))
            }
            Some(Builtin::Read(Read::Len)) => {
                let mut count = self.code.slot_with(&Value::int(FALSE));
                self.stream(&array, before, &mut |body, _| Ok(_ = body.next_index(&mut count)))?;
                Ok(self.code.take(count, self.limbs))
            }
            other => unreachable!("{other:?} does not end a pipeline"),
        }
    }

    /// Counts a turn, and gives how many came before it.
    pub(super) fn next_index(&mut self, count: &mut Slot) -> Operand {
        let index = self.code.get(count, self.limbs).word(0);
        let next = Value::int(self.op(Op::Add, &[index, TRUE]));
        self.code.put(count, &next);
        index
    }

    /// Passes each item through steps that are `map` or `filter`.
    fn stream(&mut self, array: &Value, steps: &[Step], sink: Sink<Self>) -> Lowered<()> {
        let mut counts: Vec<_> =
            steps.iter().map(|_| self.code.slot_with(&Value::int(FALSE))).collect();
        self.for_items(array, |body, mut item, mut index| {
            let next = body.code.label();
            body.scope(next, |body| {
                for (step, count) in steps.iter().zip(&mut counts) {
                    if step.is_map() {
                        item = body.call_on_item(step.closure(), None, &item, index)?;
                    } else {
                        let passes = body.test(step.closure(), &item, index)?;
                        let fails = body.not(passes);
                        body.leave_when(fails, next)?;
                        index = body.next_index(count);
                    }
                    body.charge_items(TRUE, &item.ty);
                    body.charge_copy(&item)?;
                    // Another closure may be given it before the sink is.
                    item = item.with_ownership(Ownership::Shared);
                }
                sink(body, item)
            })
        })
    }

    fn collect(&mut self, array: &Value, steps: &[Step]) -> Lowered {
        let length =
            self.lengths.get(&array.word(0)).filter(|&&length| length <= LONGEST_SHORT_ARRAY);
        if let Some(&length) = length.filter(|_| steps.iter().all(Step::is_map)) {
            return self.map_literal(array, length, steps);
        }
        let empty = self.new_array(&[], Ownership::Fresh)?;
        let mut list = self.code.slot_with(&empty);
        self.stream(array, steps, &mut |body, item| {
            let so_far = body.code.get(&mut list, body.limbs);
            let longer = body.change_array(Change::Push, so_far, &[item])?.new;
            body.code.put(&mut list, &longer);
            body.check_type(&longer.ty)
        })?;
        Ok(self.code.take(list, self.limbs))
    }

    /// Makes a literal of a short one, as in `[true, false].map(side)`, so that neither need exist.
    fn map_literal(&mut self, array: &Value, length: usize, steps: &[Step]) -> Lowered {
        let mapped = (0..length as i64).map(Operand::Const).map(|index| {
            let item = self.item(array, index)?;
            let item = steps.iter().try_fold(item, |item, step| {
                self.call_on_item(step.closure(), None, &item, index)
            })?;
            self.charge_copy(&item).map(|()| item)
        });
        let items = mapped.collect::<Lowered<Vec<_>>>()?;
        self.new_array(&items, Ownership::Shared)
    }

    /// The total's type is kept as that of the closure's first parameter.
    fn reduce(&mut self, array: &Value, before: &[Step], step: &Step) -> Lowered {
        let (closure, first) =
            (step.closure(), step.operands.first().cloned().unwrap_or_else(Value::unit));
        let (first, id) = (self.owned(first), closure.parameters[0]);
        self.note_type(id, first.ty.clone())?;
        let ty = self.local_type(id).clone();
        let (mut total, mut count) = (self.code.slot(ty), self.code.slot_with(&Value::int(FALSE)));
        self.code.put(&mut total, &first);
        self.stream(array, before, &mut |body, item| {
            let (so_far, index) =
                (body.code.get(&mut total, body.limbs), body.next_index(&mut count));
            let next = body.call_on_item(closure, Some(so_far), &item, index)?;
            let next = body.owned(next);
            body.code.put(&mut total, &next);
            body.note_type(id, next.ty)
        })?;
        Ok(self.code.take(total, self.limbs))
    }

    /// `some`, `all` or `find`, which stop at the first item that decides.
    fn search(&mut self, array: &Value, each: Each, closure: &Closure) -> Lowered {
        let answer = |truth: bool| Value::bool(Operand::Const(truth.into()));
        self.outcome(|body, result, done| {
            body.for_items(array, |body, item, index| {
                let passes = body.test(closure, &item, index)?;
                let decides = if each == Each::All { body.not(passes) } else { passes };
                body.when(decides, |body| {
                    let found = if each == Each::Find {
                        item.with_ownership(array.ownership)
                    } else {
                        answer(each == Each::Some)
                    };
                    body.charge_copy(&found)?;
                    body.code.put(result, &found);
                    body.leave(done)
                })
            })?;
            body.put(result, |_| {
                Ok(if each == Each::Find { Value::unit() } else { answer(each == Each::All) })
            })
        })
    }

    /// `object` must be the caller's own if the closure changes `this`.
    pub(super) fn for_each(&mut self, object: Value, closure: &Closure) -> Lowered<Changed> {
        let changes = closure.this.is_some_and(|id| self.function().locals[id].changed);
        let array = self.expect(&object, Kind::Array);
        let array = if changes { self.thawed(array) } else { array };
        let mut ty = array.ty.item();
        self.for_items(&array, |body, item, place| {
            let item =
                item.with_ownership(if changes { Ownership::Fresh } else { Ownership::Shared });
            let new =
                body.call_closure(closure, Some(item.clone()), &[Value::int(place)], LEVELS)?.new;
            ty = ty.or(&new.ty);
            body.store(array.word(0), place, &item, &new)
        })?;
        Ok(Changed::new(
            if changes { Value::array(array.word(0), ty) } else { array },
            Value::unit(),
        ))
    }
}
