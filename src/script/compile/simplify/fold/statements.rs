//! Runs statements symbolically, splitting the state wherever they branch on a bit.

use plylab_engine::board::Word;
use std::collections::BTreeMap;

use super::arithmetic;
use super::folder::{Folder, Outcome, State};
use super::sum::{Sum, Unknown};
use crate::compile::ir::{Block, FunctionId, Op, Operand, Stmt, Turns};
use crate::compile::simplify::turns::counted;

/// A longer sum is set aside between turns.
const LONGEST_CARRIED: usize = 8;

impl<'a> Folder<'_, '_, 'a> {
    fn block(&mut self, block: &'a Block, mut state: State) -> Option<Outcome> {
        self.step(block.cells.len() / 8)?;
        state.fuel += block.fuel;
        let forget =
            |state: &mut State| block.cells.iter().for_each(|cell| _ = state.cells.remove(cell));
        self.statements(&block.statements, state)?.joined(&forget)
    }

    fn statements(&mut self, statements: &'a [Stmt], mut state: State) -> Option<Outcome> {
        for (index, statement) in statements.iter().enumerate() {
            self.step(1)?;
            if statement.blocks().next().is_none() {
                self.simple(statement, &mut state)?;
                match state.exit {
                    Some(_) => break,
                    None => continue,
                }
            }
            state = match self.compound(statement, state)? {
                Outcome::One(state) if state.exit.is_none() => state,
                outcome => {
                    let rest = &statements[index + 1..];
                    return self.then(outcome, &mut |this, state| this.statements(rest, state));
                }
            };
        }
        Some(Outcome::One(state))
    }

    fn simple(&mut self, statement: &Stmt, state: &mut State) -> Option<()> {
        match statement {
            Stmt::Set(temp, op, operands) => {
                let operands = self.read_all(operands)?;
                self.temps[temp.0] = Some(self.evaluate(*op, &operands)?);
            }
            Stmt::Get(temp, cell) => self.temps[temp.0] = Some(state.get(*cell)),
            Stmt::Put(cell, value) => _ = state.cells.insert(*cell, self.read(*value)?),
            Stmt::Forget(cell) => _ = state.cells.remove(cell),
            Stmt::Require(condition) => {
                let operands = [self.read(*condition)?, 0.into()];
                (self.evaluate(Op::Unequal, &operands)? == 1.into()).then_some(())?;
            }
            Stmt::Spend(fuel) => {
                let fuel = self.read(*fuel)?;
                state.fuel += u64::from(u16::try_from(self.bounds(&fuel)?.high).ok()?);
            }
            Stmt::Leave(label) => state.exit = Some(*label),
            Stmt::Call { function, arguments, results } => {
                let (values, fuel) = self.call(*function, arguments)?;
                results
                    .iter()
                    .zip(values)
                    .for_each(|(temp, value)| self.temps[temp.0] = Some(value));
                state.fuel += fuel;
            }
            Stmt::If(..) | Stmt::Scope(..) | Stmt::Loop(..) => return None,
        }
        Some(())
    }

    fn read_all(&mut self, operands: &[Operand]) -> Option<arithmetic::Sums> {
        operands.iter().map(|&operand| self.read(operand)).collect()
    }

    fn compound(&mut self, statement: &'a Stmt, state: State) -> Option<Outcome> {
        match statement {
            Stmt::If(condition, then, otherwise) => {
                let condition = [self.read(*condition)?];
                self.decide(&condition, state, &mut |this, truth, state| {
                    this.block(if truth[0] != 0 { then } else { otherwise }, state)
                })
            }
            Stmt::Scope(label, body) => self
                .block(body, state)?
                .joined(&|state| state.exit = state.exit.filter(|exit| exit != label)),
            Stmt::Loop(turns, body) => self.repeat(turns, body, state),
            _ => None,
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &[Operand]) -> Option<(Vec<Sum>, u64)> {
        let callee = &self.outer.work.source.functions[function];
        self.step(callee.temps / 16)?;
        let mut temps: Vec<_> = self.read_all(arguments)?.into_iter().map(Some).collect();
        temps.resize(callee.temps, None);
        let callers = std::mem::replace(&mut self.temps, temps);
        let start = State { cells: BTreeMap::new(), fuel: 0, exit: None };
        let Outcome::One(end) = self.block(&callee.body, start)? else { return None };
        self.temps = callers;
        Some((callee.results.iter().map(|&cell| end.get(cell)).collect(), end.fuel))
    }

    pub(super) fn repeat(
        &mut self,
        turns: &Turns,
        body: &'a Block,
        state: State,
    ) -> Option<Outcome> {
        match turns {
            Turns::Forever => {
                self.each(std::iter::repeat(0), state, |this, _, state| this.block(body, state))
            }
            Turns::Count { counter, from, to, step, .. } => {
                let bounds = self.read_all(&[*from, *to, *step])?;
                self.decide(&bounds, state, &mut |this, bounds, state| {
                    this.each(counted(bounds), state, |this, value, state| {
                        this.temps[counter.0] = Some(value.into());
                        this.block(body, state)
                    })
                })
            }
            Turns::Members { square, limbs } => {
                let (limbs, playable) =
                    (self.read_all(limbs)?, self.outer.work.geometry.playable());
                let squares = playable.squares().map(|square| square.bit().into());
                self.each(squares, state, |this, value, state| {
                    this.temps[square.0] = Some(value.into());
                    let is_member =
                        [this.evaluate(Op::Member, &[&[value.into()], &limbs[..]].concat())?];
                    this.decide(&is_member, state, &mut |this, truth, state| match truth {
                        [0] => Some(Outcome::One(state)),
                        _ => this.block(body, state),
                    })
                })
            }
        }
    }

    fn each(
        &mut self,
        values: impl Iterator<Item = i64>,
        state: State,
        mut turn: impl FnMut(&mut Self, i64, State) -> Option<Outcome>,
    ) -> Option<Outcome> {
        let mut outcome = Outcome::One(state);
        for value in values {
            self.step(1)?;
            outcome =
                self.then(outcome, &mut |this, state| turn(this, value, state))?.joined(&|_| ())?;
            if let (Outcome::One(state), []) = (&mut outcome, &self.assumed[..]) {
                for sum in
                    state.cells.values_mut().filter(|sum| sum.terms().len() > LONGEST_CARRIED)
                {
                    let subtotal = Unknown::Subtotal(self.subtotals.len().try_into().ok()?);
                    let bounds = self.bounds(sum)?;
                    self.subtotals.push((std::mem::replace(sum, subtotal.into()), bounds));
                }
            }
            if !outcome.is_running() {
                break;
            }
        }
        Some(outcome)
    }
}
