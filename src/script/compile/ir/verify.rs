//! Checks the rules that every pass may rely on. Tests run it after each pass.

use super::print::first_line;
use super::{Block, Cell, FALSE, Function, Label, Op, Operand, Program, Stmt, Temp, Turns};

/// The error names the first statement that breaks a rule.
pub fn verify(program: &Program, limbs: usize) -> Result<(), String> {
    program.functions.iter().enumerate().try_for_each(|(id, function)| {
        verify_function(function, Some(program), limbs).map_err(|why| format!("f{id}: {why}"))
    })
}

/// Calls are checked only against a `program`.
pub fn verify_function(
    function: &Function,
    program: Option<&Program>,
    limbs: usize,
) -> Result<(), String> {
    let temps = vec![TempState::Unset; function.temps];
    let (labels, parents) = (Vec::new(), vec![None; function.temps]);
    let mut verifier =
        Verifier { function, program, limbs, temps, parents, last: None, is_reached: true, labels };
    (0..function.parameters.len()).try_for_each(|temp| verifier.define(Temp(temp)))?;
    function.results.iter().try_for_each(|&cell| verifier.cell(cell))?;
    verifier.block(&function.body)
}

#[derive(Clone, Copy, PartialEq)]
enum TempState {
    Unset,
    /// Set on every way to the statement being checked.
    Available,
    /// Set on some other way.
    Hidden,
}

struct Verifier<'a> {
    function: &'a Function,
    program: Option<&'a Program>,
    limbs: usize,
    temps: Vec<TempState>,
    /// The dominator tree: for each temp, the last one that is set on every way to it.
    parents: Vec<Option<Temp>>,
    last: Option<Temp>,
    is_reached: bool,
    /// Each open label, with `last` at every place that leaves by it.
    labels: Vec<(Label, Vec<Option<Temp>>)>,
}

fn ensure(holds: bool, rule: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(rule.to_owned()) }
}

impl Verifier<'_> {
    fn define(&mut self, temp: Temp) -> Result<(), String> {
        ensure(self.temps.get(temp.0) == Some(&TempState::Unset), "a temp is set only once")?;
        (self.temps[temp.0], self.parents[temp.0]) = (TempState::Available, self.last);
        self.last = Some(temp);
        Ok(())
    }

    fn cell(&self, cell: Cell) -> Result<(), String> {
        ensure(cell.0 < self.function.cells.len(), "a variable must be declared")
    }

    /// The nearest common ancestor of `last` and another place in the dominator tree.
    fn shared_with(&self, place: Option<Temp>) -> Option<Temp> {
        std::iter::successors(place, |temp| self.parents[temp.0])
            .find(|temp| self.temps[temp.0] == TempState::Available)
    }

    fn move_to(&mut self, place: Option<Temp>) {
        let shared = self.shared_with(place);
        for (mut at, state) in [(self.last, TempState::Hidden), (place, TempState::Available)] {
            while let Some(temp) = at.filter(|_| at != shared) {
                (self.temps[temp.0], at) = (state, self.parents[temp.0]);
            }
        }
        self.last = place;
    }

    /// Goes on with the temps that are set at all of `places`.
    fn join(&mut self, places: &[Option<Temp>]) {
        self.is_reached = !places.is_empty();
        places.first().into_iter().for_each(|&first| self.move_to(first));
        places.iter().for_each(|&place| self.move_to(self.shared_with(place)));
    }

    fn end(&self) -> Option<Option<Temp>> {
        self.is_reached.then_some(self.last)
    }

    fn block(&mut self, block: &Block) -> Result<(), String> {
        for statement in &block.statements {
            if self.is_reached {
                self.own_parts(statement)
                    .map_err(|rule| format!("`{}`: {rule}", first_line(statement)))?;
                self.flow(statement)?;
            }
        }
        Ok(())
    }

    fn own_parts(&mut self, statement: &Stmt) -> Result<(), String> {
        let mut read = statement.operands().into_iter().filter_map(Operand::temp);
        let is_set = |temp: Temp| self.temps.get(temp.0) == Some(&TempState::Available);
        ensure(read.all(is_set), "a temp must be set on every way to its use")?;
        match statement {
            Stmt::Set(temp, op, operands) => {
                ensure(takes(*op, operands.len(), self.limbs), "wrong number of operands")?;
                self.define(*temp)
            }
            Stmt::Get(temp, cell) => self.cell(*cell).and(self.define(*temp)),
            Stmt::Put(cell, _) | Stmt::Forget(cell) => self.cell(*cell),
            Stmt::Leave(label) => {
                let open = self.labels.iter_mut().rfind(|open| open.0 == *label);
                open.ok_or("a label is left only from inside its scope")?.1.push(self.last);
                Ok(())
            }
            Stmt::Call { function, arguments, results } => {
                let fits = self.program.is_none_or(|program| {
                    program.functions.get(*function).is_some_and(|callee| {
                        (callee.parameters.len(), callee.results.len())
                            == (arguments.len(), results.len())
                    })
                });
                ensure(fits, "a call must match its function")?;
                results.iter().try_for_each(|&temp| self.define(temp))
            }
            _ => Ok(()),
        }
    }

    fn flow(&mut self, statement: &Stmt) -> Result<(), String> {
        let (start, mut ends) = (self.last, Vec::new());
        match statement {
            Stmt::Leave(_) | Stmt::Require(FALSE) => {}
            Stmt::If(..) => {
                for side in statement.blocks() {
                    self.join(&[start]);
                    self.block(side)?;
                    ends.extend(self.end());
                }
            }
            Stmt::Scope(label, body) => {
                self.labels.push((*label, Vec::new()));
                self.block(body)?;
                ends.extend(
                    self.labels.pop().into_iter().flat_map(|open| open.1).chain(self.end()),
                );
            }
            Stmt::Loop(turns, body) => {
                if let Turns::Count { counter: temp, .. } | Turns::Members { square: temp, .. } =
                    turns
                {
                    self.define(*temp)?;
                    ends.push(start);
                }
                self.block(body)?;
            }
            _ => return Ok(()),
        }
        self.join(&ends);
        Ok(())
    }
}

/// Whether an operation takes this many operands.
fn takes(op: Op, count: usize, limbs: usize) -> bool {
    use Op::*;
    let item = 1 + limbs;
    match op {
        Input(_) => count == 0,
        Holds(_) | Abs | Popcount | ToFloat | ToInt | FloatNeg | FloatAbs | FloatSqrt
        | Unary(_) | Length | Level(_) | ReverseBits | ToInt32 | ToFloat32 | FloatRound32 => {
            count == 1
        }
        Select | Store(_) | Digits => count == 3,
        Member => count == 1 + limbs,
        NewArray { .. } => count.is_multiple_of(item),
        Push => count == 1 + item,
        Routine(_) => (1..=3).contains(&count),
        _ => count == 2,
    }
}
