//! What `analyse` found: who errs, when and why.

use std::path::Path;

use plylab_common::text::{counted, grouped};
use plylab_learning::analysis::{Analysis, Cause, Mark, Stage, Tally};

use super::content::{Answer, Table};
use super::telling::exhibit;
use crate::chart::{self, Caption, Chart};
use crate::format::hundredths;
use crate::labels::short_names;

/// The players who get sentences of their own, and those who get bars.
const MOST_DESCRIBED: usize = 3;
const MOST_CHARTED: usize = 30;

/// `folder` is the one that holds the analysis.
pub fn answer(analysis: &Analysis, folder: &Path) -> Answer {
    let tallies = analysis.tallies();
    let names = short_names(&tallies.iter().map(|tally| tally.player).collect::<Vec<_>>());
    let players: Vec<_> = names.iter().map(String::as_str).zip(&tallies).collect();
    let findings = players.iter().take(MOST_DESCRIBED).map(|&(name, tally)| finding(name, tally));
    let header = &[
        "player",
        "moves",
        "mistakes in 100",
        "opening",
        "middle game",
        "ending",
        "horizon",
        "judgement",
        "won endings let go",
    ];
    let label = |player: &str| {
        players.iter().find(|(_, tally)| tally.player == player).map_or("", |each| each.0)
    };
    let exhibits = analysis.telling().into_iter();
    Answer {
        title: "Why games were lost".into(),
        sentences: findings.chain([method(analysis)]).collect(),
        warnings: Vec::new(),
        table: Table {
            header,
            rows: players.iter().map(|&(name, tally)| row(name, tally)).collect(),
        },
        charts: charts(analysis, &players[..players.len().min(MOST_CHARTED)]),
        exhibits: exhibits
            .map(|each| exhibit(&each, label(each.review.player()), analysis, folder))
            .collect(),
        replaces_standings: false,
    }
}

fn method(analysis: &Analysis) -> String {
    let (contents, games) = (&analysis.contents, analysis.by_game().count() as u64);
    let taken = match games == contents.offered {
        true => format!("all {}", counted(games, "game")).replace("all 1 game", "the one game"),
        false => format!(
            "{} of the {}, losses first, so the rates are above those of all its games",
            grouped(games),
            counted(contents.offered, "game")
        ),
    };
    let points = hundredths(Mark::Mistake.threshold(), 0);
    format!(
        "The judge ({}) went through {taken}. A mistake throws away {points} points of expected score, or more.",
        contents.judge
    )
}

fn finding(name: &str, tally: &Tally<'_>) -> String {
    let worst = Stage::ALL.into_iter().max_by_key(|stage| tally.mistakes_by_stage.get(stage));
    let mut finding = match worst.filter(|_| tally.mistakes > 0) {
        Some(stage) => format!(
            "{name} makes {:.1} mistakes in 100 moves, the largest share in the {stage}.",
            tally.rate()
        ),
        None => format!("{name} made no mistake in {}.", counted(tally.moves, "move")),
    };
    let [horizon, judgement] =
        [Cause::Horizon, Cause::Judgement].map(|cause| tally.caused_by(cause));
    if horizon + judgement > 0 {
        let all = counted(horizon + judgement, "mistake");
        finding += &match judgement >= horizon {
            true => format!(
                " Its judgement explains {judgement} of {all}: looking deeper does not mend those."
            ),
            false => format!(
                " Its horizon explains {horizon} of {all}: it avoids those when it looks deeper."
            ),
        };
    }
    if tally.won_endings_let_go > 0 {
        let won = counted(tally.won_endings, "won ending");
        finding += &format!(" It let go {} of {won}.", grouped(tally.won_endings_let_go));
    }
    finding
}

fn row(name: &str, tally: &Tally<'_>) -> Vec<String> {
    let figure = |rate: Option<f64>| rate.map_or_else(String::new, |rate| format!("{rate:.1}"));
    let of_cause = |cause| {
        (!tally.mistakes_by_cause.is_empty()).then(|| tally.per_hundred(tally.caused_by(cause)))
    };
    let mut row = vec![name.into(), grouped(tally.moves), figure(Some(tally.rate()))];
    row.extend(Stage::ALL.map(|stage| figure(tally.rate_in(stage))));
    row.extend([Cause::Horizon, Cause::Judgement].map(|cause| figure(of_cause(cause))));
    row.push(format!("{} of {}", grouped(tally.won_endings_let_go), grouped(tally.won_endings)));
    row
}

fn charts(analysis: &Analysis, players: &[(&str, &Tally<'_>)]) -> Vec<(&'static str, Chart)> {
    let bars = |parts: &dyn Fn(&Tally<'_>) -> Vec<f64>| {
        players.iter().map(|&(name, tally)| (name.to_owned(), parts(tally))).collect()
    };
    let caption = |title: &str| Caption { title: title.into(), subtitle: method(analysis) };
    let (axis, mut charts) = ("Mistakes in 100 moves", Vec::new());
    if !players.is_empty() {
        let share = |tally: &Tally<'_>, stage| {
            tally.per_hundred(tally.mistakes_by_stage.get(&stage).copied().unwrap_or(0))
        };
        let by_stage = bars(&|tally| Stage::ALL.map(|stage| share(tally, stage)).into());
        let parts = ["Opening", "Middle game", "Ending"];
        charts.push((
            "mistakes-by-stage",
            chart::stacks(&caption("When mistakes are made"), axis, &parts, by_stage),
        ));
    }
    if players.iter().any(|(_, tally)| !tally.mistakes_by_cause.is_empty()) {
        let causes = [Cause::Judgement, Cause::Horizon];
        let by_cause =
            bars(&|tally| causes.map(|cause| tally.per_hundred(tally.caused_by(cause))).into());
        let parts = ["Judgement: made at any depth", "Horizon: avoided by looking deeper"];
        charts.push((
            "mistakes-by-cause",
            chart::stacks(&caption("Why mistakes are made"), axis, &parts, by_cause),
        ));
    }
    if players.iter().any(|(_, tally)| tally.won_endings > 0) {
        let endings = bars(&|tally| {
            vec![
                (tally.won_endings - tally.won_endings_let_go) as f64,
                tally.won_endings_let_go as f64,
            ]
        });
        let chart = chart::stacks(
            &caption("Won endings let go"),
            "Games with a won ending",
            &["Won", "Let go"],
            endings,
        );
        charts.push(("won-endings-let-go", chart));
    }
    charts
}
