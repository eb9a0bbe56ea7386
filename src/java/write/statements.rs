//! Simple statements, and assignments.

use super::code::quoted;
use super::*;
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

impl Writer<'_> {
    pub(super) fn statement(&mut self, node: &Node) {
        self.statement_at(node, false);
    }

    /// A statement that ends its function, and so needs no `return`.
    pub(super) fn last_statement(&mut self, node: &Node) {
        self.statement_at(node, true);
    }

    pub(super) fn statement_at(&mut self, node: &Node, is_last: bool) {
        self.comments_before(node.span.start);
        if self.body.start.is_some() {
            let line = self.java[..node.span.start].rfind('\n').map_or(0, |end| end + 1);
            // A declaration's node starts at the variable's name.
            let start = if matches!(node.op, Op::Let(_)) { line } else { node.span.start };
            self.comments.keep_blank(start, &mut self.body.lines);
        }
        match (&node.op, &node.parts[..]) {
            (Op::Block, parts) => {
                for (place, part) in parts.iter().enumerate() {
                    self.statement_at(part, is_last && place + 1 == parts.len());
                }
                return self.comments_before(node.span.end);
            }
            (Op::If, _) => self.if_statement(node, is_last),
            (Op::Switch, [subject, cases @ ..]) => self.switch(subject, cases),
            (Op::Try, _) => self.try_statement(node),
            (Op::For(_) | Op::Do(_) | Op::Each(..) | Op::Labelled(_), _) => self.repeat(node),
            (&Op::Jump(jump), _) => self.jump(jump),
            (Op::After, parts) => parts.iter().for_each(|part| self.statement(part)),
            (Op::Local(_) | Op::Static(_), _) => {}
            (Op::NonNull, [value]) if !self.may_be_null(value) && value.parts.is_empty() => return,
            _ => self.with_steps_after(node, is_last),
        }
        if self.body.start.is_some() {
            self.comments.write_through(node.span, &mut self.body.lines);
        }
    }

    /// Writes `a[n++] = x` as `a[n] = x; n += 1;` where nothing can tell the difference.
    fn with_steps_after(&mut self, node: &Node, is_last: bool) {
        let can_wait = self.body.handling == Handling::Uncaught && node.op != Op::Return;
        let (mut plain, mut steps) = (node.clone(), Vec::new());
        if can_wait {
            plain.parts.iter_mut().for_each(|part| take_steps(part, node, &mut steps));
        }
        for statement in [plain].iter().chain(&steps) {
            let text = self.simple(statement, is_last);
            self.body.lines.extend(text.map(|text| self.marked(statement, &text)));
        }
    }

    fn simple(&mut self, node: &Node, is_last: bool) -> Option<String> {
        Some(match (&node.op, &node.parts[..]) {
            (&Op::Let(local), value) => {
                let ty = self.program.locals[local].ty;
                let unset = if self.flow.copied(ty).and(self.types.item(ty)).is_some() {
                    "[]"
                } else {
                    zero(ty)
                };
                let value =
                    value.first().map_or_else(|| Code::atom(unset), |value| self.expression(value));
                format!("let {} = {value};", self.body.locals[&local])
            }
            (Op::Assign { .. }, [place, value]) => {
                self.assign(place, value, false);
                return None;
            }
            (Op::Return, []) => return (!is_last).then(|| "return;".to_owned()),
            (Op::Return, [value]) if is_last => self.expression(value).text,
            (Op::Return, [value]) => format!("return {};", self.expression(value)),
            (&Op::Throw(exception), message) => self.throw(exception, message.first()),
            (Op::Rethrow(caught), _) => format!("throw {};", self.body.locals[caught]),
            (Op::NonNull, [value]) => {
                let value = self.expression(value).above(Level::Comparison);
                self.check(node, &format!("{value} == ()"), Exception::NULL)
            }
            _ => format!("{};", self.expression(node)),
        })
    }

    fn throw(&mut self, exception: Exception, message: Option<&Node>) -> String {
        // A `catch` that looks at the class compares the whole string.
        let is_examined =
            |node: &Node| node.op == Op::Try && self.analysis.throws.of(node) == Handling::ByClass;
        match message {
            Some(message) if !self.program.all_nodes().any(is_examined) => {
                format!(
                    "throw \"{}: \" + {};",
                    exception.0,
                    self.expression(message).at(Level::Sum)
                )
            }
            _ => {
                let acting = message
                    .filter(|message| message.descendants().any(|part| !self.is_inert(part)));
                acting.into_iter().for_each(|message| self.statement(message));
                format!("throw {};", quoted(exception.0))
            }
        }
    }

    /// Writes an assignment, and gives its place, or else what that held before.
    pub(super) fn assign(&mut self, place: &Node, value: &Node, gives_old: bool) -> Code {
        let (later, is_compound) = (self.flow.effects(value), value.reads_old());
        let target = self.place(place, &later, true);
        let (name, mut checks) = (Code::atom(self.marked(place, &target.code)), target.checks);
        if is_compound {
            self.body.lines.append(&mut checks);
        }
        let old = (gives_old && is_compound).then(|| self.keep("old", &name));
        let outer = std::mem::replace(&mut self.body.old, name.text.clone());
        let (symbol, mut new) = match self.shorthand(place, value) {
            Some((operator, operand)) => (operator.symbol(), self.expression(operand)),
            None => ("", self.expression(value)),
        };
        self.body.old = outer;
        // `list.set` gives the item that it replaces.
        let is_replacing = gives_old && !is_compound;
        if !self.can_wait(value, &Effects::default()) && (is_replacing || !checks.is_empty()) {
            new = self.keep("value", &new);
        }
        self.body.lines.extend(checks);
        let old = if is_replacing { Some(self.keep("old", &name)) } else { old };
        self.line(self.marked(value, &format!("{name} {symbol}= {new};")));
        old.unwrap_or(name)
    }

    /// The operator and the operand, if `place op= operand` means the same in Rhai.
    fn shorthand<'n>(&self, place: &Node, value: &'n Node) -> Option<(Operator, &'n Node)> {
        let (&Op::Binary(operator), [old, operand]) = (&value.op, &value.parts[..]) else {
            return None;
        };
        // Rhai works out the operand before it reads the place.
        let later = self.flow.effects(operand);
        let is_in_order =
            !later.disturbs(&self.flow.effects(place)) && (place.parts.is_empty() || !later.acts());
        (old.op == Op::Old && is_in_order && self.is_plain(value, operator))
            .then_some((operator, operand))
    }
}

/// Takes out of `node` each `n++` that always runs, and whose variable `whole` names nowhere else.
fn take_steps(node: &mut Node, whole: &Node, steps: &mut Vec<Node>) {
    match (&node.op, &node.parts[..]) {
        (Op::And | Op::Or | Op::Choose | Op::After, _) => {}
        (Op::Assign { gives_old: true }, [place @ Node { op: Op::Local(_), .. }, _])
            if whole.descendants().filter(|other| other.op == place.op).count() == 1 =>
        {
            let place = place.clone();
            steps.push(std::mem::replace(node, place));
        }
        _ => node.parts.iter_mut().for_each(|part| take_steps(part, whole, steps)),
    }
}
