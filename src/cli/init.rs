use std::path::PathBuf;

use anyhow::Result;
use plylab_common::text::shell;
use plylab_lab::{Assignment, write_course, write_starter, write_starter_bot};
use serde_json::json;

use super::output::{say, say_json};
use super::{Context, Status};

/// Write a starter lab: a script to edit, and an experiment that plays it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab init lab\n  plylab init discs --game othello\n  \
    plylab init my-bot --python\n  plylab init task --course")]
pub struct Args {
    /// The folder to write it in; no file there is overwritten
    dir: PathBuf,
    /// Write a Python bot, with a search of its own, in place of a script
    #[arg(long)]
    python: bool,
    /// Write a task for a class: a rubric for `grade`, a starter to hand out, and instructions
    #[arg(long)]
    course: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        if self.course {
            return self.write_course(context);
        }
        let write = if self.python { write_starter_bot } else { write_starter };
        let paths = write(&self.dir, &context.rules()?, context.host.library)?;
        let [script, experiment] = paths.map(|path| path.display().to_string());
        if context.flags.json {
            say_json(&json!({ "script": script, "experiment": experiment }))?;
        } else {
            let command = shell::join(["plylab", "run", &experiment]);
            say(format_args!("Edit {script}, and play it with:\n  {command}"))?;
            if self.python {
                // A bot's file does not say which game it is for.
                let words = ["plylab", "check", &script].map(String::from);
                let command = shell::join(words.into_iter().chain(context.rules()?.flags()));
                say(format_args!("Look for its mistakes with:\n  {command}"))?;
            }
        }
        Ok(Status::Done)
    }

    fn write_course(&self, context: &Context) -> Result<Status> {
        let task = if self.python { Assignment::PythonBot } else { Assignment::Heuristic };
        let paths = write_course(&self.dir, task, &context.rules()?, context.host.library)?;
        let [rubric, starter, instructions] = paths.map(|path| path.display().to_string());
        if context.flags.json {
            say_json(
                &json!({ "rubric": rubric, "starter": starter, "instructions": instructions }),
            )?;
        } else {
            let command = shell::join(["plylab", "grade", &starter, "--rubric", &rubric]);
            say(format_args!(
                "Edit {rubric}, and hand it out with {starter} and {instructions}.\n\
                 To see what the starter earns:\n  {command}"
            ))?;
        }
        Ok(Status::Done)
    }
}
