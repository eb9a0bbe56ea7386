//! Finds the loops, such as `for j in 0..n { sums[j] += x * row[j]; }`, whose turns do not depend
//! on one another, so that several can run at once in the lanes of a vector.

use std::collections::HashMap;

use super::{Block, Op, Operand, Stmt, TRUE, Temp, Turns};

/// How a value differs from turn to turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    /// Not at all.
    Same,
    /// It grows by one.
    Index,
    Number,
    Flag,
}

pub struct Lanes {
    temps: HashMap<Temp, Lane>,
    /// The pairs of arrays that must be different ones.
    pub distinct: Vec<[Operand; 2]>,
}

/// Longer bodies are rare, and the pairs of their reads and writes are many.
const LONGEST_BODY: usize = 96;

impl Lanes {
    /// Nothing if the turns must run one by one.
    pub fn of(turns: &Turns, body: &Block) -> Option<Self> {
        let &Turns::Count { counter, step: TRUE, .. } = turns else { return None };
        (body.carried.is_empty() && body.statements.len() <= LONGEST_BODY).then_some(())?;
        let mut lanes = Self { temps: [(counter, Lane::Index)].into(), distinct: Vec::new() };
        let (mut accesses, mut bounds) = (Vec::new(), Vec::new());
        for statement in &body.statements {
            match statement {
                Stmt::Set(temp, op, operands) => {
                    let of: Vec<Lane> =
                        operands.iter().map(|&operand| lanes.lane(operand)).collect();
                    lanes.temps.insert(*temp, result(*op, &of)?);
                    match op {
                        Op::Item(_) | Op::Store(_) => {
                            accesses.push((*op, operands[0], operands[1]))
                        }
                        Op::Below => bounds.push(Operand::Temp(*temp)),
                        _ => {}
                    }
                }
                Stmt::Require(flag) if lanes.lane(*flag) == Lane::Same || bounds.contains(flag) => {
                }
                // With nothing carried and nothing read back, a `Put` is dead.
                Stmt::Spend(Operand::Const(_)) | Stmt::Put(..) => {}
                _ => return None,
            }
            let is_bound = |operand: &Operand| bounds.contains(operand);
            (matches!(statement, Stmt::Require(_)) || !statement.operands().iter().any(is_bound))
                .then_some(())?;
        }
        let stores = || accesses.iter().filter(|access| matches!(access.0, Op::Store(_)));
        for &(_, array, index) in stores() {
            let elsewhere = accesses.iter().filter(|access| access.2 != index);
            lanes.distinct.extend(elsewhere.map(|access| [array, access.1]));
        }
        (stores().next().is_some() && lanes.distinct.iter().all(|[a, b]| a != b)).then_some(lanes)
    }

    pub fn lane(&self, operand: Operand) -> Lane {
        operand.temp().and_then(|temp| self.temps.get(&temp).copied()).unwrap_or(Lane::Same)
    }
}

fn result(op: Op, of: &[Lane]) -> Option<Lane> {
    use Lane::*;
    let are_numbers = |lanes: &[Lane]| lanes.iter().all(|lane| matches!(lane, Same | Number));
    let is_fixed = op.is_repeatable() || matches!(op, Op::Length | Op::Item(_));
    Some(match (op, of) {
        _ if is_fixed && of.iter().all(|&lane| lane == Same) => Same,
        (Op::Add | Op::Sub, [Index, Same]) | (Op::Add, [Same, Index]) => Index,
        (Op::Below, [Index, Same]) => Flag,
        (Op::Item(1) | Op::Entry, [Same, Index]) | (Op::Store(1), [Same, Index, Same | Number]) => {
            Number
        }
        (Op::FloatAdd | Op::FloatSub | Op::FloatMul | Op::FloatDiv, _) if are_numbers(of) => Number,
        (Op::FloatNeg | Op::FloatAbs, [Number]) => Number,
        (Op::FloatLess, _) if are_numbers(of) => Flag,
        (Op::Select, [Flag, choices @ ..]) if are_numbers(choices) => Number,
        _ => return None,
    })
}
