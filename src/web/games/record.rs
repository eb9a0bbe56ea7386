//! The games so far, and the forms in which a page is sent them.

use std::time::{Duration, SystemTime};

use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Playout};
use plylab_report::viewer::{EndingView, GameView, PlayerView, TimingView};
use serde::Serialize;

use super::standings::{StandingRow, standings};

/// Who takes part.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Roster {
    pub players: Vec<PlayerView>,
    /// How many games there are to be, if this is a competition.
    pub planned: Option<u64>,
    pub left_out: Vec<LeftOutEntry>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LeftOutEntry {
    pub player: PlayerView,
    /// On one line, and in full.
    pub why: String,
    pub error: String,
}

/// What went into a move.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MoveNotes {
    pub time: String,
    pub depth: Option<u32>,
    /// The search's value for the mover, unless it saw the end.
    pub expects: Option<f64>,
    pub win_in: Option<i64>,
    /// The script's value for the position that it faced.
    pub value: Option<f64>,
    pub terms: Vec<(String, f64)>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LogLine {
    #[cfg_attr(test, ts(as = "plylab_report::viewer::typescript::Side"))]
    pub side: Side,
    /// The ply that its turn was to make.
    pub ply: u32,
    pub text: String,
}

pub struct FollowedGame {
    pub number: u64,
    /// Top's and bottom's places in the roster.
    pub players: [usize; 2],
    pub playout: Playout,
    /// How many of its moves were given.
    pub opening: u32,
    /// One for each move.
    pub thoughts: Vec<Option<MoveNotes>>,
    /// If the game has a clock.
    pub timing: Option<TimingView>,
    /// When the mover's clock started, while it runs.
    pub turn_began: Option<u64>,
    pub log: Vec<LogLine>,
    /// The sides that people play.
    pub people: Vec<Side>,
    pub outcome: Option<Outcome>,
    /// The cause of a forfeit.
    pub detail: String,
}

/// A game in a list.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameHeading {
    number: u64,
    top: PlayerView,
    bottom: PlayerView,
    end: Option<EndingView>,
}

/// A whole game, as far as it has got.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownGame {
    /// Its place in the order of play.
    index: usize,
    /// Its number in `games.csv`.
    number: u64,
    title: String,
    view: GameView,
    /// One for each move. A move that was given has none.
    thoughts: Vec<Option<MoveNotes>>,
    timing: Option<TimingView>,
    /// When the mover's clock started, in milliseconds since 1970, while it runs.
    turn_began: Option<u64>,
    log: Vec<LogLine>,
    #[cfg_attr(test, ts(as = "Vec<plylab_report::viewer::typescript::Side>"))]
    people: Vec<Side>,
    detail: String,
    /// The table as it began, and with its result. The page keeps a result back until it is seen.
    table_before: Vec<StandingRow>,
    table_after: Vec<StandingRow>,
}

#[derive(Default)]
pub struct GameRecords {
    pub roster: Roster,
    /// In the order of play. Only the last can still change.
    pub games: Vec<FollowedGame>,
}

impl GameRecords {
    pub fn heading(&self, game: &FollowedGame) -> GameHeading {
        let [top, bottom] = self.players_of(game);
        GameHeading { number: game.number, top, bottom, end: ending_of(game) }
    }

    pub fn shown(&self, index: usize) -> Option<ShownGame> {
        let game = self.games.get(index)?;
        let mut view = GameView::new(&game.playout, game.opening, self.players_of(game));
        view.end = ending_of(game);
        Some(ShownGame {
            index,
            number: game.number,
            title: game.playout.rules().to_string(),
            view,
            thoughts: game.thoughts.clone(),
            timing: game.timing.clone(),
            turn_began: game.turn_began,
            log: game.log.clone(),
            people: game.people.clone(),
            detail: game.detail.clone(),
            table_before: self.table_after(index),
            table_after: self.table_after(index + 1),
        })
    }

    fn table_after(&self, games: usize) -> Vec<StandingRow> {
        let results = self.games[..games].iter().filter_map(|it| Some((it.players, it.outcome?)));
        standings(self.roster.players.len(), results)
    }

    fn players_of(&self, game: &FollowedGame) -> [PlayerView; 2] {
        game.players.map(|player| self.roster.players[player].clone())
    }
}

/// The moment that is `time` from now, as a page reads its own clock: in milliseconds since 1970.
pub fn page_time_in(time: Duration) -> u64 {
    (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + time).as_millis() as u64
}

fn ending_of(game: &FollowedGame) -> Option<EndingView> {
    game.outcome.map(|outcome| EndingView::new(outcome, game.playout.position()))
}
