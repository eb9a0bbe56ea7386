use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use plylab_script::{Shipped, weights_beside};
use serde_json::json;

use super::output::{note, say, say_json, table};
use super::{Context, Status};

/// The opponents that have no script, and how each plays.
const BUILT_IN: [(&str, &str); 3] = [
    ("mcts", "Monte Carlo tree search: it judges a move by random games."),
    ("random", "Any legal move."),
    ("perfect", "Best play, in endings and on small boards."),
];

/// List the shipped heuristics, or print or copy one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  plylab list --game hexapawn\n  plylab list master --write mine.rhai"
)]
pub struct Args {
    /// Print this heuristic's script
    name: Option<String>,
    /// Copy it to this file, with any weights beside it
    #[arg(long, value_name = "FILE", requires = "name")]
    write: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let kind = context.rules()?.kind();
        if let Some(name) = &self.name {
            let is_built_in = BUILT_IN.iter().any(|(known, _)| known.eq_ignore_ascii_case(name));
            ensure!(!is_built_in, "`{name}` is built into plylab, and has no heuristic to print");
            let shipped = context.host.library.named(kind, name)?;
            return self.write.map_or_else(|| print(shipped), |file| copy(shipped, &file, context));
        }
        let wanted = context.flags.options.rule_options().game;
        let shipped =
            context.host.library.all().filter(|each| wanted.is_none_or(|kind| kind == each.kind));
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
            let built_in =
                BUILT_IN.map(|(name, idea)| [name, "any", idea].map(String::from).to_vec());
            say(table(&["name", "game", "idea"], rows.chain(built_in)))?;
        }
        Ok(Status::Done)
    }
}

fn print(Shipped { name, text, weights, .. }: Shipped) -> Result<Status> {
    if weights.is_some() {
        note(format!(
            "Its weights are not printed. `plylab list {name} --write FILE` copies them too."
        ));
    }
    say(text.trim_end()).map(|()| Status::Done)
}

fn copy(shipped: Shipped, file: &Path, context: &Context) -> Result<Status> {
    context.job(|lab| {
        lab.copy_shipped(shipped.name, file, &context.flags.options.conditions())?;
        let weights = shipped.weights.map(|_| weights_beside(file).display().to_string());
        match (context.flags.json, &weights) {
            (true, _) => {
                say_json(&json!({ "written": file.to_string_lossy(), "weights": weights }))
            }
            (false, Some(weights)) => {
                say(format_args!("Wrote {}, with {weights}.", file.display()))
            }
            (false, None) => say(format_args!("Wrote {}.", file.display())),
        }?;
        Ok(Status::Done)
    })
}
