//! Chains of indexes, fields and methods.

use api::{Each, Field};

use super::changes::Purpose;
use super::records::Key;
use super::*;

impl Body<'_, '_> {
    /// `may_change` says whether anything in the chain may change a variable.
    pub(super) fn chain(
        &mut self,
        root: &Expr,
        links: &[syntax::Link],
        may_change: bool,
    ) -> Lowered {
        let steps = self.steps(links, may_change)?;
        let first_method =
            steps.iter().enumerate().find_map(|(place, step)| Some((place, step.call()?)));
        let (value, done) = match (root.local(), first_method, root.closure()) {
            (.., Some(closure)) => {
                (self.call_closure(closure, None, &steps[0].operands, 1)?.result, 1)
            }
            (Some(id), Some((place, call)), _) if self.changes_object(call) => {
                if place + 1 < steps.len() && steps[..=place].iter().any(|step| step.link.optional)
                {
                    return Err(self.unsupported("a chain with `?.` that goes on after a change"));
                }
                let method =
                    &mut |body: &mut Self, object| body.optional_method(object, &steps[place]);
                (self.change_local(id, &steps[..place], Purpose::Method, method)?, place + 1)
            }
            (Some(id), ..) if let Local::ShortArray(slots) = &self.locals[id] => {
                let (item, _) = self.short_array_item(&mut slots.clone(), &steps[0].operands[0])?;
                (item.with_ownership(Ownership::Borrowed), 1)
            }
            (Some(id), ..) => {
                let fields = self.known_fields(id, &steps);
                (self.read_local(id, &fields), fields.len())
            }
            _ => (self.root(root)?, 0),
        };
        let value = self.follow(value, &steps[done..])?;
        if steps[steps.len() - 1].call().is_none() {
            self.charge_copy(&value)?;
        }
        Ok(value)
    }

    /// Evaluates the indexes and arguments of a chain, as they are before any change.
    pub(super) fn steps<'e>(
        &mut self,
        links: &'e [syntax::Link],
        may_change: bool,
    ) -> Lowered<Vec<Step<'e>>> {
        self.code.charge(fuel::LINK * links.len() as u64);
        let step = |link: &'e syntax::Link| {
            let is_kept = matches!(&link.access, Access::Method(call) if matches!(call.callee, Callee::Builtin(Builtin::Change(_))));
            let operands =
                link.access.operands().iter().filter(|operand| operand.closure().is_none());
            let each = |operand| {
                let value = if is_kept { self.expr(operand)? } else { self.read_only(operand)? };
                Ok(if may_change { self.snapshot(value) } else { value })
            };
            Ok(Step { link, operands: operands.map(each).collect::<Lowered<_>>()? })
        };
        links.iter().map(step).collect()
    }

    pub(super) fn follow(&mut self, mut object: Value, mut steps: &[Step]) -> Lowered {
        while let Some(step) = steps.first() {
            if step.link.optional && object.ty.may_be(Kind::Unit) {
                let (is_unit, other) =
                    (self.is(&object, Kind::Unit), object.without(Kind::Unit, self.limbs));
                return self.either(
                    is_unit,
                    |_| Ok(Value::unit()),
                    |body| body.follow(other, steps),
                );
            }
            let fused = self.fusable(steps);
            object = match &step.link.access {
                Access::Method(_) if fused > 1 => self.pipeline(&object, &steps[..fused])?,
                Access::Method(call) => {
                    let object =
                        if self.changes_object(call) { self.owned(object) } else { object };
                    let called = self.method(object, step)?;
                    self.finish_change(called)?
                }
                Access::Index(_) => {
                    self.cases(&object, |body, object| body.index(&object, &step.operands[0]))?
                }
                Access::Field(name, at) => {
                    self.at = *at;
                    self.cases(&object, |body, object| body.field(&object, name))?
                }
            };
            steps = &steps[fused.max(1)..];
        }
        Ok(object)
    }

    fn changes_object(&self, call: &Call) -> bool {
        call.may_change_object()
            .is_some_and(|changes| changes.holds(self.lowering.tree, &self.function().locals))
    }

    fn optional_method(&mut self, object: Value, step: &Step) -> Lowered<Changed> {
        let is_unit = if step.link.optional { self.is(&object, Kind::Unit) } else { FALSE };
        let other =
            if step.link.optional { object.without(Kind::Unit, self.limbs) } else { object };
        let skip = |_: &mut Self| Ok(Changed::new(Value::unit(), Value::unit()));
        self.either_change(is_unit, skip, |body| body.method(other, step))
    }

    /// `object` must be the caller's own if the method changes it.
    fn method(&mut self, object: Value, step: &Step) -> Lowered<Changed> {
        let call = step.call().expect("the step is a method");
        self.at = call.at;
        match call.callee {
            Callee::Own(source) => self.call_method(source, object, &step.operands),
            Callee::Either { own, builtin } => {
                let kind = match crate::reserved::receiver(builtin)
                    .expect("only such a method can be either")
                {
                    crate::reserved::Receiver::Board => Kind::Board,
                    crate::reserved::Receiver::Set => Kind::Set,
                    crate::reserved::Receiver::Judge => Kind::Judge,
                };
                self.code.charge(4 * fuel::CALL);
                let (apis, other) =
                    (object.narrowed(kind, self.limbs), object.without(kind, self.limbs));
                let is_apis = self.is(&object, kind);
                self.either_change(
                    is_apis,
                    |body| body.builtin_method(builtin, apis, step),
                    |body| body.call_method(own, other, &step.operands),
                )
            }
            Callee::Builtin(builtin) => self.builtin_method(builtin, object, step),
            Callee::Operator => unreachable!("an operator is not a method"),
        }
    }

    fn builtin_method(&mut self, builtin: Builtin, object: Value, step: &Step) -> Lowered<Changed> {
        let result = match (builtin, step.call().and_then(Call::closure)) {
            (Builtin::Change(function), _) => return self.change(function, object, &step.operands),
            (Builtin::Call, Some(closure)) => {
                return self.call_closure(closure, Some(object), &step.operands, 1);
            }
            (Builtin::Each(Each::ForEach), Some(closure)) => return self.for_each(object, closure),
            (Builtin::Each(Each::Sort), Some(closure)) => return self.sort_by(object, closure),
            (Builtin::Each(_), _) => self.pipeline(&object, std::slice::from_ref(step))?,
            _ => {
                self.builtin(builtin, &[std::slice::from_ref(&object), &step.operands].concat())?
            }
        };
        Ok(Changed::new(object, result))
    }

    fn field(&mut self, object: &Value, name: &Name) -> Lowered {
        match (object.kind(), Builtin::getter(name), Field::named(name)) {
            (Some(Kind::Record), ..) => self.read_field(object, &Key::Known(name.clone())),
            (Some(Kind::Error), ..) if name == "message" => {
                Ok(self.text(std::slice::from_ref(object)))
            }
            (Some(Kind::Error), ..) => {
                Err(self.unsupported(&format!("the `{name}` of a caught error")))
            }
            (_, Some(getter), _) => self.builtin(getter, std::slice::from_ref(object)),
            (_, _, Some(field)) => self.api_field(object, field),
            _ => Ok(self.mismatch(&[object])),
        }
    }

    fn index(&mut self, object: &Value, index: &Value) -> Lowered {
        Ok(match object.kind() {
            Some(Kind::Array) => {
                let place = self.place(object, index);
                self.item(object, place)?
            }
            Some(Kind::Record) => self.key(index).and_then(|key| self.read_field(object, &key))?,
            Some(Kind::Grid) => Value::new(Kind::Row, &[self.line(index, self.rows())]),
            Some(Kind::Row) => {
                let col = self.line(index, self.columns());
                self.piece_at(object.word(0), col)
            }
            Some(Kind::Int) if !index.ty.may_be(Kind::Range) => {
                let index = self.int(index);
                let bit = self.counted_back(index, Operand::Const(64));
                self.check(Op::Below, &[bit, Operand::Const(64)]);
                let shifted = self.op(Op::ShiftRight, &[object.word(0), bit]);
                Value::bool(self.op(Op::And, &[shifted, TRUE]))
            }
            Some(Kind::Int) => return Err(self.unsupported("a range of an integer's bits")),
            Some(Kind::Name | Kind::Text) => return Err(self.unsupported("indexing a string")),
            _ => self.mismatch(&[object]),
        })
    }
}
