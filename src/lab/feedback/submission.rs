//! One student's part of a graded folder, and which of their losses are analysed.

use plylab_common::text::Digest;
use plylab_engine::search::Limits;
use plylab_experiment::grading::{Marks, StudentMarks};
use plylab_experiment::record::{GameRecord, PlayerRecord, Record, ScriptCopy};
use plylab_learning::analysis::{Judge, StoredGame};
use plylab_report::feedback::{OwnGames, own_file};
use serde_json::json;

use crate::archive::stored_game;

/// The judge's nodes a move, and for all of a student's losses: about a second of work.
pub const JUDGE_NODES: u64 = 1 << 16;
const STUDENT_NODES: f64 = 3e6;
const MOST_LOSSES: usize = 3;
/// Raised when an entry is examined in a new way, so that what is cached is made again.
const METHOD: u32 = 2;

pub struct GradedEntry<'a> {
    pub row: &'a StudentMarks,
    /// If their entry played.
    pub player: Option<&'a PlayerRecord>,
    pub games: &'a OwnGames,
    /// Those of the games that are to be analysed, in order.
    pub losses: Vec<(&'a GameRecord, StoredGame)>,
    /// A digest of all that decides what an examination finds.
    pub key: u64,
}

impl<'a> GradedEntry<'a> {
    pub fn new(
        record: &'a Record,
        marks: &Marks,
        row: &'a StudentMarks,
        games: &'a OwnGames,
    ) -> Self {
        let (variant, student) = (&record.manifest.variants[0], &row.student);
        let player = student.player().map(|player| &variant.players[player]);
        let name = |player: usize| marks.opponents.get(player).map_or(&student.name, |it| &it.name);
        let stored = |game: &'a GameRecord| {
            let names = game.fixture.players.map(|player| name(player).clone());
            (game, stored_game(game, names, variant.rules))
        };
        let losses: Vec<_> = telling_losses(row, games).into_iter().map(stored).collect();
        let inputs = json!([
            [env!("CARGO_PKG_VERSION"), own_file(student)],
            (METHOD, record.manifest.seed, variant.rules),
            player.map(|player| (&player.name, player.settings())),
            player.and_then(|player| player.script.as_ref()).map(ScriptCopy::identity),
            losses.iter().map(|(_, stored)| stored).collect::<Vec<_>>(),
        ]);
        Self { row, player, games, losses, key: Digest::of(&inputs.to_string()).number() }
    }
}

/// The opponents take turns, and those that cost marks come first. A short loss is the clearest,
/// and the quickest to judge.
fn telling_losses<'a>(row: &StudentMarks, games: &'a OwnGames) -> Vec<&'a GameRecord> {
    // If every call failed, the moves were the example's.
    let mut losses: Vec<_> = games.losses().filter(|_| row.calls.share() < 1.0).collect();
    losses.sort_by_key(|game| game.plies);
    let mut turns = vec![0; row.results.len()];
    losses.sort_by_cached_key(|game| {
        let opponent = OwnGames::opponent(game);
        turns[opponent] += 1;
        (row.results[opponent].verdict.passes(), turns[opponent])
    });
    let per_move = Judge::cost(Limits { nodes: Some(JUDGE_NODES), ..Limits::default() });
    let mut left = STUDENT_NODES;
    losses.retain(|game| {
        let moves = (game.plies - game.opening_plies).div_ceil(2);
        let cost = per_move * f64::from(moves);
        let fits = moves > 0 && cost <= left;
        left -= if fits { cost } else { 0.0 };
        fits
    });
    losses.truncate(MOST_LOSSES);
    losses.sort_by_key(|game| game.fixture.game);
    losses
}
