//! The board, as operations on the limbs of bitboards.

use api::Field;
use plylab_engine::board::{Geometry, Side, Squares, Word};
use plylab_engine::games::{Formula, Properties, SetOp};

use super::sets::Limbs;
use super::*;

impl<'a> Body<'_, 'a> {
    pub(super) fn geometry(&self) -> &'a Geometry {
        self.lowering.subject.rules.geometry()
    }

    pub(super) fn rows(&self) -> Operand {
        Operand::Const(self.geometry().rows().into())
    }

    pub(super) fn columns(&self) -> Operand {
        Operand::Const(self.geometry().columns().into())
    }

    /// `getSize`, which fails on an oblong board.
    pub(super) fn size(&mut self) -> Value {
        if self.geometry().size().is_square() { Value::int(self.rows()) } else { self.fail() }
    }

    pub(super) fn stride(&self) -> i64 {
        self.geometry().stride().into()
    }

    fn game(&self) -> &'static Properties {
        self.lowering.subject.rules.properties()
    }

    /// The index of a row or a column, failing unless it is below their count.
    pub(super) fn line(&mut self, index: &Value, count: Operand) -> Operand {
        let index = self.int(index);
        self.check(Op::Below, &[index, count]);
        index
    }

    pub(super) fn bit_at(&mut self, row: Operand, col: Operand) -> Operand {
        let row_start = self.op(Op::Mul, &[row, Operand::Const(self.stride())]);
        self.op(Op::Add, &[row_start, col])
    }

    pub(super) fn piece_at(&mut self, row: Operand, col: Operand) -> Value {
        Value::new(Kind::Piece, &[self.bit_at(row, col)])
    }

    pub(super) fn pieces_equal(&mut self, a: Operand, b: Operand) -> Operand {
        [Plane::Top, Plane::Bottom, Plane::Kings].into_iter().fold(TRUE, |so_far, plane| {
            let each = [a, b].map(|square| self.op(Op::Holds(plane), &[square]));
            let same = self.op(Op::Equal, &each);
            self.op(Op::And, &[so_far, same])
        })
    }

    pub(super) fn api_field(&mut self, object: &Value, field: Field) -> Lowered {
        let owner = match field {
            Field::Grid => Kind::Board,
            Field::White if object.kind() == Some(Kind::Step) => {
                return Ok(Value::bool(self.input(Input::TopMoves)));
            }
            Field::Empty | Field::King | Field::White => Kind::Piece,
            Field::Row | Field::Col | Field::Number => Kind::Square,
            Field::From | Field::To | Field::Captures => Kind::Step,
        };
        if object.kind() != Some(owner) {
            return Ok(self.mismatch(&[object]));
        }
        let (word, stride) = (object.word(0), Operand::Const(self.stride()));
        Ok(match field {
            Field::Grid => Value::new(Kind::Grid, &[]),
            Field::Empty => {
                let occupied = self.op(Op::Holds(Plane::Occupied), &[word]);
                Value::bool(self.not(occupied))
            }
            Field::King if !self.game().has_kings => Value::bool(FALSE),
            Field::King => Value::bool(self.op(Op::Holds(Plane::Kings), &[word])),
            Field::White => Value::bool(self.op(Op::Holds(Plane::Top), &[word])),
            Field::Row => Value::int(self.op(Op::UnsignedDiv, &[word, stride])),
            Field::Col => Value::int(self.op(Op::UnsignedRem, &[word, stride])),
            Field::Number => self.square_number(word)?,
            Field::From => Value::new(Kind::Square, &[self.input(Input::StepFrom)]),
            Field::To => Value::new(Kind::Square, &[self.input(Input::StepTo)]),
            Field::Captures => Value::int(self.input(Input::StepCaptures)),
        })
    }

    fn square_number(&mut self, square: Operand) -> Lowered {
        let geometry = self.geometry();
        // Numbers follow reading order. A bit that is not a square is never asked about.
        let number =
            |bit| geometry.playable().squares().filter(|square| square.bit() <= bit).count().max(1);
        let bits = 0..geometry.rows() * geometry.stride();
        let numbers: Vec<_> =
            bits.map(|bit| Value::int(Operand::Const(number(bit) as i64))).collect();
        let table = self.constant_array(&numbers)?;
        self.item(&table, square)
    }

    fn input(&mut self, input: Input) -> Operand {
        self.op(Op::Input(input), &[])
    }

    pub(super) fn board_method(&mut self, method: api::Board, arguments: &[Value]) -> Lowered {
        use api::Board::*;
        let geometry = self.geometry();
        let (all_rows, all_columns) = (0..geometry.rows(), 0..geometry.columns());
        let set = match method {
            GetSize => return Ok(self.size()),
            GetMovesWhite => return Ok(Value::bool(self.input(Input::TopMoves))),
            GetPly => return Ok(Value::int(self.input(Input::Ply))),
            Squares => return self.numbered(&arguments[0]),
            Jumpers | Mobility => {
                let white = self.flag(&arguments[0]);
                let side = |side| move |body: &mut Self| body.moves(method, side);
                return self.either(white, side(Side::Top), side(Side::Bottom));
            }
            Vacant => self.vacant(),
            Row => {
                let row = self.line(&arguments[0], self.rows());
                self.look_up(all_rows.map(|row| geometry.row(row)), row)?
            }
            Column => {
                let col = self.line(&arguments[0], self.columns());
                self.look_up(all_columns.map(|col| geometry.column(col)), col)?
            }
            Block => {
                let [row, col, rows, cols] = [0, 1, 2, 3].map(|index| self.int(&arguments[index]));
                let across = self.band(row, rows, geometry.rows(), |row| geometry.row(row))?;
                let down = self.band(col, cols, geometry.columns(), |col| geometry.column(col))?;
                self.on_sets("&", &across, &down)
            }
            Pieces | Men | Kings => {
                let white = self.flag(&arguments[0]);
                let (pieces, kings) = (self.pieces(white), self.plane(Plane::Kings));
                if method == Pieces {
                    pieces
                } else {
                    self.on_sets(if method == Men { "-" } else { "&" }, &pieces, &kings)
                }
            }
        };
        Ok(Value::new(Kind::Set, &set))
    }

    /// The squares of `count` rows or columns, failing unless they lie among the first `size`.
    fn band(
        &mut self,
        first: Operand,
        count: Operand,
        size: u32,
        line: impl Fn(u32) -> Squares,
    ) -> Lowered<Limbs> {
        let end = self.op(Op::Add, &[first, count]);
        for number in [first, count, end] {
            self.check(Op::Below, &[number, Operand::Const((size + 1).into())]);
        }
        let before =
            || (0..=size).map(|end| (0..end).fold(Squares::EMPTY, |all, each| all | line(each)));
        let (skipped, reached) = (self.look_up(before(), first)?, self.look_up(before(), end)?);
        Ok(self.on_sets("^", &skipped, &reached))
    }

    fn plane(&mut self, plane: Plane) -> Limbs {
        if plane == Plane::Kings && !self.game().has_kings {
            return self.fixed_set(Squares::EMPTY);
        }
        (0..self.limbs as u8).map(|limb| self.input(Input::Limb(plane, limb))).collect()
    }

    fn pieces(&mut self, white: Operand) -> Limbs {
        let limbs = self.plane(Plane::Top).into_iter().zip(self.plane(Plane::Bottom));
        limbs.map(|(top, bottom)| self.op(Op::Select, &[white, top, bottom])).collect()
    }

    fn vacant(&mut self) -> Limbs {
        let occupied = self.plane(Plane::Occupied);
        self.on_sets("^", &occupied, &self.fixed_set(self.geometry().playable()))
    }

    fn numbered(&mut self, numbers: &Value) -> Lowered {
        let (numbers, playable) = (self.expect(numbers, Kind::Array), self.geometry().playable());
        let none = Value::new(Kind::Set, &self.fixed_set(Squares::EMPTY));
        let mut found = self.code.slot_with(&none);
        self.for_items(&numbers, |body, number, _| {
            body.code.charge(1);
            let operands = [body.int(&number), TRUE];
            let index = body.op(Op::Sub, &operands);
            body.check(Op::Below, &[index, Operand::Const(playable.count().into())]);
            let square = body.look_up(playable.squares().map(Squares::of), index)?;
            let so_far = body.code.get(&mut found, body.limbs);
            body.put(&mut found, |body| {
                Ok(Value::new(Kind::Set, &body.on_sets("|", &so_far.words, &square)))
            })
        })?;
        Ok(self.code.get(&mut found, self.limbs))
    }

    /// `jumpers` or `mobility` for one side, by the formulas that the rules state.
    fn moves(&mut self, method: api::Board, side: Side) -> Lowered {
        let formulas = self.lowering.subject.rules.formulas(side);
        if method == api::Board::Jumpers {
            return Ok(Value::new(Kind::Set, &self.formulas([&formulas.jumpers])[0]));
        }
        let movers = formulas.moves.iter().map(|set| &set.movers);
        let sets = self.formulas([&formulas.exceptions].into_iter().chain(movers));
        let is_usual = self.is_empty_set(&sets[0]);
        let movers: Vec<Operand> = sets[1..].iter().flatten().copied().collect();
        let white = Operand::Const(side.is_top().into());
        self.either(
            is_usual,
            |body| Ok(Value::int(body.count_squares(&movers))),
            |body| Ok(Value::int(body.op(Op::Routine(Routine::Mobility), &[white]))),
        )
    }

    fn formulas<'f>(&mut self, formulas: impl IntoIterator<Item = &'f Formula>) -> Vec<Limbs> {
        Formula::evaluate(formulas, |op| match op {
            SetOp::Pieces(side) => self.pieces(Operand::Const(side.is_top().into())),
            SetOp::Kings => self.plane(Plane::Kings),
            SetOp::Vacant => self.vacant(),
            SetOp::Fixed(squares) => self.fixed_set(squares),
            SetOp::Slide(set, distance) => self.slide(&set, Operand::Const(distance.into())),
            SetOp::And(left, right) => self.on_sets("&", &left, &right),
            SetOp::Or(left, right) => self.on_sets("|", &left, &right),
        })
    }
}
