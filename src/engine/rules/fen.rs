//! Positions as PDN FENs: `B:W21,22,K5:B1-12`.

use std::fmt::Write;
use std::ops::RangeInclusive;

use super::Rules;
use crate::board::{BoardSize, Corner, Piece, Position, Side, Word};
use crate::games::{GameKind, Impossible};

#[derive(Debug, thiserror::Error)]
#[error("bad FEN `{fen:.400}`: {cause}")]
pub struct BadFen {
    fen: String,
    cause: FenError,
}

/// A position that was read, and what had to be put right in it.
#[derive(Debug)]
pub struct ReadPosition {
    pub position: Position,
    pub warning: Option<String>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
enum FenError {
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
        "square {number} is off the {}x{} board, whose squares are 1 to {last}; is --size right?",
        size.columns,
        size.rows
    )]
    OffBoard { number: u32, size: BoardSize, last: u32 },
    #[error("square {0} is listed twice")]
    SquareTwice(u32),
    #[error("{0} has no kings, but there is one on square {1}")]
    NoKings(GameKind, u32),
    #[error("{0} is to move, but has already won by {1}")]
    AlreadyWon(&'static str, &'static str),
    #[error("the disc on square {0} has an empty square below it")]
    Floating(u32),
    #[error("it has a character that is not UTF-8; save the file as UTF-8")]
    LostLetter,
}

impl Rules {
    pub fn fen(&self, position: &Position) -> String {
        self.fen_with_names(position, None)
    }

    /// A FEN whose squares are named if `a1` is given, and otherwise numbered.
    pub(crate) fn fen_with_names(&self, position: &Position, a1: Option<Corner>) -> String {
        let (kind, white) = (self.kind(), self.properties().white);
        let mut fen = String::from(kind.letter(position.turn));
        for side in [white, white.other()] {
            fen.extend([':', kind.letter(side)]);
            for (i, square) in position.pieces(side).squares().enumerate() {
                fen += if i > 0 { "," } else { "" };
                fen += if position.kings.contains(square) { "K" } else { "" };
                match a1 {
                    Some(a1) => fen += &self.geometry().name(square, a1),
                    None => _ = write!(fen, "{}", self.geometry().number(square)),
                }
            }
        }
        fen
    }

    /// Reads a position, and refuses one that this game cannot be in.
    pub fn read_fen(&self, fen: &str) -> Result<ReadPosition, BadFen> {
        read_pieces(self, fen)
            .and_then(|position| check(self, position))
            .map(|position| crown_arrivals(self, position))
            .map_err(|cause| BadFen { fen: fen.trim().into(), cause })
    }
}

fn check(rules: &Rules, position: Position) -> Result<Position, FenError> {
    let number = |square| rules.geometry().number(square);
    if let Some(king) = position.kings.squares().next().filter(|_| !rules.properties().has_kings) {
        return Err(FenError::NoKings(rules.kind(), number(king)));
    }
    match rules.check(&position) {
        Ok(()) => Ok(position),
        Err(Impossible::Floating(square)) => Err(FenError::Floating(number(square))),
        Err(Impossible::AlreadyWon(how)) => {
            Err(FenError::AlreadyWon(rules.kind().colour(position.turn), how))
        }
    }
}

fn crown_arrivals(rules: &Rules, mut position: Position) -> ReadPosition {
    let arrived = rules.uncrowned(&position);
    position.kings = position.kings | arrived;
    let warning = (!arrived.is_empty()).then(|| {
        let numbers: Vec<_> =
            arrived.squares().map(|square| rules.geometry().number(square).to_string()).collect();
        format!("a man on its crowning row is read as a king: square {}", numbers.join(", "))
    });
    ReadPosition { position, warning }
}

/// The pieces as they are written, whether or not the game allows them there.
fn read_pieces(rules: &Rules, text: &str) -> Result<Position, FenError> {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(FenError::LostLetter);
    }
    let text = text.to_uppercase();
    let fields: Vec<&str> = unwrapped(&text).split(':').map(str::trim).collect();
    let [turn, lists @ ..] = &fields[..] else { return Err(FenError::Shape) };
    if !(1..=2).contains(&lists.len()) {
        return Err(FenError::Shape);
    }
    let Some((turn, "")) = split_side(rules.kind(), turn) else {
        return Err(FenError::Turn((*turn).into()));
    };
    let mut position = Position::empty(turn);
    let mut listed = None;
    for &list in lists {
        let (side, items) = split_side(rules.kind(), list).ok_or(FenError::Colour(list.into()))?;
        if listed.replace(side) == Some(side) {
            return Err(FenError::SideTwice(rules.kind().colour(side)));
        }
        for item in items.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            place(rules, &mut position, side, item)?;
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

fn split_side(kind: GameKind, field: &str) -> Option<(Side, &str)> {
    let rest = |side| Some((side, field.strip_prefix(kind.letter(side))?));
    Side::BOTH.into_iter().find_map(rest)
}

fn place(rules: &Rules, position: &mut Position, side: Side, item: &str) -> Result<(), FenError> {
    let geometry = rules.geometry();
    let (king, numbers) = read_item(rules, item).ok_or_else(|| FenError::Item(item.into()))?;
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

/// Whether an item is of kings, and the numbers of its squares.
fn read_item(rules: &Rules, item: &str) -> Option<(bool, RangeInclusive<u32>)> {
    let (king, numbers) = item.strip_prefix('K').map_or((false, item), |rest| (true, rest));
    // On a wider board, a square of column k could not be told from a king.
    if let Some(a1) = rules.properties().a1.filter(|_| rules.geometry().columns() <= 10)
        && let Some(square) = rules.geometry().named(numbers, a1)
    {
        let number = rules.geometry().number(square);
        return Some((king, number..=number));
    }
    let (first, last) = numbers.split_once(['-', '–']).unwrap_or((numbers, numbers));
    let last = if king { last.trim().trim_start_matches('K') } else { last };
    let range = first.trim().parse().ok()?..=last.trim().parse().ok()?;
    (!range.is_empty()).then_some((king, range))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tidy(text: &str) -> Result<String, FenError> {
        let rules = Rules::default();
        read_pieces(&rules, text).map(|position| rules.fen(&position))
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
        assert_eq!(
            tidy("B:W33:B1"),
            Err(FenError::OffBoard { number: 33, size: BoardSize::square(8), last: 32 })
        );
        assert_eq!(tidy("B:W21:W22"), Err(FenError::SideTwice("White")));
        assert_eq!(tidy("X:W21:B1"), Err(FenError::Turn("X".into())));
        assert_eq!(tidy("B:W21:B9-1"), Err(FenError::Item("9-1".into())));
        assert_eq!(tidy("B:W21 22:B1"), Err(FenError::Item("21 22".into())));
        assert_eq!(tidy("B"), Err(FenError::Shape));
    }
}
