//! Every limit that a user can meet. `docs/limits.md` lists them for users.

use std::ops::RangeInclusive;
use std::time::Duration;

// Games and searches

/// The longest side of a board; its squares then fill four 64-bit words.
pub const BOARD_SIZE: u8 = 16;
/// Rows of men a side, on the largest board.
pub const ROWS: u8 = (BOARD_SIZE - 1) / 2;
/// The most that `max_plies` and `quiet_plies` can be.
pub const GAME_PLIES: u32 = 100_000;
/// Beyond the longest game of hexapawn, so that any board can be searched to its end.
pub const DEPTH: u32 = 1_000;
/// The `nodes` of one search: about a day's work.
pub const NODES: u64 = 1_000_000_000_000;
/// The playouts of one Monte Carlo search, whose points are counted in 32 bits.
pub const PLAYOUTS: u32 = 1_000_000_000;
/// The moves in its tree, at 16 bytes each. The playouts go on once it is full.
pub const MCTS_TREE_NODES: usize = 4 << 20;
/// Its exploration constant; long before this, every move is tried equally often.
pub const EXPLORATION: f64 = 100.0;
/// Any setting that is a length of time.
pub const TIME: Duration = Duration::from_hours(24);
/// One trace file, after which the search goes on untraced.
pub const TRACE_BYTES: u64 = 256 << 20;
/// The stack of each thread that runs scripts, enough for the deepest search and call together.
pub const STACK_BYTES: usize = 256 << 20;
/// All the endgame tables of one board, at a byte a slot. Five pieces fit on 8×8.
pub const ENDGAME_BYTES: u64 = 200_000_000;
/// The pieces in an endgame table, however small the board.
pub const ENDGAME_PIECES: u32 = 8;

// Experiments

/// An experiment file.
pub const EXPERIMENT_BYTES: u64 = 1 << 20;
/// The players in one experiment.
pub const PLAYERS: usize = 10_000;
/// The players in a round robin, which then has half a million pairings.
pub const ROUND_ROBIN_PLAYERS: usize = 1_000;
/// A player's name.
pub const NAME_CHARS: usize = 200;
/// The games in one experiment, over all its pairings and variants.
pub const GAMES: u64 = 20_000_000;
/// The combinations in one sweep.
pub const VARIANTS: usize = 1_000;
/// The players of an experiment times its sweep's combinations, each of which may need compiling.
pub const SWEPT_PLAYERS: usize = 20_000;
/// The shares that one run can be split into.
pub const SHARDS: u64 = 10_000;
/// Games played at once.
pub const THREADS: u16 = 1_024;
/// Either bound of a sequential test, either side of zero.
pub const SPRT_ELO: f64 = 1_000.0;
/// The numbers that `tune` moves at once.
pub const TUNED_NUMBERS: usize = 2_000;
/// The positions that `train` holds at once, at 24 or 32 bytes each on 8×8, and 104 on the largest
/// board.
pub const TRAINING_BYTES: u64 = 3 << 30;
/// A results folder's `run.json`.
pub const MANIFEST_BYTES: u64 = 64 << 20;
/// Its `names.csv`, the key to an anonymous report.
pub const NAMES_BYTES: u64 = 16 << 20;

// Measuring what a search costs

/// The players, which must be told apart on one chart.
pub const COST_PLAYERS: usize = 20;
/// The positions that each of them searches.
pub const COST_POSITIONS: u32 = 1_000;
/// The deepest search. Every depth on the way to it is measured too.
pub const COST_DEPTH: u32 = 100;

// Grading

/// The marks for one opponent.
pub const MARKS: f64 = 1_000_000.0;
/// A course site's gradebook.
pub const ROSTER_BYTES: u64 = 32 << 20;

// The report's page

/// The games that `report.html` embeds, and their plies in all.
pub const PAGE_GAMES: usize = 2_000;
pub const PAGE_PLIES: u64 = 1_000_000;
/// The analysed games that it gives their marks and graph, besides the telling ones.
pub const PAGE_ANALYSED_GAMES: usize = 300;
/// The failed games that `report.html` lists, shared equally among the players.
pub const PAGE_FAILURES: usize = 3_000;
/// Those of them that it shows with a bot's log, shared in the same way, but at least one each.
pub const PAGE_FAILURE_LOGS: usize = 20;
/// The pairings that `report.html` gives a verdict and a cross-table cell.
pub const PAGE_PAIRINGS: usize = 5_000;
/// A graded folder's borderline rows, warnings, and messages of one cause.
pub const PAGE_LIST: usize = 300;
/// The players in a chart of bars or of pairings.
pub const CHART_PLAYERS: usize = 80;
/// The rows of a table in Markdown or LaTeX.
pub const PASTED_ROWS: usize = 120;
/// The nodes that a search may enter, if it is to be drawn as a tree.
pub const FIGURE_NODES: usize = 300;
/// The positions in one figure, times its heuristics.
pub const FIGURE_VALUES: usize = 36;
/// The terms that it lists under each value.
pub const FIGURE_TERMS: usize = 40;
/// The games that are compared to find openings that run into each other, and the plies of each.
pub const COMPARED_GAMES: usize = 100_000;
pub const COMPARED_PLIES: usize = 200;
/// The warnings that `run.json` keeps, and the characters of each.
pub const RECORDED_WARNINGS: usize = 5_000;
pub const RECORDED_WARNING_CHARS: usize = 2_000;

// The workbench

/// One request from its page; enough for two of the longest scripts, however they are escaped.
pub const WORKBENCH_REQUEST_BYTES: usize = 16 << 20;
/// The files and folders that are looked at in listing its folder.
pub const WORKBENCH_ENTRIES: usize = 10_000;
/// The latest deletions, which it offers to take back.
pub const WORKBENCH_DELETIONS: usize = 50;
/// The time for a search beside the code, after which the last depth that finished counts.
pub const WORKBENCH_SEARCH: Duration = Duration::from_secs(5);
/// The latest results folders, which it lists.
pub const WORKBENCH_RUNS: usize = 200;

// Scripts

/// One file of a script.
pub const SCRIPT_BYTES: u64 = 1 << 20;
/// A script's main file and those that it imports, and their text in all.
pub const SCRIPT_FILES: usize = 100;
pub const SCRIPT_TOTAL_BYTES: u64 = 4 << 20;
/// A script's lines, and the characters on one line; Rhai counts both in 16 bits.
pub const SCRIPT_LINES: usize = 60_000;
/// Blocks and expressions inside one another.
pub const SCRIPT_NESTING: usize = 256;
/// The operators or `if`s of a flat chain, such as a sum or `if … else if …`, in Rhai or in Java.
pub const CHAIN_LINKS: usize = 2_000;
/// A script's functions, its constants, and the variables of one function.
pub const SCRIPT_NAMES: usize = 2_000;
/// Arrays and maps inside one another in a top-level constant.
pub const SCRIPT_TABLE_DEPTH: usize = 64;
/// The items in one top-level constant, counting a row each time that it is used.
pub const SCRIPT_TABLE_ITEMS: usize = 25_000_000;
/// The numbers in all a script's `weights` tables.
pub const WEIGHTS: usize = 20_000_000;
/// The units of one layer of a network, and the size of its weights. Together they keep its sums
/// within 32 bits.
pub const LAYER_UNITS: usize = 2_000;
pub const LAYER_WEIGHT: f32 = 16.0;
/// The sets of squares that one `sum_rows` takes.
pub const LAYER_SETS: usize = 64;
/// A weights file; enough for that many in 64 bits.
pub const WEIGHTS_BYTES: u64 = 200_000_000;
/// The interpreter's operations in one call of a script, or in working out its constants.
pub const SCRIPT_OPERATIONS: u64 = 10_000_000;
/// A script's calls inside one another; enough to flood-fill the largest board.
pub const SCRIPT_CALL_DEPTH: usize = 300;
/// All the values that one call of a script holds at once.
pub const SCRIPT_MEMORY: u64 = 32 << 20;
/// One call of a script.
pub const SCRIPT_CALL_TIME: Duration = Duration::from_secs(10);
/// The compiler's budgets, past which a script is interpreted. They count work, not time, so that
/// every machine decides alike. First, the statements written while types are worked out.
pub const COMPILER_LOWERING: usize = 1_000_000;
/// The fields inside one value, at any depth.
pub const COMPILED_FIELDS: usize = 2_000;
/// The steps taken in simplifying.
pub const COMPILER_STEPS: usize = 10_000_000;
/// The operations left after that, for both colours; a branch counts for three.
pub const COMPILED_SIZE: usize = 200_000;
/// The values that are live at each branch of that code, added up.
pub const COMPILED_PRESSURE: usize = 32_000_000;
/// The log lines, and the terms, that are kept of one call.
pub const SCRIPT_LOG_LINES: usize = 1_000;
/// One log line, after which it is cut short.
pub const SCRIPT_LOG_CHARACTERS: usize = 1_000;

// Java files

/// Blocks and expressions inside one another, as the syntax tree counts them.
pub const JAVA_NESTING: usize = 256;
/// The statements and expressions of a translation, with those that it has to repeat.
pub const JAVA_PARTS: usize = 500_000;
/// The comments that name a term, and the characters of one name.
pub const JAVA_TERM_COMMENTS: usize = 1_000;
pub const JAVA_TERM_NAME: usize = 100;
/// The trial for static fields that carry a value: its calls, the interpreter's operations in all
/// of them, and the memory that the fields may come to hold.
pub const JAVA_TRIAL_CALLS: usize = 1_200;
pub const JAVA_TRIAL_OPERATIONS: u64 = 1_300_000;
pub const JAVA_TRIAL_BYTES: u64 = 128 << 20;
/// The operations in a typical call of a class's entry, so that one entry cannot hold up the rest.
pub const ENTRY_OPERATIONS: u64 = 500_000;
/// The wait for `javac` to give its verdict on one file.
pub const JAVAC_TIME: Duration = Duration::from_secs(120);
/// The memory of the JVM in which `javac` checks a class's files.
pub const JAVAC_MEGABYTES: u32 = 2_048;

// A class's files

/// The files and folders in one student's folder, or in all their archives together.
pub const SUBMISSION_FILES: usize = 10_000;
/// What one student's archives unpack to; enough for the largest weights file.
pub const SUBMISSION_BYTES: u64 = 256 << 20;
/// Folders inside one another in an archive.
pub const SUBMISSION_DEPTH: usize = 50;
/// One student's zips inside one another.
pub const ARCHIVE_NESTING: usize = 3;
/// The files that any archive lists, those that are ignored too.
pub const EXPORT_FILES: usize = 1_000_000;
/// What a class's archive unpacks to.
pub const EXPORT_BYTES: u64 = 8 << 30;

// Game files

/// A PDN file or a list of FENs.
pub const GAME_FILE_BYTES: u64 = 256 << 20;
/// One game in a PDN file.
pub const PDN_PLIES: u32 = 1_000_000;
/// The value of one PDN tag.
pub const PDN_TAG_BYTES: usize = 10_000;

// Bots

/// One line from a bot, a referee or a person; enough for the history of the longest game.
pub const LINE_BYTES: usize = 2 << 20;
/// The lines that a bot may send before one answer.
pub const BOT_FLOOD_LINES: u64 = 1_000_000;
/// All those lines together.
pub const BOT_FLOOD_BYTES: usize = 64 << 20;
/// The lines that are kept of a bot's log for one move: the first half, and the last.
pub const BOT_LOG_LINES: usize = 200;
/// The same for its standard error, where a traceback goes.
pub const BOT_ERROR_LINES: usize = 600;
/// One of those lines, after which it is cut short.
pub const BOT_LOG_CHARS: usize = 1_000;
/// The turns whose logs are stored when a bot forfeits.
pub const BOT_LOGGED_TURNS: usize = 3;
/// The file that holds them; enough for all those lines at their longest.
pub const FORFEIT_LOG_BYTES: u64 = 32 << 20;
/// The files and folders of a Python or a Java bot, and their size in all.
pub const BOT_FILES: usize = 10_000;
pub const BOT_BYTES: u64 = 128 << 20;
/// The wait for a connection, for a bot's name, and for a referee's first line.
pub const BOT_GREETING: Duration = Duration::from_secs(10);
/// The wait for a move that has already forfeited, before the same bot's next game.
pub const BOT_LATE_MOVE: Duration = Duration::from_secs(30);
/// The wait for Java or Python to start, which is on nobody's clock.
pub const RUNTIME_START: Duration = Duration::from_secs(120);
/// The games that one listening bot plays at once.
pub const BOT_CONNECTIONS: usize = 64;
/// The key `memory`.
pub const BOT_MEMORY_MEGABYTES: RangeInclusive<u32> = 16..=1 << 20;

// A class's bots

/// The memory of one, if no `memory` is given.
pub const ENTRY_MEGABYTES: u32 = 1_024;
/// Its threads, and its open files.
pub const ENTRY_THREADS: u64 = 128;
pub const ENTRY_OPEN_FILES: u64 = 256;
/// All that is in its scratch folder.
pub const SCRATCH_BYTES: u64 = 100 << 20;
pub const SCRATCH_FILES: u64 = 2_000;
