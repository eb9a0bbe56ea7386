//! A first script, and an experiment that plays it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use plylab_common::text::Writer;
use plylab_engine::rules::Rules;
use plylab_play::bots::PYTHON_STARTER;
use plylab_script::Library;

/// It counts pieces, as the Java environment's own example does, and plays any game.
pub const JAVA_STARTER: &str = include_str!("starter.java");

const SCRIPT: &[&str] = &["heuristics", "mine.rhai"];
const EXPERIMENT: &[&str] = &["experiments", "starter.toml"];
const BOT: &[&str] = &["bot.py"];
const BOT_EXPERIMENT: &[&str] = &["experiments", "bot.toml"];
/// The starter plays this many of the game's first heuristics.
const OPPONENTS: usize = 3;

pub fn starter_script(rules: &Rules, library: Library) -> Result<&'static str> {
    let kind = rules.kind();
    library.starter(kind).with_context(|| format!("there is no starter script for {kind}"))
}

pub fn starter_experiment(rules: &Rules, library: Library) -> Result<String> {
    experiment(include_str!("starter.toml"), rules, library)
}

fn experiment(template: &str, rules: &Rules, library: Library) -> Result<String> {
    let mut text = template.replace("{rules}", &rule_lines(rules)?);
    for opponent in library.players(rules.kind()).take(OPPONENTS) {
        text += &format!("\n[[player]]\nscript = \"{}\"\n", opponent.name);
    }
    Ok(text)
}

/// Writes the script and the experiment, unless either is there, and gives their paths.
pub fn write_starter(into: &Path, rules: &Rules, library: Library) -> Result<[PathBuf; 2]> {
    let experiment = starter_experiment(rules, library)?;
    write_new(into, [(SCRIPT, starter_script(rules, library)?), (EXPERIMENT, &experiment)])
}

/// The same for a Python bot.
pub fn write_starter_bot(into: &Path, rules: &Rules, library: Library) -> Result<[PathBuf; 2]> {
    let experiment = experiment(include_str!("starter_bot.toml"), rules, library)?;
    write_new(into, [(BOT, PYTHON_STARTER), (BOT_EXPERIMENT, &experiment)])
}

/// Each file is the parts of its path, and its text.
pub fn write_new<const N: usize>(into: &Path, files: [(&[&str], &str); N]) -> Result<[PathBuf; N]> {
    let paths = files.map(|(parts, _)| into.join(PathBuf::from_iter(parts)));
    if let Some(taken) = paths.iter().find(|path| path.exists()) {
        bail!("{} already exists, so nothing was written; choose another folder", taken.display());
    }
    for (path, (_, text)) in paths.iter().zip(files) {
        Writer::create(path, text.as_bytes())?;
    }
    Ok(paths)
}

/// The game and its size, and any other rule that is not the usual one.
pub fn rule_lines(rules: &Rules) -> Result<String> {
    let usual = toml::Table::try_from(Rules::usual(rules.kind(), rules.geometry().size()))?;
    let mut chosen = toml::Table::try_from(rules)?;
    chosen.retain(|key, value| matches!(key, "game" | "size") || usual.get(key) != Some(value));
    Ok(chosen.to_string())
}
