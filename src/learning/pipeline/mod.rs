//! What `tune`, `train` and `advise` share: the loop that runs them, its checkpoint, matches between
//! versions of a script, and the choice of the best version.

mod best;
mod checkpoint;
mod improver;
mod sparring;

pub use best::{Snapshot, play_off, test_pairs, wins_match};
pub use checkpoint::{Checkpoint, CheckpointReader, NumberArray};
pub use improver::{Improver, LoadText, StepEnd, improve};
pub use sparring::Sparring;
