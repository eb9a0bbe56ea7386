//! The IR for each operation on values. Nothing here knows of a script's variables or functions.

pub mod array_functions;
pub mod arrays;
pub mod board;
pub mod builtins;
pub mod charges;
pub mod copies;
pub mod items;
pub mod layers;
pub mod literals;
pub mod members;
pub mod number_functions;
pub mod numbers;
pub mod operators;
pub mod records;
pub mod sets;
pub mod storage;
pub mod strings;
pub mod sum;
