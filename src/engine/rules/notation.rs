//! Moves as text: writing them, reading them, and saying why one is refused.

use super::Rules;
use super::moves::{Move, Path};
use crate::board::{Corner, Position, Square, Squares, Word};
use crate::games::MoveStyle;

/// How a pass is written.
pub const PASS: &str = "pass";

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum MoveError {
    #[error("`{given:.80}` is not a move; {advice}")]
    Unreadable { given: String, advice: &'static str },
    #[error("{given:.80} is illegal: {why}")]
    Illegal { given: String, why: Illegal },
    #[error("{given} is ambiguous; give the whole path: {}", paths.join(" or "))]
    Ambiguous { given: String, paths: Vec<String> },
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Illegal {
    #[error("there is no square {0}")]
    OffBoard(String),
    #[error("the game is over")]
    GameOver,
    #[error("{0} has no piece on {1}")]
    NoPiece(&'static str, u32),
    #[error("a jump must be finished, as in {0}")]
    Unfinished(String),
    #[error("a capture such as {0} is compulsory")]
    MustCapture(String),
    #[error("a capture must take the most pieces, as {0} does")]
    MustTakeMost(String),
    #[error("that piece cannot move there")]
    Unreachable,
    #[error("that square is taken")]
    Taken,
    #[error("no piece can be placed there; the legal moves are {0}")]
    CannotPlace(String),
    #[error("a side passes only when it has no other move, and {0} is legal")]
    CannotPass(String),
    #[error("the columns are 1 to {0}")]
    NoColumn(u32),
    #[error("that column is full")]
    ColumnFull,
}

/// Whether a word has the form of a move of some game, as [`Rules::move_text`] writes them.
pub fn is_move_word(word: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_name = word.strip_prefix(|c: char| c.is_ascii_lowercase()).is_some_and(is_number);
    word == PASS || is_name || word.split(['-', 'x']).all(is_number)
}

/// Writing.
impl Rules {
    /// `9-13`, or a capture's whole path: `9x18x25`. A placed piece is `d3`, and a dropped one `4`.
    pub fn move_text(&self, legal: &Move) -> String {
        self.line_text(std::slice::from_ref(legal))
    }

    /// Moves separated by spaces.
    pub fn line_text(&self, moves: &[Move]) -> String {
        let (geometry, properties) = (self.geometry(), self.properties());
        let mut text = String::with_capacity(8 * moves.len());
        for legal in moves {
            if !text.is_empty() {
                text.push(' ');
            }
            match (legal.path(), properties.move_style) {
                ([], _) => text += PASS,
                (&[square], MoveStyle::Drop) => push_number(&mut text, geometry.col_of(square) + 1),
                (path, MoveStyle::Place) => self.push_path(&mut text, path, false, properties.a1),
                (path, _) => self.push_path(&mut text, path, legal.is_capture(), None),
            }
        }
        text
    }

    /// Appends squares joined as a move is: by name if `a1` is given, and otherwise by number.
    pub(crate) fn push_path(
        &self,
        text: &mut String,
        path: &[Square],
        captures: bool,
        a1: Option<Corner>,
    ) {
        for (place, &square) in path.iter().enumerate() {
            if place > 0 {
                text.push(if captures { 'x' } else { '-' });
            }
            match a1 {
                Some(a1) => *text += &self.geometry().name(square, a1),
                None => push_number(text, self.geometry().number(square)),
            }
        }
    }
}

/// Several times quicker than `write!`, which matters when a run's every move is written.
pub(crate) fn push_number(text: &mut String, number: u32) {
    if number >= 10 {
        push_number(text, number / 10);
    }
    text.push(char::from(b'0' + (number % 10) as u8));
}

/// A move as it was written, which each error repeats.
#[derive(Clone, Copy)]
struct Given<'a>(&'a str);

impl Given<'_> {
    fn unreadable(self, advice: &'static str) -> MoveError {
        MoveError::Unreadable { given: self.0.into(), advice }
    }

    fn illegal(self, why: Illegal) -> MoveError {
        MoveError::Illegal { given: self.0.into(), why }
    }
}

/// Reading.
impl Rules {
    /// Reads what [`Self::move_text`] writes. A piece's path may also be `9 18 25`, `9:18`,
    /// `9x25` where only one move fits, or `c3-d4` in a game whose squares have names.
    pub fn read_move(&self, position: &Position, text: &str) -> Result<Move, MoveError> {
        let given = Given(text.trim());
        if self.properties().has_passes && given.0.eq_ignore_ascii_case(PASS) {
            return match self.moves(position).into_iter().next() {
                Some(only) if only.is_pass() => Ok(only),
                Some(other) => Err(given.illegal(Illegal::CannotPass(self.move_text(&other)))),
                None => Err(given.illegal(Illegal::GameOver)),
            };
        }
        match self.properties().move_style {
            MoveStyle::FromTo => self.read_path(position, given),
            MoveStyle::Place => self.read_placement(position, given),
            MoveStyle::Drop => self.read_column(position, given),
        }
    }

    fn read_placement(&self, position: &Position, given: Given<'_>) -> Result<Move, MoveError> {
        let Some(&[square]) = self.read_squares(given)?.as_deref() else {
            return Err(given.unreadable("write its square, as in d3"));
        };
        self.simple_move(position, &[square]).ok_or_else(|| {
            let moves = self.moves(position);
            given.illegal(if moves.is_empty() {
                Illegal::GameOver
            } else if position.occupied().contains(square) {
                Illegal::Taken
            } else {
                Illegal::CannotPlace(self.line_text(&moves))
            })
        })
    }

    fn read_column(&self, position: &Position, given: Given<'_>) -> Result<Move, MoveError> {
        let Ok(column) = given.0.parse::<u32>() else {
            return Err(given.unreadable("write its column, counting from 1"));
        };
        let (geometry, moves) = (self.geometry(), self.moves(position));
        let found = moves.iter().find(|legal| geometry.col_of(legal.path()[0]) + 1 == column);
        found.cloned().ok_or_else(|| {
            given.illegal(if moves.is_empty() {
                Illegal::GameOver
            } else if (1..=geometry.columns()).contains(&column) {
                Illegal::ColumnFull
            } else {
                Illegal::NoColumn(geometry.columns())
            })
        })
    }

    fn read_path(&self, position: &Position, given: Given<'_>) -> Result<Move, MoveError> {
        let Some(path) = self.read_squares(given)?.filter(|path| path.len() >= 2) else {
            return Err(given.unreadable("write its squares, as in 9-13, 9 13 or 9x18x25"));
        };
        if let Some(legal) = self.simple_move(position, &path) {
            return Ok(legal);
        }
        let paths = self.paths(position);
        // Where several paths are one move, the first of them stands for it.
        let as_move = |whole| {
            let is_same = |first: &&Move| first.is(Move::step::<Squares>(whole));
            let first = self.properties().must_take_most.then(|| paths.iter().find(is_same));
            first.flatten().unwrap_or(whole)
        };
        if let Some(exact) = paths.iter().find(|whole| whole.path == path) {
            return Ok(as_move(exact).clone());
        }
        let mut fitting: Vec<&Move> = Vec::new();
        for legal in paths.iter().filter(|whole| abbreviates(&path, &whole.path)).map(as_move) {
            if fitting.len() < MOST_SUGGESTED && !fitting.contains(&legal) {
                fitting.push(legal);
            }
        }
        match fitting[..] {
            [] => Err(given.illegal(self.why_illegal(position, &paths, &path))),
            [only] => Ok(only.clone()),
            _ => Err(MoveError::Ambiguous {
                given: given.0.into(),
                paths: fitting.iter().map(|legal| self.move_text(legal)).collect(),
            }),
        }
    }

    /// The squares in a move's text, or `None` if a word of it is not written as a square is.
    fn read_squares(&self, given: Given<'_>) -> Result<Option<Path>, MoveError> {
        if let Some(path) = self.read_numbered_squares(given.0) {
            return Ok(Some(path));
        }
        let (mut path, mut off_board) = (Path::new(), None);
        for word in square_words(given.0) {
            let square = match (word.parse::<u32>(), self.properties().a1) {
                (Ok(number), _) => self.geometry().numbered(number),
                (Err(_), Some(a1))
                    if is_move_word(&word.to_ascii_lowercase()) && word.len() <= 3 =>
                {
                    self.geometry().named(word, a1)
                }
                (Err(_), _) => return Ok(None),
            };
            match square {
                Some(square) => path.push(square),
                None => off_board = off_board.or(Some(word)),
            }
        }
        match off_board {
            Some(word) => Err(given.illegal(Illegal::OffBoard(word.into()))),
            None => Ok(Some(path)),
        }
    }

    /// A quick way through what we write ourselves, such as `9-13` and `9x18x25`.
    fn read_numbered_squares(&self, text: &str) -> Option<Path> {
        let square = |digits: &[u8]| {
            let add = |number: u32, digit: &u8| {
                number.checked_mul(10)?.checked_add(char::from(*digit).to_digit(10)?)
            };
            self.geometry().numbered(digits.iter().try_fold(0, add)?)
        };
        text.as_bytes().split(|byte| matches!(byte, b'-' | b'x')).map(square).collect()
    }

    fn why_illegal(&self, position: &Position, paths: &[Move], path: &[Square]) -> Illegal {
        let Some(first) = paths.first() else { return Illegal::GameOver };
        let takes_too_few = self.properties().must_take_most
            && first.victims().count() > 1
            && self.jumpers(position, position.turn).contains(path[0]);
        if !position.pieces(position.turn).contains(path[0]) {
            Illegal::NoPiece(self.kind().colour(position.turn), self.geometry().number(path[0]))
        } else if let Some(whole) = paths.iter().find(|legal| legal.path.starts_with(path)) {
            Illegal::Unfinished(self.move_text(whole))
        } else if takes_too_few {
            Illegal::MustTakeMost(self.move_text(first))
        } else if paths.iter().all(Move::is_capture) {
            Illegal::MustCapture(self.move_text(first))
        } else {
            Illegal::Unreachable
        }
    }
}

/// The most paths that are listed for an ambiguous move.
const MOST_SUGGESTED: usize = 8;

/// What stands between a move's joints. Names need no joint, as in `c3d4`.
fn square_words(text: &str) -> impl Iterator<Item = &str> {
    let is_joint =
        |c: char| matches!(c, '-' | '–' | 'x' | 'X' | '×' | ':' | ',') || c.is_whitespace();
    text.split(is_joint).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let next_name = rest.char_indices().skip(1).find(|(_, c)| c.is_ascii_alphabetic());
            let word;
            (word, rest) = rest.split_at(next_name.map_or(rest.len(), |(at, _)| at));
            (!word.is_empty()).then_some(word)
        })
    })
}

/// Whether `given` is `whole` with only squares between its ends left out.
fn abbreviates(given: &[Square], whole: &[Square]) -> bool {
    let mut rest = whole.iter();
    given.first() == whole.first()
        && given.last() == whole.last()
        && given.iter().all(|square| rest.any(|passed| passed == square))
}
