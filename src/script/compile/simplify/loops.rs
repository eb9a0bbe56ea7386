//! A loop is folded if it can be, unrolled if that stays small, and otherwise kept.

use plylab_engine::board::{Square, Squares, Word};

use super::fold;
use super::range::Range;
use super::simplifier::{Path, Simplifier, UNROLLED_SIZE};
use super::turns::{carried_cells, counted};
use crate::compile::ir::{Block, Cell, Class, Lanes, Op, Operand, Stmt, Temp, Turns};

/// The most turns of a loop that are written out one by one.
const MOST_UNROLLED: usize = 256;
/// The same for a `while`, whose number of turns is not known beforehand.
const MOST_UNROLLED_OPEN: usize = 32;
/// A shorter loop is unrolled rather than run in vectors.
const FEWEST_VECTOR_TURNS: i64 = 8;

/// The state to restore when an attempt fails.
struct Checkpoint {
    statements: usize,
    fuel: u64,
    size: usize,
    computed: usize,
    arrivals: usize,
    path: Path,
}

impl<'a> Simplifier<'_, 'a> {
    pub(super) fn repeat(&mut self, turns: &Turns, operands: &[Operand], body: &'a Block) {
        let is_gone = self.may_expand()
            && (self.attempt(|this| fold::fold(this, turns, body))
                || self.attempt(|this| this.keep_for_vectors(turns, operands, body))
                || self.attempt(|this| this.unroll(turns, operands, body)));
        if !is_gone {
            self.keep(turns, operands, body);
        }
    }

    /// Undoes whatever `change` wrote, unless it succeeds.
    fn attempt(&mut self, change: impl FnOnce(&mut Self) -> Option<()>) -> bool {
        let before = Checkpoint {
            statements: self.out.statements.len(),
            fuel: self.out.fuel,
            size: self.size,
            computed: self.computed_order.len(),
            arrivals: self.arrivals.len(),
            path: self.fork(),
        };
        let succeeded = change(self).is_some();
        if !succeeded {
            self.out.statements.truncate(before.statements);
            self.forget_since(before.computed);
            self.arrivals.truncate(before.arrivals);
            (self.out.fuel, self.size, self.path) = (before.fuel, before.size, before.path);
        }
        succeeded
    }

    /// Keeps a loop if its turns can run several at a time, which beats unrolling it.
    fn keep_for_vectors(
        &mut self,
        turns: &Turns,
        operands: &[Operand],
        body: &'a Block,
    ) -> Option<()> {
        let (Turns::Count { .. }, &[Operand::Const(from), Operand::Const(to), _]) =
            (turns, operands)
        else {
            return None;
        };
        let (mut stores, mut nests) = (false, false);
        body.walk(&mut |statement| {
            stores |= matches!(statement, Stmt::Set(_, Op::Store(_), _));
            nests |= matches!(statement, Stmt::Loop(..));
        });
        (stores && !nests && to.saturating_sub(from) >= FEWEST_VECTOR_TURNS).then_some(())?;
        self.keep(turns, operands, body);
        let Some(Stmt::Loop(turns, body)) = self.out.statements.last() else { return None };
        Lanes::of(turns, body).map(drop)
    }

    fn unroll(&mut self, turns: &Turns, operands: &[Operand], body: &'a Block) -> Option<()> {
        let constants: Vec<i64> = operands.iter().map(|o| o.constant()).collect::<Option<_>>()?;
        let (variable, values): (_, Vec<i64>) = match turns {
            Turns::Forever => (None, vec![0; MOST_UNROLLED_OPEN]),
            Turns::Count { counter, .. } => {
                (Some(counter), counted(&constants).take(MOST_UNROLLED + 1).collect())
            }
            Turns::Members { square, .. } => (Some(square), members(&constants).collect()),
        };
        let (start, room) = (self.size, UNROLLED_SIZE.saturating_sub(self.size));
        (values.len() <= MOST_UNROLLED).then_some(())?;
        for (done, &value) in (1..).zip(&values) {
            variable.into_iter().for_each(|temp| self.frame.temps[temp.0] = Operand::Const(value));
            self.statements(body);
            let grown = self.size - start;
            let expected = if variable.is_some() { grown * values.len() / done } else { grown };
            if self.path.is_dead {
                return Some(());
            } else if values.len() > 1
                && (grown > room || expected > room + room / 2 || !self.may_expand())
            {
                return None;
            }
        }
        variable.map(drop)
    }

    fn keep(&mut self, turns: &Turns, operands: &[Operand], body: &'a Block) {
        let carried = carried_cells(body);
        // Most variables keep their kind all through a loop, so tags are first taken to.
        let (mut steady, mut changing): (Vec<Cell>, Vec<Cell>) =
            carried.iter().partition(|&cell| {
                self.frame.function.cells[cell.0] == Class::Tag
                    && matches!(self.path.cells.get(*cell), Some(Operand::Const(_)))
            });
        while !self.attempt(|this| {
            let entry = this.fork();
            this.write_loop(turns, operands, body, &changing, &carried);
            let has_changed = |cell: &mut Cell| {
                let now = this.path.cells.get(*cell).map(|held| this.settled(held));
                !this.path.is_dead && now != entry.cells.get(*cell)
            };
            let mistaken: Vec<Cell> = steady.extract_if(.., has_changed).collect();
            changing.extend(&mistaken);
            let ways_out = match turns {
                Turns::Forever => Vec::new(),
                _ => vec![entry, this.path.clone()],
            };
            this.join(ways_out);
            mistaken.is_empty().then_some(())
        }) {}
    }

    /// Leaves the path as it is at the end of the body.
    fn write_loop(
        &mut self,
        turns: &Turns,
        operands: &[Operand],
        body: &'a Block,
        changing: &[Cell],
        carried: &[Cell],
    ) {
        let turns = match (turns, operands) {
            (Turns::Count { counter, .. }, &[from, to, step]) => {
                let (range, most) = counter_bounds([from, to, step].map(|bound| self.range(bound)));
                Turns::Count { counter: self.loop_variable(*counter, range), from, to, step, most }
            }
            (Turns::Members { square, .. }, limbs) => {
                let last = self.work.geometry.playable().squares().last().map_or(0, Square::bit);
                let square = self.loop_variable(*square, Range::new(0, last.into()));
                Turns::Members { square, limbs: limbs.into() }
            }
            _ => Turns::Forever,
        };
        let block = self.nested(|this| {
            for &cell in changing {
                this.reload(cell, Range::of_class(this.frame.function.cells[cell.0]));
            }
            this.statements(body);
        });
        let carried = carried.iter().map(|cell| Cell(self.frame.first_cell + cell.0)).collect();
        self.write(Stmt::Loop(turns, Block { carried, ..block }));
    }

    fn loop_variable(&mut self, source: Temp, range: Range) -> Temp {
        let temp = self.temp(range);
        self.frame.temps[source.0] = Operand::Temp(temp);
        temp
    }
}

fn members(limbs: &[i64]) -> impl Iterator<Item = i64> {
    let set = Squares(std::array::from_fn(|index| limbs.get(index).map_or(0, |&limb| limb as u64)));
    set.squares().map(|square| square.bit().into())
}

/// The range of a counter, and the most turns that it makes if there is a useful bound.
fn counter_bounds([from, to, step]: [Range; 3]) -> (Range, Option<u64>) {
    let (low, high, least_step) = if step.low > 0 {
        (from.low, to.high.saturating_sub(1).max(from.low), step.low)
    } else if step.high < 0 {
        (to.low.saturating_add(1).min(from.high), from.high, step.high)
    } else {
        (from.low.min(to.low), from.high.max(to.high), 1)
    };
    (Range::new(low, high), (high.abs_diff(low) / least_step.unsigned_abs()).checked_add(1))
}
