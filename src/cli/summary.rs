//! A run's results as text, for every command that plays or reports one.

use std::collections::HashSet;

use plylab_common::text::{counted, escape, grouped};
use plylab_experiment::record::{FEEDBACK_FOLDER, GRADES_FILE, PAGE_FILE, UPLOAD_FILE};
use plylab_report::{
    Answer, AnswerTable, Audience, Exhibit, Picture, Summary, VariantSummary, fold_verdicts,
    percent,
};

use super::output::table;

/// In a round robin of more pairings, only neighbours in the standings get their verdict here.
/// A list that is still longer would push the standings off the screen, so it is cut to a few.
const MOST_VERDICTS: usize = 28;
const FEW_VERDICTS: usize = 10;
/// A longer table is cut to `FEW_ROWS`.
const MOST_ROWS: usize = 500;
const FEW_ROWS: usize = 50;
/// The page has the rest.
const MOST_WARNINGS: usize = 5;
/// The characters of one player's line of failure. A Java file may have dozens of errors.
const LONGEST_FAILURE: usize = 300;

/// The warnings that are `said` already are left out.
pub fn text(summary: &Summary, said: &HashSet<String>) -> String {
    paragraphs(summary, said).join("\n\n")
}

fn paragraphs(summary: &Summary, said: &HashSet<String>) -> Vec<String> {
    let mut paragraphs = vec![lines([format!("{}: {}", summary.manifest.title, summary.scope())])];
    let mut answers = summary.answers();
    answers.iter_mut().for_each(|answer| answer.warnings.retain(|it| !said.contains(it)));
    paragraphs.extend(answers.iter().map(answer));
    let is_graded = summary.manifest.grading().is_some();
    if !is_graded && !answers.iter().any(|answer| answer.replaces_standings) {
        for variant in &summary.variants {
            let heading = lines([variant.name.clone()]);
            paragraphs.extend([heading, standings(summary, variant), verdicts(summary, variant)]);
        }
    }
    paragraphs.extend([
        // Each mark has its own reasons.
        if summary.marks.is_some() { String::new() } else { failures(summary) },
        warnings(summary, said),
        lines(summary.notes()),
        files(summary),
        lines(summary.next_steps()),
    ]);
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs
}

fn files(summary: &Summary) -> String {
    let gradebook = summary.manifest.grading().and_then(|grading| grading.gradebook.as_ref());
    let has_marks = summary.marks.is_some();
    let files = [
        has_marks.then_some(("Marks: ", GRADES_FILE)),
        (has_marks && gradebook.is_some()).then_some(("Upload:", UPLOAD_FILE)),
        (has_marks && summary.audience == Audience::Owner).then_some(("Pages: ", FEEDBACK_FOLDER)),
        Some(("Report:", PAGE_FILE)),
    ];
    let line = |(label, file)| format!("{label} {}", summary.folder.join(file).display());
    lines(files.into_iter().flatten().map(line))
}

/// Each on a line of its own, whatever the names in it hold.
fn lines(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().map(|text| escape::line(&text).into_owned()).collect::<Vec<_>>().join("\n")
}

pub fn answer(Answer { sentences, warnings, table: figures, exhibits, .. }: &Answer) -> String {
    let warnings = warnings.iter().map(|warning| format!("Warning: {warning}"));
    let finding = [
        table(figures.header, figures.rows.clone()),
        lines(sentences.iter().cloned().chain(warnings)),
    ];
    // Boards take much room, so one exhibit has them here. The page has them all.
    let illustrated = exhibits.iter().position(|each| each.pictures.len() > 1).unwrap_or(0);
    let exhibits =
        exhibits.iter().enumerate().map(|(place, each)| exhibit(each, place == illustrated));
    finding.into_iter().chain(exhibits).collect::<Vec<_>>().join("\n\n")
}

fn exhibit(exhibit: &Exhibit, in_full: bool) -> String {
    let mut parts = vec![lines(exhibit.sentences.iter().cloned())];
    if in_full {
        let last_two = &exhibit.pictures[exhibit.pictures.len().saturating_sub(2)..];
        parts.push(side_by_side(last_two));
        parts.extend(
            exhibit
                .table
                .iter()
                .map(|AnswerTable { header, rows }| table(header, rows.clone()) + "\n\n"),
        );
    }
    parts.push(exhibit.code.clone());
    let body = parts
        .iter()
        .flat_map(|part| part.lines())
        .map(|line| format!("  {line}").trim_end().to_owned());
    lines([exhibit.heading.clone()].into_iter().chain(body))
}

fn side_by_side(pictures: &[Picture]) -> String {
    let drawn = |Picture { caption, rules, fen, .. }: &Picture| {
        let rows = rules.diagram(&rules.read_fen(fen).ok()?.position).framed();
        Some(caption.split(": ").map(String::from).chain(rows).collect::<Vec<_>>())
    };
    let columns: Vec<_> = pictures.iter().filter_map(drawn).collect();
    let width = columns.iter().flatten().map(|line| line.chars().count() + 4).max().unwrap_or(0);
    let row = |row: usize| {
        columns.iter().map(|column| format!("{:width$}", column[row])).collect::<String>() + "\n"
    };
    columns.first().map_or_else(String::new, |first| {
        format!("\n{}\n", (0..first.len()).map(row).collect::<String>())
    })
}

fn standings(summary: &Summary, variant: &VariantSummary) -> String {
    let header = ["#", "player", "games", "won", "drawn", "lost", "score", "Elo", "95% interval"];
    let rows = (1..).zip(&variant.standings).map(|(rank, standing)| {
        let results = standing.results;
        let mut row = vec![grouped(rank), summary.name(standing.player).into()];
        row.extend([results.games(), results.wins, results.draws, results.losses].map(grouped));
        row.push(percent(results.score()));
        row.extend(variant.elo_cells(standing));
        row
    });
    if variant.standings.len() <= MOST_ROWS {
        return table(&header, rows);
    }
    let all = grouped(variant.standings.len() as u64);
    format!("{}\nAll {all} players are in standings.csv.", table(&header, rows.take(FEW_ROWS)))
}

fn verdicts(summary: &Summary, variant: &VariantSummary) -> String {
    let are_few = variant.pairings.len() <= MOST_VERDICTS.max(variant.standings.len());
    let (mut shown, noun): (Vec<_>, _) = match are_few {
        true => (variant.verdicts().collect(), "pairing"),
        false => (variant.neighbours_verdicts().collect(), "neighbours' pairing"),
    };
    let folded = fold_verdicts(&mut shown, noun);
    let count = if shown.len() > MOST_VERDICTS { FEW_VERDICTS } else { shown.len() };
    let sentences = shown.into_iter().take(count).map(|(players, verdict)| {
        verdict.without_failed_calls().sentences(players.map(|player| summary.name(player)))
    });
    let all = grouped(variant.pairings.len() as u64);
    let rest = (count < variant.pairings.len())
        .then(|| format!("All {all} verdicts are in pairings.csv."));
    lines(sentences.chain(folded).chain(rest))
}

fn warnings(summary: &Summary, said: &HashSet<String>) -> String {
    let all = &summary.manifest.warnings;
    // A run gives them as it begins, or else the first few and a count of the rest.
    if all.first().is_some_and(|first| said.contains(first)) {
        return String::new();
    }
    let shown = all.iter().take(MOST_WARNINGS).map(|warning| format!("Warning: {warning}"));
    let unshown = all.len().saturating_sub(MOST_WARNINGS) as u64;
    let rest =
        (unshown > 0).then(|| format!("The report has {}.", counted(unshown, "more warning")));
    lines(shown.chain(rest))
}

fn failures(summary: &Summary) -> String {
    let left_out = summary.manifest.left_out.iter().map(|entry| {
        let why = entry.why.lines().next().unwrap_or_default();
        format!("{} was left out: {why}", entry.name)
    });
    let forfeits = summary.failures.iter().enumerate().filter_map(|(player, failures)| {
        let (first, games) = (failures.listed.first()?, counted(failures.faults.games(), "game"));
        let (name, game) = (summary.name(player), first.fixture.game);
        Some(format!(
            "{name} forfeited {games}, first game {game} ({}): {}",
            first.reason, first.detail
        ))
    });
    let mut failures: Vec<_> = left_out.chain(forfeits).map(cut_short).collect();
    if !failures.is_empty() {
        failures.push("The report has the details, and `plylab check` shows each error.".into());
    }
    lines(failures)
}

fn cut_short(line: String) -> String {
    match line.char_indices().nth(LONGEST_FAILURE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
