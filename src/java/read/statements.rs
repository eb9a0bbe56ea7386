//! Statements, other than `switch` and `try`.

use super::Reader;
use super::context::{JumpTarget, Read, Refused, TargetKind};
use super::unsupported::Unsupported;
use crate::problem::Span;
use crate::program::Role;
use crate::syntax::Syntax;
use crate::tree::{ForLoop, Jump, Kind, Label, LocalId, Node};
use crate::types::{Collection, Shape, Type};

impl<'a> Reader<'a> {
    /// A statement that is refused becomes an empty one.
    pub(super) fn statement(&mut self, syntax: Syntax<'a>) -> Node {
        let targets = self.context.targets.len();
        let read = self.read_statement(syntax);
        self.context.targets.truncate(targets);
        read.unwrap_or_else(|Refused| self.block(self.at(syntax), Vec::new()))
    }

    pub(super) fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context.variables.len();
        let result = read(self);
        self.context.variables.truncate(outer);
        result
    }

    /// Each declared variable is a statement of its own.
    pub(super) fn statements(&mut self, list: &[Syntax<'a>]) -> Vec<Node> {
        let each = |&syntax: &Syntax<'a>| match syntax.kind() {
            "local_variable_declaration" => self.declaration(syntax),
            _ => vec![self.statement(syntax)],
        };
        list.iter().flat_map(each).collect()
    }

    fn read_statement(&mut self, syntax: Syntax<'a>) -> Read {
        let span = self.at(syntax);
        match syntax.kind() {
            "block" => {
                let statements = self.scoped(|reader| reader.statements(&syntax.children()));
                Ok(self.block(span, statements))
            }
            "expression_statement" => self.expression_statement(syntax.children()[0]),
            "if_statement" => self.if_statement(syntax),
            "for_statement" | "while_statement" => self.scoped(|reader| reader.for_loop(syntax)),
            "enhanced_for_statement" => self.scoped(|reader| reader.each_loop(syntax)),
            "do_statement" => {
                let (label, body) = self.loop_body(syntax);
                let condition = self.expression_of(syntax.field("condition"), Type::Bool)?.into();
                Ok(self.void(span, Kind::DoWhile { label, body: body.into(), condition }))
            }
            "labeled_statement" => self.labelled(syntax),
            "break_statement" | "continue_statement" => self.jump(syntax),
            "return_statement" => self.return_statement(syntax),
            "switch_expression" => self.switch_statement(syntax),
            "yield_statement" => self.yield_value(span, syntax.children()[0]),
            "throw_statement" => self.throw(syntax),
            "try_statement" => self.try_statement(syntax),
            // The environment runs without assertions, and local classes are declared already.
            ";" | "assert_statement" | "class_declaration" | "record_declaration"
            | "enum_declaration" => Ok(self.block(span, Vec::new())),
            kind => self.unsupported(span, Unsupported::of_syntax(kind)),
        }
    }

    pub(super) fn expression_statement(&mut self, syntax: Syntax<'a>) -> Read {
        match syntax.kind() {
            "switch_expression" => self.switch_statement(syntax),
            "assignment_expression"
            | "update_expression"
            | "method_invocation"
            | "object_creation_expression" => self.expression(syntax),
            _ => self.refuse(
                self.at(syntax),
                "this is not a statement: its value would be thrown away",
                "if it is part of a sum, remove the `;` that cuts it off",
            ),
        }
    }

    fn declaration(&mut self, syntax: Syntax<'a>) -> Vec<Node> {
        let each = |declarator: Syntax<'a>| {
            let (span, name) = (self.at(declarator), declarator.field("name").text());
            let (local, value) = match declarator.optional("value") {
                Some(value) if syntax.field("type").text() == "var" => {
                    let value = self.expression(value);
                    let ty = value.as_ref().map(|value| value.ty).map_err(|&refused| refused);
                    (self.declare_local(name, ty), Some(value))
                }
                value => {
                    let ty = self.declared_type(syntax, declarator);
                    let local = self.declare_local(name, ty);
                    (local, value.map(|value| self.expression_of(value, ty?)))
                }
            };
            Some(self.let_node(span, local.ok()?, value.transpose().ok()?))
        };
        syntax.fields("declarator").into_iter().filter_map(each).collect()
    }

    pub(super) fn declare_local(&mut self, name: &'a str, ty: Read<Type>) -> Read<LocalId> {
        let local = ty.map(|ty| self.authors_local(name, ty));
        self.context.variables.push((name, local));
        local
    }

    fn if_statement(&mut self, syntax: Syntax<'a>) -> Read {
        let span = self.at(syntax);
        let condition = self.expression_of(syntax.field("condition"), Type::Bool);
        let then = self.statement(syntax.field("consequence"));
        let otherwise = match syntax.optional("alternative") {
            Some(otherwise) => self.statement(otherwise),
            None => self.block(Span { start: span.end, ..span }, Vec::new()),
        };
        let (then, otherwise) = (then.into(), otherwise.into());
        Ok(self.void(span, Kind::If { condition: condition?.into(), then, otherwise }))
    }

    pub(super) fn enter(&mut self, kind: TargetKind<'a>) -> Label {
        let label = self.new_label();
        self.context.targets.push(JumpTarget { label, kind });
        label
    }

    fn loop_body(&mut self, syntax: Syntax<'a>) -> (Label, Node) {
        (self.enter(TargetKind::Loop), self.statement(syntax.field("body")))
    }

    /// `while` too, as a `for` without a start or an update.
    fn for_loop(&mut self, syntax: Syntax<'a>) -> Read {
        let span = self.at(syntax);
        let head = Span { end: span.start, ..span };
        let init = match syntax.child("local_variable_declaration") {
            Some(declaration) => Ok(self.declaration(declaration)),
            None => self.expressions(&syntax.fields("init")),
        };
        let condition = match syntax.optional("condition") {
            Some(condition) => self.expression_of(condition, Type::Bool),
            None => Ok(self.node(head, Type::Bool, Kind::Bool(true))),
        };
        let update = self.expressions(&syntax.fields("update"));
        let (label, body) = self.loop_body(syntax);
        let (init, update) = (self.block(head, init?), self.block(head, update?));
        let for_loop = ForLoop { label, init, condition: condition?, body, update };
        Ok(self.void(span, Kind::For(for_loop.into())))
    }

    fn each_loop(&mut self, syntax: Syntax<'a>) -> Read {
        let span = self.at(syntax);
        let collection = self.expression(syntax.field("value"));
        let item =
            collection.as_ref().map_err(|&refused| refused).and_then(|over| self.item_of(over));
        let ty = if syntax.field("type").text() == "var" {
            item
        } else {
            self.declared_type(syntax, syntax)
        };
        let name = syntax.field("name").text();
        let local = self.declare_local(name, ty);
        let (label, mut body) = self.loop_body(syntax);
        let (item, mut local) = (item?, local?);
        let given = self.new_local(name, item);
        let value = self.local(self.at(syntax.field("name")), given);
        let value = self.assigned(value, ty?)?;
        if value.kind != Kind::Local(given) {
            let converted = self.let_node(value.span, local, Some(value));
            (local, body) = (given, self.block(body.span, vec![converted, body]));
        }
        let (collection, body) = (collection?.into(), body.into());
        Ok(self.void(span, Kind::ForEach { label, item: local, collection, body }))
    }

    fn item_of(&mut self, collection: &Node) -> Read<Type> {
        match self.shape(collection.ty) {
            Some(Shape::Collection(Collection::Set, _)) => {
                self.unsupported(collection.span, Unsupported::LoopOverSet)
            }
            Some(Shape::Array(item) | Shape::Collection(_, item)) => Ok(item),
            _ => self.refuse(collection.span, "`for` needs an array or a list", ""),
        }
    }

    fn labelled(&mut self, syntax: Syntax<'a>) -> Read {
        let parts = syntax.children();
        let label = self.enter(TargetKind::Named(parts[0].text()));
        let body = self.statement(syntax.child(";").unwrap_or_else(|| parts[1]));
        Ok(self.breakable(label, body))
    }

    /// `body` as a statement that `break` can leave by `label`.
    pub(super) fn breakable(&mut self, label: Label, mut body: Node) -> Node {
        let leave = Kind::Jump(Jump::Break(label));
        if let Some(own) = body.loop_label() {
            retarget(&mut body, &leave, own);
        }
        drop_last(&mut body, &leave);
        if body.contains(&leave) {
            self.void(body.span, Kind::Labelled { label, body: body.into() })
        } else {
            body
        }
    }

    fn jump(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, is_break) = (self.at(syntax), syntax.kind() == "break_statement");
        let mut targets = self.context.targets.iter();
        let is_loop = |target: &&JumpTarget| target.kind == TargetKind::Loop;
        let target = match syntax.child("identifier").map(|name| TargetKind::Named(name.text())) {
            Some(name) if is_break => targets.rfind(|target| target.kind == name),
            Some(name) => targets.skip_while(|target| target.kind != name).find(is_loop),
            None => targets
                .rfind(|target| is_loop(target) || is_break && target.kind == TargetKind::Switch),
        };
        let Some(&JumpTarget { label, .. }) = target else {
            return self.refuse(span, "there is nothing here to leave", "");
        };
        let jump = if is_break { Jump::Break(label) } else { Jump::Continue(label) };
        Ok(self.void(span, Kind::Jump(jump)))
    }

    fn return_statement(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, function) = (self.at(syntax), &self.program.functions[self.context.function]);
        let value = match (syntax.children().pop(), function.role, function.result) {
            (None, Role::Constructor(this), _) => Some(self.local(span, this)),
            (None, _, Type::Void) => None,
            (None, ..) => return self.refuse(span, "this must return a value", ""),
            (Some(value), _, result) => Some(self.expression_of(value, result)?),
        };
        Ok(self.void(span, Kind::Return(value.map(Box::new))))
    }
}

/// Makes each `jump` a `break` of the loop with the label `own`.
fn retarget(node: &mut Node, jump: &Kind, own: Label) {
    if node.kind == *jump {
        node.kind = Kind::Jump(Jump::Break(own));
    }
    node.children_mut().into_iter().for_each(|child| retarget(child, jump, own));
}

/// Removes `jump` wherever nothing would follow it anyway.
fn drop_last(statement: &mut Node, jump: &Kind) {
    match &mut statement.kind {
        kind if kind == jump => *kind = Kind::Block(Vec::new()),
        Kind::Block(statements) => {
            if let Some(last) = statements.last_mut() {
                drop_last(last, jump);
            }
        }
        Kind::If { then, otherwise, .. } => {
            drop_last(then, jump);
            drop_last(otherwise, jump);
        }
        Kind::Switch { cases, .. } => {
            cases.iter_mut().for_each(|case| drop_last(&mut case.body, jump));
        }
        _ => {}
    }
}
