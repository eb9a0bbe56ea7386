//! Expressions. An assignment inside one becomes a statement before it.

use super::code::{braces, quoted};
use super::*;
use crate::types::Type;

impl Writer<'_> {
    pub(super) fn expression(&mut self, node: &Node) -> Code {
        let code = self.unmarked(node);
        Code::new(code.level, self.marked(node, &code.text))
    }

    /// An expression that takes its statements with it, for where it may not run just once.
    pub(super) fn contained(&mut self, node: &Node) -> Code {
        let (mut lines, value) = self.apart(|writer| writer.expression(node));
        if lines.is_empty() {
            return value;
        }
        lines.push(value.text);
        Code::new(Level::Loose, braces(&lines))
    }

    /// Values from left to right, each as it is before those after it are worked out.
    pub(super) fn operands<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Vec<Code> {
        let nodes: Vec<_> = nodes.into_iter().collect();
        let written: Vec<_> =
            nodes.iter().map(|node| self.apart(|writer| writer.expression(node))).collect();
        let assigns =
            |node: &Node| node.descendants().any(|part| matches!(part.op, Op::Assign { .. }));
        let last_busy =
            (1..nodes.len()).rfind(|&at| !written[at].0.is_empty() || assigns(nodes[at]));
        let later =
            self.flow.effects_of(nodes.iter().skip(1).copied().filter(|_| last_busy.is_some()));
        let each = |(at, (lines, code)): (usize, (Vec<String>, Code))| {
            self.body.lines.extend(lines);
            let is_overtaken = Some(at) < last_busy && !self.can_wait(nodes[at], &later);
            if is_overtaken { self.keep("value", &code) } else { code }
        };
        written.into_iter().enumerate().map(each).collect()
    }

    /// Two operands with a symbol between them, on a new line if the author's is.
    pub(super) fn infix(
        &self,
        node: &Node,
        level: Level,
        [left, symbol, right]: [&str; 3],
    ) -> Code {
        let space = if self.is_broken(&node.parts[0], &node.parts[1]) { "\n    " } else { " " };
        Code::new(level, format!("{left}{space}{symbol} {right}"))
    }

    fn unmarked(&mut self, node: &Node) -> Code {
        match (&node.op, &node.parts[..]) {
            (Op::Bool(value), _) => Code::atom(value.to_string()),
            (Op::Text(text), _) => Code::atom(quoted(text)),
            (Op::Null, _) => Code::atom("()"),
            (Op::Old, _) => Code::atom(&self.body.old),
            (&Op::Static(id), _) if self.is_rounded(id) => {
                Code::call("float32", &[Code::atom(self.variable(node))])
            }
            (Op::Local(_) | Op::Static(_) | Op::Field(_) | Op::Index, _) => {
                self.path(node, &Effects::default(), false)
            }
            (&Op::Assign { gives_old }, [place, value]) => self.assign(place, value, gives_old),
            (Op::Not, [operand]) => {
                Code::new(Level::Unary, format!("!{}", self.expression(operand).at(Level::Atom)))
            }
            (Op::And | Op::Or, [left, right]) => {
                let (level, symbol) =
                    if node.op == Op::And { (Level::And, "&&") } else { (Level::Or, "||") };
                let (left, right) =
                    (self.expression(left).at(level), self.contained(right).at(level));
                self.infix(node, level, [&left, symbol, &right])
            }
            (Op::Choose, [test, then, otherwise]) => {
                let test = self.expression(test).at(Level::Or);
                let (then, rest) = (self.contained(then), self.contained(otherwise));
                // A choice is written as an `if`, or else as a block that ends in one.
                let rest =
                    if otherwise.op == Op::Choose { rest.text } else { format!("{{ {rest} }}") };
                Code::new(Level::Loose, format!("if {test} {{ {then} }} else {rest}"))
            }
            (Op::NonNull, [value]) => {
                let code = self.expression(value);
                if self.may_be_null(value) { self.not_null(value, code) } else { code }
            }
            (Op::After, [first, value]) => {
                self.statement(first);
                self.expression(value)
            }
            (Op::Concat, parts) => self.concat(parts),
            (&Op::Call(function), arguments) => self.call(function, arguments),
            (&Op::Native(native), _) => self.native(node, native),
            (Op::NewArray | Op::Items | Op::Record(_), _) => self.new_container(node),
            _ => self.arithmetic(node),
        }
    }

    fn concat(&mut self, parts: &[Node]) -> Code {
        let codes = self.operands(parts);
        let each = |(part, code): (&Node, Code)| match self.types.unboxed(part.ty) {
            Type::CHAR => self.helper(Helper::Letter, &[code]).text,
            _ if self.flow.pool(part.ty).is_some() => quoted(&self.program.type_name(part.ty)),
            _ => code.above(Level::Sum),
        };
        let mut texts: Vec<_> = parts.iter().zip(codes).map(each).collect();
        let is_text = |part: &Node| self.types.is_text(part.ty) && !self.may_be_null(part);
        if !parts.iter().take(2).any(is_text) {
            texts.insert(0, quoted(""));
        }
        Code::new(if texts.len() > 1 { Level::Sum } else { Level::Atom }, texts.join(" + "))
    }

    fn call(&mut self, function: FunctionId, arguments: &[Node]) -> Code {
        let name = self.names.functions[function].clone();
        let place = match receiver(self.analysis, function) {
            Receiver::Nothing => return Code::call(&name, &self.operands(arguments)),
            Receiver::Statics => {
                return Code::call(&format!("this.{name}"), &self.operands(arguments));
            }
            Receiver::Parameter(place) => place,
        };
        let (before, after) = (&arguments[..place], &arguments[place + 1..]);
        let each = |(at, argument)| {
            self.settled(argument, &self.flow.effects_of(&arguments[at + 1..]), false)
        };
        let mut codes: Vec<_> = before.iter().enumerate().map(each).collect();
        let is_changed = !self.flow.changed_parameters(function).is_empty();
        let object = self.path(&arguments[place], &self.flow.effects_of(after), is_changed);
        codes.extend(self.operands(after));
        Code::call(&format!("{object}.{name}"), &codes)
    }

    fn native(&mut self, node: &Node, native: Native) -> Code {
        let Some(object) = node.container().or(node.asked()) else {
            return match native {
                Native::Colour | Native::Size | Native::Log(_) => {
                    Code::call(native.name(), &self.operands(&node.parts))
                }
                _ => self.arithmetic(node),
            };
        };
        let rest = &node.parts[1..];
        let object = self.container(object, &self.flow.effects_of(rest), native.changes_list());
        let arguments = match object.checks.is_empty() {
            true => self.operands(rest),
            false => rest
                .iter()
                .map(|part| self.settled(part, &self.flow.effects_of(rest), false))
                .collect(),
        };
        self.body.lines.extend(object.checks);
        let name = format!("{}.{}", object.code, native.name());
        if matches!(native, Native::Grid | Native::Piece(_)) {
            Code::atom(name)
        } else {
            Code::call(&name, &arguments)
        }
    }
}
