//! The referee's end of one conversation with a bot, with a thread for each direction, so
//! that the bot cannot block it.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::{Result, bail};
use plylab_common::clock::Moment;
use plylab_common::limits;
use plylab_common::text::format_duration;
use plylab_engine::search::Interrupt;

use super::launch::Launch;
use super::process::{GRACE_PERIOD, Process};
use super::protocol::RefereeMessage;
use super::trouble::HelperFailed;
use crate::lines::{Clock, Lines, ReadError};

enum Peer {
    Process(Process),
    Socket(TcpStream),
}

/// Text to be written, and where to report the moment at which writing begins.
type Outgoing = (String, Sender<Moment>);

pub struct Connection {
    pub lines: Lines,
    /// `None` once we have hung up.
    outbox: Option<Sender<Outgoing>>,
    peer: Peer,
}

impl Connection {
    pub fn to_process(launch: &Launch) -> Result<Self> {
        let (process, input, output) = Process::start(launch)?;
        Self::new(Peer::Process(process), output, input)
    }

    /// Starts one of plylab's own programs, and waits for its line `ready REMARK`. No player is
    /// charged for this time, nor blamed if it fails.
    pub fn when_ready(
        launch: &Launch,
        helper: &str,
        interrupt: &Interrupt,
    ) -> Result<(Self, String)> {
        let mut connection = Self::to_process(launch)?;
        let clock = Clock::start(Some(limits::RUNTIME_START));
        loop {
            match connection.lines.next(&clock, interrupt) {
                Ok(line) => {
                    if let Some(remark) = line.text.strip_prefix("ready") {
                        return Ok((connection, remark.trim().into()));
                    }
                }
                Err(ReadError::Closed) => bail!(HelperFailed(connection.why_it_stopped(helper))),
                Err(ReadError::Interrupted) => bail!("interrupted"),
                Err(_) => {
                    let limit = format_duration(limits::RUNTIME_START);
                    bail!(HelperFailed(format!("{helper} did not start within {limit}")))
                }
            }
        }
    }

    pub fn to_socket(stream: TcpStream) -> Result<Self> {
        stream.set_nodelay(true)?;
        let (source, sink) = (stream.try_clone()?, HalfClosing(stream.try_clone()?));
        Self::new(Peer::Socket(stream), source, sink)
    }

    fn new(
        peer: Peer,
        source: impl Read + Send + 'static,
        mut sink: impl Write + Send + 'static,
    ) -> Result<Self> {
        let (outbox, queue) = mpsc::channel::<Outgoing>();
        thread::Builder::new().spawn(move || {
            for (text, receipt) in queue {
                let _ = receipt.send(Moment::now());
                // If the bot has gone, the reading side reports it.
                let _ = sink.write_all(text.as_bytes());
            }
        })?;
        Ok(Self { lines: Lines::new(source)?, outbox: Some(outbox), peer })
    }

    /// Returns the moment at which the messages were sent, from which the bot is timed.
    pub fn send(&mut self, messages: &[RefereeMessage]) -> Moment {
        self.process().into_iter().for_each(Process::resume);
        let text = messages.iter().map(|message| format!("{message}\n")).collect();
        let (receipt, sent) = mpsc::channel();
        let _ = self.outbox.as_ref().map(|outbox| outbox.send((text, receipt)));
        sent.recv_timeout(GRACE_PERIOD).unwrap_or_else(|_| Moment::now())
    }

    /// Keeps a confined bot from running until it is next sent something.
    pub fn pause(&mut self) {
        self.process().into_iter().for_each(Process::pause);
    }

    pub fn end_input(&mut self) {
        self.process().into_iter().for_each(Process::resume);
        self.outbox = None;
    }

    /// Ends the bot's input, and gives it a moment to finish by itself.
    pub fn hang_up(&mut self) {
        self.end_input();
        let clock = Clock::start(Some(GRACE_PERIOD));
        while self.lines.next(&clock, &Interrupt::default()).is_ok() {}
        if let Peer::Process(process) = &mut self.peer {
            process.wait(GRACE_PERIOD.saturating_sub(clock.reading()));
        }
    }

    /// Why the bot's output has ended.
    pub fn describe_end(&mut self) -> String {
        match &mut self.peer {
            Peer::Process(process) => process.describe_end(),
            Peer::Socket(_) => "it closed the connection".into(),
        }
    }

    /// The last error of one of our own helper processes, or else how it ended.
    pub fn why_it_stopped(&mut self, helper: &str) -> String {
        let end = self.describe_end();
        let error = self.process().and_then(|process| process.last_error());
        error.unwrap_or_else(|| format!("{helper} stopped: {end}"))
    }

    pub fn process(&mut self) -> Option<&mut Process> {
        match &mut self.peer {
            Peer::Process(process) => Some(process),
            Peer::Socket(_) => None,
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Peer::Socket(stream) = &self.peer {
            // This also frees the two threads, wherever they wait.
            let _ = stream.shutdown(Shutdown::Both);
        }
    }
}

/// Like a pipe, it tells the other end when it is dropped.
struct HalfClosing(TcpStream);

impl Write for HalfClosing {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.0.flush()
    }
}

impl Drop for HalfClosing {
    fn drop(&mut self) {
        let _ = self.0.shutdown(Shutdown::Write);
    }
}
