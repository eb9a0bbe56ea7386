//! Counts nodes, and says when a search must stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use plylab_common::clock::Moment;

/// A request from outside, such as Ctrl-C, to stop all play. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The search must stop, because its budget is spent or its script has failed.
#[derive(Debug)]
pub struct Halt;

/// Nodes between polls of the interrupt, when there is no clock.
const UNTIMED_STRIDE: u64 = 2048;
/// The most nodes between polls of the clock: few, since a script can turn slow at any moment.
const TIMED_STRIDE: u64 = 64;
/// The stride grows while the polls are closer together than this.
const POLL_INTERVAL: Duration = Duration::from_micros(20);

pub struct SearchBudget {
    nodes: u64,
    next_poll: u64,
    stride: u64,
    most_nodes: u64,
    deadline: Option<Moment>,
    /// `None` without a deadline, so that such a search never reads the clock.
    last_poll: Option<Moment>,
    interrupt: Interrupt,
}

impl SearchBudget {
    pub fn new(nodes: Option<u64>, time: Option<Duration>, interrupt: Interrupt) -> Self {
        let now = time.map(|_| Moment::now());
        Self {
            nodes: 0,
            next_poll: 0,
            stride: if time.is_some() { 1 } else { UNTIMED_STRIDE },
            most_nodes: nodes.unwrap_or(u64::MAX),
            deadline: now.zip(time).map(|(now, time)| now + time),
            last_poll: now,
            interrupt,
        }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn deadline(&self) -> Option<Moment> {
        self.deadline
    }

    #[inline(always)]
    pub fn enter_node(&mut self) -> Result<(), Halt> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        Ok(())
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Halt> {
        if self.nodes >= self.most_nodes || self.interrupt.is_raised() {
            return Err(Halt);
        }
        self.poll_clock()?;
        self.next_poll = self.most_nodes.min(self.nodes + self.stride);
        Ok(())
    }

    pub fn poll_clock(&mut self) -> Result<(), Halt> {
        let Some((deadline, last_poll)) = self.deadline.zip(self.last_poll) else { return Ok(()) };
        let now = Moment::now();
        let quick = now - last_poll < POLL_INTERVAL;
        self.stride = if quick { TIMED_STRIDE.min(2 * self.stride) } else { 1 };
        self.last_poll = Some(now);
        if now < deadline { Ok(()) } else { Err(Halt) }
    }
}
