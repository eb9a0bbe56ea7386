//! What every algorithm does at a node: see whether the game is over, evaluate, list the moves.

use std::cmp::{Ordering, Reverse};
use std::ops::Range;
use std::sync::Arc;

use super::budget::{Halt, SearchBudget};
use super::eval_cache::EvalCache;
use super::repetition::{PositionStack, SHORTEST_CYCLE};
use super::transposition::TranspositionTable;
use super::{Evaluator, Failure, Interrupt, Score, SearchSettings};
use crate::board::{Position, Side, Word};
use crate::endgames::{MoveCounter, Oracle};
use crate::rules::{BitboardGame, Bitboards, Playout, Step};

#[derive(Clone, Copy)]
pub struct Node<W> {
    pub board: Bitboards<W>,
    /// Plies below the root.
    pub height: u32,
    /// Plies since the last capture or man's move.
    pub quiet: u32,
}

/// When a game ends though there are moves, with `u32::MAX` for never.
#[derive(Default)]
pub struct Endings {
    /// The height at which pieces are counted.
    pub count_at: u32,
    pub quiet_limit: u32,
    /// How many earlier occurrences of a position make it a draw.
    repeats: u32,
    /// The least quiet count at which either draw is possible.
    draw_from: u32,
}

pub struct SearchContext<G: BitboardGame> {
    pub game: G,
    pub settings: SearchSettings,
    pub evaluator: Box<dyn Evaluator>,
    pub oracle: Option<Arc<Oracle>>,
    pub budget: SearchBudget,
    pub evals: u64,
    pub failure: Option<Failure>,
    pub endings: Endings,
    pub root_side: Side,
    pub root_ply: u32,
    /// The moves of every node on the current path, one list after another.
    pub moves: Vec<Step<G::Word>>,
    stack: PositionStack<G::Word>,
    eval_cache: Option<EvalCache>,
    /// The expected line from each height.
    lines: Vec<Vec<Step<G::Word>>>,
    /// Handed to the evaluator; only the words in use are rewritten.
    leaf: Position,
    rated: Vec<(Score, Step<G::Word>)>,
}

impl<W: Word, G: BitboardGame<Word = W>> SearchContext<G> {
    pub fn new(
        game: G,
        settings: SearchSettings,
        evaluator: Box<dyn Evaluator>,
        oracle: Option<Arc<Oracle>>,
    ) -> Self {
        Self {
            game,
            settings,
            eval_cache: (evaluator.is_costly() && !evaluator.reads_ply()).then(EvalCache::new),
            evaluator,
            oracle,
            budget: SearchBudget::new(None, None, Interrupt::default()),
            evals: 0,
            failure: None,
            endings: Endings::default(),
            root_side: Side::Top,
            root_ply: 0,
            moves: Vec::new(),
            stack: PositionStack::new(),
            lines: Vec::new(),
            leaf: Position::empty(Side::Top),
            rated: Vec::new(),
        }
    }

    /// Starts a search of at most `depth`, in which `repeats` earlier occurrences are a draw.
    pub fn begin(
        &mut self,
        playout: &Playout,
        budget: SearchBudget,
        depth: u32,
        repeats: u32,
    ) -> Node<W> {
        let position = playout.position();
        let quiet_limit = playout.rules().quiet_limit();
        self.endings = Endings {
            count_at: playout.plies_left().unwrap_or(u32::MAX),
            quiet_limit: quiet_limit.unwrap_or(u32::MAX),
            repeats,
            draw_from: quiet_limit.map_or(u32::MAX, |limit| limit.min(repeats * SHORTEST_CYCLE)),
        };
        (self.budget, self.evals, self.failure) = (budget, 0, None);
        (self.root_side, self.root_ply) = (position.turn, playout.plies());
        self.moves.clear();
        // Only captures go beyond the depth, and each takes a piece.
        let heights = (depth + position.occupied().count()) as usize + 2;
        self.stack.begin(playout.repeatable(), heights);
        self.lines.resize(heights.max(self.lines.len()), Vec::new());
        Node { board: Bitboards::new(position), height: 0, quiet: playout.quiet_plies() }
    }

    #[inline(always)]
    pub fn child(&self, node: &Node<W>, step: Step<W>) -> Node<W> {
        Node {
            board: self.game.play(&node.board, step),
            height: node.height + 1,
            quiet: (node.quiet + 1) * u32::from(node.board.is_quiet(step)),
        }
    }

    /// The mover's score, if the game is over at this node.
    #[inline(always)]
    pub fn result(&self, node: &Node<W>) -> Option<Score> {
        if node.height >= self.endings.count_at {
            Some(Self::count_pieces(node.board.mover, node.board.enemy, node.height))
        } else if !self.game.has_move(&node.board) {
            Some(-Score::winning_in(node.height))
        } else {
            (node.quiet >= self.endings.draw_from && self.is_drawn(node)).then_some(Score::DRAW)
        }
    }

    /// Out of line, or the optimiser counts ahead of need at every node.
    #[cold]
    #[inline(never)]
    fn count_pieces(mover: W, enemy: W, height: u32) -> Score {
        match mover.count().cmp(&enemy.count()) {
            Ordering::Greater => Score::winning_in(height),
            Ordering::Less => -Score::winning_in(height),
            Ordering::Equal => Score::DRAW,
        }
    }

    #[inline(always)]
    fn is_drawn(&self, node: &Node<W>) -> bool {
        node.quiet >= self.endings.quiet_limit
            || self.stack.has_occurred(&node.board, node.height, node.quiet, self.endings.repeats)
    }

    /// The mover's score, if the endgame tables prove it. They are asked only where the quiet count
    /// has just restarted, so that the answer cannot depend on the path.
    #[inline(always)]
    pub fn known(&self, node: &Node<W>) -> Option<Score> {
        let oracle = self.oracle.as_ref()?;
        (node.quiet == 0 && node.height > 0).then(|| self.probe(oracle, node.board, node.height))?
    }

    #[inline(never)]
    fn probe(&self, oracle: &Oracle, board: Bitboards<W>, height: u32) -> Option<Score> {
        let count = match (self.endings.count_at, self.endings.quiet_limit) {
            (u32::MAX, limit) => MoveCounter::Quiet { plies: 0, limit },
            (count_at, _) => MoveCounter::PliesLeft(count_at - height),
        };
        let value = oracle.probe(&self.game, &board, count, self.budget.deadline())?;
        Some(Score::from(value).sooner(-i64::from(height)))
    }

    /// Whether quiescence searches on from a node with no depth left.
    #[inline(always)]
    pub fn needs_quiescence(&self, node: &Node<W>) -> bool {
        self.settings.quiescence && self.game.must_capture(&node.board)
    }

    /// The mover's score by the heuristic, which always judges for the root's side.
    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node<W>) -> Result<Score, Halt> {
        self.evals += 1;
        if self.eval_cache.is_some() { self.recall(node) } else { self.ask(node) }
    }

    #[inline(never)]
    fn recall(&mut self, node: &Node<W>) -> Result<Score, Halt> {
        let key = TranspositionTable::key(&node.board, 0);
        if let Some(&mut (known, score)) =
            self.eval_cache.as_mut().map(|eval_cache| eval_cache.slot(key))
            && known == key
        {
            return Ok(score);
        }
        let score = self.ask(node)?;
        self.eval_cache.iter_mut().for_each(|eval_cache| *eval_cache.slot(key) = (key, score));
        Ok(score)
    }

    #[inline(always)]
    fn ask(&mut self, node: &Node<W>) -> Result<Score, Halt> {
        node.board.store(&mut self.leaf);
        match self.evaluator.evaluate(&self.leaf, self.root_ply + node.height) {
            Ok(value) => Ok(self.for_mover(node, Score::from_value(value))),
            Err(failure) => Err(self.fail(failure)),
        }
    }

    /// Turns the root side's score into the mover's, or back.
    #[inline(always)]
    pub fn for_mover(&self, node: &Node<W>, score: Score) -> Score {
        std::hint::select_unpredictable(node.board.turn == self.root_side, score, -score)
    }

    #[cold]
    fn fail(&mut self, failure: Failure) -> Halt {
        self.failure = Some(failure);
        Halt
    }

    /// Makes a node part of the current path, before its children are searched.
    #[inline(always)]
    pub fn pass_through(&mut self, node: &Node<W>) {
        self.stack.pass_through(node.height, &node.board);
    }

    /// Passes through a node, and pushes its moves in no particular order.
    #[inline(always)]
    pub fn push_moves(&mut self, node: &Node<W>) -> Range<usize> {
        self.pass_through(node);
        let start = self.moves.len();
        self.game.generate(&node.board, &mut self.moves);
        start..self.moves.len()
    }

    /// Puts the moves just pushed in their static order, and returns those that the width keeps.
    pub fn rank_moves(&mut self, node: &Node<W>, all: Range<usize>) -> Result<Range<usize>, Halt> {
        self.moves[all.clone()].sort_by_key(|&step| self.game.rank(&node.board, step));
        let Some(width) = self.settings.width.filter(|&width| width < all.len()) else {
            return Ok(all);
        };
        if self.evaluator.rates_moves() {
            self.sort_by_rating(node, all.clone())?;
        }
        Ok(all.start..all.start + width)
    }

    fn sort_by_rating(&mut self, node: &Node<W>, all: Range<usize>) -> Result<(), Halt> {
        node.board.store(&mut self.leaf);
        self.rated.clear();
        for place in all.clone() {
            self.budget.poll_clock()?;
            let step = self.moves[place];
            match self.evaluator.rate_move(&self.leaf, self.root_ply + node.height, step.widen()) {
                Ok(rating) => self.rated.push((Score::from_value(rating), step)),
                Err(failure) => return Err(self.fail(failure)),
            }
        }
        self.rated.sort_by_key(|&(rating, _)| Reverse(rating));
        self.moves.splice(all, self.rated.iter().map(|&(_, step)| step));
        Ok(())
    }

    pub fn line(&self, height: u32) -> &[Step<W>] {
        &self.lines[height as usize]
    }

    #[inline(always)]
    pub fn clear_line(&mut self, height: u32) {
        self.lines[height as usize].clear();
    }

    /// Makes the line from `height` be `step`, then the line just found below it.
    pub fn extend_line(&mut self, height: u32, step: Step<W>) {
        if let [line, below, ..] = &mut self.lines[height as usize..] {
            line.clear();
            line.push(step);
            line.extend_from_slice(below);
        }
    }
}
