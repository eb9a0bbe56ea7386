//! Finds the script that a player names, and the parameters that its keys set.

use std::path::Path;

use anyhow::{Result, bail};

use super::{Keys, Who};
use crate::rules::Rules;
use crate::script::{Backend, Script, Setup, Shipped, Source};
use crate::text::closest;

pub fn load_script(who: &Who, rules: &Rules) -> Result<Script> {
    Ok(Script::load(find_source(who, rules)?, rules)?)
}

pub fn find_source(who: &Who, rules: &Rules) -> Result<Source> {
    match who {
        Who::File(path) => Ok(Source::read(path)?),
        Who::Shipped(name) if Path::new(&format!("{name}.rhai")).is_file() => {
            let hint = |error| anyhow::anyhow!("{error}; did you mean `{name}.rhai`?");
            Ok(Shipped::named(rules.kind(), name).map_err(hint)?.source())
        }
        Who::Shipped(name) => Ok(Shipped::named(rules.kind(), name)?.source()),
        other => bail!("`{other}` is not a script; give a .rhai file or a shipped heuristic"),
    }
}

/// The parameters that `keys` override, for [`crate::script::Heuristic::new`] to check.
pub fn setup_for(script: &Script, keys: &Keys, backend: Backend) -> Result<Setup> {
    for name in keys.parameters.keys() {
        let known = script.parameters().iter().map(|parameter| parameter.name.as_str());
        if let Some(key) =
            closest(name, known.chain(Keys::NAMES)).filter(|near| Keys::NAMES.contains(near))
        {
            bail!("`{name}` is neither a player key nor a parameter; did you mean `{key}`?");
        }
    }
    Ok(Setup {
        parameters: keys.parameters.clone().into_iter().collect(),
        backend,
        switched_off: None,
    })
}
