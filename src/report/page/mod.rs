//! `report.html`: the whole run on one page that needs nothing else.

mod games;
mod sections;
mod settings;

use anyhow::Result;
use minijinja::{Environment, UndefinedBehavior, Value, context};

use super::chart::Figure;
use super::sample::GameSample;
use super::{Summary, viewer};
use crate::experiment::record::PAGE_FILE;
use crate::limits;
use crate::text::{escape, grouped, save};

pub fn write(summary: &Summary, charts: &[(&str, Figure)], sample: GameSample) -> Result<()> {
    let games = sample.into_games();
    let chart = |(name, chart): &(&str, Figure)| {
        Ok(context! { name => *name, svg => Value::from_safe_string(chart.svg()?) })
    };
    let pairings: usize = summary.variants.iter().map(|variant| variant.pairings.len()).sum();
    let page = context! {
        title => escape::line(&summary.manifest.title),
        scope => escape::line(&summary.scope()),
        notes => summary.notes().iter().map(|note| escape::line(note)).collect::<Value>(),
        charts => charts.iter().map(chart).collect::<Result<Value>>()?,
        variants => sections::variants(summary, pairings <= limits::PAGE_PAIRINGS),
        failures => sections::failures(summary, &games),
        left_out => sections::left_out(summary),
        settings => settings::of_run(&summary.manifest),
        players => settings::of_players(&summary.manifest),
        version => escape::line(&summary.manifest.version),
        stored => grouped(summary.games),
        embedded => grouped(games.len() as u64),
        most_games => grouped(limits::PAGE_GAMES as u64),
        most_plies => grouped(limits::PAGE_PLIES),
        most_pairings => grouped(limits::PAGE_PAIRINGS as u64),
        games => Value::from_safe_string(games::json(summary, &games)?),
        style => Value::from_safe_string([viewer::STYLE, include_str!("report.css")].concat()),
        script => Value::from_safe_string([viewer::SCRIPT, include_str!("report.js")].concat()),
    };
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    // The names end in `.html`, which turns escaping on.
    templates.add_template("variant.html", include_str!("variant.html"))?;
    let html = templates.render_named_str(PAGE_FILE, include_str!("report.html"), page)?;
    save(&summary.folder.join(PAGE_FILE), html.as_bytes())
}
