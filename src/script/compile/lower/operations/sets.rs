//! Sets of squares, as operations on the limbs of bitboards.

use plylab_engine::board::{Squares, Word};

use super::{arrays, items, numbers};
use crate::api::{self, Read};
use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Op, Operand, Operands, TRUE};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::fuel;
use crate::compile::lower::build::value::Value;

/// A set of squares, as 64-bit words.
pub type Limbs = Operands;

pub fn bit_at(builder: &mut Builder, row: Operand, col: Operand) -> Operand {
    let row_start = builder.op(Op::Mul, &[row, Operand::Const(builder.stride())]);
    builder.op(Op::Add, &[row_start, col])
}
pub fn read_set(builder: &mut Builder, function: Read, set: &Limbs, arguments: &[Value]) -> Value {
    match function {
        Read::Len => Value::int(count_squares(builder, set)),
        Read::IsEmpty => Value::bool(is_empty_set(builder, set)),
        Read::Contains => {
            let square = builder.expect(&arguments[0], Kind::Square).word(0);
            Value::bool(builder.op(Op::Member, &[&[square], &set[..]].concat()))
        }
        Read::Get | Read::IndexOf | Read::Extract | Read::Keys | Read::Values | Read::Sum => {
            builder.fail()
        }
    }
}

pub fn set_method(
    builder: &mut Builder,
    method: api::Set,
    set: &Limbs,
    arguments: &[Value],
) -> Lowered {
    Ok(match method {
        api::Set::Shift => {
            let (rows, cols) = (builder.int(&arguments[0]), builder.int(&arguments[1]));
            Value::new(Kind::Set, &shift(builder, set, rows, cols)?)
        }
        api::Set::Turned => Value::new(Kind::Set, &turned(builder, set)),
        api::Set::Pattern => {
            let sets: Vec<Limbs> =
                arguments.iter().map(|set| builder.expect(set, Kind::Set).words).collect();
            Value::int(pattern(builder, set, &sets))
        }
    })
}

/// Half a turn reverses the order of the squares.
fn turned(builder: &mut Builder, set: &Limbs) -> Limbs {
    let reversed: Limbs =
        set.iter().rev().map(|&limb| builder.op(Op::ReverseBits, &[limb])).collect();
    let (rows, columns) = (builder.geometry().rows(), builder.geometry().columns());
    let last_bit = i64::from(rows - 1) * builder.stride() + i64::from(columns - 1);
    slide(builder, &reversed, Operand::Const(last_bit + 1 - 64 * builder.limbs as i64))
}

fn pattern(builder: &mut Builder, region: &Limbs, sets: &[Limbs]) -> Operand {
    let base = 1 + sets.len() as i64;
    let (squares, most) = (count_squares(builder, region), (1_u64 << 63).ilog(base as u64));
    builder.check(Op::AtMost, &[squares, Operand::Const(most.into())]);
    builder.code.charge(fuel::CALL);
    let (mut index, mut unit, base) = (FALSE, TRUE, Operand::Const(base));
    for (limb, &region) in region.iter().enumerate() {
        // A square counts only for the first set that holds it.
        let mut unseen = Operand::Const(-1);
        for (digit, set) in (1..).zip(sets) {
            let first = builder.op(Op::And, &[set[limb], unseen]);
            unseen = builder.op(Op::Xor, &[unseen, first]);
            let factors = [
                builder.op(Op::Digits, &[region, first, base]),
                builder.op(Op::Mul, &[unit, Operand::Const(digit)]),
            ];
            let term = builder.op(Op::Mul, &factors);
            index = builder.op(Op::Add, &[index, term]);
        }
        let digits = builder.op(Op::Popcount, &[region]);
        let worth = builder.op(Op::Power, &[base, digits]);
        unit = builder.op(Op::Mul, &[unit, worth]);
    }
    index
}

pub fn fixed_set(builder: &Builder, squares: Squares) -> Limbs {
    squares.0[..builder.limbs].iter().map(|&limb| Operand::Const(limb as i64)).collect()
}

/// The set at a valid index in a list.
pub fn look_up(
    builder: &mut Builder,
    sets: impl Iterator<Item = Squares>,
    index: Operand,
) -> Lowered<Limbs> {
    let sets: Vec<_> = sets.map(|set| Value::new(Kind::Set, &fixed_set(builder, set))).collect();
    let table = arrays::constant_array(builder, &sets)?;
    Ok(items::read_item(builder, &table, index)?.words)
}

pub fn on_sets(builder: &mut Builder, symbol: &str, left: &Limbs, right: &Limbs) -> Limbs {
    let each = |(&a, &b)| match symbol {
        "&" => builder.op(Op::And, &[a, b]),
        "|" => builder.op(Op::Or, &[a, b]),
        "^" => builder.op(Op::Xor, &[a, b]),
        _ => {
            let others = builder.op(Op::Xor, &[b, Operand::Const(-1)]);
            builder.op(Op::And, &[a, others])
        }
    };
    left.iter().zip(right).map(each).collect()
}

pub fn is_empty_set(builder: &mut Builder, set: &Limbs) -> Operand {
    let any = set.iter().fold(FALSE, |any, &limb| builder.op(Op::Or, &[any, limb]));
    builder.op(Op::Equal, &[any, FALSE])
}

pub fn count_squares(builder: &mut Builder, limbs: &[Operand]) -> Operand {
    limbs.iter().fold(FALSE, |total, &limb| {
        let count = builder.op(Op::Popcount, &[limb]);
        builder.op(Op::Add, &[total, count])
    })
}

/// Moves every bit up by `distance`, whatever squares that makes of them.
pub fn slide(builder: &mut Builder, set: &Limbs, distance: Operand) -> Limbs {
    let limb = |to: usize| {
        set.iter().enumerate().fold(FALSE, |so_far, (from, &limb)| {
            let between = Operand::Const(64 * (from as i64 - to as i64));
            let distance = builder.op(Op::Add, &[distance, between]);
            let part = builder.op(Op::Slide, &[limb, distance]);
            builder.op(Op::Or, &[so_far, part])
        })
    };
    (0..set.len()).map(limb).collect()
}

fn shift(builder: &mut Builder, set: &Limbs, rows: Operand, cols: Operand) -> Lowered<Limbs> {
    let (geometry, size) = (builder.geometry(), i64::from(builder.geometry().columns()));
    let height = i64::from(geometry.rows());
    let (rows, cols) = (
        numbers::between(builder, rows, -height, height),
        numbers::between(builder, cols, -size, size),
    );
    // The squares that a shift can reach without wrapping round an edge.
    let reachable = |cols: i64| {
        let columns = (cols.max(0)..size.min(size + cols)).map(|col| geometry.column(col as u32));
        columns.fold(Squares::EMPTY, |all, column| all | column)
    };
    let index = builder.op(Op::Add, &[cols, builder.columns()]);
    let (reachable, distance) =
        (look_up(builder, (-size..=size).map(reachable), index)?, bit_at(builder, rows, cols));
    let moved = slide(builder, set, distance);
    Ok(on_sets(builder, "&", &moved, &reachable))
}
