//! Statements, branches, and the places where paths join.

use std::collections::BTreeMap;
use std::mem::{replace, take};

use super::range::Range;
use super::simplifier::{MOST_STEPS, Path, Simplifier};
use crate::compile::ir::{Block, Cell, FALSE, Label, Op, Operand, Operands, Stmt};

/// A branch whose two sides have no more operations than this becomes a `Select`.
const MOST_SPECULATED: usize = 3;
/// An amount of fuel that cannot exceed this is charged at its highest, which needs no code.
const MOST_ROUNDED_FUEL: i64 = 20_000;

impl<'a> Simplifier<'_, 'a> {
    /// Runs a block of the source into the block being written.
    pub(super) fn statements(&mut self, block: &'a Block) {
        self.out.fuel += block.fuel;
        for statement in &block.statements {
            self.work.steps += 1;
            self.path.is_dead |= self.work.steps > MOST_STEPS;
            if self.path.is_dead {
                return;
            }
            self.statement(statement);
        }
        block.cells.iter().for_each(|&cell| self.path.cells.set(cell, None));
    }

    /// The block that `fill` writes. Its results are forgotten, as it may not run.
    pub(super) fn nested(&mut self, fill: impl FnOnce(&mut Self)) -> Block {
        let (outer, computed) = (take(&mut self.out), self.computed_order.len());
        fill(self);
        self.forget_since(computed);
        replace(&mut self.out, outer)
    }

    fn splice(&mut self, block: Block) {
        self.out.fuel += block.fuel;
        self.out.statements.extend(block.statements);
    }

    fn statement(&mut self, statement: &'a Stmt) {
        let operands: Operands = statement.operands().iter().map(|&o| self.operand(o)).collect();
        match statement {
            Stmt::Set(temp, op, _) => self.frame.temps[temp.0] = self.compute(*op, &operands),
            Stmt::Get(temp, cell) => self.frame.temps[temp.0] = self.get(*cell),
            Stmt::Put(cell, _) => self.put(*cell, operands[0]),
            Stmt::Forget(cell) => self.path.cells.set(*cell, None),
            Stmt::Require(_) => self.require(operands[0]),
            Stmt::Spend(_) => match self.range(operands[0]).high {
                most @ 0..=MOST_ROUNDED_FUEL => self.out.fuel += most as u64,
                _ => self.write(Stmt::Spend(operands[0])),
            },
            Stmt::If(_, then, otherwise) => self.branch(operands[0], then, otherwise),
            Stmt::Scope(label, body) => self.scope(*label, body),
            Stmt::Leave(label) => self.leave(*label),
            Stmt::Loop(turns, body) => self.repeat(turns, &operands, body),
            Stmt::Call { function, results, .. } => {
                for (temp, result) in results.iter().zip(self.call(*function, operands)) {
                    self.frame.temps[temp.0] = result;
                }
            }
        }
    }

    pub(super) fn get(&self, cell: Cell) -> Operand {
        self.path.cells.get(cell).unwrap_or(FALSE)
    }

    pub(super) fn put(&mut self, cell: Cell, value: Operand) {
        self.path.cells.set(cell, Some(value));
        self.write(Stmt::Put(Cell(self.frame.first_cell + cell.0), value));
    }

    /// Reads a variable whose value depends on the way here.
    pub(super) fn reload(&mut self, cell: Cell, range: Range) {
        let temp = self.temp(range);
        self.write(Stmt::Get(temp, Cell(self.frame.first_cell + cell.0)));
        self.path.cells.set(cell, Some(Operand::Temp(temp)));
    }

    pub(super) fn require(&mut self, condition: Operand) {
        if condition.constant().is_none_or(|constant| constant == 0) {
            self.write(Stmt::Require(condition));
            self.assume(condition, true);
            self.path.is_dead |= condition == FALSE;
        }
    }

    pub(super) fn fork(&mut self) -> Path {
        self.work.steps += self.path.cells.pages() / 2;
        self.path.clone()
    }

    fn branch(&mut self, condition: Operand, then: &'a Block, otherwise: &'a Block) {
        if let Operand::Const(truth) = condition {
            return self.statements(if truth != 0 { then } else { otherwise });
        }
        if let Some(flag) = self.negated(condition) {
            return self.branch(self.settled(flag), otherwise, then);
        }
        let before = self.fork();
        let [(then, then_path), (otherwise, else_path)] =
            [(then, true), (otherwise, false)].map(|(block, truth)| {
                self.assume(condition, truth);
                (
                    self.nested(|this| this.statements(block)),
                    replace(&mut self.path, before.clone()),
                )
            });
        match (then_path.is_dead, else_path.is_dead) {
            (true, _) => {
                self.write(Stmt::If(condition, then, Block::default()));
                self.splice(otherwise);
                self.path = else_path;
            }
            (_, true) => {
                self.write(Stmt::If(condition, Block::default(), otherwise));
                self.splice(then);
                self.path = then_path;
            }
            _ if can_speculate(&then, &otherwise) => {
                self.select(condition, [(then, then_path), (otherwise, else_path)]);
            }
            _ => {
                self.write(Stmt::If(condition, then, otherwise));
                self.join(vec![then_path, else_path]);
            }
        }
    }

    /// Runs both sides of a branch, and chooses between what they leave in the variables.
    fn select(&mut self, condition: Operand, sides: [(Block, Path); 2]) {
        let [then, otherwise] = sides.map(|(mut block, path)| {
            block.statements.retain(|statement| matches!(statement, Stmt::Set(..)));
            self.splice(block);
            path
        });
        let mut changed =
            [&then, &otherwise].map(|side| side.cells.differences(&self.path.cells)).concat();
        changed.sort_unstable();
        changed.dedup();
        for cell in changed {
            let (a, b) = (then.cells.get(cell), otherwise.cells.get(cell));
            let Some((a, b)) = a.or(b).zip(b.or(a)) else { continue };
            let chosen = self.compute(Op::Select, &[condition, a, b]);
            // Each side's own bounds hold when it is chosen, as in `if x < 0 { 0 } else { x }`.
            self.narrow(chosen, self.range_on(&then, a).hull(self.range_on(&otherwise, b)));
            self.put(cell, chosen);
        }
    }

    /// Goes on from where all of `paths` arrive.
    pub(super) fn join(&mut self, mut paths: Vec<Path>) {
        paths.retain(|path| !path.is_dead);
        self.path.is_dead = paths.is_empty();
        let Some(first) = paths.first() else { return };
        let fact_on =
            |path: &Path, temp| path.facts.iter().find(|fact| fact.0 == temp).map(|fact| fact.1);
        let shared = first.facts.iter().filter_map(|&(temp, range)| {
            let hull = |hull: Range, path| Some(hull.hull(fact_on(path, temp)?));
            Some((temp, paths.iter().try_fold(range, hull)?))
        });
        (self.path.facts, self.path.cells) = (shared.collect(), first.cells.clone());
        // For each variable that differs from the first path's: on how many paths, and its bounds.
        let mut differing: BTreeMap<Cell, (usize, Option<Range>)> = BTreeMap::new();
        for path in &paths[1..] {
            let cells = first.cells.differences(&path.cells);
            self.work.steps += 1 + path.cells.pages() + cells.len();
            for cell in cells {
                let (count, bounds) = differing.entry(cell).or_default();
                let here = path.cells.get(cell).map(|value| self.range_on(path, value));
                (*count, *bounds) =
                    (*count + 1, here.into_iter().chain(*bounds).reduce(Range::hull));
            }
        }
        for (cell, (count, bounds)) in differing {
            // The first path's own facts bound its value only if no other path has that value.
            let known = if count + 1 == paths.len() { first } else { &self.path };
            let there = first.cells.get(cell).map(|value| self.range_on(known, value));
            self.reload(
                cell,
                there.into_iter().chain(bounds).reduce(Range::hull).unwrap_or(Range::ANY),
            );
        }
    }

    fn scope(&mut self, source_label: Label, body: &'a Block) {
        let (label, earlier) = (Label(self.labels), self.arrivals.len());
        let (start, computed) = (self.out.statements.len(), self.computed_order.len());
        self.labels += 1;
        self.frame.labels.push((source_label, label));
        self.statements(body);
        self.frame.labels.pop();
        let arrived = self.arrivals.extract_if(earlier.., |arrival| arrival.0 == label);
        let mut paths: Vec<Path> = arrived.map(|(_, path)| path).collect();
        let last = self.out.statements[start..].last();
        if matches!(last, Some(Stmt::Leave(left)) if *left == label) {
            self.out.statements.pop();
            self.path = paths.pop().expect("leaving is an arrival");
        }
        if !paths.is_empty() {
            let statements = self.out.statements.split_off(start);
            self.write(Stmt::Scope(label, Block { statements, ..Block::default() }));
            self.forget_since(computed);
            paths.push(self.path.clone());
            self.join(paths);
        }
        body.cells.iter().for_each(|&cell| self.path.cells.set(cell, None));
    }

    pub(super) fn leave(&mut self, source_label: Label) {
        let open = self.frame.labels.iter().rfind(|open| open.0 == source_label);
        let (_, label) = *open.expect("a label is only left from inside its scope");
        let path = self.fork();
        self.write(Stmt::Leave(label));
        self.arrivals.push((label, path));
        self.path.is_dead = true;
    }
}

fn can_speculate(then: &Block, otherwise: &Block) -> bool {
    let cost = |statement: &Stmt| match statement {
        Stmt::Put(..) => 0,
        Stmt::Set(_, op, _) if op.is_harmless() => 1,
        _ => MOST_SPECULATED + 1,
    };
    then.statements.iter().chain(&otherwise.statements).map(cost).sum::<usize>() <= MOST_SPECULATED
}
