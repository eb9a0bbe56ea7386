//! Learning from games: why a script loses, what to add to it, and better numbers and weights.

pub mod advice;
pub mod analysis;
pub mod pipeline;
mod regression;
pub mod samples;
pub mod training;
pub mod tuning;

#[cfg(test)]
#[global_allocator]
static ALLOCATOR: plylab_script::MeteredAllocator = plylab_script::MeteredAllocator;
