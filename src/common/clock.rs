//! The clock that players are timed by. It stands still while this process does, as it does after
//! Ctrl-Z or in a laptop's sleep.
//!
//! A thread reads the clock many times a second. A long gap between readings therefore means that
//! nothing ran, and is left out.

use std::ops::{Add, Sub};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const HEARTBEAT: Duration = Duration::from_millis(20);
/// A gap this long, in nanoseconds, is a suspension.
const LONG_GAP: u64 = 100_000_000;
/// A reading this soon after the last one recorded takes no lock. A suspension costs this much.
const SHORT_GAP: u64 = 1_000_000;

/// As [`Instant`], but without the time for which the process was suspended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(Duration);

impl Moment {
    pub fn now() -> Self {
        static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
        static HAS_HEARTBEAT: LazyLock<bool> = LazyLock::new(start_heartbeat);
        static GAPS: Gaps = Gaps::new();
        let real = || ORIGIN.elapsed().as_nanos() as u64;
        // With no thread to spare, a suspension cannot be told from a long move.
        Self(Duration::from_nanos(if *HAS_HEARTBEAT { GAPS.read(real) } else { real() }))
    }

    pub fn elapsed(self) -> Duration {
        Self::now() - self
    }
}

impl Add<Duration> for Moment {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0.saturating_add(time))
    }
}

impl Sub for Moment {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

fn start_heartbeat() -> bool {
    let beat = || {
        loop {
            Moment::now();
            thread::sleep(HEARTBEAT);
        }
    };
    thread::Builder::new().spawn(beat).is_ok()
}

/// In nanoseconds of real time.
struct Gaps {
    last_reading: AtomicU64,
    left_out: AtomicU64,
    recording: Mutex<()>,
}

impl Gaps {
    const fn new() -> Self {
        Self {
            last_reading: AtomicU64::new(0),
            left_out: AtomicU64::new(0),
            recording: Mutex::new(()),
        }
    }

    /// The time is taken last, so that a suspension between any two steps leads to `record`.
    fn read(&self, real: impl Fn() -> u64) -> u64 {
        let last = self.last_reading.load(Ordering::Acquire);
        let (left_out, now) = (self.left_out.load(Ordering::Acquire), real());
        if now <= last + SHORT_GAP { now - left_out } else { self.record(real) }
    }

    #[cold]
    fn record(&self, real: impl Fn() -> u64) -> u64 {
        let _alone = self.recording.lock().unwrap_or_else(PoisonError::into_inner);
        let now = real();
        let gap = now.saturating_sub(self.last_reading.load(Ordering::Acquire));
        if gap >= LONG_GAP {
            self.left_out.fetch_add(gap - SHORT_GAP, Ordering::Release);
        }
        self.last_reading.store(now, Ordering::Release);
        now - self.left_out.load(Ordering::Acquire)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_gaps_are_left_out() {
        let gaps = Gaps::new();
        let read = |millis: u64| gaps.read(|| millis * 1_000_000) / 1_000_000;
        let real = [20, 21, 119, 2_119, 2_120, 2_140, 9_000_000];
        assert_eq!(real.map(read), [20, 21, 119, 120, 121, 141, 142]);
    }
}
