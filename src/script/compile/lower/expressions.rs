//! Each kind of node, in the order in which Rhai evaluates its parts.

use super::changes::Purpose;
use super::*;

impl Body<'_, '_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Lowered {
        self.at = expr.at.or_else(self.at);
        self.check_size()?;
        self.code.charge(fuel::NODE);
        match &expr.node {
            Node::Literal(value) => self.literal(value),
            Node::Interpolation(parts) => {
                let parts = self.operands(parts)?;
                Ok(self.text(&parts))
            }
            Node::Array(items) => self.array_literal(items, Ownership::Fresh),
            Node::Local(_) | Node::Constant(_) => {
                let value = self.root(expr)?;
                self.charge_copy(&value).map(|()| value)
            }
            Node::Call(call) => self.call(call),
            Node::Operator(call) => self.operator_call(call),
            Node::Chain(root, links) => {
                let may_change = self.may_change(expr, |_| true);
                self.chain(root, links, may_change)
            }
            Node::All(items) => self.short_circuit(items, false),
            Node::Any(items) => self.short_circuit(items, true),
            Node::Coalesce(items) => self.coalesce(items),
            Node::Block(statements) => {
                statements.iter().try_fold(Value::unit(), |_, statement| self.expr(statement))
            }
            // A closure is lowered where it is called.
            Node::Let(_, value) if value.closure().is_some() => Ok(Value::unit()),
            Node::Closure(_) | Node::NamedClosure(_) => unreachable!("a closure is not a value"),
            Node::Let(id, value) => {
                if let (true, Node::Array(items)) = (self.usage().is_short_array[*id], &value.node)
                {
                    return self.bind_short_array(*id, items).map(|()| Value::unit());
                }
                let changes = self.function().locals[*id].changed;
                let value = if changes { self.expr(value)? } else { self.read_only(value)? };
                self.bind(*id, value).map(|()| Value::unit())
            }
            Node::Assign { target, operator, value } => self.assign(target, *operator, value),
            Node::If { condition, then, otherwise } => self.if_else(condition, then, otherwise),
            Node::Switch(switch) => self.switch(switch),
            Node::Loop { kind, body } => self.repeat(kind, body),
            Node::Break(value) => self.break_with(value),
            Node::Continue => self.next_turn(),
            Node::Return(value) => {
                let value = self.expr(value)?;
                self.give_back(value)?;
                self.leave(self.frame.exit.label).map(|()| Value::never())
            }
            Node::Throw(value) => self.throw_statement(value),
            Node::Map(fields) => self.record_literal(fields, Ownership::Fresh),
            Node::Try { body, error, handler } => self.try_catch(body, *error, handler),
        }
    }

    /// An expression whose value will not be changed, so that an array of constants can be a table.
    pub(super) fn read_only(&mut self, expr: &Expr) -> Lowered {
        match &expr.node {
            Node::Array(items) => self.array_literal(items, Ownership::Shared),
            Node::Map(fields) => self.record_literal(fields, Ownership::Shared),
            _ => self.expr(expr),
        }
    }

    /// An expression that the interpreter looks into, without copying a variable.
    pub(super) fn root(&mut self, expr: &Expr) -> Lowered {
        match &expr.node {
            Node::Local(id) => Ok(self.read_local(*id, &[])),
            Node::Constant(name) => self.constant(name),
            _ => self.read_only(expr),
        }
    }

    /// Values from left to right, each as it was before those after it were evaluated.
    pub(super) fn operands(&mut self, exprs: &[Expr]) -> Lowered<Vec<Value>> {
        let last_change = (1..exprs.len()).rfind(|&place| self.may_change(&exprs[place], |_| true));
        let each = |(place, expr)| {
            let value = self.read_only(expr)?;
            Ok(if Some(place) < last_change { self.snapshot(value) } else { value })
        };
        exprs.iter().enumerate().map(each).collect()
    }

    fn call(&mut self, call: &Call) -> Lowered {
        if let Some(closure) = call.closure() {
            let arguments = self.operands(&call.arguments[1..])?;
            return Ok(self.call_closure(closure, None, &arguments, 1)?.result);
        }
        // Rhai reads a first argument that is a plain variable last, and by reference.
        let variable = call.arguments.first().and_then(Expr::local);
        let mut arguments = self.operands(&call.arguments[variable.iter().len()..])?;
        self.at = call.at;
        if let (Some(id), Callee::Builtin(Builtin::Change(function))) = (variable, call.callee) {
            let edit = &mut |body: &mut Self, object| body.change(function, object, &arguments);
            return self.change_local(id, &[], Purpose::Method, edit);
        }
        if variable.is_some() {
            arguments.insert(0, self.expr(&call.arguments[0])?);
        }
        self.call_with(call, &arguments)
    }

    fn operator_call(&mut self, call: &Call) -> Lowered {
        let operands = self.operands(&call.arguments)?;
        self.call_with(call, &operands)
    }

    fn call_with(&mut self, call: &Call, arguments: &[Value]) -> Lowered {
        self.at = call.at;
        match (call.callee, arguments) {
            (Callee::Own(source) | Callee::Either { own: source, .. }, _) => {
                self.call_function(source, arguments)
            }
            (Callee::Builtin(builtin), _) => self.builtin(builtin, arguments),
            (Callee::Operator, [left, right]) => self.binary(&call.name, left, right),
            (Callee::Operator, _) => {
                self.cases(&arguments[0], |body, operand| Ok(body.unary(&call.name, &operand)))
            }
        }
    }
}
