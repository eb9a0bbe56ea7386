//! Sets of squares as formulas of shifts and masks, which a script's compiler writes out in line.
//!
//! This is how `jumpers`, `mobility` and `targets` run at full speed in a compiler that knows no
//! game. The last two need not cover every position: for the rest, compiled code calls the rules.

use std::collections::HashMap;
use std::rc::Rc;

use crate::board::{Geometry, Side, Squares, Word};

/// One operation, on operands of type `T`.
#[derive(Clone, Debug)]
pub enum SetOp<T> {
    Pieces(Side),
    Kings,
    Vacant,
    Fixed(Squares),
    /// Moves every bit up by a distance, or down if it is negative, with no regard for edges.
    Slide(T, i32),
    And(T, T),
    Or(T, T),
}

/// A set of squares that depends on the position. Clones share their parts.
#[derive(Clone, Debug)]
pub struct Formula(Rc<SetOp<Formula>>);

impl Formula {
    fn new(op: SetOp<Self>) -> Self {
        Self(Rc::new(op))
    }

    pub fn fixed(squares: Squares) -> Self {
        Self::new(SetOp::Fixed(squares))
    }

    pub fn and(&self, other: &Self) -> Self {
        Self::new(SetOp::And(self.clone(), other.clone()))
    }

    pub fn or(&self, other: &Self) -> Self {
        Self::new(SetOp::Or(self.clone(), other.clone()))
    }

    pub fn union(sets: impl IntoIterator<Item = Self>) -> Self {
        sets.into_iter().fold(Self::fixed(Squares::EMPTY), |all, set| all.or(&set))
    }

    /// Works out some formulas, calling `apply` once for each operation, operands first.
    pub fn evaluate<'f, T: Clone>(
        formulas: impl IntoIterator<Item = &'f Self>,
        mut apply: impl FnMut(SetOp<T>) -> T,
    ) -> Vec<T> {
        let mut known = HashMap::new();
        formulas.into_iter().map(|formula| formula.value(&mut known, &mut apply)).collect()
    }

    fn value<T: Clone>(
        &self,
        known: &mut HashMap<*const SetOp<Self>, T>,
        apply: &mut impl FnMut(SetOp<T>) -> T,
    ) -> T {
        if let Some(value) = known.get(&Rc::as_ptr(&self.0)) {
            return value.clone();
        }
        let mut value_of = |operand: &Self| operand.value(known, apply);
        let op = match &*self.0 {
            SetOp::Pieces(side) => SetOp::Pieces(*side),
            SetOp::Kings => SetOp::Kings,
            SetOp::Vacant => SetOp::Vacant,
            SetOp::Fixed(squares) => SetOp::Fixed(*squares),
            SetOp::Slide(set, distance) => SetOp::Slide(value_of(set), *distance),
            SetOp::And(left, right) => SetOp::And(value_of(left), value_of(right)),
            SetOp::Or(left, right) => SetOp::Or(value_of(left), value_of(right)),
        };
        let value = apply(op);
        known.insert(Rc::as_ptr(&self.0), value.clone());
        value
    }
}

/// What a game writes its formulas with: the position as one side sees it.
pub struct FormulaBoard<'a> {
    pub geometry: &'a Geometry,
    pub side: Side,
    pub own: Formula,
    pub enemy: Formula,
    pub own_kings: Formula,
    pub vacant: Formula,
    /// The change of row when this side moves forwards: 1 or -1.
    pub ahead: i32,
}

impl<'a> FormulaBoard<'a> {
    pub fn new(geometry: &'a Geometry, side: Side) -> Self {
        let own = Formula::new(SetOp::Pieces(side));
        Self {
            geometry,
            side,
            own_kings: own.and(&Formula::new(SetOp::Kings)),
            own,
            enemy: Formula::new(SetOp::Pieces(side.other())),
            vacant: Formula::new(SetOp::Vacant),
            ahead: if side.is_top() { 1 } else { -1 },
        }
    }

    /// Those of `pieces` that have one of `targets` next to them, so many rows and columns away.
    pub fn facing(&self, pieces: &Formula, targets: &Formula, (rows, cols): (i32, i32)) -> Formula {
        let origins = Formula::new(SetOp::Slide(targets.clone(), -self.distance(rows, cols)));
        // On the dark squares a diagonal step off the edge reaches no playable square.
        if cols == 0 || self.geometry.dark_squares_only() {
            return pieces.and(&origins);
        }
        let edge = self.geometry.column(if cols < 0 { 0 } else { self.geometry.columns() - 1 });
        pieces.and(&origins.and(&Formula::fixed(self.geometry.playable() ^ edge)))
    }

    /// Those of `pieces` that can jump an enemy in a direction, to the empty square behind it.
    pub fn jumping(&self, pieces: &Formula, direction: (i32, i32)) -> Formula {
        self.facing(pieces, &self.facing(&self.enemy, &self.vacant, direction), direction)
    }

    /// The moves of `pieces` by one square in a direction, onto any of `targets`.
    pub fn moves(&self, pieces: &Formula, targets: &Formula, direction: (i32, i32)) -> MoveSet {
        let movers = self.facing(pieces, targets, direction);
        MoveSet { movers, distance: self.distance(direction.0, direction.1) }
    }

    /// Either side's pieces on their far row.
    pub fn arrived(&self) -> Formula {
        let far_row = |side| Formula::fixed(self.geometry.far_row(side));
        self.own.and(&far_row(self.side)).or(&self.enemy.and(&far_row(self.side.other())))
    }

    fn distance(&self, rows: i32, cols: i32) -> i32 {
        rows * self.geometry.stride() as i32 + cols
    }
}

/// The moves in one direction: one for each of `movers`, which ends `distance` bits away.
pub struct MoveSet {
    pub movers: Formula,
    pub distance: i32,
}

/// One side's moves, as if it were to move.
pub struct MoveFormulas {
    /// Its pieces that could capture. This holds in every position.
    pub jumpers: Formula,
    /// Its legal moves, in any position where `exceptions` is empty.
    pub moves: Vec<MoveSet>,
    /// Where this is not empty, only the rules can give the moves.
    pub exceptions: Formula,
}

impl MoveFormulas {
    /// For a game with no captures, whose moves are always found by calling the rules.
    pub fn none(board: &FormulaBoard<'_>) -> Self {
        Self {
            jumpers: Formula::fixed(Squares::EMPTY),
            moves: Vec::new(),
            exceptions: Formula::fixed(board.geometry.playable()),
        }
    }

    /// The squares on which `moves` end.
    pub fn targets(&self) -> Formula {
        let ends = |set: &MoveSet| Formula::new(SetOp::Slide(set.movers.clone(), set.distance));
        Formula::union(self.moves.iter().map(ends))
    }
}
