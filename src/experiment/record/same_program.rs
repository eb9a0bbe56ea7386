//! Entries of a class that are one program under several names.

use plylab_common::text::{choices, counted};
use serde::{Deserialize, Serialize};

/// A sentence names this many of a group, and counts the rest.
const MOST_NAMED: usize = 4;

choices! {
    /// How alike the programs of a group are, the closest first.
    pub enum Likeness {
        /// They differ at most in comments, spacing, names, strings and the order of functions.
        Renamed = "renamed",
        /// Their numbers differ too.
        Renumbered = "renumbered",
        /// They are written differently, but agree on every position tried.
        SameValues = "same-values",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SameProgram {
    /// The players' names, as listed.
    pub entries: Vec<String>,
    /// What they all match, such as "the shipped champion", if that is no entry. They need not have
    /// seen each other's, so then none is said to match another.
    pub original: Option<String>,
    pub likeness: Likeness,
    /// Whether they have so little of their own that two people could well have written the same.
    pub could_be_chance: bool,
}

impl SameProgram {
    /// For the row of one of the entries.
    pub fn note(&self, entry: &str) -> String {
        let others = self.entries.iter().filter(|other| *other != entry);
        let others = listing(others, self.entries.len().saturating_sub(1));
        format!("It {}.", self.claim(1, &others))
    }

    /// For the whole group.
    pub fn sentence(&self) -> String {
        format!("{} {}", listing(self.entries.iter(), self.entries.len()), self.predicate())
    }

    /// What follows the names of all the entries.
    pub fn predicate(&self) -> String {
        self.claim(self.entries.len(), "each other")
    }

    fn claim(&self, subjects: usize, classmates: &str) -> String {
        let others = self.original.as_deref().unwrap_or(classmates);
        let (is, gives) = if subjects == 1 { ("is", "gives") } else { ("are", "give") };
        let claim = match self.likeness {
            Likeness::Renamed => {
                format!("{is} the same program as {others}, apart from names and comments")
            }
            Likeness::Renumbered => {
                format!("{is} the same program as {others}, apart from names, comments and numbers")
            }
            Likeness::SameValues => format!("{gives} the same values as {others}"),
        };
        claim
            + if self.could_be_chance { " (with so little to it, that can be chance)" } else { "" }
    }
}

/// `count` names, as "ann", "ann and bo", or "ann, bo, cy, di and 56 others".
fn listing<'a>(names: impl Iterator<Item = &'a String>, count: usize) -> String {
    let mut parts: Vec<_> = names.take(MOST_NAMED).cloned().collect();
    parts.extend((count > MOST_NAMED).then(|| counted((count - MOST_NAMED) as u64, "other")));
    match parts.split_last() {
        Some((last, most @ [_, ..])) => format!("{} and {last}", most.join(", ")),
        _ => parts.concat(),
    }
}
