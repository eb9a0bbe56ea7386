//! What `tune` found: the numbers that it changed, their paths, and the gain.

use plylab_common::text::{counted, grouped};
use plylab_experiment::record::{TunedNumber, TuningRecord};

use super::closing_match;
use super::content::{Answer, Table};
use crate::chart::{self, Caption, Chart, Panel};
use crate::labels::short_names;
use crate::summary::Summary;

pub fn answer(summary: &Summary, tuning: &TuningRecord) -> Answer {
    let numbers = &tuning.numbers;
    let changed = numbers.iter().filter(|number| number.before != number.after).count();
    let changes = format!(
        "Tuning changed {} of {}, over {}.",
        grouped(changed as u64),
        counted(numbers.len() as u64, "number"),
        counted(tuning.games, "game")
    );
    Answer {
        title: "What tuning changed".into(),
        sentences: [changes].into_iter().chain(closing_match(summary, "tuning")).collect(),
        warnings: Vec::new(),
        table: Table {
            header: &["parameter", "was", "now", ""],
            rows: numbers.iter().map(row).collect(),
        },
        charts: vec![("parameters", paths(tuning))],
        exhibits: Vec::new(),
        replaces_standings: true,
    }
}

fn row(TunedNumber { name, before, after, .. }: &TunedNumber) -> Vec<String> {
    let change = match after.as_f64() - before.as_f64() {
        0.0 => "",
        ..0.0 => "lowered",
        _ => "raised",
    };
    vec![name.clone(), before.to_string(), after.to_string(), change.into()]
}

fn paths(TuningRecord { numbers, path_games, .. }: &TuningRecord) -> Chart {
    let caption = Caption {
        title: "Each parameter's path".into(),
        subtitle: "Small steps follow trial games; a jump is a fitted guess that won its match."
            .into(),
    };
    let names = short_names(&numbers.iter().map(|number| &number.name).collect::<Vec<_>>());
    let panel = |(heading, number): (String, &TunedNumber)| {
        let points = path_games.iter().zip(&number.path);
        Panel { heading, data: points.map(|(&games, &value)| (games as f64, value)).collect() }
    };
    let panels: Vec<_> = names.into_iter().zip(numbers).map(panel).collect();
    chart::tracks(&caption, "Games played", &panels)
}
