//! The web app, which `lab` serves as the [`Workbench`], and `play` and `referee` as the [`LiveBoard`].
//!
//! The page, in `app/`, asks through [`calls`], and hears of every change through one [`stream`].
//! Both are Rust types, from which a test generates the page's own.

mod assets;
mod call;
mod calls;
mod games;
mod live;
mod news;
mod routes;
mod secrets;
mod server;
mod state;
mod stream;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod typescript;
mod wording;
mod workbench;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use games::{Broadcast, GameLog, PageInterface, Question};
use news::News;
use plylab_common::text::escape;
use plylab_engine::search::Interrupt;
use plylab_experiment::RunObserver;
use plylab_lab::{Conditions, Workspace, write_starter};
use plylab_play::{Host, HumanInterface};
use server::Server;
use state::{App, AppMode};
use workbench::Bench;

/// A browser keeps unsaved text by port, so the workbench takes the same one whenever it is free.
const USUAL_PORT: u16 = 8364;

/// The app on a loopback port, until this is dropped.
struct Served {
    app: Arc<App>,
    server: Server,
}

impl Served {
    fn start(listener: std::net::TcpListener, mode: AppMode, news: News) -> Result<Self> {
        let app = Arc::new(App::new(mode, news)?);
        Ok(Self { server: Server::start(listener, routes::all(app.clone()))?, app })
    }

    fn address(&self, path: &str) -> String {
        format!("http://{}{path}", self.server.address)
    }
}

impl Drop for Served {
    /// Each page's stream ends once it has said so, and the server waits a moment for that.
    fn drop(&mut self) {
        self.app.close();
    }
}

/// A page on which to write, see, compare and improve the scripts of one folder.
pub struct Workbench {
    bench: Arc<Bench>,
    served: Served,
}

impl Workbench {
    /// Serves the current folder, so that names mean what they would to a command typed there.
    /// It is given the starter if it is empty.
    pub fn serve(
        host: Host,
        port: Option<u16>,
        conditions: Conditions,
        threads: Option<u16>,
    ) -> Result<Self> {
        let listener = match port {
            Some(port) => server::bind(port)?,
            None => server::bind(USUAL_PORT).or_else(|_| server::bind(0))?,
        };
        let (folder, news) = (Path::new("."), News::default());
        let (rules, workspace) = (conditions.rules()?, Workspace::open(folder)?);
        if workspace.is_empty()? {
            write_starter(folder, &rules, host.library)?;
        }
        let bench = Bench::open(host, workspace, conditions, threads, news.clone())?;
        Ok(Self {
            served: Served::start(listener, AppMode::Workbench(bench.clone()), news)?,
            bench,
        })
    }

    pub fn address(&self) -> String {
        self.served.address(&self.served.app.secrets.page())
    }

    /// An address that works once, and so may be put on a command line that others can see.
    pub fn address_for_browser(&self) -> String {
        self.served.address(&self.served.app.secrets.entrance())
    }

    /// Stops any job, and waits while it keeps what it has finished.
    pub fn close(self) {
        self.bench.runner.close();
    }
}

/// A page that shows games as they are played, and on which people move.
pub struct LiveBoard {
    log: Arc<GameLog>,
    served: Served,
}

impl LiveBoard {
    /// Port 0 takes any that is free.
    pub fn serve(port: u16) -> Result<Self> {
        let news = News::default();
        let log = Arc::new(GameLog::new(news.clone()));
        Ok(Self {
            served: Served::start(server::bind(port)?, AppMode::Live(log.clone()), news)?,
            log,
        })
    }

    pub fn address(&self) -> String {
        self.served.address(&self.served.app.secrets.page())
    }

    /// Shows games on the page, and passes them on to `terminal` too.
    pub fn observer<'a>(&'a self, terminal: &'a mut dyn RunObserver) -> impl RunObserver + 'a {
        Broadcast::new(&self.log, terminal)
    }

    /// Lets people move on the page.
    pub fn human_interface(&self) -> Arc<dyn HumanInterface> {
        Arc::new(PageInterface { log: self.log.clone() })
    }

    /// Whether a person has already said that they are done with the last game.
    pub fn was_dismissed(&self) -> bool {
        self.log.was_just_reviewed()
    }

    /// Tells the page why the program is about to end.
    pub fn fail(&self, error: &anyhow::Error) {
        self.log.fail(escape::terminal(&format!("{error:#}")).into());
    }

    /// Keeps the finished games on show until a page closes the board, or until interrupted.
    pub fn wait_until_closed(&self, interrupt: &Interrupt) {
        self.log.ask(Question::Close, interrupt, None);
    }
}
