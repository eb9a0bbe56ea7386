//! Chains of indexes, fields and methods.

use super::changes::Edit;
use super::function::{FunctionLowering, Step};
use super::{calls, closures, pipelines, sort};
use crate::api::{Builtin, Each};
use crate::compile::heap::Kind;
use crate::compile::ir::FALSE;
use crate::compile::lower::build::builder::Lowered;
use crate::compile::lower::build::changed::Changed;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::fuel;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::lower::operations::{builtins, charges, copies, members};
use crate::syntax::{Access, Call, Callee, Expr, Link, LocalId};

impl FunctionLowering<'_> {
    /// `may_change` says whether anything in the chain may change a variable.
    pub fn chain(&mut self, root: &Expr, links: &[Link], may_change: bool) -> Lowered {
        let steps = self.steps(links, may_change)?;
        let (value, done) = match (root.closure(), root.local()) {
            (Some(closure), _) => {
                (closures::call_closure(self, closure, None, &steps[0].operands, 1)?.result, 1)
            }
            (_, Some(id)) => self.start_at_variable(id, &steps)?,
            _ => (self.root(root)?, 0),
        };
        let value = self.follow(value, &steps[done..])?;
        if links[links.len() - 1].call().is_none() {
            charges::charge_copy(&mut self.builder, &value)?;
        }
        Ok(value)
    }

    /// Takes the steps that need the variable itself. Gives their value, and how many they are.
    fn start_at_variable(&mut self, id: LocalId, steps: &[Step]) -> Lowered<(Value, usize)> {
        let links = || steps.iter().map(|step| step.link);
        let first_method =
            links().enumerate().find_map(|(place, link)| Some((place, link.call()?)));
        if let Some((place, _)) = first_method.filter(|(_, call)| self.changes_object(call)) {
            if place + 1 < steps.len() && links().take(place + 1).any(|link| link.optional) {
                return Err(self
                    .builder
                    .unsupported("a chain with `?.` that goes on after a change"));
            }
            let result =
                Edit::Method(&steps[place]).apply_to_variable(self, id, &steps[..place])?;
            Ok((result, place + 1))
        } else if self.variables.is_short_array(id) {
            let item =
                self.variables.read_short_array(&mut self.builder, id, &steps[0].operands[0])?;
            Ok((item.value.with_ownership(Ownership::Borrowed), 1))
        } else {
            let fields = self.variables.known_fields(id, links());
            Ok((self.variables.read(&mut self.builder, id, &fields), fields.len()))
        }
    }

    /// Evaluates the indexes and arguments of a chain, as they are before any change.
    pub fn steps<'e>(&mut self, links: &'e [Link], may_change: bool) -> Lowered<Vec<Step<'e>>> {
        self.builder.code.charge(fuel::LINK * links.len() as u64);
        let step = |link: &'e Link| {
            // What `push` and the like are given is kept, so it is not only read.
            let is_kept = link
                .call()
                .is_some_and(|call| matches!(call.callee, Callee::Builtin(Builtin::Change(_))));
            let operands =
                link.access.operands().iter().filter(|operand| operand.closure().is_none());
            let each = |operand| {
                let value = if is_kept { self.expr(operand)? } else { self.read_only(operand)? };
                Ok(if may_change { copies::snapshot(&mut self.builder, value) } else { value })
            };
            Ok(Step { link, operands: operands.map(each).collect::<Lowered<_>>()? })
        };
        links.iter().map(step).collect()
    }

    pub fn follow(&mut self, mut object: Value, mut steps: &[Step]) -> Lowered {
        while let Some(step) = steps.first() {
            if step.link.optional && object.ty.may_be(Kind::Unit) {
                let (is_unit, other) = (
                    self.builder.is(&object, Kind::Unit),
                    object.without(Kind::Unit, self.builder.limbs),
                );
                return self.either(
                    is_unit,
                    |_| Ok(Value::unit()),
                    |lowering| lowering.follow(other, steps),
                );
            }
            if object.ty.is_never() {
                return Ok(self.builder.give_up());
            }
            let fused = pipelines::fusable(self, steps);
            object = match &step.link.access {
                Access::Method(_) if fused > 1 => pipelines::run(self, &object, &steps[..fused])?,
                Access::Method(call) => {
                    let object = if self.changes_object(call) {
                        copies::owned(&mut self.builder, object)
                    } else {
                        object
                    };
                    let called = self.method(object, step)?;
                    called.finish(&mut self.builder)?
                }
                Access::Index(_) => members::index(&mut self.builder, &object, &step.operands[0])?,
                Access::Field(name, at) => {
                    self.builder.at = *at;
                    members::field(&mut self.builder, &object, name)?
                }
            };
            steps = &steps[fused.max(1)..];
        }
        Ok(object)
    }

    pub fn optional_method(&mut self, object: Value, step: &Step) -> Lowered<Changed> {
        let is_unit = if step.link.optional { self.builder.is(&object, Kind::Unit) } else { FALSE };
        let other = if step.link.optional {
            object.without(Kind::Unit, self.builder.limbs)
        } else {
            object
        };
        let skip = |_: &mut Self| Ok(Changed::new(Value::unit(), Value::unit()));
        Changed::either(self, is_unit, skip, |lowering| lowering.method(other, step))
    }

    /// `object` must be the caller's own if the method changes it.
    fn method(&mut self, object: Value, step: &Step) -> Lowered<Changed> {
        let call = step.link.call().expect("the step is a method");
        self.builder.at = call.at;
        match call.callee {
            Callee::Own(source) => calls::call_method(self, source, object, &step.operands),
            Callee::Either { own, builtin } => {
                let kind = Kind::reserving(builtin);
                self.builder.code.charge(4 * fuel::CALL);
                let (apis, other) = (
                    object.narrowed(kind, self.builder.limbs),
                    object.without(kind, self.builder.limbs),
                );
                let is_apis = self.builder.is(&object, kind);
                Changed::either(
                    self,
                    is_apis,
                    |lowering| lowering.builtin_method(builtin, apis, step),
                    |lowering| calls::call_method(lowering, own, other, &step.operands),
                )
            }
            Callee::Builtin(builtin) => self.builtin_method(builtin, object, step),
            Callee::Operator => unreachable!("an operator is not a method"),
        }
    }

    fn builtin_method(&mut self, builtin: Builtin, object: Value, step: &Step) -> Lowered<Changed> {
        let result = match (builtin, step.link.call().and_then(Call::closure)) {
            (Builtin::Change(function), _) => {
                return builtins::change_collection(
                    &mut self.builder,
                    function,
                    object,
                    &step.operands,
                );
            }
            (Builtin::Call, Some(closure)) => {
                return closures::call_closure(self, closure, Some(object), &step.operands, 1);
            }
            (Builtin::Each(Each::ForEach), Some(closure)) => {
                return closures::for_each(self, object, closure);
            }
            (Builtin::Each(Each::Sort), Some(closure)) => {
                return sort::sort_by(self, object, closure);
            }
            (Builtin::Each(_), _) => pipelines::run(self, &object, std::slice::from_ref(step))?,
            _ => builtins::call_builtin(
                &mut self.builder,
                builtin,
                &[std::slice::from_ref(&object), &step.operands].concat(),
            )?,
        };
        Ok(Changed::new(object, result))
    }
}
