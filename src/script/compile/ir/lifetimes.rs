//! Where in a simplified function each temp and variable is live.

use super::{Block, Cell, Function, Operand, Stmt};

/// The numbers of the first and the last statement that need a value, in the order written.
pub type Span = (usize, usize);

pub struct Lifetimes {
    /// The temps' spans, and then the variables'.
    spans: Vec<Option<Span>>,
    temps: usize,
    /// For each statement so far, how many before it are branches in machine code.
    branches: Vec<usize>,
    /// Each open loop's first statement, with the values from before it that it needs.
    loops: Vec<(usize, Vec<usize>)>,
}

impl Lifetimes {
    pub fn of(function: &Function) -> Self {
        let spans = vec![None; function.temps + function.cells.len()];
        let mut found = Self { spans, temps: function.temps, branches: vec![0], loops: Vec::new() };
        (0..function.parameters.len()).for_each(|temp| found.mention(temp));
        found.block(&function.body);
        function.results.iter().for_each(|cell| found.mention(found.temps + cell.0));
        found
    }

    pub fn cells(&self) -> impl Iterator<Item = (Cell, Span)> {
        let spans = self.spans[self.temps..].iter().enumerate();
        spans.filter_map(|(cell, span)| Some((Cell(cell), (*span)?)))
    }

    /// The live values at each branch, added up. Allocating registers takes time and memory in
    /// proportion to this, which can grow as the square of a function's length.
    pub fn pressure(&self) -> usize {
        self.spans.iter().flatten().map(|&(from, to)| self.branches[to] - self.branches[from]).sum()
    }

    fn now(&self) -> usize {
        self.branches.len() - 1
    }

    fn advance(&mut self, is_branch: bool) {
        self.branches.push(self.branches[self.now()] + usize::from(is_branch));
    }

    fn mention(&mut self, value: usize) {
        let first = self.spans[value].map_or(self.now(), |span| span.0);
        self.spans[value] = Some((first, self.now()));
        if let Some((_, needed)) = self.loops.iter_mut().find(|open| open.0 > first) {
            needed.push(value);
        }
    }

    fn block(&mut self, block: &Block) {
        for statement in &block.statements {
            let read = statement.operands().into_iter().filter_map(Operand::temp);
            read.chain(statement.results().iter().copied()).for_each(|temp| self.mention(temp.0));
            if let Stmt::Get(_, cell) | Stmt::Put(cell, _) = statement {
                self.mention(self.temps + cell.0);
            }
            self.advance(match statement {
                Stmt::Set(_, op, _) => op.has_effect(),
                _ => !matches!(statement, Stmt::Get(..) | Stmt::Put(..)),
            });
            match statement {
                Stmt::Loop(_, body) => self.loop_body(body),
                _ => statement.blocks().for_each(|inner| self.block(inner)),
            }
        }
    }

    fn loop_body(&mut self, body: &Block) {
        let carried: Vec<usize> = body.carried.iter().map(|cell| self.temps + cell.0).collect();
        carried.iter().for_each(|&cell| self.mention(cell));
        self.advance(false);
        self.loops.push((self.now(), carried));
        self.block(body);
        self.loops.pop().into_iter().flat_map(|open| open.1).for_each(|value| self.mention(value));
        self.advance(false);
    }
}
