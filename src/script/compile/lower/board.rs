//! The board and sets of squares, as operations on the limbs of bitboards.

use super::*;
use crate::board::{Geometry, Properties, Side, Squares, Word};

/// A set of squares.
type Limbs = Operands;

impl<'a> Body<'_, 'a> {
    fn geometry(&self) -> &'a Geometry {
        self.lowering.subject.rules.geometry()
    }

    pub(super) fn size(&self) -> Operand {
        Operand::Const(self.geometry().size().into())
    }

    fn stride(&self) -> i64 {
        self.geometry().stride().into()
    }

    fn game(&self) -> &'static Properties {
        self.geometry().kind().properties()
    }

    /// The index of a row or a column, giving up if it is off the board.
    pub(super) fn line(&mut self, index: &Value) -> Operand {
        let index = self.int(index);
        self.require(Op::Below, &[index, self.size()]);
        index
    }

    fn bit_at(&mut self, row: Operand, col: Operand) -> Operand {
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

    pub(super) fn field(&mut self, object: &Value, name: &str) -> Value {
        let (word, stride) = (object.word(0), Operand::Const(self.stride()));
        let Some(kind) = object.kind() else { return self.give_up() };
        match (kind, name) {
            (Kind::Board, "_board") => Value::new(Kind::Grid, &[]),
            (Kind::Piece, "empty") => {
                let occupied = self.op(Op::Holds(Plane::Occupied), &[word]);
                Value::bool(self.not(occupied))
            }
            (Kind::Piece, "king") if !self.game().has_kings => Value::bool(FALSE),
            (Kind::Piece, "king") => Value::bool(self.op(Op::Holds(Plane::Kings), &[word])),
            (Kind::Piece, "white") => Value::bool(self.op(Op::Holds(Plane::Top), &[word])),
            (Kind::Square, "row") => Value::int(self.op(Op::UnsignedDiv, &[word, stride])),
            (Kind::Square, "col") => Value::int(self.op(Op::UnsignedRem, &[word, stride])),
            (Kind::Step, "from") => Value::new(Kind::Square, &[self.input(Input::StepFrom)]),
            (Kind::Step, "to") => Value::new(Kind::Square, &[self.input(Input::StepTo)]),
            (Kind::Step, "white") => Value::bool(self.input(Input::TopMoves)),
            (Kind::Step, "captures") => Value::int(self.input(Input::StepCaptures)),
            _ => self.give_up(),
        }
    }

    fn input(&mut self, input: Input) -> Operand {
        self.op(Op::Input(input), &[])
    }

    pub(super) fn board_method(&mut self, name: &str, arguments: &[Value]) -> Lowered {
        let geometry = self.geometry();
        let lines = 0..geometry.size();
        let set = match (name, arguments) {
            ("getSize", []) => return Ok(Value::int(self.size())),
            ("getMovesWhite", []) => return Ok(Value::bool(self.input(Input::TopMoves))),
            ("getPly", []) => return Ok(Value::int(self.input(Input::Ply))),
            ("vacant", []) => self.vacant(),
            ("row", [row]) => {
                let row = self.line(row);
                self.look_up(lines.map(|row| geometry.row(row)), row)?
            }
            ("column", [col]) => {
                let col = self.line(col);
                self.look_up(lines.map(|col| geometry.column(col)), col)?
            }
            ("squares", [numbers]) => return self.numbered(numbers),
            ("pieces" | "men" | "kings" | "jumpers" | "mobility", [white]) => {
                let white = self.flag(white);
                let (pieces, kings) = (self.pieces(white), self.plane(Plane::Kings));
                match name {
                    "pieces" => pieces,
                    "men" => self.on_sets("-", &pieces, &kings),
                    "kings" => self.on_sets("&", &pieces, &kings),
                    _ => {
                        let side = |side| move |body: &mut Self| body.moves(name, side);
                        return self.either(white, side(Side::Top), side(Side::Bottom));
                    }
                }
            }
            _ => return Ok(self.give_up()),
        };
        Ok(Value::new(Kind::Set, &set))
    }

    pub(super) fn set_method(&mut self, name: &str, set: &Limbs, arguments: &[Value]) -> Lowered {
        Ok(match (name, arguments) {
            ("len", []) => Value::int(self.count_squares(set)),
            ("is_empty", []) => Value::bool(self.is_empty_set(set)),
            ("contains", [square]) => {
                let square = self.expect(square, Kind::Square).word(0);
                Value::bool(self.op(Op::Member, &[&[square], &set[..]].concat()))
            }
            ("shift", [rows, cols]) => {
                let (rows, cols) = (self.int(rows), self.int(cols));
                Value::new(Kind::Set, &self.shift(set, rows, cols)?)
            }
            _ => self.give_up(),
        })
    }

    fn fixed_set(&self, squares: Squares) -> Limbs {
        squares.0[..self.limbs].iter().map(|&limb| Operand::Const(limb as i64)).collect()
    }

    /// The set at a valid index in a list.
    fn look_up(&mut self, sets: impl Iterator<Item = Squares>, index: Operand) -> Lowered<Limbs> {
        let sets: Vec<_> = sets.map(|set| Value::new(Kind::Set, &self.fixed_set(set))).collect();
        let table = self.table(&sets)?;
        Ok(self.item(&table, index).words)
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
        let mut found = self.code.slot(Type::NEVER);
        self.code.put(&mut found, &Value::new(Kind::Set, &self.fixed_set(Squares::EMPTY)));
        let length = self.op(Op::Length, &[numbers.word(0)]);
        self.count([FALSE, length, TRUE], |body, place| {
            let number = body.item(&numbers, place);
            let operands = [body.int(&number), TRUE];
            let index = body.op(Op::Sub, &operands);
            body.require(Op::Below, &[index, Operand::Const(playable.count().into())]);
            let square = body.look_up(playable.squares().map(Squares::of), index)?;
            let so_far = body.code.get(&mut found, body.limbs);
            body.put(&mut found, |body| {
                Ok(Value::new(Kind::Set, &body.on_sets("|", &so_far.words, &square)))
            })
        })?;
        Ok(self.code.get(&mut found, self.limbs))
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

    fn count_squares(&mut self, limbs: &[Operand]) -> Operand {
        limbs.iter().fold(FALSE, |total, &limb| {
            let count = self.op(Op::Popcount, &[limb]);
            self.op(Op::Add, &[total, count])
        })
    }

    /// Moves every bit up by `distance`, whatever squares that makes of them.
    fn slide(&mut self, set: &Limbs, distance: Operand) -> Limbs {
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

    fn shift(&mut self, set: &Limbs, rows: Operand, cols: Operand) -> Lowered<Limbs> {
        let (geometry, size) = (self.geometry(), i64::from(self.geometry().size()));
        let (rows, cols) = (self.between(rows, -size, size), self.between(cols, -size, size));
        // The squares that a shift can reach without wrapping round an edge.
        let reachable = |cols: i64| {
            let columns =
                (cols.max(0)..size.min(size + cols)).map(|col| geometry.column(col as u32));
            columns.fold(Squares::EMPTY, |all, column| all | column)
        };
        let index = self.op(Op::Add, &[cols, self.size()]);
        let (reachable, distance) =
            (self.look_up((-size..=size).map(reachable), index)?, self.bit_at(rows, cols));
        let moved = self.slide(set, distance);
        Ok(self.on_sets("&", &moved, &reachable))
    }

    /// The pieces among `movers` that have one of `targets` this far away.
    fn facing(&mut self, movers: &Limbs, targets: &Limbs, rows: i64, cols: i64) -> Lowered<Limbs> {
        // In draughts a diagonal step off the edge lands on no playable square, so needs no mask.
        let origins = match self.game().dark_squares_only {
            true => self.slide(targets, Operand::Const(-rows * self.stride() - cols)),
            false => self.shift(targets, Operand::Const(-rows), Operand::Const(-cols))?,
        };
        Ok(self.on_sets("&", movers, &origins))
    }

    /// `jumpers` or `mobility`, for one side.
    fn moves(&mut self, name: &str, side: Side) -> Lowered {
        let [white, black] = [side, side.other()].map(|side| Operand::Const(side.is_top().into()));
        let (own, enemies, vacant) = (self.pieces(white), self.pieces(black), self.vacant());
        let (ahead, kings) = (if side.is_top() { 1 } else { -1 }, self.plane(Plane::Kings));
        let kings = self.on_sets("&", &own, &kings);
        let (mut jumpers, mut steps) = (self.fixed_set(Squares::EMPTY), Operands::new());
        for (movers, rows, cols) in
            [(&own, ahead, -1), (&own, ahead, 1), (&kings, -ahead, -1), (&kings, -ahead, 1)]
        {
            let victims = if self.game().jumps {
                self.facing(&enemies, &vacant, rows, cols)?
            } else {
                enemies.clone()
            };
            let takers = self.facing(movers, &victims, rows, cols)?;
            jumpers = self.on_sets("|", &jumpers, &takers);
            steps.extend(if self.game().jumps {
                self.facing(movers, &vacant, rows, cols)?
            } else {
                takers
            });
        }
        if name == "jumpers" {
            return Ok(Value::new(Kind::Set, &jumpers));
        }
        // The rules themselves count multiple jumps, and know when hexapawn is over.
        let unusual = if self.game().jumps {
            jumpers
        } else {
            steps.extend(self.facing(&own, &vacant, ahead, 0)?);
            self.arrived()
        };
        let is_usual = self.is_empty_set(&unusual);
        self.either(
            is_usual,
            |body| Ok(Value::int(body.count_squares(&steps))),
            |body| Ok(Value::int(body.op(Op::Routine(Routine::Mobility), &[white]))),
        )
    }

    /// The pawns on their far row.
    fn arrived(&mut self) -> Limbs {
        let [top, bottom] = Side::BOTH.map(|side| {
            let pawns = self.pieces(Operand::Const(side.is_top().into()));
            self.on_sets("&", &pawns, &self.fixed_set(self.geometry().far_row(side)))
        });
        self.on_sets("|", &top, &bottom)
    }
}
