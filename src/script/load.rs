//! Loads a script: parses it, and makes the checks for which it has to be run.

use plylab_common::text::Diagnostic;
use plylab_engine::board::Side;
use plylab_engine::rules::Rules;

use super::java::carried::{self, StaticsTest};
use super::java::scratch;
use super::{Heuristic, Script, Setup, Source};

impl Script {
    pub fn load(source: Source, rules: &Rules) -> Result<Self, Diagnostic> {
        let script = Self::parse(source, rules)?;
        if carried::needs_trial(&script) && !scratch::has_only_scratch_space(&script, rules) {
            let played = Heuristic::new(&script, rules, &Setup::default())?;
            let machines = Box::new(Side::BOTH.map(|side| played.machine(side)));
            carried::refuse_carried_values(&script, rules, StaticsTest::Full(machines))?;
        }
        Ok(script)
    }
}
