//! How a player searches.

use std::time::Duration;

use plylab_common::text::choices;

choices! {
    pub enum Algorithm {
        Minimax = "minimax",
        AlphaBeta = "alphabeta",
        Fast = "fast",
    }
}

/// A search stops at the first of these that it reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
}

impl Limits {
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// The depth, if nothing can stop the search short of it.
    pub fn fixed_depth(&self) -> Option<u32> {
        self.depth.filter(|_| self.nodes.is_none() && self.time.is_none())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchSettings {
    pub algorithm: Algorithm,
    pub limits: Limits,
    /// The most moves searched at a node.
    pub width: Option<usize>,
    /// Play on past the depth while the side to move must capture.
    pub quiescence: bool,
    /// Try the root's moves in an order drawn from the seed, which is how ties are broken.
    pub shuffle: bool,
}

impl SearchSettings {
    pub fn new(limits: Limits) -> Self {
        Self { algorithm: Algorithm::Fast, limits, width: None, quiescence: true, shuffle: true }
    }
}
