//! Alpha-beta with killer moves, for a search so shallow that the fast search's table, deepening
//! and history cost more than they save. It finds the same move and score, but no line.
//!
//! Every score is the mover's. Nodes are passed by value, as in the fast search.

use super::Score;
use super::budget::Halt;
use super::context::{Node, SearchContext};
use super::fast::BestRootMove;
use super::ordering::MoveKey;
use crate::board::Word;
use crate::games::{BitboardGame, Step};

/// The deepest such search. In a deeper one the fast search's table can hide a repetition, so the
/// two might choose different moves.
pub const SHALLOW_DEPTH: u32 = 4;

pub struct ShallowSearch<'a, G: BitboardGame> {
    game: G,
    context: &'a mut SearchContext<G::Word>,
    /// By the depth left, the move that was last the best. It is tried first.
    killers: [MoveKey; SHALLOW_DEPTH as usize],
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
            None if depth == 1 && self.context.only_steps(&self.game, &node) => {
                self.frontier_node(node, alpha, beta)
            }
            None => self.inner_node(node, depth, alpha, beta),
        }
    }

    #[inline(never)]
    fn inner_node(
        &mut self,
        node: Node<W>,
        depth: u32,
        mut alpha: Score,
        beta: Score,
    ) -> Result<Score, Halt> {
        let moves = self.context.moves_to_search(&self.game, node, depth)?;
        if depth > 1 {
            let (killer, listed) =
                (self.killers[depth as usize], &mut self.context.moves[moves.clone()]);
            if let Some(place) = listed.iter().position(|step| MoveKey::of(step) == killer) {
                listed.swap(0, place);
            }
        }
        for place in moves.clone() {
            let step = self.context.moves[place];
            let child = node.child(&self.game, step);
            let score = -self.score(child, depth.saturating_sub(1), -beta, -alpha)?;
            if score > alpha {
                alpha = score;
                if step.captured.is_empty() {
                    self.killers[depth as usize] = MoveKey::of(&step);
                }
                if alpha >= beta {
                    self.context.cutoffs += 1;
                    break;
                }
            }
        }
        self.context.moves.truncate(moves.start);
        Ok(alpha)
    }

    /// A node one ply above the leaves, whose steps need not be listed.
    #[inline(never)]
    fn frontier_node(
        &mut self,
        node: Node<W>,
        mut alpha: Score,
        beta: Score,
    ) -> Result<Score, Halt> {
        for step in self.game.steps(&node.board) {
            alpha = alpha.max(-self.score(node.child(&self.game, step), 0, -beta, -alpha)?);
            if alpha >= beta {
                self.context.cutoffs += 1;
                break;
            }
        }
        Ok(alpha)
    }
}
