//! `--web`, which `play` and `referee` share.

use anyhow::Result;
use plylab_common::text::parse_whole;

use super::output::note;
use super::{Context, Status};
use crate::web::LiveBoard;

#[derive(clap::Args)]
pub struct WebFlags {
    /// Show the board in a browser on this machine, where people also make their moves
    #[arg(long)]
    web: bool,
    /// The port for --web [default: any that is free]
    #[arg(long, requires = "web", value_name = "N", value_parser = parse_port)]
    port: Option<u16>,
}

pub fn parse_port(given: &str) -> Result<u16> {
    Ok(parse_whole("port", given, 0..=u16::MAX)?)
}

impl WebFlags {
    /// Runs `games` with the live board if it was asked for, and then leaves them on show.
    pub fn around(
        &self,
        context: &Context,
        games: impl FnOnce(Option<&LiveBoard>) -> Result<Status>,
    ) -> Result<Status> {
        if !self.web {
            return games(None);
        }
        let board = LiveBoard::serve(self.port.unwrap_or(0))?;
        note(format_args!("Open {} in a browser.", board.address()));
        let status = games(Some(&board)).inspect_err(|error| board.fail(error))?;
        if status != Status::Interrupted && !board.was_dismissed() {
            let interrupt = context.catch_interrupt();
            note(format_args!("The games stay on show at {} until Ctrl-C.", board.address()));
            board.wait_until_closed(&interrupt);
        }
        Ok(status)
    }
}
