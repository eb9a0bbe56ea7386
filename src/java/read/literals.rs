//! Numbers, characters and strings as Java writes them.

use super::Reader;
use super::context::Read;
use super::unsupported::Unsupported;
use crate::problem::Span;
use crate::syntax::Syntax;
use crate::tree::{Kind, Node};
use crate::types::{Mark, Shape, Type};

/// Whether it is a number literal, perhaps with a minus sign.
pub fn is_number(syntax: Syntax) -> bool {
    let is_negated = syntax.kind() == "unary_expression" && syntax.text().starts_with('-');
    let kind = if is_negated { syntax.field("operand").kind() } else { syntax.kind() };
    kind.ends_with("integer_literal") || kind == "decimal_floating_point_literal"
}

/// `digits` has no sign and no underscores, and is in lower case.
fn integer(digits: &str, is_negated: bool) -> Option<(Type, Kind)> {
    let (digits, is_long) = digits.strip_suffix('l').map_or((digits, false), |rest| (rest, true));
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", rest)) => (rest, 16),
        Some(("0b", rest)) => (rest, 2),
        Some(_) if digits.starts_with('0') => (digits, 8),
        _ => (digits, 10),
    };
    let (size, bits) = (u128::from_str_radix(digits, radix).ok()?, if is_long { 64 } else { 32 });
    // Only a decimal literal must leave the sign bit clear.
    let limit = if radix == 10 { (1 << (bits - 1)) + u128::from(is_negated) } else { 1 << bits };
    let value = if is_negated { (size as i64).wrapping_neg() } else { size as i64 };
    (size < limit).then_some(match is_long {
        true => (Type::LONG, Kind::Int(value)),
        false => (Type::INT, Kind::Int((value as i32).into())),
    })
}

fn floating(digits: &str, is_negated: bool) -> Option<(Type, Kind)> {
    let (ty, size) = match digits.strip_suffix('f') {
        Some(digits) => (Type::FLOAT, digits.parse::<f32>().ok()?.into()),
        None => (Type::DOUBLE, digits.trim_end_matches('d').parse::<f64>().ok()?),
    };
    size.is_finite().then_some((ty, Kind::Float(if is_negated { -size } else { size })))
}

/// What stands between the quotes of a character or a string.
fn unescaped(written: &str) -> Option<Vec<u16>> {
    let (mut units, mut rest) = (Vec::new(), written);
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let octal = escape.chars().take(3).take_while(|c| c.is_digit(8)).count();
        let (unit, length) = match escape.chars().next()? {
            'u' => (u16::from_str_radix(escape.get(1..5)?, 16).ok()?, 5),
            first @ '0'..='7' => {
                let length = if first > '3' { octal.min(2) } else { octal };
                (u16::from_str_radix(&escape[..length], 8).ok()?, length)
            }
            letter => (b"\x08\t\n\x0c\r \"'\\\n"["btnfrs\"'\\\n".find(letter)?].into(), 1),
        };
        units.push(unit);
        rest = &escape[length..];
    }
    Some(units.into_iter().chain(rest.encode_utf16()).collect())
}

impl<'a> Reader<'a> {
    pub(super) fn literal(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, written) = (self.at(syntax), syntax.text());
        let literal = match syntax.kind() {
            _ if is_number(syntax) => return self.number(syntax),
            "true" | "false" => Some((Type::Bool, Kind::Bool(written == "true"))),
            "null_literal" => Some((Type::Null, Kind::Null)),
            "character_literal" => match unescaped(&written[1..written.len() - 1]).as_deref() {
                Some(&[unit]) => Some((Type::CHAR, Kind::Int(unit.into()))),
                _ => None,
            },
            "string_literal" => {
                let quotes = if written.starts_with("\"\"\"") { 3 } else { 1 };
                let ty = self.program.types.add(Shape::Text);
                if quotes == 3 {
                    // A text block keeps its indentation here, so it is only fit for the log.
                    self.program.types.mark(ty, Mark::Built);
                }
                let units = unescaped(&written[quotes..written.len() - quotes]);
                units.map(|units| (ty, Kind::Text(String::from_utf16_lossy(&units))))
            }
            kind => return self.unsupported(span, Unsupported::of_syntax(kind)),
        };
        match literal {
            Some((ty, kind)) => Ok(self.node(span, ty, kind)),
            None => self.refuse(span, "this is not a valid literal", ""),
        }
    }

    fn number(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, operand) = (self.at(syntax), syntax.optional("operand"));
        let digits = operand.unwrap_or(syntax);
        let read = if digits.kind().ends_with("integer_literal") { integer } else { floating };
        let Some((ty, kind)) =
            read(&digits.text().to_lowercase().replace('_', ""), operand.is_some())
        else {
            return self.refuse(span, "this number does not fit its type", "");
        };
        self.program.numerals.extend(self.context.site.is_none().then_some(span));
        Ok(self.node(span, ty, kind))
    }

    /// What a field or an array's item starts as.
    pub(super) fn zero(&mut self, span: Span, ty: Type) -> Node {
        let kind = match ty {
            Type::Bool => Kind::Bool(false),
            _ if ty.is_integer() => Kind::Int(0),
            _ if ty.is_floating() => Kind::Float(0.0),
            _ => Kind::Null,
        };
        self.node(span, if ty.is_primitive() { ty } else { Type::Null }, kind)
    }
}
