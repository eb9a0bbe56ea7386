//! What to add to a script: a catalogue of ideas, each fitted to the script and then played.

mod adviser;
mod candidates;
mod catalogue;
mod language;
mod revision;
#[cfg(test)]
mod tests;

pub use adviser::{Advice, Adviser};
pub use candidates::Candidate;
pub use catalogue::Idea;
pub use revision::{Revision, literal};
