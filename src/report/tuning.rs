//! What `ablate` and `tune` found, as figures and charts.

use anyhow::Result;

use super::Summary;
use super::chart::{self, Caption, Figure, Panel};
use crate::experiment::record::{CHARTS_FOLDER, Pairing};
use crate::stats::Estimate;
use crate::tuning::{Progress, Tunables};

impl Summary {
    /// In a gauntlet against copies that each lack a term: what each is worth, the best first.
    pub fn terms(&self) -> Vec<(String, Estimate)> {
        let ([variant], Pairing::Gauntlet) = (&self.variants[..], self.manifest.pairing) else {
            return Vec::new();
        };
        let players = &self.manifest.variants[variant.index].players;
        let worth = |player: usize| {
            let term = players[player].keys.without.as_ref()?;
            let elo = variant.between(0, player)?.pairs.elo();
            (players[player].who == players[0].who).then(|| (term.to_owned(), elo))
        };
        let mut terms: Vec<_> = (1..players.len()).filter_map(worth).collect();
        terms.sort_by(|(_, a), (_, b)| b.value.total_cmp(&a.value));
        terms
    }
}

pub(super) fn terms_chart(summary: &Summary) -> Option<Figure> {
    let caption = Caption {
        title: format!("What each term of {} is worth", summary.name(0)),
        subtitle: format!(
            "{}. The script played itself with one term switched off. Error bars are 95% intervals.",
            summary.scope()
        ),
    };
    let terms = summary.terms();
    (!terms.is_empty()).then(|| chart::elo_bars(&caption, "Elo gained by having the term", terms))
}

/// Adds `parameters` to the charts of the match that checked a tuning run.
pub fn chart_parameters(summary: &Summary, tunables: &Tunables, progress: &Progress) -> Result<()> {
    let caption = Caption {
        title: "Each parameter's path".into(),
        subtitle: "Small moves are SPSA's; a jump is a regression that won its match.".into(),
    };
    let track = |place: usize| {
        progress.path.iter().map(move |(games, values)| (*games as f64, values[place]))
    };
    let panels: Vec<_> = (tunables.all().iter().enumerate())
        .map(|(place, tunable)| Panel {
            heading: tunable.name.clone(),
            data: track(place).collect(),
        })
        .collect();
    chart::tracks(&caption, "Games played", &panels)
        .save(&summary.folder.join(CHARTS_FOLDER), "parameters")
}
