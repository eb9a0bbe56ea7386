//! Scripts' values and finished games on one integer scale.

use std::fmt;
use std::ops::Neg;

use crate::endgames::GameValue;

/// A script's value is held as the bits of its float, negated if it is negative. That keeps the
/// values' order without rounding them, and leaves larger integers free to stand for wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i64);

/// The score of a game that is already won. A win in n plies scores n less.
const VICTORY: i64 = 0x7000 << 48;
/// Above every script's value and below every win.
const DECIDED: i64 = 0x6000 << 48;

impl Score {
    pub const DRAW: Self = Self(0);
    pub const INFINITY: Self = Self(VICTORY + 2);

    #[inline(always)]
    pub fn from_value(value: f64) -> Self {
        let magnitude = value.abs().to_bits() as i64;
        Self(std::hint::select_unpredictable(value.is_sign_negative(), -magnitude, magnitude))
    }

    #[inline(always)]
    pub fn winning_in(plies: u32) -> Self {
        Self(VICTORY - i64::from(plies))
    }

    /// The script's value, unless the game is decided.
    pub fn value(self) -> Option<f64> {
        let magnitude = f64::from_bits(self.0.unsigned_abs());
        (!self.is_decided()).then_some(if self.0 < 0 { -magnitude } else { magnitude })
    }

    /// Plies to the end of a decided game, negative for a loss.
    pub fn win_in(self) -> Option<i64> {
        self.is_decided().then(|| (VICTORY - self.0.abs()) * self.0.signum())
    }

    #[inline(always)]
    pub fn is_decided(self) -> bool {
        self.0.abs() > DECIDED
    }

    /// Whether this is a win or a loss at most `plies` away.
    #[inline(always)]
    pub fn is_decided_within(self, plies: u32) -> bool {
        self.0.abs() >= Self::winning_in(plies).0
    }

    /// The greatest score below this one.
    #[inline(always)]
    pub fn previous(self) -> Self {
        Self(self.0 - 1)
    }

    /// The same result with its end `plies` nearer, or further if that is negative.
    #[inline(always)]
    pub fn sooner(self, plies: i64) -> Self {
        if self.is_decided() { Self(self.0 + plies * self.0.signum()) } else { self }
    }

    #[inline(always)]
    pub fn to_bits(self) -> u64 {
        self.0 as u64
    }

    #[inline(always)]
    pub fn from_bits(bits: u64) -> Self {
        Self(bits as i64)
    }
}

impl From<GameValue> for Score {
    fn from(value: GameValue) -> Self {
        match value {
            GameValue::Loss(plies) => -Self::winning_in(plies),
            GameValue::Draw => Self::DRAW,
            GameValue::Win(plies) => Self::winning_in(plies),
        }
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.value(), self.win_in().unwrap_or(0)) {
            (Some(value), _) => write!(f, "{value}"),
            _ if *self == Self::INFINITY => f.write_str("+inf"),
            _ if *self == -Self::INFINITY => f.write_str("-inf"),
            (None, plies @ 1..) => write!(f, "win in {plies}"),
            (None, plies) => write!(f, "loss in {}", -plies),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{LOSE, WIN};

    #[test]
    fn scores_keep_the_order_and_the_value() {
        let values = [LOSE as f64, -1.5, -1e-300, 0.0, 0.1, 0.1 + 1e-16, 1.0, WIN as f64];
        let mut scores = vec![-Score::winning_in(1), -Score::winning_in(900)];
        scores.extend(values.map(Score::from_value));
        scores.extend([Score::winning_in(900), Score::winning_in(1)]);
        assert!(scores.is_sorted_by(|a, b| a < b));
        assert_eq!(scores.iter().filter_map(|s| s.value()).collect::<Vec<_>>(), values);
        assert_eq!(
            scores.iter().filter_map(|s| s.win_in()).collect::<Vec<_>>(),
            [-1, -900, 900, 1]
        );
        assert_eq!(Score::from_value(-0.0), Score::DRAW);
    }
}
