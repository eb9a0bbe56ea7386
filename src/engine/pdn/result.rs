//! How a game ended, in PDN's words. In English draughts the first figure is Black's.

use std::fmt;

use crate::board::Side;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GameResult {
    Won(Side),
    Drawn,
    BothLost,
    #[default]
    Unknown,
}

impl GameResult {
    /// Every spelling, the standard one of each result first.
    pub(super) const SPELLINGS: [(&str, Self); 11] = [
        ("1-0", Self::Won(Side::Top)),
        ("0-1", Self::Won(Side::Bottom)),
        ("1/2-1/2", Self::Drawn),
        ("0-0", Self::BothLost),
        ("*", Self::Unknown),
        ("2-0", Self::Won(Side::Top)),
        ("0-2", Self::Won(Side::Bottom)),
        ("1-1", Self::Drawn),
        ("½-½", Self::Drawn),
        ("0.5-0.5", Self::Drawn),
        ("1/2", Self::Drawn),
    ];

    /// The result of a finished game.
    pub fn of(winner: Option<Side>) -> Self {
        winner.map_or(Self::Drawn, Self::Won)
    }

    pub fn winner(self) -> Option<Side> {
        if let Self::Won(side) = self { Some(side) } else { None }
    }

    pub(super) fn read(text: &str) -> Option<Self> {
        let tidy = text.replace(char::is_whitespace, "").replace(['–', '—', ':'], "-");
        Self::SPELLINGS.iter().find(|(spelling, _)| *spelling == tidy).map(|&(_, result)| result)
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let standard = Self::SPELLINGS.iter().find(|(_, result)| result == self);
        f.write_str(standard.map_or("*", |(spelling, _)| spelling))
    }
}
