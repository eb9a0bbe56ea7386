mod agreement;
mod grammar;
mod programs;
mod samples;

use super::*;
use crate::board::{Position, Side};
use crate::rules::Rules;

fn prepare(text: &str, rules: &Rules, setup: &Setup) -> Result<Heuristic, ScriptError> {
    Heuristic::new(&Script::load(Source::new("test.rhai", text), rules)?, rules, setup)
}

fn on(backend: Backend) -> Setup {
    Setup { backend, ..Setup::default() }
}
