//! Walks a script's tree, in the order in which Rhai evaluates it.

pub mod calls;
mod chains;
mod changes;
mod closures;
mod conditions;
mod exceptions;
mod expressions;
mod function;
pub mod instances;
mod loops;
mod pipelines;
mod sort;
mod switch;
mod variables;
