//! `report.html`: the whole run on one page that needs nothing else.

mod failures;
mod games;
mod leader;
mod move_table;
mod scripts;
mod settings;
mod variants;

use anyhow::Result;
use minijinja::{Environment, UndefinedBehavior, Value, context};
use plylab_common::limits;
use plylab_common::text::{counted, escape, grouped};
use plylab_experiment::Outputs;
use plylab_experiment::record::PAGE_FILE;
use plylab_learning::analysis::Analysis;

use super::answer::{Answer, AnswerTable, Exhibit, Picture};
use super::chart::Chart;
use super::sample::GameSample;
use super::summary::{Audience, Summary};
use super::viewer::{self, PictureView};

pub fn write(
    outputs: Outputs<'_>,
    summary: &Summary,
    (answers, analysed): (&[Answer], Option<&Answer>),
    charts: &[(&str, Chart)],
    sample: &GameSample,
) -> Result<()> {
    let games = sample.games();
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
pub fn write_analysis(outputs: Outputs<'_>, analysis: &Analysis, found: &Answer) -> Result<()> {
    let (file, none) = (
        analysis.contents.pdn.iter().filter_map(|file| file.file_name()),
        Value::from(Vec::<Value>::new()),
    );
    let page = context! {
        title => escape::line(&file.map(|name| name.to_string_lossy()).collect::<String>()),
        scope => counted(analysis.contents.offered, "game"),
        analysis => answer(found)?,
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

fn render(outputs: Outputs<'_>, content: Value) -> Result<()> {
    let page = context! {
        kind => "results",
        style => Value::from_safe_string([viewer::STYLE, include_str!("report.css")].concat()),
        import_map => Value::from_safe_string(scripts::import_map()?),
        ..content
    };
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    // The names end in `.html`, which turns escaping on.
    for (name, text) in [
        ("failures.html", include_str!("failures.html")),
        ("foot.html", include_str!("foot.html")),
        ("head.html", include_str!("head.html")),
        ("parts.html", include_str!("parts.html")),
        ("variant.html", include_str!("variant.html")),
    ] {
        templates.add_template(name, text)?;
    }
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
        table => table(&answer.table),
        exhibits => answer.exhibits.iter().map(exhibit).collect::<Result<Value>>()?,
        charts => answer.charts.iter().map(chart).collect::<Result<Value>>()?,
    })
}

fn table(AnswerTable { header, rows }: &AnswerTable) -> Value {
    let rows: Value = rows.iter().map(|row| lines(row)).collect();
    context! { header => header.iter().copied().collect::<Value>(), rows }
}

fn exhibit(exhibit: &Exhibit) -> Result<Value> {
    let picture = |picture: &Picture| Ok(serde_json::to_string(&PictureView::new(picture)?)?);
    Ok(context! {
        heading => escape::line(&exhibit.heading),
        sentences => lines(&exhibit.sentences),
        pictures => exhibit.pictures.iter().map(picture).collect::<Result<Value>>()?,
        table => exhibit.table.as_ref().map(table),
        code => escape::terminal(exhibit.code.trim_end()),
        link => exhibit.link.map(|(game, ply)| format!("#game={game}&ply={ply}")),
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
