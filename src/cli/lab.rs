use std::env;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use plylab_lab::Workspace;
use serde_json::json;

use super::output::{note, say, say_json};
use super::web::parse_port;
use super::{Context, Status};
use crate::web::Workbench;

/// Open the workbench in a browser: write, see, compare and improve in one window
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  plylab lab my-lab\n  plylab lab pawns --game hexapawn --no-open"
)]
pub struct Args {
    /// The folder to work in; a new or empty one is given a starter
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The port to serve on [default: 8364, or any that is free]
    #[arg(long, value_name = "N", value_parser = parse_port)]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        context.rules().and(context.position())?;
        let (conditions, threads) = (context.flags.options.conditions(), context.flags.threads);
        // This makes the folder, if it is new.
        Workspace::open(&self.dir)?;
        #[expect(clippy::disallowed_methods, reason = "the command owns its process")]
        env::set_current_dir(&self.dir)?;
        let workbench = Workbench::serve(context.host.clone(), self.port, conditions, threads)?;
        let (address, interrupt) = (workbench.address(), context.catch_interrupt());
        if context.flags.json { say_json(&json!({ "url": address })) } else { say(&address) }?;
        note("The workbench is at that address until Ctrl-C.");
        if !self.no_open && open::that_detached(workbench.address_for_browser()).is_err() {
            note("No browser could be started, so open the address in one yourself.");
        }
        while !interrupt.is_raised() {
            std::thread::sleep(Duration::from_millis(50));
        }
        workbench.close();
        Ok(Status::Done)
    }
}
