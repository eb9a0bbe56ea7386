//! A whole move, with its path.

use smallvec::SmallVec;

use crate::board::{Square, Squares, Word};
use crate::games::{MoveSink, Step};

pub(super) type Path = SmallVec<[Square; 16]>;

/// A legal move. Only `Rules` makes one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(super) path: Path,
    pub(super) victims: Squares,
}

impl Move {
    /// Every square that the piece stands on, from first to last. A piece that is placed has one,
    /// and a pass has none.
    pub fn path(&self) -> &[Square] {
        &self.path
    }

    /// The enemy pieces that it takes, or turns over.
    pub fn victims(&self) -> Squares {
        self.victims
    }

    /// Whether it takes pieces off the board.
    pub fn is_capture(&self) -> bool {
        self.path.len() > 1 && !self.victims.is_empty()
    }

    pub fn is_pass(&self) -> bool {
        self.path.is_empty()
    }

    /// Its two ends and its victims.
    pub fn step<W: Word>(&self) -> Step<W> {
        match (self.path.first(), self.path.last()) {
            (Some(&from), Some(&to)) => Step { from, to, captured: W::narrow(self.victims) },
            _ => Step::PASS,
        }
    }

    /// Whether this is the move that a generator gave as `step`, which lists no turned pieces.
    pub(crate) fn is<W: Word>(&self, step: Step<W>) -> bool {
        let own = self.step::<W>();
        (own.from, own.to) == (step.from, step.to)
            && (self.path.len() == 1 || own.captured == step.captured)
    }
}

/// Makes whole moves of what a generator finds.
pub(super) struct PathCollector {
    places_pieces: bool,
    landings: Path,
    /// Each move after its rank, which is left for the game to fill in.
    pub found: Vec<(u32, Move)>,
}

impl PathCollector {
    pub fn new(places_pieces: bool) -> Self {
        Self { places_pieces, landings: Path::new(), found: Vec::with_capacity(12) }
    }

    fn collect(&mut self, step: Step<Squares>) {
        let mut path = Path::new();
        if !self.places_pieces {
            path.push(step.from);
            path.extend_from_slice(self.landings.split_last().map_or(&[], |(_, passed)| passed));
            path.push(step.to);
        } else if step != Step::PASS {
            path.push(step.to);
        }
        self.found.push((0, Move { path, victims: step.captured }));
    }

    /// The moves by rank. Those of equal rank stay in the order in which they were found.
    pub fn into_sorted(mut self) -> Vec<Move> {
        self.found.sort_by_key(|&(rank, _)| rank);
        self.found.into_iter().map(|(_, legal)| legal).collect()
    }
}

impl<W: Word> MoveSink<W> for PathCollector {
    fn add(&mut self, step: Step<W>) {
        self.collect(step.widen());
    }

    fn land(&mut self, square: Square) {
        self.landings.push(square);
    }

    fn back_up(&mut self) {
        self.landings.pop();
    }
}
