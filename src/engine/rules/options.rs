//! The game's settings as a user gives them.

use plylab_common::limits;
use plylab_common::text::{ChoiceError, NumberError, choices, did_you_mean, parse_whole};
use serde::{Deserialize, Serialize};

use crate::board::{BoardSize, SizeError};
use crate::games::{Captures, GameKind, Sizes};

choices! {
    #[derive(Default)]
    pub enum Ending {
        /// Drawn by repetition or after too many quiet plies.
        #[default]
        Standard = "standard",
        /// Decided by counting pieces at a fixed ply.
        Competition = "competition",
    }
}

#[derive(Debug, thiserror::Error)]
pub enum RulesError {
    #[error("`{0}` is not a game setting{hint}", hint = did_you_mean(.0, RuleOptions::KEYS))]
    UnknownKey(String),
    #[error("size must be {} in {kind}, not {size}", allowed(&kind.properties().sizes, *size))]
    Size { kind: GameKind, size: BoardSize },
    #[error("rows must be {} in {kind} of size {size}, not {rows}", one_to(*most))]
    Rows { kind: GameKind, size: BoardSize, most: u8, rows: u8 },
    #[error("{0} does not start with rows of men, so `rows` cannot be set")]
    NoRows(GameKind),
    #[error("{0} must be from 1 to {most}, not {1}", most = limits::GAME_PLIES)]
    Plies(&'static str, u32),
    #[error(transparent)]
    Number(#[from] NumberError),
    #[error(transparent)]
    Choice(#[from] ChoiceError),
    #[error(transparent)]
    UnreadableSize(#[from] SizeError),
}

fn one_to(most: u8) -> String {
    if most == 1 { "1".into() } else { format!("from 1 to {most}") }
}

/// What a size must be, for one that is not.
fn allowed(sizes: &Sizes, given: BoardSize) -> String {
    let square = if sizes.oblong || given.is_square() { "" } else { "square, and " };
    let even = if sizes.even_only { "an even number " } else { "" };
    let each_way = if sizes.oblong { " each way" } else { "" };
    format!("{square}{even}from {} to {}{each_way}", sizes.sides.start(), sizes.sides.end())
}

/// Unset options take their defaults in `Rules::new`, which also checks them together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RuleOptions {
    pub game: Option<GameKind>,
    pub size: Option<BoardSize>,
    pub rows: Option<u8>,
    pub captures: Option<Captures>,
    pub ending: Option<Ending>,
    pub max_plies: Option<u32>,
    pub quiet_plies: Option<u32>,
}

impl RuleOptions {
    pub const KEYS: [&str; 7] =
        ["game", "size", "rows", "captures", "ending", "max_plies", "quiet_plies"];

    /// Sets one of [`Self::KEYS`] from its text.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), RulesError> {
        let plies = |key| parse_whole(key, value, 1..=limits::GAME_PLIES);
        match key {
            "game" => self.game = Some(value.parse()?),
            "size" => self.size = Some(value.parse()?),
            "rows" => self.rows = Some(parse_whole("rows", value, 1..=limits::ROWS)?),
            "captures" => self.captures = Some(value.parse()?),
            "ending" => self.ending = Some(value.parse()?),
            "max_plies" => self.max_plies = Some(plies("max_plies")?),
            "quiet_plies" => self.quiet_plies = Some(plies("quiet_plies")?),
            _ => return Err(RulesError::UnknownKey(key.into())),
        }
        Ok(())
    }

    /// The options that are set, in their usual spelling.
    pub fn pairs<'a>(self) -> impl Iterator<Item = (&'a str, String)> {
        fn spelt(value: Option<impl ToString>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        let board = [spelt(self.game), spelt(self.size), spelt(self.rows), spelt(self.captures)];
        let ending = [spelt(self.ending), spelt(self.max_plies), spelt(self.quiet_plies)];
        let values = Self::KEYS.into_iter().zip(board.into_iter().chain(ending));
        values.filter_map(|(key, value)| Some((key, value?)))
    }

    /// These options, with `fallback`'s where they are unset.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            game: self.game.or(fallback.game),
            size: self.size.or(fallback.size),
            rows: self.rows.or(fallback.rows),
            captures: self.captures.or(fallback.captures),
            ending: self.ending.or(fallback.ending),
            max_plies: self.max_plies.or(fallback.max_plies),
            quiet_plies: self.quiet_plies.or(fallback.quiet_plies),
        }
    }
}
