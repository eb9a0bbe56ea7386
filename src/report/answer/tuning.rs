//! What `tune` found: the numbers that it changed, their paths, and the gain.

use plylab_common::text::{counted, grouped, quoted_list};
use plylab_experiment::record::{TunedNumber, TuningRecord};

use super::closing::Closing;
use super::content::{Answer, AnswerTable};
use crate::chart::{self, Caption, Chart, Panel};
use crate::labels::short_names;
use crate::summary::Summary;

pub fn answer(summary: &Summary, tuning: &TuningRecord) -> Answer {
    let numbers = &tuning.numbers;
    let changed = numbers.iter().filter(|number| number.before != number.after).count();
    let kept_original = tuning.kept_original;
    let games = counted(tuning.games, "game");
    let changes = match changed {
        0 => format!("After {games}, tuning ended with the numbers that it began with."),
        _ => format!(
            "Tuning {} {} of {}, over {games}.",
            if kept_original { "proposed new values for" } else { "changed" },
            grouped(changed as u64),
            counted(numbers.len() as u64, "number"),
        ),
    };
    let closing = Closing {
        work: "tuning",
        numbers: "numbers",
        best_round: tuning.best_round,
        kept_original,
    };
    let mut sentences = closing.sentences(summary, changes);
    if !tuning.left_alone.is_empty() {
        sentences.push(format!(
            "It left {} alone, since a nudge makes calls fail; `--only` tunes such a number anyway.",
            quoted_list(&tuning.left_alone)
        ));
    }
    let method = format!("{}, tuned over {games}.", summary.manifest.variants[0].rules);
    Answer {
        name: "parameters",
        title: if kept_original { "What tuning tried" } else { "What tuning changed" }.into(),
        sentences,
        warnings: Vec::new(),
        table: AnswerTable {
            header: if kept_original {
                &["parameter", "kept", "tried", ""]
            } else {
                &["parameter", "was", "now", ""]
            },
            rows: numbers.iter().map(row).collect(),
        },
        charts: vec![("parameters", paths(tuning, &method))],
        method,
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

fn paths(TuningRecord { numbers, path_games, .. }: &TuningRecord, method: &str) -> Chart {
    let caption = Caption {
        title: "Each parameter's path".into(),
        subtitle: format!(
            "{method} Small steps come from games between nudged copies; a jump is a fitted guess \
             that won its match."
        ),
    };
    let names = short_names(&numbers.iter().map(|number| &number.name).collect::<Vec<_>>());
    let panel = |(heading, number): (String, &TunedNumber)| {
        let points = path_games.iter().zip(&number.path);
        Panel { heading, data: points.map(|(&games, &value)| (games as f64, value)).collect() }
    };
    let panels: Vec<_> = names.into_iter().zip(numbers).map(panel).collect();
    chart::tracks(&caption, "Games played", &panels)
}
