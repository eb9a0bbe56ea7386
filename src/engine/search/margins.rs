//! How far a script's value must lie from the window before a search trusts it.
//!
//! Scripts have scales of their own, so margins are counted in pieces, and each search measures
//! what a piece is worth. The numbers were chosen by matches.

use super::Score;

/// The nodes that a search spends measuring, before it relies on a margin.
pub const MEASURING_NODES: u64 = 4_000;
/// The fewest positions that measure a piece's value.
const FEWEST_SAMPLES: u32 = 20;

/// ProbCut's margin for each ply, in pieces, and the least depth at which it is used.
const PROBCUT: f64 = 0.05;
const PROBCUT_FROM: u32 = 3;
/// The same for reverse futility pruning, and the greatest depth.
const REVERSE_FUTILITY: f64 = 0.1;
const REVERSE_FUTILITY_UP_TO: u32 = 3;
/// What a plain step is taken to gain at most, in pieces.
const FUTILITY: f64 = 0.08;

/// Measures a piece's value to a script, by how far the values of positions in which pieces have
/// been won or lost lie from the root's.
#[derive(Default)]
pub struct PieceValueMeter {
    /// The root's value at the last depth that was finished.
    root_value: Option<f64>,
    total: f64,
    samples: u32,
}

impl PieceValueMeter {
    pub fn set_root(&mut self, score: Score) {
        self.root_value = score.value();
    }

    /// Takes the score, for the root's side, of a position `pieces` better or worse than the root.
    #[inline(always)]
    pub fn add(&mut self, score: Score, pieces: u32) {
        if let Some((root_value, value)) = self.root_value.zip(score.value())
            && let Some(samples) = self.samples.checked_add(1)
        {
            self.total += (value - root_value).abs() / f64::from(pieces);
            self.samples = samples;
        }
    }

    /// The margins for a search that has entered so many nodes, if it has measured enough.
    pub fn margins(&self, nodes: u64) -> Option<Margins> {
        (nodes >= MEASURING_NODES && self.samples >= FEWEST_SAMPLES && self.total > 0.0)
            .then(|| Margins { piece: self.total / f64::from(self.samples) })
    }
}

#[derive(Clone, Copy)]
pub struct Margins {
    piece: f64,
}

impl Margins {
    /// A score so far above `beta` that a search of `depth` is unlikely to fall back below `beta`.
    #[inline(always)]
    pub fn well_above(self, beta: Score, depth: u32) -> Option<Score> {
        self.add(beta, PROBCUT * f64::from(depth + 1)).filter(|_| depth >= PROBCUT_FROM)
    }

    /// The least that a shallow search is likely to find, where the script gives `score`.
    #[inline(always)]
    pub fn floor(self, score: Score, depth: u32) -> Option<Score> {
        self.add(score, -REVERSE_FUTILITY * f64::from(depth))
            .filter(|_| depth <= REVERSE_FUTILITY_UP_TO)
    }

    /// The most that a plain step is likely to lead to, where the script gives `score`.
    #[inline(always)]
    pub fn ceiling(self, score: Score) -> Option<Score> {
        self.add(score, FUTILITY)
    }

    /// Nothing for a decided game.
    #[inline(always)]
    fn add(self, score: Score, pieces: f64) -> Option<Score> {
        Some(Score::from_value(score.value()? + pieces * self.piece))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measured(piece: f64, samples: u32) -> PieceValueMeter {
        let mut meter = PieceValueMeter::default();
        meter.set_root(Score::from_value(7.0));
        for sample in 0..samples {
            let (pieces, sign) = if sample % 2 == 0 { (1, 1.0) } else { (2, -1.0) };
            meter.add(Score::from_value(7.0 + sign * f64::from(pieces) * piece), pieces);
        }
        meter
    }

    #[test]
    fn a_margin_is_the_same_share_of_a_piece_on_any_scale() {
        for piece in [0.5, 100.0] {
            let margins = measured(piece, FEWEST_SAMPLES).margins(MEASURING_NODES).unwrap();
            for (bound, share) in [
                (margins.well_above(Score::DRAW, 4), 0.25),
                (margins.floor(Score::DRAW, 2), -0.2),
                (margins.ceiling(Score::DRAW), 0.08),
            ] {
                let bound = bound.and_then(Score::value).unwrap();
                assert!((bound / piece - share).abs() < 1e-12, "{bound}");
            }
            assert_eq!(margins.well_above(Score::DRAW, PROBCUT_FROM - 1), None);
            assert_eq!(margins.floor(Score::DRAW, REVERSE_FUTILITY_UP_TO + 1), None);
            assert_eq!(margins.well_above(Score::winning_in(9), 4), None);
        }
    }

    #[test]
    fn there_is_no_margin_without_a_measure() {
        assert!(measured(1.0, FEWEST_SAMPLES).margins(MEASURING_NODES - 1).is_none());
        assert!(measured(1.0, FEWEST_SAMPLES - 1).margins(MEASURING_NODES).is_none());
        assert!(measured(0.0, FEWEST_SAMPLES).margins(MEASURING_NODES).is_none());
    }
}
