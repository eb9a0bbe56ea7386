//! Expressions. An assignment inside one becomes a statement before it.

use super::RhaiWriter;
use super::code::{Code, Precedence, braces, quoted};
use super::helpers::Helper;
use super::receiver::{Receiver, receiver};
use crate::analysis::Effects;
use crate::operations::{Builtin, Method};
use crate::tree::{FunctionId, Kind, Node};
use crate::types::Type;

impl RhaiWriter<'_> {
    pub(super) fn expression(&mut self, node: &Node) -> Code {
        let code = self.unmarked(node);
        Code::new(code.precedence, self.marked(node, &code.text))
    }

    /// An expression with any statements that it needs in a block of its own. This is for a place
    /// that may be skipped or repeated, such as a loop's condition.
    pub(super) fn self_contained(&mut self, node: &Node) -> Code {
        let (mut lines, value) = self.capture(|writer| writer.expression(node));
        if lines.is_empty() {
            return value;
        }
        lines.push(value.text);
        Code::new(Precedence::Lowest, braces(&lines))
    }

    /// Operands, in Java's order of left to right. An early one goes in a temporary variable if a
    /// later one could change it.
    pub(super) fn operands<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Vec<Code> {
        let nodes: Vec<_> = nodes.into_iter().collect();
        let written: Vec<_> =
            nodes.iter().map(|node| self.capture(|writer| writer.expression(node))).collect();
        let assigns =
            |node: &Node| node.descendants().any(|part| matches!(part.kind, Kind::Assign { .. }));
        let last_busy =
            (1..nodes.len()).rfind(|&at| !written[at].0.is_empty() || assigns(nodes[at]));
        let later =
            self.flow.effects_of(nodes.iter().skip(1).copied().filter(|_| last_busy.is_some()));
        let each = |(at, (lines, code)): (usize, (Vec<String>, Code))| {
            self.current.lines.extend(lines);
            let is_overtaken = Some(at) < last_busy && !self.can_defer(nodes[at], &later);
            if is_overtaken { self.temporary("value", &code) } else { code }
        };
        written.into_iter().enumerate().map(each).collect()
    }

    /// `texts` are the left operand, the symbol and the right operand. The symbol starts a new line
    /// if the author has a line break between the two `operands`.
    pub(super) fn infix(
        &self,
        [left, right]: [&Node; 2],
        precedence: Precedence,
        texts: [&str; 3],
    ) -> Code {
        let space = if self.has_line_break(left, right) { "\n    " } else { " " };
        let [left, symbol, right] = texts;
        Code::new(precedence, format!("{left}{space}{symbol} {right}"))
    }

    fn unmarked(&mut self, node: &Node) -> Code {
        match &node.kind {
            Kind::Bool(value) => Code::atom(value.to_string()),
            Kind::Text(text) => Code::atom(quoted(text)),
            Kind::Null => Code::atom("()"),
            Kind::OldValue => Code::atom(&self.current.old),
            Kind::Static(id) if self.is_rounded(*id) => {
                Code::call("float32", &[Code::atom(self.variable(node))])
            }
            Kind::Local(_) | Kind::Static(_) | Kind::Field { .. } | Kind::Index { .. } => {
                let value = self.path(node, &Effects::default(), false);
                if self.may_be_erased(node) { self.not_null(node, value) } else { value }
            }
            Kind::Assign { target, value, gives_old } => self.assign(target, value, *gives_old),
            Kind::Not(operand) => {
                let operand = self.expression(operand).at(Precedence::Atom);
                Code::new(Precedence::Unary, format!("!{operand}"))
            }
            Kind::And { left, right } => self.short_circuit(left, "&&", right, Precedence::And),
            Kind::Or { left, right } => self.short_circuit(left, "||", right, Precedence::Or),
            Kind::Conditional { condition, then, otherwise } => {
                let condition = self.expression(condition).at(Precedence::Or);
                let (then, rest) = (self.self_contained(then), self.self_contained(otherwise));
                // A conditional is written as an `if`, or else as a block that ends in one.
                let rest = match otherwise.kind {
                    Kind::Conditional { .. } => rest.text,
                    _ => format!("{{ {rest} }}"),
                };
                Code::new(Precedence::Lowest, format!("if {condition} {{ {then} }} else {rest}"))
            }
            Kind::NonNull(value) => {
                let code = self.expression(value);
                if self.may_be_null(value) { self.not_null(value, code) } else { code }
            }
            Kind::Sequence { first, value } => {
                self.statement(first);
                self.expression(value)
            }
            Kind::Concat(parts) => self.concat(parts),
            Kind::Call { function, arguments } => self.call(node, *function, arguments),
            Kind::Term { term, amount, .. } => self.term(node, *term, amount),
            Kind::Builtin {
                function: function @ (Builtin::Colour | Builtin::Dimension(_) | Builtin::Log(_)),
                arguments,
            } => Code::call(function.name(), &self.operands(arguments)),
            Kind::Method { method, object, arguments } => self.method(*method, object, arguments),
            Kind::NewArray { lengths, fill } => self.new_array(node, lengths, fill),
            Kind::Items(items) => self.new_list(node, items),
            Kind::Record { class, fields } => self.new_object(node.ty, *class, fields),
            _ => self.arithmetic(node),
        }
    }

    fn may_be_erased(&self, node: &Node) -> bool {
        node.ty.is_primitive()
            && match node.kind {
                Kind::Static(id) => self.erased.contains(&id),
                Kind::Index { .. } => !self.erased.is_empty(),
                _ => false,
            }
    }

    fn short_circuit(
        &mut self,
        left: &Node,
        symbol: &str,
        right: &Node,
        precedence: Precedence,
    ) -> Code {
        let first = self.expression(left).at(precedence);
        let second = self.self_contained(right).at(precedence);
        self.infix([left, right], precedence, [&first, symbol, &second])
    }

    fn concat(&mut self, parts: &[Node]) -> Code {
        let codes = self.operands(parts);
        let each = |(part, code): (&Node, Code)| match self.types.unboxed(part.ty) {
            Type::CHAR => self.helper(Helper::Letter, &[code]).text,
            _ if self.flow.pool(part.ty).is_some() => quoted(&self.program.type_name(part.ty)),
            _ => code.above(Precedence::Sum),
        };
        let mut texts: Vec<_> = parts.iter().zip(codes).map(each).collect();
        let is_text = |part: &Node| self.types.is_text(part.ty) && !self.may_be_null(part);
        if !parts.iter().take(2).any(is_text) {
            texts.insert(0, quoted(""));
        }
        Code::new(
            if texts.len() > 1 { Precedence::Sum } else { Precedence::Atom },
            texts.join(" + "),
        )
    }

    fn call(&mut self, node: &Node, function: FunctionId, arguments: &[Node]) -> Code {
        let name = self.names.functions[function].clone();
        let (callee, mut codes) = match receiver(self.analysis, function) {
            Receiver::Nothing => (name, self.operands(arguments)),
            Receiver::Statics => (format!("this.{name}"), self.operands(arguments)),
            Receiver::Parameter(place) => {
                let (object, codes) = self.object_and_others(function, arguments, place);
                (format!("{object}.{name}"), codes)
            }
        };
        codes.extend(self.side_argument(node, function));
        Code::call(&callee, &codes)
    }

    /// The argument at `place`, which the function takes as `this`, and the others.
    fn object_and_others(
        &mut self,
        function: FunctionId,
        arguments: &[Node],
        place: usize,
    ) -> (Code, Vec<Code>) {
        let (before, after) = (&arguments[..place], &arguments[place + 1..]);
        let each = |(at, argument)| {
            self.value_before(argument, &self.flow.effects_of(&arguments[at + 1..]), false)
        };
        let mut codes: Vec<_> = before.iter().enumerate().map(each).collect();
        let is_changed = !self.flow.changed_parameters(function).is_empty();
        let object = self.path(&arguments[place], &self.flow.effects_of(after), is_changed);
        codes.extend(self.operands(after));
        (object, codes)
    }

    fn method(&mut self, method: Method, object: &Node, arguments: &[Node]) -> Code {
        let later = self.flow.effects_of(arguments);
        let object = self.container(object, &later, method.changes_list());
        let arguments = match object.checks.is_empty() {
            true => self.operands(arguments),
            false => {
                arguments.iter().map(|value| self.value_before(value, &later, false)).collect()
            }
        };
        self.current.lines.extend(object.checks);
        let name = format!("{}.{}", object.code, method.name());
        match method {
            Method::Grid | Method::Piece(_) => Code::atom(name),
            Method::TargetsInRow => {
                let all: Vec<_> = [Code::atom(object.code)].into_iter().chain(arguments).collect();
                self.helper(Helper::TargetsInRow, &all)
            }
            _ => Code::call(&name, &arguments),
        }
    }
}
