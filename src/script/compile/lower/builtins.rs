//! The built-in functions, chosen by name and by the kind of the first argument.

use api::{General, Read};

use super::*;

/// A stepped range within this bound cannot overflow.
const SAFE_BOUND: i64 = 1 << 61;

impl Body<'_, '_> {
    /// Any built-in function that takes no closure. What it changes is a copy.
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Value]) -> Lowered {
        if arguments.iter().any(|argument| argument.ty.is_never()) {
            return Ok(self.give_up());
        }
        self.code.charge(fuel::NODE);
        let rest = arguments.get(1..).unwrap_or_default();
        match builtin {
            Builtin::General(function) => self.general(function, arguments),
            Builtin::Numeric(function) => self.numeric(function, arguments),
            Builtin::Unary(place) => Ok(self.of_floats(Op::unary(place), arguments)),
            Builtin::Binary(place) => Ok(self.of_floats(Op::Binary(place as u8), arguments)),
            Builtin::Board(method) => {
                self.expect(&arguments[0], Kind::Board);
                self.board_method(method, rest)
            }
            Builtin::Set(method) => {
                let set = self.expect(&arguments[0], Kind::Set);
                self.set_method(method, &set.words, rest)
            }
            Builtin::Read(function) => {
                self.cases(&arguments[0], |body, object| body.read(function, &object, rest))
            }
            Builtin::Change(function) => {
                let copy = self.owned(arguments[0].clone());
                Ok(self.change(function, copy, rest)?.result)
            }
            Builtin::Text(_) => self.refuse(&format!("`{}` of", builtin.name()), &arguments[0]),
            Builtin::Each(_) | Builtin::Call => {
                unreachable!("a closure is lowered with its chain or call")
            }
        }
    }

    fn of_floats(&mut self, op: Op, numbers: &[Value]) -> Value {
        let floats: Operands = numbers.iter().map(|number| self.float(number)).collect();
        Value::float(self.op(op, &floats))
    }

    fn general(&mut self, function: General, arguments: &[Value]) -> Lowered {
        Ok(match function {
            General::GetSize => self.size(),
            General::GetColor => Value::bool(self.op(Op::Input(Input::Colour), &[])),
            General::Term => {
                let (side, value) = arguments[1..].split_at(arguments.len() - 2);
                self.term(&arguments[0], side.first(), &value[0])?
            }
            General::UpdateLog | General::Print | General::Debug => {
                let (judge, shown) = arguments.split_at(arguments.len() - 1);
                judge.iter().for_each(|judge| drop(self.expect(judge, Kind::Judge)));
                self.text(shown);
                Value::unit()
            }
            General::Weights => unreachable!("only a constant is set to weights"),
            General::ToString => self.text(arguments),
            // Quoting lengthens a string at most sevenfold.
            General::ToDebug => self.text(&vec![arguments[0].clone(); 8]),
            General::TypeOf => self.cases(&arguments[0], |body, value| body.type_of(&value))?,
            General::Range => self.cases(&arguments[0], |body, from| {
                Ok(body.range(&from, &arguments[1], arguments.get(2)))
            })?,
        })
    }

    fn read(&mut self, function: Read, object: &Value, arguments: &[Value]) -> Lowered {
        Ok(match (object.kind(), function) {
            (Some(Kind::Array), _) => self.read_array(function, object, arguments)?,
            (Some(Kind::Record), _) => self.read_record(function, object, arguments)?,
            (Some(Kind::Set), _) => self.read_set(function, &object.words, arguments),
            (Some(Kind::Grid), Read::Len) => Value::int(self.rows()),
            (Some(Kind::Row), Read::Len) => Value::int(self.columns()),
            (Some(Kind::Range), Read::Contains) => {
                let value = self.uncaught(|body| body.int(&arguments[0]));
                let above = self.op(Op::AtMost, &[object.word(0), value]);
                let below = self.op(Op::Less, &[value, object.word(1)]);
                Value::bool(self.op(Op::And, &[above, below]))
            }
            _ => self.refuse(&format!("`{}` of", Builtin::Read(function).name()), object)?,
        })
    }

    /// For a use of a value that has no compiled form. It may be valid for a string or a range,
    /// which then needs the interpreter; for anything else it is an error.
    pub(super) fn refuse(&mut self, usage: &str, value: &Value) -> Lowered {
        match value.ty.kinds().find(|kind| matches!(kind, Kind::Name | Kind::Text | Kind::Range)) {
            Some(Kind::Range) => Err(self.unsupported(&format!("{usage} a range"))),
            Some(_) => Err(self.unsupported(&format!("{usage} a string"))),
            None => Ok(self.mismatch(&[value])),
        }
    }

    fn type_of(&mut self, value: &Value) -> Lowered {
        use Kind::*;
        Ok(self.name(&match value.kind().expect("the value is one case") {
            Unit | Absent => "()".to_owned(),
            Bool => "bool".to_owned(),
            Int => "i64".to_owned(),
            Float => "f64".to_owned(),
            Name | Text => "string".to_owned(),
            Array => "array".to_owned(),
            Record | Error => "map".to_owned(),
            Range | Steps | FloatSteps => return Err(self.unsupported("the type of a range")),
            api @ (Board | Grid | Row | Piece | Set | Square | Step | Judge) => format!("{api:?}"),
        }))
    }

    fn range(&mut self, from: &Value, to: &Value, step: Option<&Value>) -> Value {
        use Kind::*;
        if let Some(step) = step.filter(|_| from.kind() == Some(Float)) {
            let [from, to, step] = [from, to, step].map(|bound| self.expect(bound, Float).word(0));
            let next = self.op(Op::FloatAdd, &[from, step]);
            let stands_still = self.op(Op::FloatEqual, &[next, from]);
            self.require(Op::Xor, &[stands_still, TRUE]);
            return Value::new(FloatSteps, &[from, to, step]);
        }
        let (from, to) = (self.int(from), self.int(to));
        let Some(step) = step else { return Value::new(Range, &[from, to, FALSE]) };
        let step = self.int(step);
        self.check(Op::Unequal, &[step, FALSE]);
        for bound in [from, to, step] {
            let raised = self.op(Op::Add, &[bound, Operand::Const(SAFE_BOUND)]);
            self.require(Op::Below, &[raised, Operand::Const(2 * SAFE_BOUND)]);
        }
        Value::new(Steps, &[from, to, step])
    }

    fn term(&mut self, term: &Value, side: Option<&Value>, value: &Value) -> Lowered {
        use Kind::*;
        side.into_iter().for_each(|side| drop(self.expect(side, Bool)));
        let off = self.lowering.subject.switched_off.map(|off| self.name(off).word(0));
        let is_off = self.cases(term, |body, term| match (term.kind(), off) {
            (Some(Name), Some(off)) => Ok(Value::bool(body.op(Op::Equal, &[term.word(0), off]))),
            (Some(Name | Text), None) => Ok(Value::bool(FALSE)),
            (Some(Text), Some(_)) => {
                Err(body.unsupported("switching off a term with a built name"))
            }
            _ => Ok(body.fail()),
        })?;
        self.cases(value, |body, value| match value.kind() {
            // An integer's zero and a float's have the same bits.
            Some(kind @ (Int | Float)) => Ok(Value::new(
                kind,
                &[body.op(Op::Select, &[is_off.word(0), FALSE, value.word(0)])],
            )),
            _ => Ok(body.fail()),
        })
    }
}
