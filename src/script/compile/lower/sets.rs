//! Sets of squares, as operations on the limbs of bitboards.

use api::Read;
use plylab_engine::board::{Squares, Word};

use super::*;

/// A set of squares.
pub type Limbs = Operands;

impl Body<'_, '_> {
    pub(super) fn read_set(&mut self, function: Read, set: &Limbs, arguments: &[Value]) -> Value {
        match function {
            Read::Len => Value::int(self.count_squares(set)),
            Read::IsEmpty => Value::bool(self.is_empty_set(set)),
            Read::Contains => {
                let square = self.expect(&arguments[0], Kind::Square).word(0);
                Value::bool(self.op(Op::Member, &[&[square], &set[..]].concat()))
            }
            Read::Get | Read::IndexOf | Read::Extract | Read::Keys | Read::Values | Read::Sum => {
                self.fail()
            }
        }
    }

    pub(super) fn set_method(
        &mut self,
        method: api::Set,
        set: &Limbs,
        arguments: &[Value],
    ) -> Lowered {
        Ok(match method {
            api::Set::Shift => {
                let (rows, cols) = (self.int(&arguments[0]), self.int(&arguments[1]));
                Value::new(Kind::Set, &self.shift(set, rows, cols)?)
            }
            api::Set::Turned => Value::new(Kind::Set, &self.turned(set)),
            api::Set::Pattern => {
                let sets: Vec<Limbs> =
                    arguments.iter().map(|set| self.expect(set, Kind::Set).words).collect();
                Value::int(self.pattern(set, &sets))
            }
        })
    }

    /// Half a turn reverses the order of the squares.
    fn turned(&mut self, set: &Limbs) -> Limbs {
        let reversed: Limbs =
            set.iter().rev().map(|&limb| self.op(Op::ReverseBits, &[limb])).collect();
        let (rows, columns) = (self.geometry().rows(), self.geometry().columns());
        let last_bit = i64::from(rows - 1) * self.stride() + i64::from(columns - 1);
        self.slide(&reversed, Operand::Const(last_bit + 1 - 64 * self.limbs as i64))
    }

    fn pattern(&mut self, region: &Limbs, sets: &[Limbs]) -> Operand {
        let base = 1 + sets.len() as i64;
        let (squares, most) = (self.count_squares(region), (1_u64 << 63).ilog(base as u64));
        self.check(Op::AtMost, &[squares, Operand::Const(most.into())]);
        self.code.charge(fuel::CALL);
        let (mut index, mut unit, base) = (FALSE, TRUE, Operand::Const(base));
        for (limb, &region) in region.iter().enumerate() {
            // A square counts only for the first set that holds it.
            let mut unseen = Operand::Const(-1);
            for (digit, set) in (1..).zip(sets) {
                let first = self.op(Op::And, &[set[limb], unseen]);
                unseen = self.op(Op::Xor, &[unseen, first]);
                let factors = [
                    self.op(Op::Digits, &[region, first, base]),
                    self.op(Op::Mul, &[unit, Operand::Const(digit)]),
                ];
                let term = self.op(Op::Mul, &factors);
                index = self.op(Op::Add, &[index, term]);
            }
            let digits = self.op(Op::Popcount, &[region]);
            let worth = self.op(Op::Power, &[base, digits]);
            unit = self.op(Op::Mul, &[unit, worth]);
        }
        index
    }

    pub(super) fn fixed_set(&self, squares: Squares) -> Limbs {
        squares.0[..self.limbs].iter().map(|&limb| Operand::Const(limb as i64)).collect()
    }

    /// The set at a valid index in a list.
    pub(super) fn look_up(
        &mut self,
        sets: impl Iterator<Item = Squares>,
        index: Operand,
    ) -> Lowered<Limbs> {
        let sets: Vec<_> = sets.map(|set| Value::new(Kind::Set, &self.fixed_set(set))).collect();
        let table = self.constant_array(&sets)?;
        Ok(self.item(&table, index)?.words)
    }

    pub(super) fn on_sets(&mut self, symbol: &str, left: &Limbs, right: &Limbs) -> Limbs {
        let each = |(&a, &b)| match symbol {
            "&" => self.op(Op::And, &[a, b]),
            "|" => self.op(Op::Or, &[a, b]),
            "^" => self.op(Op::Xor, &[a, b]),
            _ => {
                let others = self.op(Op::Xor, &[b, Operand::Const(-1)]);
                self.op(Op::And, &[a, others])
            }
        };
        left.iter().zip(right).map(each).collect()
    }

    pub(super) fn is_empty_set(&mut self, set: &Limbs) -> Operand {
        let any = set.iter().fold(FALSE, |any, &limb| self.op(Op::Or, &[any, limb]));
        self.op(Op::Equal, &[any, FALSE])
    }

    pub(super) fn count_squares(&mut self, limbs: &[Operand]) -> Operand {
        limbs.iter().fold(FALSE, |total, &limb| {
            let count = self.op(Op::Popcount, &[limb]);
            self.op(Op::Add, &[total, count])
        })
    }

    /// Moves every bit up by `distance`, whatever squares that makes of them.
    pub(super) fn slide(&mut self, set: &Limbs, distance: Operand) -> Limbs {
        let limb = |to: usize| {
            set.iter().enumerate().fold(FALSE, |so_far, (from, &limb)| {
                let between = Operand::Const(64 * (from as i64 - to as i64));
                let distance = self.op(Op::Add, &[distance, between]);
                let part = self.op(Op::Slide, &[limb, distance]);
                self.op(Op::Or, &[so_far, part])
            })
        };
        (0..set.len()).map(limb).collect()
    }

    pub(super) fn shift(&mut self, set: &Limbs, rows: Operand, cols: Operand) -> Lowered<Limbs> {
        let (geometry, size) = (self.geometry(), i64::from(self.geometry().columns()));
        let height = i64::from(geometry.rows());
        let (rows, cols) = (self.between(rows, -height, height), self.between(cols, -size, size));
        // The squares that a shift can reach without wrapping round an edge.
        let reachable = |cols: i64| {
            let columns =
                (cols.max(0)..size.min(size + cols)).map(|col| geometry.column(col as u32));
            columns.fold(Squares::EMPTY, |all, column| all | column)
        };
        let index = self.op(Op::Add, &[cols, self.columns()]);
        let (reachable, distance) =
            (self.look_up((-size..=size).map(reachable), index)?, self.bit_at(rows, cols));
        let moved = self.slide(set, distance);
        Ok(self.on_sets("&", &moved, &reachable))
    }
}
