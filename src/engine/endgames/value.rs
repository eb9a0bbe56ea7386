//! Results with best play.

use std::cmp::Ordering;

/// The result for the side to move, with the plies to the end. Better results are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameValue {
    Loss(u32),
    Draw,
    Win(u32),
}

impl GameValue {
    /// The most plies that a table's byte can hold.
    pub(super) const LONGEST: u32 = u8::MAX as u32 - 1;

    /// A table's byte is 0 for a draw, or one more than the plies. The winner moves last, so
    /// odd plies are a win.
    #[inline]
    pub(super) fn from_byte(byte: u8) -> Self {
        match u32::from(byte).checked_sub(1) {
            None => Self::Draw,
            Some(plies) if plies % 2 == 1 => Self::Win(plies),
            Some(plies) => Self::Loss(plies),
        }
    }

    /// The value of the move that led here, for the side that made it.
    #[inline]
    pub fn for_last_mover(self) -> Self {
        match self {
            Self::Loss(plies) => Self::Win(plies + 1),
            Self::Draw => Self::Draw,
            Self::Win(plies) => Self::Loss(plies + 1),
        }
    }

    pub fn plies(self) -> Option<u32> {
        match self {
            Self::Loss(plies) | Self::Win(plies) => Some(plies),
            Self::Draw => None,
        }
    }

    pub fn is_win(self) -> bool {
        matches!(self, Self::Win(_))
    }

    #[inline]
    fn rank(self) -> i32 {
        match self {
            Self::Loss(plies) => plies as i32 - i32::MAX,
            Self::Draw => 0,
            Self::Win(plies) => i32::MAX - plies as i32,
        }
    }
}

impl Ord for GameValue {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for GameValue {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// What is known of a move in a real game, which can also end by a count of moves.
/// Better moves are greater: what is unproven lies between the proven results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Prospect {
    Loses(GameValue),
    /// The tables give this loss, but a draw by move count may come first.
    MayLose(GameValue),
    Draws,
    /// Pieces will be counted before the tables' line ends, so they say nothing.
    Unknown,
    MayWin(GameValue),
    Wins(GameValue),
}

impl Prospect {
    /// For a move that leaves the other side with `value`.
    pub fn proven(value: GameValue) -> Self {
        match value.for_last_mover() {
            loss @ GameValue::Loss(_) => Self::Loses(loss),
            GameValue::Draw => Self::Draws,
            win @ GameValue::Win(_) => Self::Wins(win),
        }
    }

    pub fn unproven(value: GameValue) -> Self {
        match value.for_last_mover() {
            loss @ GameValue::Loss(_) => Self::MayLose(loss),
            GameValue::Draw => Self::Unknown,
            win @ GameValue::Win(_) => Self::MayWin(win),
        }
    }

    pub fn value(self) -> Option<GameValue> {
        match self {
            Self::Loses(value) | Self::Wins(value) => Some(value),
            Self::Draws => Some(GameValue::Draw),
            Self::MayLose(_) | Self::Unknown | Self::MayWin(_) => None,
        }
    }
}
