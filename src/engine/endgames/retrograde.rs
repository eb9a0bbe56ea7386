//! Builds a table by retrograde analysis: back from the ends of games, a ply at a time.
//!
//! A capture or a crowning is an exit to a material that is already solved. The other moves stay
//! within a pair of slices, and each position counts those that are not yet known to lose.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::index::{Material, table_size};
use super::tables::EndgameTables;
use super::{EndgameError, GameValue};
use crate::board::{Side, Word};
use crate::games::{BitboardGame, Bitboards, GameVisitor, Step};
use crate::rules::Rules;

/// The positions that a thread takes at a time.
const CHUNK: usize = 1 << 12;

/// Adds the table for one more piece. `progress` is told how many of its slots are done.
pub fn extend(
    tables: &mut EndgameTables,
    rules: &Rules,
    progress: &dyn Fn(u64),
) -> Result<(), EndgameError> {
    let pieces = tables.by_pieces.len();
    let size = table_size(rules, pieces) as usize;
    tables.by_pieces.push(Arc::new(Vec::with_capacity(size)));
    for material in tables.index.pairs(pieces) {
        let cells = SlicePair::new(tables, rules, material).solve(progress)?;
        let bytes = cells.into_iter().map(|cell| cell.byte.into_inner());
        Arc::make_mut(&mut tables.by_pieces[pieces]).extend(bytes);
    }
    Ok(())
}

#[derive(Default)]
struct SlotState {
    /// The moves not yet known to lose, with all exits counting as one; 0 once it is solved.
    open: AtomicU8,
    byte: AtomicU8,
}

/// The slices of one material with either side to move, being solved.
struct SlicePair<'a> {
    tables: &'a EndgameTables,
    rules: &'a Rules,
    material: Material,
    slots: Range<u32>,
    /// Where the slice of the swapped material starts.
    middle: u32,
    cells: Vec<SlotState>,
}

impl<'a> SlicePair<'a> {
    fn new(tables: &'a EndgameTables, rules: &'a Rules, material: Material) -> Self {
        let first = tables.index.slice(material);
        let slots = first.start..tables.index.slice(material.swapped()).end;
        let cells = slots.clone().map(|_| SlotState::default()).collect();
        Self { tables, rules, material, slots, middle: first.end, cells }
    }

    fn solve(self, progress: &dyn Fn(u64)) -> Result<Vec<SlotState>, EndgameError> {
        let exits = self.count_all_moves();
        let (mut solved, mut done) = (Vec::new(), u64::from(self.slots.start));
        for (plies, exits) in (0..).zip(&exits) {
            let by_exit = exits.par_chunks(CHUNK).map(|exits| {
                exits.iter().copied().filter(|&slot| self.resolve_move(slot, plies)).collect()
            });
            let by_step = solved
                .par_chunks(CHUNK)
                .map(|solved: &[u32]| self.rules.dispatch(StepBack { pair: &self, solved, plies }));
            solved = by_exit.chain(by_step).collect::<Vec<Vec<u32>>>().concat();
            if plies > GameValue::LONGEST && !solved.is_empty() {
                return Err(EndgameError::TooLong);
            }
            done += solved.len() as u64;
            progress(done);
        }
        Ok(self.cells)
    }

    /// Fills in the counts, and lists the slots by the plies of their best exit.
    fn count_all_moves(&self) -> Vec<Vec<u32>> {
        let starts: Vec<u32> = self.slots.clone().step_by(CHUNK).collect();
        let found = starts.par_iter().map(|&start| {
            let slots = start..self.slots.end.min(start + CHUNK as u32);
            self.rules.dispatch(CountMoves { pair: self, slots })
        });
        let mut by_plies = vec![Vec::new(); GameValue::LONGEST as usize + 2];
        for (plies, slot) in found.collect::<Vec<_>>().into_iter().flatten() {
            by_plies[plies as usize].push(slot);
        }
        by_plies
    }

    fn count_moves<G: BitboardGame>(&self, game: &G, slots: Range<u32>) -> Vec<(u32, u32)> {
        let (mut exits, mut moves) = (Vec::new(), Vec::new());
        for slot in slots {
            let Some(board) = self.board(slot) else { continue };
            moves.clear();
            game.generate(&board, &mut moves);
            let (mut steps, mut best_exit) = (0, moves.is_empty().then_some(GameValue::Loss(0)));
            for &step in &moves {
                if step.captured.is_empty() && !game.arrives(&board, step) {
                    steps += 1;
                } else {
                    let after = self.tables.value(game, &game.play(&board, step));
                    best_exit = best_exit.max(Some(after.for_last_mover()));
                }
            }
            self.cell(slot).open.store(steps + u8::from(best_exit.is_some()), Relaxed);
            exits.extend(best_exit.and_then(GameValue::plies).map(|plies| (plies, slot)));
        }
        exits
    }

    /// Resolves each step that leads to one of `solved`, and returns the positions that this solves.
    fn step_back<G: BitboardGame>(&self, game: &G, solved: &[u32], plies: u32) -> Vec<u32> {
        let mut found = Vec::new();
        for &slot in solved {
            let Some(board) = self.board(slot) else { continue };
            let material = self.material_of(slot).swapped();
            for step in game.back_steps(&board) {
                let before = taken_back(&board, step);
                if !game.must_capture(&before) {
                    let slot = self.tables.index.slot(material, &before);
                    if self.resolve_move(slot, plies) {
                        found.push(slot);
                    }
                }
            }
        }
        found
    }

    /// One of a position's moves ends the game in `plies`. Returns whether that solves it: the
    /// first win is the soonest, and the last loss is the latest.
    #[inline(always)]
    fn resolve_move(&self, slot: u32, plies: u32) -> bool {
        let SlotState { open, byte } = self.cell(slot);
        let solves = open.load(Relaxed) > 0
            && if plies % 2 == 1 {
                open.swap(0, Relaxed) > 0
            } else {
                open.fetch_sub(1, Relaxed) == 1
            };
        if solves {
            byte.store((plies + 1) as u8, Relaxed);
        }
        solves
    }

    #[inline(always)]
    fn cell(&self, slot: u32) -> &SlotState {
        &self.cells[(slot - self.slots.start) as usize]
    }

    #[inline(always)]
    fn material_of(&self, slot: u32) -> Material {
        if slot < self.middle { self.material } else { self.material.swapped() }
    }

    #[inline(always)]
    fn board<W: Word>(&self, slot: u32) -> Option<Bitboards<W>> {
        self.tables.index.board(self.material_of(slot), slot, Side::Top)
    }
}

/// Runs [`SlicePair::count_moves`], which is compiled only for the games that have tables.
struct CountMoves<'a> {
    pair: &'a SlicePair<'a>,
    slots: Range<u32>,
}

impl GameVisitor for CountMoves<'_> {
    type Output = Vec<(u32, u32)>;

    fn visit<G: BitboardGame>(self, game: G) -> Self::Output {
        if const { G::PROPERTIES.has_endgame_tables } {
            self.pair.count_moves(&game, self.slots)
        } else {
            unreachable!("the cache builds no tables for this game")
        }
    }
}

/// Runs [`SlicePair::step_back`], in the same way.
struct StepBack<'a> {
    pair: &'a SlicePair<'a>,
    solved: &'a [u32],
    plies: u32,
}

impl GameVisitor for StepBack<'_> {
    type Output = Vec<u32>;

    fn visit<G: BitboardGame>(self, game: G) -> Self::Output {
        if const { G::PROPERTIES.has_endgame_tables } {
            self.pair.step_back(&game, self.solved, self.plies)
        } else {
            unreachable!("the cache builds no tables for this game")
        }
    }
}

/// The board as it was before the enemy's last step, given one of [`BitboardGame::back_steps`].
#[inline(always)]
fn taken_back<W: Word>(board: &Bitboards<W>, step: Step<W>) -> Bitboards<W> {
    let ends = W::of(step.from) | W::of(step.to);
    Bitboards {
        mover: board.enemy ^ ends,
        enemy: board.mover,
        kings: board.kings ^ ends.only_if(board.kings.contains(step.from)),
        turn: board.turn.other(),
    }
}
