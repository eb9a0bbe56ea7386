//! Principal variation search with a transposition table. Every score is the mover's.
//!
//! Nodes are passed by value. The optimiser can then keep a child in registers, and work out its
//! captures once for all the questions that are asked of it.

use std::ops::Range;

use super::budget::Halt;
use super::context::{Node, SearchContext};
use super::ordering::{HistoryTable, MoveKey};
use super::probcut::{Margins, PieceValueMeter, Prediction};
use super::reductions::Reductions;
use super::transposition::{Bound, TableEntry, TranspositionTable};
use super::{Limits, Score};
use crate::board::Word;
use crate::games::{BitboardGame, Step};

/// What the fast search carries from one depth, and one move, to the next.
pub struct SearchMemory {
    table: TranspositionTable,
    history: HistoryTable,
    piece_value: PieceValueMeter,
    /// Part of every key, so that raising it empties the table without touching its memory.
    epoch: u64,
    /// Whether the present search must give minimax's value at the same depth.
    exact: bool,
}

impl SearchMemory {
    pub fn new(limits: &Limits) -> Self {
        Self {
            table: TranspositionTable::for_limits(limits),
            history: HistoryTable::new(),
            piece_value: PieceValueMeter::default(),
            epoch: 0,
            exact: true,
        }
    }

    /// Starts a search. An exact one empties the table, since the stored scores take no account of
    /// the positions that the game has passed through since.
    pub fn begin(&mut self, exact: bool) {
        self.table.next_generation();
        self.epoch += u64::from(exact);
        self.exact = exact;
        self.piece_value = PieceValueMeter::default();
    }
}

/// The best of the root's moves so far.
#[derive(Clone, Copy)]
pub struct BestRootMove {
    pub index: usize,
    pub score: Score,
}

pub struct PvSearch<'a, G: BitboardGame> {
    game: G,
    context: &'a mut SearchContext<G::Word>,
    memory: &'a mut SearchMemory,
    /// Whether the value must be minimax's at the same depth.
    exact: bool,
    reductions: Option<Reductions>,
    margins: Option<Margins>,
    ply_matters: bool,
}

impl<'a, W: Word, G: BitboardGame<Word = W>> PvSearch<'a, G> {
    pub fn new(game: G, context: &'a mut SearchContext<W>, memory: &'a mut SearchMemory) -> Self {
        let ply_matters = context.evaluator.reads_ply() || context.endings.count_at != u32::MAX;
        let (exact, margins) = (memory.exact, memory.piece_value.margins(context.budget.nodes()));
        Self { game, exact, context, memory, reductions: None, margins, ply_matters }
    }

    /// Searches the root's moves, `first` first, updating `best` as better ones are proved.
    /// Of equal moves the earliest wins, as it does in minimax.
    pub fn search(
        &mut self,
        root: &Node<W>,
        moves: &[Step<W>],
        first: usize,
        depth: u32,
        best: &mut Option<BestRootMove>,
    ) -> Result<(), Halt> {
        self.context.budget.enter_node()?;
        self.reductions = (!self.exact).then(|| Reductions::new(&root.board));
        for index in [first].into_iter().chain((0..moves.len()).filter(|&index| index != first)) {
            let child = root.child(&self.game, moves[index]);
            let alpha = match *best {
                None => -Score::INFINITY,
                Some(best) if index < best.index => best.score.previous(),
                Some(best) => best.score,
            };
            if best.is_some() && self.test_move(child, depth - 1, alpha)? <= alpha {
                continue;
            }
            let score = self.full_window(child, depth - 1, alpha, Score::INFINITY)?;
            if score > alpha {
                *best = Some(BestRootMove { index, score });
                self.context.extend_line(0, moves[index]);
            }
        }
        if let Some(best) = best {
            self.memory.piece_value.set_root(best.score);
        }
        Ok(())
    }

    /// A child's score as its parent sees it: exact inside the window, and a bound outside.
    #[inline(always)]
    fn full_window(
        &mut self,
        child: Node<W>,
        depth: u32,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Halt> {
        self.context.clear_line(child.height);
        match self.context.leaf_score(&self.game, child, depth)? {
            Some(score) => Ok(-score),
            None => Ok(-self.pv_node(child, depth, -beta, -alpha)?),
        }
    }

    /// Finds only whether a child, as its parent sees it, scores above `alpha`.
    #[inline(always)]
    fn null_window(&mut self, child: Node<W>, depth: u32, alpha: Score) -> Result<Score, Halt> {
        if let Some(score) = self.context.leaf_score(&self.game, child, depth)? {
            return Ok(-score);
        }
        let beta = -alpha;
        Ok(-match depth {
            0 => self.quiescence_node(child, beta)?,
            1 if self.context.only_steps(&self.game, &child) => self.frontier_node(child, beta)?,
            1 => self.try_moves(child, 1, beta, MoveKey::default())?.0,
            _ => self.scout(child, depth, beta)?,
        })
    }

    /// [`Self::null_window`], where that is called too seldom to be worth inlining.
    #[inline(never)]
    fn test_move(&mut self, child: Node<W>, depth: u32, alpha: Score) -> Result<Score, Halt> {
        self.null_window(child, depth, alpha)
    }

    /// Searches a node of the principal variation. Table cutoffs would shorten the line, so the
    /// table only orders the moves.
    #[inline(never)]
    fn pv_node(
        &mut self,
        node: Node<W>,
        depth: u32,
        mut alpha: Score,
        beta: Score,
    ) -> Result<Score, Halt> {
        let key = self.key(&node, depth);
        let mut hint =
            self.memory.table.find(key, depth).map_or_else(MoveKey::default, |entry| entry.best);
        let moves = self.context.moves_to_search(&self.game, node, depth)?;
        let (mut best, mut bound) = (-Score::INFINITY, Bound::AtMost);
        let below = depth.saturating_sub(1);
        for place in moves.clone() {
            let step = self.pick(place..moves.end, hint);
            let child = node.child(&self.game, step);
            let mut score = Score::INFINITY;
            if place > moves.start && below > 0 {
                score = self.test_move(child, below, alpha)?;
            }
            if score > alpha {
                score = self.full_window(child, below, alpha, beta)?;
            }
            best = best.max(score);
            if score > alpha {
                (alpha, hint, bound) = (score, MoveKey::of(&step), Bound::Exact);
                self.context.extend_line(node.height, step);
            }
            if score >= beta {
                bound = Bound::AtLeast;
                self.reward_cutoff(step, moves.start..place, depth);
                break;
            }
        }
        self.context.moves.truncate(moves.start);
        self.store(key, &node, TableEntry { score: best, bound, depth, best: hint });
        Ok(best)
    }

    /// Finds only whether a node's score reaches `beta`, and returns a bound that shows it.
    /// Nearer the leaves than two plies, searching again is cheaper than a look-up in the table.
    fn scout(&mut self, node: Node<W>, depth: u32, beta: Score) -> Result<Score, Halt> {
        // Mate distance pruning: no win or loss from here is sooner than the next ply.
        let soonest = Score::winning_in(node.height + 1);
        if soonest < beta || -soonest >= beta {
            return Ok(beta.clamp(-soonest, soonest));
        }
        let key = self.key(&node, depth);
        let entry = self.memory.table.find(key, depth);
        if let Some(score) = entry.and_then(|entry| self.table_cutoff(entry, &node, depth, beta)) {
            return Ok(score);
        }
        let mut hint = entry.map_or_else(MoveKey::default, |entry| entry.best);
        if let Some(Prediction { bound, reaches }) = self.predict(&node, depth, beta)? {
            let (score, best) = match Prediction::shallow_depth(depth) {
                1 if self.context.only_steps(&self.game, &node) => {
                    (self.frontier_node(node, bound)?, hint)
                }
                shallow => self.try_moves(node, shallow, bound, hint)?,
            };
            if (score >= bound) == reaches {
                // A margin is there to be lost to the deeper search, so it is not passed on.
                return Ok(if bound == beta || score.is_decided() { score } else { beta });
            }
            hint = best;
        }
        let (score, best) = self.try_moves(node, depth, beta, hint)?;
        let bound = if score >= beta { Bound::AtLeast } else { Bound::AtMost };
        self.store(key, &node, TableEntry { score, bound, depth, best });
        Ok(score)
    }

    /// ProbCut's prediction for a node with no captures. There is one if the pieces won since the
    /// root and the static evaluation point the same way, or if the evaluation is well above `beta`.
    #[inline(always)]
    fn predict(
        &mut self,
        node: &Node<W>,
        depth: u32,
        beta: Score,
    ) -> Result<Option<Prediction>, Halt> {
        let Some(reductions) = self.reductions() else { return Ok(None) };
        let swing = reductions.material_swing(&node.board);
        let high = self.margins.and_then(|margins| margins.well_above(beta, depth));
        if (swing == 0 && high.is_none()) || beta.is_decided() || self.game.can_capture(&node.board)
        {
            return Ok(None);
        }
        let score = self.context.evaluate(node)?;
        if swing != 0 {
            self.memory.piece_value.add(self.context.for_mover(node, score), swing.unsigned_abs());
            if (score >= beta) == (swing > 0) {
                return Ok(Some(Prediction { bound: beta, reaches: swing > 0 }));
            }
        }
        Ok(high.filter(|&high| score >= high).map(|bound| Prediction { bound, reaches: true }))
    }

    /// Tries moves until one reaches `beta`. Returns the best score, and that move or `hint`.
    #[inline(never)]
    fn try_moves(
        &mut self,
        node: Node<W>,
        depth: u32,
        beta: Score,
        mut hint: MoveKey,
    ) -> Result<(Score, MoveKey), Halt> {
        let (moves, mut best) =
            (self.context.moves_to_search(&self.game, node, depth)?, -Score::INFINITY);
        for place in moves.clone() {
            // Ordering costs a scan for each move, so near the leaves only the first few get one.
            let step = if place - moves.start < depth as usize {
                self.pick(place..moves.end, hint)
            } else {
                self.context.moves[place]
            };
            let child = node.child(&self.game, step);
            let reduction = self
                .reductions()
                .map_or(0, |_| Reductions::for_late_move(&step, place - moves.start, depth));
            let mut score = self.null_window(child, depth - 1 - reduction, beta.previous())?;
            // A reduced move that reaches beta is searched again at the full depth.
            if reduction > 0 && score >= beta {
                score = self.test_move(child, depth - 1, beta.previous())?;
            }
            best = best.max(score);
            if best >= beta {
                hint = MoveKey::of(&step);
                self.reward_cutoff(step, moves.start..place, depth);
                break;
            }
        }
        self.context.moves.truncate(moves.start);
        Ok((best, hint))
    }

    /// Counts a cutoff by `step`, which came after the moves that `failed`.
    #[inline(always)]
    fn reward_cutoff(&mut self, step: Step<W>, failed: Range<usize>, depth: u32) {
        self.context.cutoffs += 1;
        self.memory.history.reward(&step, &self.context.moves[failed], depth);
    }

    /// Only a game in which material decides is reduced, and the others compile to no test.
    #[inline(always)]
    fn reductions(&self) -> Option<Reductions> {
        self.reductions.filter(|_| const { G::PROPERTIES.material_decides })
    }

    /// A node one ply above the leaves, where listing and ordering cost more than they save.
    #[inline(never)]
    fn frontier_node(&mut self, node: Node<W>, beta: Score) -> Result<Score, Halt> {
        let mut best = -Score::INFINITY;
        for step in self.game.steps(&node.board) {
            best = best.max(self.null_window(node.child(&self.game, step), 0, beta.previous())?);
            if best >= beta {
                self.context.cutoffs += 1;
                break;
            }
        }
        Ok(best)
    }

    /// A node past the depth, whose side must capture. Its few moves are not worth ordering.
    #[inline(never)]
    fn quiescence_node(&mut self, node: Node<W>, beta: Score) -> Result<Score, Halt> {
        let (moves, mut best) =
            (self.context.moves_to_search(&self.game, node, 0)?, -Score::INFINITY);
        for place in moves.clone() {
            let child = node.child(&self.game, self.context.moves[place]);
            best = best.max(self.null_window(child, 0, beta.previous())?);
            if best >= beta {
                self.context.cutoffs += 1;
                break;
            }
        }
        self.context.moves.truncate(moves.start);
        Ok(best)
    }

    #[inline(always)]
    fn pick(&mut self, untried: Range<usize>, hint: MoveKey) -> Step<W> {
        self.memory.history.promote_best(&mut self.context.moves[untried], hint)
    }

    /// The table's key, which includes the ply and the quiet count if the score can depend on them.
    #[inline(always)]
    fn key(&self, node: &Node<W>, depth: u32) -> u64 {
        let ply = if self.ply_matters { self.context.root_ply + node.height } else { 0 };
        let quiet =
            if node.quiet + depth >= self.context.endings.quiet_limit { node.quiet + 1 } else { 0 };
        node.board.hash(self.memory.epoch << 42 | u64::from(ply) << 18 | u64::from(quiet))
    }

    /// An entry's score, if it says on which side of `beta` a search of `depth` would fall.
    #[inline(always)]
    fn table_cutoff(
        &self,
        entry: TableEntry,
        node: &Node<W>,
        depth: u32,
        beta: Score,
    ) -> Option<Score> {
        let score = entry.score.sooner(-i64::from(node.height));
        let needed = if score >= beta { Bound::AtLeast } else { Bound::AtMost };
        let deep_enough = entry.depth == depth || (entry.depth > depth && !self.exact);
        // A forced end within the depth is found at every such depth, unless a repetition on
        // another path could draw first.
        let proved = entry.score.is_decided_within(depth)
            && (score > Score::DRAW) == (needed == Bound::AtLeast)
            && !self.game.may_repeat(&node.board);
        let answers = entry.bound == needed || entry.bound == Bound::Exact;
        (answers && (deep_enough || proved)).then_some(score)
    }

    /// Stores an entry, with any forced end counted from its node and not from the root.
    #[inline(always)]
    fn store(&mut self, key: u64, node: &Node<W>, entry: TableEntry) {
        let score = entry.score.sooner(node.height.into());
        self.memory.table.store(key, TableEntry { score, ..entry });
    }
}
