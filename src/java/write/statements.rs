//! Simple statements, and assignments.

use super::RhaiWriter;
use super::code::{Code, Precedence, quoted};
use super::numbers::Binary;
use crate::analysis::{Effects, Handling};
use crate::exception::Exception;
use crate::operations::Operator;
use crate::tree::{Jump, Kind, Node};
use crate::types::Type;

/// What a variable holds before it is set.
pub fn zero(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "false",
        _ if ty.is_integer() => "0",
        _ if ty.is_floating() => "0.0",
        _ => "()",
    }
}

impl RhaiWriter<'_> {
    pub(super) fn statement(&mut self, node: &Node) {
        self.statement_at(node, false);
    }

    /// A statement that ends its function, and so needs no `return`.
    pub(super) fn last_statement(&mut self, node: &Node) {
        self.statement_at(node, true);
    }

    pub(super) fn statement_at(&mut self, node: &Node, is_last: bool) {
        self.comments_before(node.span.start);
        if self.current.start.is_some() {
            let line = self.java[..node.span.start].rfind('\n').map_or(0, |end| end + 1);
            // A declaration's node starts at the variable's name.
            let start = if matches!(node.kind, Kind::Let { .. }) { line } else { node.span.start };
            self.comments.keep_blank(start, &mut self.current.lines);
        }
        match &node.kind {
            Kind::Block(statements) => {
                for (index, statement) in statements.iter().enumerate() {
                    self.statement_at(statement, is_last && index + 1 == statements.len());
                }
                return self.comments_before(node.span.end);
            }
            Kind::If { condition, then, otherwise } => {
                self.if_statement(condition, then, otherwise, is_last);
            }
            Kind::Switch { subject, cases } => self.switch(subject, cases),
            Kind::Try { body, catches } => self.try_statement(node, body, catches),
            Kind::For(for_loop) => self.for_loop(node, for_loop),
            Kind::DoWhile { label, body, condition } => self.do_while(*label, body, condition),
            Kind::ForEach { label, item, collection, body } => {
                self.for_each(*label, *item, collection, body);
            }
            Kind::Labelled { label, body } => self.once(Jump::Break(*label), body),
            Kind::Jump(jump) => self.jump(*jump),
            Kind::Sequence { first, value } => {
                self.statement(first);
                self.statement(value);
            }
            Kind::Local(_) | Kind::Static(_) => {}
            Kind::NonNull(value) if !self.may_be_null(value) && value.is_leaf() => return,
            _ => self.with_increments_after(node, is_last),
        }
        if self.current.start.is_some() {
            self.comments.write_through(node.span, &mut self.current.lines);
        }
    }

    /// Writes `a[n++] = x` as `a[n] = x; n += 1;` where nothing can tell the difference.
    fn with_increments_after(&mut self, node: &Node, is_last: bool) {
        let can_defer =
            self.current.handling == Handling::Uncaught && !matches!(node.kind, Kind::Return(_));
        let (mut plain, mut increments) = (node.clone(), Vec::new());
        if can_defer {
            plain
                .children_mut()
                .into_iter()
                .for_each(|child| take_increments(child, node, &mut increments));
        }
        for statement in [plain].iter().chain(&increments) {
            let text = self.simple(statement, is_last);
            self.current.lines.extend(text.map(|text| self.marked(statement, &text)));
        }
    }

    fn simple(&mut self, node: &Node, is_last: bool) -> Option<String> {
        Some(match &node.kind {
            &Kind::Let { local, ref value } => {
                let ty = self.program.locals[local].ty;
                let unset = if self.flow.copied(ty).and(self.types.item(ty)).is_some() {
                    "[]"
                } else {
                    zero(ty)
                };
                let value = value
                    .as_ref()
                    .map_or_else(|| Code::atom(unset), |value| self.expression(value));
                format!("let {} = {value};", self.current.locals[&local])
            }
            Kind::Assign { target, value, .. } => {
                self.assign(target, value, false);
                return None;
            }
            Kind::Return(None) => return (!is_last).then(|| "return;".to_owned()),
            Kind::Return(Some(value)) if is_last => self.expression(value).text,
            Kind::Return(Some(value)) => format!("return {};", self.expression(value)),
            Kind::Throw { exception, message } => self.throw(*exception, message.as_deref()),
            Kind::Rethrow(caught) => format!("throw {};", self.current.locals[caught]),
            Kind::NonNull(value) => {
                let value = self.expression(value).above(Precedence::Comparison);
                self.check(node, &format!("{value} == ()"), Exception::NULL)
            }
            _ => format!("{};", self.expression(node)),
        })
    }

    fn throw(&mut self, exception: Exception, message: Option<&Node>) -> String {
        // A `catch` that looks at the class compares the whole string.
        let mut tries = self.analysis.throws.tries.values();
        let is_examined = tries.any(|caught| caught.handling == Handling::ByClass);
        match message {
            Some(message) if !is_examined => {
                format!(
                    "throw \"{}: \" + {};",
                    exception.0,
                    self.expression(message).at(Precedence::Sum)
                )
            }
            _ => {
                let acting =
                    message.filter(|message| message.descendants().any(|part| !self.is_pure(part)));
                acting.into_iter().for_each(|message| self.statement(message));
                format!("throw {};", quoted(exception.0))
            }
        }
    }

    /// Writes an assignment as a statement. Gives its value as an expression: the place itself, or,
    /// if `gives_old`, what the place held before.
    pub(super) fn assign(&mut self, place: &Node, value: &Node, gives_old: bool) -> Code {
        let (later, is_compound) = (self.flow.effects(value), value.reads_old());
        let target = self.place(place, &later, true);
        let (name, mut checks) = (Code::atom(self.marked(place, &target.code)), target.checks);
        if is_compound {
            self.current.lines.append(&mut checks);
        }
        let old = (gives_old && is_compound).then(|| self.temporary("old", &name));
        let outer = std::mem::replace(&mut self.current.old, name.text.clone());
        let (symbol, mut new) = match self.shorthand(place, value) {
            Some((operator, operand)) => (operator.symbol(), self.expression(operand)),
            None => ("", self.expression(value)),
        };
        self.current.old = outer;
        // `list.set` gives the item that it replaces.
        let is_replacing = gives_old && !is_compound;
        if !self.can_defer(value, &Effects::default()) && (is_replacing || !checks.is_empty()) {
            new = self.temporary("value", &new);
        }
        self.current.lines.extend(checks);
        let old = if is_replacing { Some(self.temporary("old", &name)) } else { old };
        self.line(self.marked(value, &format!("{name} {symbol}= {new};")));
        old.unwrap_or(name)
    }

    /// The operator and the operand, if `place op= operand` means the same in Rhai.
    fn shorthand<'n>(&self, place: &Node, value: &'n Node) -> Option<(Operator, &'n Node)> {
        let &Kind::Binary { operator, ref left, ref right } = &value.kind else { return None };
        // Rhai works out the operand before it reads the place.
        let later = self.flow.effects(right);
        let is_in_order = !later.may_change(&self.flow.effects(place))
            && (place.is_leaf() || !later.has_side_effects());
        let is_plain = self.is_plain(Binary { node: value, operator, left, right });
        (left.kind == Kind::OldValue && is_in_order && is_plain).then_some((operator, right))
    }
}

/// Takes out of `node` each `n++` that always runs, and whose variable `whole` names nowhere else.
fn take_increments(node: &mut Node, whole: &Node, increments: &mut Vec<Node>) {
    match &node.kind {
        Kind::And { .. } | Kind::Or { .. } | Kind::Conditional { .. } | Kind::Sequence { .. } => {}
        Kind::Assign { target, gives_old: true, .. }
            if matches!(target.kind, Kind::Local(_))
                && whole.descendants().filter(|other| other.kind == target.kind).count() == 1 =>
        {
            let variable = Node::clone(target);
            increments.push(std::mem::replace(node, variable));
        }
        _ => node
            .children_mut()
            .into_iter()
            .for_each(|child| take_increments(child, whole, increments)),
    }
}
