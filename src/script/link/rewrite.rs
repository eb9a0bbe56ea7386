//! The changes that linking makes to Rhai's own tree. All else runs as it was parsed.

use std::collections::HashMap;

use rhai::{
    BinaryExpr, Expr, FlowControl, FnCallExpr, FnCallHashes, FnPtr, Ident, Namespace, Position,
    Stmt, StmtBlock, Token,
};

use super::items::Care;
use super::nodes::{Hook, block, constant_name, copy, native_call, variable};
use crate::api::Builtin;
use crate::maths;
use crate::syntax::{self, Callee, Global, Name, Tree, Written};

/// How to call a function or a closure.
pub struct Stub {
    pub pointer: FnPtr,
    pub hash: u64,
    pub captures: Vec<Name>,
}

pub struct Rewriter<'a> {
    written: &'a Written,
    functions: Vec<Stub>,
    /// By the names that Rhai gave them.
    closures: HashMap<Name, Stub>,
    /// By the places of their roots.
    chains: HashMap<Position, Care>,
}

impl<'a> Rewriter<'a> {
    pub fn new(
        tree: &Tree,
        written: &'a Written,
        functions: Vec<Stub>,
        closures: HashMap<Name, Stub>,
    ) -> Self {
        Self { written, functions, closures, chains: Care::of_chains(tree) }
    }

    fn statement(&self, statement: &mut Stmt) {
        match statement {
            Stmt::Import(_, at) => *statement = Stmt::Noop(*at),
            Stmt::Expr(expr) | Stmt::BreakLoop(Some(expr), ..) | Stmt::Return(Some(expr), ..) => {
                self.expr(expr)
            }
            Stmt::Var(definition, ..) => self.expr(&mut definition.1),
            Stmt::FnCall(call, at) => self.call(call, *at, 0),
            Stmt::Block(block) => self.block(block),
            Stmt::If(flow, _) | Stmt::TryCatch(flow, _) => self.flow(flow),
            Stmt::While(flow, at) | Stmt::Do(flow, _, at) => self.repeated(flow, *at),
            Stmt::For(parts, at) => self.repeated(&mut parts.2, *at),
            Stmt::Assignment(parts) => {
                let (operator, BinaryExpr { lhs, rhs }) = &mut **parts;
                let may_be_table = !rhs.is_constant()
                    && !matches!(rhs, Expr::FnCall(call, _) if call.is_operator_call());
                self.each([lhs, &mut *rhs]);
                match operator.get_op_assignment_info().map(|info| info.4) {
                    // Rhai would push a table on an array, where it appends an array.
                    Some(Token::Plus) if may_be_table => Hook::Thawed.wrap(rhs),
                    Some(Token::PowerOf) => Hook::Exponent.wrap(rhs),
                    _ => {}
                }
            }
            Stmt::Switch(parts, _) => {
                let (subject, table) = &mut **parts;
                self.expr(subject);
                table
                    .expressions
                    .iter_mut()
                    .for_each(|arm| self.each([&mut arm.lhs, &mut arm.rhs]));
                // Rhai finds a case by its hash, which a table lacks.
                if table.cases.values().any(|case| case.value.is_array() || case.value.is_map()) {
                    Hook::WhollyThawed.wrap(subject);
                }
            }
            _ => {}
        }
    }

    fn block(&self, block: &mut StmtBlock) {
        block.statements_mut().iter_mut().for_each(|statement| self.statement(statement));
    }

    fn flow(&self, flow: &mut FlowControl) {
        self.expr(&mut flow.expr);
        self.block(&mut flow.body);
        self.block(&mut flow.branch);
    }

    fn repeated(&self, flow: &mut FlowControl, at: Position) {
        self.flow(flow);
        // The hook is two operations, and Rhai counts one for a turn of an empty loop.
        let added = if flow.body.is_empty() { 1 } else { 2 };
        let turn = Hook::Turn.of(Expr::IntegerConstant(added, at));
        flow.body.statements_mut().insert(0, Stmt::Expr(turn.into()));
    }

    pub fn each<'e>(&self, exprs: impl IntoIterator<Item = &'e mut Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&self, expr: &mut Expr) {
        if let Some((name, _, at)) = syntax::closure_name(expr) {
            return *expr = self.closures[&name].closure(at);
        }
        match expr {
            Expr::Variable(.., at) => match self.written.globals.get(at) {
                Some(Global::Constant(name)) => *expr = variable(constant_name(name), *at),
                Some(Global::Function(id)) => *expr = self.functions[*id].closure(*at),
                None => {}
            },
            Expr::InterpolatedString(items, _) | Expr::Array(items, _) => {
                self.each(items.iter_mut())
            }
            Expr::And(items, _) | Expr::Or(items, _) | Expr::Coalesce(items, _) => {
                self.each(items.iter_mut())
            }
            Expr::Map(map, _) => self.each(map.0.iter_mut().map(|(_, value)| value)),
            Expr::Stmt(block) => self.block(block),
            Expr::FnCall(call, at) => self.call(call, *at, 0),
            Expr::MethodCall(call, at) => self.call(call, *at, 1),
            Expr::Dot(parts, ..) | Expr::Index(parts, ..) => {
                self.each([&mut parts.lhs, &mut parts.rhs]);
                let (at, root) = (expr_position(&parts.lhs), &mut parts.lhs);
                if at.is_some_and(|at| self.written.copied_roots.contains(&at)) {
                    copy(root);
                } else if let Some(care) = at.and_then(|at| self.chains.get(&at)) {
                    care.apply(expr);
                }
            }
            _ => {}
        }
    }

    /// `object` is 1 for a method, and else 0.
    fn call(&self, call: &mut FnCallExpr, at: Position, object: usize) {
        self.each(&mut call.args);
        match self.written.calls.get(&(at, call.name.clone())) {
            Some(&(Callee::Own(id) | Callee::Either { own: id, .. })) => {
                let Stub { pointer, hash, .. } = &self.functions[id];
                (call.name, call.namespace) = (pointer.fn_name().into(), Namespace::NONE);
                call.hashes = FnCallHashes::from_hash(*hash);
            }
            Some(Callee::Operator) if call.name == "**" => Hook::Exponent.wrap(&mut call.args[1]),
            Some(Callee::Operator) if maths::is_comparison(&call.name) => {
                let sides = call.args.iter_mut().filter(|side| may_be_non_finite(side));
                sides.for_each(|side| Hook::Compared.wrap(side));
            }
            // Unlike any other call, `call(f, x)` would pass a captured variable by reference.
            Some(Callee::Builtin(Builtin::Call)) if object == 0 => {
                call.args.iter_mut().skip(1).for_each(copy)
            }
            _ => {}
        }
    }
}

impl Stub {
    /// As Rhai makes a closure, but capturing what the reader found. Rhai's own guess includes
    /// constants, and leaves out a variable that shares its name with a function.
    fn closure(&self, at: Position) -> Expr {
        let Self { pointer, captures, .. } = self;
        let pointer = Expr::DynamicConstant(Box::new(pointer.clone().into()), at);
        if captures.is_empty() {
            return pointer;
        }
        let shared = captures.iter().map(|name| (Ident { name: name.clone(), pos: at }, None));
        let arguments =
            [pointer].into_iter().chain(captures.iter().map(|name| variable(name.clone(), at)));
        let curry = Stmt::FnCall(native_call("curry", arguments.collect()), at);
        block([Stmt::Share(Box::new(shared.collect())), curry], at)
    }
}

fn may_be_non_finite(expr: &Expr) -> bool {
    match expr {
        Expr::FloatConstant(value, _) => !value.is_finite(),
        _ => !expr.is_constant(),
    }
}

/// The place of a variable, `this` included.
fn expr_position(expr: &Expr) -> Option<Position> {
    matches!(expr, Expr::Variable(..) | Expr::ThisPtr(_)).then(|| expr.position())
}
