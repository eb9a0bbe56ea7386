//! The `GameType` tag: which kind of draughts, on which board.

use crate::board::GameKind;
use crate::rules::{RuleOptions, Rules, RulesError};

const ENGLISH: &str = "21";
const USUAL_SIZE: u8 = 8;

#[derive(Debug, thiserror::Error)]
pub enum GameTypeError {
    #[error("its GameType is `{0:.40}`, but only English draughts, type 21, can be read")]
    OtherGame(String),
    #[error("its GameType `{0:.40}` does not give a square board, as 21,B,10,10,N1,0 does")]
    Board(String),
    #[error("it is a game of draughts, but the game chosen is {0}")]
    NotDraughts(GameKind),
    #[error(transparent)]
    Rules(#[from] RulesError),
}

pub fn write(rules: &Rules) -> String {
    match rules.geometry().size() {
        size if size == u32::from(USUAL_SIZE) => ENGLISH.into(),
        // The last figure says that the corner on a player's left is not playable.
        size => format!("{ENGLISH},B,{size},{size},N1,{}", size % 2),
    }
}

/// `rules`, on the board that the tag names.
pub fn read(tag: &str, rules: Rules) -> Result<Rules, GameTypeError> {
    let size = match tag.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        ["" | "?"] => return Ok(rules),
        [ENGLISH] => Some(USUAL_SIZE),
        [ENGLISH, _, width, height, ..] if width == height => width.parse().ok(),
        [ENGLISH, ..] => None,
        _ => return Err(GameTypeError::OtherGame(tag.into())),
    };
    let size = size.ok_or_else(|| GameTypeError::Board(tag.into()))?;
    if !rules.properties().has_pdn {
        return Err(GameTypeError::NotDraughts(rules.kind()));
    }
    if u32::from(size) == rules.geometry().size() {
        return Ok(rules);
    }
    Ok(Rules::new(RuleOptions { size: Some(size), rows: None, ..rules.into() })?)
}
