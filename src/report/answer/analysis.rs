//! What `analyse` found: who errs, when and why.

use std::path::Path;

use plylab_common::text::{counted, grouped};
use plylab_learning::analysis::{
    Analysis, Cause, MoveCounts, MoveMark, PlayerFindings, SampleCoverage, Stage,
};

use super::content::{Answer, AnswerTable};
use super::telling::{command, exhibit};
use crate::chart::{self, Caption, Chart};
use crate::format::{hundredths, rounded};
use crate::labels::short_names;
use crate::{causes, game_title};

/// The players who get sentences of their own, and those who get bars.
const MOST_DESCRIBED: usize = 3;
const MOST_CHARTED: usize = 30;

const HEADER: [&str; 12] = [
    "player",
    "games",
    "moves",
    "mistakes in 100",
    "opening",
    "middle game",
    "ending",
    "horizon",
    "judgement",
    "tie",
    "unsettled",
    "won endings let go",
];

const KEY: &str = "The table gives mistakes in 100 moves: over the whole game, within each stage, \
                   and for each cause.";

/// `folder` is the one that holds the analysis.
pub fn answer(analysis: &Analysis, folder: &Path) -> Answer {
    let players = analysis.findings();
    let (method, telling) = (method(analysis, &players), analysis.telling());
    let findings = players.iter().take(MOST_DESCRIBED).map(finding);
    let (game, footnote) = (game_sentence(analysis), footnote(&players));
    Answer {
        name: "mistakes",
        title: "Why games were lost".into(),
        method: format!("{game}{KEY} {method}{footnote}"),
        warnings: warnings(analysis, &players),
        table: AnswerTable { header: &HEADER, rows: players.iter().map(row).collect() },
        charts: charts(&players[..players.len().min(MOST_CHARTED)], &format!("{game}{method}")),
        sentences: findings.chain([KEY.into(), method]).collect(),
        exhibits: telling
            .iter()
            .map(|each| exhibit(each, command(each, analysis, folder)))
            .collect(),
        replaces_standings: false,
    }
}

/// The rules that all the analysed games share, to begin a caption.
fn game_sentence(analysis: &Analysis) -> String {
    let rules = analysis.reviews.iter().map(|review| review.game.rules.phrases());
    match game_title::common(rules).join(", ") {
        game if game.is_empty() => game,
        game => format!("The game is {game}. "),
    }
}

fn method(analysis: &Analysis, players: &[PlayerFindings<'_>]) -> String {
    let (contents, games) = (&analysis.contents, analysis.by_game().count() as u64);
    let taken = match (analysis.is_whole_run(), games) {
        (true, 1) => "the one game".into(),
        (true, _) => format!("all {}", counted(games, "game")),
        (false, _) => format!("{} of the {}", grouped(games), counted(contents.offered, "game")),
    };
    let weighting = match players.iter().any(|player| player.coverage == SampleCoverage::Estimated)
    {
        true => {
            " Losses, draws and wins are weighted, so that the figures estimate the whole run's."
        }
        false => "",
    };
    format!(
        "The judge ({}) went through {taken}.{weighting} A mistake throws away {} percentage \
         points of expected score, or more.",
        contents.judge,
        hundredths(MoveMark::Mistake.threshold(), 0)
    )
}

fn warnings(analysis: &Analysis, players: &[PlayerFindings<'_>]) -> Vec<String> {
    let lacks_a_result = players.iter().any(|player| player.coverage == SampleCoverage::SampleOnly);
    let mut moves = analysis.reviews.iter().flat_map(|review| &review.moves);
    let lacks_depths = moves.any(|it| it.cause == Some(Cause::Judgement) && it.deeper.is_empty());
    let partial = "a row marked * is only of the games analysed, which may not stand for that \
                   player's others; analyse more games, or one --player";
    let untested = "this analysis did not try every depth, so its `judgement` includes moves that \
                    the script gives up for another poor one; analyse again to tell them apart";
    let warnings = [(lacks_a_result, partial), (lacks_depths, untested)].into_iter();
    warnings.filter(|&(applies, _)| applies).map(|(_, warning)| warning.into()).collect()
}

/// Every figure in it is one of the player's row.
fn finding(findings: &PlayerFindings<'_>) -> String {
    let PlayerFindings { player, coverage, counts, sampled, .. } = findings;
    let games = counted(findings.games, "game");
    let about = if *coverage == SampleCoverage::Estimated { "about " } else { "" };
    let mut finding = match coverage {
        SampleCoverage::All => format!("{player} made"),
        SampleCoverage::Estimated if sampled.mistakes > 0.0 => format!("{player} made"),
        _ => format!("In the {games} analysed, {player} made"),
    };
    if sampled.mistakes == 0.0 {
        finding += &format!(" no mistake in {}.", counted(whole(sampled.moves), "move"));
    } else {
        let stage = largest(Stage::ALL, |stage| counts.rate_in(stage));
        let stage = stage.map(|(stage, rate)| format!(", most often in the {stage} ({rate:.1})"));
        let (rate, stage) = (rounded(counts.rate(), 1), stage.unwrap_or_default());
        finding += &format!(" {about}{rate:.1} mistakes in 100 moves{stage}.");
    }
    if let Some((cause, rate)) = largest(Cause::ALL, |cause| counts.rate_of(cause)) {
        let meaning = meaning(cause, findings);
        finding += &format!(" The commonest cause is `{cause}` ({rate:.1}): {meaning}.");
    }
    if counts.won_endings_let_go > 0.0 {
        let let_go = grouped(whole(counts.won_endings_let_go));
        let won = counted(whole(counts.won_endings), "won ending");
        finding += &format!(" It let go {about}{let_go} of {about}{won}.");
    }
    finding
}

/// The one with the highest rate as the table shows it, unless that is shared.
fn largest<T: Copy, const N: usize>(
    all: [T; N],
    rate: impl Fn(T) -> Option<f64>,
) -> Option<(T, f64)> {
    let rates = all.map(|each| (each, rounded(rate(each).unwrap_or(0.0), 1)));
    let is_highest =
        |&(_, own): &(T, f64)| rates.iter().filter(|other| other.1 >= own).count() == 1;
    rates.into_iter().find(is_highest)
}

fn meaning(cause: Cause, PlayerFindings { judgement_depths, .. }: &PlayerFindings<'_>) -> String {
    let depths = || judgement_depths.iter().flatten();
    match (cause, depths().min().zip(depths().max())) {
        (Cause::Horizon, _) => "searching deeper, it finds a better move".into(),
        (Cause::Tie, _) => {
            "searching deeper, it rates another move as high and none higher, so chance chooses"
                .into()
        }
        (Cause::Unsettled, _) => {
            "searching deeper, it changes its move without settling on a better one".into()
        }
        (Cause::Judgement, None) => "searching deeper, it found no better move".into(),
        (Cause::Judgement, Some((least, most))) => match Vec::from_iter(judgement_depths)[..] {
            [always] => format!("at {} it still chooses the same move", causes::depths(always)),
            _ => format!(
                "it still chooses the same move at each depth tried; those lie from {least} to {most}"
            ),
        },
    }
}

fn whole(count: f64) -> u64 {
    count.round() as u64
}

fn row(
    findings @ PlayerFindings { player, games, counts, .. }: &PlayerFindings<'_>,
) -> Vec<String> {
    let figure = |rate: Option<f64>| rate.map(|rate| format!("{:.1}", rounded(rate, 1)));
    let games = match findings.offered {
        Some(offered) if offered != *games => {
            format!("{} of {}", grouped(*games), grouped(offered))
        }
        _ => grouped(*games),
    };
    let about = if findings.coverage == SampleCoverage::Estimated { "about " } else { "" };
    let [moves, let_go, won] =
        [counts.moves, counts.won_endings_let_go, counts.won_endings].map(whole).map(grouped);
    let rates = [Some(counts.rate())]
        .into_iter()
        .chain(Stage::ALL.map(|stage| counts.rate_in(stage)))
        .chain(Cause::ALL.map(|cause| counts.rate_of(cause)));
    let mut row = vec![marked(player, findings), games, format!("{about}{moves}")];
    row.extend(rates.map(|rate| figure(rate).unwrap_or_default()));
    let about = if counts.won_endings > 0.0 { about } else { "" };
    row.push(format!("{about}{let_go} of {won}"));
    row
}

fn marked(name: &str, findings: &PlayerFindings<'_>) -> String {
    name.to_owned() + if findings.coverage == SampleCoverage::SampleOnly { " *" } else { "" }
}

fn footnote(players: &[PlayerFindings<'_>]) -> &'static str {
    let is_marked = players.iter().any(|player| player.coverage == SampleCoverage::SampleOnly);
    if is_marked { " * Only of the games analysed." } else { "" }
}

fn charts(players: &[PlayerFindings<'_>], method: &str) -> Vec<(&'static str, Chart)> {
    let names = short_names(&players.iter().map(|findings| findings.player).collect::<Vec<_>>());
    let named = || names.iter().zip(players).map(|(name, it)| (marked(name, it), &it.counts));
    let caption = |title: &str| Caption {
        title: title.into(),
        subtitle: [method, footnote(players)].concat(),
    };
    let mut charts = Vec::new();
    let by_stage: Vec<_> = named().flat_map(|(name, counts)| stage_bars(name, counts)).collect();
    if !by_stage.is_empty() {
        let (axis, parts) =
            ("Mistakes in 100 moves of that stage", ["Opening", "Middle game", "Ending"]);
        let chart = chart::stacks(&caption("When mistakes are made"), axis, &parts, by_stage);
        charts.push(("mistakes-by-stage", chart));
    }
    let by_cause = named().filter_map(|(name, counts)| {
        Some((
            name,
            Cause::ALL.into_iter().map(|cause| counts.rate_of(cause)).collect::<Option<_>>()?,
        ))
    });
    let by_cause: Vec<_> = by_cause.collect();
    if !by_cause.is_empty() {
        let (axis, parts) = ("Mistakes in 100 moves", ["Horizon", "Judgement", "Tie", "Unsettled"]);
        let chart = chart::stacks(&caption("Why mistakes are made"), axis, &parts, by_cause);
        charts.push(("mistakes-by-cause", chart));
    }
    if players.iter().any(|player| player.counts.won_endings > 0.0) {
        let bar = |(name, counts): (String, &MoveCounts)| {
            let [all, let_go] = [counts.won_endings, counts.won_endings_let_go].map(f64::round);
            (name, vec![all - let_go, let_go])
        };
        let (axis, parts) = ("Games with a won ending", ["Won", "Let go"]);
        let chart =
            chart::stacks(&caption("Won endings let go"), axis, &parts, named().map(bar).collect());
        charts.push(("won-endings-let-go", chart));
    }
    charts
}

/// Each stage has its own hundred moves, so its rate is a bar of its own, in that stage's colour.
fn stage_bars(name: String, counts: &MoveCounts) -> impl Iterator<Item = (String, Vec<f64>)> {
    Stage::ALL.into_iter().filter_map(move |stage| {
        let rate = counts.rate_in(stage)?;
        let parts = Stage::ALL.map(|part| if part == stage { rate } else { 0.0 });
        Some((format!("{name}, {stage}"), parts.into()))
    })
}
