use std::time::Instant;

use anyhow::Result;
use plylab_common::limits;
use plylab_common::text::parse_whole;
use serde_json::json;

use super::output::{note, say, say_json};
use super::{Context, Status};

/// Count the move sequences of one length, ignoring draws and ply limits
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab perft 9 --size 10")]
pub struct Args {
    /// Their length in plies
    #[arg(value_parser = |n: &str| parse_whole("depth", n, 0..=limits::DEPTH), allow_negative_numbers = true)]
    depth: u32,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let rules = context.rules()?;
        let position = context.position()?;
        let started = Instant::now();
        let nodes = rules.perft(&position, self.depth);
        let ms = started.elapsed().as_secs_f64() * 1e3;
        if context.flags.json {
            say_json(&json!({ "depth": self.depth, "nodes": nodes, "ms": ms }))?;
        } else {
            say(nodes)?;
            note(format_args!("counted in {ms:.1} ms"));
        }
        Ok(Status::Done)
    }
}
