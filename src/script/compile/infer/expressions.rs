//! The type of each kind of expression.

use super::fact::{Fact, Known};
use super::function::FunctionInference;
use super::program::Inferred;
use super::{builtins, constants};
use crate::compile::heap::Kind;
use crate::compile::types::{Fields, Type};
use crate::syntax::{Expr, LocalId, LoopKind, Name, Node, Pattern, Switch};

impl FunctionInference<'_, '_> {
    pub fn expr(&mut self, expr: &Expr) -> Inferred {
        self.program.at = expr.at.or_else(self.program.at);
        self.program.spend(1)?;
        match &expr.node {
            Node::Literal(value) => constants::literal(self.program, value),
            Node::Interpolation(parts) => self.each(parts).map(|_| Kind::Text.into()),
            Node::Array(items) => {
                let item = self.union_of(items)?;
                self.program.array_of(item).map(Fact::from)
            }
            Node::Map(fields) => self.record_literal(fields),
            Node::Local(id) => Ok(self.read(*id)),
            Node::Constant(name) => match self.program.analysis.recomputed_constant(name) {
                Some(source) => self.call_function(source, &[]),
                None => constants::named(self.program, name),
            },
            Node::Call(call) | Node::Operator(call) => self.call(call),
            Node::Chain(root, links) => self.chain(root, links),
            Node::All(items) | Node::Any(items) => self.each(items).map(|_| Kind::Bool.into()),
            Node::Coalesce(items) => {
                let (last, before) = items.split_last().expect("`??` has two sides");
                Ok(self.union_of(before)?.without(Kind::Unit).or(&self.expr(last)?.ty).into())
            }
            Node::Block(statements) => {
                statements.iter().try_fold(Kind::Unit.into(), |_, statement| self.expr(statement))
            }
            // A closure is inferred where it is called.
            Node::Let(_, value) if value.closure().is_some() => Ok(Kind::Unit.into()),
            Node::Closure(_) | Node::NamedClosure(_) => unreachable!("a closure is not a value"),
            Node::Let(id, value) => {
                let value = self.expr(value)?;
                self.bind(*id, value).map(|()| Kind::Unit.into())
            }
            Node::Assign { target, operator, value } => self.assign(target, *operator, value),
            Node::If { condition, then, otherwise } => match self.expr(condition)?.known {
                Known::Bool(holds) => self.expr(if holds { then } else { otherwise }),
                _ => Ok(self.expr(then)?.ty.or(&self.expr(otherwise)?.ty).into()),
            },
            Node::Switch(switch) => self.switch(switch),
            Node::Loop { kind, body } => self.any_loop(kind, body),
            Node::Break(value) => {
                let value = self.expr(value)?;
                if let Some(given) = self.frame.breaks.last_mut() {
                    *given = given.or(&value.ty);
                }
                Ok(Fact::NEVER)
            }
            Node::Continue => Ok(Fact::NEVER),
            Node::Return(value) => {
                let value = self.expr(value)?;
                self.note_return(&value.ty).map(|()| Fact::NEVER)
            }
            Node::Throw(value) => self.throw(value).map(|()| Fact::NEVER),
            Node::Try { body, error, handler } => self.try_catch(body, *error, handler),
        }
    }

    pub fn each(&mut self, exprs: &[Expr]) -> Inferred<Vec<Fact>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn union_of(&mut self, exprs: &[Expr]) -> Inferred<Type> {
        exprs.iter().try_fold(Type::NEVER, |union, expr| Ok(union.or(&self.expr(expr)?.ty)))
    }

    fn record_literal(&mut self, exprs: &[(Name, Expr)]) -> Inferred {
        let mut fields = Fields::new();
        for (name, expr) in exprs {
            let field = self.expr(expr)?;
            if field.ty.is_never() {
                return Ok(Fact::NEVER);
            }
            fields.insert(name.clone(), field);
        }
        let record = Fact::record(fields);
        self.program.check_type(&record.ty).map(|()| record)
    }

    fn switch(&mut self, switch: &Switch) -> Inferred {
        self.expr(&switch.subject)?;
        let has_default = matches!(switch.cases.last(), Some((Pattern::Anything, _)));
        let mut union = if has_default { Type::NEVER } else { Kind::Unit.into() };
        for arm in &switch.arms {
            self.expr(&arm.guard)?;
            union = union.or(&self.expr(&arm.body)?.ty);
        }
        Ok(union.into())
    }

    fn any_loop(&mut self, kind: &LoopKind, body: &Expr) -> Inferred {
        match kind {
            LoopKind::Forever => self.loop_body(body, Type::NEVER),
            LoopKind::While(condition) => {
                self.expr(condition)?;
                self.loop_body(body, Kind::Unit.into())
            }
            LoopKind::Do { condition, .. } => {
                let value = self.loop_body(body, Kind::Unit.into())?;
                self.expr(condition).map(|_| value)
            }
            LoopKind::For { item, counter, over } => self.expr(over)?.cases(|kind, over| {
                let Some(ty) = builtins::loop_item(self.program, kind, &over.ty) else {
                    return Ok(Fact::NEVER);
                };
                if let Some(counter) = counter {
                    self.bind(*counter, Kind::Int.into())?;
                }
                self.bind(*item, ty.into())?;
                self.loop_body(body, Kind::Unit.into())
            }),
        }
    }

    /// A loop's value is what `break` gives, or `at_end` if it runs to its end.
    fn loop_body(&mut self, body: &Expr, at_end: Type) -> Inferred {
        self.frame.breaks.push(at_end);
        self.expr(body)?;
        Ok(self.frame.breaks.pop().expect("pushed above").into())
    }

    fn throw(&mut self, value: &Expr) -> Inferred<()> {
        // With no `try` to catch it, compiled code gives up without working out the value.
        if self.thrown.is_none() {
            return Ok(());
        }
        let mut ty = self.expr(value)?.ty;
        // In a handler, throwing `()` throws again what was caught.
        if let Some(caught) = self.frame.caught.as_ref().filter(|_| ty.may_be(Kind::Unit)) {
            ty = ty.without(Kind::Unit).or(caught);
        }
        self.note_throw(&ty);
        self.program.check_type(&ty)
    }

    fn try_catch(&mut self, body: &Expr, error: Option<LocalId>, handler: &Expr) -> Inferred {
        let outer_thrown = self.thrown.replace(Kind::Error.into());
        let outer_caught = self.frame.caught.take();
        let value = self.expr(body)?;
        let caught = std::mem::replace(&mut self.thrown, outer_thrown).expect("set above");
        if let Some(error) = error {
            self.bind(error, caught.clone().into())?;
        }
        self.frame.caught = Some(caught);
        self.expr(handler)?;
        self.frame.caught = outer_caught;
        Ok(value.ty.or(&Kind::Unit.into()).into())
    }
}
