//! Statements, other than `switch` and `try`.

use super::*;
use crate::types::Collection;

/// A statement that a jump can leave.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub label: Label,
    pub kind: TargetKind<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TargetKind<'a> {
    Loop,
    Switch,
    /// A `switch` that gives a value, with the variable that takes it.
    Yield(LocalId),
    Named(&'a str),
}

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
                let test = self.expression_of(syntax.field("condition"), Type::Bool)?;
                Ok(self.command(span, Op::Do(label), vec![body, test]))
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
            kind => self.untranslatable(span, kind),
        }
    }

    pub(super) fn expression_statement(&mut self, syntax: Syntax<'a>) -> Read {
        if syntax.kind() == "switch_expression" {
            return self.switch_statement(syntax);
        }
        self.expression(syntax)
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
            let value = value.transpose().ok()?.into_iter().collect();
            Some(self.command(span, Op::Let(local.ok()?), value))
        };
        syntax.fields("declarator").into_iter().filter_map(each).collect()
    }

    pub(super) fn declare_local(&mut self, name: &'a str, ty: Read<Type>) -> Read<LocalId> {
        let local = ty.map(|ty| self.written_local(name, ty));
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
        Ok(self.command(span, Op::If, vec![condition?, then, otherwise]))
    }

    pub(super) fn enter(&mut self, kind: TargetKind<'a>) -> Label {
        let label = self.new_label();
        self.context.targets.push(Target { label, kind });
        label
    }

    fn loop_body(&mut self, syntax: Syntax<'a>) -> (Label, Node) {
        (self.enter(TargetKind::Loop), self.statement(syntax.field("body")))
    }

    /// `while` too, as a `for` without a start or an update.
    fn for_loop(&mut self, syntax: Syntax<'a>) -> Read {
        let span = self.at(syntax);
        let head = Span { end: span.start, ..span };
        let start = match syntax.child("local_variable_declaration") {
            Some(declaration) => Ok(self.declaration(declaration)),
            None => self.expressions(&syntax.fields("init")),
        };
        let test = match syntax.optional("condition") {
            Some(test) => self.expression_of(test, Type::Bool),
            None => Ok(self.node(head, Type::Bool, Op::Bool(true), Vec::new())),
        };
        let update = self.expressions(&syntax.fields("update"));
        let (label, body) = self.loop_body(syntax);
        let parts = vec![self.block(head, start?), test?, body, self.block(head, update?)];
        Ok(self.command(span, Op::For(label), parts))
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
        if value.op != Op::Local(given) {
            let converted = self.command(value.span, Op::Let(local), vec![value]);
            (local, body) = (given, self.block(body.span, vec![converted, body]));
        }
        Ok(self.command(span, Op::Each(label, local), vec![collection?, body]))
    }

    fn item_of(&mut self, collection: &Node) -> Read<Type> {
        match self.shape(collection.ty) {
            Some(Shape::Collection(Collection::Set, _)) => {
                self.untranslatable(collection.span, "set order")
            }
            Some(Shape::Array(item) | Shape::Collection(_, item)) => Ok(item),
            _ => self.refuse(collection.span, "`for` needs an array or a list", ""),
        }
    }

    fn labelled(&mut self, syntax: Syntax<'a>) -> Read {
        let parts = syntax.children();
        let label = self.enter(TargetKind::Named(parts[0].text()));
        let body = self.statement(syntax.child(";").unwrap_or_else(|| parts[1]));
        Ok(self.leavable(label, body))
    }

    /// `body` as a statement that `break` can leave by `label`.
    pub(super) fn leavable(&mut self, label: Label, mut body: Node) -> Node {
        let leave = Op::Jump(Jump::Break(label));
        if let Op::For(own) | Op::Do(own) | Op::Each(own, _) = body.op {
            retarget(&mut body, &leave, own);
        }
        drop_last(&mut body, &leave);
        if body.contains(&leave) {
            self.command(body.span, Op::Labelled(label), vec![body])
        } else {
            body
        }
    }

    fn jump(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, is_break) = (self.at(syntax), syntax.kind() == "break_statement");
        let mut targets = self.context.targets.iter();
        let is_loop = |target: &&Target| target.kind == TargetKind::Loop;
        let target = match syntax.child("identifier").map(|name| TargetKind::Named(name.text())) {
            Some(name) if is_break => targets.rfind(|target| target.kind == name),
            Some(name) => targets.skip_while(|target| target.kind != name).find(is_loop),
            None => targets
                .rfind(|target| is_loop(target) || is_break && target.kind == TargetKind::Switch),
        };
        let Some(&Target { label, .. }) = target else {
            return self.refuse(span, "there is nothing here to leave", "");
        };
        let jump = if is_break { Jump::Break(label) } else { Jump::Continue(label) };
        Ok(self.command(span, Op::Jump(jump), Vec::new()))
    }

    fn return_statement(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, function) = (self.at(syntax), &self.program.functions[self.context.function]);
        let value = match (syntax.children().pop(), function.role, function.result) {
            (None, Role::Constructor(this), _) => vec![self.local(span, this)],
            (None, _, Type::Void) => Vec::new(),
            (None, ..) => return self.refuse(span, "this must return a value", ""),
            (Some(value), _, result) => vec![self.expression_of(value, result)?],
        };
        Ok(self.command(span, Op::Return, value))
    }
}

/// Makes each `jump` a `break` of the loop with the label `own`.
fn retarget(node: &mut Node, jump: &Op, own: Label) {
    if node.op == *jump {
        node.op = Op::Jump(Jump::Break(own));
    }
    node.parts.iter_mut().for_each(|part| retarget(part, jump, own));
}

/// Removes `jump` wherever nothing would follow it anyway.
fn drop_last(statement: &mut Node, jump: &Op) {
    let last = match (&statement.op, &mut statement.parts[..]) {
        (op, _) if op == jump => return statement.op = Op::Block,
        (Op::Block, [.., last]) | (Op::Case, [last, ..]) => std::slice::from_mut(last),
        (Op::If | Op::Switch, [_, branches @ ..]) => branches,
        _ => return,
    };
    last.iter_mut().for_each(|last| drop_last(last, jump));
}
