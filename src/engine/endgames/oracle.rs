//! What is known of a game in progress, given that it can also end by a count of moves.

use std::collections::HashSet;
use std::sync::Arc;

use plylab_common::clock::Moment;

use super::index::TableIndex;
use super::quiet::{ProofCache, QuietProof};
use super::solver::{Solver, new_solver};
use super::tables::EndgameTables;
use super::value::Prospect;
use super::{Coverage, GameValue};
use crate::board::{Position, Word};
use crate::games::{BitboardGame, Bitboards, GameVisitor};
use crate::rules::{Move, Playout, Rules};

/// Knows the true result of some positions, from endgame tables or from a solver. It serves any
/// game on its board with its rule of capture, whatever the ending.
pub struct Oracle {
    pub(super) tables: EndgameTables,
    solver: Option<Arc<dyn Solver>>,
    coverage: Coverage,
    memo: ProofCache,
}

/// The moves that are as good as any.
pub struct BestMoves {
    pub moves: Vec<Move>,
    /// What they are worth to the mover, unless a count of moves may end the game first.
    pub value: Option<GameValue>,
}

/// The count of moves that can end a game, and how far it has run.
#[derive(Clone, Copy)]
pub enum MoveCounter {
    None,
    /// The game is drawn when `plies` reaches `limit`.
    Quiet {
        plies: u32,
        limit: u32,
    },
    /// Pieces are counted after so many more plies.
    PliesLeft(u32),
}

impl MoveCounter {
    fn of(playout: &Playout) -> Self {
        match (playout.plies_left(), playout.rules().quiet_limit()) {
            (Some(left), _) => Self::PliesLeft(left),
            (None, Some(limit)) => Self::Quiet { plies: playout.quiet_plies(), limit },
            (None, None) => Self::None,
        }
    }
}

impl Oracle {
    pub(super) fn of_tables(tables: EndgameTables) -> Self {
        let coverage = Coverage::Pieces(tables.pieces());
        Self { tables, solver: None, coverage, memo: ProofCache::default() }
    }

    pub(super) fn of_solver(rules: &Rules, coverage: Coverage) -> Option<Self> {
        let no_tables = EndgameTables::new(TableIndex::new(rules, 1));
        Some(Self { solver: Some(new_solver(rules)?), coverage, ..Self::of_tables(no_tables) })
    }

    /// The positions that it knows.
    pub fn coverage(&self) -> Coverage {
        self.coverage
    }

    /// The game's result for the side to move, if it is proven.
    pub fn value(&self, playout: &Playout) -> Option<GameValue> {
        final_value(playout).or_else(|| self.best(playout, playout.legal_moves(), None)?.value)
    }

    /// The best of some legal moves, in their order, if it knows the position.
    /// Nothing that takes a search to prove is proved after the deadline.
    pub fn best(
        &self,
        playout: &Playout,
        mut moves: Vec<Move>,
        deadline: Option<Moment>,
    ) -> Option<BestMoves> {
        if moves.is_empty()
            || !self.coverage.contains(playout.rules().geometry(), playout.position())
        {
            return None;
        }
        if let Some(solver) = &self.solver {
            let value = solver.keep_best(playout.position(), &mut moves);
            return Some(BestMoves { moves, value: Some(value) });
        }
        let mut playout = playout.clone();
        let prospect = |legal: &Move| {
            playout.play(legal.clone());
            let prospect = self.prospect_of_last_move(&playout, deadline);
            playout.undo();
            prospect
        };
        let prospects: Vec<_> = moves.iter().map(prospect).collect();
        let best = *prospects.iter().max()?;
        let moves = moves.into_iter().zip(prospects).filter(|&(_, prospect)| prospect == best);
        Some(BestMoves { moves: moves.map(|(legal, _)| legal).collect(), value: best.value() })
    }

    /// Lengthens a line from `playout` by best play, while the game is proven to be won or lost.
    pub fn extend_line(&self, playout: &Playout, line: &mut Vec<Move>) {
        let mut playout = playout.clone();
        line.iter().for_each(|legal| playout.play(legal.clone()));
        while playout.outcome().is_none()
            && let Some(mut best) = self.best(&playout, playout.legal_moves(), None)
            && best.value.and_then(GameValue::plies).is_some()
        {
            line.push(best.moves[0].clone());
            playout.play(best.moves.swap_remove(0));
        }
    }

    /// For a search: a board's value in the tables, if the count cannot come first. It does not
    /// look for repetitions, so no earlier position may be able to recur.
    #[inline]
    pub fn probe<G: BitboardGame>(
        &self,
        game: &G,
        board: &Bitboards<G::Word>,
        count: MoveCounter,
        deadline: Option<Moment>,
    ) -> Option<GameValue> {
        let (tables, memo) = (&self.tables, &self.memo);
        let is_covered = (board.mover | board.enemy).count() <= tables.pieces();
        let value = is_covered.then(|| tables.value(game, board))?;
        let is_in_time = match count {
            MoveCounter::None => true,
            MoveCounter::Quiet { plies, limit } => {
                QuietProof { game, tables, memo, quiet_limit: limit, deadline }
                    .holds(board, value, plies)
            }
            MoveCounter::PliesLeft(left) => value.plies().is_some_and(|plies| plies < left),
        };
        is_in_time.then_some(value)
    }

    fn prospect_of_last_move(&self, playout: &Playout, deadline: Option<Moment>) -> Prospect {
        let (rules, position, count) =
            (playout.rules(), playout.position(), MoveCounter::of(playout));
        let probe = |position: &Position, count| {
            rules.dispatch(Probe { oracle: self, position, count, deadline })
        };
        let uncounted =
            |position: &Position| probe(position, MoveCounter::None).unwrap_or(GameValue::Draw);
        match (final_value(playout), probe(position, count), count) {
            (Some(value), ..) | (None, Some(value), MoveCounter::PliesLeft(_)) => {
                Prospect::proven(value)
            }
            (None, None, MoveCounter::PliesLeft(_)) => Prospect::Unknown,
            (None, Some(value), _) if !may_repeat(playout, value, uncounted) => {
                Prospect::proven(value)
            }
            (None, ..) => Prospect::unproven(uncounted(position)),
        }
    }
}

/// Runs [`Oracle::probe`] on a plain position.
struct Probe<'a> {
    oracle: &'a Oracle,
    position: &'a Position,
    count: MoveCounter,
    deadline: Option<Moment>,
}

impl GameVisitor for Probe<'_> {
    type Output = Option<GameValue>;

    fn visit<G: BitboardGame>(self, game: G) -> Self::Output {
        if const { G::PROPERTIES.has_endgame_tables } {
            self.oracle.probe(&game, &Bitboards::new(self.position), self.count, self.deadline)
        } else {
            None
        }
    }
}

/// Whether the winner's way may lie through a position that has already occurred twice.
fn may_repeat(
    playout: &Playout,
    value: GameValue,
    value_of: impl Fn(&Position) -> GameValue,
) -> bool {
    let is_on_the_way = |earlier: &&Position| {
        let (known, same_turn) = (value_of(earlier), earlier.turn == playout.position().turn);
        known != GameValue::Draw
            && known.plies() < value.plies()
            && (known.is_win() == value.is_win()) == same_turn
    };
    let mut seen = HashSet::new();
    value != GameValue::Draw
        && playout.repeatable().iter().filter(is_on_the_way).any(|earlier| !seen.insert(earlier))
}

/// The result of a finished game, for the side that would move.
fn final_value(playout: &Playout) -> Option<GameValue> {
    Some(match playout.outcome()?.winner {
        None => GameValue::Draw,
        Some(winner) if winner == playout.position().turn => GameValue::Win(0),
        Some(_) => GameValue::Loss(0),
    })
}
