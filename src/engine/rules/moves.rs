//! Whole moves with their paths: listing, making, writing and reading them.

use std::fmt::{self, Write};

use smallvec::SmallVec;

use super::{BitboardGame, Bitboards, MoveSink, Rules, Step, with_game};
use crate::board::{Position, Square, Squares, Word};

type Path = SmallVec<[Square; 16]>;

/// A legal move. Only [`Rules`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    path: Path,
    captured: Squares,
}

impl Move {
    /// Every square that the piece stands on, from first to last.
    pub fn path(&self) -> &[Square] {
        &self.path
    }

    pub fn is_capture(&self) -> bool {
        !self.captured.is_empty()
    }

    pub fn step<W: Word>(&self) -> Step<W> {
        Step {
            from: self.path[0],
            to: self.path[self.path.len() - 1],
            captured: W::narrow(self.captured),
        }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum MoveError {
    #[error("`{0:.80}` is not a move; write its squares, as in 9-13, 9 13 or 9x18x25")]
    Unreadable(String),
    #[error("{given:.80} is illegal: {why}")]
    Illegal { given: String, why: Illegal },
    #[error("{given} is ambiguous; give the whole path: {}", paths.join(" or "))]
    Ambiguous { given: String, paths: Vec<String> },
}

#[derive(Debug, PartialEq)]
pub enum Illegal {
    OffBoard(u32),
    GameOver,
    NoPiece(&'static str, u32),
    Unfinished(String),
    MustCapture(String),
    Unreachable,
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OffBoard(number) => write!(f, "there is no square {number}"),
            Self::GameOver => write!(f, "the game is over"),
            Self::NoPiece(colour, number) => write!(f, "{colour} has no piece on {number}"),
            Self::Unfinished(whole) => write!(f, "a jump must be finished, as in {whole}"),
            Self::MustCapture(capture) => write!(f, "a capture such as {capture} is compulsory"),
            Self::Unreachable => write!(f, "that piece cannot move there"),
        }
    }
}

#[derive(Default)]
struct PathCollector {
    landings: Path,
    moves: Vec<Move>,
}

impl<W: Word> MoveSink<W> for PathCollector {
    fn add(&mut self, step: Step<W>) {
        let mut path = Path::from_slice(&[step.from]);
        path.extend_from_slice(self.landings.split_last().map_or(&[], |(_, passed)| passed));
        path.push(step.to);
        self.moves.push(Move { path, captured: step.captured.widen() });
    }

    fn land(&mut self, square: Square) {
        self.landings.push(square);
    }

    fn back_up(&mut self) {
        self.landings.pop();
    }
}

impl Rules {
    /// The legal moves, in the engine's own order.
    pub fn moves(&self, position: &Position) -> Vec<Move> {
        let mut found = PathCollector { moves: Vec::with_capacity(12), ..Default::default() };
        with_game!(self, game => {
            let board = Bitboards::new(position);
            game.generate(&board, &mut found);
            found.moves.sort_by_key(|legal| game.rank(&board, legal.step()));
        });
        found.moves
    }

    /// The position after one of [`Self::moves`].
    pub fn after(&self, position: &Position, legal: &Move) -> Position {
        with_game!(self, game => game.play(&Bitboards::new(position), legal.step()).position())
    }

    /// A line of legal steps from `start`, each with the first path that makes it.
    pub fn follow(&self, start: &Position, steps: &[Step<Squares>]) -> Vec<Move> {
        let mut position = *start;
        let whole = |step: &Step<Squares>| {
            let legal = match step.captured.count() {
                0 | 1 => {
                    Move { path: Path::from_slice(&[step.from, step.to]), captured: step.captured }
                }
                _ => self.moves(&position).into_iter().find(|legal| legal.step() == *step)?,
            };
            position = self.after(&position, &legal);
            Some(legal)
        };
        steps.iter().map_while(whole).collect()
    }

    /// `9-13`, or a capture's whole path: `9x18x25`.
    pub fn move_text(&self, legal: &Move) -> String {
        let joint = if legal.is_capture() { "x" } else { "-" };
        let mut text = String::new();
        for (i, &square) in legal.path.iter().enumerate() {
            let _ = write!(
                text,
                "{}{}",
                if i > 0 { joint } else { "" },
                self.geometry().number(square)
            );
        }
        text
    }

    /// Moves separated by spaces.
    pub fn line_text(&self, moves: &[Move]) -> String {
        moves.iter().map(|legal| self.move_text(legal)).collect::<Vec<_>>().join(" ")
    }

    /// Reads `9-13`, `9 18 25`, `9:18`, or `9x25` where only one path fits.
    pub fn read_move(&self, position: &Position, text: &str) -> Result<Move, MoveError> {
        let given = text.trim();
        let words = given.split(|c: char| {
            matches!(c, '-' | '–' | 'x' | 'X' | '×' | ':' | ',') || c.is_whitespace()
        });
        let numbers: Result<SmallVec<[u32; 8]>, _> =
            words.filter(|word| !word.is_empty()).map(str::parse).collect();
        let Some(numbers) = numbers.ok().filter(|numbers| numbers.len() >= 2) else {
            return Err(MoveError::Unreadable(given.into()));
        };
        let illegal = |why| MoveError::Illegal { given: given.into(), why };
        let square = |&number| self.geometry().numbered(number).ok_or(Illegal::OffBoard(number));
        let path: Path = numbers.iter().map(square).collect::<Result<_, _>>().map_err(illegal)?;
        let mut moves = self.moves(position);
        if let Some(exact) = moves.iter().position(|legal| legal.path == path) {
            return Ok(moves.swap_remove(exact));
        }
        match moves.iter().filter(|legal| abbreviates(&path, &legal.path)).collect::<Vec<_>>()[..] {
            [] => Err(illegal(self.why_illegal(position, &moves, &path))),
            [only] => Ok(only.clone()),
            ref several => Err(MoveError::Ambiguous {
                given: given.into(),
                paths: several.iter().take(8).map(|legal| self.move_text(legal)).collect(),
            }),
        }
    }

    fn why_illegal(&self, position: &Position, moves: &[Move], path: &[Square]) -> Illegal {
        let Some(first) = moves.first() else { return Illegal::GameOver };
        if !position.pieces(position.turn).contains(path[0]) {
            Illegal::NoPiece(self.kind().colour(position.turn), self.geometry().number(path[0]))
        } else if let Some(whole) = moves.iter().find(|legal| legal.path.starts_with(path)) {
            Illegal::Unfinished(self.move_text(whole))
        } else if moves.iter().all(Move::is_capture) {
            Illegal::MustCapture(self.move_text(first))
        } else {
            Illegal::Unreachable
        }
    }
}

/// Whether `given` is `whole` with only squares between its ends left out.
fn abbreviates(given: &[Square], whole: &[Square]) -> bool {
    let mut rest = whole.iter();
    given.first() == whole.first()
        && given.last() == whole.last()
        && given.iter().all(|square| rest.any(|passed| passed == square))
}
