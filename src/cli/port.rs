use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::output::{say, say_json};
use super::{Context, Status};

/// Translate a Java EvaluatePosition to Rhai
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab port EvaluatePosition.java --write mine.rhai")]
pub struct Args {
    /// The Java file
    java: PathBuf,
    /// Save the translation here, in place of printing it
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        context.job(|lab| {
            let rhai = lab.port(&self.java, self.write.as_deref())?;
            let written = self.write.as_ref().map(|path| path.display().to_string());
            match (context.flags.json, written) {
                (true, written) => say_json(&json!({ "rhai": rhai, "written": written })),
                (false, Some(written)) => say(format!("Wrote {written}.")),
                (false, None) => say(rhai.trim_end()),
            }?;
            Ok(Status::Done)
        })
    }
}
