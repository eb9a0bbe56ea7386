//! What to add to a script: a catalogue of ideas, each fitted to the script and then played.

mod catalogue;
mod language;
mod revision;
mod screening;
#[cfg(test)]
mod tests;

pub use catalogue::Idea;
pub use revision::{Revision, literal};
pub use screening::{Adviser, Candidate};
