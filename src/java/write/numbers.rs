//! Java's arithmetic in Rhai's, which has 64-bit integers and floats and nothing else.

use super::RhaiWriter;
use super::code::{Code, Precedence};
use super::helpers::Helper;
use crate::analysis::{Effects, Storage};
use crate::exception::Exception;
use crate::operations::{Builtin, Comparison, Operator};
use crate::tree::{Kind, Node, StaticId};
use crate::types::{Numeric, Type};

/// A long chain that nests in Rhai is cut after each this many operators.
const LINKS_IN_A_PART: usize = 32;

/// A [`Kind::Binary`] node, with its fields.
#[derive(Clone, Copy)]
pub struct Binary<'n> {
    pub node: &'n Node,
    pub operator: Operator,
    pub left: &'n Node,
    pub right: &'n Node,
}

/// A `float` literal as its author would write it, such as `0.1`, if that is exact only once it has
/// been rounded to a `float`.
pub fn short_float(node: &Node) -> Option<String> {
    let Kind::Float(exact) = node.kind else { return None };
    let short = format!("{:?}", exact as f32);
    let read: f64 = short.parse().ok()?;
    (node.ty == Type::FLOAT && read != exact && f64::from(read as f32) == exact).then_some(short)
}

fn literal(text: String) -> Code {
    // A number cannot stand before a dot without brackets.
    Code::new(Precedence::Unary, text)
}

fn call(name: &str, argument: Code) -> Code {
    Code::call(name, &[argument])
}

fn minus_one() -> Code {
    literal("-1".to_owned())
}

impl RhaiWriter<'_> {
    /// Whether a constant is written with fewer digits than its `float` has.
    pub(super) fn is_rounded(&self, id: StaticId) -> bool {
        let statics = &self.analysis.statics;
        statics.storage[id] == Storage::Constant
            && statics.values[id].and_then(short_float).is_some()
    }

    /// Whether Rhai's own operator gives the same result as Java's, and throws when it must.
    pub(super) fn is_plain(&self, Binary { node, operator, left, right }: Binary) -> bool {
        match node.ty {
            Type::Bool | Type::DOUBLE => true,
            Type::FLOAT => operator == Operator::Remainder,
            _ if operator.is_shift() || operator.divides() && self.names_exceptions() => false,
            Type::LONG if operator.divides() => {
                self.ranges.of(left).fits(Type::LONG) || !self.ranges.of(right).has(-1.0)
            }
            _ => operator.is_bitwise() || !self.ranges.overflows(node),
        }
    }

    pub(super) fn arithmetic(&mut self, node: &Node) -> Code {
        match &node.kind {
            Kind::Int(value) => self.integer(node, *value),
            Kind::Float(value) => match short_float(node) {
                Some(short) => call("float32", literal(short)),
                None => literal(format!("{value:?}")),
            },
            Kind::Convert(value) => self.conversion(node, value),
            Kind::Negate(operand) => {
                let operand = self.expression(operand);
                if node.ty == Type::LONG && self.ranges.overflows(node) {
                    return Code::call("wrapping_mul", &[operand, minus_one()]);
                }
                let exact = format!("-{}", operand.at(Precedence::Atom));
                self.wrapped(node, Code::new(Precedence::Unary, exact))
            }
            Kind::Binary { operator, left, right } => {
                let code = self.binary(Binary { node, operator: *operator, left, right });
                self.flattened(node, code)
            }
            Kind::Compare { comparison, left, right } => {
                let code = self.comparison(*comparison, left, right);
                self.flattened(node, code)
            }
            Kind::Builtin { function, arguments } => self.maths(node, *function, arguments),
            _ => unreachable!("statements are not values"),
        }
    }

    fn maths(&mut self, node: &Node, function: Builtin, arguments: &[Node]) -> Code {
        if let (Builtin::Power, [base, exponent]) = (function, arguments) {
            let [x, y] = self.pair(base, exponent);
            let is_finite = self.ranges.of(exponent).fits(Type::DOUBLE);
            return if is_finite {
                x.bracketed("**", &y)
            } else {
                self.helper(Helper::Power, &[x, y])
            };
        }
        if matches!(function, Builtin::Maths(_)) {
            self.current.unconverted.extend(arguments.iter().map(|argument| argument.id));
        }
        let result = Code::call(function.name(), &self.operands(arguments));
        self.wrapped(node, result)
    }

    /// A flat chain in Java can nest in Rhai, as `float32(float32(a + b) + c)` does. So a long one
    /// is cut into parts, each kept in a variable.
    fn flattened(&mut self, node: &Node, code: Code) -> Code {
        let is_link =
            |node: &&Node| matches!(node.kind, Kind::Binary { .. } | Kind::Compare { .. });
        let leftwards = std::iter::successors(Some(node), |node| match &node.kind {
            Kind::Binary { left, .. } | Kind::Compare { left, .. } | Kind::Convert(left) => {
                Some(&**left)
            }
            _ => None,
        });
        let is_due = leftwards.filter(is_link).count().is_multiple_of(LINKS_IN_A_PART);
        if is_due && code.nesting() >= LINKS_IN_A_PART / 2 {
            self.temporary("part", &code)
        } else {
            code
        }
    }

    fn integer(&self, node: &Node, value: i64) -> Code {
        let written = if self.current.start.is_some() { &self.java[node.span.range()] } else { "" };
        match value {
            i64::MIN => Code::new(Precedence::Sum, format!("{} - 1", i64::MIN + 1)),
            0.. if written.starts_with("0x") => literal(format!("0x{value:X}")),
            32..127 if written.starts_with('\'') => literal(format!("{value} /* {written} */")),
            _ => literal(value.to_string()),
        }
    }

    /// `exact`, wrapped to 32 bits if `node` is an `int` that can overflow.
    fn wrapped(&self, node: &Node, exact: Code) -> Code {
        let wraps = node.ty == Type::INT && self.ranges.overflows(node);
        if wraps && !self.current.unwrapped.contains(&node.id) {
            call("int32", exact)
        } else {
            exact
        }
    }

    fn pair(&mut self, left: &Node, right: &Node) -> [Code; 2] {
        self.operands([left, right]).try_into().ok().expect("each operand gives one piece of code")
    }

    /// Two operands, of which one needs no `to_float()`: Rhai converts an integer that meets a
    /// float.
    fn promoted_pair(&mut self, left: &Node, right: &Node) -> [Code; 2] {
        let is_from_integer = |operand: &&Node| match &operand.kind {
            Kind::Convert(value) => value.ty.is_integer(),
            _ => false,
        };
        let converted = [right, left].into_iter().find(is_from_integer);
        self.current.unconverted.extend(converted.map(|operand| operand.id));
        self.pair(left, right)
    }

    fn comparison(&mut self, comparison: Comparison, left: &Node, right: &Node) -> Code {
        let (operands, symbol) = (self.promoted_pair(left, right), comparison.symbol());
        if left.ty.is_floating() {
            let order = self.helper(Helper::FloatOrder, &operands);
            return Code::new(Precedence::Comparison, format!("{order} {symbol} 0"));
        }
        let [first, second] = operands.map(|operand| operand.above(Precedence::Comparison));
        self.infix([left, right], Precedence::Comparison, [&first, symbol, &second])
    }

    fn binary(&mut self, binary: Binary) -> Code {
        let Binary { node, operator, left, right } = binary;
        let is_sum = |node: &&Node| {
            matches!(node.kind, Kind::Binary { operator: Operator::Add | Operator::Subtract, .. })
        };
        if is_sum(&node) && node.ty == Type::INT && self.ranges.overflows(node) {
            self.current
                .unwrapped
                .extend([left, right].into_iter().filter(is_sum).map(|sum| sum.id));
        }
        if operator.divides() && node.ty.is_integer() && self.names_exceptions() {
            return self.checked_division(binary);
        }
        let [left, right] = self.promoted_pair(left, right);
        self.operation(binary, left, right)
    }

    fn checked_division(&mut self, division: Binary) -> Code {
        let dividend = self.value_before(division.left, &self.flow.effects(division.right), false);
        let divisor = self.value_before(division.right, &Effects::default(), true);
        if self.ranges.of(division.right).has(0.0) {
            let is_zero = format!("{} == 0", divisor.above(Precedence::Comparison));
            self.line(self.check(division.node, &is_zero, Exception::ARITHMETIC));
        }
        self.operation(division, dividend, divisor)
    }

    fn operation(&mut self, binary: Binary, left: Code, right: Code) -> Code {
        let Binary { node, operator, .. } = binary;
        let is_wide = node.ty == Type::LONG && !self.is_plain(binary);
        let precedence = if matches!(operator, Operator::Add | Operator::Subtract) {
            Precedence::Sum
        } else {
            Precedence::Product
        };
        match operator {
            _ if operator.is_shift() => self.shift(binary, left, right),
            _ if operator.is_bitwise() => left.bracketed(operator.symbol(), &right),
            Operator::Add if is_wide => Code::call("wrapping_add", &[left, right]),
            Operator::Subtract if is_wide => Code::call(
                "wrapping_add",
                &[left, Code::call("wrapping_mul", &[right, minus_one()])],
            ),
            Operator::Multiply if is_wide => Code::call("wrapping_mul", &[left, right]),
            Operator::Divide if is_wide => self.helper(Helper::LongDivide, &[left, right]),
            Operator::Remainder if is_wide => self.helper(Helper::LongRemainder, &[left, right]),
            _ => {
                let exact = self.infix(
                    [binary.left, binary.right],
                    precedence,
                    [&left.at(precedence), operator.symbol(), &right.above(precedence)],
                );
                let is_rounded = node.ty == Type::FLOAT && operator != Operator::Remainder;
                if is_rounded { call("float32", exact) } else { self.wrapped(node, exact) }
            }
        }
    }

    fn shift(&mut self, shift: Binary, mut value: Code, mut places: Code) -> Code {
        let Binary { node, operator, left, right } = shift;
        let most = if node.ty == Type::LONG { 63 } else { 31 };
        if !self.ranges.of(right).is_within(0.0, most.into()) {
            places = places.bracketed("&", &literal(most.to_string()));
        }
        if operator == Operator::UnsignedShift && self.ranges.of(left).low < 0.0 {
            if node.ty == Type::LONG {
                return self.helper(Helper::UnsignedShift, &[value, places]);
            }
            value = value.bracketed("&", &literal("0xFFFFFFFF".to_owned()));
        }
        self.wrapped(node, value.bracketed(&operator.symbol()[..2], &places))
    }

    fn conversion(&mut self, node: &Node, value: &Node) -> Code {
        let (mut code, overflows) = (self.expression(value), self.ranges.overflows(node));
        let Type::Number(to) = node.ty else { return code };
        let is_exact_float = value.ty.is_integer() && self.ranges.of(value).is_within(-16e6, 16e6);
        let method = |name: &str| Code::atom(format!("{}.{name}()", code.at(Precedence::Atom)));
        match to {
            Numeric::Float if !is_exact_float => return call("float32", code),
            Numeric::Float | Numeric::Double => {
                let is_float =
                    value.ty.is_floating() || self.current.unconverted.contains(&node.id);
                return if is_float { code } else { method("to_float") };
            }
            _ if value.ty.is_floating() && !overflows => return method("to_int"),
            Numeric::Long if value.ty.is_floating() => return self.helper(Helper::ToLong, &[code]),
            _ if self.types.widens(value.ty, node.ty) || !overflows => return code,
            _ if value.ty.is_floating() || to == Numeric::Int => code = call("int32", code),
            _ => {}
        }
        let unused = literal(if to == Numeric::Byte { "56" } else { "48" }.to_owned());
        match to {
            Numeric::Int => code,
            Numeric::Char => code.bracketed("&", &literal("0xFFFF".to_owned())),
            _ => code.bracketed("<<", &unused).bracketed(">>", &unused),
        }
    }
}
