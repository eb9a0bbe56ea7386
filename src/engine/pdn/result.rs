//! How a game ended, and how PDN writes that.

use crate::board::Side;
use crate::rules::Rules;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GameResult {
    Won(Side),
    Drawn,
    BothLost,
    #[default]
    Unknown,
}

impl GameResult {
    /// The result of a finished game.
    pub fn of(winner: Option<Side>) -> Self {
        winner.map_or(Self::Drawn, Self::Won)
    }

    pub fn winner(self) -> Option<Side> {
        if let Self::Won(side) = self { Some(side) } else { None }
    }

    /// As this game's PDN writes it. The first figure is that of the side that usually moves first.
    pub fn text(self, rules: &Rules) -> &'static str {
        let two_points = super::game_type::of(rules).is_some_and(|kind| kind.two_points);
        let first = rules.properties().first_mover;
        match (self, two_points) {
            (Self::Won(side), false) if side == first => "1-0",
            (Self::Won(side), true) if side == first => "2-0",
            (Self::Won(_), false) => "0-1",
            (Self::Won(_), true) => "0-2",
            (Self::Drawn, false) => "1/2-1/2",
            (Self::Drawn, true) => "1-1",
            (Self::BothLost, _) => "0-0",
            (Self::Unknown, _) => "*",
        }
    }
}

/// A result as it is written, before the game, and so the side that moves first, is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ResultMark {
    FirstWon,
    SecondWon,
    Drawn,
    BothLost,
    #[default]
    Unknown,
}

impl ResultMark {
    pub fn read(text: &str) -> Option<Self> {
        let tidy = text.replace(char::is_whitespace, "").replace(['–', '—', ':'], "-");
        Some(match tidy.as_str() {
            "1-0" | "2-0" => Self::FirstWon,
            "0-1" | "0-2" => Self::SecondWon,
            "1/2-1/2" | "1-1" | "½-½" | "0.5-0.5" | "1/2" => Self::Drawn,
            "0-0" => Self::BothLost,
            "*" => Self::Unknown,
            _ => return None,
        })
    }

    pub fn under(self, rules: &Rules) -> GameResult {
        let first = rules.properties().first_mover;
        match self {
            Self::FirstWon => GameResult::Won(first),
            Self::SecondWon => GameResult::Won(first.other()),
            Self::Drawn => GameResult::Drawn,
            Self::BothLost => GameResult::BothLost,
            Self::Unknown => GameResult::Unknown,
        }
    }
}
