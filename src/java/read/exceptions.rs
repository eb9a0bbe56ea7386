//! `throw`, `try`, `catch` and `finally`.

use super::Reader;
use super::context::Read;
use super::names::simple_name;
use super::unsupported::Unsupported;
use crate::exception::Exception;
use crate::operations::Comparison;
use crate::problem::Span;
use crate::syntax::Syntax;
use crate::tree::{Catch, Jump, Kind, Label, LocalId, Node};
use crate::types::{Shape, Type};

/// The jumps out of a `try`, which have to wait for its `finally`.
struct PendingExits {
    /// Labels below this one belong to statements around the `try`.
    label: Label,
    /// Which of `exits` to take afterwards, counting from 1.
    exit: LocalId,
    /// Holds the value of a `return` meanwhile.
    result: LocalId,
    /// The jumps and returns that were put off.
    exits: Vec<Node>,
}

impl<'a> Reader<'a> {
    fn exception(&mut self, ty: Syntax<'a>) -> Read<Exception> {
        let (span, name) = (self.at(ty), simple_name(ty));
        Exception::named(name).map_or_else(
            || {
                let help = "use one of Java's own, such as `Exception` or `IllegalStateException`";
                self.refuse(span, format!("the exception `{name}` cannot be translated"), help)
            },
            Ok,
        )
    }

    pub(super) fn throw(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, thrown) = (self.at(syntax), syntax.children()[0]);
        if thrown.kind() == "object_creation_expression" {
            let exception = self.exception(thrown.field("type"))?;
            let arguments = self.expressions(&thrown.field("arguments").children())?;
            let message =
                (!arguments.is_empty()).then(|| self.concat(span, arguments)).transpose()?;
            return Ok(self.void(span, Kind::Throw { exception, message: message.map(Box::new) }));
        }
        let thrown = self.expression(thrown)?;
        match (self.shape(thrown.ty), thrown.kind) {
            (Some(Shape::Exception), Kind::Local(caught)) => {
                Ok(self.void(span, Kind::Rethrow(caught)))
            }
            _ => self.unsupported(span, Unsupported::StoredException),
        }
    }

    pub(super) fn try_statement(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, label) = (self.at(syntax), self.new_label());
        let body = self.statement(syntax.field("body"));
        let clauses = syntax.children().into_iter().filter(|part| part.kind() == "catch_clause");
        let handlers: Vec<_> =
            clauses.map(|clause| self.scoped(|this| this.catch(clause))).collect();
        let last =
            syntax.child("finally_clause").map(|clause| self.statement(clause.children()[0]));
        let catches = handlers.into_iter().collect::<Read<Vec<_>>>()?;
        let tried = if catches.is_empty() {
            body
        } else {
            self.void(span, Kind::Try { body: body.into(), catches })
        };
        match last {
            Some(last) => self.with_finally(span, label, tried, last),
            None => Ok(tried),
        }
    }

    fn catch(&mut self, clause: Syntax<'a>) -> Read<Catch> {
        let parameter = clause.children()[0];
        let types = parameter.child("catch_type").map(Syntax::children).unwrap_or_default();
        let classes = types.into_iter().map(|ty| self.exception(ty)).collect::<Read<_>>();
        let ty = self.program.types.add(Shape::Exception);
        let caught = self.declare_local(parameter.field("name").text(), Ok(ty))?;
        let body = self.statement(clause.field("body"));
        Ok(Catch { classes: classes?, local: caught, body })
    }

    /// Rhai has no `finally`, so `cleanup` is written twice: for an exception, and for all else.
    fn with_finally(&mut self, span: Span, label: Label, mut tried: Node, cleanup: Node) -> Read {
        let (completes, head) = (tried.completes(), Span { end: span.start, ..span });
        let result = self.new_local("result", self.program.functions[self.context.function].result);
        let exit = self.new_local("way_out", Type::INT);
        let mut pending = PendingExits { label, exit, result, exits: Vec::new() };
        self.defer_exits(&mut tried, &mut pending);

        let ty = self.program.types.add(Shape::Exception);
        let caught = self.new_local("exception", ty);
        let handler = vec![self.copy(&cleanup)?, self.void(head, Kind::Rethrow(caught))];
        let body = self.block(head, handler);
        let catches = vec![Catch { classes: vec![Exception::ANY], local: caught, body }];
        let tried = self.void(span, Kind::Try { body: tried.into(), catches });

        let count = pending.exits.len();
        let mut statements = Vec::new();
        for (local, is_used) in [(result, tried.contains(&Kind::Local(result))), (exit, count > 0)]
        {
            if is_used {
                let zero = self.zero(head, self.program.locals[local].ty);
                statements.push(self.let_node(head, local, Some(zero)));
            }
        }
        statements.extend([self.breakable(label, tried), cleanup]);
        for (number, jump) in (1..).zip(pending.exits) {
            if !completes && number == count {
                statements.push(jump);
            } else {
                let (taken, this) = (self.local(head, exit), self.int(head, number as i64));
                let is_taken = self.compare(head, Comparison::Equal, taken, this)?;
                statements.push(self.if_node(head, is_taken, jump));
            }
        }
        Ok(self.block(span, statements))
    }

    /// Replaces each jump out of `node` by code that notes where it was going and leaves the `try`.
    fn defer_exits(&mut self, node: &mut Node, pending: &mut PendingExits) {
        let (span, mut statements) = (node.span, Vec::new());
        let exit = match &mut node.kind {
            &mut Kind::Jump(jump @ (Jump::Break(label) | Jump::Continue(label)))
                if label < pending.label =>
            {
                Kind::Jump(jump)
            }
            Kind::Return(value) => Kind::Return(value.take().map(|value| {
                let target = self.local(span, pending.result);
                statements.push(self.assign(span, target, *value));
                self.local(span, pending.result).into()
            })),
            _ => {
                node.children_mut().into_iter().for_each(|child| self.defer_exits(child, pending));
                return;
            }
        };
        pending.exits.push(self.void(span, exit));
        let target = self.local(span, pending.exit);
        let number = self.int(span, pending.exits.len() as i64);
        statements.push(self.assign(span, target, number));
        statements.push(self.break_node(span, pending.label));
        *node = self.block(span, statements);
    }
}
