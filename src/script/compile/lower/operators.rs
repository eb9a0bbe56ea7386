//! What each operator means for each pair of kinds.

use super::*;

impl Body<'_, '_> {
    pub(super) fn unary(&mut self, symbol: &str, operand: &Value) -> Value {
        use Kind::*;
        let word = operand.word(0);
        match (symbol, operand.kind()) {
            ("!", Some(Bool)) => Value::bool(self.not(word)),
            ("-", Some(Int)) => Value::int(self.op(Op::CheckedSub, &[FALSE, word])),
            ("-", Some(Float)) => Value::float(self.op(Op::FloatNeg, &[word])),
            ("+", Some(Int | Float)) => operand.clone(),
            _ => self.mismatch(&[operand]),
        }
    }

    pub(super) fn binary(&mut self, symbol: &str, left: &Value, right: &Value) -> Lowered {
        use Kind::*;
        let is_number = |value: &Value| !value.ty.is_never() && value.ty.is_within(&[Int, Float]);
        if is_number(left) && is_number(right) {
            return self.promote(
                &[left.clone(), right.clone()],
                |body, n| Ok(body.on_ints(symbol, n[0], n[1])),
                |body, x| body.on_floats(symbol, x[0], x[1]),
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
        use Kind::*;
        let (a, b) = (left.word(0), right.word(0));
        let is_comparison = matches!(symbol, "==" | "!=" | "<" | "<=" | ">" | ">=");
        let equal = match (symbol, kinds) {
            ("+", (Name | Text, _) | (_, Name | Text)) => {
                return Ok(self.text(&[left.clone(), right.clone()]));
            }
            ("+", (Array, Array)) => {
                let joined = self.owned(left.clone());
                return self.extend(joined, right.clone());
            }
            ("+", (Record, Record)) => return self.merge(left, right),
            ("==" | "!=", (Record, Record)) => self.records_equal(left, right)?,
            (_, (Error, Error | Record) | (Record, Error)) => return Ok(self.give_up()),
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
            ("==" | "!=", (Unit, Unit) | (Absent, Absent)) => TRUE,
            ("==" | "!=", (Array, Array)) => self.arrays_equal(left, right)?,
            ("==" | "!=", (Piece, Piece)) => self.pieces_equal(a, b),
            ("==" | "!=", (Set, Set)) => {
                let different = self.on_sets("^", &left.words, &right.words);
                self.is_empty_set(&different)
            }
            // An open range starts at 0, or ends at the highest integer.
            (".." | "..=", (Unit, Int)) => return Ok(self.on_ints(symbol, FALSE, b)),
            (".." | "..=", (Int, Unit)) => {
                return Ok(self.on_ints(symbol, a, Operand::Const(i64::MAX)));
            }
            (_, (Name | Text, Name | Text)) if symbol == "==" || symbol == "!=" => {
                return Err(
                    self.unsupported("comparing a string that is built while the script runs")
                );
            }
            (_, (Name | Text, Name | Text)) => {
                return Err(self.unsupported(&format!("`{symbol}` on strings")));
            }
            (_, (Range | Steps, Range | Steps)) => {
                return Err(self.unsupported(&format!("`{symbol}` on ranges")));
            }
            // Values of different kinds are unequal, and neither comes before the other.
            (_, (one, other)) if is_comparison && (one != other || one == Unit) => FALSE,
            _ => return Ok(self.mismatch(&[left, right])),
        };
        Ok(Value::bool(if symbol == "!=" { self.not(equal) } else { equal }))
    }
}
