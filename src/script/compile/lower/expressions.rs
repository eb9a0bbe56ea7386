//! Each kind of node, in the order in which Rhai evaluates its parts.

use super::*;
use crate::script::syntax::{Access, Call, Expr, Node};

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
            Node::Chain(root, links) => self.chain(root, links),
            Node::All(items) => self.short_circuit(items, false),
            Node::Any(items) => self.short_circuit(items, true),
            Node::Coalesce(items) => self.coalesce(items),
            Node::Block(statements) => {
                statements.iter().try_fold(Value::unit(), |_, statement| self.expr(statement))
            }
            Node::Let(id, value) => {
                if let (true, Node::Array(items)) = (self.is_short_array[*id], &value.node) {
                    return self.bind_short_array(*id, items).map(|()| Value::unit());
                }
                let changes = self.source_locals[*id].changed;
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
                self.leave(self.exit).map(|()| Value::never())
            }
            Node::Throw(_) => Ok(self.give_up()),
            Node::Map(_) => Err(self.unsupported("an object map")),
            Node::Closure(_) | Node::NamedClosure(_) => Err(self.unsupported("a closure")),
            Node::Try { .. } => Err(self.unsupported("`try`")),
        }
    }

    /// An expression whose value will not be changed, so that an array of constants can be a table.
    pub(super) fn read_only(&mut self, expr: &Expr) -> Lowered {
        match &expr.node {
            Node::Array(items) => self.array_literal(items, Ownership::Shared),
            _ => self.expr(expr),
        }
    }

    /// An expression that the interpreter looks into, without copying a variable.
    pub(super) fn root(&mut self, expr: &Expr) -> Lowered {
        match &expr.node {
            Node::Local(id) => Ok(self.read_local(*id)),
            Node::Constant(name) => self.constant(name),
            _ => self.read_only(expr),
        }
    }

    /// Values from left to right, each as it was before those after it were evaluated.
    pub(super) fn operands(&mut self, exprs: &[Expr]) -> Lowered<Vec<Value>> {
        let (tree, locals) = (self.lowering.tree, self.source_locals);
        let changes = |expr: &Expr| expr.descendants().any(|e| e.changes(tree, locals).is_some());
        let last_change = exprs.iter().skip(1).rposition(changes).map_or(0, |place| place + 1);
        let each = |(index, expr)| {
            let value = self.read_only(expr)?;
            Ok(if index < last_change { self.snapshot(value) } else { value })
        };
        exprs.iter().enumerate().map(each).collect()
    }

    fn call(&mut self, call: &Call) -> Lowered {
        let own = call.own();
        // Rhai reads a first argument that is a plain variable last, and by reference.
        let (variable, rest) = match call.arguments.split_first() {
            Some((first @ Expr { node: Node::Local(_), .. }, rest)) => (Some(first), rest),
            _ => (None, &call.arguments[..]),
        };
        let mut arguments = self.operands(rest)?;
        self.at = call.at;
        if let Some(Node::Local(id)) = variable.map(|variable| &variable.node)
            && self.is_change(call)
        {
            return self
                .change_local(*id, &[], |body, array| body.change(&call.name, array, &arguments));
        }
        if let Some(variable) = variable {
            arguments.insert(0, self.expr(variable)?);
        }
        self.at = call.at;
        match own {
            Some(source) => self.call_own(source, &arguments),
            None => self.builtin(&call.name, &arguments),
        }
    }

    fn operator_call(&mut self, call: &Call) -> Lowered {
        let operands = self.operands(&call.arguments)?;
        self.at = call.at;
        match (call.name.as_str(), &operands[..]) {
            ("contains", _) => match call.own() {
                Some(source) => self.call_own(source, &operands),
                None => self.builtin("contains", &operands),
            },
            (symbol, [left, right]) => self.binary(symbol, left, right),
            (symbol, [operand]) => {
                self.cases(operand, |body, operand| body.unary(symbol, &operand))
            }
            _ => Err(self.unsupported("this operator")),
        }
    }

    fn assign(&mut self, target: &Expr, operator: Option<&str>, value: &Expr) -> Lowered {
        let at = self.at;
        let value = self.expr(value)?;
        let value = self.owned(value);
        let (root, links) = match &target.node {
            Node::Chain(root, links) => (&root.node, &links[..]),
            other => (other, &[][..]),
        };
        let indexes = links.iter().map(|link| match &link.access {
            Access::Index(index) if !link.optional => self.expr(index),
            _ => Err(self.unsupported("an assignment to a field")),
        });
        let indexes = indexes.collect::<Lowered<Vec<_>>>()?;
        self.at = at;
        self.code.charge(fuel::NODE + fuel::LINK * links.len() as u64);
        let &Node::Local(id) = root else { return Ok(self.give_up()) };
        self.change_local(id, &indexes, |body, old| {
            let new = match operator {
                None => value,
                Some("+") if old.ty.may_be(Kind::Array) => {
                    body.cases(&old, |body, old| match old.kind() {
                        Some(Kind::Array) => {
                            body.cases(&value, |body, more| body.extend(&old, more))
                        }
                        _ => body.binary("+", &old, &value),
                    })?
                }
                Some(symbol) => body.binary(symbol, &old, &value)?,
            };
            Ok((new, Value::unit()))
        })
    }
}
