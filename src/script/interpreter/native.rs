//! What the functions that we give to Rhai have in common.

use rhai::{Dynamic, EvalAltResult, Position};

use crate::sandbox;

/// What a native function returns when it can fail.
pub type Native<T> = Result<T, Box<EvalAltResult>>;

pub fn failure<T>(message: String) -> Native<T> {
    Err(EvalAltResult::ErrorArithmetic(message, Position::NONE).into())
}

/// Charges for a native function's pass over `items` values.
pub fn charge(items: usize) -> Native<()> {
    match sandbox::spend(items / 8) {
        Some(_) => Err(EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE).into()),
        None => Ok(()),
    }
}
