//! A summary as the values that the page's templates show.

use std::collections::BTreeMap;

use minijinja::{Value, context};
use plotters::style::RGBColor;

use crate::experiment::record::{GameRecord, LeftOut};
use crate::report::chart::heat;
use crate::report::standings::Standing;
use crate::report::tally::{Ended, Failure, Failures, Results};
use crate::report::{Summary, VariantSummary, duration, interval, percent, signed};
use crate::rules::Reason;
use crate::text::{counted, escape, grouped};

/// About how many columns the chart of game lengths has.
const LENGTH_BINS: u32 = 40;

/// Verdicts and cross-tables are left out unless `by_pairing`.
pub fn variants(summary: &Summary, by_pairing: bool) -> Value {
    let section = |variant: &VariantSummary| {
        let standings = variant.standings.iter();
        context! {
            name => escape::line(&variant.name),
            standings => standings.map(|row| standing(summary, variant, row)).collect::<Value>(),
            verdicts => by_pairing.then(|| verdicts(summary, variant)),
            crosstable => by_pairing.then(|| crosstable(variant)),
            endings => endings(&variant.endings),
            lengths => lengths(&variant.endings),
        }
    };
    summary.variants.iter().map(section).collect()
}

fn standing(summary: &Summary, variant: &VariantSummary, standing: &Standing) -> Value {
    let &Standing { player, results, elo, effort, .. } = standing;
    let script = &summary.manifest.variants[variant.index].players[player].script;
    context! {
        name => escape::line(summary.name(player)),
        interpreted => script.as_ref().is_some_and(|script| !script.compiled),
        counts => [results.games(), results.wins, results.draws, results.losses].map(grouped),
        score => percent(results.score()),
        elo => signed(elo.value),
        interval => interval(elo),
        forfeits => grouped(effort.forfeits),
        per_move => effort.ms_per_move().map(duration),
        per_eval => effort.ms_per_eval().map(duration),
        nodes => effort.nodes_per_move().map(|nodes| grouped(nodes.round() as u64)),
    }
}

fn verdicts(summary: &Summary, variant: &VariantSummary) -> Value {
    let verdict = |(players, results): ([usize; 2], Results)| {
        let sentence = summary.verdict(players, results);
        context! { sentence => escape::line(&sentence), clear => results.pairs.elo().excludes_zero() }
    };
    variant.pairings_by_rank().map(verdict).collect()
}

/// A gauntlet's players meet only the first, so a column is kept only for those who met several.
fn crosstable(variant: &VariantSummary) -> Value {
    let players = || variant.standings.iter().map(|standing| standing.player);
    let opponents =
        |player| players().filter_map(move |other| variant.between(player, other)).count();
    let most = players().map(opponents).max().unwrap_or(0);
    let columns: Vec<_> =
        players().enumerate().filter(|&(_, p)| opponents(p) >= most.min(2)).collect();
    let cell = |results: Results| {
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
    context! {
        columns => columns.iter().map(|&(place, _)| place).collect::<Value>(),
        rows => players().map(row).collect::<Value>(),
    }
}

fn endings(endings: &BTreeMap<Reason, Ended>) -> Value {
    let all: u64 = endings.values().map(Ended::games).sum();
    let mut endings: Vec<_> = endings.iter().collect();
    endings.sort_by_key(|(_, ended)| std::cmp::Reverse(ended.games()));
    let row = |(reason, ended): (&Reason, &Ended)| {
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

fn lengths(endings: &BTreeMap<Reason, Ended>) -> Value {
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
        context! { title, games, height => percent(games as f64 / tallest as f64) }
    };
    let end = u64::from(width) * bins.len() as u64;
    context! {
        bins => (0..).zip(&bins).map(bin).collect::<Value>(),
        ticks => [0, end / 2, end].map(grouped),
        longest => counted(longest.into(), "ply"),
    }
}

pub fn failures(summary: &Summary, embedded: &[GameRecord]) -> Value {
    let failure = |Failure { fixture, reason, detail }: &Failure| {
        context! {
            game => fixture.game,
            embedded => embedded.binary_search_by_key(&fixture.game, |game| game.fixture.game).is_ok(),
            variant => escape::line(&summary.manifest.variants[fixture.variant].name),
            reason => reason.name(),
            detail => escape::line(detail),
        }
    };
    let player = |(player, Failures { games, listed }): (usize, &Failures)| {
        context! {
            name => escape::line(summary.name(player)),
            games => counted(*games, "game"),
            listed => listed.iter().map(failure).collect::<Value>(),
            unlisted => games - listed.len() as u64,
        }
    };
    summary
        .failures
        .iter()
        .enumerate()
        .filter(|(_, failures)| failures.games > 0)
        .map(player)
        .collect()
}

pub fn left_out(summary: &Summary) -> Value {
    let entry = |LeftOut { name, why, .. }: &LeftOut| {
        context! { name => escape::line(name), why => escape::terminal(why) }
    };
    summary.manifest.left_out.iter().map(entry).collect()
}
