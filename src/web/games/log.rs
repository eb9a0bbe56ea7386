//! Where the game loop's thread meets the pages: the games so far, and the one open question.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use plylab_common::clock::Moment;
use plylab_engine::search::Interrupt;
use plylab_experiment::locked;
use serde::Serialize;

use super::question::{Asked, Question, Reply};
use super::record::{FollowedGame, GameHeading, GameRecords, Roster, ShownGame};
use crate::web::news::News;

/// How often a wait looks at Ctrl-C and the clock.
const POLL: Duration = Duration::from_millis(25);
const MOVED_ON: &str = "The game has moved on.";

/// Counted over all logs, so that a reply meant for one game fits no other.
static QUESTIONS_ASKED: AtomicU64 = AtomicU64::new(0);

pub struct GameLog {
    state: Mutex<LogState>,
    news: News,
}

#[derive(Default)]
struct LogState {
    /// Counts the changes.
    revision: u64,
    records: GameRecords,
    open: Option<(Asked, Sender<Reply>)>,
    /// Whether no game has changed since a finished one was left to stand.
    was_just_reviewed: bool,
    error: Option<String>,
}

/// What one page has been sent.
#[derive(Default)]
pub struct GamesSeen {
    revision: u64,
    games: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GamesUpdate {
    roster: Roster,
    /// The page keeps this many of the headings that it has, and `headings` follow them.
    kept: usize,
    headings: Vec<GameHeading>,
    /// The game that was the latest in the last update, if another has begun since.
    finished: Option<ShownGame>,
    latest: Option<ShownGame>,
    asked: Option<Asked>,
    /// What has stopped the games, if plylab itself has failed.
    error: Option<String>,
}

impl GameLog {
    pub fn new(news: News) -> Self {
        Self { state: Mutex::default(), news }
    }

    fn change<T>(&self, change: impl FnOnce(&mut LogState) -> T) -> T {
        let mut state = locked(&self.state);
        state.revision += 1;
        self.news.announce();
        change(&mut state)
    }

    pub(super) fn record(&self, change: impl FnOnce(&mut GameRecords)) {
        self.change(|state| {
            state.was_just_reviewed = false;
            change(&mut state.records);
        });
    }

    pub(super) fn record_in_game(&self, change: impl FnOnce(&mut FollowedGame)) {
        self.record(|records| _ = records.games.last_mut().map(change));
    }

    pub fn fail(&self, error: String) {
        self.change(|state| state.error = Some(error));
    }

    pub fn game(&self, index: usize) -> Option<ShownGame> {
        locked(&self.state).records.shown(index)
    }

    /// What a page lacks, if anything.
    pub fn update_after(&self, seen: &mut GamesSeen) -> Option<GamesUpdate> {
        let LogState { revision, records, open, error, .. } = &*locked(&self.state);
        if *revision == seen.revision {
            return None;
        }
        let (kept, games) = (seen.games.saturating_sub(1), records.games.len());
        let has_moved_on = (1..games).contains(&seen.games);
        *seen = GamesSeen { revision: *revision, games };
        Some(GamesUpdate {
            roster: records.roster.clone(),
            kept,
            headings: records.games[kept..].iter().map(|game| records.heading(game)).collect(),
            finished: has_moved_on.then(|| records.shown(kept)).flatten(),
            latest: games.checked_sub(1).and_then(|last| records.shown(last)),
            asked: open.as_ref().map(|(asked, _)| asked.clone()),
            error: error.clone(),
        })
    }

    /// Waits for a reply that the question allows. An interrupt or the deadline gives none.
    pub fn ask(
        &self,
        question: Question,
        interrupt: &Interrupt,
        deadline: Option<Moment>,
    ) -> Option<Reply> {
        let ((replies, inbox), is_review) = (mpsc::channel(), matches!(question, Question::Review));
        let id = QUESTIONS_ASKED.fetch_add(1, Ordering::SeqCst);
        self.change(|state| state.open = Some((Asked { id, question }, replies)));
        let mut reply = None;
        while reply.is_none()
            && !interrupt.is_raised()
            && deadline.is_none_or(|end| Moment::now() < end)
        {
            reply = inbox.recv_timeout(POLL).ok();
        }
        self.change(|state| (state.open, state.was_just_reviewed) = (None, is_review));
        reply
    }

    pub fn was_just_reviewed(&self) -> bool {
        locked(&self.state).was_just_reviewed
    }

    /// Each question takes one reply.
    pub fn answer(&self, id: u64, reply: Reply) -> Result<()> {
        let mut state = locked(&self.state);
        let (asked, _) = state.open.as_ref().filter(|(it, _)| it.id == id).context(MOVED_ON)?;
        ensure!(asked.question.allows(&reply), "That cannot be done now.");
        state.open.take().and_then(|(_, replies)| replies.send(reply).ok()).context(MOVED_ON)
    }
}
