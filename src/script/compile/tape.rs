//! Reverse-mode differentiation of compiled code.

use std::sync::Arc;

use super::handle::{handle, number_of};
use super::heap::LayerWord;
use super::ir::Op;
use crate::maths;
use crate::weights::Weights;

struct Step {
    value: f64,
    operands: [u32; 2],
    /// The change in `value` for one unit of each operand; 0 for a plain float.
    slopes: [f32; 2],
    /// The change in the call's result for one unit of `value`, as far as it is known.
    influence: f32,
}

/// How a layer was made. Its table and its bias are views.
#[derive(Clone, Copy)]
pub struct LayerStep {
    pub input: LayerInput,
    pub table: i64,
    pub bias: i64,
}

#[derive(Clone, Copy)]
pub enum LayerInput {
    Sets,
    /// An earlier layer, by its place.
    Layer(usize),
}

/// A step that is one unit of a layer.
struct UnitRead {
    step: usize,
    layer: LayerWord,
    unit: usize,
}

/// The arithmetic that one call has done with weights. A whole layer is one entry.
#[derive(Default)]
pub struct Tape {
    /// Empty, except in training.
    pub weights: Arc<Weights>,
    steps: Vec<Step>,
    pub layers: Vec<LayerStep>,
    reads: Vec<UnitRead>,
}

impl Tape {
    pub fn is_recording(&self) -> bool {
        !self.weights.is_empty()
    }

    pub fn rewind(&mut self) {
        self.steps.clear();
        self.layers.clear();
        self.reads.clear();
    }

    /// The handle for a unit of a layer, which has this value.
    pub fn read_unit(&mut self, layer: LayerWord, unit: usize, value: f64) -> f64 {
        let step = self.steps.len();
        self.reads.push(UnitRead { step, layer, unit });
        self.steps.push(Step { value, operands: [0; 2], slopes: [0.0; 2], influence: 0.0 });
        handle(self.weights.len() + step)
    }

    /// After a sweep, the result's slope in each unit that was read and bears on it.
    pub fn unit_slopes(&self) -> impl Iterator<Item = (LayerWord, usize, f32)> {
        let slope = |read: &UnitRead| (read.layer, read.unit, self.steps[read.step].influence);
        self.reads.iter().map(slope).filter(|(.., slope)| *slope != 0.0 && slope.is_finite())
    }

    /// What a float, which may be a handle, stands for.
    #[inline(always)]
    pub fn value(&self, x: f64) -> f64 {
        let Some(number) = number_of(x) else { return x };
        match self.weights.get(number as usize) {
            Some(&weight) => weight.into(),
            None => self.steps[number as usize - self.weights.len()].value,
        }
    }

    /// Does an operation on floats, and gives the bits of its result. With one operand, `y` is `x`.
    #[inline(always)]
    pub fn apply(&mut self, op: Op, x: f64, y: f64) -> i64 {
        let (numbers, x, y) = ([x, y].map(number_of), self.value(x), self.value(y));
        let bits = op.apply_to_floats(x, y).expect("it takes floats");
        let value = f64::from_bits(bits as u64);
        let Some(slopes) = slopes(op, x, y, value).filter(|_| numbers != [None; 2]) else {
            return bits;
        };
        let slopes = [0, 1].map(|place| numbers[place].map_or(0.0, |_| slopes[place] as f32));
        let operands = numbers.map(Option::unwrap_or_default);
        self.steps.push(Step { value, operands, slopes, influence: 0.0 });
        handle(self.weights.len() + self.steps.len() - 1).to_bits() as i64
    }

    /// Gives `found` the slope of `result` in each use of a weight, outside layers. It is done once
    /// for a call.
    #[inline(always)]
    pub fn sweep(&mut self, result: f64, mut found: impl FnMut(u32, f32)) {
        let weights = self.weights.len();
        let mut pass = |steps: &mut [Step], number: u32, influence: f32| {
            // At the tip of a root or a power the slope is infinite, and of no use.
            if influence != 0.0 && influence.is_finite() {
                match (number as usize).checked_sub(weights) {
                    Some(step) => steps[step].influence += influence,
                    None => found(number, influence),
                }
            }
        };
        number_of(result).into_iter().for_each(|number| pass(&mut self.steps, number, 1.0));
        for step in (0..self.steps.len()).rev() {
            let Step { operands, slopes, influence, .. } = self.steps[step];
            pass(&mut self.steps, operands[0], influence * slopes[0]);
            pass(&mut self.steps, operands[1], influence * slopes[1]);
        }
    }
}

/// An operation's slopes in `x` and in `y`; nothing if its result is not a float.
#[inline(always)]
fn slopes(op: Op, x: f64, y: f64, result: f64) -> Option<[f64; 2]> {
    Some(match op {
        Op::FloatAdd => [1.0, 1.0],
        Op::FloatSub => [1.0, -1.0],
        Op::FloatMul => [y, x],
        Op::FloatDiv => [1.0 / y, -result / y],
        Op::FloatRem => [1.0, -(x / y).trunc()],
        Op::FloatPower => [y * libm::pow(x, y - 1.0), result * libm::log(x)],
        Op::FloatNeg => [-1.0, 0.0],
        Op::FloatAbs => [x.signum(), 0.0],
        Op::FloatSqrt => [0.5 / result, 0.0],
        Op::FloatRound32 => [1.0, 0.0],
        Op::Unary(place) => [maths::UNARY[usize::from(place)].2(x), 0.0],
        Op::Binary(place) => maths::BINARY[usize::from(place)].2(x, y),
        _ => return None,
    })
}
