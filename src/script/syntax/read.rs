//! Rhai's AST to our tree. A node that is not matched here is refused.

use rhai::{
    AST, ASTFlags, ASTNode, Dynamic, FlowControl, FnCallExpr, Position, RangeCase, ScriptFuncDef,
    Shared, Stmt, StmtBlock, SwitchCasesCollection,
};

use super::hints;
use super::names::{self, Signature};
use super::tree::*;
use crate::limits;
use crate::script::api;
use crate::script::error::Fault;
use crate::text::grouped;

type Read<T = Expr> = Result<T, Fault>;

pub fn tree(ast: &AST, constants: &[Name]) -> Read<Tree> {
    let mut definitions: Vec<_> = ast.shared_lib().iter_script_fn_info().map(|f| f.4).collect();
    // A closure is refused where it is written.
    definitions.retain(|definition| !definition.name.contains('$'));
    definitions.sort_by_key(|definition| definition.body.start_position());
    let functions: &Vec<_> =
        &definitions.iter().map(|f| (f.name.as_str(), f.params.len())).collect();
    let reader =
        || Reader { functions, constants, locals: Vec::new(), scope: Vec::new(), depth: 0 };
    let constants = ast.statements().iter().filter_map(|statement| match statement {
        Stmt::Var(definition, ..) => Some(reader().constant(&definition.0, &definition.1)),
        _ => None,
    });
    let functions = definitions.iter().map(|definition| reader().function(definition));
    Ok(Tree {
        constants: constants.collect::<Read<_>>()?,
        functions: functions.collect::<Read<_>>()?,
    })
}

pub fn check_count(so_far: usize, what: &str, at: Position) -> Read<()> {
    if so_far < limits::SCRIPT_NAMES {
        return Ok(());
    }
    Err(Fault::new(at, format!("more than {} {what}", grouped(limits::SCRIPT_NAMES as u64))))
}

/// Reads one function, or one top-level constant.
struct Reader<'a> {
    functions: &'a [Signature<'a>],
    constants: &'a [Name],
    locals: Vec<Local>,
    /// The locals that can be named here, innermost last.
    scope: Vec<LocalId>,
    depth: usize,
}

impl Reader<'_> {
    fn constant(mut self, name: &rhai::Ident, value: &rhai::Expr) -> Read<Function> {
        let body = self.expr(value)?;
        self.finish(&name.name, name.pos, 0, body)
    }

    fn function(mut self, definition: &Shared<ScriptFuncDef>) -> Read<Function> {
        let at = definition.body.start_position();
        if definition.this_type.is_some() {
            return Err(Fault::new(at, "a script cannot define a method for one type"));
        }
        for parameter in &definition.params {
            self.declare(parameter, false, at)?;
        }
        // Rhai shows a function's statements only to a walk over a whole AST.
        let mut alone = rhai::Module::new();
        alone.set_script_fn(definition.clone());
        let mut statements = Vec::new();
        AST::new_from_module(alone).walk(&mut |path| {
            if let [ASTNode::Stmt(statement)] = path {
                statements.push(self.statement(statement));
            }
            true
        });
        let body = Expr { at, node: Node::Block(statements.into_iter().collect::<Read<_>>()?) };
        self.finish(&definition.name, at, definition.params.len(), body)
    }

    /// Marks the locals that change, and refuses a change to anything else.
    fn finish(
        mut self,
        name: &Name,
        at: Position,
        parameters: usize,
        body: Expr,
    ) -> Read<Function> {
        for changed in body.descendants().filter_map(Expr::changes) {
            let constant = match &changed.node {
                Node::Constant(name) => name,
                Node::Local(id) if self.locals[*id].constant => &self.locals[*id].name,
                Node::Local(id) => {
                    self.locals[*id].changed = true;
                    continue;
                }
                _ => continue,
            };
            return Err(Fault::new(changed.at, format!("the constant `{constant}` cannot change"))
                .with_help(format!("change a copy: `let copy = {constant};`")));
        }
        Ok(Function { name: name.clone(), at, parameters, locals: self.locals, body })
    }

    fn declare(&mut self, name: &Name, constant: bool, at: Position) -> Read<LocalId> {
        check_count(self.locals.len(), "variables in one function", at)?;
        self.scope.push(self.locals.len());
        self.locals.push(Local { name: name.clone(), constant, changed: false });
        Ok(self.locals.len() - 1)
    }

    fn variable(&self, name: &Name, at: Position) -> Read<Node> {
        if let Some(&id) = self.scope.iter().rev().find(|&&id| self.locals[id].name == *name) {
            return Ok(Node::Local(id));
        }
        let constants = || self.constants.iter().map(Name::as_str).chain(api::CONSTANTS);
        if constants().any(|constant| constant == name.as_str()) {
            return Ok(Node::Constant(name.clone()));
        }
        let locals = self.scope.iter().map(|&id| self.locals[id].name.as_str());
        Err(hints::unknown_variable(name, at, locals.chain(constants())))
    }

    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let outer = self.scope.len();
        let result = read(self);
        self.scope.truncate(outer);
        result
    }

    fn block(&mut self, block: &StmtBlock) -> Read<Box<Expr>> {
        let statements = self.scoped(|this| block.iter().map(|s| this.statement(s)).collect())?;
        Ok(Box::new(Expr { at: block.position(), node: Node::Block(statements) }))
    }

    fn boxed(&mut self, expr: &rhai::Expr) -> Read<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    fn each<'e>(&mut self, exprs: impl IntoIterator<Item = &'e rhai::Expr>) -> Read<Vec<Expr>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn or_unit(&mut self, value: Option<&rhai::Expr>, at: Position) -> Read<Box<Expr>> {
        self.boxed(value.unwrap_or(&rhai::Expr::Unit(at)))
    }

    fn statement(&mut self, statement: &Stmt) -> Read {
        let at = statement.position();
        let node = match statement {
            Stmt::Noop(_) => Node::Literal(Dynamic::UNIT),
            Stmt::Expr(expr) => return self.expr(expr),
            Stmt::Block(block) => return self.block(block).map(|block| *block),
            Stmt::FnCall(call, _) => self.call_or_operator(call, at)?,
            Stmt::Var(definition, flags, _) => {
                let value = self.boxed(&definition.1)?;
                let constant = flags.contains(ASTFlags::CONSTANT);
                Node::Let(self.declare(&definition.0.name, constant, at)?, value)
            }
            Stmt::Assignment(parts) => Node::Assign {
                target: self.boxed(&parts.1.lhs)?,
                operator: parts.0.get_op_assignment_info().map(|info| info.5),
                value: self.boxed(&parts.1.rhs)?,
            },
            Stmt::If(flow, _) => Node::If {
                condition: self.boxed(&flow.expr)?,
                then: self.block(&flow.body)?,
                otherwise: self.block(&flow.branch)?,
            },
            Stmt::Switch(parts, _) => Node::Switch(Box::new(self.switch(&parts.0, &parts.1)?)),
            Stmt::While(flow, _) => {
                let kind = match &flow.expr {
                    rhai::Expr::Unit(_) | rhai::Expr::BoolConstant(true, _) => LoopKind::Forever,
                    condition => LoopKind::While(self.boxed(condition)?),
                };
                Node::Loop { kind, body: self.block(&flow.body)? }
            }
            Stmt::Do(flow, flags, _) => {
                let (body, condition) = (self.block(&flow.body)?, self.boxed(&flow.expr)?);
                let repeat_if = !flags.contains(ASTFlags::NEGATED);
                Node::Loop { kind: LoopKind::Do { condition, repeat_if }, body }
            }
            Stmt::For(parts, _) => self.scoped(|this| this.for_loop(parts))?,
            Stmt::BreakLoop(value, flags, _) if flags.contains(ASTFlags::BREAK) => {
                Node::Break(self.or_unit(value.as_deref(), at)?)
            }
            Stmt::BreakLoop(None, ..) => Node::Continue,
            Stmt::Return(value, flags, _) if flags.contains(ASTFlags::BREAK) => {
                Node::Throw(self.or_unit(value.as_deref(), at)?)
            }
            Stmt::Return(value, ..) => Node::Return(self.or_unit(value.as_deref(), at)?),
            Stmt::TryCatch(flow, _) => self.scoped(|this| this.try_catch(flow))?,
            _ => return Err(Fault::new(at, "a script cannot use this kind of statement")),
        };
        Ok(Expr { at, node })
    }

    fn for_loop(&mut self, parts: &(rhai::Ident, Option<rhai::Ident>, FlowControl)) -> Read<Node> {
        let (item, counter, flow) = parts;
        let over = self.boxed(&flow.expr)?;
        let counter = counter.as_ref().map(|c| self.declare(&c.name, false, c.pos)).transpose()?;
        let item = self.declare(&item.name, false, item.pos)?;
        Ok(Node::Loop {
            kind: LoopKind::For { item, counter, over },
            body: self.block(&flow.body)?,
        })
    }

    fn try_catch(&mut self, flow: &FlowControl) -> Read<Node> {
        let body = self.block(&flow.body)?;
        if let rhai::Expr::Variable(variable, _, at) = &flow.expr {
            self.declare(&variable.1, false, *at)?;
        }
        Ok(Node::Try { body, handler: self.block(&flow.branch)? })
    }

    fn switch(&mut self, subject: &rhai::Expr, table: &SwitchCasesCollection) -> Read<Switch> {
        let subject = self.expr(subject)?;
        let arms = table.expressions.iter().map(|arm| {
            Ok(Arm { guard: self.expr(&arm.lhs)?, body: self.scoped(|this| this.expr(&arm.rhs))? })
        });
        let arms = arms.collect::<Read<_>>()?;
        // Rhai lists each range among the values too, where no number can match it.
        let is_range = |value: &Dynamic| value.type_name().to_lowercase().contains("range");
        let values = table.cases.values().filter(|case| !is_range(&case.value));
        let mut cases: Vec<_> = values
            .flat_map(|case| {
                case.blocks.iter().map(|&arm| (Pattern::Value(case.value.clone()), arm))
            })
            .collect();
        cases.sort_by_key(|&(_, arm)| arm);
        cases.extend(table.ranges.iter().map(|range| match range {
            RangeCase::ExclusiveInt(range, arm) => (Pattern::Below(range.clone()), *arm),
            RangeCase::InclusiveInt(range, arm) => (Pattern::Through(range.clone()), *arm),
        }));
        cases.extend(table.def_case.map(|arm| (Pattern::Anything, arm)));
        Ok(Switch { subject, arms, cases })
    }

    fn expr(&mut self, expr: &rhai::Expr) -> Read {
        let at = expr.position();
        self.depth += 1;
        if self.depth > limits::SCRIPT_NESTING {
            return Err(hints::too_deep(at));
        }
        let node = self.node(expr, at);
        self.depth -= 1;
        Ok(Expr { at, node: node? })
    }

    fn node(&mut self, expr: &rhai::Expr, at: Position) -> Read<Node> {
        use rhai::Expr as E;
        Ok(match expr {
            E::Unit(_) => Node::Literal(Dynamic::UNIT),
            E::BoolConstant(value, _) => Node::Literal((*value).into()),
            E::IntegerConstant(value, _) => Node::Literal((*value).into()),
            E::FloatConstant(value, _) => Node::Literal((**value).into()),
            E::CharConstant(value, _) => Node::Literal((*value).into()),
            E::StringConstant(value, _) => Node::Literal(value.clone().into()),
            E::InterpolatedString(parts, _) => Node::Interpolation(self.each(parts)?),
            E::Array(items, _) => Node::Array(self.each(items)?),
            E::Map(map, _) => Node::Map(self.each(map.0.iter().map(|(_, value)| value))?),
            E::Variable(variable, ..) => self.variable(&variable.1, at)?,
            E::ThisPtr(_) => Node::This,
            E::Stmt(block) => self.block(block)?.node,
            E::FnCall(call, _) => self.call_or_operator(call, at)?,
            E::Dot(parts, ..) | E::Index(parts, ..) => {
                Node::Chain(self.boxed(&parts.lhs)?, self.links(expr, &parts.rhs)?)
            }
            E::And(items, _) => Node::All(self.each(items.iter())?),
            E::Or(items, _) => Node::Any(self.each(items.iter())?),
            E::Coalesce(items, _) => Node::Coalesce(self.each(items.iter())?),
            E::DynamicConstant(value, _) if value.is_fnptr() => {
                return Err(Fault::new(at, "a script cannot use closures or function pointers")
                    .with_help("write a `for` loop, or a function with a name"));
            }
            _ => return Err(Fault::new(at, "a script cannot use this kind of expression")),
        })
    }

    fn call_or_operator(&mut self, call: &FnCallExpr, at: Position) -> Read<Node> {
        let read = self.call(call, at, 0)?;
        Ok(if call.is_operator_call() { Node::Operator(read) } else { Node::Call(read) })
    }

    /// `object` is 1 for a method, and else 0.
    fn call(&mut self, call: &FnCallExpr, at: Position, object: usize) -> Read<Call> {
        if call.capture_parent_scope {
            let message = "a script cannot call a function with `!`, inside the caller's scope";
            return Err(Fault::new(at, message).with_help("pass the variables as arguments"));
        }
        let arguments = self.each(&call.args)?;
        let callee = match call.is_operator_call() && call.name != rhai::OP_CONTAINS {
            true => Callee::Operator,
            false => names::callee(self.functions, (&call.name, arguments.len()), object, at)?,
        };
        Ok(Call { name: call.name.clone(), at, arguments, callee })
    }

    /// Rhai nests a chain to the right: each link is the left side of the next `Dot` or `Index`,
    /// unless `BREAK` says that the whole right side is an index.
    fn links<'e>(
        &mut self,
        mut parent: &'e rhai::Expr,
        mut rest: &'e rhai::Expr,
    ) -> Read<Vec<Link>> {
        use rhai::Expr as E;
        let mut links = Vec::new();
        loop {
            let (flags, is_index) = (parent.options(), matches!(parent, E::Index(..)));
            let more = match rest {
                E::Dot(more, ..) | E::Index(more, ..) => Some(more),
                _ => None,
            };
            let more = more.filter(|_| !(is_index && flags.contains(ASTFlags::BREAK)));
            let access = match more.map_or(rest, |more| &more.lhs) {
                index if is_index => Access::Index(self.expr(index)?),
                E::Property(property, at) => Access::Field(property.2.clone(), *at),
                E::MethodCall(call, at) => Access::Method(self.call(call, *at, 1)?),
                other => return Err(Fault::new(other.position(), "expected a field or a method")),
            };
            links.push(Link { access, optional: flags.contains(ASTFlags::NEGATED) });
            if links.len() > limits::SCRIPT_NESTING {
                return Err(hints::too_deep(rest.position()));
            }
            let Some(more) = more else { return Ok(links) };
            (parent, rest) = (rest, &more.rhs);
        }
    }
}
