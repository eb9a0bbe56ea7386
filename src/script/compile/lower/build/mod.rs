//! The means of writing IR. Nothing here knows what any operator or function of a script does.

pub mod builder;
pub mod changed;
pub mod code;
pub mod flow;
pub mod fuel;
pub mod pool;
pub mod value;
