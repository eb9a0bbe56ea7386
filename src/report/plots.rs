//! Which charts a run gets, and what goes into each.

use plylab_common::limits;
use plylab_common::text::grouped;
use plylab_experiment::record::PairingSystem;
use plylab_experiment::stats::Estimate;

use super::chart::{self, Caption, Chart, Matrix, Panel, Series};
use super::grades;
use super::standings::Standing;
use super::summary::{Summary, VariantSummary};

/// Each chart with the name of its files.
pub fn all(summary: &Summary) -> Vec<(&'static str, Chart)> {
    if summary.manifest.grading().is_some() {
        let method = format!("{}: {}", summary.manifest.title, summary.method());
        return summary.marks.iter().flat_map(|it| grades::charts::all(it, &method)).collect();
    }
    let method = match summary.manifest.title.as_str() {
        // The command's name is no title, and would be pasted into a report with the caption.
        "match" => summary.method(),
        title => format!("{title}: {}", summary.method()),
    };
    let against = summary.gauntlet_ranking();
    let caption = |title: &str, reading: &str| Caption {
        title: title.into(),
        subtitle: format!("{method}{against} {reading}"),
    };
    let players = summary.labels.players.len();
    let is_crowded = players > limits::CHART_PLAYERS;
    let of_the_best = |title: &str, reading: &str| {
        let (shown, all) = (limits::CHART_PLAYERS, grouped(players as u64));
        let rest = format!("Only the first {shown} of {all} players are shown. ");
        caption(title, &(if is_crowded { rest } else { String::new() } + reading))
    };
    let scores = rows(summary, |standing| standing.score);
    let counts =
        rows(summary, |Standing { results, .. }| [results.wins, results.draws, results.losses]);
    let error_bars = "A draw counts as half a win. Error bars are 95% intervals.";
    let cells = "Each cell is the win rate, in percent, of its row against its column. \
                 A draw counts as half a win.";
    let mut charts = Vec::new();
    if let Some(axis) = longest_axis(summary) {
        let title = format!("Win rate by {}", summary.labels.sweep[axis].key);
        let score = |variant: &VariantSummary, player| {
            let standing = variant.standings.iter().find(|standing| standing.player == player)?;
            (standing.results.games() > 0).then_some(standing.score)
        };
        let reading = unswept(summary, &summary.labels.sweep[axis].key) + error_bars;
        charts.push(("sweep", sweep(summary, axis, &caption(&title, &reading), score)));
    }
    if let ([variant], true) = (&summary.variants[..], is_crowded) {
        let caption = caption("Players by win rate", "A draw counts as half a win.");
        charts.push(("spread", chart::stacks(&caption, "Players", &[], spread(variant))));
    }
    charts.extend([
        (
            "win-rates",
            chart::win_rates(
                &of_the_best("Win rate", error_bars),
                "Win rate (a draw counts as half a win)",
                &scores,
            ),
        ),
        ("outcomes", chart::outcomes(&of_the_best("Wins, draws and losses", ""), &counts)),
    ]);
    // The best of a large gauntlet never met each other.
    if !is_crowded || summary.manifest.pairing == PairingSystem::RoundRobin {
        let matrices = panels(summary, |variant| matrix(summary, variant));
        charts.push((
            "head-to-head",
            chart::head_to_head(&of_the_best("Head to head", cells), &matrices),
        ));
    }
    charts
}

/// Says whose `key` is swept, if some player keeps a value of its own. A space follows.
fn unswept(summary: &Summary, key: &str) -> String {
    let variants = &summary.manifest.variants;
    let own_value = |player: usize| {
        let mut values = variants.iter().map(|variant| variant.players[player].keys.get(key));
        values.next()?.filter(|first| values.all(|value| value.as_ref() == Some(first)))
    };
    let all = 0..summary.labels.players.len();
    let keepers: Vec<_> = all.clone().filter_map(|it| Some((it, own_value(it)?))).collect();
    match &keepers[..] {
        _ if keepers.is_empty() || keepers.len() == all.len() => String::new(),
        [(player, value)] => {
            format!("Along the axis, {} keeps {key} {value}. ", summary.label(*player))
        }
        _ => format!("Along the axis, {} players each keep one {key}. ", keepers.len()),
    }
}

/// Some other share of games won: along the sweep if there is one, or else as bars.
pub fn shares(
    summary: &Summary,
    caption: &Caption,
    share: impl Fn(&VariantSummary, usize) -> Option<Estimate>,
) -> Chart {
    if let Some(axis) = longest_axis(summary) {
        return sweep(summary, axis, caption, share);
    }
    let bars = |variant: &VariantSummary| {
        let bar = |&Standing { player, .. }| {
            Some((summary.label(player).into(), share(variant, player)?))
        };
        variant.standings.iter().filter_map(bar).collect()
    };
    chart::win_rates(caption, "Share won", &panels(summary, bars))
}

fn panels<T>(summary: &Summary, data: impl Fn(&VariantSummary) -> T) -> Vec<Panel<T>> {
    let panel = |variant: &VariantSummary| Panel {
        heading: summary.labels.variant(variant.index),
        data: data(variant),
    };
    summary.variants.iter().map(panel).collect()
}

/// The players that a chart has room for.
fn charted(variant: &VariantSummary) -> impl Iterator<Item = &Standing> {
    variant.standings.iter().take(limits::CHART_PLAYERS)
}

/// How many players scored in each tenth, from the highest.
fn spread(variant: &VariantSummary) -> Vec<(String, Vec<f64>)> {
    let mut counts = [0.0; 10];
    for Standing { results, .. } in variant.standings.iter().filter(|it| it.results.games() > 0) {
        counts[(5 * results.half_points() / results.games()).min(9) as usize] += 1.0;
    }
    let label = |tenth: usize| match tenth {
        9 => "90% or more".into(),
        _ => format!("{}% to under {}%", 10 * tenth, 10 * tenth + 10),
    };
    (0..10).rev().map(|tenth| (label(tenth), vec![counts[tenth]])).collect()
}

fn rows<T>(summary: &Summary, value: impl Fn(&Standing) -> T) -> Vec<Panel<Vec<(String, T)>>> {
    let row = |standing: &Standing| (summary.label(standing.player).into(), value(standing));
    let played = |standing: &&Standing| standing.results.games() > 0;
    panels(summary, |variant| charted(variant).filter(played).map(row).collect())
}

fn matrix(summary: &Summary, variant: &VariantSummary) -> Matrix {
    let players: Vec<usize> = charted(variant).map(|standing| standing.player).collect();
    let names = players.iter().map(|&player| summary.label(player).into()).collect();
    let met = |(row, column): (usize, usize)| {
        Some(((row, column), variant.between(players[row], players[column])?.score()))
    };
    let cells =
        (0..players.len()).flat_map(|row| (0..players.len()).map(move |column| (row, column)));
    Matrix { names, scores: cells.filter_map(met).collect() }
}

/// The swept key with the most values, or the first of those.
fn longest_axis(summary: &Summary) -> Option<usize> {
    let axes = &summary.manifest.sweep;
    (0..axes.len()).rev().max_by_key(|&axis| axes[axis].values.len())
}

/// One plot along `axis` for each combination of the other swept keys.
fn sweep(
    summary: &Summary,
    axis: usize,
    caption: &Caption,
    share: impl Fn(&VariantSummary, usize) -> Option<Estimate>,
) -> Chart {
    let (labels, along) = (&summary.labels, &summary.labels.sweep[axis]);
    let has_share =
        |&player: &usize| summary.variants.iter().any(|each| share(each, player).is_some());
    let players: Vec<usize> = (0..labels.players.len()).filter(has_share).collect();
    let blank = |&player: &usize| Series {
        name: summary.label(player).into(),
        scores: vec![None; along.values.len()],
    };
    let mut panels: Vec<Panel<Vec<Series>>> = Vec::new();
    for variant in &summary.variants {
        let mut others: Vec<_> = labels.settings(variant.index).collect();
        others.remove(axis);
        let heading = others.join(" ");
        let panel = panels.iter().position(|panel| panel.heading == heading).unwrap_or_else(|| {
            panels.push(Panel { heading, data: players.iter().map(blank).collect() });
            panels.len() - 1
        });
        let x = labels.places[variant.index][axis];
        for (series, &player) in panels[panel].data.iter_mut().zip(&players) {
            series.scores[x] = share(variant, player);
        }
    }
    chart::sweep(caption, &along.key, &along.values, &panels)
}
