//! The tables that any run has, with the figures that its page shows.

use plylab_common::text::grouped;
use plylab_experiment::grading::{Marks, StudentMarks, as_percent};

use super::table::PasteTable;
use crate::format::{duration, interval, lead, percent};
use crate::labels::short_names;
use crate::results::MatchResults;
use crate::standings::Standing;
use crate::summary::{Summary, VariantSummary};

const COUNTS: &str = "W–D–L is wins, draws and losses, and a draw counts as half a win.";
/// With more players, a cross-table is too wide for paper.
const MOST_CROSSED: usize = 8;

pub fn tables(summary: &Summary) -> Vec<PasteTable> {
    let mut tables = vec![standings(summary), pairings(summary), effort(summary), endings(summary)];
    tables.extend(crosstable(summary));
    tables.extend(summary.marks.as_ref().map(|marks| grades(summary, marks)));
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn standings(summary: &Summary) -> PasteTable {
    let elo = match summary.variants.first().and_then(|variant| variant.reference) {
        None => "The Elo ratings average 0.".into(),
        Some(_) if summary.labels.players.len() == 2 && !summary.is_gauntlet() => {
            "Elo is the lead over the player in second place.".into()
        }
        Some(reference) => format!("Elo is the lead over {}.", summary.label(reference)),
    };
    let caption =
        format!("Standings. {}{} {COUNTS} {elo}", summary.method(), summary.gauntlet_ranking());
    let header = ["#", "player", "games", "W–D–L", "score", "Elo", "95% interval"];
    let table = by_variant(summary, "standings", &caption, &header, players, |variant| {
        (1..).zip(&variant.standings).map(|(rank, standing @ &Standing { player, results, .. })| {
            let who = [grouped(rank), summary.label(player).into()];
            [&who[..], &scored(results), &variant.elo_cells(standing)].concat()
        })
    });
    PasteTable { key_columns: table.key_columns + 1, ..table }
}

fn pairings(summary: &Summary) -> PasteTable {
    let caption = format!(
        "Each player against each opponent. {} {COUNTS} Elo is the player's lead.",
        summary.method()
    );
    let header = ["player", "opponent", "games", "W–D–L", "score", "Elo", "95% interval"];
    let count = |variant: &VariantSummary| variant.pairings.len();
    let table = by_variant(summary, "pairings", &caption, &header, count, |variant| {
        variant.verdicts().map(|(players, verdict)| {
            let (who, elo) =
                (players.map(|it| summary.label(it).to_owned()), verdict.results.elo());
            [&who[..], &scored(verdict.results), &[lead(elo), interval(elo)]].concat()
        })
    });
    PasteTable { key_columns: table.key_columns + 1, ..table }
}

fn effort(summary: &Summary) -> PasteTable {
    let caption = format!(
        "What each player's moves cost, as means over its games. {} \
         Time per evaluation includes the search around it.",
        summary.method()
    );
    let header = ["player", "nodes per move", "time per move", "time per evaluation", "forfeits"];
    by_variant(summary, "effort", &caption, &header, players, |variant| {
        variant.standings.iter().map(|&Standing { player, effort, .. }| {
            let cells = [
                Some(summary.label(player).into()),
                effort.nodes_per_move().map(|nodes| grouped(nodes.round() as u64)),
                effort.ms_per_move().map(duration),
                effort.ms_per_eval().map(duration),
                Some(grouped(effort.forfeits)),
            ];
            cells.map(Option::unwrap_or_default).into()
        })
    })
}

fn endings(summary: &Summary) -> PasteTable {
    let caption = format!("How games ended. {}", summary.method());
    let header = ["ending", "games", "share", "median plies"];
    let count = |variant: &VariantSummary| variant.endings.len();
    by_variant(summary, "endings", &caption, &header, count, |variant| {
        let all: u64 = variant.endings.values().map(|ended| ended.games()).sum();
        let mut endings: Vec<_> = variant.endings.iter().collect();
        endings.sort_by_key(|(_, ended)| std::cmp::Reverse(ended.games()));
        endings.into_iter().map(move |(reason, ended)| {
            let (games, plies) = (ended.games(), ended.median_plies().into());
            let share = percent(games as f64 / all as f64);
            vec![reason.name().into(), grouped(games), share, grouped(plies)]
        })
    })
}

/// Only for a small round robin with no sweep. Its pairings have the same figures otherwise.
fn crosstable(summary: &Summary) -> Option<PasteTable> {
    let [variant] = &summary.variants[..] else { return None };
    let order: Vec<_> = variant.standings.iter().map(|standing| standing.player).collect();
    let is_round_robin = variant.pairings.len() == order.len() * (order.len() - 1) / 2;
    if !is_round_robin || !(3..=MOST_CROSSED).contains(&order.len()) {
        return None;
    }
    let caption = format!(
        "Wins, draws and losses of each row against the player with each column's number. {}",
        summary.method()
    );
    let numbers: Vec<_> = (1..=order.len()).map(|number| number.to_string()).collect();
    let header: Vec<_> =
        ["#", "player"].into_iter().chain(numbers.iter().map(|it| &**it)).collect();
    let row = |(number, &player): (&String, &usize)| {
        let met = order.iter().map(|&other| variant.between(player, other).map(counts));
        let who = [number.clone(), summary.label(player).into()];
        who.into_iter().chain(met.map(Option::unwrap_or_default)).collect()
    };
    let rows = (numbers.iter().zip(&order).map(row), order.len());
    Some(PasteTable { key_columns: 2, ..PasteTable::new("crosstable", &caption, &header, rows) })
}

fn grades(summary: &Summary, marks: &Marks) -> PasteTable {
    let caption = format!(
        "Each student's mark out of {}, and score against each opponent. {} \
         A draw counts as half a win.",
        marks.out_of(),
        summary.method()
    );
    let opponents = short_names(&marks.opponents.iter().map(|it| &it.name).collect::<Vec<_>>());
    let names = short_names(&marks.rows.iter().map(|row| &row.student.name).collect::<Vec<_>>());
    let header = ["student", "mark"].into_iter().chain(opponents.iter().map(|it| &**it));
    let row = |(name, row): (String, &StudentMarks)| {
        let score = |place: usize| row.results.get(place).map(|it| as_percent(it.score.value));
        let scores = (0..opponents.len()).map(score).map(Option::unwrap_or_default);
        [name, row.mark.map(|mark| mark.to_string()).unwrap_or_default()]
            .into_iter()
            .chain(scores)
            .collect()
    };
    let rows = (names.into_iter().zip(&marks.rows).map(row), marks.rows.len());
    PasteTable::new("grades", &caption, &header.collect::<Vec<_>>(), rows)
}

/// Each variant's rows in turn, after a column for each swept key.
fn by_variant<'a, Rows: Iterator<Item = Vec<String>>>(
    summary: &'a Summary,
    name: &'static str,
    caption: &str,
    header: &[&str],
    count: impl Fn(&VariantSummary) -> usize,
    rows: impl Fn(&'a VariantSummary) -> Rows,
) -> PasteTable {
    let labels = &summary.labels;
    let all = summary.variants.iter().flat_map(|variant| {
        let axes = labels.sweep.iter().zip(&labels.places[variant.index]);
        let values: Vec<_> = axes.map(|(axis, &place)| axis.values[place].clone()).collect();
        rows(variant).map(move |row| [values.clone(), row].concat())
    });
    let keys = labels.sweep.iter().map(|axis| axis.key.as_str());
    let header: Vec<_> = keys.chain(header.iter().copied()).collect();
    let count = summary.variants.iter().map(count).sum();
    let table = PasteTable::new(name, caption, &header, (all, count));
    PasteTable { key_columns: labels.sweep.len() + 1, ..table }
}

fn players(variant: &VariantSummary) -> usize {
    variant.standings.len()
}

fn counts(MatchResults { wins, draws, losses, .. }: MatchResults) -> String {
    [wins, draws, losses].map(grouped).join("–")
}

fn scored(results: MatchResults) -> [String; 3] {
    [grouped(results.games()), counts(results), percent(results.score())]
}
