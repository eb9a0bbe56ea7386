//! Better parameters for a script, and what each of its terms is worth.

mod ablation;
mod differences;
mod probe;
mod spsa;
mod state;
mod tunables;
mod tuner;

pub use ablation::{ablated_players, tripped_share};
pub use tunables::{ParameterRange, Selection, Tunables};
pub use tuner::Tuner;
