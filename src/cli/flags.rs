//! The flags that several commands share.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use plylab_common::limits;
use plylab_common::text::parse_whole;
use plylab_engine::board::GameKind;
use plylab_engine::rules::{Captures, Ending, RuleOptions};
use plylab_lab::{Conditions, StoredPly};
use plylab_play::{Keys, OnError};
use plylab_script::Backend;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Shared options")]
pub struct SharedFlags {
    /// draughts (or checkers), or hexapawn [default: draughts]
    #[arg(long, global = true)]
    game: Option<GameKind>,
    /// Side of the board, up to 16 [default: 8, or 6 in hexapawn]
    #[arg(long, global = true, value_name = "N", value_parser = |n: &str| parse_whole("size", n, 3..=limits::BOARD_SIZE))]
    size: Option<u8>,
    /// Rows of men a side in draughts [default: all but the middle two or three]
    #[arg(long, global = true, value_name = "N", value_parser = |n: &str| parse_whole("rows", n, 1..=limits::ROWS))]
    rows: Option<u8>,
    /// forced or optional [default: forced]
    #[arg(long, global = true, value_name = "RULE")]
    captures: Option<Captures>,
    /// standard (draws by repetition) or competition (a piece count) [default: standard]
    #[arg(long, global = true)]
    ending: Option<Ending>,
    /// The ply at which the competition ending counts pieces [default: 100]
    #[arg(long, global = true, value_name = "N", value_parser = plies)]
    max_plies: Option<u32>,
    /// Plies with no capture and no man's move that draw [default: 80]
    #[arg(long, global = true, value_name = "N", value_parser = plies)]
    quiet_plies: Option<u32>,
    /// Start from this position, such as B:W21,22,K5:B1-12
    #[arg(long, global = true)]
    pub fen: Option<String>,
    /// Fixes the openings and how ties are broken [default: 1]
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
    /// Games played at once [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = |n: &str| parse_whole("threads", n, 1..=limits::THREADS))]
    pub threads: Option<u16>,
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// auto, compiled (refuse a script that does not compile) or interpreter
    #[arg(long, global = true, default_value = "auto")]
    pub backend: Backend,
}

fn plies(given: &str) -> Result<u32> {
    Ok(parse_whole("plies", given, 1..=limits::GAME_PLIES)?)
}

impl SharedFlags {
    pub fn rule_options(&self) -> RuleOptions {
        let Self { game, size, rows, captures, ending, max_plies, quiet_plies, .. } = *self;
        RuleOptions { game, size, rows, captures, ending, max_plies, quiet_plies }
    }

    pub fn conditions(&self) -> Conditions {
        let (fen, seed, backend) = (self.fen.clone(), self.seed, self.backend);
        Conditions { rules: self.rule_options(), fen, seed, backend, keys: Keys::default() }
    }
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

/// Player keys, set for all players.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Search options (for all players)")]
pub struct SearchFlags {
    /// Plies to look ahead [default: 6, if there is no other limit]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    depth: Option<String>,
    /// Positions to visit for each move
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    nodes: Option<String>,
    /// How long to think about each move, such as 50ms or 5s
    #[arg(long)]
    time: Option<String>,
    /// The clock: a move that takes longer forfeits; or none
    #[arg(long, value_name = "TIME")]
    timeout: Option<String>,
    /// Search at most this many moves in each position
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    width: Option<String>,
    /// minimax, alphabeta or fast [default: fast, or alphabeta with a trace]
    #[arg(long, value_name = "NAME")]
    algorithm: Option<String>,
    /// Play on past the depth while a capture is forced [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    quiescence: Option<String>,
    /// Break ties by the seed; false takes the first best move [default: true]
    #[arg(long, value_name = "BOOL")]
    shuffle: Option<String>,
    /// Know every position of up to N pieces, from endgame tables [default: 0, or 4 for perfect]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    endgames: Option<String>,
    /// When a script's call fails: forfeit, or use the example's value [default: example for Java, else forfeit]
    #[arg(long, value_name = "forfeit|example")]
    on_error: Option<OnError>,
    /// Write every search to this file, as a tree
    #[arg(long, value_name = "FILE")]
    trace: Option<String>,
}

impl SearchFlags {
    pub fn keys(&self) -> Result<Keys> {
        let mut keys = Keys { on_error: self.on_error, ..Keys::default() };
        for (key, value) in [
            ("depth", &self.depth),
            ("nodes", &self.nodes),
            ("time", &self.time),
            ("timeout", &self.timeout),
            ("width", &self.width),
            ("algorithm", &self.algorithm),
            ("quiescence", &self.quiescence),
            ("shuffle", &self.shuffle),
            ("endgames", &self.endgames),
            ("trace", &self.trace),
        ] {
            value.iter().try_for_each(|value| keys.set(key, value))?;
        }
        Ok(keys)
    }
}
