//! Ports a Java file to a Rhai script.

use plylab_common::text::Diagnostic;
use plylab_engine::rules::Rules;

use super::translation::translated;
use crate::interpreter::Interpreter;
use crate::{Script, Source};

/// The Rhai for its author to go on with. Unlike the Rhai that plays, it has unused methods too.
pub fn port(source: &Source, rules: &Rules) -> Result<String, Diagnostic> {
    let load = |source: Source| {
        let script = Script::load(source, rules)?;
        let constants = Interpreter::new(&script, rules, &[], None);
        constants.map(drop).map_err(|fault| fault.against(script.source()))
    };
    load(source.clone())?;
    let loads = |rhai: &str| load(Source::new("port.rhai", rhai)).is_ok();
    Ok(translated(source, |text| plylab_java::translate_all(text, loads))?.rhai)
}
