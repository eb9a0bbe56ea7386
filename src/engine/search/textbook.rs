//! Minimax and alpha-beta, as a textbook writes them. Every score is the root player's.

use std::ops::Range;

use super::budget::Halt;
use super::context::{Node, SearchContext};
use super::trace::{Comparison, Role, Trace, Window};
use super::{Algorithm, Score, TreeRecorder};
use crate::board::{Squares, Word};
use crate::games::{BitboardGame, Step};

pub struct TextbookSearch<'a, G: BitboardGame> {
    pub game: G,
    pub context: &'a mut SearchContext<G::Word>,
    pub trace: Option<&'a mut Trace>,
    pub tree: Option<&'a mut TreeRecorder>,
    /// The root's moves, which are listed once for all depths, and how many the width keeps.
    pub root_moves: &'a [Step<G::Word>],
    pub root_kept: usize,
}

impl<W: Word, G: BitboardGame<Word = W>> TextbookSearch<'_, G> {
    pub fn search(&mut self, root: &Node<W>, depth: u32) -> Result<Score, Halt> {
        self.value(root, depth, Window { alpha: -Score::INFINITY, beta: Score::INFINITY })
    }

    fn value(&mut self, node: &Node<W>, depth: u32, window: Window) -> Result<Score, Halt> {
        self.context.budget.enter_node()?;
        self.context.clear_line(node.height);
        let (role, shown) = (self.role(node), self.prunes().then_some(window));
        self.note(|trace, _| trace.enter(node.height, role, shown, &node.board.position()));
        if let Some(tree) = &mut self.tree {
            tree.enter(node.board.position(), role, window)?;
        }

        let value = if let Some(result) = self.context.result(&self.game, node) {
            self.note(|trace, _| trace.remark(node.height, "the game is over"));
            self.record(|tree, _| tree.end_game());
            self.context.for_mover(node, result)
        } else if let Some(known) = self.context.table_score(&self.game, node) {
            self.note(|trace, _| trace.remark(node.height, "known from the endgame tables"));
            self.context.for_mover(node, known)
        } else if depth == 0 && !self.context.needs_quiescence(&self.game, node) {
            let evaluated = self.context.evaluate(node);
            self.note_log(node);
            self.note(|trace, _| trace.remark(node.height, "depth reached: evaluated"));
            self.context.for_mover(node, evaluated?)
        } else {
            if depth == 0 {
                self.note(|trace, _| trace.remark(node.height, "depth reached, but must capture"));
            }
            self.best_child(node, depth, window)?
        };

        self.note(|trace, context| {
            trace.leave(
                node.height,
                value,
                &widened(context.line(node.height)),
                &node.board.position(),
            );
        });
        self.record(|tree, _| tree.leave(value));
        Ok(value)
    }

    fn best_child(
        &mut self,
        node: &Node<W>,
        depth: u32,
        mut window: Window,
    ) -> Result<Score, Halt> {
        let role = self.role(node);
        self.context.add_to_path::<G>(node, depth);
        let moves = self.list_moves(node)?;
        let mut best = None;
        for (index, place) in moves.clone().enumerate() {
            let step = self.context.moves[place];
            self.note(|trace, _| trace.try_move(node.height, index));
            let child = node.child(&self.game, step);
            let value = self.value(&child, depth.saturating_sub(1), window)?;

            let improves = best.is_none_or(|best| role.prefers(value, best));
            let comparison = Comparison { value, best, improves };
            self.note(|trace, _| trace.compare(node.height, index, comparison));
            if improves {
                best = Some(value);
                self.context.extend_line(node.height, step);
            }
            match role {
                Role::Max => window.alpha = window.alpha.max(value),
                Role::Min => window.beta = window.beta.min(value),
            }
            self.record(|tree, _| tree.compare(index, improves, window));
            if self.prunes() && window.alpha >= window.beta {
                self.context.cutoffs += 1;
                self.note(|trace, _| trace.cutoff(node.height, role, window, index));
                break;
            }
        }
        self.context.moves.truncate(moves.start);
        Ok(best.expect("an unfinished game has a move"))
    }

    fn list_moves(&mut self, node: &Node<W>) -> Result<Range<usize>, Halt> {
        let kept = if node.height == 0 {
            let start = self.context.moves.len();
            self.context.moves.extend(self.root_moves);
            start..start + self.root_kept
        } else {
            let all = self.context.push_moves(&self.game, node);
            self.context.rank_moves(&self.game, *node, all)?
        };
        self.note_log(node);
        self.note(|trace, context| {
            let all = widened(&context.moves[kept.start..]);
            trace.list(node.height, &node.board.position(), &all, kept.len());
        });
        self.record(|tree, context| tree.list(&widened(&context.moves[kept.clone()])));
        Ok(kept)
    }

    fn role(&self, node: &Node<W>) -> Role {
        if node.board.turn == self.context.root_side { Role::Max } else { Role::Min }
    }

    fn prunes(&self) -> bool {
        self.context.settings.algorithm != Algorithm::Minimax
    }

    #[inline(always)]
    fn note(&mut self, write: impl FnOnce(&mut Trace, &SearchContext<W>)) {
        if let Some(trace) = self.trace.as_mut().filter(|trace| trace.is_open()) {
            write(trace, self.context);
        }
    }

    #[inline(always)]
    fn record(&mut self, write: impl FnOnce(&mut TreeRecorder, &SearchContext<W>)) {
        if let Some(tree) = &mut self.tree {
            write(tree, self.context);
        }
    }

    fn note_log(&mut self, node: &Node<W>) {
        if let Some(trace) = &mut self.trace {
            trace.log(node.height, &self.context.evaluator.take_log());
        }
    }
}

fn widened<W: Word>(steps: &[Step<W>]) -> Vec<Step<Squares>> {
    steps.iter().map(|step| step.widen()).collect()
}
