//! Every limit that a user can meet. `docs/limits.md` lists them for users.

/// The longest side of a board; its squares then fill four 64-bit words.
pub const BOARD_SIZE: u8 = 16;
/// The most that `max_plies` and `quiet_plies` can be.
pub const GAME_PLIES: u32 = 100_000;
/// Beyond the longest game of hexapawn, so that any board can be searched to its end.
pub const DEPTH: u32 = 1_000;
/// One trace file, after which the search goes on untraced.
pub const TRACE_BYTES: u64 = 256 << 20;
/// A PDN file or a list of FENs.
pub const GAME_FILE_BYTES: u64 = 256 << 20;
/// One game in a PDN file.
pub const PDN_PLIES: u32 = 1_000_000;
/// The value of one PDN tag.
pub const PDN_TAG_BYTES: usize = 10_000;
/// Any setting that is a length of time.
pub const TIME: std::time::Duration = std::time::Duration::from_hours(24);
/// The players in one experiment.
pub const PLAYERS: usize = 500;
/// The games in one experiment, over all its pairings and variants.
pub const GAMES: u64 = 20_000_000;
/// The combinations in one sweep.
pub const VARIANTS: usize = 1_000;
/// The shares that one run can be split into.
pub const SHARDS: u64 = 10_000;
/// Either bound of a sequential test, either side of zero.
pub const SPRT_ELO: f64 = 1_000.0;
/// A results folder's `run.json`.
pub const MANIFEST_BYTES: u64 = 64 << 20;
