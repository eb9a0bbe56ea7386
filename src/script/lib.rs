//! Heuristics written in Rhai: loading them, containing them, and running them fast.
//!
//! A [`Source`] is parsed and checked into a [`Script`]. With its parameters chosen, that becomes
//! a [`Heuristic`]. Rhai's interpreter defines what a script means; compiled code computes the
//! same values, and leaves every call that goes wrong to the interpreter.

mod api;
mod compile;
mod completions;
mod error;
mod evaluators;
mod gradient;
mod heuristic;
mod interpreter;
mod java;
mod layers;
mod link;
mod load;
mod maths;
mod outline;
mod parameters;
mod positions;
mod reserved;
mod review;
pub mod samples;
mod sandbox;
mod script;
mod shipped;
mod source;
mod syntax;
mod table;
#[cfg(any(test, feature = "testing"))]
mod testing;
#[cfg(test)]
mod tests;
mod weights;

pub use completions::{Completion, java_completions, rhai_completions};
pub use gradient::{Differentiable, LearntTable, Slopes};
pub use heuristic::{Backend, Explanation, Heuristic, Setup};
pub use java::port;
pub use outline::{companion_paths, is_entry};
pub use parameters::{Literal, Number, Parameter, ParameterTable, rewrite};
pub use reserved::is_reserved_key;
pub use review::{Review, Thoroughness, check_workload, empty_colour_warnings, review, twins};
pub use sandbox::{MeteredAllocator, until, within};
pub use script::Script;
pub use shipped::{Library, Shipped, ShippedIdea};
pub use source::{Source, is_java};
pub use weights::{Weights, WeightsFile, is_weights, weights_beside};

#[cfg(test)]
#[global_allocator]
static ALLOCATOR: MeteredAllocator = MeteredAllocator;
