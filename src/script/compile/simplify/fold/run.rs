//! Runs statements in every world that they can lead to.

use super::*;
use crate::board::Word;
use crate::script::compile::simplify::loops::counted;

/// A longer sum is set aside between turns.
const LONGEST_CARRIED: usize = 8;

impl<'a> Folder<'_, '_, 'a> {
    fn block(&mut self, block: &'a Block, mut world: World) -> Option<Outcome> {
        world.fuel += block.fuel;
        let forget =
            |world: &mut World| block.cells.iter().for_each(|cell| world.cells[cell.0] = 0.into());
        self.statements(&block.statements, world)?.joined(&forget)
    }

    fn statements(&mut self, statements: &'a [Stmt], mut world: World) -> Option<Outcome> {
        for (index, statement) in statements.iter().enumerate() {
            self.step(1)?;
            if statement.blocks().next().is_none() {
                self.simple(statement, &mut world)?;
                match world.exit {
                    Some(_) => break,
                    None => continue,
                }
            }
            world = match self.compound(statement, world)? {
                Outcome::One(world) if world.exit.is_none() => world,
                outcome => {
                    let rest = &statements[index + 1..];
                    return self.then(outcome, &mut |this, world| this.statements(rest, world));
                }
            };
        }
        Some(Outcome::One(world))
    }

    fn simple(&mut self, statement: &Stmt, world: &mut World) -> Option<()> {
        match statement {
            Stmt::Set(temp, op, operands) => {
                let operands = self.read_all(operands)?;
                self.temps[temp.0] = Some(self.evaluate(*op, &operands)?);
            }
            Stmt::Get(temp, cell) => self.temps[temp.0] = Some(world.cells[cell.0].clone()),
            Stmt::Put(cell, value) => world.cells[cell.0] = self.read(*value)?,
            Stmt::Require(condition) => {
                let operands = [self.read(*condition)?, 0.into()];
                (self.evaluate(Op::Unequal, &operands)? == 1.into()).then_some(())?;
            }
            Stmt::Spend(fuel) => {
                let fuel = self.read(*fuel)?;
                world.fuel += u64::from(u16::try_from(self.bounds(&fuel)?.high).ok()?);
            }
            Stmt::Leave(label) => world.exit = Some(*label),
            Stmt::Call { function, arguments, results } => {
                let (values, fuel) = self.call(*function, arguments)?;
                results
                    .iter()
                    .zip(values)
                    .for_each(|(temp, value)| self.temps[temp.0] = Some(value));
                world.fuel += fuel;
            }
            Stmt::If(..) | Stmt::Scope(..) | Stmt::Loop(..) => return None,
        }
        Some(())
    }

    fn read_all(&mut self, operands: &[Operand]) -> Option<arithmetic::Sums> {
        operands.iter().map(|&operand| self.read(operand)).collect()
    }

    fn compound(&mut self, statement: &'a Stmt, world: World) -> Option<Outcome> {
        match statement {
            Stmt::If(condition, then, otherwise) => {
                let condition = [self.read(*condition)?];
                self.decide(&condition, world, &mut |this, truth, world| {
                    this.block(if truth[0] != 0 { then } else { otherwise }, world)
                })
            }
            Stmt::Scope(label, body) => self
                .block(body, world)?
                .joined(&|world| world.exit = world.exit.filter(|exit| exit != label)),
            Stmt::Loop(turns, body) => self.repeat(turns, body, world),
            _ => None,
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &[Operand]) -> Option<(Vec<Sum>, u64)> {
        let callee = &self.outer.work.source.functions[function];
        self.step(callee.temps / 16)?;
        let mut temps: Vec<_> = self.read_all(arguments)?.into_iter().map(Some).collect();
        temps.resize(callee.temps, None);
        let callers = std::mem::replace(&mut self.temps, temps);
        let start = World { cells: vec![0.into(); callee.cells.len()], fuel: 0, exit: None };
        let Outcome::One(end) = self.block(&callee.body, start)? else { return None };
        self.temps = callers;
        Some((callee.results.iter().map(|cell| end.cells[cell.0].clone()).collect(), end.fuel))
    }

    pub(super) fn repeat(
        &mut self,
        turns: &Turns,
        body: &'a Block,
        world: World,
    ) -> Option<Outcome> {
        match turns {
            Turns::Forever => {
                self.each(std::iter::repeat(0), world, |this, _, world| this.block(body, world))
            }
            Turns::Count { counter, from, to, step, .. } => {
                let bounds = self.read_all(&[*from, *to, *step])?;
                self.decide(&bounds, world, &mut |this, bounds, world| {
                    this.each(counted(bounds), world, |this, value, world| {
                        this.temps[counter.0] = Some(value.into());
                        this.block(body, world)
                    })
                })
            }
            Turns::Members { square, limbs } => {
                let (limbs, playable) =
                    (self.read_all(limbs)?, self.outer.work.geometry.playable());
                let squares = playable.squares().map(|square| square.bit().into());
                self.each(squares, world, |this, value, world| {
                    this.temps[square.0] = Some(value.into());
                    let is_member =
                        [this.evaluate(Op::Member, &[&[value.into()], &limbs[..]].concat())?];
                    this.decide(&is_member, world, &mut |this, truth, world| match truth {
                        [0] => Some(Outcome::One(world)),
                        _ => this.block(body, world),
                    })
                })
            }
        }
    }

    fn each(
        &mut self,
        values: impl Iterator<Item = i64>,
        world: World,
        mut turn: impl FnMut(&mut Self, i64, World) -> Option<Outcome>,
    ) -> Option<Outcome> {
        let mut outcome = Outcome::One(world);
        for value in values {
            self.step(1)?;
            outcome =
                self.then(outcome, &mut |this, world| turn(this, value, world))?.joined(&|_| ())?;
            if let (Outcome::One(world), []) = (&mut outcome, &self.assumed[..]) {
                for sum in world.cells.iter_mut().filter(|sum| sum.terms().len() > LONGEST_CARRIED)
                {
                    let bank = Atom::Banked(self.banks.len().try_into().ok()?);
                    let bounds = self.bounds(sum)?;
                    self.banks.push((std::mem::replace(sum, bank.into()), bounds));
                }
            }
            if !outcome.is_running() {
                break;
            }
        }
        Some(outcome)
    }
}
