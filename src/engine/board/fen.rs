//! Positions as PDN FENs: `B:W21,22,K5:B1-12`.

use std::fmt::Write;
use std::ops::RangeInclusive;

use super::{GameKind, Geometry, Piece, Position, Side, Word};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FenError {
    #[error("a FEN is the side to move, then each side's squares, as in B:W21,22,K5:B1-12")]
    Shape,
    #[error("it must begin with the side to move, B or W, not `{0}`")]
    Turn(String),
    #[error("the list `{0}` must begin with its side, B or W")]
    Colour(String),
    #[error("{0} is listed twice; one list must be B's and the other W's")]
    SideTwice(&'static str),
    #[error("`{0}` is not a square such as 5, a king such as K5, or a range such as 1-12")]
    Item(String),
    #[error(
        "square {number} is off the {size}x{size} board, whose squares are 1 to {last}; is --size right?"
    )]
    OffBoard { number: u32, size: u32, last: u32 },
    #[error("square {0} is listed twice")]
    SquareTwice(u32),
    #[error("{0} has no kings, but there is one on square {1}")]
    NoKings(GameKind, u32),
    #[error("{0} is to move, but has already won by reaching the far row")]
    AlreadyArrived(&'static str),
    #[error("it has a character that is not UTF-8; save the file as UTF-8")]
    LostLetter,
}

pub fn write_fen(geometry: &Geometry, position: &Position) -> String {
    let kind = geometry.kind();
    let white = kind.properties().white;
    let mut fen = String::from(kind.letter(position.turn));
    for side in [white, white.other()] {
        fen.extend([':', kind.letter(side)]);
        for (i, square) in position.pieces(side).squares().enumerate() {
            let comma = if i > 0 { "," } else { "" };
            let crown = if position.kings.contains(square) { "K" } else { "" };
            let _ = write!(fen, "{comma}{crown}{}", geometry.number(square));
        }
    }
    fen
}

/// Reads the pieces as written; `Rules::read_fen` also checks them against the game.
pub fn read_fen(geometry: &Geometry, text: &str) -> Result<Position, FenError> {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(FenError::LostLetter);
    }
    let text = text.to_uppercase();
    let fields: Vec<&str> = unwrapped(&text).split(':').map(str::trim).collect();
    let [turn, lists @ ..] = &fields[..] else { return Err(FenError::Shape) };
    if !(1..=2).contains(&lists.len()) {
        return Err(FenError::Shape);
    }
    let Some((turn, "")) = split_side(geometry, turn) else {
        return Err(FenError::Turn((*turn).into()));
    };
    let mut position = Position::empty(turn);
    let mut listed = None;
    for &list in lists {
        let (side, items) = split_side(geometry, list).ok_or(FenError::Colour(list.into()))?;
        if listed.replace(side) == Some(side) {
            return Err(FenError::SideTwice(geometry.kind().colour(side)));
        }
        for item in items.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            place(geometry, &mut position, side, item)?;
        }
    }
    Ok(position)
}

/// The FEN without the tag, quotes or closing dot that it may have been copied with.
fn unwrapped(text: &str) -> &str {
    let wrapping = |c: char| c.is_whitespace() || "[]\"'“”‘’.".contains(c);
    let text = text.trim().trim_end_matches('*').trim_matches(wrapping);
    text.strip_prefix("FEN").unwrap_or(text).trim_matches(wrapping)
}

fn split_side<'a>(geometry: &Geometry, field: &'a str) -> Option<(Side, &'a str)> {
    let rest = |side| Some((side, field.strip_prefix(geometry.kind().letter(side))?));
    Side::BOTH.into_iter().find_map(rest)
}

fn place(
    geometry: &Geometry,
    position: &mut Position,
    side: Side,
    item: &str,
) -> Result<(), FenError> {
    let (king, numbers) = read_item(item).ok_or_else(|| FenError::Item(item.into()))?;
    for number in numbers {
        let (size, last) = (geometry.size(), geometry.square_count());
        let square = geometry.numbered(number).ok_or(FenError::OffBoard { number, size, last })?;
        if position.occupied().contains(square) {
            return Err(FenError::SquareTwice(number));
        }
        position.put(square, Some(Piece { side, king }));
    }
    Ok(())
}

fn read_item(item: &str) -> Option<(bool, RangeInclusive<u32>)> {
    let (king, numbers) = item.strip_prefix('K').map_or((false, item), |rest| (true, rest));
    let (first, last) = numbers.split_once(['-', '–']).unwrap_or((numbers, numbers));
    let last = if king { last.trim().trim_start_matches('K') } else { last };
    let range = first.trim().parse().ok()?..=last.trim().parse().ok()?;
    (!range.is_empty()).then_some((king, range))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tidy(text: &str) -> Result<String, FenError> {
        let geometry = Geometry::new(GameKind::Draughts, 8);
        read_fen(&geometry, text).map(|position| write_fen(&geometry, &position))
    }

    #[test]
    fn usual_spellings_agree() {
        for text in [
            "B:WK5,21,22:B1,2,3",
            "b:w21,22,k5:b1-3",
            " B : B 1 - 3 : W 21, 22, K 5 .",
            "[FEN \"B:W22,21,K05:B3,2,1.\"]",
            "[FEN \"B:W21-22,K5:B1-3,\"] *",
        ] {
            assert_eq!(tidy(text).unwrap(), "B:WK5,21,22:B1,2,3", "{text}");
        }
        assert_eq!(tidy("W:W:BK1-2").unwrap(), "W:W:BK1,K2");
        assert_eq!(tidy("B:B1-3").unwrap(), "B:W:B1,2,3");
    }

    #[test]
    fn mistakes_are_named() {
        assert_eq!(tidy("B:W21:B1,21"), Err(FenError::SquareTwice(21)));
        assert_eq!(tidy("B:W33:B1"), Err(FenError::OffBoard { number: 33, size: 8, last: 32 }));
        assert_eq!(tidy("B:W21:W22"), Err(FenError::SideTwice("White")));
        assert_eq!(tidy("X:W21:B1"), Err(FenError::Turn("X".into())));
        assert_eq!(tidy("B:W21:B9-1"), Err(FenError::Item("9-1".into())));
        assert_eq!(tidy("B:W21 22:B1"), Err(FenError::Item("21 22".into())));
        assert_eq!(tidy("B"), Err(FenError::Shape));
    }
}
