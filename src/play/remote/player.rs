//! A remote bot, as one of the game loop's players.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use plylab_common::limits;
use plylab_common::text::grouped;
use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Reason, Rules};
use plylab_engine::search::Interrupt;

use super::connection::Connection;
use super::log::{LogExcerpt, RecentTurns};
use super::process::Process;
use super::protocol::{
    BotMessage, ClockReading, DEFAULT_TIME, RefereeMessage, SearchInfo, without_extra_words,
};
use super::route::Route;
use super::trouble::is_own_trouble;
use crate::bots::OwnFiles;
use crate::lines::{Clock, POLL_INTERVAL, ReadError};
use crate::{
    Action, Config, Deadline, Decision, Forfeit, MoveInfo, NewGame, Player, PlayerFactory, Turn,
};

pub struct RemoteFactory {
    route: Arc<Route>,
    name: String,
    control: MoveTimes,
}

#[derive(Clone, Copy)]
struct MoveTimes {
    /// The most that the bot is told that it has for a move.
    time: Option<Duration>,
    timeout: Option<Duration>,
}

impl MoveTimes {
    fn of(config: &Config) -> Self {
        // The time that the bot is told is never more than its timeout.
        let time = config.search.limits.time.into_iter().chain(config.timeout).min();
        Self { time, timeout: config.timeout }
    }

    /// The lines that ask for a move, and say how long it may take.
    fn request(self, turn: &Turn<'_>) -> Vec<RefereeMessage> {
        let Some(bank) = turn.bank() else {
            return RefereeMessage::to_move(turn.playout, self.time.unwrap_or(DEFAULT_TIME), None)
                .into();
        };
        let share = bank.fair_share(turn.playout).min(self.time.unwrap_or(Duration::MAX));
        let clock = ClockReading { left: bank.left, increment: bank.control.increment };
        let ask = RefereeMessage::to_move(turn.playout, share, Some(clock));
        self.time.map(RefereeMessage::Limit).into_iter().chain(ask).collect()
    }
}

impl RemoteFactory {
    /// Greets the bot once, to learn its name and that it is there.
    pub fn new(route: Arc<Route>, rules: &Rules, config: &Config) -> Result<Self> {
        let (mut conversation, name) = Conversation::begin(&route, rules, &Interrupt::default())?;
        conversation.connection.hang_up();
        Ok(Self { route, name, control: MoveTimes::of(config) })
    }

    /// The same bot, with the times of another `config`.
    pub(crate) fn retimed(&self, config: &Config) -> Self {
        Self { route: self.route.clone(), name: self.name.clone(), control: MoveTimes::of(config) }
    }

    pub(crate) fn own_files(&self) -> Option<&OwnFiles> {
        self.route.own_files()
    }
}

impl PlayerFactory for RemoteFactory {
    fn new_player(&self, game: &NewGame<'_>) -> Result<Box<dyn Player>> {
        let begun = Conversation::begin(&self.route, game.rules, game.interrupt);
        let (conversation, _) = begun.map_err(|error| {
            if is_own_trouble(&error) {
                let name = &self.name;
                return error.context(format!(
                    "plylab cannot start a game for {name}, who is not at fault"
                ));
            }
            let unreachable = |error| Forfeit::new(Reason::Disconnect, format!("{error:#}"));
            error.downcast().unwrap_or_else(unreachable).into()
        })?;
        let route = self.route.clone();
        let (side, watched, control) = (game.side, game.watched, self.control);
        Ok(Box::new(RemotePlayer {
            route,
            conversation,
            side,
            watched,
            control,
            forfeit: None,
            recent: RecentTurns::default(),
        }))
    }

    fn is_exclusive(&self) -> bool {
        self.route.is_exclusive()
    }

    fn given_name(&self) -> Option<&str> {
        Some(self.name.as_str()).filter(|name| !name.is_empty())
    }
}

struct RemotePlayer {
    route: Arc<Route>,
    conversation: Conversation,
    side: Side,
    watched: bool,
    control: MoveTimes,
    /// A forfeit is kept even after an undo, or a late reply would be read as the next move.
    forfeit: Option<Forfeit>,
    recent: RecentTurns,
}

impl Player for RemotePlayer {
    fn take_turn(&mut self, turn: &Turn<'_>) -> Result<Decision> {
        if let Some(forfeit) = self.forfeit.clone() {
            return Ok(Decision { action: Action::Forfeit(forfeit), info: MoveInfo::default() });
        }
        let refusal = turn.refusal.map(|why| RefereeMessage::Illegal(why.into()));
        let messages: Vec<_> = refusal.into_iter().chain(self.control.request(turn)).collect();
        let request = BotRequest {
            messages: &messages,
            wanted: "move",
            limit: turn.deadline(self.control.timeout),
        };
        let (heard, elapsed) =
            self.conversation.ask(&request, turn.interrupt, |reply| match reply {
                BotMessage::Move(text) => Some(Some(text.clone())),
                BotMessage::Resign => Some(None),
                _ => None,
            });
        let action = match heard {
            Ok(Some(text)) => {
                Action::Claim(without_extra_words(&text, turn.playout.rules().properties()))
            }
            Ok(None) => {
                let last_line =
                    self.conversation.log.lines().next_back().cloned().unwrap_or_default();
                Action::Forfeit(Forfeit::new(Reason::Resigned, last_line))
            }
            Err(forfeit) => Action::Forfeit(self.forfeit.insert(forfeit).clone()),
        };
        let lines = self.conversation.take_log();
        let log = if self.watched { lines.clone() } else { Vec::new() };
        self.recent.push(turn.playout.plies(), lines);
        let SearchInfo { nodes, depth: reported_depth } = self.conversation.info;
        let info = MoveInfo { elapsed, nodes, reported_depth, log, ..MoveInfo::default() };
        Ok(Decision { action, info })
    }

    fn recent_log(&mut self) -> Vec<String> {
        // Standard error has a pipe of its own, so what came before an illegal move may be behind it.
        if self.forfeit.is_none() {
            thread::sleep(POLL_INTERVAL);
        }
        self.recent.extend_last(self.conversation.take_log());
        self.recent.lines()
    }

    fn game_over(mut self: Box<Self>, outcome: Outcome) {
        self.conversation.connection.send(&[RefereeMessage::result(outcome, self.side)]);
        let is_late = self.forfeit.is_some_and(|forfeit| forfeit.reason == Reason::Timeout);
        self.route.close(self.conversation.connection, is_late);
    }
}

struct BotRequest<'a> {
    messages: &'a [RefereeMessage],
    /// The keyword of the answer, for messages.
    wanted: &'static str,
    limit: Option<Deadline>,
}

struct Conversation {
    connection: Connection,
    /// What the bot has logged since the last request, and what it has said of its search.
    log: LogExcerpt,
    info: SearchInfo,
}

impl Conversation {
    /// Returns the bot's name too.
    fn begin(route: &Route, rules: &Rules, interrupt: &Interrupt) -> Result<(Self, String)> {
        let mut conversation = Self {
            connection: route.open(interrupt)?,
            log: LogExcerpt::new(limits::BOT_LOG_LINES),
            info: SearchInfo::default(),
        };
        let hello = [RefereeMessage::Hello(*rules)];
        let request = BotRequest {
            messages: &hello,
            wanted: "name",
            limit: Some(Deadline::Timeout(limits::BOT_GREETING)),
        };
        let (name, _) = conversation.ask(&request, interrupt, |reply| match reply {
            BotMessage::Name(name) => Some(name.clone()),
            _ => None,
        });
        conversation.connection.process().map_or(Ok(()), Process::check_own_trouble)?;
        let name = name.map_err(|forfeit| Forfeit { log: conversation.take_log(), ..forfeit })?;
        Ok((conversation, name))
    }

    /// Waits for the first reply that `answers` accepts, and says how long that took.
    fn ask<T>(
        &mut self,
        request: &BotRequest<'_>,
        interrupt: &Interrupt,
        answers: impl Fn(&BotMessage) -> Option<T>,
    ) -> (Result<T, Forfeit>, Duration) {
        (self.log, self.info) = (LogExcerpt::new(limits::BOT_LOG_LINES), SearchInfo::default());
        let clock =
            Clock::new(self.connection.send(request.messages), request.limit.map(Deadline::time));
        let (mut lines, mut bytes, mut last) = (0, 0, None);
        let (reason, cause) = loop {
            let line = match self.connection.lines.next(&clock, interrupt) {
                Ok(line) => line,
                Err(error) => break self.explain(error, request),
            };
            match BotMessage::parse(&line.text) {
                Some(BotMessage::Log(text)) => self.log.push(text),
                Some(BotMessage::Info(info)) => self.info = info.or(self.info),
                Some(reply) if let Some(answer) = answers(&reply) => {
                    self.connection.pause();
                    return (Ok(answer), clock.reading_at(line.arrived));
                }
                _ => {}
            }
            (lines, bytes) = (lines + 1, bytes + line.text.len());
            last = Some(line.text).filter(|text| !text.is_empty()).or(last);
            if lines > limits::BOT_FLOOD_LINES || bytes > limits::BOT_FLOOD_BYTES {
                let (lines, wanted) = (grouped(lines), request.wanted);
                break (
                    Reason::Disconnect,
                    format!("it sent a flood of {lines} lines and no {wanted}"),
                );
            }
        };
        (Err(Forfeit::new(reason, self.with_last_output(cause, last))), clock.reading())
    }

    fn explain(&mut self, error: ReadError, request: &BotRequest<'_>) -> (Reason, String) {
        match error {
            ReadError::Late => {
                let missed = request.limit.map(|deadline| deadline.missed(request.wanted));
                (Reason::Timeout, missed.unwrap_or_default())
            }
            ReadError::TooLong => {
                let most = limits::LINE_BYTES >> 20;
                (Reason::Disconnect, format!("it sent a line of more than {most} MiB"))
            }
            ReadError::Closed => (Reason::Disconnect, self.connection.describe_end()),
            ReadError::Interrupted => (Reason::Disconnect, "interrupted".into()),
        }
    }

    /// Adds what will most help the bot's author: its last error, or else its last line.
    fn with_last_output(&mut self, cause: String, last_line: Option<String>) -> String {
        if let Some(explanation) = self.connection.process().and_then(Process::explanation) {
            return explanation;
        }
        let error = self.connection.process().and_then(|process| process.last_error());
        match error.or(last_line) {
            Some(words) => format!("{cause}; it last said: {words:.400}"),
            None => cause,
        }
    }

    fn take_log(&mut self) -> Vec<String> {
        let errors = self.connection.process().map(|process| process.take_stderr());
        self.log.take().into_iter().chain(errors.into_iter().flatten()).collect()
    }
}
