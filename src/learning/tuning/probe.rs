//! Finds out whether new numbers make a script's calls fail.
//!
//! Games cannot be relied on to show that, since under `on_error=example` a failing call loses no
//! game. So each version is called directly, on positions from random games.

use plylab_engine::board::{Position, Side};
use plylab_play::Entrant;
use plylab_script::Heuristic;
use rayon::prelude::*;

use super::tunables::Tunables;
use crate::pipeline::LoadText;

pub struct FailureProbe<'a> {
    load: LoadText<'a>,
    /// Positions, with their plies, on which the original script does not fail.
    positions: Vec<(Position, u32)>,
}

impl<'a> FailureProbe<'a> {
    pub fn new(original: &Heuristic, positions: &[(Position, u32)], load: LoadText<'a>) -> Self {
        let mut fails = failure_test(original);
        Self { load, positions: positions.iter().copied().filter(|it| !fails(it)).collect() }
    }

    /// The player of a version, unless it does not load, or fails where the original does not.
    pub fn player(&self, text: &str) -> Option<Entrant> {
        let player = (self.load)(text).ok()?;
        let fails = self.positions.iter().any(failure_test(&player.searcher()?.heuristic));
        (!fails).then_some(player)
    }

    /// For each tunable, whether nudging it alone makes calls fail, as nudging a loop bound, an
    /// index or a size does.
    pub fn fragile(&self, tunables: &Tunables) -> Vec<bool> {
        let starts = tunables.starts();
        let is_fragile = |place: usize| {
            let (tunable, start) = (&tunables.all()[place], starts[place]);
            let far = tunable.nudge(start);
            let near = if tunable.is_whole() { &[1.0, -1.0][..] } else { &[] };
            [far, -far].iter().chain(near).any(|nudge| {
                let mut values = starts.clone();
                values[place] += nudge;
                self.player(&tunables.write(&values)).is_none()
            })
        };
        (0..starts.len()).into_par_iter().map(is_fragile).collect()
    }

    /// The `wanted` values and their player. A number whose change makes calls fail keeps its
    /// value in `working`. Nothing if even those values fail.
    pub fn repair(
        &self,
        tunables: &Tunables,
        working: &[f64],
        wanted: &[f64],
    ) -> Option<(Vec<f64>, Entrant)> {
        let (mut values, mut player) = (working.to_vec(), None);
        // All the changes are tried at once, and any range of them that fails is halved.
        let mut ranges = Vec::from_iter(Some(0..wanted.len()));
        while let Some(range) = ranges.pop() {
            let mut trial = values.clone();
            trial[range.clone()].copy_from_slice(&wanted[range.clone()]);
            if let Some(passed) = self.player(&tunables.write(&trial)) {
                (values, player) = (trial, Some(passed));
            } else if range.len() > 1 {
                let middle = range.start.midpoint(range.end);
                ranges.extend([middle..range.end, range.start..middle]);
            }
        }
        let player = player.or_else(|| self.player(&tunables.write(&values)))?;
        Some((values, player))
    }
}

/// Says whether a script fails on a position: in its value for either side, or in rating a move.
fn failure_test(heuristic: &Heuristic) -> impl FnMut(&(Position, u32)) -> bool + use<> {
    let rules = *heuristic.rules();
    let mut evaluators = Side::BOTH.map(|side| heuristic.evaluator(side));
    move |(position, ply)| {
        evaluators.iter_mut().any(|evaluator| {
            let moves = if evaluator.rates_moves() { rules.moves(position) } else { Vec::new() };
            evaluator.evaluate(position, *ply).is_err()
                || evaluator.take_fallbacks() > 0
                || moves.iter().any(|it| evaluator.rate_move(position, *ply, it.step()).is_err())
        })
    }
}
