//! `report.html`: the whole run on one page that needs nothing else.

mod failures;
mod games;
mod leader;
mod settings;
mod variants;

use anyhow::Result;
use minijinja::{Environment, UndefinedBehavior, Value, context};

use super::answer::Answer;
use super::chart::Chart;
use super::sample::GameSample;
use super::summary::Summary;
use super::viewer;
use crate::experiment::Outputs;
use crate::experiment::record::PAGE_FILE;
use crate::limits;
use crate::text::{escape, grouped};

const SCRIPT: &str = concat!(include_str!("games.js"), include_str!("sections.js"));

pub fn write(
    outputs: Outputs<'_>,
    summary: &Summary,
    answers: &[Answer],
    charts: &[(&str, Chart)],
    sample: &GameSample,
) -> Result<()> {
    let games = sample.games();
    let pairings: usize = summary.variants.iter().map(|variant| variant.pairings.len()).sum();
    let by_pairing = pairings <= limits::PAGE_PAIRINGS;
    let run = games::json(summary, &games, by_pairing.then_some(sample))?;
    let page = context! {
        title => escape::line(&summary.manifest.title),
        scope => escape::line(&summary.scope()),
        notes => lines(&summary.notes()),
        answers => answers.iter().map(answer).collect::<Result<Value>>()?,
        charts => charts.iter().map(chart).collect::<Result<Value>>()?,
        variants => variants::all(summary, by_pairing),
        failures => failures::forfeits(summary, &games),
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
        style => Value::from_safe_string([viewer::STYLE, include_str!("report.css")].concat()),
        script => Value::from_safe_string([viewer::SCRIPT, SCRIPT].concat()),
    };
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    // The names end in `.html`, which turns escaping on.
    templates.add_template("variant.html", include_str!("variant.html"))?;
    templates.add_template("failures.html", include_str!("failures.html"))?;
    let html = templates.render_named_str(PAGE_FILE, include_str!("report.html"), page)?;
    outputs.save(PAGE_FILE, html.as_bytes())
}

fn lines(texts: &[String]) -> Value {
    texts.iter().map(|text| escape::line(text)).collect()
}

fn answer(answer: &Answer) -> Result<Value> {
    Ok(context! {
        title => escape::line(&answer.title),
        sentences => lines(&answer.sentences),
        warnings => lines(&answer.warnings),
        header => answer.table.header.iter().copied().collect::<Value>(),
        rows => answer.table.rows.iter().map(|row| lines(row)).collect::<Value>(),
        charts => answer.charts.iter().map(chart).collect::<Result<Value>>()?,
    })
}

fn chart((name, Chart { wide, narrow }): &(&str, Chart)) -> Result<Value> {
    let narrow = narrow.as_ref().map(|figure| figure.svg()).transpose()?;
    Ok(context! {
        name => *name,
        wide => Value::from_safe_string(wide.svg()?),
        narrow => narrow.map(Value::from_safe_string),
    })
}
