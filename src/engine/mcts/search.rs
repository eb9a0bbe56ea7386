//! One player's Monte Carlo search through one game.

use std::cmp::Reverse;
use std::time::Duration;

use plylab_common::clock::Moment;
use plylab_common::limits;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::simulation::{self, GameStatus, PlayoutRng, Simulation};
use super::tree::{MctsTree, NodeId, ROOT};
use crate::board::Side;
use crate::rules::{Move, Playout, Rules};
use crate::search::{Interrupt, SearchBudget, SearchError};

/// A search stops at the first of these that it reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MctsLimits {
    pub playouts: Option<u32>,
    pub time: Option<Duration>,
}

#[derive(Clone, Debug)]
pub struct MctsResult {
    /// Every legal move. The most visited comes first, and is the one to play.
    pub moves: Vec<MoveStatistics>,
    pub playouts: u64,
    /// The positions that the playouts passed through, inside the tree and beyond it.
    pub nodes: u64,
    /// The moves that the tree holds.
    pub tree_size: usize,
    pub elapsed: Duration,
}

/// What the playouts found of one of the root's moves.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveStatistics {
    /// The move, then the most visited reply, and so on.
    pub line: Vec<Move>,
    pub visits: u32,
    /// The mover's share of the points, a draw being half a win; none if it was never tried.
    pub win_rate: Option<f64>,
}

pub struct Mcts {
    simulation: Box<dyn Simulation>,
    tree: MctsTree,
    exploration: f64,
    rng: PlayoutRng,
    /// The nodes below the root that the present playout has passed.
    path: Vec<NodeId>,
}

impl Mcts {
    /// `exploration` is the constant of UCB1, for results that run from 0 to 1.
    pub fn new(rules: &Rules, exploration: f64, seed: u64) -> Self {
        Self::with_tree(rules, exploration, seed, MctsTree::new(limits::MCTS_TREE_NODES))
    }

    pub(super) fn with_tree(rules: &Rules, exploration: f64, seed: u64, tree: MctsTree) -> Self {
        let (simulation, rng) = (simulation::for_rules(rules), PlayoutRng::seed_from_u64(seed));
        Self { simulation, tree, exploration, rng, path: Vec::new() }
    }

    /// Searches the present position of `game` with a new tree.
    pub fn search(
        &mut self,
        game: &Playout,
        MctsLimits { playouts, time }: MctsLimits,
        interrupt: &Interrupt,
    ) -> Result<MctsResult, SearchError> {
        let started = Moment::now();
        let most = playouts.unwrap_or(limits::PLAYOUTS).min(limits::PLAYOUTS);
        let mut budget = SearchBudget::new(Some(most.into()), time, interrupt.clone());
        self.simulation.begin(game);
        let GameStatus::Ongoing(moves) = self.simulation.list_moves() else {
            return Err(SearchError::NoMove);
        };
        self.tree.restart(moves);
        if playouts.is_none() {
            self.tree.reserve();
        }
        let mut nodes = 0;
        while budget.enter_node().is_ok() {
            let winner = self.descend_and_play_out();
            self.back_up(game.position().turn, winner);
            nodes += u64::from(self.simulation.plies());
        }
        Ok(MctsResult {
            moves: self.ranked_moves(game, moves),
            playouts: budget.nodes(),
            nodes,
            tree_size: self.tree.size() - 1,
            elapsed: started.elapsed(),
        })
    }

    /// One playout, which gives its winner. A leaf gets its children on its second visit.
    fn descend_and_play_out(&mut self) -> Option<Side> {
        self.simulation.return_to_root();
        self.path.clear();
        let mut at = ROOT;
        loop {
            let moves = match self.simulation.list_moves() {
                GameStatus::Ongoing(moves) => moves,
                GameStatus::Over(winner) => return winner,
            };
            if self.tree.node(at).is_leaf() && self.tree.node(at).visits > 0 {
                self.tree.expand(at, moves);
            }
            if self.tree.node(at).is_leaf() {
                return self.simulation.play_out(&mut self.rng);
            }
            let index = self.tree.select(at, self.exploration, &mut self.rng);
            self.simulation.play(index);
            at = self.tree.node(at).child(index);
            self.path.push(at);
        }
    }

    /// The sides always take turns, since a pass is a move.
    fn back_up(&mut self, root_side: Side, winner: Option<Side>) {
        self.tree.credit(ROOT, 0);
        let mut half_points = winner.map_or(1, |winner| if winner == root_side { 2 } else { 0 });
        for &node in &self.path {
            self.tree.credit(node, half_points);
            half_points = 2 - half_points;
        }
    }

    /// The seed breaks ties.
    fn ranked_moves(&mut self, game: &Playout, moves: u32) -> Vec<MoveStatistics> {
        let mut order: Vec<u32> = (0..moves).collect();
        order.shuffle(&mut self.rng);
        order.sort_by_key(|&index| Reverse(self.tree.children(ROOT)[index as usize].merit()));
        order.into_iter().map(|index| self.statistics(game, index)).collect()
    }

    fn statistics(&mut self, game: &Playout, first: u32) -> MoveStatistics {
        self.simulation.return_to_root();
        let (mut steps, mut at, mut next) = (Vec::new(), ROOT, Some(first));
        while let Some(index) = next {
            self.simulation.list_moves();
            steps.push(self.simulation.step(index));
            self.simulation.play(index);
            at = self.tree.node(at).child(index);
            // A move that was tried only once was not chosen for being good.
            let replies = (0..).zip(self.tree.children(at)).filter(|(_, reply)| reply.visits > 1);
            next = replies.max_by_key(|(_, reply)| reply.merit()).map(|(index, _)| index);
        }
        let node = self.tree.children(ROOT)[first as usize];
        let line = game.rules().follow(game.position(), &steps);
        MoveStatistics { line, visits: node.visits, win_rate: node.win_rate() }
    }
}
