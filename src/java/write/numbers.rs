//! Java's arithmetic in Rhai's, which has 64-bit integers and floats and nothing else.

use super::*;
use crate::types::{Numeric, Type};

const LINKS_IN_A_PART: usize = 32;

/// The few digits that give a `float` literal once rounded, if they are not exact.
pub fn short_float(node: &Node) -> Option<String> {
    let Op::Float(exact) = node.op else { return None };
    let short = format!("{:?}", exact as f32);
    let read: f64 = short.parse().ok()?;
    (node.ty == Type::FLOAT && read != exact && f64::from(read as f32) == exact).then_some(short)
}

fn literal(text: String) -> Code {
    // A number cannot stand before a dot without brackets.
    Code::new(Level::Unary, text)
}

fn call(name: &str, argument: Code) -> Code {
    Code::call(name, &[argument])
}

fn minus_one() -> Code {
    literal("-1".to_owned())
}

impl Writer<'_> {
    /// Whether a constant is written with fewer digits than its `float` has.
    pub(super) fn is_rounded(&self, id: StaticId) -> bool {
        let statics = &self.analysis.statics;
        statics.storage[id] == Storage::Constant
            && statics.values[id].and_then(short_float).is_some()
    }

    /// Whether Rhai's own operator gives the same result as Java's, and throws when it must.
    pub(super) fn is_plain(&self, node: &Node, operator: Operator) -> bool {
        match node.ty {
            Type::Bool | Type::DOUBLE => true,
            Type::FLOAT => operator == Operator::Remainder,
            _ if operator.is_shift() || operator.divides() && self.names_exceptions() => false,
            Type::LONG if operator.divides() => {
                self.ranges.of(&node.parts[0]).fits(Type::LONG)
                    || !self.ranges.of(&node.parts[1]).has(-1.0)
            }
            _ => operator.is_bitwise() || !self.ranges.overflows(node),
        }
    }

    pub(super) fn arithmetic(&mut self, node: &Node) -> Code {
        match (&node.op, &node.parts[..]) {
            (&Op::Int(value), _) => self.integer(node, value),
            (Op::Float(value), _) => match short_float(node) {
                Some(short) => call("float32", literal(short)),
                None => literal(format!("{value:?}")),
            },
            (Op::Convert, [value]) => self.conversion(node, value),
            (Op::Negate, [operand]) => {
                let operand = self.expression(operand);
                if node.ty == Type::LONG && self.ranges.overflows(node) {
                    return Code::call("wrapping_mul", &[operand, minus_one()]);
                }
                self.wrapped(node, Code::new(Level::Unary, format!("-{}", operand.at(Level::Atom))))
            }
            (&Op::Binary(operator), _) => {
                let code = self.binary(node, operator);
                self.flattened(node, code)
            }
            (&Op::Compare(comparison), _) => {
                let code = self.comparison(node, comparison);
                self.flattened(node, code)
            }
            (Op::Native(Native::Power), [_, exponent]) => {
                let [x, y] = self.pair(node);
                let is_finite = self.ranges.of(exponent).fits(Type::DOUBLE);
                if is_finite { x.bracketed("**", &y) } else { self.helper(Helper::Power, &[x, y]) }
            }
            (&Op::Native(native), parts) => {
                if matches!(native, Native::Maths(_)) {
                    self.body.unconverted.extend(parts.iter().map(|part| part.id));
                }
                let result = Code::call(native.name(), &self.operands(parts));
                self.wrapped(node, result)
            }
            _ => unreachable!("statements are not values"),
        }
    }

    /// A flat chain in Java can nest in Rhai, as `float32(float32(a + b) + c)` does. So a long one
    /// is cut into parts, each kept in a variable.
    fn flattened(&mut self, node: &Node, code: Code) -> Code {
        let is_link = |node: &&Node| matches!(node.op, Op::Binary(_) | Op::Compare(_));
        let leftwards = std::iter::successors(Some(node), |node| node.parts.first());
        let is_due = leftwards.filter(is_link).count().is_multiple_of(LINKS_IN_A_PART);
        if is_due && code.nesting() >= LINKS_IN_A_PART / 2 {
            self.keep("part", &code)
        } else {
            code
        }
    }

    fn integer(&self, node: &Node, value: i64) -> Code {
        let written = if self.body.start.is_some() { &self.java[node.span.range()] } else { "" };
        match value {
            i64::MIN => Code::new(Level::Sum, format!("{} - 1", i64::MIN + 1)),
            0.. if written.starts_with("0x") => literal(format!("0x{value:X}")),
            32..127 if written.starts_with('\'') => literal(format!("{value} /* {written} */")),
            _ => literal(value.to_string()),
        }
    }

    /// `exact` as an `int`, if the node is one.
    fn wrapped(&self, node: &Node, exact: Code) -> Code {
        let wraps = node.ty == Type::INT && self.ranges.overflows(node);
        if wraps && !self.body.unwrapped.contains(&node.id) { call("int32", exact) } else { exact }
    }

    /// Both operands. Rhai makes a float of an integer that meets one.
    fn pair(&mut self, node: &Node) -> [Code; 2] {
        let is_converted = |part: &&Node| part.op == Op::Convert && part.parts[0].ty.is_integer();
        if node.op != Op::Native(Native::Power) {
            self.body.unconverted.extend(node.parts.iter().rfind(is_converted).map(|part| part.id));
        }
        self.operands(&node.parts).try_into().ok().expect("an operator has two operands")
    }

    fn comparison(&mut self, node: &Node, comparison: Comparison) -> Code {
        let ([left, right], symbol) = (self.pair(node), comparison.symbol());
        if node.parts[0].ty.is_floating() {
            let order = self.helper(Helper::FloatOrder, &[left, right]);
            return Code::new(Level::Comparison, format!("{order} {symbol} 0"));
        }
        let [left, right] = [left, right].map(|side| side.above(Level::Comparison));
        self.infix(node, Level::Comparison, [&left, symbol, &right])
    }

    fn binary(&mut self, node: &Node, operator: Operator) -> Code {
        let is_sum =
            |node: &&Node| matches!(node.op, Op::Binary(Operator::Add | Operator::Subtract));
        if is_sum(&node) && node.ty == Type::INT && self.ranges.overflows(node) {
            self.body.unwrapped.extend(node.parts.iter().filter(is_sum).map(|part| part.id));
        }
        if operator.divides() && node.ty.is_integer() && self.names_exceptions() {
            return self.checked_division(node, operator);
        }
        let [left, right] = self.pair(node);
        self.operation(node, operator, left, right)
    }

    fn checked_division(&mut self, node: &Node, operator: Operator) -> Code {
        let left = self.settled(&node.parts[0], &self.flow.effects(&node.parts[1]), false);
        let right = self.settled(&node.parts[1], &Effects::default(), true);
        if self.ranges.of(&node.parts[1]).has(0.0) {
            let is_zero = format!("{} == 0", right.above(Level::Comparison));
            self.line(self.check(node, &is_zero, Exception::ARITHMETIC));
        }
        self.operation(node, operator, left, right)
    }

    fn operation(&mut self, node: &Node, operator: Operator, left: Code, right: Code) -> Code {
        let is_wide = node.ty == Type::LONG && !self.is_plain(node, operator);
        let level = if matches!(operator, Operator::Add | Operator::Subtract) {
            Level::Sum
        } else {
            Level::Product
        };
        match operator {
            _ if operator.is_shift() => self.shift(node, operator, left, right),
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
                    node,
                    level,
                    [&left.at(level), operator.symbol(), &right.above(level)],
                );
                let is_rounded = node.ty == Type::FLOAT && operator != Operator::Remainder;
                if is_rounded { call("float32", exact) } else { self.wrapped(node, exact) }
            }
        }
    }

    fn shift(
        &mut self,
        node: &Node,
        operator: Operator,
        mut value: Code,
        mut places: Code,
    ) -> Code {
        let most = if node.ty == Type::LONG { 63 } else { 31 };
        if !self.ranges.of(&node.parts[1]).is_within(0.0, most.into()) {
            places = places.bracketed("&", &literal(most.to_string()));
        }
        if operator == Operator::UnsignedShift && self.ranges.of(&node.parts[0]).low < 0.0 {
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
        let method = |name: &str| Code::atom(format!("{}.{name}()", code.at(Level::Atom)));
        match to {
            Numeric::Float if !is_exact_float => return call("float32", code),
            Numeric::Float | Numeric::Double => {
                let is_float = value.ty.is_floating() || self.body.unconverted.contains(&node.id);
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
