//! Long work, on a thread of its own. Python handles Ctrl-C only in its main thread, so the calling
//! thread stays free for that, and for showing progress.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use plylab::{Progress, Stop};
use pyo3::prelude::*;

use crate::arguments::exception;

/// How often Python gets its turn.
const INTERVAL: Duration = Duration::from_millis(100);

/// Does `work`, which tells its progress, without the GIL. `show` is given that news in batches.
///
/// Ctrl-C stops the work, and is raised once that has kept what it finished. A second one is raised
/// at once, and leaves the thread to end by itself.
pub fn run_showing<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Stop, &(dyn Fn(Progress) + Sync)) -> Result<T, plylab::Error> + Send + 'static,
    mut show: impl FnMut(Vec<Progress>) -> PyResult<()>,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    let stop = Stop::default();
    let its_stop = stop.clone();
    let worker =
        thread::Builder::new().spawn(move || work(&its_stop, &|news| _ = sender.send(news)))?;
    let mut interruption = None;
    loop {
        let receiver = &mut receiver;
        let (news, is_finished) = py.detach(move || listen(receiver));
        if let Err(error) = show(news).and_then(|()| py.check_signals()) {
            if interruption.is_some() {
                return Err(error);
            }
            stop.raise();
            interruption = Some(error);
        }
        if is_finished {
            break;
        }
    }
    let result = worker.join().unwrap_or_else(|bug| panic::resume_unwind(bug));
    interruption.map_or_else(|| result.map_err(exception), Err)
}

/// The same, for work that tells nothing.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Stop) -> Result<T, plylab::Error> + Send + 'static,
) -> PyResult<T> {
    run_showing(py, |stop, _| work(stop), |_| Ok(()))
}

/// The news of one [`INTERVAL`], and whether the work has finished.
fn listen(receiver: &Receiver<Progress>) -> (Vec<Progress>, bool) {
    let (deadline, mut news) = (Instant::now() + INTERVAL, Vec::new());
    while let Some(left) = deadline.checked_duration_since(Instant::now()) {
        match receiver.recv_timeout(left) {
            Ok(item) => news.push(item),
            Err(RecvTimeoutError::Timeout) => break,
            Err(RecvTimeoutError::Disconnected) => return (news, true),
        }
    }
    (news, false)
}
