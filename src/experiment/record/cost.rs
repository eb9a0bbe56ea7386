//! What `cost` was asked to measure, and how far it has got.

use std::time::Duration;

use anyhow::{Result, ensure};
use plylab_common::limits;
use plylab_engine::search::Algorithm;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CostRecord {
    pub budget: CostBudget,
    /// Every measurement is over all of these.
    pub positions: Vec<CostPosition>,
    /// The mean number of legal moves, in those positions and the few plies after them.
    pub mean_moves: f64,
    pub series: Vec<CostSeries>,
}

/// How much the scripts may search, all together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CostBudget {
    /// This decides which depths are kept, in the same way on every machine.
    pub nodes: u64,
    /// This guards against a script that is far slower than usual.
    pub time: Duration,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CostPosition {
    /// The moves that lead to it from the start, separated by spaces.
    pub moves: String,
    pub fen: String,
}

/// One player's searches by one method: a line on the charts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CostSeries {
    pub player: usize,
    pub method: SearchMethod,
    /// The depths that were asked for, in rising order. Only a script has any.
    pub depths: Vec<u32>,
    /// A script is measured at every depth from 1, since each foretells the work of the next.
    pub measured: Vec<Measurement>,
    /// Why it ended early, if it did.
    pub shortfall: Option<Shortfall>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SearchMethod {
    /// A script's search to fixed depths.
    Script(Algorithm),
    Mcts,
    /// A program's own search, of which only the time is sure to be known.
    Bot,
}

/// The totals of one search, or of one search of each position. What is not known is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    /// A bot has one if it reported the same depth in every position.
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub evals: Option<u64>,
    pub cutoffs: Option<u64>,
    /// The evaluations that failed, and that the example heuristic answered.
    pub fallbacks: u64,
    pub nanoseconds: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shortfall {
    /// The next depth was expected to need more nodes than were left.
    Nodes,
    /// It needed more time than was left.
    Time,
    /// The player failed, with this error.
    Failure(String),
}

impl CostRecord {
    pub fn is_finished(&self) -> bool {
        self.series.iter().all(CostSeries::is_finished)
    }

    /// Whether the two ask for the same measurements, however far each has got.
    pub fn asks_alike(&self, other: &Self) -> bool {
        (self.budget, &self.positions) == (other.budget, &other.positions)
            && self
                .series
                .iter()
                .map(CostSeries::task)
                .eq(other.series.iter().map(CostSeries::task))
    }

    /// Upholds what readers rely on.
    pub(super) fn check(&self, players: usize) -> Result<()> {
        let positions = self.positions.len() as u64;
        ensure!(
            (1..=limits::COST_POSITIONS.into()).contains(&positions),
            "its positions are amiss"
        );
        let is_depth = |depth: &u32| (1..=limits::COST_DEPTH).contains(depth);
        for CostSeries { player, depths, measured, .. } in &self.series {
            let is_sound = *player < players
                && depths.is_sorted()
                && depths.iter().chain(measured.iter().flat_map(|it| &it.depth)).all(is_depth);
            ensure!(is_sound, "its measurements are amiss");
        }
        Ok(())
    }
}

impl CostSeries {
    pub fn new(player: usize, method: SearchMethod, depths: Vec<u32>) -> Self {
        Self { player, method, depths, measured: Vec::new(), shortfall: None }
    }

    fn task(&self) -> (usize, SearchMethod, &[u32]) {
        (self.player, self.method, &self.depths)
    }

    /// How many measurements it has still to make.
    pub fn steps_left(&self) -> usize {
        let steps = self.depths.last().map_or(1, |&deepest| deepest as usize);
        if self.shortfall.is_some() { 0 } else { steps.saturating_sub(self.measured.len()) }
    }

    pub fn is_finished(&self) -> bool {
        self.steps_left() == 0
    }

    /// The measurements that were asked for.
    pub fn wanted(&self) -> impl Iterator<Item = &Measurement> {
        let is_listed = |it: &Measurement| it.depth.is_some_and(|it| self.depths.contains(&it));
        self.measured.iter().filter(move |it| self.depths.is_empty() || is_listed(it))
    }

    /// The depths that were asked for, and that it has not reached.
    pub fn missing_depths(&self) -> &[u32] {
        &self.depths[self.depths.partition_point(|&depth| depth as usize <= self.measured.len())..]
    }
}

impl SearchMethod {
    /// As the column `algorithm` has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Script(algorithm) => algorithm.name(),
            Self::Mcts => "mcts",
            Self::Bot => "bot",
        }
    }

    pub fn is_script(self) -> bool {
        matches!(self, Self::Script(_))
    }
}

impl Measurement {
    /// Both together. A count that either lacks is unknown, so that no mean is over fewer positions.
    pub fn plus(self, other: Self) -> Self {
        let sum = |a: Option<u64>, b: Option<u64>| Some(a?.saturating_add(b?));
        Self {
            depth: self.depth.filter(|_| self.depth == other.depth),
            nodes: sum(self.nodes, other.nodes),
            evals: sum(self.evals, other.evals),
            cutoffs: sum(self.cutoffs, other.cutoffs),
            fallbacks: self.fallbacks + other.fallbacks,
            nanoseconds: self.nanoseconds + other.nanoseconds,
        }
    }

    pub fn time(self) -> Duration {
        Duration::from_nanos(self.nanoseconds)
    }
}
