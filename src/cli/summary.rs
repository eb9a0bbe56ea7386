//! Prints a run's results, for every command that plays or reports one.

use anyhow::Result;

use super::Context;
use super::output::{say, say_json, table};
use crate::experiment::record::PAGE_FILE;
use crate::report::{Summary, VariantSummary, interval, percent, signed};
use crate::stats::Estimate;
use crate::text::{counted, escape, grouped};

/// In a round robin of more pairings, only neighbours in the standings get their verdict here.
const MOST_VERDICTS: usize = 28;

pub fn print(summary: &Summary, context: &Context) -> Result<()> {
    if context.flags.json {
        say_json(&summary.json())
    } else {
        say(paragraphs(summary).join("\n\n"))
    }
}

fn paragraphs(summary: &Summary) -> Vec<String> {
    let mut paragraphs = vec![lines([format!("{}: {}", summary.manifest.title, summary.scope())])];
    let terms = summary.terms();
    for variant in &summary.variants {
        let is_ablation = terms.len() + 1 == variant.standings.len();
        let figures = if is_ablation { worth(&terms) } else { standings(summary, variant) };
        paragraphs.extend([lines([variant.name.clone()]), figures, verdicts(summary, variant)]);
    }
    let page = format!("Report: {}", summary.folder.join(PAGE_FILE).display());
    paragraphs.extend([failures(summary), lines(summary.notes()), lines([page])]);
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs
}

/// Each on a line of its own, whatever the names in it hold.
fn lines(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().map(|text| escape::line(&text).into_owned()).collect::<Vec<_>>().join("\n")
}

fn standings(summary: &Summary, variant: &VariantSummary) -> String {
    let header = ["#", "player", "games", "won", "drawn", "lost", "score", "Elo", "95% interval"];
    let rows = (1..).zip(&variant.standings).map(|(rank, standing)| {
        let (results, elo) = (standing.results, standing.elo);
        let mut row = vec![grouped(rank), summary.name(standing.player).into()];
        row.extend([results.games(), results.wins, results.draws, results.losses].map(grouped));
        row.extend([percent(results.score()), signed(elo.value), interval(elo)]);
        row
    });
    table(&header, rows)
}

fn worth(terms: &[(String, Estimate)]) -> String {
    let row = |(name, elo): &(String, Estimate)| {
        let finding = match (elo.excludes_zero(), elo.value > 0.0) {
            (true, true) => "helps",
            (true, false) => "hurts",
            (false, _) => "cannot yet be told",
        };
        vec![name.clone(), signed(elo.value), interval(*elo), finding.into()]
    };
    table(&["term", "Elo", "95% interval", "finding"], terms.iter().map(row))
}

fn verdicts(summary: &Summary, variant: &VariantSummary) -> String {
    let verdict = |(players, results)| summary.verdict(players, results);
    if variant.pairings.len() <= MOST_VERDICTS.max(variant.standings.len()) {
        return lines(variant.pairings_by_rank().map(verdict));
    }
    let neighbours = variant.standings.array_windows().filter_map(|[above, below]| {
        Some(([above.player, below.player], variant.between(above.player, below.player)?))
    });
    let all = grouped(variant.pairings.len() as u64);
    lines(neighbours.map(verdict).chain([format!("All {all} verdicts are in pairings.csv.")]))
}

fn failures(summary: &Summary) -> String {
    let left_out = summary.manifest.left_out.iter().map(|entry| {
        let why = entry.why.lines().next().unwrap_or_default();
        format!("{} was left out: {why}", entry.name)
    });
    let forfeits = summary.failures.iter().enumerate().filter_map(|(player, failures)| {
        let (first, games) = (failures.listed.first()?, counted(failures.games, "game"));
        let (name, game) = (summary.name(player), first.fixture.game);
        Some(format!(
            "{name} forfeited {games}, first game {game} ({}): {}",
            first.reason, first.detail
        ))
    });
    lines(left_out.chain(forfeits))
}
