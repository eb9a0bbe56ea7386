//! The state of lowering inside one function.

use plylab_common::limits;

use super::instances::Instances;
use super::variables::Variables;
use crate::compile::ir::{Label, Op, Operand};
use crate::compile::lower::build::builder::{Builder, Exit, Lowered};
use crate::compile::lower::build::code::Code;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::lower::operations::copies;
use crate::compile::types::Type;
use crate::syntax::{self, Call, Expr, Link, LocalId, Node};

/// The interpreter's own calls, such as those of built-in functions, count towards its depth too.
const DEPTH_MARGIN: usize = 4;

/// Lowers the body of one function, for one signature.
pub struct FunctionLowering<'a> {
    pub builder: Builder<'a>,
    pub instances: &'a mut Instances,
    pub function: &'a syntax::Function,
    pub variables: Variables<'a>,
    pub frame: Frame,
}

/// What belongs to the innermost function or closure.
pub struct Frame {
    /// Where `return` goes.
    pub exit: Exit,
    is_closure: bool,
    /// The loops around this place, innermost last: where `break` goes, and `continue`.
    pub loops: Vec<(Exit, Label)>,
    /// Inside `catch`, what was caught.
    pub caught: Option<Value>,
    /// How deep the interpreter's calls would be.
    pub depth: Operand,
}

impl Frame {
    pub fn new(code: &mut Code, depth: Operand, is_closure: bool) -> Self {
        let exit = Exit { label: code.label(), value: code.slot(Type::NEVER) };
        Self { exit, is_closure, loops: Vec::new(), caught: None, depth }
    }
}

/// A link of a chain, with its index or its arguments other than a closure.
pub struct Step<'e> {
    pub link: &'e Link,
    pub operands: Vec<Value>,
}

impl<'a> Flow<'a> for FunctionLowering<'a> {
    fn builder(&mut self) -> &mut Builder<'a> {
        &mut self.builder
    }
}

impl<'a> FunctionLowering<'a> {
    pub fn new(
        mut builder: Builder<'a>,
        instances: &'a mut Instances,
        source: usize,
        variable_types: Vec<Type>,
        depth: Operand,
    ) -> Self {
        let function = builder.analysis.tree.definition(source);
        let variables = Variables::new(function, &builder.analysis.usages[source], variable_types);
        let frame = Frame::new(&mut builder.code, depth, false);
        Self { builder, instances, function, variables, frame }
    }

    /// Starts a variable's life.
    pub fn bind(&mut self, id: LocalId, value: Value) -> Lowered<()> {
        self.variables.bind(&mut self.builder, id, value)
    }

    pub fn go_deeper(&mut self, levels: i64) {
        self.frame.depth = self.builder.op(Op::Add, &[self.frame.depth, Operand::Const(levels)]);
        let deepest = Operand::Const((limits::SCRIPT_CALL_DEPTH - DEPTH_MARGIN) as i64);
        self.builder.require(Op::AtMost, &[self.frame.depth, deepest]);
    }

    /// Makes `value` the result. A function's own variables end here, so they need no copy.
    pub fn give_back(&mut self, value: Value) -> Lowered<()> {
        let value = match value.ownership {
            _ if self.frame.is_closure => copies::snapshot(&mut self.builder, value),
            Ownership::Borrowed => value.with_ownership(Ownership::Fresh),
            _ => copies::owned(&mut self.builder, value),
        };
        self.builder.code.put(&mut self.frame.exit.value, &value);
        Ok(())
    }

    /// Whether running `expr` may change a variable that `is_watched`.
    pub fn may_change(&mut self, expr: &Expr, is_watched: impl Fn(LocalId) -> bool) -> bool {
        let (tree, function) = (self.builder.analysis.tree, self.function);
        let mut visited = 0;
        let found = expr.descendants().inspect(|_| visited += 1).any(|inner| match &inner.node {
            Node::NamedClosure(closure) => {
                closure.captures.iter().any(|&id| function.locals[id].changed && is_watched(id))
            }
            _ => {
                inner.changes(tree, &function.locals).and_then(Expr::local).is_some_and(&is_watched)
            }
        });
        self.builder.budget.spend(visited / 16);
        found
    }

    pub fn changes_object(&self, call: &Call) -> bool {
        call.changes_object(self.builder.analysis.tree, &self.function.locals)
    }
}
