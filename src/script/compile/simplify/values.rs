//! Single operations: constants, identities, ranges, and results that are already known.

use plylab_engine::board::{Square, Word};

use super::range::Range;
use super::simplifier::{Known, Path, Simplifier};
use crate::compile::ir::{FALSE, Input, Op, Operand, Operands, Stmt, TRUE, Temp};

/// How many facts a path remembers.
const MOST_FACTS: usize = 48;
/// How far a condition is taken apart to learn from it.
const DEEPEST_INFERENCE: usize = 8;

impl Simplifier<'_, '_> {
    pub(super) fn temp(&mut self, range: Range) -> Temp {
        self.known.push(Known { range, definition: None });
        Temp(self.known.len() - 1)
    }

    pub(super) fn range(&self, operand: Operand) -> Range {
        self.range_on(&self.path, operand)
    }

    pub(super) fn range_on(&self, path: &Path, operand: Operand) -> Range {
        match operand {
            Operand::Const(value) => Range::only(value),
            Operand::Temp(temp) => {
                let fact = path.facts.iter().rfind(|fact| fact.0 == temp);
                fact.map_or(self.known[temp.0].range, |fact| fact.1)
            }
        }
    }

    /// An operand of the output, as a constant if it can only be one here.
    pub(super) fn settled(&self, operand: Operand) -> Operand {
        self.range(operand).constant().map_or(operand, Operand::Const)
    }

    /// The output's operand for one of the source's.
    pub(super) fn operand(&self, source: Operand) -> Operand {
        source.temp().map_or(source, |temp| self.settled(self.frame.temps[temp.0]))
    }

    fn definition(&self, operand: Operand) -> Option<(Op, &[Operand])> {
        let (op, operands) = self.known[operand.temp()?.0].definition.as_ref()?;
        Some((*op, operands))
    }

    /// The flag that `operand` is the negation of.
    pub(super) fn negated(&self, operand: Operand) -> Option<Operand> {
        match self.definition(operand)? {
            (Op::Xor, &[flag, TRUE]) if self.is_flag(flag) => Some(flag),
            _ => None,
        }
    }

    fn is_flag(&self, operand: Operand) -> bool {
        self.range(operand).is_within(Range::FLAG)
    }

    /// The result of `op`, writing code for it only if that is needed.
    pub(super) fn compute(&mut self, op: Op, operands: &[Operand]) -> Operand {
        let constants: Option<Vec<i64>> =
            operands.iter().map(|operand| operand.constant()).collect();
        if let Some(result) = constants.and_then(|constants| self.on_constants(op, &constants)) {
            return Operand::Const(result);
        }
        let ranges: Vec<Range> = operands.iter().map(|&operand| self.range(operand)).collect();
        if let Some(simpler) = self.identity(op, operands, &ranges) {
            return simpler;
        }
        let key = (op, Operands::from(operands));
        if let Some(&known) = self.computed.get(&key) {
            return self.settled(known);
        }
        let last_square = self.work.geometry.rows() * self.work.geometry.stride() - 1;
        let from_table = self.table_range(op, &ranges);
        let range = from_table.unwrap_or_else(|| Range::after(op, &ranges, last_square.into()));
        let op = unchecked(op, &ranges).unwrap_or(op);
        if let Some(only) = range.constant().filter(|_| !op.has_effect()) {
            return Operand::Const(only);
        }
        let temp = self.temp(range);
        self.known[temp.0].definition = Some((op, key.1.clone()));
        self.write(Stmt::Set(temp, op, key.1.clone()));
        if op.is_repeatable() || from_table.is_some() {
            self.computed.insert(key.clone(), Operand::Temp(temp));
            self.computed_order.push(key);
        }
        Operand::Temp(temp)
    }

    /// Forgets the results computed since `computed_order` had this length.
    pub(super) fn forget_since(&mut self, length: usize) {
        for key in self.computed_order.drain(length..) {
            self.computed.remove(&key);
        }
    }

    pub(super) fn on_constants(&mut self, op: Op, constants: &[i64]) -> Option<i64> {
        match (op, constants) {
            (Op::Input(Input::Colour), _) => Some(self.colour.is_top().into()),
            (Op::Holds(_), &[square]) => (!self.is_playable(square)).then_some(0),
            _ => self.table_constant(op, constants).or_else(|| op.apply(constants)),
        }
    }

    pub(super) fn is_playable(&self, square: i64) -> bool {
        let playable = self.work.geometry.playable();
        u8::try_from(square).is_ok_and(|bit| playable.contains(Square::from_bit(bit.into())))
    }

    fn identity(&mut self, op: Op, operands: &[Operand], ranges: &[Range]) -> Option<Operand> {
        use Op::*;
        use Operand::Const;
        let commutes =
            matches!(op, Add | Mul | CheckedAdd | CheckedMul | And | Or | Xor | Equal | Unequal);
        Some(match (op, operands) {
            (_, &[a @ Const(_), b @ Operand::Temp(_)]) if commutes => self.compute(op, &[b, a]),
            (
                Add | Sub | CheckedAdd | CheckedSub | Or | Xor | ShiftLeft | ShiftRight
                | UnsignedShiftRight | Slide,
                &[a, FALSE],
            )
            | (Mul | CheckedMul | Div | UnsignedDiv, &[a, TRUE])
            | (And, &[a, Const(-1)]) => a,
            (Slide, &[FALSE, _]) => FALSE,
            (Slide, &[a, Const(by @ 1..64)]) => self.compute(ShiftLeft, &[a, Const(by)]),
            (Slide, &[a, Const(by @ -63..0)]) => self.compute(UnsignedShiftRight, &[a, Const(-by)]),
            (Slide, _) if ranges[1].overlap(Range::new(-63, 63)).is_none() => FALSE,
            (Slide, _) if ranges[1].is_within(Range::new(0, 63)) => {
                self.compute(ShiftLeft, operands)
            }
            (Select, &[Const(flag), a, b]) => {
                if flag != 0 {
                    a
                } else {
                    b
                }
            }
            (Select, &[_, a, b]) if a == b => a,
            (Select, &[flag, TRUE, FALSE]) if self.is_flag(flag) => flag,
            (Select, &[flag, FALSE, TRUE]) if self.is_flag(flag) => {
                self.compute(Xor, &[flag, TRUE])
            }
            (And | Equal, &[a, TRUE]) | (Unequal, &[a, FALSE]) if self.is_flag(a) => a,
            (Equal, &[a, FALSE]) | (Unequal, &[a, TRUE]) if self.is_flag(a) => {
                self.compute(Xor, &[a, TRUE])
            }
            (Xor, &[a, TRUE]) => self.opposite(a)?,
            (Min | Max, &[a, b]) if ranges[0].high <= ranges[1].low => {
                if op == Min {
                    a
                } else {
                    b
                }
            }
            (Min | Max, &[a, b]) if ranges[1].high <= ranges[0].low => {
                if op == Min {
                    b
                } else {
                    a
                }
            }
            (ToInt32, &[a]) if ranges[0].is_within(Range::INT32) => a,
            (Digits, &[Const(region), bits, Const(base)]) => self.digits(region as u64, bits, base),
            (Length | Item(_), _) => self.read_literal(op, operands)?,
            (Abs, &[a]) if ranges[0].low >= 0 => a,
            (Div, _) if ranges[0].low >= 0 && ranges[1].low > 0 => {
                self.compute(UnsignedDiv, operands)
            }
            (Rem, _) if ranges[0].low >= 0 && ranges[1].low > 0 => {
                self.compute(UnsignedRem, operands)
            }
            _ => return None,
        })
    }

    /// Looks into a literal that nothing changes, such as `[men, kings]`, which then need not exist.
    fn read_literal(&self, op: Op, operands: &[Operand]) -> Option<Operand> {
        let (Op::NewArray { frozen: true }, words) = self.definition(operands[0])? else {
            return None;
        };
        let mut items = words.chunks_exact(self.work.tables.heap().stride);
        let Op::Item(word) = op else { return Some(Operand::Const(items.len() as i64)) };
        Some(self.settled(items.nth(operands[1].constant()? as usize)?[usize::from(word)]))
    }

    /// A flag's negation, where that needs no `Xor`.
    fn opposite(&mut self, flag: Operand) -> Option<Operand> {
        let (op, operands) = match self.definition(flag)? {
            (Op::Xor, &[inner, TRUE]) => return Some(self.settled(inner)),
            (Op::Equal, &[a, b]) => (Op::Unequal, [a, b]),
            (Op::Unequal, &[a, b]) => (Op::Equal, [a, b]),
            (Op::Less, &[a, b]) => (Op::AtMost, [b, a]),
            (Op::AtMost, &[a, b]) => (Op::Less, [b, a]),
            _ => return None,
        };
        // Taking a test of a flag apart again would lead back here.
        let tests_a_flag = operands.iter().all(|&operand| self.is_flag(operand));
        (!tests_a_flag).then(|| self.compute(op, &operands))
    }

    pub(super) fn narrow(&mut self, operand: Operand, bounds: Range) {
        let before = self.range(operand);
        if let Some((temp, after)) =
            operand.temp().zip(before.overlap(bounds).filter(|&r| r != before))
        {
            let facts = &mut self.path.facts;
            facts.retain(|fact| fact.0 != temp);
            facts.drain(..(facts.len() + 1).saturating_sub(MOST_FACTS));
            facts.push((temp, after));
        }
    }

    /// Learns what follows from a condition's being `truth`.
    pub(super) fn assume(&mut self, condition: Operand, truth: bool) {
        self.infer(condition, truth, DEEPEST_INFERENCE);
    }

    fn infer(&mut self, condition: Operand, truth: bool, depth: usize) {
        use Op::*;
        let parts = self.definition(condition).filter(|_| depth > 0);
        let parts = parts.map(|(op, operands)| (op, Operands::from(operands)));
        let mut both = |parts: [(Operand, bool); 2]| {
            parts.into_iter().for_each(|(part, truth)| self.infer(part, truth, depth - 1));
        };
        match parts.as_ref().map(|(op, operands)| (*op, &operands[..], truth)) {
            Some((And, &[a, b], true) | (Or, &[a, b], false)) => both([(a, truth), (b, truth)]),
            Some((Select, &[c, a, Operand::Const(b)], _)) if (b != 0) != truth => {
                both([(c, true), (a, truth)])
            }
            Some((Select, &[c, Operand::Const(a), b], _)) if (a != 0) != truth => {
                both([(c, false), (b, truth)])
            }
            Some((Xor, &[a, TRUE], _)) if self.is_flag(a) => self.infer(a, !truth, depth - 1),
            Some((Less, &[a, b], true) | (AtMost, &[b, a], false)) => self.order(a, b, 1),
            Some((AtMost, &[a, b], true) | (Less, &[b, a], false)) => self.order(a, b, 0),
            Some((Below, &[a, b], true)) if self.range(b).low >= 0 => {
                self.narrow(a, Range::new(0, self.range(b).high - 1));
            }
            Some((Equal, &[a, b], true) | (Unequal, &[a, b], false)) => {
                self.narrow(a, self.range(b));
                self.narrow(b, self.range(a));
            }
            Some((Equal | Unequal, &[a, Operand::Const(b)], _)) => self.exclude(a, b),
            _ => {}
        }
        if truth { self.exclude(condition, 0) } else { self.narrow(condition, Range::only(0)) }
    }

    /// Learns that `low + gap <= high`.
    fn order(&mut self, low: Operand, high: Operand, gap: i64) {
        self.narrow(low, Range::new(i64::MIN, self.range(high).high.saturating_sub(gap)));
        self.narrow(high, Range::new(self.range(low).low.saturating_add(gap), i64::MAX));
    }

    fn exclude(&mut self, operand: Operand, value: i64) {
        let Range { low, high } = self.range(operand);
        if low < high {
            self.narrow(
                operand,
                Range::new(low + i64::from(low == value), high - i64::from(high == value)),
            );
        }
    }
}

/// The form of a checked operation that cannot overflow on these operands.
pub fn unchecked(op: Op, ranges: &[Range]) -> Option<Op> {
    let plain = match op {
        Op::CheckedAdd => Op::Add,
        Op::CheckedSub => Op::Sub,
        Op::CheckedMul => Op::Mul,
        _ => return None,
    };
    let (low, high) = Range::exact(op, ranges[0], ranges[1]);
    Range::fitting(low, high).map(|_| plain)
}
