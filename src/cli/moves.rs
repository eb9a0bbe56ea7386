use anyhow::Result;
use serde_json::json;

use super::output::{say, say_json};
use super::{Context, Status};

/// Show a board and its legal moves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab moves --fen B:W14,22:B9")]
pub struct Args {}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let rules = context.rules()?;
        let position = context.position()?;
        let (fen, outcome) = (rules.fen(&position), rules.outcome(&position));
        let moves: Vec<_> =
            rules.moves(&position).iter().map(|legal| rules.move_text(legal)).collect();
        if context.flags.json {
            let (winner, reason) =
                (outcome.and_then(|end| end.winner), outcome.map(|end| end.reason));
            say_json(&json!({ "fen": fen, "moves": moves, "winner": winner, "reason": reason }))?;
        } else {
            say(format_args!("{}\nFEN    {fen}", rules.diagram(&position)))?;
            say(match outcome {
                Some(end) => format!("No moves: {}", end.sentence(rules.kind())),
                None => format!("moves  {}", moves.join(" ")),
            })?;
        }
        Ok(Status::Done)
    }
}
