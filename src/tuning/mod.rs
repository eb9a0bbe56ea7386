//! Better parameters for a script, and what each of its terms is worth.

mod ablation;
mod checkpoint;
mod gradients;
mod regression;
mod spsa;
mod tunables;
mod tuner;

pub use ablation::{ablated_players, tripped_share};
pub use checkpoint::Progress;
pub use tunables::{Bound, Selection, Tunables};
pub use tuner::{Budget, Tuner};
