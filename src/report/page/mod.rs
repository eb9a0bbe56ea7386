//! `report.html`: the whole run on one page that needs nothing else.

mod class;
mod failures;
mod games;
mod leader;
mod move_table;
mod parts;
mod scripts;
mod settings;
mod student;
mod templates;
mod variants;

use anyhow::Result;
use minijinja::{Value, context};
use parts::{answer, chart, lines};
use plylab_common::limits;
use plylab_common::text::{counted, escape, grouped};
use plylab_experiment::Outputs;
use plylab_experiment::record::{CostBudget, Manifest, PAGE_FILE};
use plylab_learning::analysis::Analysis;
use templates::Templates;

pub use student::StudentPages;

use super::answer::{Answer, AnswerTable};
use super::chart::Chart;
use super::paste::PasteTable;
use super::sample::GameSample;
use super::summary::{Audience, Summary};

pub fn write(
    outputs: Outputs<'_>,
    summary: &Summary,
    (answers, analysed): (&[Answer], Option<&Answer>),
    (charts, tables): (&[(&str, Chart)], &[PasteTable]),
    sample: &GameSample,
) -> Result<()> {
    let games = sample.games();
    if let Some(grading) = summary.manifest.grading() {
        return class::write(outputs, summary, grading, (charts, tables), (analysed, games));
    }
    let pairings: usize = summary.variants.iter().map(|variant| variant.pairings.len()).sum();
    let by_pairing = pairings <= limits::PAGE_PAIRINGS;
    let run = games::json(summary, &games, by_pairing.then_some(sample))?;
    let page = context! {
        title => escape::line(&summary.manifest.title),
        is_anonymous => summary.audience == Audience::Public,
        scope => escape::line(&summary.scope()),
        notes => lines(&summary.notes()),
        answers => answers.iter().map(answer).collect::<Result<Value>>()?,
        analysis => analysed.map(answer).transpose()?,
        warnings => lines(&summary.manifest.warnings),
        replaced => answers.iter().any(|answer| answer.replaces_standings),
        charts => charts.iter().map(chart).collect::<Result<Value>>()?,
        pasted => parts::pasted(tables),
        variants => variants::all(summary, by_pairing),
        failures => failures::forfeits(summary, &games)?,
        left_out => failures::left_out(summary),
        settings => settings::of_run(&summary.manifest),
        players => settings::of_players(summary),
        version => escape::line(&summary.manifest.version),
        stored => grouped(summary.games),
        embedded => grouped(games.len() as u64),
        most_games => grouped(limits::PAGE_GAMES as u64),
        most_plies => grouped(limits::PAGE_PLIES),
        most_pairings => grouped(limits::PAGE_PAIRINGS as u64),
        run => Value::from_safe_string(run),
    };
    render(outputs, page)
}

/// The page of a PDN file's analysis, which has only that answer and the games.
pub fn write_analysis(
    outputs: Outputs<'_>,
    analysis: &Analysis,
    found: &Answer,
    tables: &[PasteTable],
) -> Result<()> {
    let (file, none) = (
        analysis.contents.pdn.iter().filter_map(|file| file.file_name()),
        Value::from(Vec::<Value>::new()),
    );
    let page = context! {
        title => escape::line(&file.map(|name| name.to_string_lossy()).collect::<String>()),
        scope => counted(analysis.contents.offered, "game"),
        analysis => answer(found)?,
        pasted => parts::pasted(tables),
        answers => none.clone(),
        warnings => none.clone(),
        notes => none.clone(),
        variants => none.clone(),
        failures => none.clone(),
        left_out => none.clone(),
        players => none,
        run => Value::from_safe_string(games::of_analysis(analysis)?),
    };
    render(outputs, page)
}

/// The page of `cost`, which has no games.
pub fn write_cost(
    outputs: Outputs<'_>,
    (manifest, budget): (&Manifest, CostBudget),
    scope: &str,
    found: &Answer,
    (positions, tables): (&AnswerTable, &[PasteTable]),
) -> Result<()> {
    let page = context! {
        title => escape::line(&manifest.title),
        scope,
        warnings => lines(&manifest.warnings),
        answer => answer(found)?,
        pasted => parts::pasted(tables),
        positions => parts::table(positions),
        settings => settings::of_cost(manifest, budget),
        version => escape::line(&manifest.version),
    };
    outputs.save(PAGE_FILE, Templates::new()?.render("cost.html", page)?.as_bytes())
}

fn render(outputs: Outputs<'_>, content: Value) -> Result<()> {
    outputs.save(PAGE_FILE, Templates::new()?.render("report.html", content)?.as_bytes())
}
