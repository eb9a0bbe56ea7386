//! A small search, kept whole so that it can be drawn.

use super::Score;
use super::budget::Halt;
use super::trace::{Role, Window};
use crate::board::{Position, Squares};
use crate::rules::{Move, Rules, Step};

/// A position that a search entered. Every score is the root player's.
pub struct TreeNode {
    pub position: Position,
    pub role: Role,
    /// What the search returned, which after a cutoff may be only a bound.
    pub value: Score,
    /// Alpha and beta on entering it, and on leaving it.
    pub windows: [Window; 2],
    pub is_game_over: bool,
    /// The moves to search, in order. Those beyond the last child were cut off.
    pub moves: Vec<Move>,
    pub children: Vec<TreeNode>,
    /// The place of the child that gave it its value.
    pub best: Option<usize>,
}

/// How a node's value stands to the one that minimax would give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueBound {
    Exact,
    AtLeast,
    AtMost,
}

impl TreeNode {
    pub fn cut_moves(&self) -> &[Move] {
        &self.moves[self.children.len()..]
    }

    /// This node and all below it, in the order that they were entered.
    pub fn nodes(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::nodes)).collect()
    }

    pub fn bound(&self) -> ValueBound {
        match self.range() {
            [least, most] if least == most => ValueBound::Exact,
            [least, _] if least == self.value => ValueBound::AtLeast,
            _ => ValueBound::AtMost,
        }
    }

    /// The least and the most that it can be worth, whatever the moves that were cut off are.
    fn range(&self) -> [Score; 2] {
        let unknown = self.cut_moves().iter().map(|_| [-Score::INFINITY, Score::INFINITY]);
        let choose = if self.role == Role::Max { Score::max } else { Score::min };
        let ranges = self.children.iter().map(Self::range).chain(unknown);
        ranges.reduce(|a, b| [choose(a[0], b[0]), choose(a[1], b[1])]).unwrap_or([self.value; 2])
    }
}

/// Follows minimax or alpha-beta at a fixed depth, and stops a search that grows too large.
pub struct TreeRecorder {
    rules: Rules,
    nodes_left: usize,
    is_too_large: bool,
    /// The nodes that have been entered and not yet left.
    path: Vec<TreeNode>,
    root: Option<TreeNode>,
}

impl TreeRecorder {
    pub fn new(rules: Rules, most_nodes: usize) -> Self {
        Self { rules, nodes_left: most_nodes, is_too_large: false, path: Vec::new(), root: None }
    }

    pub fn is_too_large(&self) -> bool {
        self.is_too_large
    }

    /// None unless a search was finished.
    pub fn into_root(self) -> Option<TreeNode> {
        self.root
    }

    pub(super) fn enter(
        &mut self,
        position: Position,
        role: Role,
        window: Window,
    ) -> Result<(), Halt> {
        self.is_too_large = self.nodes_left == 0;
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(Halt)?;
        self.path.push(TreeNode {
            position,
            role,
            value: Score::DRAW,
            windows: [window; 2],
            is_game_over: false,
            moves: Vec::new(),
            children: Vec::new(),
            best: None,
        });
        Ok(())
    }

    pub(super) fn end_game(&mut self) {
        self.current().is_game_over = true;
    }

    pub(super) fn list(&mut self, steps: &[Step<Squares>]) {
        let position = self.current().position;
        let moves = steps.iter().flat_map(|&step| self.rules.follow(&position, &[step])).collect();
        self.current().moves = moves;
    }

    /// The move at `index` has been searched, and has left this window.
    pub(super) fn compare(&mut self, index: usize, improves: bool, window: Window) {
        let node = self.current();
        node.windows[1] = window;
        if improves {
            node.best = Some(index);
        }
    }

    pub(super) fn leave(&mut self, value: Score) {
        let node = TreeNode { value, ..self.path.pop().expect("a node was entered") };
        match self.path.last_mut() {
            Some(parent) => parent.children.push(node),
            None => self.root = Some(node),
        }
    }

    fn current(&mut self) -> &mut TreeNode {
        self.path.last_mut().expect("a node was entered")
    }
}
