//! `throw`, `try`, `catch` and `finally`.

use super::names::simple_name;
use super::*;
use crate::exception::Exception;

/// The jumps out of a `try`, which have to wait for its `finally`.
struct Detour {
    /// Labels below this one belong to statements around the `try`.
    label: Label,
    /// Which of `exits` to take afterwards, counting from 1.
    exit: LocalId,
    result: LocalId,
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
            return Ok(self.command(span, Op::Throw(exception), message.into_iter().collect()));
        }
        let thrown = self.expression(thrown)?;
        match (self.shape(thrown.ty), thrown.op) {
            (Some(Shape::Exception), Op::Local(caught)) => {
                Ok(self.command(span, Op::Rethrow(caught), Vec::new()))
            }
            _ => self.untranslatable(span, "exception"),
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
        let mut parts = [Ok(body)].into_iter().chain(handlers).collect::<Read<Vec<_>>>()?;
        let tried =
            if parts.len() == 1 { parts.remove(0) } else { self.command(span, Op::Try, parts) };
        match last {
            Some(last) => self.with_finally(span, label, tried, last),
            None => Ok(tried),
        }
    }

    fn catch(&mut self, clause: Syntax<'a>) -> Read {
        let parameter = clause.children()[0];
        let types = parameter.child("catch_type").map(Syntax::children).unwrap_or_default();
        let classes = types.into_iter().map(|ty| self.exception(ty)).collect::<Read<_>>();
        let ty = self.program.types.add(Shape::Exception);
        let caught = self.declare_local(parameter.field("name").text(), Ok(ty))?;
        let body = self.statement(clause.field("body"));
        Ok(self.command(self.at(clause), Op::Catch(classes?, caught), vec![body]))
    }

    /// Rhai has no `finally`, so `last` is written twice: for an exception, and for all else.
    fn with_finally(&mut self, span: Span, label: Label, mut tried: Node, last: Node) -> Read {
        let (completes, head) = (tried.completes(), Span { end: span.start, ..span });
        let result = self.new_local("result", self.program.functions[self.context.function].result);
        let mut detour =
            Detour { label, exit: self.new_local("way_out", Type::INT), result, exits: Vec::new() };
        self.divert(&mut tried, &mut detour);
        let ty = self.program.types.add(Shape::Exception);
        let caught = self.new_local("exception", ty);
        let handler = vec![self.copy(&last)?, self.command(head, Op::Rethrow(caught), Vec::new())];
        let handler = vec![self.block(head, handler)];
        let parts =
            vec![tried, self.command(head, Op::Catch(vec![Exception::ANY], caught), handler)];
        let tried = self.command(span, Op::Try, parts);
        let mut statements = vec![self.leavable(label, tried), last];
        let count = detour.exits.len();
        for (index, exit) in detour.exits.into_iter().enumerate() {
            if !completes && index + 1 == count {
                statements.push(exit);
                break;
            }
            let (taken, this) = (self.local(head, detour.exit), self.int(head, index as i64 + 1));
            let test = self.compare(head, Comparison::Equal, taken, this)?;
            let parts = vec![test, exit, self.block(head, Vec::new())];
            statements.push(self.command(head, Op::If, parts));
        }
        for (local, is_used) in
            [(detour.exit, count > 0), (result, statements[0].contains(&Op::Local(result)))]
        {
            if is_used {
                let zero = self.zero(head, self.program.locals[local].ty);
                statements.insert(0, self.command(head, Op::Let(local), vec![zero]));
            }
        }
        Ok(self.block(span, statements))
    }

    /// Makes each jump out of `node` note where it was going, and leave by the detour's label.
    fn divert(&mut self, node: &mut Node, detour: &mut Detour) {
        let (span, mut statements, mut exit) = (node.span, Vec::new(), Vec::new());
        match node.op {
            Op::Jump(Jump::Break(label) | Jump::Continue(label)) if label < detour.label => {}
            Op::Return => {
                if let Some(value) = node.parts.pop() {
                    let place = self.local(span, detour.result);
                    statements.push(self.assign(span, place, value));
                    exit.push(self.local(span, detour.result));
                }
            }
            _ => return node.parts.iter_mut().for_each(|part| self.divert(part, detour)),
        }
        detour.exits.push(self.command(span, node.op.clone(), exit));
        let (place, number) =
            (self.local(span, detour.exit), self.int(span, detour.exits.len() as i64));
        statements.push(self.assign(span, place, number));
        statements.push(self.command(span, Op::Jump(Jump::Break(detour.label)), Vec::new()));
        *node = self.block(span, statements);
    }
}
