//! What each operator means for each pair of kinds.

use Kind::*;

use super::*;

impl Body<'_, '_> {
    pub(super) fn unary(&mut self, symbol: &str, operand: &Value) -> Lowered {
        let word = operand.word(0);
        Ok(match (symbol, operand.kind()) {
            ("!", Some(Bool)) => Value::bool(self.not(word)),
            ("-", Some(Int)) => Value::int(self.op(Op::CheckedSub, &[FALSE, word])),
            ("-", Some(Float)) => Value::float(self.op(Op::FloatNeg, &[word])),
            ("+", Some(Int | Float)) => operand.clone(),
            _ => self.give_up(),
        })
    }

    pub(super) fn binary(&mut self, symbol: &str, left: &Value, right: &Value) -> Lowered {
        let is_number = |value: &Value| !value.ty.is_never() && value.ty.is_within(&[Int, Float]);
        if is_number(left) && is_number(right) {
            return self.promote(
                [left, right],
                |body, a, b| Ok(body.on_ints(symbol, a, b)),
                |body, x, y| body.on_floats(symbol, x, y),
            );
        }
        self.check_size()?;
        self.cases(left, |body, left| {
            body.cases(right, |body, right| match left.kind().zip(right.kind()) {
                Some((Int | Float, Int | Float)) => body.binary(symbol, &left, &right),
                Some(kinds) => body.on_others(symbol, kinds, &left, &right),
                None => Ok(body.give_up()),
            })
        })
    }

    fn on_others(
        &mut self,
        symbol: &str,
        kinds: (Kind, Kind),
        left: &Value,
        right: &Value,
    ) -> Lowered {
        let (a, b) = (left.word(0), right.word(0));
        let is_comparison = matches!(symbol, "==" | "!=" | "<" | "<=" | ">" | ">=");
        let equal = match (symbol, kinds) {
            ("+", (Name | Text, _) | (_, Name | Text)) => {
                return Ok(self.text(&[left.clone(), right.clone()]));
            }
            ("+", (Array, Array)) => {
                let joined = self.owned(left.clone());
                return self.extend(&joined, right.clone());
            }
            ("&" | "|" | "^", (Bool, Bool)) => {
                return Ok(Value::bool(self.on_ints(symbol, a, b).word(0)));
            }
            ("&" | "|" | "^" | "-", (Set, Set)) => {
                return Ok(Value::new(Set, &self.on_sets(symbol, &left.words, &right.words)));
            }
            (_, (Bool, Bool)) => {
                return Ok(self.compare(symbol, a, b).unwrap_or_else(|| self.give_up()));
            }
            ("==" | "!=", (Name, Name) | (Square, Square)) => self.op(Op::Equal, &[a, b]),
            ("==" | "!=", (Unit, Unit)) => TRUE,
            ("==" | "!=", (Array, Array)) => self.arrays_equal(left, right)?,
            ("==" | "!=", (Piece, Piece)) => self.pieces_equal(a, b),
            ("==" | "!=", (Set, Set)) => {
                let different = self.on_sets("^", &left.words, &right.words);
                self.is_empty_set(&different)
            }
            (_, (Name | Text, Name | Text) | (Range | Steps, Range | Steps))
            | (".." | "..=", (Unit, Int) | (Int, Unit)) => {
                return Err(
                    self.unsupported(&format!("`{symbol}` on strings or ranges of this kind"))
                );
            }
            // Values of different kinds are unequal, and neither comes before the other.
            (_, (one, other)) if is_comparison && (one != other || one == Unit) => FALSE,
            _ => return Ok(self.give_up()),
        };
        Ok(Value::bool(if symbol == "!=" { self.not(equal) } else { equal }))
    }
}
