//! The native part of the Python package, which is in the folder `plylab` beside this file.
//!
//! A student's search calls `Board` millions of times, so that works on the engine's own types.
//! All the rest calls the public library. The comments on what Python sees are its docstrings, and
//! `plylab/_native.pyi` gives its types.

mod arguments;
mod board;
mod command;
mod experiment;
mod heuristic;
mod moves;
mod results;
mod values;
mod worker;

use plylab::MeteredAllocator;
use pyo3::prelude::*;

/// It serves this module's Rust code alone. Python keeps its own allocator.
#[global_allocator]
static ALLOCATOR: MeteredAllocator = MeteredAllocator;

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::board::{Board, pushes};
    #[pymodule_export]
    use crate::command::main;
    #[pymodule_export]
    use crate::experiment::{play_match, run};
    #[pymodule_export]
    use crate::heuristic::Heuristic;
    #[pymodule_export]
    use crate::moves::Move;
    #[pymodule_export]
    use crate::results::Results;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
