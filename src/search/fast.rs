//! Principal variation search with a transposition table. Every score is the mover's.

use std::cmp::Ordering;
use std::ops::Range;

use super::budget::Halt;
use super::ordering::{History, Tag};
use super::reductions::Reductions;
use super::table::{Bound, Entry, Table};
use super::walk::{Node, Walk};
use super::{Limits, Score};
use crate::board::Word;
use crate::rules::{Game, Step};

/// Nearer the leaves than this, searching again is cheaper than the table.
const TABLE_DEPTH: u32 = 2;

/// What the fast search carries from one depth, and one move, to the next.
pub struct Memory {
    table: Table,
    history: History,
    /// Changes every key, and so empties the table.
    epoch: u64,
}

impl Memory {
    pub fn new(limits: &Limits) -> Self {
        Self { table: Table::for_limits(limits), history: History::new(), epoch: 0 }
    }

    /// Scores from earlier moves did not see the latest repetitions, so an exact search forgets.
    pub fn begin(&mut self, exact: bool) {
        self.table.grow_older();
        self.epoch += u64::from(exact);
    }
}

/// The best of the root's moves so far.
#[derive(Clone, Copy)]
pub struct Choice {
    pub index: usize,
    pub score: Score,
}

pub struct Fast<'a, G: Game> {
    walk: &'a mut Walk<G>,
    memory: &'a mut Memory,
    /// Whether the value must be minimax's at the same depth.
    exact: bool,
    reductions: Option<Reductions>,
    ply_matters: bool,
}

impl<'a, W: Word, G: Game<Word = W>> Fast<'a, G> {
    pub fn new(walk: &'a mut Walk<G>, memory: &'a mut Memory, exact: bool) -> Self {
        let ply_matters = walk.evaluator.reads_ply() || walk.endings.count_at != u32::MAX;
        Self { walk, memory, exact, reductions: None, ply_matters }
    }

    /// Searches the root's moves, `first` first, updating `best` as better ones are proved.
    /// Of equal moves the earliest wins, as it does in minimax.
    pub fn search(
        &mut self,
        root: &Node<W>,
        moves: &[Step<W>],
        first: usize,
        depth: u32,
        best: &mut Option<Choice>,
    ) -> Result<(), Halt> {
        self.walk.budget.enter_node()?;
        self.reductions =
            (G::MATERIAL_DECIDES && !self.exact).then(|| Reductions::new(&root.board));
        for index in [first].into_iter().chain((0..moves.len()).filter(|&index| index != first)) {
            let child = self.walk.child(root, moves[index]);
            let alpha = match *best {
                None => -Score::INFINITY,
                Some(best) if index < best.index => best.score.previous(),
                Some(best) => best.score,
            };
            if best.is_some() && self.probe(&child, depth - 1, alpha)? <= alpha {
                continue;
            }
            let score = self.open(&child, depth - 1, alpha, Score::INFINITY)?;
            if score > alpha {
                *best = Some(Choice { index, score });
                self.walk.extend_line(0, moves[index]);
            }
        }
        Ok(())
    }

    /// The parent's score for a child, if within the window; else a bound on it.
    fn open(
        &mut self,
        child: &Node<W>,
        depth: u32,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Halt> {
        self.walk.clear_line(child.height);
        match self.settle(child, depth)? {
            Some(score) => Ok(-score),
            None => Ok(-self.principal(child, depth, -beta, -alpha)?),
        }
    }

    /// A bound that tells whether the parent's score for a child is above `alpha`.
    #[inline(always)]
    fn probe(&mut self, child: &Node<W>, depth: u32, alpha: Score) -> Result<Score, Halt> {
        Ok(-match self.settle(child, depth)? {
            Some(score) => score,
            None if depth == 1 && self.only_steps(child) => self.try_last_steps(child, -alpha)?,
            None => self.scout(child, depth, -alpha)?,
        })
    }

    /// Enters a node, and scores it if it is a leaf.
    #[inline(always)]
    fn settle(&mut self, node: &Node<W>, depth: u32) -> Result<Option<Score>, Halt> {
        self.walk.budget.enter_node()?;
        match self.walk.result(node) {
            None if depth == 0 && !self.walk.plays_on(node) => self.walk.evaluate(node).map(Some),
            result => Ok(result),
        }
    }

    /// Searches a node of the expected line. The table only orders here, so the line is whole.
    fn principal(
        &mut self,
        node: &Node<W>,
        depth: u32,
        mut alpha: Score,
        beta: Score,
    ) -> Result<Score, Halt> {
        let key = self.key(node, depth);
        let mut hint =
            self.memory.table.find(key, depth).map_or_else(Tag::default, |entry| entry.best);
        let (moves, mut best, mut bound) =
            (self.list_moves(node)?, -Score::INFINITY, Bound::AtMost);
        let below = depth.saturating_sub(1);
        for place in moves.clone() {
            let step = self.pick(place..moves.end, hint);
            let child = self.walk.child(node, step);
            let mut score = Score::INFINITY;
            if place > moves.start && below > 0 {
                score = self.probe(&child, below, alpha)?;
            }
            if score > alpha {
                score = self.open(&child, below, alpha, beta)?;
            }
            best = best.max(score);
            if score > alpha {
                (alpha, hint, bound) = (score, Tag::of(&step), Bound::Exact);
                self.walk.extend_line(node.height, step);
            }
            if score >= beta {
                bound = Bound::AtLeast;
                self.memory.history.reward(&self.walk.moves[moves.start..=place], depth);
                break;
            }
        }
        self.walk.moves.truncate(moves.start);
        self.remember(key, node, Entry { score: best, bound, depth, best: hint });
        Ok(best)
    }

    /// A bound that tells whether a node's score reaches `beta`.
    fn scout(&mut self, node: &Node<W>, depth: u32, beta: Score) -> Result<Score, Halt> {
        if depth < TABLE_DEPTH {
            return Ok(self.try_moves(node, depth, beta, Tag::default())?.0);
        }
        // The game goes on for at least one more ply, which may be too late already.
        let soonest = Score::winning_in(node.height + 1);
        if soonest < beta || -soonest >= beta {
            return Ok(beta.clamp(-soonest, soonest));
        }
        let key = self.key(node, depth);
        let entry = self.memory.table.find(key, depth);
        if let Some(score) = entry.and_then(|entry| self.answer(entry, node, depth, beta)) {
            return Ok(score);
        }
        let mut hint = entry.map_or_else(Tag::default, |entry| entry.best);
        if let Some(reaches_beta) = self.foregone_conclusion(node, beta)? {
            let (score, best) = self.glance(node, Reductions::lopsided_depth(depth), beta, hint)?;
            if (score >= beta) == reaches_beta {
                return Ok(score);
            }
            hint = best;
        }
        let (score, best) = self.try_moves(node, depth, beta, hint)?;
        let bound = if score >= beta { Bound::AtLeast } else { Bound::AtMost };
        self.remember(key, node, Entry { score, bound, depth, best });
        Ok(score)
    }

    /// Whether a calm node reaches `beta`, if the pieces won since the root and the script agree.
    #[inline(always)]
    fn foregone_conclusion(&mut self, node: &Node<W>, beta: Score) -> Result<Option<bool>, Halt> {
        let fortune = self.reductions.map_or(Ordering::Equal, |cuts| cuts.fortune(&node.board));
        if fortune.is_eq() || beta.is_decided() || !self.walk.game.jumpers(&node.board).is_empty() {
            return Ok(None);
        }
        let reaches_beta = self.walk.evaluate(node)? >= beta;
        Ok((reaches_beta == fortune.is_gt()).then_some(reaches_beta))
    }

    /// A shallow search of a node that has no jumpers.
    fn glance(
        &mut self,
        node: &Node<W>,
        depth: u32,
        beta: Score,
        hint: Tag,
    ) -> Result<(Score, Tag), Halt> {
        if depth == 1 && self.only_steps(node) {
            return Ok((self.try_last_steps(node, beta)?, hint));
        }
        self.try_moves(node, depth, beta, hint)
    }

    /// Tries moves until one reaches `beta`. Returns the best score, and that move or `hint`.
    #[inline(always)]
    fn try_moves(
        &mut self,
        node: &Node<W>,
        depth: u32,
        beta: Score,
        mut hint: Tag,
    ) -> Result<(Score, Tag), Halt> {
        let (moves, mut best) = (self.list_moves(node)?, -Score::INFINITY);
        for place in moves.clone() {
            // Near the leaves, only the first few choices are worth the choosing.
            let step = if place - moves.start < depth as usize && place + 1 < moves.end {
                self.pick(place..moves.end, hint)
            } else {
                self.walk.moves[place]
            };
            let child = self.walk.child(node, step);
            let mut cut = self
                .reductions
                .map_or(0, |_| Reductions::for_late_step(&step, place - moves.start, depth));
            // A move that does well when cut short must prove it at the full depth.
            let score = loop {
                let score = self.probe(&child, depth.saturating_sub(1 + cut), beta.previous())?;
                if cut == 0 || score < beta {
                    break score;
                }
                cut = 0;
            };
            best = best.max(score);
            if best >= beta {
                hint = Tag::of(&step);
                self.memory.history.reward(&self.walk.moves[moves.start..=place], depth);
                break;
            }
        }
        self.walk.moves.truncate(moves.start);
        Ok((best, hint))
    }

    /// Whether the moves to search are simply all the plain steps.
    #[inline(always)]
    fn only_steps(&self, node: &Node<W>) -> bool {
        self.walk.settings.width.is_none() && self.walk.game.jumpers(&node.board).is_empty()
    }

    /// Most nodes are one step from the leaves, where listing and ordering cost more than they save.
    fn try_last_steps(&mut self, node: &Node<W>, beta: Score) -> Result<Score, Halt> {
        self.walk.pass_through(node);
        let mut best = -Score::INFINITY;
        for step in self.walk.game.steps(&node.board) {
            best = best.max(self.probe(&self.walk.child(node, step), 0, beta.previous())?);
            if best >= beta {
                break;
            }
        }
        Ok(best)
    }

    #[inline(always)]
    fn list_moves(&mut self, node: &Node<W>) -> Result<Range<usize>, Halt> {
        let all = self.walk.push_moves(node);
        match self.walk.settings.width {
            Some(width) if width < all.len() => self.walk.rank_moves(node, all),
            _ => Ok(all),
        }
    }

    #[inline(always)]
    fn pick(&mut self, untried: Range<usize>, hint: Tag) -> Step<W> {
        let untried = &mut self.walk.moves[untried];
        self.memory.history.promote_best(untried, hint);
        untried[0]
    }

    /// Covers the ply and the quiet count wherever the score can depend on them.
    #[inline(always)]
    fn key(&self, node: &Node<W>, depth: u32) -> u64 {
        let ply = if self.ply_matters { self.walk.root_ply + node.height } else { 0 };
        let quiet =
            if node.quiet + depth >= self.walk.endings.quiet_limit { node.quiet + 1 } else { 0 };
        Table::key(&node.board, self.memory.epoch << 42 | u64::from(ply) << 18 | u64::from(quiet))
    }

    /// An entry's score, if it says on which side of `beta` a search of `depth` would fall.
    #[inline(always)]
    fn answer(&self, entry: Entry, node: &Node<W>, depth: u32, beta: Score) -> Option<Score> {
        let score = entry.score.sooner(-i64::from(node.height));
        let needed = if score >= beta { Bound::AtLeast } else { Bound::AtMost };
        let deep_enough = entry.depth == depth || (entry.depth > depth && !self.exact);
        // A forced end within the depth is found at every such depth.
        let proved = entry.score.is_decided_within(depth)
            && (score > Score::DRAW) == (needed == Bound::AtLeast)
            && node.board.kings.is_empty();
        let answers = entry.bound == needed || entry.bound == Bound::Exact;
        (answers && (deep_enough || proved)).then_some(score)
    }

    /// Stores an entry, with any forced end counted from its node and not from the root.
    #[inline(always)]
    fn remember(&mut self, key: u64, node: &Node<W>, entry: Entry) {
        let score = entry.score.sooner(node.height.into());
        self.memory.table.store(key, Entry { score, ..entry });
    }
}
