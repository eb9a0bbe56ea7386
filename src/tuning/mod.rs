//! Better parameters for a script, and what each of its terms is worth.

mod ablation;
mod checkpoint;
mod dials;
mod regression;
mod spsa;
mod survey;
mod tuner;

pub use ablation::{ablated_players, tripped_share};
pub use checkpoint::{Checkpoint, Progress};
pub use dials::{Bound, Dials, Selection};
pub use tuner::{Course, Tuner};
