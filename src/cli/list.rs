use anyhow::Result;
use serde_json::json;

use super::output::{say, say_json, table};
use super::{Context, Status};
use crate::script::Shipped;

/// List the shipped heuristics, or print one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  plylab list --game hexapawn\n  plylab list champion > mine.rhai"
)]
pub struct Args {
    /// Print this heuristic's script
    name: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let kind = context.rules()?.kind();
        if let Some(name) = &self.name {
            say(Shipped::named(kind, name)?.text.trim_end())?;
            return Ok(Status::Done);
        }
        let wanted = context.flags.rule_options().game;
        let shipped = Shipped::all().filter(|each| wanted.is_none_or(|kind| kind == each.kind));
        if context.flags.json {
            for each in shipped {
                say_json(
                    &json!({ "game": each.kind, "name": each.name, "summary": each.summary() }),
                )?;
            }
        } else {
            let rows = shipped.map(|each| {
                [each.name, each.kind.name(), each.summary()].map(String::from).to_vec()
            });
            say(table(&["name", "game", "idea"], rows))?;
        }
        Ok(Status::Done)
    }
}
