//! The calls that read and change the folder's files.

use anyhow::{Result, ensure};
use plylab_lab::{JAVA_STARTER, Language, Saving, starter_experiment, starter_script};
use plylab_play::bots::PYTHON_STARTER;
use serde::Deserialize;

use super::bench::Choices;
use crate::web::call::{Call, CallContext};

/// A file's text, unless there is no such file.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReadCall {
    name: String,
}

impl Call for ReadCall {
    type Reply = Option<String>;

    fn answer(self, context: &CallContext<'_>) -> Result<Option<String>> {
        context.bench()?.workspace.read(&self.name)
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SaveCall {
    name: String,
    text: String,
    /// The text that the edit began from.
    base: Option<String>,
}

impl Call for SaveCall {
    type Reply = Saving;

    fn answer(self, context: &CallContext<'_>) -> Result<Saving> {
        context.bench()?.change(|folder| folder.save(&self.name, &self.text, self.base.as_deref()))
    }
}

/// Makes a file, and gives the name that was free.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CreateCall {
    name: String,
    contents: NewContents,
    choices: Choices,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum NewContents {
    /// The one for the language that the name ends in.
    Starter,
    /// `original` is a file or a shipped heuristic, whose weights the copy gets.
    Copy { original: String, text: String },
}

impl Call for CreateCall {
    type Reply = String;

    fn answer(self, context: &CallContext<'_>) -> Result<String> {
        let (bench, name) = (context.bench()?, &self.name);
        let ((_, language), rules) =
            (bench.workspace.locate(name)?, bench.conditions(self.choices)?.rules()?);
        let library = bench.host.library;
        let (text, weights) = match (self.contents, language) {
            (NewContents::Starter, Language::Rhai) => {
                (starter_script(&rules, library)?.into(), None)
            }
            (NewContents::Starter, Language::Java) => (JAVA_STARTER.into(), None),
            (NewContents::Starter, Language::Python) => (PYTHON_STARTER.into(), None),
            (NewContents::Starter, Language::Toml) => (starter_experiment(&rules, library)?, None),
            (NewContents::Copy { original, text }, _) => {
                let ending = original.rsplit_once('.').map_or("rhai", |(_, ending)| ending);
                ensure!(
                    Language::of(original.as_ref()).unwrap_or(Language::Rhai) == language,
                    "a copy of {original} must have a name that ends in .{ending}"
                );
                bench.workspace.check_rewritable(&original)?;
                (text, bench.workspace.weights_of(&original, library, rules.kind())?)
            }
        };
        bench.change(|folder| folder.create(name, text, weights.as_deref()))
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RenameCall {
    name: String,
    new_name: String,
}

impl Call for RenameCall {
    type Reply = ();

    fn answer(self, context: &CallContext<'_>) -> Result<()> {
        context.bench()?.change(|folder| folder.rename(&self.name, &self.new_name))
    }
}

/// Gives the id that recovers it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DeleteCall {
    name: String,
}

impl Call for DeleteCall {
    type Reply = u64;

    fn answer(self, context: &CallContext<'_>) -> Result<u64> {
        context.bench()?.change(|folder| folder.delete(&self.name))
    }
}

/// If other files had taken the same names, it gives the id that recovers those.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecoverCall {
    id: u64,
}

impl Call for RecoverCall {
    type Reply = Option<u64>;

    fn answer(self, context: &CallContext<'_>) -> Result<Option<u64>> {
        context.bench()?.change(|folder| folder.recover(self.id))
    }
}
