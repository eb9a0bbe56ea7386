//! The files that searches are traced to. None is touched until play begins.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once, PoisonError};

use anyhow::{Result, ensure};
use plylab_common::limits;
use plylab_common::text::{Kept, Writer};
use plylab_engine::search::Trace;

/// Held for a whole search, so that players who share a file take turns.
pub type SharedTrace = Arc<Mutex<Trace>>;

#[derive(Default)]
pub struct Traces(BTreeMap<PathBuf, (SharedTrace, Once)>);

impl Traces {
    /// The trace for `path`. It discards its output until [`Self::begin`] opens the file.
    pub(super) fn to(&mut self, path: PathBuf) -> Result<SharedTrace> {
        let is_script = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rhai"));
        ensure!(
            !is_script,
            "the trace would overwrite {}, which is named as a script",
            path.display()
        );
        let nowhere = || (Arc::new(Mutex::new(Trace::new(io::sink(), u64::MAX))), Once::new());
        Ok(self.0.entry(path).or_insert_with(nowhere).0.clone())
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// Starts each file that is not yet started, and tells `kept` of any that was in the way.
    pub(super) fn begin(&self, writer: &Writer, kept: impl Fn(Kept)) -> Result<()> {
        for (path, (trace, begun)) in self.0.iter().filter(|(_, (_, begun))| !begun.is_completed())
        {
            let (file, earlier) = writer.begin(path, Trace::is_first_line)?;
            begun.call_once(|| earlier.into_iter().for_each(&kept));
            *trace.lock().unwrap_or_else(PoisonError::into_inner) =
                Trace::new(file, limits::TRACE_BYTES);
        }
        Ok(())
    }

    /// A line for each trace that was cut off.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let full =
            self.0.iter().filter(|(_, (trace, _))| trace.lock().is_ok_and(|trace| trace.is_full()));
        full.map(|(path, _)| {
            let (path, megabytes) = (path.display(), limits::TRACE_BYTES >> 20);
            format!("{path} was cut off at {megabytes} MiB; a smaller depth or width will fit")
        })
    }
}
