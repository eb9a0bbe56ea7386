//! What a call from the page is, and what it is answered with.

use anyhow::Result;
use plylab_engine::search::Interrupt;
use plylab_lab::Lab;
use serde::Serialize;

use super::state::App;
use super::workbench::Bench;

/// Something that the page can ask. `calls.rs` lists them all.
pub trait Call {
    type Reply: Serialize;

    fn answer(self, context: &CallContext<'_>) -> Result<Self::Reply>;
}

pub struct CallContext<'a> {
    pub app: &'a App,
    /// Raised once the page no longer waits for the reply.
    pub interrupt: Interrupt,
}

impl<'a> CallContext<'a> {
    pub fn bench(&self) -> Result<&'a Bench> {
        self.app.bench()
    }

    pub fn lab(&self) -> Result<Lab<'a>> {
        let Bench { host, threads, .. } = self.bench()?;
        Ok(Lab { host, threads: *threads, interrupt: self.interrupt.clone(), listener: &() })
    }
}
