//! Each kind of expression, in the order in which Rhai evaluates its parts.

use super::function::FunctionLowering;
use super::{calls, changes, conditions, exceptions, loops, switch};
use crate::compile::lower::build::builder::Lowered;
use crate::compile::lower::build::fuel;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::lower::operations::{arrays, charges, copies, literals, strings};
use crate::syntax::{Expr, LocalId, Name, Node};

/// A longer literal is copied from a table, rather than built item by item.
const LONGEST_BUILT: usize = 16;

impl FunctionLowering<'_> {
    /// Code that nothing can reach is left out, so it needs no types and is never refused.
    pub fn expr(&mut self, expr: &Expr) -> Lowered {
        if !self.builder.code.is_reachable() {
            return Ok(Value::never());
        }
        self.builder.at = expr.at.or_else(self.builder.at);
        self.builder.check_size()?;
        self.builder.code.charge(fuel::NODE);
        let value = self.node(expr)?;
        let has_value = self.builder.code.is_reachable() && !value.ty.is_never();
        Ok(if has_value { value } else { self.builder.give_up() })
    }

    fn node(&mut self, expr: &Expr) -> Lowered {
        match &expr.node {
            Node::Literal(value) => literals::literal_value(&mut self.builder, value),
            Node::Interpolation(parts) => {
                let parts = self.operands(parts)?;
                Ok(strings::built_string(&mut self.builder, &parts))
            }
            Node::Array(items) => self.array_literal(items, Ownership::Fresh),
            Node::Map(fields) => self.record_literal(fields, Ownership::Fresh),
            Node::Local(id) => {
                let value = self.root(expr)?;
                self.variables.charge_copy(&mut self.builder, *id, &value).map(|()| value)
            }
            Node::Constant(_) => {
                let value = self.root(expr)?;
                charges::charge_copy(&mut self.builder, &value).map(|()| value)
            }
            Node::Call(call) => calls::plain_call(self, call),
            Node::Operator(call) => calls::operator(self, call),
            Node::Chain(root, links) => {
                let may_change = self.may_change(expr, |_| true);
                self.chain(root, links, may_change)
            }
            Node::All(items) => conditions::short_circuit(self, items, false),
            Node::Any(items) => conditions::short_circuit(self, items, true),
            Node::Coalesce(items) => conditions::coalesce(self, items),
            Node::Block(statements) => {
                statements.iter().try_fold(Value::unit(), |_, statement| self.expr(statement))
            }
            Node::Closure(_) | Node::NamedClosure(_) => unreachable!("a closure is not a value"),
            Node::Let(id, value) => self.declare(*id, value).map(|()| Value::unit()),
            Node::Assign { target, operator, value } => {
                changes::assign(self, target, *operator, value)
            }
            Node::If { condition, then, otherwise } => {
                conditions::if_else(self, condition, then, otherwise)
            }
            Node::Switch(cases) => switch::lower_switch(self, cases),
            Node::Loop { kind, body } => loops::lower_loop(self, kind, body),
            Node::Break(value) => loops::break_with(self, value),
            Node::Continue => loops::next_turn(self),
            Node::Return(value) => {
                let value = self.expr(value)?;
                self.give_back(value)?;
                self.builder.leave(self.frame.exit.label).map(|()| Value::never())
            }
            Node::Throw(value) => exceptions::throw_statement(self, value),
            Node::Try { body, error, handler } => {
                exceptions::try_catch(self, body, *error, handler)
            }
        }
    }

    fn declare(&mut self, id: LocalId, value: &Expr) -> Lowered<()> {
        match &value.node {
            // A closure is lowered where it is called.
            Node::Closure(_) | Node::NamedClosure(_) => Ok(()),
            Node::Array(items) if self.variables.is_short_array(id) => {
                let items = items.iter().map(|item| self.member(item, Ownership::Fresh));
                let items = items.collect::<Lowered<Vec<_>>>()?;
                self.variables.bind_short_array(&mut self.builder, id, &items)
            }
            _ => {
                let changes = self.function.locals[id].changed;
                let value = if changes { self.expr(value)? } else { self.read_only(value)? };
                self.bind(id, value)
            }
        }
    }

    /// An expression whose value will not be changed, so that an array of constants can be a table.
    pub fn read_only(&mut self, expr: &Expr) -> Lowered {
        match &expr.node {
            _ if !self.builder.code.is_reachable() => Ok(Value::never()),
            Node::Array(items) => self.array_literal(items, Ownership::Shared),
            Node::Map(fields) => self.record_literal(fields, Ownership::Shared),
            _ => self.expr(expr),
        }
    }

    /// An expression that the interpreter looks into, without copying a variable.
    pub fn root(&mut self, expr: &Expr) -> Lowered {
        match &expr.node {
            _ if !self.builder.code.is_reachable() => Ok(Value::never()),
            Node::Local(id) => Ok(self.variables.read(&mut self.builder, *id, &[])),
            Node::Constant(name) => match self.builder.analysis.recomputed_constant(name) {
                Some(source) => calls::call_function(self, source, &[]),
                None => literals::named_constant(&mut self.builder, name),
            },
            _ => self.read_only(expr),
        }
    }

    /// Values from left to right, each as it was before those after it were evaluated.
    pub fn operands(&mut self, exprs: &[Expr]) -> Lowered<Vec<Value>> {
        let last_change = (1..exprs.len()).rfind(|&place| self.may_change(&exprs[place], |_| true));
        let each = |(place, expr)| {
            let value = self.read_only(expr)?;
            Ok(if Some(place) < last_change {
                copies::snapshot(&mut self.builder, value)
            } else {
                value
            })
        };
        exprs.iter().enumerate().map(each).collect()
    }

    fn array_literal(&mut self, items: &[Expr], ownership: Ownership) -> Lowered {
        let ownership = if items.len() > LONGEST_BUILT { Ownership::Shared } else { ownership };
        let items =
            items.iter().map(|item| self.member(item, ownership)).collect::<Lowered<Vec<_>>>()?;
        arrays::new_array(&mut self.builder, &items, ownership)
    }

    fn record_literal(&mut self, fields: &[(Name, Expr)], ownership: Ownership) -> Lowered {
        let field = |(name, expr): &(Name, Expr)| Ok((name.clone(), self.member(expr, ownership)?));
        let record = Value::record(fields.iter().map(field).collect::<Lowered<_>>()?);
        let bare =
            Value::record(fields.iter().map(|field| (field.0.clone(), Value::unit())).collect());
        charges::charge_copy(&mut self.builder, &bare).map(|()| record)
    }

    /// An item or a field of a literal that has this ownership.
    fn member(&mut self, expr: &Expr, ownership: Ownership) -> Lowered {
        match ownership {
            Ownership::Fresh => {
                self.expr(expr).map(|value| copies::owned(&mut self.builder, value))
            }
            _ => self.read_only(expr).map(|value| copies::snapshot(&mut self.builder, value)),
        }
    }
}
