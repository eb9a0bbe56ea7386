//! Solves small hexapawn by null-window searches to the end of the game.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use plylab_common::limits;

use super::GameValue;
use crate::board::{GameKind, Geometry, Position, Side, Square, Word};
use crate::rules::{BitboardGame, Bitboards, Hexapawn, Move, Step};

/// A win scores this less its plies, and a loss the negative of that. No game is so long.
const WIN: i32 = 63;
/// The bits of a stored bound. An entry has two, under the low bits of its key.
const BOUND_BITS: u32 = 7;

/// The least and the most that a score can be.
#[derive(Clone, Copy)]
struct Bounds {
    low: i32,
    high: i32,
}

pub struct Solver {
    game: Hexapawn<u64>,
    size: u32,
    /// For each side and square, the squares ahead in its own column and the two beside it.
    spans: [Vec<u64>; 2],
    /// Proven bounds, which all games and threads share. They save time, and change no answer.
    table: Vec<AtomicU64>,
}

impl Solver {
    /// The one solver of this board, if it is quick to solve.
    pub fn shared(geometry: &Geometry) -> Option<&'static Self> {
        const SIZES: usize = limits::SOLVED_SIZE as usize + 1;
        static BY_SIZE: [OnceLock<Solver>; SIZES] = [const { OnceLock::new() }; SIZES];
        let place = match geometry.kind() {
            GameKind::Draughts => None,
            GameKind::Hexapawn => BY_SIZE.get(geometry.size() as usize),
        };
        Some(place?.get_or_init(|| Self::new(geometry)))
    }

    fn new(geometry: &Geometry) -> Self {
        let span = |side: Side, pawn: Square| {
            let is_ahead = |&other: &Square| {
                let (row, own) = (geometry.row_of(other), geometry.row_of(pawn));
                geometry.col_of(other).abs_diff(geometry.col_of(pawn)) <= 1
                    && if side.is_top() { row > own } else { row < own }
            };
            u64::narrow(geometry.playable().squares().filter(is_ahead).collect())
        };
        let spans = |side| geometry.playable().squares().map(|pawn| span(side, pawn)).collect();
        let entries = 1 << (4 * geometry.size() - 2).max(2 * BOUND_BITS);
        Self {
            game: Hexapawn::new(geometry),
            size: geometry.size(),
            spans: Side::BOTH.map(spans),
            table: (0..entries).map(|_| AtomicU64::default()).collect(),
        }
    }

    /// The most pawns that it takes on: as many as a game starts with.
    pub fn pieces(&self) -> u32 {
        2 * self.size
    }

    /// Keeps the moves that win soonest or lose latest, and returns what they are worth.
    pub fn keep_best(&self, position: &Position, moves: &mut Vec<Move>) -> GameValue {
        let (board, mut bounds) = (Bitboards::new(position), Bounds { low: -WIN, high: WIN });
        let steps: Vec<_> = moves.iter().map(Move::step).collect();
        while bounds.low < bounds.high {
            // First who wins, then whether that can be any sooner.
            let beta = (bounds.low + 1).max(1).min(bounds.high);
            bounds.narrow(self.search_moves(&board, &steps, beta), beta);
        }
        let (score, beta) = (bounds.low, beta_for_child(bounds.low));
        moves.retain(|legal| self.search(&self.game.play(&board, legal.step()), beta) < beta);
        let plies = (WIN - score.abs()) as u32;
        if score > 0 { GameValue::Win(plies) } else { GameValue::Loss(plies) }
    }

    /// A bound on the score that shows whether it reaches `beta`.
    fn search(&self, board: &Bitboards<u64>, beta: i32) -> i32 {
        let mut bounds = self.bounds_by_race(board);
        if bounds.low < beta && beta <= bounds.high {
            bounds = self.stored(board).unwrap_or(bounds);
        }
        if bounds.low >= beta || bounds.high < beta {
            return if bounds.low >= beta { bounds.low } else { bounds.high };
        }
        let mut moves = Vec::with_capacity(16);
        self.game.generate(board, &mut moves);
        let score = self.search_moves(board, &moves, beta);
        bounds.narrow(score, beta);
        self.store(board, bounds);
        score
    }

    fn search_moves(&self, board: &Bitboards<u64>, moves: &[Step<u64>], beta: i32) -> i32 {
        let children = moves.iter().map(|&step| self.game.play(board, step));
        let mut children: Vec<_> = children.map(|child| (self.promise(&child), child)).collect();
        children.sort_unstable_by_key(|&(promise, _)| promise);
        let mut best = -WIN;
        for (_, child) in &children {
            let score = self.search(child, beta_for_child(beta));
            best = best.max(score.signum() - score);
            if best >= beta {
                break;
            }
        }
        best
    }

    /// A guess at how well the mover stands, for trying the likeliest moves first.
    fn promise(&self, board: &Bitboards<u64>) -> i32 {
        let Bounds { low, high } = self.bounds_by_race(board);
        if low > 0 || high < 0 {
            return WIN * 0.clamp(low, high);
        }
        let turned = Bitboards {
            mover: board.enemy,
            enemy: board.mover,
            kings: 0,
            turn: board.turn.other(),
        };
        let mobility = self.game.count(board) as i32 - self.game.count(&turned) as i32;
        let (enemy_moves_left, _) = self.lead(board.enemy, board.mover, turned.turn);
        (4 * board.mover.count() + 2 * self.game.jumpers(board).count()) as i32
            + mobility
            + enemy_moves_left
    }

    /// A side with a passed pawn always has a move, so only the race to the far row can beat it.
    fn bounds_by_race(&self, board: &Bitboards<u64>) -> Bounds {
        if !self.game.has_move(board) {
            return Bounds { low: -WIN, high: -WIN };
        } else if board.enemy.is_empty() {
            return Bounds { low: WIN - 1, high: WIN - 1 };
        }
        let (ours, is_ours_passed) = self.lead(board.mover, board.enemy, board.turn);
        let (theirs, is_theirs_passed) = self.lead(board.enemy, board.mover, board.turn.other());
        let race = if ours <= theirs { WIN - (2 * ours - 1) } else { 2 * theirs - WIN };
        Bounds {
            low: if is_ours_passed { race } else { 2 - WIN },
            high: if is_theirs_passed { race } else { WIN - 1 },
        }
    }

    /// The moves that a side's leading pawns need to arrive, and whether one of those is passed.
    /// A pawn further back is not safe, since an enemy can reach its column by capturing.
    fn lead(&self, pawns: u64, enemies: u64, side: Side) -> (i32, bool) {
        let row = if side.is_top() { pawns.ilog2() } else { pawns.trailing_zeros() } / self.size;
        let leaders = pawns & (((1 << self.size) - 1) << (row * self.size));
        let is_passed = |pawn: Square| self.spans[side.index()][pawn.bit() as usize] & enemies == 0;
        let moves_left = if side.is_top() { self.size - 1 - row } else { row };
        (moves_left as i32, leaders.squares().any(is_passed))
    }

    /// A board's entry, and the rest of its key. No two boards have both alike: neither side is
    /// on its far row, so a board fits 61 bits, and multiplying by an odd number loses none.
    fn entry(&self, board: &Bitboards<u64>) -> (&AtomicU64, u64) {
        let [top, bottom] = if board.turn.is_top() {
            [board.mover, board.enemy]
        } else {
            [board.enemy, board.mover]
        };
        let packed = top << 31 | (bottom >> self.size) << 1 | board.turn.index() as u64;
        let key = packed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (&self.table[(key >> (64 - self.table.len().ilog2())) as usize], key << (2 * BOUND_BITS))
    }

    fn stored(&self, board: &Bitboards<u64>) -> Option<Bounds> {
        let (entry, check) = self.entry(board);
        let both = entry.load(Relaxed) ^ check;
        let bound = |bits: u64| (bits % (1 << BOUND_BITS)) as i32 - WIN;
        (both >> (2 * BOUND_BITS) == 0)
            .then(|| Bounds { low: bound(both >> BOUND_BITS), high: bound(both) })
    }

    fn store(&self, board: &Bitboards<u64>, Bounds { low, high }: Bounds) {
        let (entry, check) = self.entry(board);
        entry.store(check | ((low + WIN) as u64) << BOUND_BITS | (high + WIN) as u64, Relaxed);
    }
}

impl Bounds {
    /// Takes in what a search against `beta` returned.
    fn narrow(&mut self, score: i32, beta: i32) {
        if score >= beta { self.low = score } else { self.high = score }
    }
}

/// A move reaches `beta` if the score after it is below this.
fn beta_for_child(beta: i32) -> i32 {
    if beta > 0 { -beta } else { 2 - beta }
}

const _: () = assert!(limits::SOLVED_SIZE <= 6);
