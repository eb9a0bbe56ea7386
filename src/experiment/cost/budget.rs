//! Which measurement comes next, and whether there is room for it.
//!
//! The cheapest always comes next, so what the budget leaves out is the dearest. Work is counted in
//! nodes, which are the same on every machine.

use std::time::Duration;

use plylab_play::Entrant;

use crate::record::{CostBudget, CostRecord, CostSeries, Measurement, Shortfall};

/// About half of what one core of a laptop searches in a second, with a simple script.
const NODES_A_SECOND: f64 = 6e6;
/// The clock allows this long at least, so that it hardly ever decides.
const LEAST_TIME: Duration = Duration::from_secs(20);

impl CostBudget {
    /// The nodes that take about `usual`. The clock ends the work after `most`, or by default after
    /// twice as long as usual.
    pub fn new(usual: Duration, most: Option<Duration>) -> Self {
        Self {
            nodes: (usual.as_secs_f64() * NODES_A_SECOND).round() as u64,
            time: most.unwrap_or(LEAST_TIME.max(2 * usual)),
        }
    }
}

impl CostRecord {
    /// The place of the series to take further. Those of scripts come first.
    pub(super) fn next_series(&self) -> Option<usize> {
        let unfinished = self.series.iter().enumerate().filter(|(_, it)| !it.is_finished());
        let order = |series: &CostSeries| (!series.method.is_script(), self.expected_nodes(series));
        unfinished.min_by_key(|&(_, series)| order(series)).map(|(place, _)| place)
    }

    /// Why the next depth of a series is not to be begun, if so.
    pub(super) fn obstacle(&self, series: &CostSeries, time_left: Duration) -> Option<Shortfall> {
        let last = series.measured.last()?;
        let spent = self.of_scripts().filter_map(|it| it.nodes).fold(0, u64::saturating_add);
        if spent.saturating_add(self.expected_nodes(series)) > self.budget.nodes {
            return Some(Shortfall::Nodes);
        }
        let expected_seconds = last.time().as_secs_f64() * self.growth(series);
        (expected_seconds > time_left.as_secs_f64()).then_some(Shortfall::Time)
    }

    /// What the scripts have left, all together.
    pub(super) fn time_left(&self) -> Duration {
        self.budget.time.saturating_sub(self.of_scripts().map(|it| it.time()).sum())
    }

    /// A bot or `mcts` has the whole time to itself, on top of any that it is told to think for.
    pub(super) fn time_for(&self, entrant: &Entrant) -> Duration {
        let thinking = entrant.config().search.limits.time.unwrap_or_default();
        self.budget.time.saturating_add(thinking * self.positions.len() as u32)
    }

    fn of_scripts(&self) -> impl Iterator<Item = &Measurement> {
        self.series.iter().filter(|it| it.method.is_script()).flat_map(|it| &it.measured)
    }

    fn expected_nodes(&self, series: &CostSeries) -> u64 {
        (self.nodes_at(series, series.measured.len()) * self.growth(series)) as u64
    }

    /// By how much the next ply is expected to multiply the work. Alpha-beta grows by turns quickly
    /// and slowly, so the best guide is the ply before last.
    fn growth(&self, series: &CostSeries) -> f64 {
        match series.measured.len() {
            0 => 1.0,
            depth => {
                let guide = (depth - 1).max(1);
                self.nodes_at(series, guide) / self.nodes_at(series, guide - 1)
            }
        }
    }

    /// At depth 0, a search enters only its root.
    fn nodes_at(&self, series: &CostSeries, depth: usize) -> f64 {
        let measured = depth.checked_sub(1).and_then(|place| series.measured[place].nodes);
        measured.unwrap_or_default().max(self.positions.len() as u64) as f64
    }
}

#[cfg(test)]
mod tests {
    use plylab_engine::search::Algorithm;

    use super::*;
    use crate::record::{CostPosition, SearchMethod};

    /// One position, and a series for each list of nodes. A node takes a microsecond.
    fn record(budget: u64, nodes: &[&[u64]]) -> CostRecord {
        let step = |(depth, &nodes): (u32, &u64)| Measurement {
            depth: Some(depth),
            nodes: Some(nodes),
            nanoseconds: 1_000 * nodes,
            ..Measurement::default()
        };
        let series = |nodes: &&[u64]| CostSeries {
            measured: (1..).zip(*nodes).map(step).collect(),
            ..CostSeries::new(0, SearchMethod::Script(Algorithm::AlphaBeta), vec![9])
        };
        CostRecord {
            budget: CostBudget { nodes: budget, time: LEAST_TIME },
            positions: vec![CostPosition { moves: String::new(), fen: String::new() }],
            mean_moves: 0.0,
            series: nodes.iter().map(series).collect(),
        }
    }

    #[test]
    fn the_cheapest_comes_next_as_the_ply_before_last_foretells() {
        let record = record(0, &[&[10, 100], &[10, 20, 200], &[10, 30]]);
        let expected = record.series.iter().map(|series| record.expected_nodes(series));
        assert_eq!(Vec::from_iter(expected), [1_000, 400, 300]);
        assert_eq!(record.next_series(), Some(2));
    }

    #[test]
    fn nodes_decide_before_the_clock_does() {
        let obstacle = |budget, micros_left| {
            let record = record(budget, &[&[10, 100]]);
            record.obstacle(&record.series[0], Duration::from_micros(micros_left))
        };
        assert_eq!(obstacle(1_110, 1_001), None);
        assert_eq!(obstacle(1_110, 999), Some(Shortfall::Time));
        assert_eq!(obstacle(1_109, 999), Some(Shortfall::Nodes));
    }
}
