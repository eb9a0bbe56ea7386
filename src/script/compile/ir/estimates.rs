//! What a simplified program shows of its calls before any is made: how long they take, and
//! whether they can give up.

use super::{Block, Function, Op, Operand, Program, Stmt, Turns};

/// The turns that a loop is guessed to take.
const USUAL_TURNS: u64 = 8;

impl Program {
    /// A guess at how many statements one call runs, which counts both arms of each branch.
    pub fn statements_per_call(&self) -> u64 {
        let each = self.functions.iter().map(|function| statements_run(&function.body));
        each.fold(0, u64::saturating_add) / self.entries.len() as u64
    }

    /// Whether every call that starts with this much fuel is sure to give a number.
    pub fn never_gives_up(&self, fuel: u64) -> bool {
        self.entries.iter().map(|&id| &self.functions[id]).all(|entry| {
            most_fuel(&entry.body).is_some_and(|most| most <= fuel) && never_gives_nan(entry)
        })
    }
}

fn statements_run(block: &Block) -> u64 {
    let run = |statement: &Stmt| {
        let turns = if matches!(statement, Stmt::Loop(..)) { USUAL_TURNS } else { 1 };
        let inner = statement.blocks().map(statements_run).fold(0, u64::saturating_add);
        inner.saturating_mul(turns).saturating_add(1)
    };
    block.statements.iter().map(run).fold(0, u64::saturating_add)
}

/// The most that a block can spend. `None` if that has no bound, or it can give up in another way.
fn most_fuel(block: &Block) -> Option<u64> {
    block.statements.iter().try_fold(0, |sum: u64, statement| {
        sum.checked_add(match statement {
            Stmt::Require(_) | Stmt::Call { .. } => return None,
            Stmt::Set(_, op, _) if op.has_effect() => return None,
            // Making an array needs room.
            Stmt::Set(_, Op::Length | Op::Item(_), _) => 0,
            Stmt::Set(_, op, _) => op.is_repeatable().then_some(0)?,
            Stmt::Get(..) | Stmt::Put(..) | Stmt::Forget(_) | Stmt::Leave(_) => 0,
            Stmt::Spend(amount) => amount.constant()?.try_into().ok()?,
            Stmt::If(_, then, otherwise) => most_fuel(then)?.max(most_fuel(otherwise)?),
            Stmt::Scope(_, body) => most_fuel(body)?,
            Stmt::Loop(turns, body) => most_turns(turns)?.checked_mul(most_fuel(body)?)?,
        })
    })
}

fn most_turns(turns: &Turns) -> Option<u64> {
    match turns {
        Turns::Forever => None,
        Turns::Count { most, .. } => *most,
        Turns::Members { limbs, .. } => Some(64 * limbs.len() as u64),
    }
}

/// Whether the result is always an integer or a constant. Arithmetic on floats might give NaN.
fn never_gives_nan(entry: &Function) -> bool {
    let (mut is_integer, mut is_number) = (vec![false; entry.temps], true);
    entry.body.walk(&mut |statement| match *statement {
        Stmt::Set(temp, Op::ToFloat, _) => is_integer[temp.0] = true,
        Stmt::Put(cell, value) if entry.results.contains(&cell) => {
            is_number &= match value {
                Operand::Const(bits) => !f64::from_bits(bits as u64).is_nan(),
                Operand::Temp(temp) => is_integer[temp.0],
            }
        }
        _ => {}
    });
    is_number
}
