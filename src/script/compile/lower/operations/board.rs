//! The board, as operations on the limbs of bitboards.

use plylab_engine::board::{Side, Squares, Word};
use plylab_engine::games::{Formula, SetOp};

use super::sets::{self, Limbs};
use super::{arrays, items};
use crate::api::{self, Field};
use crate::compile::heap::Kind;
use crate::compile::ir::{FALSE, Input, Op, Operand, Plane, Routine, TRUE};
use crate::compile::lower::build::builder::{Builder, Lowered};
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::value::Value;

/// The index of a row or a column, failing unless it is below their count.
pub fn checked_line(builder: &mut Builder, index: &Value, count: Operand) -> Operand {
    let index = builder.int(index);
    builder.check(Op::Below, &[index, count]);
    index
}

pub fn piece_at(builder: &mut Builder, row: Operand, col: Operand) -> Value {
    Value::new(Kind::Piece, &[sets::bit_at(builder, row, col)])
}

pub fn pieces_equal(builder: &mut Builder, a: Operand, b: Operand) -> Operand {
    [Plane::Top, Plane::Bottom, Plane::Kings].into_iter().fold(TRUE, |so_far, plane| {
        let each = [a, b].map(|square| builder.op(Op::Holds(plane), &[square]));
        let same = builder.op(Op::Equal, &each);
        builder.op(Op::And, &[so_far, same])
    })
}

pub fn api_field(builder: &mut Builder, object: &Value, field: Field) -> Lowered {
    let owner = match field {
        Field::Grid => Kind::Board,
        Field::White if object.kind() == Some(Kind::Step) => {
            return Ok(Value::bool(builder.input(Input::TopMoves)));
        }
        Field::Empty | Field::King | Field::White => Kind::Piece,
        Field::Row | Field::Col | Field::Number => Kind::Square,
        Field::From | Field::To | Field::Captures => Kind::Step,
    };
    if object.kind() != Some(owner) {
        return Ok(builder.mismatch(&[object]));
    }
    let (word, stride) = (object.word(0), Operand::Const(builder.stride()));
    Ok(match field {
        Field::Grid => Value::new(Kind::Grid, &[]),
        Field::Empty => {
            let occupied = builder.op(Op::Holds(Plane::Occupied), &[word]);
            Value::bool(builder.not(occupied))
        }
        Field::King if !builder.game().has_kings => Value::bool(FALSE),
        Field::King => Value::bool(builder.op(Op::Holds(Plane::Kings), &[word])),
        Field::White => Value::bool(builder.op(Op::Holds(Plane::Top), &[word])),
        Field::Row => Value::int(builder.op(Op::UnsignedDiv, &[word, stride])),
        Field::Col => Value::int(builder.op(Op::UnsignedRem, &[word, stride])),
        Field::Number => square_number(builder, word)?,
        Field::From => Value::new(Kind::Square, &[builder.input(Input::StepFrom)]),
        Field::To => Value::new(Kind::Square, &[builder.input(Input::StepTo)]),
        Field::Captures => Value::int(builder.input(Input::StepCaptures)),
    })
}

fn square_number(builder: &mut Builder, square: Operand) -> Lowered {
    let geometry = builder.geometry();
    // Numbers follow reading order. A bit that is not a square is never asked about.
    let number =
        |bit| geometry.playable().squares().filter(|square| square.bit() <= bit).count().max(1);
    let bits = 0..geometry.rows() * geometry.stride();
    let numbers: Vec<_> = bits.map(|bit| Value::int(Operand::Const(number(bit) as i64))).collect();
    let table = arrays::constant_array(builder, &numbers)?;
    items::read_item(builder, &table, square)
}

pub fn board_method(builder: &mut Builder, method: api::Board, arguments: &[Value]) -> Lowered {
    use api::Board::*;
    let geometry = builder.geometry();
    let (all_rows, all_columns) = (0..geometry.rows(), 0..geometry.columns());
    let set = match method {
        GetSize => return Ok(builder.size()),
        GetRows => return Ok(Value::int(builder.rows())),
        GetColumns => return Ok(Value::int(builder.columns())),
        GetMovesWhite => return Ok(Value::bool(builder.input(Input::TopMoves))),
        GetPly => return Ok(Value::int(builder.input(Input::Ply))),
        Squares => return numbered(builder, &arguments[0]),
        Jumpers => return for_side(builder, &arguments[0], jumpers),
        Mobility => return for_side(builder, &arguments[0], mobility),
        Targets => return for_side(builder, &arguments[0], targets),
        Vacant => vacant_squares(builder),
        Row => {
            let row = checked_line(builder, &arguments[0], builder.rows());
            sets::look_up(builder, all_rows.map(|row| geometry.row(row)), row)?
        }
        Column => {
            let col = checked_line(builder, &arguments[0], builder.columns());
            sets::look_up(builder, all_columns.map(|col| geometry.column(col)), col)?
        }
        Block => {
            let [row, col, rows, cols] = [0, 1, 2, 3].map(|index| builder.int(&arguments[index]));
            let across = band(builder, row, rows, geometry.rows(), |row| geometry.row(row))?;
            let down = band(builder, col, cols, geometry.columns(), |col| geometry.column(col))?;
            sets::on_sets(builder, "&", &across, &down)
        }
        Pieces | Men | Kings => {
            let white = builder.flag(&arguments[0]);
            let (pieces, kings) = (pieces_of(builder, white), read_plane(builder, Plane::Kings));
            if method == Pieces {
                pieces
            } else {
                sets::on_sets(builder, if method == Men { "-" } else { "&" }, &pieces, &kings)
            }
        }
    };
    Ok(Value::new(Kind::Set, &set))
}

/// The squares of `count` rows or columns, failing unless they lie among the first `size`.
fn band(
    builder: &mut Builder,
    first: Operand,
    count: Operand,
    size: u32,
    line: impl Fn(u32) -> Squares,
) -> Lowered<Limbs> {
    let end = builder.op(Op::Add, &[first, count]);
    for number in [first, count, end] {
        builder.check(Op::Below, &[number, Operand::Const((size + 1).into())]);
    }
    let before =
        || (0..=size).map(|end| (0..end).fold(Squares::EMPTY, |all, each| all | line(each)));
    let (skipped, reached) =
        (sets::look_up(builder, before(), first)?, sets::look_up(builder, before(), end)?);
    Ok(sets::on_sets(builder, "^", &skipped, &reached))
}

fn read_plane(builder: &mut Builder, plane: Plane) -> Limbs {
    if plane == Plane::Kings && !builder.game().has_kings {
        return sets::fixed_set(builder, Squares::EMPTY);
    }
    (0..builder.limbs as u8).map(|limb| builder.input(Input::Limb(plane, limb))).collect()
}

fn pieces_of(builder: &mut Builder, white: Operand) -> Limbs {
    let limbs = read_plane(builder, Plane::Top).into_iter().zip(read_plane(builder, Plane::Bottom));
    limbs.map(|(top, bottom)| builder.op(Op::Select, &[white, top, bottom])).collect()
}

fn vacant_squares(builder: &mut Builder) -> Limbs {
    let occupied = read_plane(builder, Plane::Occupied);
    sets::on_sets(builder, "^", &occupied, &sets::fixed_set(builder, builder.geometry().playable()))
}

fn numbered(builder: &mut Builder, numbers: &Value) -> Lowered {
    let (numbers, playable) = (builder.expect(numbers, Kind::Array), builder.geometry().playable());
    let none = Value::new(Kind::Set, &sets::fixed_set(builder, Squares::EMPTY));
    let mut found = builder.code.slot_with(&none);
    arrays::for_items(builder, &numbers, |builder, number, _| {
        builder.code.charge(1);
        let operands = [builder.int(&number), TRUE];
        let index = builder.op(Op::Sub, &operands);
        builder.check(Op::Below, &[index, Operand::Const(playable.count().into())]);
        let square = sets::look_up(builder, playable.squares().map(Squares::of), index)?;
        let so_far = builder.code.get(&mut found);
        builder.put(&mut found, |builder| {
            Ok(Value::new(Kind::Set, &sets::on_sets(builder, "|", &so_far.words, &square)))
        })
    })?;
    Ok(builder.code.get(&mut found))
}

/// Asks a question of the side that `white` names.
fn for_side(
    builder: &mut Builder,
    white: &Value,
    ask: fn(&mut Builder, Side) -> Lowered,
) -> Lowered {
    let white = builder.flag(white);
    builder.either(white, |builder| ask(builder, Side::Top), |builder| ask(builder, Side::Bottom))
}

fn jumpers(builder: &mut Builder, side: Side) -> Lowered {
    let formulas = builder.analysis.subject.rules.formulas(side);
    Ok(Value::new(Kind::Set, &sets_of_formulas(builder, [&formulas.jumpers])[0]))
}

/// By the rules' formulas in the positions where they hold, and otherwise by a call.
fn mobility(builder: &mut Builder, side: Side) -> Lowered {
    let formulas = builder.analysis.subject.rules.formulas(side);
    let movers = formulas.moves.iter().map(|set| &set.movers);
    let sets = sets_of_formulas(builder, [&formulas.exceptions].into_iter().chain(movers));
    let is_usual = sets::is_empty_set(builder, &sets[0]);
    let movers: Vec<Operand> = sets[1..].iter().flatten().copied().collect();
    let white = Operand::Const(side.is_top().into());
    builder.either(
        is_usual,
        |builder| Ok(Value::int(sets::count_squares(builder, &movers))),
        |builder| Ok(Value::int(builder.op(Op::Routine(Routine::Mobility), &[white]))),
    )
}

/// Found in the same two ways as [`mobility`].
fn targets(builder: &mut Builder, side: Side) -> Lowered {
    let formulas = builder.analysis.subject.rules.formulas(side);
    let sets = sets_of_formulas(builder, [&formulas.exceptions, &formulas.targets()]);
    let is_usual = sets::is_empty_set(builder, &sets[0]);
    let by_a_call = |builder: &mut Builder| {
        let white = Operand::Const(side.is_top().into());
        let first = builder.op(Op::Routine(Routine::Targets), &[white]);
        let mut limbs = Limbs::from_slice(&[first]);
        for limb in 1..builder.limbs as i64 {
            let operands = [white, Operand::Const(limb), first];
            limbs.push(builder.op(Op::Routine(Routine::TargetsLimb), &operands));
        }
        Ok(Value::new(Kind::Set, &limbs))
    };
    builder.either(is_usual, |_| Ok(Value::new(Kind::Set, &sets[1])), by_a_call)
}

fn sets_of_formulas<'f>(
    builder: &mut Builder,
    formulas: impl IntoIterator<Item = &'f Formula>,
) -> Vec<Limbs> {
    Formula::evaluate(formulas, |op| match op {
        SetOp::Pieces(side) => pieces_of(builder, Operand::Const(side.is_top().into())),
        SetOp::Kings => read_plane(builder, Plane::Kings),
        SetOp::Vacant => vacant_squares(builder),
        SetOp::Fixed(squares) => sets::fixed_set(builder, squares),
        SetOp::Slide(set, distance) => sets::slide(builder, &set, Operand::Const(distance.into())),
        SetOp::And(left, right) => sets::on_sets(builder, "&", &left, &right),
        SetOp::Or(left, right) => sets::on_sets(builder, "|", &left, &right),
    })
}
