//! Everything that has happened, in order, and the question that waits for a page to answer it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use plylab_common::clock::Moment;
use plylab_engine::search::Interrupt;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::event::{BoardEvent, Question, Reply};

/// How often a wait looks at Ctrl-C and the clock.
const POLL: Duration = Duration::from_millis(25);
/// The most events sent at once.
const BATCH: usize = 5000;
/// How long a page is given to hear that the program is ending.
const CLOSING_WAIT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct EventLog {
    state: watch::Sender<LogState>,
    /// One more than the most events that a page has been sent; 0 until a page asks.
    delivered: AtomicUsize,
}

#[derive(Default)]
struct LogState {
    events: Vec<BoardEvent>,
    open: Option<OpenQuestion>,
}

struct OpenQuestion {
    id: usize,
    question: Question,
    replies: Sender<Reply>,
}

#[derive(Debug, PartialEq)]
pub enum Refusal {
    /// That question is no longer open.
    Stale,
    NotAllowed,
}

impl LogState {
    fn is_closed(&self) -> bool {
        matches!(self.events.last(), Some(BoardEvent::Closed { .. }))
    }
}

impl EventLog {
    pub fn record(&self, event: BoardEvent) {
        self.state.send_modify(|state| state.events.push(event));
    }

    /// Waits until there are more events than `seen`, or the program is ending.
    pub async fn wait_for_news(&self, seen: usize) {
        self.delivered.fetch_max(1, Ordering::SeqCst);
        let has_news = |state: &LogState| state.events.len() != seen || state.is_closed();
        let _ = self.state.subscribe().wait_for(has_news).await;
    }

    /// A batch of the `events` after the first `seen`, and the `total` that there are.
    pub fn after(&self, seen: usize) -> Value {
        let state = self.state.borrow();
        let batch: Vec<_> = state.events.iter().skip(seen).take(BATCH).collect();
        self.delivered.fetch_max(1 + state.events.len().min(seen) + batch.len(), Ordering::SeqCst);
        json!({ "events": batch, "total": state.events.len() })
    }

    /// Says that the program is ending, unless that is said, and lets an open page hear it.
    pub fn close(&self, error: Option<String>) {
        if self.state.borrow().is_closed() {
            return;
        }
        self.record(BoardEvent::Closed { error });
        let (total, deadline) = (self.state.borrow().events.len(), Moment::now() + CLOSING_WAIT);
        while (1..=total).contains(&self.delivered.load(Ordering::SeqCst))
            && Moment::now() < deadline
        {
            std::thread::sleep(POLL);
        }
    }

    /// Waits for a reply that the question allows. An interrupt or the deadline gives none.
    pub fn ask(
        &self,
        question: Question,
        interrupt: &Interrupt,
        deadline: Option<Moment>,
    ) -> Option<Reply> {
        let (replies, inbox) = mpsc::channel();
        self.state.send_modify(|state| {
            let id = state.events.len();
            state.events.push(BoardEvent::Asked { id, question: question.clone() });
            state.open = Some(OpenQuestion { id, question, replies });
        });
        let mut reply = None;
        while reply.is_none()
            && !interrupt.is_raised()
            && deadline.is_none_or(|end| Moment::now() < end)
        {
            reply = inbox.recv_timeout(POLL).ok();
        }
        self.state.send_modify(|state| {
            state.open = None;
            state.events.push(BoardEvent::Answered);
        });
        reply
    }

    /// Whether nothing has happened since a finished game was left to stand.
    pub fn was_just_reviewed(&self) -> bool {
        let events = &self.state.borrow().events;
        matches!(
            events[..],
            [.., BoardEvent::Asked { question: Question::Review, .. }, BoardEvent::Answered]
        )
    }

    pub fn answer(&self, id: usize, reply: Reply) -> Result<(), Refusal> {
        let mut outcome = Err(Refusal::Stale);
        self.state.send_modify(|state| {
            if let Some(open) =
                state.open.take_if(|open| open.id == id && open.question.allows(&reply))
            {
                outcome = open.replies.send(reply).map_err(|_| Refusal::Stale);
            } else if state.open.as_ref().is_some_and(|open| open.id == id) {
                outcome = Err(Refusal::NotAllowed);
            }
        });
        outcome
    }
}
