//! The measurements as means for one search.

use plylab_common::text::{counted, grouped};
use plylab_engine::search::Algorithm;
use plylab_experiment::record::{CostRecord, CostSeries, Manifest, Measurement, SearchMethod};

use crate::answer::AnswerTable;
use crate::format::duration;
use crate::labels::Labels;

/// Halving an interval this often leaves no doubt in any digit that is shown.
const BISECTIONS: usize = 100;

pub struct Costs {
    pub record: CostRecord,
    /// By player, then by method, then by depth.
    pub rows: Vec<CostRow>,
    /// The players' names, cut short.
    pub names: Vec<String>,
    /// The sample and the method, in a sentence or two.
    pub method: String,
}

/// A row of `cost.csv`.
#[derive(Clone, Copy, PartialEq)]
pub struct CostRow {
    pub player: usize,
    pub method: SearchMethod,
    pub depth: Option<u32>,
    pub nodes: Option<f64>,
    pub evals: Option<f64>,
    pub cutoffs: Option<f64>,
    pub ms: f64,
}

impl Costs {
    pub fn new(manifest: &Manifest, record: &CostRecord) -> Self {
        let mean = |total: u64| total as f64 / record.positions.len() as f64;
        let row = |series: &CostSeries, totals: &Measurement| CostRow {
            player: series.player,
            method: series.method,
            depth: totals.depth,
            nodes: totals.nodes.map(mean),
            evals: totals.evals.map(mean),
            cutoffs: totals.cutoffs.map(mean),
            ms: mean(totals.nanoseconds) / 1e6,
        };
        let mut rows = Vec::new();
        for series in &record.series {
            rows.extend(series.wanted().map(|totals| row(series, totals)));
        }
        let (names, method) = (Labels::new(manifest).players, method(manifest, record));
        Self { record: record.clone(), rows, names, method }
    }

    pub fn of(&self, player: usize, method: SearchMethod) -> impl Iterator<Item = &CostRow> {
        self.rows.iter().filter(move |row| (row.player, row.method) == (player, method))
    }

    /// The players that are scripts, and that have a row.
    pub fn scripts(&self) -> Vec<usize> {
        let rows = self.rows.iter().filter(|row| row.method.is_script());
        let mut players: Vec<_> = rows.map(|row| row.player).collect();
        players.dedup();
        players
    }

    /// Such as "alpha-beta". It names the player too if that is needed to tell which is meant.
    pub fn title(&self, player: usize, method: SearchMethod) -> String {
        let mut scripts = self.record.series.iter().filter(|series| series.method.is_script());
        match method {
            SearchMethod::Script(algorithm) if scripts.all(|series| series.player == player) => {
                in_words(algorithm).into()
            }
            SearchMethod::Script(algorithm) => {
                format!("{} with {}", self.names[player], in_words(algorithm))
            }
            SearchMethod::Mcts | SearchMethod::Bot => self.names[player].clone(),
        }
    }

    pub fn table(&self) -> AnswerTable {
        let cells = |row: &CostRow| {
            let mut cells = vec![self.names[row.player].clone(), row.method.name().into()];
            cells.push(row.depth.map(|depth| depth.to_string()).unwrap_or_default());
            let counts = [row.nodes, row.evals, row.cutoffs];
            cells.extend(counts.map(|count| count.map(whole).unwrap_or_default()));
            cells.push(duration(row.ms));
            cells.push(row.branching().map(|factor| format!("{factor:.2}")).unwrap_or_default());
            cells
        };
        AnswerTable {
            header: &[
                "player",
                "algorithm",
                "depth",
                "nodes",
                "evals",
                "cutoffs",
                "time",
                "branching",
            ],
            rows: self.rows.iter().map(cells).collect(),
        }
    }
}

impl CostRow {
    /// The effective branching factor: the b* for which 1 + b* + … + b*^depth is the nodes.
    pub fn branching(&self) -> Option<f64> {
        let (depth, nodes) = (self.depth?, self.nodes.filter(|&nodes| nodes > 1.0)?);
        let tree_size = |factor: f64| (0..depth).fold(1.0, |below, _| 1.0 + factor * below);
        let (mut low, mut high) = (0.0, nodes);
        for _ in 0..BISECTIONS {
            let middle = f64::midpoint(low, high);
            if tree_size(middle) < nodes { low = middle } else { high = middle }
        }
        Some(high)
    }
}

pub fn in_words(algorithm: Algorithm) -> &'static str {
    match algorithm {
        Algorithm::AlphaBeta => "alpha-beta",
        other => other.name(),
    }
}

/// A mean count, to the nearest whole number.
pub fn whole(mean: f64) -> String {
    grouped(mean.round() as u64)
}

fn method(manifest: &Manifest, record: &CostRecord) -> String {
    let (variant, seed) = (&manifest.variants[0], manifest.seed);
    let (rules, fen) = (variant.rules, variant.openings.fen.as_deref());
    let mut text = match record.positions.len() as u64 {
        1 => format!("Each figure is for one search of {}, in {rules}", fen.unwrap_or("the start")),
        positions => format!(
            "Each figure is the mean for one search, over the same {} from all stages of games of \
             {rules}{}",
            counted(positions, "position"),
            fen.map(|fen| format!(" that begin at {fen}")).unwrap_or_default()
        ),
    };
    text += &format!("; the seed is {seed}.");
    let scripts = variant.players.iter().filter(|player| player.script.is_some());
    let is_on: Vec<_> = scripts.map(|player| player.keys.quiescence == Some(true)).collect();
    match (is_on.contains(&true), is_on.contains(&false)) {
        (false, false) => text,
        (false, true) => text + " Quiescence is off.",
        (true, false) => text + " Quiescence is on.",
        (true, true) => text + " Quiescence is on for some players.",
    }
}

#[test]
fn a_uniform_tree_has_its_own_branching_factor() {
    let branching = |depth, nodes| {
        let (method, nodes) = (SearchMethod::Bot, Some(nodes));
        let row = CostRow { player: 0, method, depth, nodes, evals: None, cutoffs: None, ms: 0.0 };
        row.branching().map(|factor| format!("{factor:.6}"))
    };
    assert_eq!(branching(Some(2), 1.0 + 7.0 + 49.0).unwrap(), "7.000000");
    assert_eq!(branching(Some(100), 2_f64.powi(40)).unwrap()[..4], *"1.30");
    assert_eq!(branching(Some(5), 6.0).unwrap(), "1.000000");
    assert_eq!((branching(None, 57.0), branching(Some(2), 0.0)), (None, None));
}
