//! The one stream of events, which keeps a page up to date.
//!
//! An event gives the present state of something, and not a change to it. So a page that opens late,
//! reloads or loses touch needs nothing that it has missed, and a slow one skips to the present.

use std::sync::Arc;
use std::time::Duration;

use plylab_lab::Listing;
use serde::Serialize;
use tokio::sync::watch;

use super::games::{GameLog, GamesSeen, GamesUpdate};
use super::state::{App, AppMode};
use super::workbench::JobStatus;

/// The least time between two messages to one page, however fast games are played.
const MESSAGE_GAP: Duration = Duration::from_millis(30);

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum ServerEvent {
    /// The first of all. Calls about a game quote this id.
    Opened {
        page: u64,
    },
    Listing {
        listing: Listing,
    },
    /// The latest job.
    Job {
        job: JobStatus,
    },
    Games {
        update: Box<GamesUpdate>,
    },
    /// The last of all: the program is ending.
    Closed,
}

/// One page's stream, and what it has been sent.
pub struct EventStream {
    app: Arc<App>,
    page: u64,
    news: watch::Receiver<()>,
    has_begun: bool,
    has_ended: bool,
    listing: Option<Arc<Listing>>,
    job: Option<JobStatus>,
    games: Option<(Arc<GameLog>, GamesSeen)>,
}

impl EventStream {
    pub fn open(app: Arc<App>) -> Self {
        Self {
            page: app.open_page(),
            news: app.news.subscribe(),
            app,
            has_begun: false,
            has_ended: false,
            listing: None,
            job: None,
            games: None,
        }
    }

    /// Waits for the next message, whose events the page takes in together.
    pub async fn next(&mut self) -> Option<Vec<ServerEvent>> {
        while !self.has_ended {
            if self.has_begun {
                tokio::time::sleep(MESSAGE_GAP).await;
                self.news.changed().await.ok()?;
            }
            let events = self.unsent();
            if !events.is_empty() {
                return Some(events);
            }
        }
        None
    }

    fn unsent(&mut self) -> Vec<ServerEvent> {
        // Read first, so that whatever happened before the end is sent with it.
        self.has_ended = self.app.is_closed();
        let mut events = Vec::new();
        if !std::mem::replace(&mut self.has_begun, true) {
            events.push(ServerEvent::Opened { page: self.page });
        }
        if let AppMode::Workbench(bench) = &self.app.mode {
            let listing = bench.listing();
            if !self.listing.as_ref().is_some_and(|sent| Arc::ptr_eq(sent, &listing)) {
                events.push(ServerEvent::Listing { listing: Listing::clone(&listing) });
                self.listing = Some(listing);
            }
            if let Some(job) = bench.runner.status().filter(|job| Some(job) != self.job.as_ref()) {
                self.job = Some(job.clone());
                events.push(ServerEvent::Job { job });
            }
        }
        events.extend(self.unsent_games().map(|it| ServerEvent::Games { update: Box::new(it) }));
        events.extend(self.has_ended.then_some(ServerEvent::Closed));
        events
    }

    fn unsent_games(&mut self) -> Option<GamesUpdate> {
        let log = self.app.games_of(self.page)?;
        self.games.take_if(|(followed, _)| !Arc::ptr_eq(followed, &log));
        let (log, seen) = self.games.get_or_insert((log, GamesSeen::default()));
        log.update_after(seen)
    }
}

impl Drop for EventStream {
    fn drop(&mut self) {
        self.app.close_page(self.page);
    }
}
