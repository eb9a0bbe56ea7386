//! The pages that plylab serves: the [`Workbench`], and the live board.
//!
//! The game loop's events go into a log, which any number of pages follow. A page answers the
//! one open question, if a person is to move.

mod broadcast;
mod event;
mod log;
mod person;
mod routes;
mod server;
#[cfg(test)]
mod tests;
mod workbench;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Result;
use broadcast::Broadcast;
use event::Question;
use log::EventLog;
use person::PageInterface;
use plylab_common::text::escape;
use plylab_engine::search::Interrupt;
use plylab_experiment::RunObserver;
use plylab_play::HumanInterface;
use server::Server;
pub use workbench::Workbench;

pub struct LiveBoard {
    log: Arc<EventLog>,
    server: Server,
}

impl LiveBoard {
    /// Serves the page on a loopback port until dropped. Port 0 takes any that is free.
    pub fn serve(port: u16) -> Result<Self> {
        let log = Arc::new(EventLog::default());
        Ok(Self { server: Server::start(server::bind(port)?, routes::all(log.clone()))?, log })
    }

    pub fn address(&self) -> SocketAddr {
        self.server.address
    }

    /// Shows games on the page, and passes them on to `terminal` too.
    pub fn observer<'a>(&'a self, terminal: &'a mut dyn RunObserver) -> impl RunObserver + 'a {
        Broadcast::new(&self.log, terminal)
    }

    /// Lets people move on the page.
    pub fn human_interface(&self) -> Arc<dyn HumanInterface> {
        Arc::new(PageInterface(self.log.clone()))
    }

    /// Whether a person has already said that they are done with the last game.
    pub fn was_dismissed(&self) -> bool {
        self.log.was_just_reviewed()
    }

    /// Tells the page why the program is about to end.
    pub fn fail(&self, error: &anyhow::Error) {
        self.log.close(Some(escape::terminal(&format!("{error:#}")).into()));
    }

    /// Keeps the finished games on show until a page closes the board, or until interrupted.
    pub fn wait_until_closed(&self, interrupt: &Interrupt) {
        self.log.ask(Question::Close, interrupt, None);
    }
}

impl Drop for LiveBoard {
    fn drop(&mut self) {
        self.log.close(None);
    }
}
