//! Seven kinds of script that people write, each with the same logic in Rust, for the benchmarks.

mod plain;

use plain::PlainBoard;
use plylab_engine::board::{Position, Side};
use plylab_engine::search::{Evaluator, Failure};

pub struct SampleScript {
    pub name: &'static str,
    pub text: &'static str,
    pub in_rust: InRust,
}

/// A heuristic for 8×8 draughts, written in Rust.
#[derive(Clone, Copy)]
pub struct InRust(fn(Side) -> Box<dyn Evaluator>);

macro_rules! sample {
    ($name:ident) => {
        SampleScript {
            name: stringify!($name),
            text: include_str!(concat!(stringify!($name), ".rhai")),
            in_rust: InRust(|side| evaluator(plain::$name, side)),
        }
    };
}

pub const SAMPLES: [SampleScript; 7] = [
    sample!(loops),
    sample!(tables),
    sample!(sets),
    sample!(chains),
    sample!(distances),
    sample!(records),
    sample!(network),
];

/// What `loops` computes, as an engine's author would write it.
pub const POPCOUNTS: InRust = InRust(|side| evaluator(plain::popcounts, side));

impl InRust {
    pub fn evaluator(self, side: Side) -> Box<dyn Evaluator> {
        self.0(side)
    }
}

/// Compiled scripts use the processor's popcount instruction, so their rivals get it too.
fn evaluator<F: Fn(PlainBoard, bool) -> f64 + Send + 'static>(
    judge: F,
    side: Side,
) -> Box<dyn Evaluator> {
    Box::new(Written { judge, is_top: side.is_top() })
}

struct Written<F> {
    judge: F,
    is_top: bool,
}

impl<F: Fn(PlainBoard, bool) -> f64 + Send> Evaluator for Written<F> {
    fn evaluate(&mut self, position: &Position, _: u32) -> Result<f64, Failure> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("popcnt") {
            // SAFETY: the processor has just been seen to have the feature that this enables.
            return Ok(unsafe { self.with_popcount(position) });
        }
        Ok(self.portable(position))
    }
}

impl<F: Fn(PlainBoard, bool) -> f64> Written<F> {
    #[inline(never)]
    fn portable(&self, position: &Position) -> f64 {
        (self.judge)(PlainBoard::new(position), self.is_top)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "popcnt")]
    fn with_popcount(&self, position: &Position) -> f64 {
        (self.judge)(PlainBoard::new(position), self.is_top)
    }
}
