//! Adds up the items of an array.

use super::numbers;
use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Operand};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::code::Slot;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::fuel;
use crate::compile::lower::build::value::Value;

/// A running total. It is an integer until the first float. Kept apart, the integer and the float
/// each stay in a register.
pub struct Sum {
    whole: Slot,
    float: Slot,
    is_float: Slot,
    may_be_float: bool,
}

impl Sum {
    pub fn new(builder: &mut Builder) -> Self {
        Self {
            whole: builder.code.slot_with(&Value::int(FALSE)),
            float: builder.code.slot_with(&Value::float(FALSE)),
            is_float: builder.code.slot_with(&Value::bool(FALSE)),
            may_be_float: false,
        }
    }

    /// Writes the body of the loop.
    pub fn add(&mut self, builder: &mut Builder, item: &Value) -> Lowered<()> {
        let whole = builder.code.get(&mut self.whole);
        let float = builder.code.get(&mut self.float);
        let is_float = builder.code.get(&mut self.is_float).word(0);
        self.may_be_float = item.ty.may_be(Kind::Float);
        builder.code.charge(fuel::NODE);
        let so_far = match (self.may_be_float, item.ty.may_be(Kind::Int)) {
            (true, true) => builder.either(is_float, |_| Ok(float), |_| Ok(whole))?,
            (true, false) => float,
            (false, _) => whole,
        };
        let added = builder.cases(item, |builder, item| match item.kind() {
            Some(Kind::Int | Kind::Float) => numbers::arithmetic(builder, "+", &so_far, &item),
            _ => Ok(builder.fail()),
        })?;
        builder.cases(&added, |builder, added| {
            let is_float = added.kind() == Some(Kind::Float);
            builder.code.put(if is_float { &mut self.float } else { &mut self.whole }, &added);
            builder.code.put(&mut self.is_float, &Value::bool(Operand::Const(is_float.into())));
            Ok(Value::unit())
        })?;
        Ok(())
    }

    pub fn total(self, builder: &mut Builder) -> Lowered {
        let [whole, float, is_float] =
            [self.whole, self.float, self.is_float].map(|slot| builder.code.take(slot));
        if self.may_be_float {
            builder.either(is_float.word(0), |_| Ok(float), |_| Ok(whole))
        } else {
            Ok(whole)
        }
    }
}
