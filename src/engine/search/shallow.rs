//! Alpha-beta with killer moves, for a search so shallow that the fast search's table, deepening
//! and history cost more than they save. It finds the same move and score, but no line.
//!
//! Every score is the mover's. Nodes are passed by value, as in the fast search.

use super::Score;
use super::budget::Halt;
use super::context::{Node, SearchContext};
use super::fast::BestRootMove;
use super::repetition::SHORTEST_CYCLE;
use crate::board::Word;
use crate::games::{BitboardGame, Step};

/// The deepest such search. In a deeper one the fast search's table can hide a repetition, so the
/// two might choose different moves.
pub const SHALLOW_DEPTH: u32 = 4;
// No position below the root has time to recur, so none is added to the path.
const _: () = assert!(SHALLOW_DEPTH <= SHORTEST_CYCLE);

pub struct ShallowSearch<'a, G: BitboardGame> {
    game: G,
    context: &'a mut SearchContext<G::Word>,
    /// By the depth left, the step that was last the best. It is tried first.
    killers: [Option<Step<G::Word>>; SHALLOW_DEPTH as usize],
}

impl<'a, W: Word, G: BitboardGame<Word = W>> ShallowSearch<'a, G> {
    pub fn new(game: G, context: &'a mut SearchContext<W>) -> Self {
        Self { game, context, killers: Default::default() }
    }

    /// Searches the root's moves in order, updating `best` as better ones are proved.
    pub fn search(
        &mut self,
        root: &Node<W>,
        moves: &[Step<W>],
        depth: u32,
        best: &mut Option<BestRootMove>,
    ) -> Result<(), Halt> {
        self.context.budget.enter_node()?;
        let mut alpha = -Score::INFINITY;
        for (index, &step) in moves.iter().enumerate() {
            let child = root.child(&self.game, step);
            let score = -self.score(child, depth - 1, -Score::INFINITY, -alpha)?;
            if score > alpha {
                alpha = score;
                *best = Some(BestRootMove { index, score });
            }
        }
        Ok(())
    }

    /// A node's score: exact inside the window, and a bound outside.
    #[inline(always)]
    fn score(
        &mut self,
        node: Node<W>,
        depth: u32,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Halt> {
        match self.context.leaf_score(&self.game, node, depth)? {
            Some(score) => Ok(score),
            None if depth == 0 || !self.context.only_steps(&self.game, &node) => {
                self.listed_node(node, depth, alpha, beta)
            }
            None if depth == 1 => self.frontier_node(node, alpha, beta),
            None => self.inner_node(node, depth, alpha, beta),
        }
    }

    /// A node with captures, or with more moves than the width. Few are left to put in order.
    #[inline(never)]
    fn listed_node(
        &mut self,
        node: Node<W>,
        depth: u32,
        mut alpha: Score,
        beta: Score,
    ) -> Result<Score, Halt> {
        let moves = self.context.moves_to_search(&self.game, node, depth)?;
        for place in moves.clone() {
            let child = node.child(&self.game, self.context.moves[place]);
            alpha = alpha.max(-self.score(child, depth.saturating_sub(1), -beta, -alpha)?);
            if alpha >= beta {
                self.context.cutoffs += 1;
                break;
            }
        }
        self.context.moves.truncate(moves.start);
        Ok(alpha)
    }

    /// [`Self::try_steps`] one ply above the leaves, where a constant depth saves several tests.
    #[inline(never)]
    fn frontier_node(&mut self, node: Node<W>, alpha: Score, beta: Score) -> Result<Score, Halt> {
        self.try_steps(node, 1, alpha, beta)
    }

    #[inline(never)]
    fn inner_node(
        &mut self,
        node: Node<W>,
        depth: u32,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Halt> {
        self.try_steps(node, depth, alpha, beta)
    }

    /// Searches a node whose moves are all plain steps, which need not be listed.
    #[inline(always)]
    fn try_steps(
        &mut self,
        node: Node<W>,
        depth: u32,
        mut alpha: Score,
        beta: Score,
    ) -> Result<Score, Halt> {
        let killer = self.killers[depth as usize];
        if let Some(step) = killer.filter(|&step| self.game.has_step(&node.board, step)) {
            let child = node.child(&self.game, step);
            alpha = alpha.max(-self.score(child, depth - 1, -beta, -alpha)?);
            if alpha >= beta {
                self.context.cutoffs += 1;
                return Ok(alpha);
            }
        }
        for step in self.game.steps(&node.board).filter(|&step| Some(step) != killer) {
            let score = -self.score(node.child(&self.game, step), depth - 1, -beta, -alpha)?;
            if score > alpha {
                (alpha, self.killers[depth as usize]) = (score, Some(step));
                if alpha >= beta {
                    self.context.cutoffs += 1;
                    break;
                }
            }
        }
        Ok(alpha)
    }
}
