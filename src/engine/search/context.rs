//! What every algorithm does at a node: see whether the game is over, evaluate, list the moves.
//!
//! The context knows only the word that positions are held in, and is given the game where it
//! needs one. So what is not inlined into a search is compiled once for each word, not each game.

use std::ops::Range;
use std::sync::Arc;

use super::budget::{Halt, SearchBudget};
use super::eval_cache::EvalCache;
use super::repetition::{PositionStack, SHORTEST_CYCLE};
use super::{Evaluator, Failure, Interrupt, Score, SearchSettings};
use crate::board::{Position, Side, Word};
use crate::endgames::{MoveCounter, Oracle};
use crate::games::{BitboardGame, Bitboards, Step};
use crate::rules::Playout;

#[derive(Clone, Copy)]
pub struct Node<W> {
    pub board: Bitboards<W>,
    /// Plies below the root.
    pub height: u32,
    /// Plies since the last capture or man's move.
    pub quiet: u32,
}

impl<W: Word> Node<W> {
    #[inline(always)]
    pub fn child(&self, game: &impl BitboardGame<Word = W>, step: Step<W>) -> Self {
        Self {
            board: game.play(&self.board, step),
            height: self.height + 1,
            quiet: (self.quiet + 1) * u32::from(game.is_quiet(&self.board, step)),
        }
    }

    /// The mover's score for a game that ends here.
    #[inline(always)]
    fn final_score(&self, winner: Option<Side>) -> Score {
        match winner {
            Some(winner) if winner == self.board.turn => Score::winning_in(self.height),
            Some(_) => -Score::winning_in(self.height),
            None => Score::DRAW,
        }
    }

    /// Out of line, or the optimiser counts the pieces at every node in case they are needed.
    #[cold]
    #[inline(never)]
    fn score_by_piece_count(self) -> Score {
        self.final_score(self.board.leader())
    }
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

pub struct SearchContext<W> {
    pub settings: SearchSettings,
    pub evaluator: Box<dyn Evaluator>,
    pub oracle: Option<Arc<Oracle>>,
    pub budget: SearchBudget,
    pub evals: u64,
    pub cutoffs: u64,
    /// The fallbacks that were taken from the evaluator while filling the cache.
    fallbacks: u64,
    pub failure: Option<Failure>,
    pub endings: Endings,
    pub root_side: Side,
    pub root_ply: u32,
    /// The moves of every node on the current path, one list after another.
    pub moves: Vec<Step<W>>,
    stack: PositionStack<W>,
    eval_cache: Option<EvalCache>,
    /// The principal variation from each height: the line that best play is expected to take.
    lines: Vec<Vec<Step<W>>>,
    /// The position that the evaluator is given. Only the words in use are rewritten.
    leaf: Position,
    /// The moves being sorted, each after its key.
    keyed: Vec<(i64, Step<W>)>,
}

impl<W: Word> SearchContext<W> {
    pub fn new(
        settings: SearchSettings,
        evaluator: Box<dyn Evaluator>,
        oracle: Option<Arc<Oracle>>,
    ) -> Self {
        Self {
            settings,
            eval_cache: (evaluator.is_costly() && !evaluator.reads_ply())
                .then(|| EvalCache::for_limits(&settings.limits)),
            evaluator,
            oracle,
            budget: SearchBudget::new(None, None, Interrupt::default()),
            evals: 0,
            cutoffs: 0,
            fallbacks: 0,
            failure: None,
            endings: Endings::default(),
            root_side: Side::Top,
            root_ply: 0,
            moves: Vec::new(),
            stack: PositionStack::new(),
            lines: Vec::new(),
            leaf: Position::empty(Side::Top),
            keyed: Vec::new(),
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
        (self.budget, self.evals, self.cutoffs, self.failure) = (budget, 0, 0, None);
        (self.root_side, self.root_ply) = (position.turn, playout.plies());
        self.moves.clear();
        let board = Bitboards::<W>::new(position);
        // Only captures go beyond the depth, and each takes a piece.
        let longest_line = depth + (board.mover | board.enemy).count();
        self.stack.begin(playout.repeatable(), longest_line);
        let heights = longest_line as usize + 2;
        if self.lines.len() < heights {
            self.lines.resize(heights, Vec::new());
        }
        Node { board, height: 0, quiet: playout.quiet_plies() }
    }

    /// As [`Evaluator::take_fallbacks`].
    pub fn take_fallbacks(&mut self) -> u64 {
        std::mem::take(&mut self.fallbacks) + self.evaluator.take_fallbacks()
    }

    /// Enters a node that has `depth` left, and scores it if it is a leaf.
    #[inline(always)]
    pub fn leaf_score(
        &mut self,
        game: &impl BitboardGame<Word = W>,
        node: Node<W>,
        depth: u32,
    ) -> Result<Option<Score>, Halt> {
        self.budget.enter_node()?;
        if let Some(score) = self.result(game, &node) {
            return Ok(Some(score));
        }
        match self.table_score(game, &node) {
            None if depth == 0 && !self.needs_quiescence(game, &node) => {
                self.evaluate(&node).map(Some)
            }
            known => Ok(known),
        }
    }

    /// The mover's score, if the game is over at this node.
    #[inline(always)]
    pub fn result<G: BitboardGame<Word = W>>(&self, game: &G, node: &Node<W>) -> Option<Score> {
        if const { G::PROPERTIES.has_rule_options } && node.height >= self.endings.count_at {
            Some(node.score_by_piece_count())
        } else if !game.has_move(&node.board) {
            Some(node.final_score(game.outcome(&node.board).winner))
        } else if const { G::PROPERTIES.positions_repeat } {
            (node.quiet >= self.endings.draw_from && self.is_drawn(node)).then_some(Score::DRAW)
        } else {
            None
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
    pub fn table_score<G: BitboardGame<Word = W>>(
        &self,
        game: &G,
        node: &Node<W>,
    ) -> Option<Score> {
        if const { G::PROPERTIES.has_endgame_tables } {
            let oracle = self.oracle.as_ref()?;
            (node.quiet == 0 && node.height > 0)
                .then(|| self.probe(game, oracle, node.board, node.height))?
        } else {
            None
        }
    }

    #[inline(never)]
    fn probe(
        &self,
        game: &impl BitboardGame<Word = W>,
        oracle: &Oracle,
        board: Bitboards<W>,
        height: u32,
    ) -> Option<Score> {
        let counter = match (self.endings.count_at, self.endings.quiet_limit) {
            (u32::MAX, limit) => MoveCounter::Quiet { plies: 0, limit },
            (count_at, _) => MoveCounter::PliesLeft(count_at - height),
        };
        let value = oracle.probe(game, &board, counter, self.budget.deadline())?;
        Some(Score::from(value).sooner(-i64::from(height)))
    }

    /// Whether quiescence searches on from a node with no depth left.
    #[inline(always)]
    pub fn needs_quiescence(&self, game: &impl BitboardGame<Word = W>, node: &Node<W>) -> bool {
        self.settings.quiescence && game.must_capture(&node.board)
    }

    /// The mover's score by the heuristic, which always judges for the root's side.
    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node<W>) -> Result<Score, Halt> {
        self.evals += 1;
        if self.eval_cache.is_some() {
            self.evaluate_cached(*node)
        } else {
            self.call_evaluator(node)
        }
    }

    #[inline(never)]
    fn evaluate_cached(&mut self, node: Node<W>) -> Result<Score, Halt> {
        let key = node.board.hash(0);
        if let Some(score) = self.eval_cache.as_ref().and_then(|cache| cache.get(key)) {
            return Ok(score);
        }
        let score = self.call_evaluator(&node)?;
        // A call that failed is not remembered, so that it is counted each time.
        let fallbacks = self.evaluator.take_fallbacks();
        self.fallbacks += fallbacks;
        if let Some(cache) = self.eval_cache.as_mut().filter(|_| fallbacks == 0) {
            cache.insert(key, score);
        }
        Ok(score)
    }

    #[inline(always)]
    fn call_evaluator(&mut self, node: &Node<W>) -> Result<Score, Halt> {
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

    /// Makes a node part of the current path, if it has depth enough for a position below it to
    /// repeat it. Quiescence repeats nothing, since it only captures.
    #[inline(always)]
    pub fn add_to_path<G: BitboardGame>(&mut self, node: &Node<W>, depth: u32) {
        if const { G::PROPERTIES.positions_repeat } && depth >= SHORTEST_CYCLE {
            self.stack.set(node.height, &node.board);
        }
    }

    /// Pushes the moves of a node, in no particular order.
    #[inline(always)]
    pub fn push_moves(
        &mut self,
        game: &impl BitboardGame<Word = W>,
        node: &Node<W>,
    ) -> Range<usize> {
        let start = self.moves.len();
        game.generate(&node.board, &mut self.moves);
        start..self.moves.len()
    }

    /// Adds a node to the path, pushes its moves, and returns those that the width keeps.
    #[inline(always)]
    pub fn moves_to_search<G: BitboardGame<Word = W>>(
        &mut self,
        game: &G,
        node: Node<W>,
        depth: u32,
    ) -> Result<Range<usize>, Halt> {
        self.add_to_path::<G>(&node, depth);
        let all = self.push_moves(game, &node);
        match self.settings.width {
            Some(width) if width < all.len() => self.rank_moves(game, node, all),
            _ => Ok(all),
        }
    }

    /// Whether the moves to search are simply all the plain steps.
    #[inline(always)]
    pub fn only_steps(&self, game: &impl BitboardGame<Word = W>, node: &Node<W>) -> bool {
        self.settings.width.is_none() && !game.can_capture(&node.board)
    }

    /// Puts the moves just pushed in their static order, and returns those that the width keeps.
    pub fn rank_moves(
        &mut self,
        game: &impl BitboardGame<Word = W>,
        node: Node<W>,
        all: Range<usize>,
    ) -> Result<Range<usize>, Halt> {
        let ranked = |&step: &Step<W>| (game.rank(&node.board, step).into(), step);
        self.keyed.clear();
        self.keyed.extend(self.moves[all.clone()].iter().map(ranked));
        self.sort_moves(all.start);
        let Some(width) = self.settings.width.filter(|&width| width < all.len()) else {
            return Ok(all);
        };
        if self.evaluator.rates_moves() {
            self.rate_moves(&node, &|step| node.board.enemy ^ game.play(&node.board, step).mover)?;
            self.sort_moves(all.start);
        }
        Ok(all.start..all.start + width)
    }

    /// Keys the moves being sorted by the evaluator's ratings, so that the highest comes first.
    fn rate_moves(&mut self, node: &Node<W>, victims: &dyn Fn(Step<W>) -> W) -> Result<(), Halt> {
        node.board.store(&mut self.leaf);
        for place in 0..self.keyed.len() {
            self.budget.poll_clock()?;
            let (_, step) = self.keyed[place];
            let rated = Step { captured: victims(step), ..step }.widen();
            match self.evaluator.rate_move(&self.leaf, self.root_ply + node.height, rated) {
                Ok(rating) => self.keyed[place].0 = (-Score::from_value(rating)).to_bits() as i64,
                Err(failure) => return Err(self.fail(failure)),
            }
        }
        Ok(())
    }

    /// Sorts the keyed moves, keeping the order of ties, and writes them back from `start`.
    #[inline(never)]
    fn sort_moves(&mut self, start: usize) {
        self.keyed.sort_by_key(|&(key, _)| key);
        for (place, &(_, step)) in self.moves[start..].iter_mut().zip(&self.keyed) {
            *place = step;
        }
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
