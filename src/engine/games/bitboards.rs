//! Positions and moves in the compact form that move generators and searches use.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use crate::board::{Position, Side, Square, Squares, Word};

/// A position as the side to move sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bitboards<W> {
    pub mover: W,
    pub enemy: W,
    pub kings: W,
    pub turn: Side,
}

impl<W: Word> Bitboards<W> {
    #[inline(always)]
    pub fn new(position: &Position) -> Self {
        Self::with_turn(position, position.turn)
    }

    /// The position's pieces, with `turn` to move.
    #[inline(always)]
    pub fn with_turn(position: &Position, turn: Side) -> Self {
        Self {
            mover: W::narrow(position.pieces(turn)),
            enemy: W::narrow(position.pieces(turn.other())),
            kings: W::narrow(position.kings),
            turn,
        }
    }

    /// Overwrites a position of the same board, touching only the words in use.
    #[inline(always)]
    pub fn store(&self, position: &mut Position) {
        let top = select_unpredictable(self.turn.is_top(), self.mover, self.enemy);
        top.store(&mut position.top);
        (top ^ self.mover ^ self.enemy).store(&mut position.bottom);
        self.kings.store(&mut position.kings);
        position.turn = self.turn;
    }

    pub fn position(&self) -> Position {
        let mut position = Position::empty(self.turn);
        self.store(&mut position);
        position
    }

    /// The same pieces, with the other side to move.
    #[inline(always)]
    pub fn passed(&self) -> Self {
        Self { mover: self.enemy, enemy: self.mover, kings: self.kings, turn: self.turn.other() }
    }

    /// After a step that lifts its victims, in a game with no kings.
    #[inline(always)]
    pub fn after_step(&self, step: Step<W>) -> Self {
        Self {
            mover: self.enemy ^ step.captured,
            enemy: self.mover ^ W::of(step.from) ^ W::of(step.to),
            kings: W::EMPTY,
            turn: self.turn.other(),
        }
    }

    /// After a step that lifts its victims, and crowns a man that ends on `far_row`.
    #[inline(always)]
    pub fn after_crowning_step(&self, step: Step<W>, far_row: W) -> Self {
        let (from, to) = (W::of(step.from), W::of(step.to));
        let was_king = !(self.kings & from).is_empty();
        let crown = to.only_if(was_king) | (to & far_row);
        Self { kings: (self.kings & !(from | step.captured)) | crown, ..self.after_step(step) }
    }

    /// The side with more pieces, if either has more.
    #[inline(always)]
    pub fn leader(&self) -> Option<Side> {
        match self.mover.count().cmp(&self.enemy.count()) {
            Ordering::Greater => Some(self.turn),
            Ordering::Less => Some(self.turn.other()),
            Ordering::Equal => None,
        }
    }

    /// A key for hash tables. `context` is whatever else the stored value depends on.
    #[inline(always)]
    pub fn hash(&self, context: u64) -> u64 {
        let limbs = self.mover.limbs().zip(self.enemy.limbs()).zip(self.kings.limbs());
        limbs.fold(2 * context + self.turn.index() as u64, |key, ((mover, enemy), kings)| {
            mix(mix(mix(mix(key) ^ mover) ^ enemy) ^ kings)
        })
    }
}

/// Folds the two halves of a wide product, so that every bit affects every other.
#[inline(always)]
fn mix(bits: u64) -> u64 {
    let product = u128::from(bits ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

/// A move without its path. A piece that is placed has the same square for both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step<W> {
    pub from: Square,
    pub to: Square,
    /// The enemy pieces that it takes. A generator leaves this empty for a placed piece, and
    /// `play` finds any that it turns over: a search plays few of the moves that it generates.
    pub captured: W,
}

impl<W: Word> Step<W> {
    /// A pass, in a game that places pieces. It is the only step there whose ends differ.
    pub const PASS: Self =
        Self { from: Square::from_bit(0), to: Square::from_bit(1), captured: W::EMPTY };

    #[inline(always)]
    pub fn placing(square: Square) -> Self {
        Self { from: square, to: square, captured: W::EMPTY }
    }

    /// A step onto each of `targets`, from the square `offset` bits before it, which takes any of
    /// `enemies` that it lands on.
    #[inline(always)]
    pub fn each_onto(targets: W, offset: i32, enemies: W) -> impl Iterator<Item = Self> + use<W> {
        targets.squares().map(move |to| Self {
            from: Square::from_bit(to.bit().wrapping_add_signed(-offset)),
            to,
            captured: W::of(to) & enemies,
        })
    }

    pub fn widen(self) -> Step<Squares> {
        Step { from: self.from, to: self.to, captured: self.captured.widen() }
    }

    #[inline(always)]
    pub fn narrow(step: Step<Squares>) -> Self {
        Self { from: step.from, to: step.to, captured: W::narrow(step.captured) }
    }
}

/// Receives the moves that a generator finds, so that no list need be built.
pub trait MoveSink<W> {
    fn add(&mut self, step: Step<W>);
    /// A jump has landed on this square. Only a sink that wants whole paths needs to know.
    fn land(&mut self, _square: Square) {}
    /// Every way on from the last landing has been tried.
    fn back_up(&mut self) {}
}

impl<W> MoveSink<W> for Vec<Step<W>> {
    #[inline(always)]
    fn add(&mut self, step: Step<W>) {
        self.push(step);
    }
}

/// Gives each move to a closure.
pub struct ForEach<F>(pub F);

impl<W, F: FnMut(Step<W>)> MoveSink<W> for ForEach<F> {
    #[inline(always)]
    fn add(&mut self, step: Step<W>) {
        self.0(step);
    }
}
