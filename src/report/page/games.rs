//! The embedded games, as the page's script reads them.

use anyhow::Result;
use plylab_common::text::escape;
use plylab_engine::board::Side;
use plylab_engine::rules::{Playout, Reason, Rules};
use plylab_experiment::record::{GameRecord, PlayerRecord};
use plylab_learning::analysis::{Analysis, GameReview, StoredGame};
use serde::Serialize;

use super::move_table::{MoveTable, PackedMove};
use super::scripts::embedded;
use crate::labels::short_names;
use crate::sample::GameSample;
use crate::summary::Summary;
use crate::viewer::{BoardView, EndingView, JudgedView, PlayerView, PositionView, TimingView};

#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct EmbeddedRun {
    players: Vec<PlayerView>,
    boards: Vec<BoardView>,
    variants: Vec<EmbeddedVariant>,
    moves: Vec<PackedMove>,
    games: Vec<EmbeddedGame>,
    /// Counts of all the games that were played, unless there are too many pairings.
    totals: Option<Vec<GameTotal>>,
    /// No game has a higher number.
    last_game: u64,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct EmbeddedVariant {
    label: String,
    /// A place in `boards`.
    board: usize,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct EmbeddedGame {
    number: u64,
    variant: usize,
    /// Top, then bottom.
    players: [usize; 2],
    start: PositionView,
    /// Places in the run's `moves`.
    moves: Vec<usize>,
    opening: u32,
    end: Option<EndingView>,
    detail: String,
    /// The position that a script failed on.
    failed_on: Option<PositionView>,
    judged: Vec<JudgedView>,
    timing: Option<TimingView>,
}

/// How many games had these players and this result.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct GameTotal {
    variant: usize,
    players: [usize; 2],
    #[cfg_attr(feature = "typescript", ts(type = r#""top" | "bottom" | "draw""#))]
    result: &'static str,
    forfeit: bool,
    games: u64,
}

impl EmbeddedRun {
    fn add_variant(&mut self, label: String, rules: &Rules) {
        let board = place_of(BoardView::new(rules), &mut self.boards);
        self.variants.push(EmbeddedVariant { label, board });
    }
}

/// JSON that can stand inside a `<script>` element. With `totals`, the filters count every game.
pub fn json(
    summary: &Summary,
    games: &[(&GameRecord, &Playout)],
    totals: Option<&GameSample>,
) -> Result<String> {
    let manifest = &summary.manifest;
    let names = manifest.names().into_iter().zip(&summary.labels.players);
    let total = |(&(variant, players, result, forfeit), &games)| GameTotal {
        variant,
        players,
        result,
        forfeit,
        games,
    };
    let mut run = EmbeddedRun {
        players: names.map(|(name, short)| PlayerView::new(name, short)).collect(),
        totals: totals.map(|sample| sample.totals.iter().map(total).collect()),
        last_game: manifest.schedule().games(),
        ..EmbeddedRun::default()
    };
    for (index, variant) in manifest.variants.iter().enumerate() {
        run.add_variant(summary.labels.variant(index), &variant.rules);
    }
    let on_show = summary.analysis.as_ref().map(Analysis::on_show).unwrap_or_default();
    let mut table = MoveTable::default();
    for &(game, playout) in games {
        let analysis = summary.analysis.as_ref().filter(|_| on_show.contains(&game.fixture.game));
        let reviews = analysis.map(|analysis| analysis.of_game(game.fixture.game, &game.moves));
        let timing = TimingView::of_record(game, manifest);
        let moves = table.places_of(playout, run.variants[game.fixture.variant].board);
        run.games.push(EmbeddedGame {
            moves,
            ..of_record(game, timing, playout, reviews.unwrap_or_default())?
        });
    }
    embedded(&EmbeddedRun { moves: table.pack(), ..run })
}

/// As [`json`], for the games of a PDN file. Each board that they are played on is a variant.
pub fn of_analysis(analysis: &Analysis) -> Result<String> {
    let shown = analysis.on_show();
    let mut run = EmbeddedRun { last_game: u32::MAX.into(), ..EmbeddedRun::default() };
    let mut table = MoveTable::default();
    let mut names = Vec::new();
    for reviews in analysis.by_game().filter(|each| shown.contains(&each[0].game.number)) {
        let stored @ StoredGame { number, players, rules, score, .. } = &reviews[0].game;
        let playout = stored.playout()?;
        let winner = |score: f64| (score != 0.5).then_some(Side::from_top(score > 0.5));
        let board = place_of(BoardView::new(rules), &mut run.boards);
        run.games.push(EmbeddedGame {
            number: *number,
            variant: board,
            players: players.each_ref().map(|name| place_of(name.clone(), &mut names)),
            start: PositionView::new(rules, playout.start()),
            moves: table.places_of(&playout, board),
            opening: 0,
            end: score.map(|score| EndingView::unexplained(winner(score))),
            detail: String::new(),
            failed_on: None,
            judged: JudgedView::all(&playout, reviews)?,
            timing: None,
        });
    }
    let player = |(name, short): (&String, String)| PlayerView::new(name, &short);
    run.players = names.iter().zip(short_names(&names)).map(player).collect();
    let variant = |board| EmbeddedVariant { label: String::new(), board };
    run.variants = (0..run.boards.len()).map(variant).collect();
    embedded(&EmbeddedRun { moves: table.pack(), ..run })
}

/// As [`json`], for a student's own games, whose players are places in `players`.
pub fn of_student(
    games: &[GameRecord],
    players: &[(&str, &PlayerRecord)],
    rules: &Rules,
    reviews: &[GameReview],
) -> Result<String> {
    let names: Vec<_> = players.iter().map(|&(name, _)| name).collect();
    let player = |(name, short): (&&str, String)| PlayerView::new(name, &short);
    let mut run = EmbeddedRun {
        players: names.iter().zip(short_names(&names)).map(player).collect(),
        last_game: games.len() as u64,
        ..EmbeddedRun::default()
    };
    run.add_variant(String::new(), rules);
    let mut table = MoveTable::default();
    for game in games {
        let playout = game.playout(*rules)?;
        let review = reviews.iter().find(|review| review.game.number == game.fixture.game);
        let reviews = review.map(std::slice::from_ref).unwrap_or_default();
        let timing = TimingView::between(game, game.fixture.players.map(|it| players[it].1));
        let moves = table.places_of(&playout, 0);
        run.games.push(EmbeddedGame { moves, ..of_record(game, timing, &playout, reviews)? });
    }
    embedded(&EmbeddedRun { moves: table.pack(), ..run })
}

fn place_of<T: PartialEq>(item: T, list: &mut Vec<T>) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

/// All but the moves, whose places are not yet known.
fn of_record(
    game: &GameRecord,
    timing: Option<TimingView>,
    playout: &Playout,
    reviews: &[GameReview],
) -> Result<EmbeddedGame> {
    let rules = playout.rules();
    // A script fails somewhere in its search, and its error ends with that position.
    let failed_on = (game.detail.rsplit_once(", at "))
        .filter(|_| game.outcome.reason == Reason::ScriptError)
        .and_then(|(_, fen)| rules.read_fen(fen).ok());
    Ok(EmbeddedGame {
        number: game.fixture.game,
        variant: game.fixture.variant,
        players: game.fixture.players,
        start: PositionView::new(rules, playout.start()),
        moves: Vec::new(),
        opening: game.opening_plies,
        end: Some(EndingView::new(game.outcome, playout.position())),
        detail: escape::line(&game.detail).into(),
        failed_on: failed_on.map(|read| PositionView::new(rules, &read.position)),
        judged: JudgedView::all(playout, reviews)?,
        timing,
    })
}

#[cfg(all(test, feature = "typescript"))]
mod tests {
    use crate::viewer::typescript::Declarations;

    #[test]
    fn the_stored_types_are_fresh() {
        Declarations::importing_viewer()
            .with::<super::EmbeddedRun>()
            .assert_stored("page/types.d.ts");
    }
}
