//! A first script, and an experiment that plays it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use plylab_common::text::Writer;
use plylab_engine::rules::{GameKind, Rules};

const SCRIPT: [&str; 2] = ["heuristics", "mine.rhai"];
const EXPERIMENT: [&str; 2] = ["experiments", "starter.toml"];

pub fn starter_script(rules: &Rules) -> Result<&'static str> {
    match rules.kind() {
        GameKind::Draughts => Ok(include_str!("draughts.rhai")),
        GameKind::Hexapawn => Ok(include_str!("hexapawn.rhai")),
        other => bail!("there is no starter script for {other}"),
    }
}

pub fn starter_experiment(rules: &Rules) -> Result<String> {
    Ok(include_str!("experiment.toml").replace("{rules}", &rule_lines(rules)?))
}

/// Writes the script and the experiment, unless either is there, and gives their paths.
pub fn write_starter(into: &Path, rules: &Rules) -> Result<[PathBuf; 2]> {
    let paths = [SCRIPT, EXPERIMENT].map(|[folder, name]| into.join(folder).join(name));
    if let Some(taken) = paths.iter().find(|path| path.exists()) {
        bail!("{} already exists, so nothing was written; choose another folder", taken.display());
    }
    for (path, text) in paths.iter().zip([starter_script(rules)?, &starter_experiment(rules)?]) {
        Writer::create(path, text.as_bytes())?;
    }
    Ok(paths)
}

/// The game and its size, and any other rule that is not the usual one.
fn rule_lines(rules: &Rules) -> Result<String> {
    let usual = toml::Table::try_from(Rules::usual(rules.kind(), rules.geometry().size()))?;
    let mut chosen = toml::Table::try_from(rules)?;
    chosen.retain(|key, value| matches!(key, "game" | "size") || usual.get(key) != Some(value));
    Ok(chosen.to_string())
}
