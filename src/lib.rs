//! A lab for game heuristics, as a library.
//!
//! | to | use |
//! |---|---|
//! | list and play moves | [`Board`] |
//! | load a Rhai or Java heuristic, ask it about a position, or search with it | [`Heuristic`] |
//! | play a match or an experiment file | [`Experiment`] |
//! | follow an experiment, or stop it or a search | [`Progress`], [`Stop`] |
//! | read a results folder | [`Results`] |
//!
//! Games, players, options and positions are written as they are for the `plylab` command.
//!
//! # What your program supplies
//!
//! The library never chooses an allocator, changes the working directory, or starts your program
//! again. So there are two things for you to do, and an error tells you if one is missing.
//!
//! - To load any heuristic, install [`MeteredAllocator`], which limits a script's memory.
//! - To play bots, name the `plylab` command with [`Experiment::supervisor`].
//!
//! ```
//! use plylab::{Board, Experiment, Heuristic, Limit, MeteredAllocator, Results};
//!
//! #[global_allocator]
//! static ALLOCATOR: MeteredAllocator = MeteredAllocator;
//!
//! fn main() -> Result<(), plylab::Error> {
//!     let mut board = Board::new("draughts")?;
//!     let champion = Heuristic::load("champion", &board)?;
//!     let found = champion.search(&board, Limit::Depth(4))?;
//!     board.play(&found.best_move)?;
//!
//! #   let scratch = tempfile::tempdir().unwrap();
//! #   let folder = scratch.path().join("first");
//!     let experiment = Experiment::between(["example", "random"]).option("depth", 2);
//!     experiment.option("games", 10).out(&folder).play()?;
//!     assert_eq!(Results::open(&folder)?.standings()[0].player, "example");
//!     Ok(())
//! }
//! ```

#![deny(missing_docs)]

mod cli;
mod forfeits;
mod library;
mod shipped;
mod web;

#[doc(hidden)]
pub use cli::main as run_command;
pub use library::board::{Board, Move, Outcome, Piece, Side};
pub use library::error::Error;
pub use library::experiment::Experiment;
pub use library::heuristic::{Heuristic, Limit, SearchResult, Value};
pub use library::progress::{Progress, Stop};
pub use library::results::{Elo, Pairing, PlayedGame, Results, Standing};
pub use library::source::HeuristicSource;
pub use library::table::{Cell, Table};
pub use plylab_script::MeteredAllocator;

/// So that the manual's example is compiled with the others.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct ManualPage;

#[cfg(test)]
#[global_allocator]
static ALLOCATOR: MeteredAllocator = MeteredAllocator;
