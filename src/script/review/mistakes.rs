//! The classic mistakes, found from a script's values alone.

use std::time::Instant;

use plylab_engine::board::{Piece, Position, Side, Square, Word};
use plylab_engine::rules::Rules;

use super::examiner::{Examiner, TIME_LIMIT};
use crate::positions::{self, Sample};

/// The positions that each test uses.
const TRIALS: usize = 400;
/// The positions in which a square must make no difference before it counts as unread.
const TRIALS_PER_SQUARE: usize = 60;
/// Float sums differ by rounding when a mirror changes their order.
const ROUNDING: f64 = 1e-6;

/// `passed` holds positions that the script has values for.
pub fn find(examiner: &mut Examiner, passed: &[Sample]) -> Vec<String> {
    let rules = *examiner.heuristic.rules();
    let samples: Vec<Sample> = passed.iter().step_by(passed.len() / TRIALS + 1).copied().collect();
    let mut tester = Tester { examiner, rules, samples, deadline: Instant::now() + TIME_LIMIT };
    if let Some(warning) = tester.constant(passed) {
        return vec![warning];
    }
    let gains = tester.gains_from_a_piece();
    let (start, mirror) = (tester.lopsided_start(&gains), tester.unfair_to_a_colour());
    [wrong_sign(&gains), mirror, start, tester.unread_squares()].into_iter().flatten().collect()
}

struct Tester<'t, 'a> {
    examiner: &'t mut Examiner<'a>,
    rules: Rules,
    samples: Vec<Sample>,
    deadline: Instant,
}

impl Tester<'_, '_> {
    /// Nothing if the script fails, the position is impossible, or time is up.
    fn value(&mut self, sample: Sample, side: Side) -> Option<f64> {
        let can_ask = Instant::now() < self.deadline && positions::is_open(&self.rules, &sample.0);
        can_ask.then(|| self.examiner.value(sample, side))?
    }

    fn constant(&mut self, passed: &[Sample]) -> Option<String> {
        let mut values = passed.iter().filter_map(|&sample| self.value(sample, Side::Top));
        let (first, second) = (values.next()?, values.next()?);
        (first == second && values.all(|value| value == first)).then(|| {
            format!("the result is constant: every position is worth {first}, so moves are chosen by chance")
        })
    }

    /// What having one more piece than otherwise is worth to each side, in many positions.
    fn gains_from_a_piece(&mut self) -> Vec<(Side, f64)> {
        let mut gains = Vec::new();
        for (index, (position, ply)) in self.samples.clone().into_iter().enumerate() {
            let pieces = position.occupied();
            let Some(square) = pieces.squares().nth(index * 7 % pieces.count().max(1) as usize)
            else {
                continue;
            };
            let mut without = position;
            without.put(square, None);
            for side in Side::BOTH {
                let both = self.value((position, ply), side).zip(self.value((without, ply), side));
                let sign = if position.pieces(side).contains(square) { 1.0 } else { -1.0 };
                gains.extend(both.map(|(with, without)| (side, sign * (with - without))));
            }
        }
        gains.retain(|&(_, gain)| gain != 0.0);
        gains
    }

    fn lopsided_start(&mut self, gains: &[(Side, f64)]) -> Option<String> {
        let mut sizes: Vec<f64> = gains.iter().map(|(_, gain)| gain.abs()).collect();
        sizes.sort_by(f64::total_cmp);
        let piece = sizes.get(sizes.len() / 2)?;
        Side::BOTH.into_iter().find_map(|side| {
            let value = self.value((self.rules.start(), 0), side).filter(|value| value.abs() >= *piece)?;
            Some(format!(
                "the start position is worth {value} for {side}, far from 0, when a piece is worth about \
                 {piece}; 0 means as good as a draw, so subtract the opponent's score"
            ))
        })
    }

    fn unfair_to_a_colour(&mut self) -> Option<String> {
        let mut samples = self.samples.clone();
        samples.sort_by_key(|sample| sample.0.occupied().count());
        let rules = self.rules;
        // Where a reflection fits the board as well as a half turn does, either will do.
        let ways = [Mirror::HalfTurn, Mirror::Reflection].into_iter();
        let ways = ways.filter(|way| way.of(&rules, &rules.start()).is_some());
        let mut differences =
            ways.map(|way| samples.iter().find_map(|&sample| self.difference(sample, way)));
        let first = differences.next()?;
        first.filter(|_| differences.all(|difference| difference.is_some()))
    }

    fn difference(&mut self, (position, ply): Sample, way: Mirror) -> Option<String> {
        let mirror = way.of(&self.rules, &position)?;
        let value = self.value((position, ply), Side::Top)?;
        // The other side would be to move a ply later, which a script may rely on.
        let others = [
            self.value((mirror, ply), Side::Bottom)?,
            self.value((mirror, ply + 1), Side::Bottom)?,
        ];
        let differs = |other: &f64| (value - other).abs() > ROUNDING * value.abs().max(1.0);
        others.iter().all(differs).then(|| {
            let [position, mirror] = [position, mirror].map(|position| self.rules.fen(&position));
            format!(
                "mirrored positions with the colours swapped differ: {position} is worth {value} for top, \
                 but {mirror} is worth {} for bottom; check what depends on the colour or the row",
                others[0]
            )
        })
    }

    fn unread_squares(&mut self) -> Option<String> {
        let geometry = *self.rules.geometry();
        let unread = geometry.playable().squares().filter(|&square| self.is_ignored(square));
        let numbers: Vec<String> =
            unread.map(|square| geometry.number(square).to_string()).collect();
        let shown = numbers[..numbers.len().min(24)].join(", ");
        let more = if numbers.len() > 24 { ", ..." } else { "" };
        (!numbers.is_empty()).then(|| {
            format!(
                "{} of the {} playable squares are never read, or make no difference: {shown}{more}; \
                 check the loops' bounds against `board.getSize()`",
                numbers.len(),
                geometry.square_count()
            )
        })
    }

    /// Whether what stands on a square has been seen not to matter.
    fn is_ignored(&mut self, square: Square) -> bool {
        let kings = [false, self.rules.properties().has_kings];
        let pieces = Side::BOTH.map(|side| kings.map(|king| Some(Piece { side, king })));
        let mut comparisons = 0;
        for index in (0..self.samples.len()).step_by(self.samples.len() / TRIALS_PER_SQUARE + 1) {
            let (mut position, ply) = self.samples[index];
            let side = Side::BOTH[index / 2 % 2];
            let values = [None].iter().chain(pieces.as_flattened()).filter_map(|&piece| {
                position.put(square, piece);
                self.value((position, ply), side)
            });
            let values: Vec<f64> = values.collect();
            if values.windows(2).any(|pair| pair[0] != pair[1]) {
                return false;
            }
            comparisons += values.len().saturating_sub(1);
        }
        comparisons > 0 && Instant::now() < self.deadline
    }
}

fn wrong_sign(gains: &[(Side, f64)]) -> Option<String> {
    let prefers_losing = |side: &Side| {
        let own = || gains.iter().filter(|gain| gain.0 == *side);
        own().count() >= 10 && 3 * own().filter(|gain| gain.1 < 0.0).count() > 2 * own().count()
    };
    let sides = match Side::BOTH.into_iter().filter(prefers_losing).collect::<Vec<_>>()[..] {
        [] => return None,
        [side] => format!(" as the {side} side"),
        _ => String::new(),
    };
    Some(format!(
        "the sign looks wrong: the script prefers losing material{sides}; \
         higher must be better for `getColor()`"
    ))
}

/// A way of turning the board upside down.
#[derive(Clone, Copy, PartialEq)]
enum Mirror {
    HalfTurn,
    Reflection,
}

impl Mirror {
    /// The image with the colours swapped, if its pieces land on playable squares.
    fn of(self, rules: &Rules, position: &Position) -> Option<Position> {
        let (geometry, mut image) = (rules.geometry(), Position::empty(position.turn.other()));
        let (last_row, last_col) = (geometry.rows() - 1, geometry.columns() - 1);
        for square in position.occupied().squares() {
            let (row, col) = (last_row - geometry.row_of(square), geometry.col_of(square));
            let col = if self == Self::HalfTurn { last_col - col } else { col };
            let piece =
                position.piece_on(square).map(|piece| Piece { side: piece.side.other(), ..piece });
            image.put(geometry.square_at(row, col)?, piece);
        }
        Some(image)
    }
}
