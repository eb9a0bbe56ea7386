//! Follows the code of a loop under each assumption about the bits that it reads.

use std::collections::BTreeMap;

use super::sum::{self, Bit, Source, Sum};
use crate::compile::ir::{Block, Cell, Label, Operand, Operands, Stmt, Turns};
use crate::compile::simplify::range::Range;
use crate::compile::simplify::simplifier::Simplifier;
use crate::compile::simplify::turns::carried_cells;

/// The most bits that are assumed at once.
const MOST_ASSUMED: usize = 10;

pub struct Folder<'s, 'w, 'a> {
    pub outer: &'s mut Simplifier<'w, 'a>,
    pub size_before: usize,
    /// The running function's temps. One that is unset was computed before the loop.
    pub temps: Vec<Option<Sum>>,
    pub assumed: Vec<(Bit, bool)>,
    pub sets: Vec<Operands>,
    pub flags: Vec<Operand>,
    pub unknowns: Vec<Operand>,
    pub subtotals: Vec<(Sum, Range)>,
    pub steps: usize,
    pub most_steps: usize,
}

/// What a folder does next, once it knows some values.
pub type Continuation<'f, F> = dyn FnMut(&mut F, &[i64], State) -> Option<Outcome> + 'f;

/// The state of the running function, under the bits that are assumed.
#[derive(Clone)]
pub struct State {
    /// The variables that the loop uses. One that is not here is 0.
    pub cells: BTreeMap<Cell, Sum>,
    pub fuel: u64,
    /// The scope that is being left.
    pub exit: Option<Label>,
}

pub enum Outcome {
    One(State),
    /// What happens if the bit is clear, and if it is set.
    Split(Bit, Box<[Outcome; 2]>),
}

pub type Next<'n, F> = &'n mut dyn FnMut(&mut F, State) -> Option<Outcome>;

impl State {
    pub fn get(&self, cell: Cell) -> Sum {
        self.cells.get(&cell).cloned().unwrap_or_default()
    }
}

impl Outcome {
    pub fn is_running(&self) -> bool {
        match self {
            Self::One(state) => state.exit.is_none(),
            Self::Split(_, sides) => sides.iter().any(Self::is_running),
        }
    }

    /// Changes every state, then joins those that go on from the same place.
    pub fn joined(self, change: &impl Fn(&mut State)) -> Option<Self> {
        let (bit, [clear, set]) = match self {
            Self::One(mut state) => {
                change(&mut state);
                return Some(Self::One(state));
            }
            Self::Split(bit, sides) => (bit, *sides),
        };
        match [clear.joined(change)?, set.joined(change)?] {
            [Self::One(mut state), Self::One(set)] if state.exit == set.exit => {
                set.cells.keys().for_each(|&cell| _ = state.cells.entry(cell).or_default());
                for (&cell, sum) in &mut state.cells {
                    *sum = Sum::choose(bit, sum, &set.get(cell))?;
                }
                Some(Self::One(State { fuel: state.fuel.max(set.fuel), ..state }))
            }
            sides => Some(Self::Split(bit, Box::new(sides))),
        }
    }
}

impl<'a> Folder<'_, '_, 'a> {
    pub fn whole_loop(&mut self, turns: &Turns, body: &'a Block) -> Option<()> {
        let mut used = BTreeMap::new();
        body.walk(&mut |statement| {
            self.steps += 1;
            if let Stmt::Get(_, cell) | Stmt::Put(cell, _) = *statement {
                used.extend(self.outer.path.cells.get(cell).map(|value| (cell, value)));
            }
        });
        self.step(used.len() * used.len() / 64)?;
        let before = used.into_iter().map(|(cell, value)| Some((cell, self.import(value)?)));
        let before: BTreeMap<Cell, Sum> = before.collect::<Option<_>>()?;
        let start = State { cells: before.clone(), fuel: 0, exit: None };
        let Outcome::One(after) = self.repeat(turns, body, start)? else { return None };
        // A loop over a set is short already, so fewer popcounts can beat it.
        let mut popcounts_left = if matches!(turns, Turns::Members { .. }) { 32 } else { 128 };
        let is_changed = |cell: &Cell| before.get(cell) != Some(&after.get(*cell));
        for cell in carried_cells(body).into_iter().filter(is_changed).collect::<Vec<_>>() {
            let value = self.export(&after.get(cell), &mut popcounts_left)?;
            self.outer.put(cell, value);
        }
        self.outer.out.fuel += after.fuel;
        after.exit.into_iter().for_each(|label| self.outer.leave(label));
        Some(())
    }

    pub fn step(&mut self, steps: usize) -> Option<()> {
        self.steps += steps;
        (self.steps <= self.most_steps).then_some(())
    }

    pub fn read(&mut self, operand: Operand) -> Option<Sum> {
        let temp = match operand {
            Operand::Const(value) => return Some(value.into()),
            Operand::Temp(temp) => temp,
        };
        if self.temps[temp.0].is_none() {
            self.temps[temp.0] = Some(self.import(self.outer.operand(operand))?);
        }
        self.temps[temp.0].clone()
    }

    /// What is assumed of a bit, or follows from that.
    pub fn known(&self, bit: Bit) -> Option<bool> {
        let assumed = |bit| self.assumed.iter().find(|other| other.0 == bit).map(|other| other.1);
        let is_clear = |source| assumed(Bit { source, ..bit }) == Some(false);
        assumed(bit).or_else(|| {
            let is_vacant =
                bit.source == Source::Kings && is_clear(Source::Top) && is_clear(Source::Bottom);
            (is_vacant || bit.excluded().and_then(assumed) == Some(true)).then_some(false)
        })
    }

    /// Runs `follow` with `bit` clear, and with it set.
    pub fn both_ways<T>(
        &mut self,
        bit: Bit,
        mut follow: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<[T; 2]> {
        (self.assumed.len() < MOST_ASSUMED).then_some(())?;
        let mut assuming = |truth| {
            self.assumed.push((bit, truth));
            let result = follow(self);
            self.assumed.pop();
            result
        };
        Some([assuming(false)?, assuming(true)?])
    }

    /// Goes on in each state that has not left.
    pub fn then(&mut self, outcome: Outcome, next: Next<Self>) -> Option<Outcome> {
        match outcome {
            Outcome::One(state) if state.exit.is_none() => next(self, state),
            Outcome::One(_) => Some(outcome),
            Outcome::Split(bit, sides) => {
                let mut sides = <[Outcome; 2]>::into_iter(*sides);
                let sides = self.both_ways(bit, |this| this.then(sides.next()?, next))?;
                Some(Outcome::Split(bit, Box::new(sides)))
            }
        }
    }

    /// Assumes bits until all of `sums` are constant, and goes on with their values.
    pub fn decide(
        &mut self,
        sums: &[Sum],
        state: State,
        next: &mut Continuation<'_, Self>,
    ) -> Option<Outcome> {
        let sums = self.reduced(sums)?;
        if let Some(constants) = sum::constants(&sums) {
            return next(self, &constants, state);
        }
        let bit = sums.iter().flat_map(Sum::bits).next()?;
        self.step(4 + state.cells.len() / 4)?;
        let sides = self.both_ways(bit, |this| this.decide(&sums, state.clone(), next))?;
        Outcome::Split(bit, Box::new(sides)).joined(&|_| ())
    }
}
