//! The scores of the exact solver, which a game may be able to bound without a search.

/// The least and the most that a position can score for the side to move. A draw scores 0. A win
/// scores [`Self::WIN`] less the plies that it takes, and a loss the negative of that.
#[derive(Clone, Copy, Debug)]
pub struct ScoreBounds {
    pub low: i32,
    pub high: i32,
}

impl ScoreBounds {
    /// More than the plies of any game that is solved.
    pub const WIN: i32 = 127;
    /// All that is known of any unfinished game: it cannot end before the next ply.
    pub const UNKNOWN: Self = Self { low: Self::loss_in(1), high: Self::win_in(1) };

    pub const fn win_in(plies: u32) -> i32 {
        Self::WIN - plies as i32
    }

    pub const fn loss_in(plies: u32) -> i32 {
        -Self::win_in(plies)
    }

    pub const fn exactly(score: i32) -> Self {
        Self { low: score, high: score }
    }
}
