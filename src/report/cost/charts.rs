//! Nodes, time and the effective branching factor, each against depth.

use plylab_common::text::grouped;
use plylab_engine::search::Algorithm;
use plylab_experiment::record::SearchMethod;

use super::rows::{CostRow, Costs, in_words};
use crate::chart::{Caption, Chart, Curve, Growth, Guide, Panel, Scale};

const LEVELS: &str = "A player with no fixed depth is a level line in its own colour.";

/// One of the three charts.
struct Quantity {
    title: &'static str,
    y_title: &'static str,
    scale: Scale,
    value: fn(&CostRow) -> Option<f64>,
    /// How to read it.
    explanation: &'static str,
    guides: Vec<Guide>,
    /// What the guides are.
    theory: String,
}

/// A chart that would have nothing on it is left out.
pub fn all(costs: &Costs) -> Vec<(&'static str, Chart)> {
    let b = costs.record.mean_moves;
    let nodes = Quantity {
        title: "Nodes by depth",
        y_title: "Nodes",
        scale: Scale::Log(count_label),
        value: |row| row.nodes,
        explanation: "The scale is logarithmic.",
        guides: vec![
            Guide { label: "b^d", at_zero: 1.0, base: b },
            Guide { label: "b^(d/2)", at_zero: 1.0, base: b.sqrt() },
        ],
        theory: format!(
            "With b = {b:.1} moves in a position, minimax should grow as b^d, and alpha-beta at \
             best as b^(d/2)."
        ),
    };
    let time = Quantity {
        title: "Time by depth",
        y_title: "Time",
        scale: Scale::Log(time_label),
        value: |row| Some(row.ms),
        explanation: "The scale is logarithmic. Times are for one thread of one machine.",
        guides: Vec::new(),
        theory: String::new(),
    };
    let branching = Quantity {
        title: "Effective branching factor",
        y_title: "Factor",
        scale: Scale::Linear,
        value: CostRow::branching,
        explanation: "The factor is the b* for which 1 + b* + … + b*^d equals the nodes at depth d.",
        guides: vec![
            Guide { label: "b", at_zero: b, base: 1.0 },
            Guide { label: "√b", at_zero: b.sqrt(), base: 1.0 },
        ],
        theory: format!(
            "With b = {b:.1} moves in a position, minimax should be near b, and alpha-beta at \
             best tend to √b."
        ),
    };
    let named = [("nodes", nodes), ("time", time), ("branching", branching)].into_iter();
    named.filter_map(|(name, quantity)| Some((name, quantity.chart(costs)?))).collect()
}

impl Quantity {
    fn chart(self, costs: &Costs) -> Option<Chart> {
        let is_drawn = |row: &&CostRow| (self.value)(row).is_some_and(|value| value > 0.0);
        let rows: Vec<_> = costs.rows.iter().filter(is_drawn).collect();
        let (legend, panels) = self.panels(costs, &rows);
        let mut subtitle = vec![costs.method.as_str(), self.explanation];
        // The theory says nothing of a game that is all but over.
        let has_theory = !self.guides.is_empty()
            && costs.record.mean_moves > 1.0
            && rows.iter().any(|row| row.depth.is_some());
        subtitle.extend(has_theory.then_some(self.theory.as_str()));
        subtitle.extend(rows.iter().any(|row| row.depth.is_none()).then_some(LEVELS));
        let title = match costs.scripts()[..] {
            [only] => format!("{}: {}", self.title, costs.names[only]),
            _ => self.title.into(),
        };
        let caption = Caption { title, subtitle: subtitle.join(" ") };
        let guides = if has_theory { self.guides } else { Vec::new() };
        let growth = Growth { y_title: self.y_title, scale: self.scale, legend, guides };
        (!rows.is_empty()).then(|| growth.chart(&caption, &panels))
    }

    /// One script has a line for each algorithm. Several have a plot for each algorithm, with a line
    /// for each player. Bots and `mcts` are on every plot.
    fn panels(&self, costs: &Costs, rows: &[&CostRow]) -> (Vec<String>, Vec<Panel<Vec<Curve>>>) {
        let is_split = costs.scripts().len() > 1;
        let mut plots = Vec::new();
        for row in rows.iter().filter(|_| is_split) {
            if let SearchMethod::Script(algorithm) = row.method
                && !plots.contains(&Some(algorithm))
            {
                plots.push(Some(algorithm));
            }
        }
        if plots.is_empty() {
            plots.push(None);
        }
        let name_of = |row: &CostRow| match is_split {
            true => costs.names[row.player].clone(),
            false => costs.title(row.player, row.method),
        };
        let mut legend: Vec<_> = rows.iter().map(|row| name_of(row)).collect();
        legend.dedup();
        let curve = |series: &[&CostRow]| Curve {
            name: legend.iter().position(|name| *name == name_of(series[0])).unwrap_or_default(),
            values: series.iter().filter_map(|row| Some((row.depth, (self.value)(row)?))).collect(),
        };
        let panel = |only: Option<Algorithm>| {
            let belongs = |method: SearchMethod| {
                !method.is_script() || only.is_none_or(|it| method == SearchMethod::Script(it))
            };
            let series = rows.chunk_by(|a, b| (a.player, a.method) == (b.player, b.method));
            let data = series.filter(|series| belongs(series[0].method)).map(&curve).collect();
            Panel { heading: only.map(in_words).unwrap_or_default().into(), data }
        };
        let panels = plots.into_iter().map(panel).collect();
        (legend, panels)
    }
}

fn count_label(count: f64) -> String {
    if count < 0.5 { format!("{count:.0e}") } else { grouped(count.round() as u64) }
}

fn time_label(ms: f64) -> String {
    let units = [("s", 1e3), ("ms", 1.0), ("µs", 1e-3)];
    let (unit, size) = units.into_iter().find(|unit| ms > unit.1 / 2.0).unwrap_or(("ns", 1e-6));
    format!("{} {unit}", count_label(ms / size))
}
