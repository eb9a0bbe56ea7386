//! The tree of moves that playouts have tried, and the UCB1 rule that chooses among them.

use rand::RngExt;

use super::simulation::PlayoutRng;

/// A node's place in the tree.
pub type NodeId = u32;
pub const ROOT: NodeId = 0;

/// A move, with the results of the playouts that made it.
#[derive(Clone, Copy, Default)]
pub struct MctsNode {
    pub visits: u32,
    /// For the side that made the move: 2 for each win, and 1 for each draw.
    pub half_points: u32,
    /// Its children lie together, in the order in which their moves are listed.
    first_child: NodeId,
    children: u32,
}

impl MctsNode {
    /// A draw counts half.
    pub fn win_rate(&self) -> Option<f64> {
        (self.visits > 0).then(|| f64::from(self.half_points) / f64::from(2 * self.visits))
    }

    /// The move to play is the one for which this is greatest.
    pub fn merit(&self) -> (u32, u32) {
        (self.visits, self.half_points)
    }

    pub fn is_leaf(&self) -> bool {
        self.children == 0
    }

    /// The child for the move at `index` in the list of legal moves.
    pub fn child(&self, index: u32) -> NodeId {
        self.first_child + index
    }
}

pub struct MctsTree {
    nodes: Vec<MctsNode>,
    most_nodes: usize,
}

impl MctsTree {
    pub fn new(most_nodes: usize) -> Self {
        Self { nodes: Vec::new(), most_nodes }
    }

    /// Starts again, with a root that has this many moves.
    pub fn restart(&mut self, moves: u32) {
        self.nodes.clear();
        self.nodes.push(MctsNode::default());
        self.add_children(ROOT, moves);
    }

    /// Takes all the memory that it may need, so that it never pauses to move itself. Pages that
    /// are not touched cost nothing.
    pub fn reserve(&mut self) {
        self.nodes.reserve_exact(self.most_nodes.saturating_sub(self.nodes.len()));
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, id: NodeId) -> MctsNode {
        self.nodes[id as usize]
    }

    pub fn children(&self, parent: NodeId) -> &[MctsNode] {
        let MctsNode { first_child, children, .. } = self.node(parent);
        &self.nodes[first_child as usize..][..children as usize]
    }

    /// Gives a leaf its children, unless the tree is full.
    pub fn expand(&mut self, leaf: NodeId, moves: u32) {
        if self.size() + moves as usize <= self.most_nodes {
            self.add_children(leaf, moves);
        }
    }

    fn add_children(&mut self, parent: NodeId, moves: u32) {
        let first_child = self.size();
        self.nodes.resize(first_child + moves as usize, MctsNode::default());
        let parent = &mut self.nodes[parent as usize];
        (parent.first_child, parent.children) = (first_child as NodeId, moves);
    }

    /// The index of the move to try next. Each is tried once, in a random order. After that it is the
    /// one with the highest `win rate + exploration × √(ln(parent's visits) / visits)`.
    pub fn select(&self, parent: NodeId, exploration: f64, rng: &mut PlayoutRng) -> u32 {
        let children = self.children(parent);
        let untried = || (0..).zip(children).filter(|(_, child)| child.visits == 0);
        let count = untried().count() as u32;
        if count > 0 {
            let drawn = untried().nth(rng.random_range(0..count) as usize);
            return drawn.expect("it is one of those counted").0;
        }
        // The system's own logarithm would give other games on other systems.
        let weight = exploration * libm::log(self.node(parent).visits.into()).sqrt();
        let (mut best, mut highest) = (0, f64::MIN);
        for (index, child) in (0..).zip(children) {
            let (points, visits) = (f64::from(child.half_points) / 2.0, f64::from(child.visits));
            let bound = (points + weight * visits.sqrt()) / visits;
            if bound > highest {
                (best, highest) = (index, bound);
            }
        }
        best
    }

    pub fn credit(&mut self, id: NodeId, half_points: u32) {
        let node = &mut self.nodes[id as usize];
        node.visits += 1;
        node.half_points += half_points;
    }
}
