//! The fuel that each piece of work costs: at least the operations that the interpreter counts.

pub const NODE: u64 = 3;
pub const LINK: u64 = 8;
pub const CALL: u64 = 12;
/// More than the interpreter counts, so that all the fuel is spent within milliseconds.
pub const SLOW_MATHS: u64 = 16;
/// For making the map that describes an error.
pub const CATCH: u64 = 128;
/// For each item that the interpreter would hold. It is far above the time that copying takes, so
/// that fuel runs out before the interpreter's memory would.
pub const ITEM: i64 = 16;
/// The same for the API's values, which Rhai keeps in boxes.
pub const BOXED_ITEM: i64 = 64;
/// For a layer, and for each of its units: at least the bytes that the interpreter holds for them.
pub const LAYER: u64 = 2_048;
pub const LAYER_UNIT: i64 = 8;
