//! The `GameType` tag: which kind of draughts, on which board.

use crate::board::BoardSize;
use crate::games::{GameKind, PdnType};
use crate::rules::{RuleOptions, Rules, RulesError};

#[derive(Debug, thiserror::Error)]
pub enum GameTypeError {
    #[error("its GameType is `{0:.40}`, but only these can be read: {known}", known = known_types())]
    OtherGame(String),
    #[error("its GameType `{0:.40}` does not give a square board, as 21,B,10,10,N1,0 does")]
    Board(String),
    #[error("it is a game of draughts, but the game chosen is {0}")]
    NotDraughts(GameKind),
    #[error(transparent)]
    Rules(#[from] RulesError),
}

fn all_types() -> impl Iterator<Item = (GameKind, &'static PdnType)> {
    let types = |&kind: &GameKind| kind.properties().pdn_types.iter().map(move |each| (kind, each));
    GameKind::ALL.iter().flat_map(types)
}

fn known_types() -> String {
    let described = |(kind, PdnType { number, size, .. }): (GameKind, &PdnType)| {
        format!("{number} ({size}×{size} {kind})")
    };
    all_types().map(described).collect::<Vec<_>>().join(", ")
}

/// The type that these rules are written as: that of their size, or else the game's first.
pub fn of(rules: &Rules) -> Option<&'static PdnType> {
    let types = rules.properties().pdn_types;
    types.iter().find(|each| is_its_size(each, rules)).or(types.first())
}

/// Whether the standard has a number for this game on this board.
pub fn is_standard(rules: &Rules) -> bool {
    of(rules).is_some_and(|kind| is_its_size(kind, rules))
}

fn is_its_size(kind: &PdnType, rules: &Rules) -> bool {
    BoardSize::square(kind.size) == rules.geometry().size()
}

pub fn write(rules: &Rules) -> Option<String> {
    let number = of(rules)?.number;
    if is_standard(rules) {
        return Some(number.to_string());
    }
    let (first, side) = (rules.properties().first_mover, rules.geometry().rows());
    // Square 1 is at the top left, which is the bottom right as the top side sees it.
    let notation = if first.is_top() { "N1" } else { "N2" };
    // The last figure says that the corner on a player's left is not playable.
    Some(format!("{number},{},{side},{side},{notation},{}", rules.kind().letter(first), side % 2))
}

/// `rules`, changed to the game and the board that the tag names.
pub fn read(tag: &str, rules: Rules) -> Result<Rules, GameTypeError> {
    let fields: Vec<&str> = tag.split(',').map(str::trim).collect();
    if let ["" | "?"] = fields[..] {
        return Ok(rules);
    }
    let (kind, pdn_type) = all_types()
        .find(|(_, each)| fields[0].parse() == Ok(each.number))
        .ok_or_else(|| GameTypeError::OtherGame(tag.into()))?;
    let side = match fields[..] {
        [_] => Some(pdn_type.size),
        [_, _, width, height, ..] if width == height => width.parse().ok(),
        _ => None,
    };
    let size = BoardSize::square(side.ok_or_else(|| GameTypeError::Board(tag.into()))?);
    if !rules.properties().has_pdn() {
        return Err(GameTypeError::NotDraughts(rules.kind()));
    }
    let options = if kind != rules.kind() {
        RuleOptions { game: Some(kind), size: Some(size), ..RuleOptions::default() }
    } else if size != rules.geometry().size() {
        RuleOptions { size: Some(size), rows: None, ..rules.into() }
    } else {
        rules.into()
    };
    Ok(Rules::new(options)?)
}
