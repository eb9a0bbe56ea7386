//! What the writer keeps track of inside one function.

use std::collections::{BTreeMap, BTreeSet};

use super::names::Namespace;
use crate::analysis::Handling;
use crate::tree::{Jump, Label, LocalId, Node};

/// The function or constant that is being written.
#[derive(Default)]
pub struct FunctionState {
    /// Where its Java starts. The library has no places in the Java.
    pub start: Option<usize>,
    pub is_initialiser: bool,
    pub handling: Handling,
    pub namespace: Namespace,
    pub locals: BTreeMap<LocalId, String>,
    /// The added parameter that says which side the result counts for, if there is one.
    pub caller: String,
    /// The statements so far of the innermost block.
    pub lines: Vec<String>,
    pub loops: Vec<LoopExits>,
    /// The variable that is set for each jump out of several loops.
    pub flags: BTreeMap<Jump, String>,
    /// The variables that hold a value for later in its statement.
    pub temporaries: BTreeSet<String>,
    /// The Rhai for the target of the enclosing assignment.
    pub old: String,
    /// Sums that need no wrapping, as they are part of a larger one that is wrapped.
    pub unwrapped: BTreeSet<usize>,
    /// Integers that Rhai will make floats of by itself.
    pub unconverted: BTreeSet<usize>,
}

/// The ways out of one Rhai loop.
pub struct LoopExits {
    /// The jump that its `break` stands for.
    pub leave: Jump,
    /// The jump that its `continue` stands for, and what must run before that.
    pub next: Option<(Jump, Option<Node>)>,
    /// The jumps that leave it on their way further out.
    pub passing: BTreeSet<Jump>,
}

impl LoopExits {
    pub fn new(label: Label, update: Option<&Node>) -> Self {
        let next = Some((Jump::Continue(label), update.cloned()));
        Self { leave: Jump::Break(label), next, passing: BTreeSet::new() }
    }

    pub fn takes(&self, jump: Jump) -> bool {
        self.leave == jump || self.next.as_ref().is_some_and(|next| next.0 == jump)
    }
}
