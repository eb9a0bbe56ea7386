use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use serde_json::json;

use super::output::{say, say_json};
use super::{Context, Status};
use crate::board::GameKind;
use crate::rules::Rules;
use crate::text::shell;

const SCRIPT: [&str; 2] = ["heuristics", "mine.rhai"];
const EXPERIMENT: [&str; 2] = ["experiments", "starter.toml"];

/// Write a starter lab: a script to edit, and an experiment that plays it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab init lab\n  plylab init pawns --game hexapawn")]
pub struct Args {
    /// The folder to write it in; no file there is overwritten
    dir: PathBuf,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let rules = context.rules()?;
        let script = match rules.kind() {
            GameKind::Draughts => include_str!("starter/draughts.rhai"),
            GameKind::Hexapawn => include_str!("starter/hexapawn.rhai"),
        };
        let experiment =
            include_str!("starter/experiment.toml").replace("{rules}", &rule_lines(&rules)?);
        let paths = [SCRIPT, EXPERIMENT].map(|[folder, name]| self.dir.join(folder).join(name));
        if let Some(taken) = paths.iter().find(|path| path.exists()) {
            bail!(
                "{} already exists, so nothing was written; choose another folder",
                taken.display()
            );
        }
        for (path, text) in paths.iter().zip([script, &experiment]) {
            create(path, text).with_context(|| format!("cannot write {}", path.display()))?;
        }
        let [script, experiment] = paths.map(|path| path.display().to_string());
        if context.flags.json {
            say_json(&json!({ "script": script, "experiment": experiment }))?;
        } else {
            let command = shell::join(["plylab", "run", &experiment]);
            say(format_args!("Edit {script}, and play it with:\n  {command}"))?;
        }
        Ok(Status::Done)
    }
}

/// The game and its size, and any other rule that is not the usual one.
fn rule_lines(rules: &Rules) -> Result<String> {
    let usual = toml::Table::try_from(Rules::usual(rules.kind(), rules.geometry().size() as u8))?;
    let mut chosen = toml::Table::try_from(rules)?;
    chosen.retain(|key, value| matches!(key, "game" | "size") || usual.get(key) != Some(value));
    Ok(chosen.to_string())
}

fn create(path: &Path, text: &str) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}
