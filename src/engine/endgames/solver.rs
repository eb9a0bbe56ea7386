//! Solves a position exactly, by null-window searches to the end of the game.
//!
//! It serves the games in which no position repeats. Scores are those of [`ScoreBounds`].

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::GameValue;
use crate::board::{Position, Word};
use crate::games::{BitboardGame, Bitboards, GameVisitor, ScoreBounds, Solvable, Step};
use crate::rules::{Move, Rules};

const WIN: i32 = ScoreBounds::WIN;

pub trait Solver: Send + Sync {
    /// Keeps the moves that win soonest, draw, or lose latest, and returns what they are worth.
    fn keep_best(&self, position: &Position, moves: &mut Vec<Move>) -> GameValue;
}

/// A solver with an empty table, if the game has any positions that are quick to solve.
pub fn new_solver(rules: &Rules) -> Option<Arc<dyn Solver>> {
    rules
        .dispatch(NewSolver { table_bits: (3 * rules.geometry().square_count() / 4).clamp(14, 22) })
}

struct NewSolver {
    table_bits: u32,
}

impl GameVisitor for NewSolver {
    type Output = Option<Arc<dyn Solver>>;

    fn visit<G: BitboardGame>(self, game: G) -> Self::Output {
        if const { matches!(G::PROPERTIES.solvable, Solvable::Never) } {
            None
        } else {
            Some(Arc::new(GameSolver { game, table: BoundsTable::new(self.table_bits) }))
        }
    }
}

struct GameSolver<G> {
    game: G,
    table: BoundsTable,
}

/// A position after a move, with a key that is lowest for the likeliest move, and its bounds.
type Child<W> = (i32, Bitboards<W>, ScoreBounds);

impl<W: Word, G: BitboardGame<Word = W>> Solver for GameSolver<G> {
    fn keep_best(&self, position: &Position, moves: &mut Vec<Move>) -> GameValue {
        let (board, mut bounds) = (Bitboards::new(position), ScoreBounds::UNKNOWN);
        let steps: Vec<_> = moves.iter().map(Move::step).collect();
        while bounds.low < bounds.high {
            // First who wins, then whether that can be any sooner.
            let beta = (bounds.low + 1).max(1).min(bounds.high);
            narrow(&mut bounds, self.search_moves(&board, &steps, beta), beta);
        }
        let score = bounds.low;
        moves.retain(|legal| self.search_moves(&board, &[legal.step()], score) >= score);
        let plies = (WIN - score.abs()) as u32;
        match score {
            1.. => GameValue::Win(plies),
            0 => GameValue::Draw,
            ..0 => GameValue::Loss(plies),
        }
    }
}

impl<W: Word, G: BitboardGame<Word = W>> GameSolver<G> {
    /// A bound on the score that shows whether it reaches `beta`, given what is already known.
    fn search(&self, board: &Bitboards<W>, known: ScoreBounds, beta: i32) -> i32 {
        if let Some(score) = settles(known, beta) {
            return score;
        }
        let key = board.hash(0);
        let mut bounds = self.table.get(key).unwrap_or(known);
        if let Some(score) = settles(bounds, beta) {
            return score;
        }
        let mut moves = Vec::with_capacity(16);
        self.game.generate(board, &mut moves);
        let score = self.search_moves(board, &moves, beta);
        narrow(&mut bounds, score, beta);
        self.table.insert(key, bounds);
        score
    }

    #[inline(never)]
    fn search_moves(&self, board: &Bitboards<W>, moves: &[Step<W>], beta: i32) -> i32 {
        let mut children: SmallVec<[Child<W>; 16]> = SmallVec::new();
        for &step in moves {
            let child = self.child(board, step);
            let place = children.partition_point(|earlier| earlier.0 <= child.0);
            children.insert(place, child);
        }
        let mut best = -WIN;
        for (_, child, known) in &children {
            let score = self.search(child, *known, beta_for_child(beta));
            // The other side's win is this side's loss, one ply further off.
            best = best.max(score.signum() - score);
            if best >= beta {
                break;
            }
        }
        best
    }

    #[inline(always)]
    fn child(&self, board: &Bitboards<W>, step: Step<W>) -> Child<W> {
        let child = self.game.play(board, step);
        if !self.game.has_move(&child) {
            let by_winner = |winner| if winner == child.turn { WIN } else { -WIN };
            let score = self.game.outcome(&child).winner.map_or(0, by_winner);
            return (WIN * score, child, ScoreBounds::exactly(score));
        }
        let bounds = self.game.score_bounds(&child);
        let key = match 0.clamp(bounds.low, bounds.high) {
            0 => self.game.promise(&child),
            decided => WIN * decided,
        };
        (key, child, bounds)
    }
}

/// The bound that shows on which side of `beta` a score lies, if either does.
#[inline(always)]
fn settles(bounds: ScoreBounds, beta: i32) -> Option<i32> {
    if bounds.low >= beta { Some(bounds.low) } else { (bounds.high < beta).then_some(bounds.high) }
}

/// Takes in what a search against `beta` returned.
fn narrow(bounds: &mut ScoreBounds, score: i32, beta: i32) {
    if score >= beta { bounds.low = score } else { bounds.high = score }
}

/// A move reaches `beta` if the score after it is below this.
fn beta_for_child(beta: i32) -> i32 {
    match beta {
        1.. => -beta,
        0 => 1,
        ..0 => 2 - beta,
    }
}

/// A transposition table of proven bounds, which all games and threads share. An entry is one
/// atomic word: the low 48 bits of a position's hash, then a byte for each bound. The high bits of
/// the hash choose the entry.
struct BoundsTable(Box<[AtomicU64]>);

impl BoundsTable {
    fn new(bits: u32) -> Self {
        Self((0..1_usize << bits).map(|_| AtomicU64::default()).collect())
    }

    #[inline(always)]
    fn entry(&self, key: u64) -> &AtomicU64 {
        &self.0[(key >> (64 - self.0.len().ilog2())) as usize]
    }

    #[inline(always)]
    fn get(&self, key: u64) -> Option<ScoreBounds> {
        let entry = self.entry(key).load(Relaxed);
        let [high, low, ..] = entry.to_le_bytes().map(|byte| i32::from(byte as i8));
        ((entry ^ (key << 16)) >> 16 == 0).then_some(ScoreBounds { low, high })
    }

    #[inline(always)]
    fn insert(&self, key: u64, ScoreBounds { low, high }: ScoreBounds) {
        let bounds = u16::from_le_bytes([high as u8, low as u8]);
        self.entry(key).store(key << 16 | u64::from(bounds), Relaxed);
    }
}
