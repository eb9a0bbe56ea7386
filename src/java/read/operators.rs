//! Operators and assignments.

use super::Reader;
use super::context::Read;
use super::conversions::promoted;
use super::literals::is_number;
use super::unsupported::Unsupported;
use crate::operations::{Builtin, Comparison, Method, Operator};
use crate::problem::Span;
use crate::syntax::Syntax;
use crate::tree::{Kind, Node};
use crate::types::{Numeric, Shape, Type};

fn find<T: Copy>(symbols: &[(T, &str)], symbol: &str) -> Option<T> {
    symbols.iter().find(|known| known.1 == symbol).map(|known| known.0)
}

impl<'a> Reader<'a> {
    fn cannot_take(&mut self, span: Span, symbol: &str, operands: &[&Node]) -> Read {
        let types: Vec<_> = operands.iter().map(|node| self.program.type_name(node.ty)).collect();
        self.refuse(span, format!("`{symbol}` cannot take `{}`", types.join("` and `")), "")
    }

    pub(super) fn unary(&mut self, syntax: Syntax<'a>) -> Read {
        if is_number(syntax) {
            return self.literal(syntax);
        }
        let (span, symbol) = (self.at(syntax), syntax.field("operator").text());
        if symbol == "!" {
            let operand = self.expression_of(syntax.field("operand"), Type::Bool)?;
            return Ok(self.node(span, Type::Bool, Kind::Not(operand.into())));
        }
        let operand = self.expression(syntax.field("operand"))?;
        let Some(ty) = promoted(self.unboxed(operand.ty), Type::INT) else {
            return self.cannot_take(span, symbol, &[&operand]);
        };
        let operand = self.convert(operand, ty);
        match symbol {
            "+" => Ok(operand),
            "-" => Ok(self.node(span, ty, Kind::Negate(operand.into()))),
            _ => {
                let ones = self.int(span, -1);
                self.arithmetic(span, Operator::Xor, operand, ones)
            }
        }
    }

    pub(super) fn binary(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, symbol) = (self.at(syntax), syntax.field("operator").text());
        let (left, right) = self.pair(syntax, ["left", "right"])?;
        if let Some(operator) = find(&Operator::SYMBOLS, symbol) {
            return self.arithmetic(span, operator, left, right);
        } else if let Some(comparison) = find(&Comparison::SYMBOLS, symbol) {
            return self.compare(span, comparison, left, right);
        }
        let left = self.assigned(left, Type::Bool)?.into();
        let right = self.assigned(right, Type::Bool)?.into();
        let kind =
            if symbol == "&&" { Kind::And { left, right } } else { Kind::Or { left, right } };
        Ok(self.node(span, Type::Bool, kind))
    }

    pub(super) fn arithmetic(
        &mut self,
        span: Span,
        operator: Operator,
        left: Node,
        right: Node,
    ) -> Read {
        let types = &self.program.types;
        if operator == Operator::Add && (types.is_text(left.ty) || types.is_text(right.ty)) {
            return self.concat(span, vec![left, right]);
        }
        let (one, other) = (self.unboxed(left.ty), self.unboxed(right.ty));
        let are_integers = one.is_integer() && other.is_integer();
        let operands = match promoted(one, other) {
            None if operator.is_bitwise() && [one, other] == [Type::Bool; 2] => Some((one, other)),
            _ if (operator.is_bitwise() || operator.is_shift()) && !are_integers => None,
            _ if operator.is_shift() => promoted(one, one).zip(promoted(other, other)),
            both => both.zip(both),
        };
        let Some((one, other)) = operands else {
            return self.cannot_take(span, operator.symbol(), &[&left, &right]);
        };
        let (left, right) = (self.convert(left, one).into(), self.convert(right, other).into());
        Ok(self.node(span, one, Kind::Binary { operator, left, right }))
    }

    pub(super) fn compare(
        &mut self,
        span: Span,
        comparison: Comparison,
        left: Node,
        right: Node,
    ) -> Read {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let (one, other) = (self.unboxed(left.ty), self.unboxed(right.ty));
        let types = &self.program.types;
        let (left, right) = if is_equality && !left.ty.is_primitive() && !right.ty.is_primitive() {
            if one == Type::Void
                || !types.widens(left.ty, right.ty) && !types.widens(right.ty, left.ty)
            {
                return self.cannot_take(span, comparison.symbol(), &[&left, &right]);
            } else if left.ty != Type::Null && right.ty != Type::Null {
                self.program.types.flow(left.ty, right.ty);
            }
            (left, right)
        } else {
            let are_flags = is_equality && [one, other] == [Type::Bool; 2];
            let Some(ty) = promoted(one, other).or(are_flags.then_some(one)) else {
                return self.cannot_take(span, comparison.symbol(), &[&left, &right]);
            };
            (self.convert(left, ty), self.convert(right, ty))
        };
        let kind = Kind::Compare { comparison, left: left.into(), right: right.into() };
        Ok(self.node(span, Type::Bool, kind))
    }

    pub(super) fn ternary(&mut self, syntax: Syntax<'a>) -> Read {
        let condition = self.expression_of(syntax.field("condition"), Type::Bool);
        let (then, otherwise) = self.pair(syntax, ["consequence", "alternative"])?;
        let ty = self.common_type(&[&then, &otherwise]);
        let kind = Kind::Conditional {
            condition: condition?.into(),
            then: self.assigned(then, ty)?.into(),
            otherwise: self.assigned(otherwise, ty)?.into(),
        };
        Ok(self.node(self.at(syntax), ty, kind))
    }

    /// The type of a choice among `values`.
    pub(super) fn common_type(&mut self, values: &[&Node]) -> Type {
        let mut known: Vec<_> =
            values.iter().copied().filter(|value| value.ty != Type::Null).collect();
        let has_null = known.len() < values.len();
        // A small literal takes the narrower type of the others.
        let is_narrow = |ty| matches!(ty, Type::Number(number) if number < Numeric::Int);
        if known.iter().any(|value| is_narrow(self.unboxed(value.ty))) {
            known.retain(|value| value.ty != Type::INT || !matches!(value.kind, Kind::Int(0..128)));
        }
        let join = |one: Type, other: Type| match (self.unboxed(one), self.unboxed(other)) {
            _ if self.program.types.widens(other, one) => one,
            _ if self.program.types.widens(one, other) => other,
            (one, other) if one == other => one,
            (one, other) => promoted(one, other).unwrap_or(one),
        };
        match known.iter().map(|value| value.ty).reduce(join) {
            Some(ty) if has_null && ty.is_primitive() => self.program.types.add(Shape::Boxed(ty)),
            ty => ty.unwrap_or(Type::Null),
        }
    }

    fn place(&mut self, syntax: Syntax<'a>) -> Read {
        let place = self.expression(syntax)?;
        match place.kind {
            Kind::Local(_) | Kind::Static(_) | Kind::Field { .. } | Kind::Index { .. } => Ok(place),
            Kind::Builtin { function: Builtin::Colour, .. } => {
                self.unsupported(place.span, Unsupported::ChangingColour)
            }
            Kind::Method { method: Method::Piece(_) | Method::Grid, .. } => {
                self.unsupported(place.span, Unsupported::ChangingBoard)
            }
            _ => self.refuse(place.span, "this cannot be assigned to", ""),
        }
    }

    pub(super) fn assignment(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, place) = (self.at(syntax), self.place(syntax.field("left")));
        let (value, place) = (self.expression(syntax.field("right"))?, place?);
        let symbol = syntax.field("operator").text().trim_end_matches('=');
        if let Some(operator) = find(&Operator::SYMBOLS, symbol) {
            let value = self.compound_value(span, &place, operator, value)?;
            return Ok(self.assign(span, place, value));
        }
        let value = self.assigned(value, place.ty)?;
        Ok(self.assign(span, place, value))
    }

    /// `++` and `--`.
    pub(super) fn update(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, operand) = (self.at(syntax), syntax.children()[0]);
        let rises = syntax.text().starts_with("++") || syntax.text().ends_with("++");
        let operator = if rises { Operator::Add } else { Operator::Subtract };
        let (place, one) = (self.place(operand)?, self.int(span, 1));
        let (ty, gives_old) = (place.ty, syntax.is_postfix());
        let value = self.compound_value(span, &place, operator, one)?.into();
        Ok(self.node(span, ty, Kind::Assign { target: place.into(), value, gives_old }))
    }

    /// The value that `place op= operand` assigns. Java casts it back to the type of `place`.
    fn compound_value(
        &mut self,
        span: Span,
        place: &Node,
        operator: Operator,
        operand: Node,
    ) -> Read {
        let old = self.node(place.span, place.ty, Kind::OldValue);
        let value = self.arithmetic(span, operator, old, operand)?;
        match promoted(value.ty, self.unboxed(place.ty)) {
            Some(_) => Ok(self.convert(value, place.ty)),
            None => self.assigned(value, place.ty),
        }
    }
}
