//! Better parameters for a script, and what each of its terms is worth.

mod ablation;
mod checkpoint;
mod gradients;
mod progress;
mod regression;
mod samples;
mod sparring;
mod spsa;
mod tunables;
mod tuner;

pub use ablation::{ablated_players, tripped_share};
pub use checkpoint::Checkpoint;
pub use gradients::{typical_size, values_of};
pub use progress::Progress;
pub use regression::{Descent, chance, fit_scale, fit_weight};
pub use samples::{Sample, Samples, stalled_score, top_score};
pub use sparring::Sparring;
pub use tunables::{Bound, Selection, Tunables};
pub use tuner::{Budget, Tuner};
