//! The built-in functions, chosen by name and by the kind of the first argument.

use std::f64::consts;

use Kind::*;

use super::*;

/// A stepped range within this bound cannot overflow.
const SAFE_BOUND: i64 = 1 << 61;

impl Body<'_, '_> {
    pub(super) fn builtin(&mut self, name: &str, arguments: &[Value]) -> Lowered {
        if arguments.iter().any(|argument| argument.ty.is_never()) {
            return Ok(self.give_up());
        }
        self.code.charge(fuel::NODE);
        match (name, arguments) {
            ("getSize", []) => Ok(Value::int(self.size())),
            ("getColor", []) => Ok(Value::bool(self.op(Op::Input(Input::Colour), &[]))),
            ("PI", []) => Ok(Value::float(Operand::float(consts::PI))),
            ("E", []) => Ok(Value::float(Operand::float(consts::E))),
            ("term", [term, side @ .., value]) => self.term(term, side.first(), value),
            ("print" | "debug" | "updateLog", [judge @ .., shown]) => {
                judge.iter().for_each(|judge| drop(self.expect(judge, Judge)));
                self.text(std::slice::from_ref(shown));
                Ok(Value::unit())
            }
            ("to_string", [_]) => Ok(self.text(arguments)),
            // Quoting lengthens a string at most sevenfold.
            ("to_debug", [shown]) => Ok(self.text(&vec![shown.clone(); 8])),
            ("range", [from, to, step @ ..]) => {
                self.cases(from, |body, from| Ok(body.range(&from, to, step.first())))
            }
            ("min" | "max" | "log" | "atan" | "hypot", [a, b]) => self.of_two_numbers(name, a, b),
            (_, [first, rest @ ..])
                if api::Builtin::named(name, arguments.len())
                    .is_some_and(api::Builtin::changes_object) =>
            {
                let temporary = self.owned(first.clone());
                Ok(self.change(name, temporary, rest)?.1)
            }
            (_, [first, rest @ ..]) => {
                self.cases(first, |body, first| body.method(name, &first, rest))
            }
            _ => Ok(self.give_up()),
        }
    }

    fn method(&mut self, name: &str, object: &Value, arguments: &[Value]) -> Lowered {
        let Some(kind) = object.kind() else { return Ok(self.give_up()) };
        match (kind, name, arguments) {
            (_, "type_of", []) => self.type_of(kind),
            (Int, _, []) => Ok(self.of_an_int(name, object.word(0))),
            (Float, _, []) => Ok(self.of_a_float(name, object.word(0))),
            (Array, ..) => self.read_array(name, object, arguments),
            (Board, ..) => self.board_method(name, arguments),
            (Set, ..) => self.set_method(name, &object.words, arguments),
            (Grid | Row, "len", []) => Ok(Value::int(self.size())),
            (Range, "contains", [value]) => {
                let value = self.int(value);
                let above = self.op(Op::AtMost, &[object.word(0), value]);
                let below = self.op(Op::Less, &[value, object.word(1)]);
                Ok(Value::bool(self.op(Op::And, &[above, below])))
            }
            _ => self.refuse(&format!("`{name}` of"), std::slice::from_ref(object)),
        }
    }

    /// For a use of values that has no compiled form. It may be valid for strings and ranges, which
    /// then need the interpreter; for anything else it is an error.
    pub(super) fn refuse(&mut self, usage: &str, values: &[Value]) -> Lowered {
        if values.iter().any(|value| value.ty.may_hold(&[Name, Text, Range])) {
            return Err(self.unsupported(&format!("{usage} a string or a range")));
        }
        Ok(self.give_up())
    }

    fn type_of(&mut self, kind: Kind) -> Lowered {
        Ok(self.name(&match kind {
            Unit => "()".to_owned(),
            Bool => "bool".to_owned(),
            Int => "i64".to_owned(),
            Float => "f64".to_owned(),
            Name | Text => "string".to_owned(),
            Array => "array".to_owned(),
            Range | Steps | FloatSteps => return Err(self.unsupported("the type of a range")),
            api => format!("{api:?}"),
        }))
    }

    fn range(&mut self, from: &Value, to: &Value, step: Option<&Value>) -> Value {
        if let Some(step) = step.filter(|_| from.kind() == Some(Float)) {
            let [from, to, step] = [from, to, step].map(|bound| self.expect(bound, Float).word(0));
            let next = self.op(Op::FloatAdd, &[from, step]);
            let stands_still = self.op(Op::FloatEqual, &[next, from]);
            self.require(Op::Xor, &[stands_still, TRUE]);
            return Value::new(FloatSteps, &[from, to, step]);
        }
        let (from, to) = (self.int(from), self.int(to));
        let Some(step) = step else { return Value::new(Range, &[from, to, TRUE]) };
        let step = self.int(step);
        self.require(Op::Unequal, &[step, FALSE]);
        for bound in [from, to, step] {
            let raised = self.op(Op::Add, &[bound, Operand::Const(SAFE_BOUND)]);
            self.require(Op::Below, &[raised, Operand::Const(2 * SAFE_BOUND)]);
        }
        Value::new(Steps, &[from, to, step])
    }

    fn term(&mut self, term: &Value, side: Option<&Value>, value: &Value) -> Lowered {
        side.into_iter().for_each(|side| drop(self.expect(side, Bool)));
        let off = self.lowering.subject.switched_off.map(|off| self.name(off).word(0));
        let is_off = self.cases(term, |body, term| match (term.kind(), off) {
            (Some(Name), Some(off)) => Ok(Value::bool(body.op(Op::Equal, &[term.word(0), off]))),
            (Some(Name | Text), None) => Ok(Value::bool(FALSE)),
            (Some(Text), Some(_)) => {
                Err(body.unsupported("switching off a term with a built name"))
            }
            _ => Ok(body.give_up()),
        })?;
        self.cases(value, |body, value| match value.kind() {
            // An integer's zero and a float's have the same bits.
            Some(kind @ (Int | Float)) => Ok(Value::new(
                kind,
                &[body.op(Op::Select, &[is_off.word(0), FALSE, value.word(0)])],
            )),
            _ => Ok(body.give_up()),
        })
    }
}
