//! What is to be compiled.

use plylab_engine::rules::Rules;

use crate::Script;
use crate::interpreter::Constants;

/// A script, with everything that its code is specialised on.
pub struct Subject<'a> {
    pub script: &'a Script,
    pub rules: &'a Rules,
    pub constants: &'a Constants,
    pub switched_off: Option<&'a str>,
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// If it `falls_back`, `evaluatePosition` gives an infinity for what is surely an error.
    Play { falls_back: bool },
    /// The tables of weights hold handles, and arithmetic is recorded on a tape.
    Gradients,
}
