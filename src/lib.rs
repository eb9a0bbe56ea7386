//! A lab for game heuristics. The interface is the `plylab` command; see the README.

mod cli;
mod shipped;
mod web;

pub use cli::main;
pub use plylab_script::MeteredAllocator;

#[cfg(test)]
#[global_allocator]
static ALLOCATOR: MeteredAllocator = MeteredAllocator;
