//! Hands out jobs in order, but never two at once that need the same person or address.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};

use super::locked;

/// How many jobs that must wait are passed over in search of one that need not.
const LOOK_AHEAD: usize = 1024;

/// What a job must have to itself, on each side of the board.
pub type Resources = [Option<String>; 2];

pub struct Queue<I: Iterator> {
    state: Mutex<QueueState<I>>,
    freed: Condvar,
}

struct QueueState<I: Iterator> {
    /// `None` once the queue is closed.
    jobs: Option<std::iter::Fuse<I>>,
    waiting: VecDeque<I::Item>,
    busy: Vec<String>,
}

/// Holds what a job needs until it is dropped.
pub struct Booking<'q, I: Iterator> {
    queue: &'q Queue<I>,
    needs: Resources,
}

impl<J, I: Iterator<Item = (J, Resources)>> Queue<I> {
    pub fn new(jobs: I) -> Self {
        let state =
            QueueState { jobs: Some(jobs.fuse()), waiting: VecDeque::new(), busy: Vec::new() };
        Self { state: Mutex::new(state), freed: Condvar::new() }
    }

    /// The first job that can start, waiting for one if need be.
    pub fn take(&self) -> Option<(J, Booking<'_, I>)> {
        let mut state = locked(&self.state);
        loop {
            if let Some((job, needs)) = state.first_free() {
                state.busy.extend(needs.iter().flatten().cloned());
                return Some((job, Booking { queue: self, needs }));
            }
            if state.waiting.is_empty() {
                return None;
            }
            state = self.freed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Hands out no more.
    pub fn close(&self) {
        let mut state = locked(&self.state);
        state.jobs = None;
        state.waiting.clear();
        self.freed.notify_all();
    }
}

impl<J, I: Iterator<Item = (J, Resources)>> QueueState<I> {
    fn first_free(&mut self) -> Option<I::Item> {
        let is_free =
            |(_, needs): &I::Item| needs.iter().flatten().all(|need| !self.busy.contains(need));
        if let Some(place) = self.waiting.iter().position(is_free) {
            return self.waiting.remove(place);
        }
        while self.waiting.len() < LOOK_AHEAD {
            let job = self.jobs.as_mut()?.next()?;
            if is_free(&job) {
                return Some(job);
            }
            self.waiting.push_back(job);
        }
        None
    }
}

impl<I: Iterator> Drop for Booking<'_, I> {
    fn drop(&mut self) {
        if self.needs != [None, None] {
            let ours = |held: &String| self.needs.iter().flatten().any(|need| need == held);
            locked(&self.queue.state).busy.retain(|held| !ours(held));
            self.queue.freed.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn queue(needs: &[[Option<&str>; 2]]) -> Queue<impl Iterator<Item = (usize, Resources)>> {
        Queue::new(needs.iter().map(|needs| needs.map(|need| need.map(Into::into))).enumerate())
    }

    #[test]
    fn a_job_that_must_wait_is_passed_over_and_comes_first_once_free() {
        let needs = [[Some("a"), None], [None, Some("a")], [Some("b"), None], [None, None]];
        let queue = queue(&needs);
        let (first, booking) = queue.take().unwrap();
        let second = queue.take().unwrap().0;
        drop(booking);
        let rest = std::iter::from_fn(|| queue.take().map(|(job, _)| job));
        assert_eq!([first, second].into_iter().chain(rest).collect::<Vec<_>>(), [0, 2, 1, 3]);
    }

    #[test]
    fn closing_releases_a_worker_that_waits() {
        let queue = queue(&[[Some("a"), None]; 2]);
        let _held = queue.take();
        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| queue.take().map(|(job, _)| job));
            queue.close();
            assert_eq!(waiter.join().unwrap(), None);
        });
    }
}
