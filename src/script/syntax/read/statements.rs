//! Blocks, and the statements in them.

use rhai::{
    ASTFlags, Dynamic, FlowControl, Position, RangeCase, Stmt, StmtBlock, SwitchCasesCollection,
};

use super::{Read, Reader, import_path};
use crate::error::Fault;
use crate::syntax::hints;
use crate::syntax::tree::*;

impl Reader<'_> {
    pub(super) fn body(&mut self, statements: &[Stmt], at: Position) -> Read {
        let statements =
            self.scoped(|this| statements.iter().map(|s| this.statement(s)).collect())?;
        Ok(Expr { at, node: Node::Block(statements) })
    }

    pub(super) fn block(&mut self, block: &StmtBlock) -> Read<Box<Expr>> {
        let at = block.position();
        self.nested(at, |reader| reader.body(block.statements(), at)).map(Box::new)
    }

    fn else_block(&mut self, block: &StmtBlock) -> Read<Box<Expr>> {
        let statements @ [Stmt::If(_, at)] = block.statements() else { return self.block(block) };
        self.linked(*at, |reader| reader.body(statements, block.position())).map(Box::new)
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
            Stmt::Var(definition, flags, _) => self.variable_definition(
                &definition.0.name,
                &definition.1,
                flags.contains(ASTFlags::CONSTANT),
                at,
            )?,
            Stmt::Import(import, _) => {
                let (path, at) = import_path(&import.0)?;
                self.aliases.push((import.1.name.clone(), (self.import)(path, at)?));
                Node::Literal(Dynamic::UNIT)
            }
            // The start of a closure that stands as a statement.
            Stmt::Share(_) => return Err(hints::misplaced_closure(at)),
            Stmt::Assignment(parts) => Node::Assign {
                target: self.boxed(&parts.1.lhs)?,
                operator: parts.0.get_op_assignment_info().map(|info| info.5),
                value: self.boxed(&parts.1.rhs)?,
            },
            Stmt::If(flow, _) => Node::If {
                condition: self.boxed(&flow.expr)?,
                then: self.block(&flow.body)?,
                otherwise: self.else_block(&flow.branch)?,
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

    fn variable_definition(
        &mut self,
        name: &Name,
        value: &rhai::Expr,
        constant: bool,
        at: Position,
    ) -> Read<Node> {
        self.binding.push(name.clone());
        let closure = self.closure(value)?;
        self.binding.pop();
        let value = closure.map_or_else(|| self.expr(value), Ok)?;
        let id = self.declare(name, constant, at)?;
        self.bound.extend(value.closure().map(|closure| (id, closure.clone())));
        Ok(Node::Let(id, Box::new(value)))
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
        let error = match &flow.expr {
            rhai::Expr::Variable(variable, _, at) => Some(self.declare(&variable.1, false, *at)?),
            _ => None,
        };
        Ok(Node::Try { body, error, handler: self.block(&flow.branch)? })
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
}
