//! Each variant's tables, as the values that the page's templates show.

use std::collections::BTreeMap;

use minijinja::{Value, context};
use plotters::style::RGBColor;
use plylab_common::limits;
use plylab_common::text::{counted, escape, grouped};
use plylab_engine::rules::Reason;

use super::leader;
use crate::chart::heat;
use crate::format::{duration, percent};
use crate::results::MatchResults;
use crate::standings::Standing;
use crate::summary::{Summary, VariantSummary};
use crate::tally::EndingTotals;
use crate::verdict::Verdict;

/// About how many columns the chart of game lengths has.
const LENGTH_BINS: u32 = 40;
/// With more pairings, the verdicts are shown for one player at a time.
const MOST_VERDICTS: usize = 10;
const MOST_GAUNTLET_VERDICTS: usize = 40;
/// A cross-table whose columns' names are longer than this, all told, numbers them instead.
const HEADING_LETTERS: usize = 90;

/// Unless `by_pairing`, there are no cross-tables, and only the verdicts between neighbours.
pub fn all(summary: &Summary, by_pairing: bool) -> Value {
    let section = |variant: &VariantSummary| {
        let standings = variant.standings.iter();
        let most = if variant.reference.is_some() { MOST_GAUNTLET_VERDICTS } else { MOST_VERDICTS };
        context! {
            label => summary.labels.variant(variant.index),
            leader => leader::sentence(summary, variant),
            reference => variant.reference.map(|player| summary.label(player)),
            gauntlet_ranking => summary.gauntlet_ranking(),
            standings => standings.map(|row| standing(summary, variant, row)).collect::<Value>(),
            verdicts => verdicts(summary, variant, by_pairing),
            by_player => variant.pairings.len() > most && (by_pairing || has_neighbours(summary, variant)),
            has_all_verdicts => by_pairing,
            is_long => variant.standings.len() > limits::CHART_PLAYERS,
            crosstable => by_pairing.then(|| crosstable(summary, variant)),
            endings => endings(&variant.endings),
            lengths => lengths(&variant.endings),
            method => summary.method(),
        }
    };
    summary.variants.iter().map(section).collect()
}

fn standing(summary: &Summary, variant: &VariantSummary, standing: &Standing) -> Value {
    let &Standing { player, results, effort, .. } = standing;
    let script = &summary.manifest.variants[variant.index].players[player].script;
    context! {
        player,
        name => escape::line(summary.name(player)),
        short => summary.label(player),
        interpreted => script.as_ref().is_some_and(|script| !script.compiled),
        failed_calls => results.calls[0].failed_share().map(percent),
        counts => [results.games(), results.wins, results.draws, results.losses].map(grouped),
        score => percent(results.score()),
        elo => variant.elo_cells(standing),
        forfeits => grouped(effort.forfeits),
        per_move => effort.ms_per_move().map(duration),
        per_eval => effort.ms_per_eval().map(duration),
        nodes => effort.nodes_per_move().map(|nodes| grouped(nodes.round() as u64)),
    }
}

fn verdicts(summary: &Summary, variant: &VariantSummary, by_pairing: bool) -> Value {
    let verdict = |(players, verdict): ([usize; 2], Verdict<'_>)| {
        let sentences = verdict.sentences(players.map(|player| summary.label(player)));
        let MatchResults { wins, draws, losses, .. } = verdict.results;
        let counts = [wins, draws, losses].map(grouped).join("–");
        context! { players, counts, sentences, clear => verdict.is_clear() }
    };
    match by_pairing {
        true => variant.verdicts().map(verdict).collect(),
        false if has_neighbours(summary, variant) => {
            variant.neighbours_verdicts().map(verdict).collect()
        }
        false => Value::from(()),
    }
}

/// In a gauntlet neighbours never met, and a sweep has too many of them.
fn has_neighbours(summary: &Summary, variant: &VariantSummary) -> bool {
    summary.variants.len() == 1 && variant.reference.is_none()
}

/// A gauntlet's players meet only the first, so a column is kept only for those who met several.
fn crosstable(summary: &Summary, variant: &VariantSummary) -> Value {
    let players = || variant.standings.iter().map(|standing| standing.player);
    let mut opponents = vec![0; variant.standings.len()];
    variant.pairings.keys().flatten().for_each(|&player| opponents[player] += 1);
    let fewest = opponents.iter().copied().max().unwrap_or(0).min(2);
    let columns: Vec<_> = players().enumerate().filter(|&(_, p)| opponents[p] >= fewest).collect();
    let cell = |results: MatchResults| {
        let RGBColor(red, green, blue) = heat(results.score());
        let counts = [results.wins, results.draws, results.losses].map(grouped).join("–");
        context! { counts, score => percent(results.score()), colour => format!("#{red:02x}{green:02x}{blue:02x}") }
    };
    let row = |player| {
        columns
            .iter()
            .map(|&(_, other)| variant.between(player, other).map(cell))
            .collect::<Value>()
    };
    let letters: usize = columns.iter().map(|&(_, p)| summary.label(p).chars().count()).sum();
    context! {
        has_room_for_names => letters <= HEADING_LETTERS,
        columns => columns.iter().map(|&(place, _)| place).collect::<Value>(),
        rows => players().map(row).collect::<Value>(),
    }
}

fn endings(endings: &BTreeMap<Reason, EndingTotals>) -> Value {
    let all: u64 = endings.values().map(EndingTotals::games).sum();
    let mut endings: Vec<_> = endings.iter().collect();
    endings.sort_by_key(|(_, ended)| std::cmp::Reverse(ended.games()));
    let row = |(reason, ended): (&Reason, &EndingTotals)| {
        context! {
            reason => reason.name(),
            games => grouped(ended.games()),
            share => percent(ended.games() as f64 / all as f64),
            plies => grouped(ended.median_plies().into()),
            time => duration(ended.ms / ended.games() as f64),
        }
    };
    endings.into_iter().map(row).collect()
}

fn lengths(endings: &BTreeMap<Reason, EndingTotals>) -> Value {
    let lengths = || endings.values().flat_map(|ended| &ended.lengths);
    let longest = lengths().map(|(&plies, _)| plies).max().unwrap_or(0);
    // An even width keeps the two sides' wins in the same columns.
    let width = (longest / LENGTH_BINS + 1).next_multiple_of(2);
    let mut bins = vec![0_u64; (longest / width + 1) as usize];
    lengths().for_each(|(plies, games)| bins[(plies / width) as usize] += games);
    let tallest = bins.iter().copied().max().unwrap_or(1);
    let bin = |(index, &games): (u32, &u64)| {
        let (from, to) = (index * width, (index + 1) * width - 1);
        let title = format!("{from} to {to} plies: {}", counted(games, "game"));
        // A column of one game must still be seen.
        let share = if games == 0 { 0.0 } else { (games as f64 / tallest as f64).max(0.01) };
        context! { title, share }
    };
    let end = u64::from(width) * bins.len() as u64;
    context! {
        bins => (0..).zip(&bins).map(bin).collect::<Value>(),
        ticks => [0, end / 2, end].map(grouped),
        games => counted(bins.iter().sum(), "game"),
        tallest => counted(tallest, "game"),
        longest => counted(longest.into(), "ply"),
    }
}
