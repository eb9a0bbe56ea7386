mod engine;
mod scripts;

use anyhow::Result;
use plylab_play::PlayerSpec;
use serde::Serialize;

use super::output::{note, say, say_json};
use super::{Context, Status};

/// Measure the speed of scripts, move generation and search
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab bench\n  plylab bench mine.rhai champion")]
pub struct Args {
    /// Measure only these scripts, under the game flags
    #[arg(value_name = "SCRIPT")]
    scripts: Vec<String>,
    /// Measure only the sample scripts
    #[arg(long, conflicts_with = "scripts")]
    samples: bool,
}

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    scripts: scripts::ScriptFigures,
    #[serde(flatten)]
    engine: Option<engine::EngineFigures>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        if cfg!(debug_assertions) {
            note("This is a debug build, whose figures mean little; use --release.");
        }
        let given = self
            .scripts
            .iter()
            .map(|given| PlayerSpec::parse(given))
            .collect::<Result<Vec<_>>>()?;
        let scripts = if given.is_empty() {
            scripts::measure_samples()?
        } else {
            scripts::measure_given(
                &given,
                &context.rules()?,
                context.flags.options.backend,
                context.host.library,
            )?
        };
        if !context.flags.json {
            say(&scripts)?;
        }
        let engine = (given.is_empty() && !self.samples)
            .then(|| engine::measure(&context.host))
            .transpose()?;
        if context.flags.json {
            say_json(&Figures { scripts, engine })?;
        } else if let Some(engine) = engine {
            say(format_args!("\n{engine}"))?;
        }
        Ok(Status::Done)
    }
}
