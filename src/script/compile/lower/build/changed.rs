//! The outcome of an assignment or a call, and branches that give one.

use super::builder::{Builder, Lowered};
use super::flow::Flow;
use super::value::{Ownership, Value};
use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Operand, TRUE};
use crate::syntax::Name;

pub struct Changed {
    /// What the place holds now, even after an error.
    pub new: Value,
    pub result: Value,
    /// [`Kind::Absent`] unless a function threw this.
    pub thrown: Value,
}

const PARTS: [&str; 3] = ["new", "result", "thrown"];

impl Changed {
    pub fn new(new: Value, result: Value) -> Self {
        Self { new, result, thrown: Value::absent() }
    }

    /// As [`Flow::cases`].
    pub fn cases<'a, F: Flow<'a>>(
        flow: &mut F,
        value: Value,
        mut each: impl FnMut(&mut F, Value) -> Lowered<Self>,
    ) -> Lowered<Self> {
        if value.kind().is_some() {
            return each(flow, value);
        }
        flow.cases(&value, |flow, value| each(flow, value).map(Self::pack)).map(Self::unpack)
    }

    /// As [`Flow::either`].
    pub fn either<'a, F: Flow<'a>>(
        flow: &mut F,
        flag: Operand,
        then: impl FnOnce(&mut F) -> Lowered<Self>,
        otherwise: impl FnOnce(&mut F) -> Lowered<Self>,
    ) -> Lowered<Self> {
        match flag {
            TRUE => then(flow),
            FALSE => otherwise(flow),
            _ => {
                let then = |flow: &mut F| then(flow).map(Self::pack);
                flow.either(flag, then, |flow| otherwise(flow).map(Self::pack)).map(Self::unpack)
            }
        }
    }

    /// Gives the result, or throws on whatever a call threw. Its changes must have been written
    /// back first.
    pub fn finish(self, builder: &mut Builder) -> Lowered {
        if self.thrown.kind() != Some(Kind::Absent) {
            let returned = builder.is(&self.thrown, Kind::Absent);
            let thrown = self.thrown.without(Kind::Absent, builder.limbs);
            builder.either(
                returned,
                |_| Ok(Value::unit()),
                |builder| Ok(builder.throw(&thrown)),
            )?;
        }
        Ok(self.result)
    }

    /// As one value, so that it can come out of a branch.
    fn pack(self) -> Value {
        let parts = [self.new, self.result, self.thrown];
        let record = Value::record(PARTS.map(Name::from).into_iter().zip(parts).collect());
        let ownership = record.fields["result"].ownership;
        record.with_ownership(ownership)
    }

    fn unpack(packed: Value) -> Self {
        if packed.ty.is_never() {
            return Self::new(Value::never(), Value::never());
        }
        let [new, result, thrown] = PARTS.map(|name| packed.field(name));
        let [new, thrown] = [new, thrown].map(|value| value.with_ownership(Ownership::Fresh));
        Self { new, result, thrown }
    }
}
