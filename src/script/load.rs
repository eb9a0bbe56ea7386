//! Loads a script: parses it, and makes the checks for which it has to be run.

use plylab_common::text::Diagnostic;
use plylab_engine::rules::Rules;

use super::java::carried::{self, StaticsTest};
use super::java::scratch;
use super::{Script, Source};

impl Script {
    pub fn load(source: Source, rules: &Rules) -> Result<Self, Diagnostic> {
        let script = Self::parse(source, rules)?;
        if carried::needs_trial(&script) && !scratch::has_only_scratch_space(&script, rules) {
            carried::refuse_carried_values(&script, rules, StaticsTest::Full)?;
        }
        Ok(script)
    }
}
