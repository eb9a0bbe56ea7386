//! Everything that has happened, in order, and the question that waits for a page to answer it.

use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use tokio::sync::watch;

use super::event::{Event, Question, Reply};
use crate::clock::Moment;
use crate::search::Interrupt;

/// How often a wait for a person looks at Ctrl-C and the clock.
const GLANCE: Duration = Duration::from_millis(25);
/// The most events sent at once.
const BATCH: usize = 5000;

#[derive(Default)]
pub struct Journal(watch::Sender<Pages>);

#[derive(Default)]
struct Pages {
    events: Vec<Event>,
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

impl Journal {
    pub fn record(&self, event: Event) {
        self.0.send_modify(|pages| pages.events.push(event));
    }

    /// The events after the first `seen`, as JSON, once there are any or the program is ending.
    pub async fn after(&self, seen: usize) -> serde_json::Result<String> {
        let mut changes = self.0.subscribe();
        let has_news = |Pages { events, .. }: &Pages| {
            events.len() != seen || matches!(events.last(), Some(Event::Closed))
        };
        let _ = changes.wait_for(has_news).await;
        serde_json::to_string(
            &changes.borrow().events.iter().skip(seen).take(BATCH).collect::<Vec<_>>(),
        )
    }

    /// Waits for a reply that the question allows. An interrupt or the deadline gives none.
    pub fn ask(
        &self,
        question: Question,
        interrupt: &Interrupt,
        deadline: Option<Moment>,
    ) -> Option<Reply> {
        let (replies, inbox) = mpsc::channel();
        self.0.send_modify(|pages| {
            let id = pages.events.len();
            pages.events.push(Event::Asked { id, question: question.clone() });
            pages.open = Some(OpenQuestion { id, question, replies });
        });
        let mut reply = None;
        while reply.is_none()
            && !interrupt.is_raised()
            && deadline.is_none_or(|end| Moment::now() < end)
        {
            reply = inbox.recv_timeout(GLANCE).ok();
        }
        self.0.send_modify(|pages| {
            pages.open = None;
            pages.events.push(Event::Answered);
        });
        reply
    }

    /// Whether nothing has happened since a finished game was left to stand.
    pub fn was_just_reviewed(&self) -> bool {
        let events = &self.0.borrow().events;
        matches!(events[..], [.., Event::Asked { question: Question::Review, .. }, Event::Answered])
    }

    pub fn answer(&self, id: usize, reply: Reply) -> Result<(), Refusal> {
        let mut outcome = Err(Refusal::Stale);
        self.0.send_modify(|pages| {
            if let Some(open) =
                pages.open.take_if(|open| open.id == id && open.question.allows(&reply))
            {
                outcome = open.replies.send(reply).map_err(|_| Refusal::Stale);
            } else if pages.open.as_ref().is_some_and(|open| open.id == id) {
                outcome = Err(Refusal::NotAllowed);
            }
        });
        outcome
    }
}
