//! What `train` did: the tables that it filled, its learning curves, and the gain.

use plylab_common::text::{counted, grouped};
use plylab_experiment::record::{TrainedRound, TrainedTable, TrainingRecord};

use super::closing::Closing;
use super::content::{Answer, AnswerTable};
use crate::chart::{self, Caption, Chart, Panel, Series};
use crate::summary::Summary;

pub fn answer(summary: &Summary, training: &TrainingRecord) -> Answer {
    let TrainingRecord { games, positions, tables, .. } = training;
    let kept_original = training.kept_original;
    let closing = Closing {
        work: "training",
        numbers: "weights",
        best_round: training.best_round,
        kept_original,
    };
    let sample = format!(
        "{} in {}",
        counted(*positions, "position"),
        counted(*games, if training.is_self_play { "self-play game" } else { "stored game" }),
    );
    let method = format!("{}, trained on {sample}.", summary.manifest.variants[0].rules);
    let mut learnt = format!(
        "Training {} {} of {}, from {sample}.",
        if kept_original { "tried new values for" } else { "moved" },
        grouped(tables.iter().map(|table| table.moved).fold(0, u64::saturating_add)),
        counted(tables.iter().map(size).fold(0, u64::saturating_add), "weight"),
    );
    if let Some(share) = training.share_kept.filter(|&share| 0.0 < share && share < 1.0) {
        learnt += &format!(
            " The whole change was not shown to beat the original, so it was cut to {}%.",
            100.0 * share
        );
    }
    Answer {
        name: "weights",
        title: if kept_original { "What training tried" } else { "What training learnt" }.into(),
        sentences: closing.sentences(summary, learnt),
        warnings: TrainedTable::faults(tables),
        table: AnswerTable {
            header: if kept_original {
                &["table", "weights", "tried"]
            } else {
                &["table", "weights", "moved"]
            },
            rows: tables.iter().map(row).collect(),
        },
        charts: vec![("strength", strength(training, &method)), ("loss", loss(training, &method))],
        method,
        exhibits: Vec::new(),
        replaces_standings: true,
    }
}

fn size(table: &TrainedTable) -> u64 {
    table.shape.iter().fold(1, |all, &length| all.saturating_mul(length as u64))
}

fn row(table: &TrainedTable) -> Vec<String> {
    vec![table.name.clone(), grouped(size(table)), grouped(table.moved)]
}

fn strength(TrainingRecord { rounds, is_self_play, .. }: &TrainingRecord, method: &str) -> Chart {
    let games = rounds.iter().flat_map(TrainedRound::matches).map(|it| it.games()).max();
    let caption = Caption {
        title: "Strength after each round".into(),
        subtitle: format!(
            "{method} Each point is a match of up to {} at the same search. \
             A draw counts as half a win. Error bars are 95% intervals.",
            counted(games.unwrap_or(0), "game")
        ),
    };
    let series = |name: &str, test: usize| Series {
        name: name.into(),
        scores: rounds.iter().map(|round| Some(round.matches()[test].score())).collect(),
    };
    let data = vec![series("against its start", 0), series("against champion", 1)];
    let (key, values): (_, Vec<_>) = match is_self_play {
        true => ("Games played", rounds.iter().map(|round| grouped(round.games)).collect()),
        false => ("Round", (1..=rounds.len() as u64).map(grouped).collect()),
    };
    chart::sweep(&caption, key, &values, &[Panel { heading: String::new(), data }])
}

fn loss(TrainingRecord { rounds, .. }: &TrainingRecord, method: &str) -> Chart {
    // The first rounds have so few games that their losses would flatten the rest.
    let ceiling = rounds.last().and_then(|last| last.held_out_loss).map(|loss| 3.0 * loss);
    let early = rounds[..rounds.len() / 2].iter();
    let left_out = early.take_while(|round| round.held_out_loss > ceiling).count();
    let curve = |heading: &str, loss: fn(&TrainedRound) -> Option<f64>| Panel {
        heading: heading.into(),
        data: ((1..).zip(rounds).skip(left_out))
            .filter_map(|(number, round)| Some((f64::from(number), loss(round)?)))
            .collect::<Vec<_>>(),
    };
    let mut curves = vec![
        curve("games learnt from", |round| round.loss),
        curve("held-out games", |round| round.held_out_loss),
    ];
    curves.retain(|curve| !curve.data.is_empty());
    let mut subtitle = format!(
        "{method} A held-out loss far above the other calls for more games, or fewer weights."
    );
    if left_out > 0 {
        subtitle += &format!(" Before round {} it is off the scale.", left_out + 1);
    }
    chart::curves(&Caption { title: "Loss after each round".into(), subtitle }, "Round", &curves)
}
