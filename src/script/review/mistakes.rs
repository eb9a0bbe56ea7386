//! The classic mistakes, found from a script's values alone.

use std::time::Instant;

use plylab_engine::board::{Piece, Side, Square, Squares, Word};
use plylab_engine::games::MoveStyle;
use plylab_engine::rules::Rules;

use super::examiner::{Examiner, TIME_LIMIT};
use super::mirror::Mirror;
use crate::api;
use crate::positions::{self, PositionAtPly};

/// The positions that each test uses.
const TRIALS: usize = 400;
/// The positions in which a square must make no difference before it counts as unread.
const TRIALS_PER_SQUARE: usize = 60;
/// Float sums differ by rounding when a mirror changes their order.
const ROUNDING: f64 = 1e-6;

/// `passed` holds positions that the script has values for.
pub fn find(examiner: &mut Examiner, passed: &[PositionAtPly]) -> Vec<String> {
    let rules = *examiner.heuristic.rules();
    let samples: Vec<PositionAtPly> =
        passed.iter().step_by(passed.len() / TRIALS + 1).copied().collect();
    let mut tester = Tester { examiner, rules, samples, deadline: Instant::now() + TIME_LIMIT };
    if let Some(warning) = tester.constant(passed).or_else(|| tester.tells_only_the_turn(passed)) {
        return vec![warning];
    }
    let (sign, start) = if rules.properties().material_helps {
        let gains = tester.gains_from_a_piece();
        (wrong_sign(&gains), tester.lopsided_start(&gains))
    } else {
        (tester.same_for_both_sides(), tester.start_good_or_bad_for_both())
    };
    let (colours, columns) = (tester.unfair_to_a_colour(), tester.unfair_to_a_wing());
    [sign, colours, columns, start, tester.unread_squares()].into_iter().flatten().collect()
}

struct Tester<'t, 'a> {
    examiner: &'t mut Examiner<'a>,
    rules: Rules,
    samples: Vec<PositionAtPly>,
    deadline: Instant,
}

impl Tester<'_, '_> {
    /// Nothing if the script fails, the position is impossible, or time is up.
    fn value(&mut self, sample: PositionAtPly, side: Side) -> Option<f64> {
        positions::is_open(&self.rules, &sample.0).then(|| self.value_of_any(sample, side))?
    }

    fn value_of_any(&mut self, sample: PositionAtPly, side: Side) -> Option<f64> {
        (Instant::now() < self.deadline).then(|| self.examiner.value(sample, side))?
    }

    fn smallest_first(&self) -> Vec<PositionAtPly> {
        let mut samples = self.samples.clone();
        samples.sort_by_key(|sample| sample.0.occupied().count());
        samples
    }

    fn constant(&mut self, passed: &[PositionAtPly]) -> Option<String> {
        self.only_value(passed.iter()).map(|value| {
            format!("the result is constant: every position is worth {value}, so moves are chosen by chance")
        })
    }

    /// Where each move adds a piece and takes none, a count of pieces is as useless as a constant.
    fn tells_only_the_turn(&mut self, passed: &[PositionAtPly]) -> Option<String> {
        if !self.rules.properties().pieces_tell_the_turn() {
            return None;
        }
        let is_constant_for = |turn: Side| {
            let samples = passed.iter().filter(|sample| sample.0.turn == turn);
            self.only_value(samples).is_some()
        };
        Side::BOTH.into_iter().all(is_constant_for).then(|| {
            "the result depends only on whose turn it is, so moves are chosen by chance; \
             neither side can gain a piece in this game, so judge where the pieces stand"
                .to_owned()
        })
    }

    /// The value that two or more positions have, if none has another.
    fn only_value<'s>(&mut self, samples: impl Iterator<Item = &'s PositionAtPly>) -> Option<f64> {
        let mut values = samples.filter_map(|&sample| self.value(sample, Side::Top));
        let (first, second) = (values.next()?, values.next()?);
        (first == second && values.all(|value| value == first)).then_some(first)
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
        let piece = median_size(gains.iter().map(|gain| gain.1))?;
        let values = Side::BOTH.map(|side| self.value((self.rules.start(), 0), side));
        // Learnt or random weights may favour one side, though the opponent's score is subtracted.
        let is_zero_sum = matches!(values, [Some(top), Some(bottom)] if !differ(top, -bottom));
        if is_zero_sum && self.examiner.heuristic.script().has_weights() {
            return None;
        }
        Side::BOTH.into_iter().zip(values).find_map(|(side, value)| {
            let value = value.filter(|value| value.abs() >= piece)?;
            Some(format!(
                "the start position is worth {value} for {side}, far from 0, when a piece is worth about \
                 {piece}; 0 means as good as a draw, so subtract the opponent's score"
            ))
        })
    }

    /// Where pieces say nothing of who is ahead, a wrong sign shows only if it is wrong for one side.
    fn same_for_both_sides(&mut self) -> Option<String> {
        let samples = self.samples.clone();
        let both = |sample| self.value(sample, Side::Top).zip(self.value(sample, Side::Bottom));
        let values: Vec<_> = samples.into_iter().filter_map(both).collect();
        let is_blind = values.iter().all(|&(top, bottom)| top == bottom);
        (is_blind && values.windows(2).any(|pair| pair[0] != pair[1])).then(|| {
            "the sign looks wrong for one side: each position is worth the same to both; \
             higher must be better for `getColor()`"
                .to_owned()
        })
    }

    /// A bonus for having the move is no mistake, so both sides' values must be off in one way.
    fn start_good_or_bad_for_both(&mut self) -> Option<String> {
        let (rules, samples) = (self.rules, self.samples.clone());
        let changes = samples.into_iter().filter_map(|(position, ply)| {
            let next = rules.after(&position, rules.moves(&position).first()?);
            Some(self.value((next, ply + 1), Side::Top)? - self.value((position, ply), Side::Top)?)
        });
        let change = median_size(changes.filter(|&change| change != 0.0))?;
        let [top, bottom] = Side::BOTH.map(|side| self.value((rules.start(), 0), side));
        let (top, bottom) = top.zip(bottom)?;
        (top.min(bottom) >= change || top.max(bottom) <= -change).then(|| {
            format!(
                "the start position is worth {top} for top and {bottom} for bottom, far from 0, when a \
                 move changes the value by about {change}; 0 means as good as a draw, so subtract \
                 the opponent's score"
            )
        })
    }

    fn unfair_to_a_colour(&mut self) -> Option<String> {
        let (samples, ways) = (self.smallest_first(), Mirror::of_sides(&self.rules).into_iter());
        let mut differences =
            ways.map(|way| samples.iter().find_map(|&sample| self.difference(sample, way)));
        let first = differences.next()?;
        first.filter(|_| differences.all(|difference| difference.is_some()))
    }

    fn difference(&mut self, (position, ply): PositionAtPly, way: Mirror) -> Option<String> {
        let mirror = way.of(&self.rules, &position)?;
        let value = self.value((position, ply), Side::Top)?;
        // The other side would be to move a ply later, which a script may rely on.
        let others = [
            self.value((mirror, ply), Side::Bottom)?,
            self.value((mirror, ply + 1), Side::Bottom)?,
        ];
        others.iter().all(|&other| differ(value, other)).then(|| {
            let [position, mirror] = [position, mirror].map(|position| self.rules.fen(&position));
            let (mirrored, row) =
                if way == Mirror::COLOURS_ONLY { ("", "") } else { ("mirrored ", " or the row") };
            format!(
                "{mirrored}positions with the colours swapped differ: {position} is worth {value} for top, \
                 but {mirror} is worth {} for bottom; check what depends on the colour{row}",
                others[0]
            )
        })
    }

    /// Learnt weights are never quite even, and their author can do nothing about it.
    fn unfair_to_a_wing(&mut self) -> Option<String> {
        let rules = self.rules;
        let way = Mirror::of_columns(&rules)
            .filter(|_| !self.examiner.heuristic.script().has_weights())?;
        self.smallest_first().into_iter().find_map(|(position, ply)| {
            let mirror = way.of(&rules, &position)?;
            let value = self.value((position, ply), Side::Top)?;
            let other = self.value((mirror, ply), Side::Top).filter(|&other| differ(value, other))?;
            let [position, mirror] = [position, mirror].map(|position| rules.fen(&position));
            Some(format!(
                "positions mirrored from left to right differ: {position} is worth {value} for top, \
                 but {mirror} is worth {other}; check the loops' bounds, and any table of columns"
            ))
        })
    }

    fn unread_squares(&mut self) -> Option<String> {
        let (geometry, game) = (*self.rules.geometry(), self.rules.properties());
        // As the board is drawn.
        let label = |square| match game.a1.filter(|_| game.move_style == MoveStyle::Place) {
            Some(a1) => geometry.name(square, a1),
            None => geometry.number(square).to_string(),
        };
        let unread: Squares =
            geometry.playable().squares().filter(|&square| self.is_ignored(square)).collect();
        // Where a piece is worth nothing in itself, a script may well look at only a few squares,
        // such as the corners. A loop with a wrong bound misses a whole edge.
        let edges = [
            geometry.row(0),
            geometry.row(geometry.rows() - 1),
            geometry.column(0),
            geometry.column(geometry.columns() - 1),
        ];
        if !game.material_helps && edges.iter().all(|&edge| edge & unread != edge) {
            return None;
        }
        let numbers: Vec<String> = unread.squares().map(label).collect();
        let shown = numbers[..numbers.len().min(24)].join(", ");
        let more = if numbers.len() > 24 { ", ..." } else { "" };
        (!numbers.is_empty()).then(|| {
            format!(
                "{} of the {} playable squares are never read, or make no difference: {shown}{more}; \
                 check the loops' bounds against {}",
                numbers.len(),
                geometry.square_count(),
                api::board_bounds(game)
            )
        })
    }

    /// Whether what stands on a square has been seen not to matter.
    fn is_ignored(&mut self, square: Square) -> bool {
        let kings = [false, self.rules.properties().has_kings];
        let pieces = Side::BOTH.map(|side| kings.map(|king| Some(Piece { side, king })));
        // Where pieces are placed, few changes to one square give a possible position, and a square
        // may matter only now and then. Any change of value shows that it is read, so all are tried.
        let tries_all = self.rules.properties().places_pieces();
        let step = if tries_all { 1 } else { self.samples.len() / TRIALS_PER_SQUARE + 1 };
        let mut comparisons = 0;
        for index in (0..self.samples.len()).step_by(step) {
            let (mut position, ply) = self.samples[index];
            let side = Side::BOTH[index / 2 % 2];
            let values = [None].iter().chain(pieces.as_flattened()).filter_map(|&piece| {
                position.put(square, piece);
                if tries_all {
                    self.value_of_any((position, ply), side)
                } else {
                    self.value((position, ply), side)
                }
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

fn differ(one: f64, other: f64) -> bool {
    (one - other).abs() > ROUNDING * one.abs().max(1.0)
}

/// The middle one of the sizes of some changes.
fn median_size(changes: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut sizes: Vec<f64> = changes.into_iter().map(f64::abs).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).copied()
}
