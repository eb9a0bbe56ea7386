//! The workbench: a page on which to write, see, compare and improve the scripts of one folder.
//!
//! It is a front end on `lab`. The page keeps the text being edited and the position on its board,
//! and sends them with each call. The server keeps only the job that is running.

mod board;
mod calls;
mod jobs;
mod problems;
mod reference;
mod results;
mod routes;
mod runner;
mod secrets;
mod state;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use plylab_lab::{Conditions, Workspace, write_starter};
use plylab_play::Host;
use runner::JobRunner;
use secrets::Secrets;
use state::ServerState;

use super::server::{self, Server};

/// A browser keeps unsaved text by port, so the same one is taken whenever it is free.
const USUAL_PORT: u16 = 8364;

/// Serves until it is dropped.
pub struct Workbench {
    shared: Arc<ServerState>,
    server: Server,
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
        let folder = Path::new(".");
        let (rules, workspace) = (conditions.rules()?, Workspace::open(folder)?);
        if workspace.is_empty()? {
            write_starter(folder, &rules, host.library)?;
        }
        let (secrets, runner) = (Secrets::new()?, JobRunner::default());
        let shared =
            Arc::new(ServerState { host, workspace, conditions, threads, secrets, runner });
        Ok(Self { server: Server::start(listener, routes::all(shared.clone()))?, shared })
    }

    pub fn address(&self) -> String {
        format!("http://{}{}", self.server.address, self.shared.secrets.page())
    }

    /// An address that works once, and so may be put on a command line that others can see.
    pub fn address_for_browser(&self) -> String {
        format!("http://{}{}", self.server.address, self.shared.secrets.entrance())
    }

    /// Stops any job, and waits while it keeps what it has finished.
    pub fn close(self) {
        self.shared.runner.close();
    }
}
