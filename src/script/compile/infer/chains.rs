//! The types along a chain of indexes, fields and methods.

use super::builtins;
use super::fact::{Effect, Fact};
use super::function::FunctionInference;
use super::program::Inferred;
use crate::api::Builtin;
use crate::compile::heap::Kind;
use crate::syntax::{Access, Call, Callee, Expr, Link};

/// A link of a chain, with its index or its arguments other than a closure.
pub struct TypedLink<'e> {
    pub link: &'e Link,
    pub operands: Vec<Fact>,
}

impl FunctionInference<'_, '_> {
    pub fn chain(&mut self, root: &Expr, links: &[Link]) -> Inferred {
        let links = self.typed_links(links)?;
        if let Some(closure) = root.closure() {
            let result = self.call_closure(closure, None, &links[0].operands)?.result;
            return self.follow(result, &links[1..]);
        }
        // Only the first method can change a variable; later ones act on its result.
        let mut methods = links.iter().enumerate().filter_map(|(n, l)| Some((n, l.link.call()?)));
        let (tree, locals) = (self.program.analysis.tree, &self.function.locals);
        let changer = methods.next().filter(|(_, call)| call.changes_object(tree, locals));
        if let (Some(id), Some((place, _))) = (root.local(), changer) {
            let result = self.call_on_variable(id, &links[..place], &links[place])?;
            return self.follow(result, &links[place + 1..]);
        }
        let object = self.expr(root)?;
        self.follow(object, &links)
    }

    pub fn typed_links<'e>(&mut self, links: &'e [Link]) -> Inferred<Vec<TypedLink<'e>>> {
        let typed = |link: &'e Link| {
            let values = link.access.operands().iter().filter(|expr| expr.closure().is_none());
            let operands = values.map(|expr| self.expr(expr)).collect::<Inferred<_>>()?;
            Ok(TypedLink { link, operands })
        };
        links.iter().map(typed).collect()
    }

    pub fn follow(&mut self, mut object: Fact, links: &[TypedLink]) -> Inferred {
        let mut may_stop_early = false;
        for link in links {
            if link.link.optional && object.ty.may_be(Kind::Unit) {
                may_stop_early = true;
                object = object.ty.without(Kind::Unit).into();
            }
            if object.ty.is_never() {
                break;
            }
            object = match &link.link.access {
                Access::Method(_) => self.method(object, link)?.result,
                Access::Index(_) => builtins::index(self.program, &object, &link.operands[0])?,
                Access::Field(name, _) => builtins::field(self.program, &object, name)?,
            };
        }
        Ok(if may_stop_early { object.ty.or(&Kind::Unit.into()).into() } else { object })
    }

    pub fn method(&mut self, object: Fact, link: &TypedLink) -> Inferred<Effect> {
        let call = link.link.call().expect("the link is a method");
        self.program.at = call.at;
        match call.callee {
            Callee::Own(source) => self.call_method(source, &object.ty, &link.operands),
            Callee::Either { own, builtin } => {
                let receiver = Kind::reserving(builtin);
                let mut effect = Effect::default();
                if object.ty.may_be(receiver) {
                    effect = self.builtin_method(builtin, receiver.into(), link)?;
                }
                let others = object.ty.without(receiver);
                if !others.is_never() {
                    effect = effect.or(&self.call_method(own, &others, &link.operands)?);
                }
                Ok(effect)
            }
            Callee::Builtin(builtin) => self.builtin_method(builtin, object, link),
            Callee::Operator => unreachable!("an operator is not a method"),
        }
    }

    fn builtin_method(
        &mut self,
        builtin: Builtin,
        object: Fact,
        link: &TypedLink,
    ) -> Inferred<Effect> {
        let operands = &link.operands[..];
        match (builtin, link.link.call().and_then(Call::closure)) {
            (Builtin::Change(function), _) => {
                builtins::change(self.program, function, &object.ty, operands)
            }
            (Builtin::Call, Some(closure)) => self.call_closure(closure, Some(object), operands),
            (Builtin::Each(method), Some(closure)) => {
                self.method_with_closure(method, &object.ty, closure, operands)
            }
            _ => {
                let arguments = [std::slice::from_ref(&object), operands].concat();
                Ok(Effect::new(object.ty, builtins::call(self.program, builtin, &arguments)?))
            }
        }
    }
}
