//! The layers of a network. Routines work them out, and check the shapes of their tables.

use super::{arrays, storage};
use crate::api::Layers;
use crate::compile::heap::{Kind, LayerWord};
use crate::compile::ir::{FALSE, Op, Operand, Routine, Stmt};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::fuel;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::subject::Mode;

pub fn layer_function(builder: &mut Builder, function: Layers, arguments: &[Value]) -> Lowered {
    let (routine, input) = match function {
        Layers::SumRows => (Routine::SumRows, as_array(builder, &arguments[0])?),
        Layers::Dense => (Routine::Dense, builder.expect(&arguments[0], Kind::Layer)),
        Layers::Clipped => {
            let layer = builder.expect(&arguments[0], Kind::Layer).word(0);
            let clipped = builder.op(Op::Or, &[layer, Operand::Const(LayerWord::CLIPPED)]);
            return Ok(Value::new(Kind::Layer, &[clipped]));
        }
    };
    let table = as_view(builder, &arguments[1])?;
    let bias = arguments.get(2).map_or(Ok(FALSE), |bias| as_view(builder, bias))?;
    let layer = builder.op(Op::Routine(routine), &[input.word(0), table, bias]);
    let layer = Value::new(Kind::Layer, &[layer]);
    let units = units_of(builder, &layer);
    let cost = builder.op(Op::Mul, &[units, Operand::Const(fuel::LAYER_UNIT)]);
    builder.code.write(Stmt::Spend(cost));
    builder.code.charge(fuel::LAYER);
    Ok(layer)
}

/// One set is taken as an array that holds only that set.
fn as_array(builder: &mut Builder, sets: &Value) -> Lowered {
    builder.cases(sets, |builder, sets| match sets.kind() {
        Some(Kind::Array) => Ok(sets),
        Some(Kind::Set) => arrays::new_array(builder, &[sets], Ownership::Shared),
        _ => Ok(builder.fail()),
    })
}

fn as_view(builder: &mut Builder, table: &Value) -> Lowered<Operand> {
    let table = builder.expect(table, Kind::Array);
    if builder.code.is_reachable() && !table.ty.is_always_a_view() {
        let what = match builder.analysis.subject.mode {
            Mode::Play { .. } => "a layer's table that may not be a constant array of numbers",
            // Here a constant that depends on weights is worked out at each use.
            Mode::Gradients => "a layer's table that is worked out from weights, or in a function,",
        };
        return Err(builder.unsupported(what));
    }
    Ok(table.word(0))
}

pub fn units_of(builder: &mut Builder, layer: &Value) -> Operand {
    builder.op(Op::ShiftRight, &[layer.word(0), Operand::Const(LayerWord::UNITS_SHIFT)])
}

/// `layer[index]`
pub fn unit(builder: &mut Builder, layer: &Value, index: &Value) -> Value {
    let (index, units) = (builder.int(index), units_of(builder, layer));
    let place = storage::counted_back(builder, index, units);
    builder.check(Op::Below, &[place, units]);
    Value::float(builder.op(Op::Routine(Routine::LayerUnit), &[layer.word(0), place]))
}
