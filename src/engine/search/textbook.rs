//! Minimax and alpha-beta, as a textbook writes them. Every score is the root player's.

use std::ops::Range;

use super::budget::Halt;
use super::trace::{Comparison, Role, Trace, Window};
use super::walk::{Node, Walk};
use super::{Algorithm, Score};
use crate::board::{Squares, Word};
use crate::rules::{Game, Step};

pub struct Textbook<'a, G: Game> {
    pub walk: &'a mut Walk<G>,
    pub trace: Option<&'a mut Trace>,
    /// The root's moves, which are listed once for all depths, and how many the width keeps.
    pub root_moves: &'a [Step<G::Word>],
    pub root_kept: usize,
}

impl<W: Word, G: Game<Word = W>> Textbook<'_, G> {
    pub fn search(&mut self, root: &Node<W>, depth: u32) -> Result<Score, Halt> {
        self.value(root, depth, Window { alpha: -Score::INFINITY, beta: Score::INFINITY })
    }

    fn value(&mut self, node: &Node<W>, depth: u32, window: Window) -> Result<Score, Halt> {
        self.walk.budget.enter_node()?;
        self.walk.clear_line(node.height);
        let (role, shown) = (self.role(node), self.prunes().then_some(window));
        self.note(|trace, _| trace.enter(node.height, role, shown, &node.board.position()));

        let value = if let Some(result) = self.walk.result(node) {
            self.note(|trace, _| trace.remark(node.height, "the game is over"));
            self.walk.for_mover(node, result)
        } else if let Some(known) = self.walk.known(node) {
            self.note(|trace, _| trace.remark(node.height, "known from the endgame tables"));
            self.walk.for_mover(node, known)
        } else if depth == 0 && !self.walk.needs_quiescence(node) {
            let evaluated = self.walk.evaluate(node);
            self.note_log(node);
            self.note(|trace, _| trace.remark(node.height, "depth reached: evaluated"));
            self.walk.for_mover(node, evaluated?)
        } else {
            if depth == 0 {
                self.note(|trace, _| trace.remark(node.height, "depth reached, but must capture"));
            }
            self.best_child(node, depth, window)?
        };

        self.note(|trace, walk| {
            trace.leave(
                node.height,
                value,
                &widened(walk.line(node.height)),
                &node.board.position(),
            );
        });
        Ok(value)
    }

    fn best_child(
        &mut self,
        node: &Node<W>,
        depth: u32,
        mut window: Window,
    ) -> Result<Score, Halt> {
        let role = self.role(node);
        let moves = self.list_moves(node)?;
        let mut best = None;
        for (index, place) in moves.clone().enumerate() {
            let step = self.walk.moves[place];
            self.note(|trace, _| trace.try_move(node.height, index));
            let child = self.walk.child(node, step);
            let value = self.value(&child, depth.saturating_sub(1), window)?;

            let improves = best.is_none_or(|best| role.prefers(value, best));
            let comparison = Comparison { value, best, improves };
            self.note(|trace, _| trace.compare(node.height, index, comparison));
            if improves {
                best = Some(value);
                self.walk.extend_line(node.height, step);
            }
            match role {
                Role::Max => window.alpha = window.alpha.max(value),
                Role::Min => window.beta = window.beta.min(value),
            }
            if self.prunes() && window.alpha >= window.beta {
                self.note(|trace, _| trace.cutoff(node.height, role, window, index));
                break;
            }
        }
        self.walk.moves.truncate(moves.start);
        Ok(best.expect("an unfinished game has a move"))
    }

    fn list_moves(&mut self, node: &Node<W>) -> Result<Range<usize>, Halt> {
        let kept = if node.height == 0 {
            let start = self.walk.moves.len();
            self.walk.moves.extend(self.root_moves);
            start..start + self.root_kept
        } else {
            let all = self.walk.push_moves(node);
            self.walk.rank_moves(node, all)?
        };
        self.note_log(node);
        self.note(|trace, walk| {
            let all = widened(&walk.moves[kept.start..]);
            trace.list(node.height, &node.board.position(), &all, kept.len());
        });
        Ok(kept)
    }

    fn role(&self, node: &Node<W>) -> Role {
        if node.board.turn == self.walk.root_side { Role::Max } else { Role::Min }
    }

    fn prunes(&self) -> bool {
        self.walk.settings.algorithm != Algorithm::Minimax
    }

    #[inline(always)]
    fn note(&mut self, write: impl FnOnce(&mut Trace, &Walk<G>)) {
        if let Some(trace) = self.trace.as_mut().filter(|trace| trace.is_open()) {
            write(trace, self.walk);
        }
    }

    fn note_log(&mut self, node: &Node<W>) {
        if let Some(trace) = &mut self.trace {
            trace.log(node.height, &self.walk.evaluator.take_log());
        }
    }
}

fn widened<W: Word>(steps: &[Step<W>]) -> Vec<Step<Squares>> {
    steps.iter().map(|step| step.widen()).collect()
}
