//! Closures, which may only stand where they cannot outlive the variables that they capture.

use std::sync::Arc;

use rhai::Position;

use super::closure_name::closure_name;
use super::{OpenClosure, Read, Reader, statements_of};
use crate::api::{Builtin, ClosureForm};
use crate::error::Fault;
use crate::syntax::hints;
use crate::syntax::tree::*;
use crate::syntax::written::{Definition, Global};

impl Reader<'_> {
    /// The closure that `expr` is, if it is one.
    pub(super) fn closure(&mut self, expr: &rhai::Expr) -> Read<Option<Expr>> {
        let Some((name, shared, at)) = closure_name(expr) else { return Ok(None) };
        let definition = self.closures[&name];
        // Rhai puts its guess at the captured variables before the parameters.
        let (names, statements) = (&definition.params[shared..], statements_of(definition));
        self.open.push(OpenClosure {
            first_local: self.locals.len(),
            this: None,
            captures: Vec::new(),
        });
        let (parameters, body) = self.nested(at, |reader| {
            reader.scoped(|reader| {
                let parameters = names.iter().map(|name| reader.declare(name, false, at));
                Ok((parameters.collect::<Read<_>>()?, reader.body(&statements, at)?))
            })
        })?;
        let OpenClosure { this, captures: named, .. } = self.open.pop().expect("pushed above");
        let mut captures = named.clone();
        captures.extend(named.iter().filter_map(|id| self.bound.get(id)).flat_map(|c| &c.captures));
        captures.sort_unstable();
        captures.dedup();
        let named = named.iter().map(|&id| self.locals[id].name.clone()).collect();
        let written = Definition { captures: named, parameters: names.to_vec(), body: statements };
        self.written.closures.insert(name, written);
        let closure = Closure { at, parameters, this, captures, body };
        Ok(Some(Expr { at, node: Node::Closure(Arc::new(closure)) }))
    }

    /// A closure, a variable that is bound to one, or a function's name. `user` calls it in one of
    /// `forms`.
    pub(super) fn callable(
        &mut self,
        expr: &rhai::Expr,
        user: &str,
        forms: &[ClosureForm],
    ) -> Read {
        let callable = match (self.closure(expr)?, expr) {
            (Some(closure), _) => Some(closure),
            (None, rhai::Expr::Variable(variable, _, at)) if variable.2.is_empty() => {
                self.named_callable(&variable.1, *at, forms)?
            }
            _ => None,
        };
        let Some((callable, closure)) =
            callable.and_then(|c| c.closure().cloned().map(|closure| (c, closure)))
        else {
            return Err(self.not_callable(expr, user, forms));
        };
        match forms.iter().find(|form| form.parameters == closure.parameters.len()) {
            None => Err(hints::wrong_closure(user, forms, closure.parameters.len(), callable.at)),
            Some(form) if closure.this.is_some() && !form.binds_this => {
                Err(hints::closure_has_no_this(closure.at))
            }
            Some(_) => Ok(callable),
        }
    }

    fn not_callable(&mut self, expr: &rhai::Expr, user: &str, forms: &[ClosureForm]) -> Fault {
        match (self.expr(expr), expr) {
            (Err(_), rhai::Expr::Variable(variable, _, at))
                if Builtin::named(&variable.1, 1).is_some() =>
            {
                hints::builtin_as_closure(&variable.1, *at)
            }
            (Err(fault), _) => fault,
            (Ok(_), _) => hints::needs_closure(user, forms, expr.start_position()),
        }
    }

    fn named_callable(
        &mut self,
        name: &Name,
        at: Position,
        forms: &[ClosureForm],
    ) -> Read<Option<Expr>> {
        if let Some(id) = self.local(name) {
            let Some(closure) = self.bound.get(&id).cloned() else { return Ok(None) };
            return Ok(Some(Expr { at, node: Node::NamedClosure(closure) }));
        }
        let namesakes = || self.module.functions.iter().filter(|function| function.name == *name);
        let fitting =
            namesakes().find(|f| forms.iter().any(|form| form.parameters == f.parameters));
        let function =
            fitting.or(namesakes().next()).filter(|_| self.module.constant(name).is_none());
        let Some(&super::Declared { id, parameters: count, .. }) = function else {
            return Ok(None);
        };
        self.written.globals.insert(at, Global::Function(id));
        let binds_this = forms.iter().any(|form| form.parameters == count && form.binds_this);
        self.forwarder(name, at, id, count, binds_this).map(Some)
    }

    /// `|a, b| f(a, b)`, or `|a, b| this.f(a, b)`.
    fn forwarder(
        &mut self,
        name: &Name,
        at: Position,
        function: FunctionId,
        count: usize,
        binds_this: bool,
    ) -> Read {
        let parameters =
            (0..count).map(|_| self.new_local(name, false, at)).collect::<Read<Vec<_>>>()?;
        let this = binds_this.then(|| self.new_local(name, false, at)).transpose()?;
        let local = |id| Expr { at, node: Node::Local(id) };
        let arguments = parameters.iter().copied().map(local).collect();
        let call = Call { name: name.clone(), at, arguments, callee: Callee::Own(function) };
        let node = match this {
            Some(this) => Node::Chain(
                Box::new(local(this)),
                vec![Link { access: Access::Method(call), optional: false }],
            ),
            None => Node::Call(call),
        };
        let closure =
            Closure { at, parameters, this, captures: Vec::new(), body: Expr { at, node } };
        Ok(Expr { at, node: Node::Closure(Arc::new(closure)) })
    }

    /// Whether `root.call(...)` calls `root`, and does not give it to a closure as `this`.
    pub(super) fn is_callable(&self, root: &rhai::Expr) -> bool {
        let rhai::Expr::Variable(variable, ..) = root else { return closure_name(root).is_some() };
        let name = &variable.1;
        match self.named(name) {
            _ if !variable.2.is_empty() => false,
            Some(id) => self.bound.contains_key(&id),
            None => {
                self.module.constant(name).is_none()
                    && self.module.signatures().any(|f| f.0 == name)
            }
        }
    }

    /// The arguments of a function that may take a closure first.
    pub(super) fn arguments(
        &mut self,
        call: &rhai::FnCallExpr,
        callee: Callee,
        is_method: bool,
    ) -> Read<Vec<Expr>> {
        let Some((first, rest)) = call.args.split_first() else { return Ok(Vec::new()) };
        let first = match callee {
            Callee::Builtin(Builtin::Each(each)) => {
                self.callable(first, &call.name, each.forms())?
            }
            Callee::Builtin(Builtin::Call) => {
                let form =
                    ClosureForm { parameters: rest.len(), binds_this: is_method, example: "" };
                self.callable(first, &call.name, &[form])?
            }
            Callee::Operator if rest.len() == 1 => self.left_operand(first)?,
            _ => self.expr(first)?,
        };
        Ok([first].into_iter().chain(self.each(rest)?).collect())
    }
}
