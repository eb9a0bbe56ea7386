//! Principal variation search with a transposition table. Every score is the mover's.
//!
//! Nodes are passed by value. The optimiser can then keep a child in registers, and work out its
//! captures once for all the questions that are asked of it.

use std::ops::Range;

use super::budget::Halt;
use super::context::{Node, SearchContext};
use super::margins::PieceValueMeter;
use super::ordering::{HistoryTable, MoveKey};
use super::pruning::{Prediction, Pruning, is_plain};
use super::reductions::{DepthsBelow, Reductions};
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
    ply_matters: bool,
}

impl<'a, W: Word, G: BitboardGame<Word = W>> PvSearch<'a, G> {
    pub fn new(game: G, context: &'a mut SearchContext<W>, memory: &'a mut SearchMemory) -> Self {
        let ply_matters = context.evaluator.reads_ply() || context.endings.count_at != u32::MAX;
        Self { game, exact: memory.exact, context, memory, reductions: None, ply_matters }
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
        let margins = self.memory.piece_value.margins(self.context.budget.nodes());
        // No deeper search follows one that reaches the count of pieces, so it must see all of it.
        let is_reduced = !self.exact && depth < self.context.endings.count_at;
        self.reductions = is_reduced.then(|| Reductions::new(&root.board, margins));
        self.context.budget.enter_node()?;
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
            1 if !self.has_margins() => self.search_moves(child, 1, beta, MoveKey::default())?.0,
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
        for place in moves.clone() {
            let step = self.pick(place..moves.end, hint);
            let below = if depth > 0 { self.depths_below(&node, &step, 0, depth).full } else { 0 };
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
    /// One ply above the leaves it pays only with margins, which may save the whole search.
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
        let (mut hint, mut ceiling) = (entry.map_or_else(MoveKey::default, |it| it.best), None);
        match self.pruning(&node, depth, beta)? {
            Pruning::None => {}
            Pruning::Stand(score) => return Ok(score),
            Pruning::SkipPlainSteps(score) => ceiling = Some(score),
            Pruning::ProbCut(prediction) => {
                let (shallow, bound) = (Prediction::shallow_depth(depth), prediction.bound(beta));
                let (score, best) = self.search_moves(node, shallow, bound, hint)?;
                if let Some(score) = prediction.confirmed(score, beta) {
                    return Ok(score);
                }
                hint = best;
            }
        }
        let (score, best) = self.try_moves(node, depth, beta, hint, ceiling)?;
        let bound = if score >= beta { Bound::AtLeast } else { Bound::AtMost };
        self.store(key, &node, TableEntry { score, bound, depth, best });
        Ok(score)
    }

    #[inline(always)]
    fn pruning(&mut self, node: &Node<W>, depth: u32, beta: Score) -> Result<Pruning, Halt> {
        let Some(reductions) = self.reductions() else { return Ok(Pruning::None) };
        let state = (&mut *self.context, &mut self.memory.piece_value);
        Pruning::choose(&self.game, state, reductions, node, depth, beta)
    }

    /// As [`Self::try_moves`], by [`Self::frontier_node`] where that is quicker.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: Node<W>,
        depth: u32,
        beta: Score,
        hint: MoveKey,
    ) -> Result<(Score, MoveKey), Halt> {
        if depth == 1 && !self.has_margins() && self.context.only_steps(&self.game, &node) {
            Ok((self.frontier_node(node, beta)?, hint))
        } else {
            self.try_moves(node, depth, beta, hint, None)
        }
    }

    /// Tries moves until one reaches `beta`. Returns the best score, and that move or `hint`.
    /// A `ceiling` stands for the score of every plain step.
    #[inline(never)]
    fn try_moves(
        &mut self,
        node: Node<W>,
        depth: u32,
        beta: Score,
        mut hint: MoveKey,
        ceiling: Option<Score>,
    ) -> Result<(Score, MoveKey), Halt> {
        let (moves, mut best) =
            (self.context.moves_to_search(&self.game, node, depth)?, -Score::INFINITY);
        for place in moves.clone() {
            let tried = place - moves.start;
            // Ordering costs a scan for each move, so near the leaves only the first few get one.
            let step = if tried < depth as usize {
                self.pick(place..moves.end, hint)
            } else {
                self.context.moves[place]
            };
            let child = node.child(&self.game, step);
            if let Some(ceiling) = ceiling.filter(|_| is_plain(&self.game, &node, &child)) {
                best = best.max(ceiling);
                continue;
            }
            let DepthsBelow { full, reduced } = self.depths_below(&node, &step, tried, depth);
            let mut score = self.null_window(child, reduced, beta.previous())?;
            // A reduced move that reaches beta is searched again at the full depth.
            if reduced < full && score >= beta {
                score = self.test_move(child, full, beta.previous())?;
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

    #[inline(always)]
    fn depths_below(
        &self,
        node: &Node<W>,
        step: &Step<W>,
        tried: usize,
        depth: u32,
    ) -> DepthsBelow {
        match self.reductions() {
            Some(reductions) => reductions.depths_below(&node.board, step, tried, depth),
            None => DepthsBelow::exactly(depth - 1),
        }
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

    #[inline(always)]
    fn has_margins(&self) -> bool {
        self.reductions().is_some_and(|reductions| reductions.margins.is_some())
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
        // A reduced search must not answer for the full one that reaches the count of pieces.
        let depth = match self.reductions() {
            Some(_) => entry.depth.min(self.context.endings.count_at - node.height - 1),
            None => entry.depth,
        };
        self.memory.table.store(key, TableEntry { score, depth, ..entry });
    }
}
