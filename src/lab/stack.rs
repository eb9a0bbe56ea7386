//! The stack that a job needs.

use std::{panic, thread};

use anyhow::{Context, Result};
use plylab_common::threads;

/// Does `work` on a thread with a stack as large as a game's. A program's first thread may have
/// only 1 MB, which is too little to compile a script or to search deeply.
pub fn on_job_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let thread = threads::with_deep_stack().spawn_scoped(scope, work);
        thread
            .context("cannot start a thread")?
            .join()
            .unwrap_or_else(|bug| panic::resume_unwind(bug))
    })
}
