//! The live board in a browser.
//!
//! The game loop's events go into a journal, which any number of pages follow. A page answers the
//! one open question, if a person is to move.

mod clicks;
mod event;
mod journal;
mod server;
#[cfg(test)]
mod tests;
mod watcher;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::play::{Observer, Seating, Thinker};
use crate::search::Interrupt;
use clicks::Clicks;
use event::Question;
use journal::Journal;
use server::Server;
use watcher::Watcher;

pub struct LiveBoard {
    journal: Arc<Journal>,
    server: Server,
}

impl LiveBoard {
    /// Serves the page on a loopback port until dropped. Port 0 takes any that is free.
    pub fn serve(port: u16) -> Result<Self> {
        let journal = Arc::new(Journal::default());
        Ok(Self { server: Server::start(port, journal.clone())?, journal })
    }

    pub fn address(&self) -> SocketAddr {
        self.server.address
    }

    /// Shows games on the page, and passes them on to `terminal` too.
    pub fn watcher<'a>(&'a self, terminal: &'a mut dyn Observer) -> impl Observer + 'a {
        Watcher { journal: &self.journal, terminal }
    }

    /// A person who moves by clicking, with hints from `adviser`.
    pub fn person(&self, adviser: Thinker, clock: Option<Duration>) -> Arc<dyn Seating> {
        Arc::new(Clicks { journal: self.journal.clone(), adviser, clock })
    }

    /// Keeps the finished games on show until a page closes the board, or until interrupted.
    pub fn linger(&self, interrupt: &Interrupt) {
        self.journal.ask(Question::Close, interrupt, None);
    }
}
