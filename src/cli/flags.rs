//! The flags that several commands share.

use std::path::PathBuf;

use clap::Args;
use plylab_common::limits;
use plylab_common::text::parse_whole;
use plylab_lab::StoredPly;
use plylab_lab::jobs::GameOptions;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Shared options")]
pub struct SharedFlags {
    #[command(flatten)]
    pub options: GameOptions,
    /// Games played at once [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = |n: &str| parse_whole("threads", n, 1..=limits::THREADS))]
    pub threads: Option<u16>,
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

/// A game that was played before.
#[derive(Args, Clone, Debug)]
pub struct StoredFlags {
    /// Take the position from a game in this results folder or PDN file
    #[arg(long, value_name = "DIR|PDN")]
    from: Option<PathBuf>,
    /// With --from, the game's number [default: 1]
    #[arg(long, short, value_name = "N", requires = "from", value_parser = |n: &str| parse_whole("number", n, 1..=u32::MAX))]
    number: Option<u32>,
}

impl StoredFlags {
    pub fn at(&self, ply: Option<u32>) -> Option<StoredPly> {
        let game = self.number.unwrap_or(1).into();
        self.from.clone().map(|from| StoredPly { from, game, ply })
    }
}
