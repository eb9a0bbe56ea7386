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

use anyhow::Result;

use crate::play::{HumanInterface, Observer};
use crate::search::Interrupt;
use clicks::Page;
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

    /// Lets people move on the page.
    pub fn human_interface(&self) -> Arc<dyn HumanInterface> {
        Arc::new(Page(self.journal.clone()))
    }

    /// Whether a person has already said that they are done with the last game.
    pub fn was_dismissed(&self) -> bool {
        self.journal.was_just_reviewed()
    }

    /// Keeps the finished games on show until a page closes the board, or until interrupted.
    pub fn linger(&self, interrupt: &Interrupt) {
        self.journal.ask(Question::Close, interrupt, None);
    }
}
