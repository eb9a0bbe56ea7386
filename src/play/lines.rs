//! Waits for lines from a person or a program, until a time limit or Ctrl-C.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use plylab_common::clock::Moment;
use plylab_common::limits;
use plylab_engine::search::Interrupt;

/// How long a wait lasts before the interrupt is looked at again.
pub const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// Lines read ahead. A writer that gets further ahead is made to wait.
const BACKLOG: usize = 64;

pub struct TimedLine {
    pub text: String,
    pub arrived: Moment,
}

/// Why no line came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
    Closed,
    TooLong,
    Late,
    Interrupted,
}

/// Measures how long the other end takes to send a line.
pub struct Clock {
    started: Moment,
    limit: Duration,
}

impl Clock {
    pub fn new(started: Moment, limit: Option<Duration>) -> Self {
        Self { started, limit: limit.unwrap_or(Duration::MAX) }
    }

    pub fn start(limit: Option<Duration>) -> Self {
        Self::new(Moment::now(), limit)
    }

    pub fn reading_at(&self, moment: Moment) -> Duration {
        moment - self.started
    }

    pub fn reading(&self) -> Duration {
        self.started.elapsed()
    }
}

pub struct Lines(Receiver<Result<TimedLine, ReadError>>);

impl Lines {
    /// Reads `source` on a thread of its own, so that each line is timed as it arrives.
    pub fn new(source: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(BACKLOG);
        thread::Builder::new().spawn(move || {
            for text in split(source) {
                if sender.send(text.map(|text| TimedLine { text, arrived: Moment::now() })).is_err()
                {
                    break;
                }
            }
        })?;
        Ok(Self(receiver))
    }

    pub fn next(&self, clock: &Clock, interrupt: &Interrupt) -> Result<TimedLine, ReadError> {
        while !interrupt.is_raised() {
            let wait = clock.limit.saturating_sub(clock.reading());
            match self.0.recv_timeout(wait.min(POLL_INTERVAL)) {
                Ok(Ok(line)) if clock.reading_at(line.arrived) >= clock.limit => {
                    return Err(ReadError::Late);
                }
                Ok(line) => return line,
                Err(RecvTimeoutError::Disconnected) => return Err(ReadError::Closed),
                Err(RecvTimeoutError::Timeout) if wait.is_zero() => return Err(ReadError::Late),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(ReadError::Interrupted)
    }
}

/// The lines of `source`, whatever their bytes, without their endings or a byte-order mark.
/// A line over the length limit is an error, so memory use is bounded.
pub fn split(source: impl Read) -> impl Iterator<Item = Result<String, ReadError>> {
    let mut source = BufReader::new(source);
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        let room = limits::LINE_BYTES + 1;
        let count = source.by_ref().take(room as u64).read_until(b'\n', &mut bytes).ok()?;
        if count == room && !bytes.ends_with(b"\n") {
            return Some(Err(ReadError::TooLong));
        }
        let text = String::from_utf8_lossy(&bytes);
        (count > 0).then(|| Ok(text.trim_start_matches('\u{feff}').trim_end().into()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_read_as_any_system_writes_them() {
        let lines: Vec<_> = split(&b"\xef\xbb\xbfname a\r\n\ncaf\xe9\nend"[..]).flatten().collect();
        assert_eq!(lines, ["name a", "", "caf\u{fffd}", "end"]);
    }

    #[test]
    fn a_line_may_reach_the_limit_but_not_pass_it() {
        let longest = "a".repeat(limits::LINE_BYTES);
        assert_eq!(split(format!("{longest}\n").as_bytes()).next(), Some(Ok(longest)));
        assert_eq!(split(io::repeat(b'a')).next(), Some(Err(ReadError::TooLong)));
    }

    #[test]
    fn a_line_that_came_in_time_counts_however_late_it_is_collected() {
        let (started, limit) = (Moment::now(), Duration::from_millis(2));
        let (sender, receiver) = mpsc::sync_channel(2);
        for arrived in [started + limit / 2, started + limit] {
            sender.send(Ok(TimedLine { text: String::new(), arrived })).unwrap();
        }
        thread::sleep(2 * limit);
        let (lines, clock) = (Lines(receiver), Clock::new(started, Some(limit)));
        let heard = [(); 2].map(|()| lines.next(&clock, &Interrupt::default()).err());
        assert_eq!(heard, [None, Some(ReadError::Late)]);
    }
}
