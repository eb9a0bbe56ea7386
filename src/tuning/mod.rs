//! Better parameters for a script, and what each of its terms is worth.

mod ablation;
mod checkpoint;
mod gradients;
mod regression;
mod sparring;
mod spsa;
mod tunables;
mod tuner;

pub use ablation::{ablated_players, tripped_share};
pub use checkpoint::Progress;
pub use gradients::{Sample, typical_size, values_of};
pub use regression::{fit_scale, fit_weight};
pub use sparring::Sparring;
pub use tunables::{Bound, Selection, Tunables};
pub use tuner::{Budget, Tuner};
