//! Closures, and the methods that take them. A closure's body is inferred wherever it is called.

use super::fact::{Effect, Fact};
use super::function::FunctionInference;
use super::program::Inferred;
use crate::api::Each;
use crate::compile::heap::Kind;
use crate::compile::types::Type;
use crate::syntax::Closure;

impl FunctionInference<'_, '_> {
    pub fn call_closure(
        &mut self,
        closure: &Closure,
        this: Option<Fact>,
        arguments: &[Fact],
    ) -> Inferred<Effect> {
        let outer = std::mem::take(&mut self.frame);
        let bound_this = closure.this.zip(this.as_ref());
        for (id, value) in
            bound_this.into_iter().chain(closure.parameters.iter().copied().zip(arguments))
        {
            self.bind(id, value.clone())?;
        }
        let changed_this =
            closure.this.filter(|&id| this.is_some() && self.function.locals[id].changed);
        let value = match changed_this {
            Some(_) => self.uncaught(|inference| inference.expr(&closure.body))?,
            None => self.expr(&closure.body)?,
        };
        self.note_return(&value.ty)?;
        let new = changed_this.map(|id| self.read(id)).or(this).unwrap_or_default();
        closure.this.into_iter().for_each(|id| self.unbind(id));
        Ok(Effect::new(new.ty, std::mem::replace(&mut self.frame, outer).returned))
    }

    /// `object.map(closure)` and the like. `operands` are the arguments after the closure.
    pub fn method_with_closure(
        &mut self,
        method: Each,
        object: &Type,
        closure: &Closure,
        operands: &[Fact],
    ) -> Inferred<Effect> {
        if !object.may_be(Kind::Array) {
            return Ok(Effect::default());
        }
        let array = object.narrowed(Kind::Array);
        let item = self.program.item_of(&array);
        let result = match method {
            Each::Map => {
                let mapped = self.call_on_item(closure, None, &item)?;
                self.program.array_of(mapped)?
            }
            Each::Filter => {
                self.call_on_item(closure, None, &item)?;
                self.program.array_of(item)?
            }
            Each::Some | Each::All => {
                self.call_on_item(closure, None, &item)?;
                Kind::Bool.into()
            }
            Each::Find => {
                self.call_on_item(closure, None, &item)?;
                item.or(&Kind::Unit.into())
            }
            Each::Reduce => self.reduce(closure, operands.first(), &item)?,
            Each::ForEach => {
                let this = Some(item.clone().into());
                let new = self.call_closure(closure, this, &[Kind::Int.into()])?.new;
                return Ok(Effect::new(self.program.array_of(item.or(&new))?, Kind::Unit));
            }
            Each::Sort => {
                let pair = [item.clone().into(), item.into()];
                self.uncaught(|inference| inference.call_closure(closure, None, &pair))?;
                return Ok(Effect::new(array.thawed(), Kind::Unit));
            }
        };
        Ok(Effect::new(array, result))
    }

    /// Gives a closure any `total`, and then as much as it takes of an item and its index.
    fn call_on_item(
        &mut self,
        closure: &Closure,
        total: Option<Type>,
        item: &Type,
    ) -> Inferred<Type> {
        let this = (closure.parameters.len() == total.iter().len()).then(|| item.clone().into());
        let arguments = total.into_iter().chain([item.clone(), Kind::Int.into()]);
        let arguments: Vec<Fact> = arguments.map(Fact::from).collect();
        Ok(self.call_closure(closure, this, &arguments)?.result.ty)
    }

    /// The total is a variable, whose type is kept as that of the closure's first parameter.
    fn reduce(&mut self, closure: &Closure, start: Option<&Fact>, item: &Type) -> Inferred<Type> {
        let id = closure.parameters[0];
        self.widen(id, &start.map_or(Kind::Unit.into(), |start| start.ty.clone()))?;
        let total = self.type_so_far(id);
        let next = self.call_on_item(closure, Some(total), item)?;
        self.widen(id, &next)?;
        Ok(self.type_so_far(id))
    }
}
