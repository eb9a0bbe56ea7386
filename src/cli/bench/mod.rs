mod engine;

use anyhow::Result;
use serde_json::json;

use super::output::{note, say, say_json};
use super::{Context, Status};

/// Measure the speed of scripts, move generation and search
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab bench\n  plylab bench mine.rhai champion")]
pub struct Args {}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        if cfg!(debug_assertions) {
            note("This is a debug build, whose figures mean little; use --release.");
        }
        let engine = engine::measure()?;
        if context.flags.json {
            say_json(&json!(engine))?;
        } else {
            say(engine)?;
        }
        Ok(Status::Done)
    }
}
