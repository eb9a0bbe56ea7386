//! How each bot is reached, and when it is free for another game.

use std::collections::HashMap;
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, absolute};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow, bail};
use plylab_common::limits;
use plylab_engine::rules::Rules;
use plylab_engine::search::Interrupt;

use super::connection::Connection;
use super::launch::Launch;
use super::program::find_program;
use super::protocol::BotMessage;
use super::{Address, Bridge, RmiAddress};
use crate::bots::{OwnFiles, PreparedBot};
use crate::confine::{Memory, Policy};
use crate::lines::{Clock, ReadError};
use crate::{Host, Who};

/// Gives one route to all the players that name the same bot, with the same memory.
#[derive(Default)]
pub struct Routes {
    known: HashMap<(Who, Option<Memory>), Arc<Route>>,
    /// Compiled for the first Java bot.
    bridge: Option<Arc<Bridge>>,
}

impl Routes {
    pub fn to(
        &mut self,
        who: &Who,
        memory: Option<Memory>,
        rules: &Rules,
        host: &Host,
        policy: &Policy,
    ) -> Result<Arc<Route>> {
        if matches!(who, Who::Rmi(_)) {
            Bridge::check(rules)?;
        }
        let key = (who.clone(), memory);
        if !self.known.contains_key(&key) {
            let route = Route {
                transport: self.transport_to(who, memory, host, policy)?,
                lateness: Mutex::default(),
            };
            self.known.insert(key.clone(), Arc::new(route));
        }
        Ok(self.known[&key].clone())
    }

    fn transport_to(
        &mut self,
        who: &Who,
        memory: Option<Memory>,
        host: &Host,
        policy: &Policy,
    ) -> Result<Transport> {
        Ok(match who {
            Who::Exec { words, folder } => {
                let supervisor = host.supervisor()?;
                let folder = absolute(Path::new(".").join(folder))?;
                let mut launch = Launch::new(supervisor, &find_program(&words[0], &folder)?);
                launch.args(&words[1..]).current_dir(folder).rights(policy.users_rights(memory)?);
                Transport::Exec(launch)
            }
            Who::Tcp(address) => Transport::Tcp(Address::parse(address)?.look_up()?),
            Who::Rmi(address) => {
                let address = RmiAddress::parse_with_host(address)?;
                let bridge = self.bridge.take().map_or_else(|| Bridge::compile(host), Ok)?;
                Transport::Rmi(address, self.bridge.insert(bridge).clone())
            }
            _ => bail!("it is not a bot"),
        })
    }
}

pub struct Route {
    transport: Transport,
    lateness: Mutex<Lateness>,
}

enum Transport {
    Exec(Launch),
    /// A Python or a Java bot.
    Prepared(Arc<PreparedBot>),
    /// Looked up once, so that a name server's fault costs no game.
    Tcp(Vec<SocketAddr>),
    Rmi(RmiAddress, Arc<Bridge>),
}

/// A bot that outlives its games may still be working on a move that it has forfeited.
#[derive(Default)]
enum Lateness {
    #[default]
    Free,
    /// The connection that the move will come by, and how long the next game waits for it.
    Working(Box<Connection>, Clock),
    /// The last late move never came. No more are waited for, until it plays a game on time.
    Stuck,
}

impl Route {
    pub(crate) fn to_prepared(bot: Arc<PreparedBot>) -> Arc<Self> {
        Arc::new(Self { transport: Transport::Prepared(bot), lateness: Mutex::default() })
    }

    pub(super) fn own_files(&self) -> Option<&OwnFiles> {
        match &self.transport {
            Transport::Prepared(bot) => Some(&bot.files),
            _ => None,
        }
    }

    /// Whether one bot plays all the games, which it can only do in turn.
    pub(super) fn is_exclusive(&self) -> bool {
        matches!(self.transport, Transport::Tcp(_) | Transport::Rmi(..))
    }

    pub(super) fn open(&self, interrupt: &Interrupt) -> Result<Connection> {
        self.await_late_move(interrupt);
        match &self.transport {
            Transport::Exec(launch) => Connection::to_process(launch),
            Transport::Prepared(bot) => {
                Ok(Connection::when_ready(&bot.launch, "the bot's runner", interrupt)?.0)
            }
            Transport::Tcp(places) => Connection::to_socket(connect(places)?),
            Transport::Rmi(address, bridge) => bridge.call(address, interrupt),
        }
    }

    /// Ends a game's connection. `is_late` says that the bot still owes a move.
    pub(super) fn close(&self, mut connection: Connection, is_late: bool) {
        if is_late && self.is_exclusive() && matches!(*self.lateness(), Lateness::Free) {
            connection.end_input();
            *self.lateness() =
                Lateness::Working(Box::new(connection), Clock::start(Some(limits::BOT_LATE_MOVE)));
            return;
        }
        connection.hang_up();
        if !is_late {
            *self.lateness() = Lateness::Free;
        }
    }

    fn await_late_move(&self, interrupt: &Interrupt) {
        let mut lateness = self.lateness();
        let Lateness::Working(connection, clock) = &*lateness else { return };
        let is_answer = |text| matches!(text, Some(BotMessage::Move(_) | BotMessage::Resign));
        *lateness = loop {
            match connection.lines.next(clock, interrupt) {
                Ok(line) if !is_answer(BotMessage::parse(&line.text)) => {}
                Err(ReadError::Late) => break Lateness::Stuck,
                _ => break Lateness::Free,
            }
        };
    }

    fn lateness(&self) -> MutexGuard<'_, Lateness> {
        self.lateness.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Tries each of a host's addresses, since `localhost` is often two.
fn connect(places: &[SocketAddr]) -> Result<TcpStream> {
    let mut failure = anyhow!("its host has no address");
    for place in places {
        match TcpStream::connect_timeout(place, limits::BOT_GREETING) {
            Ok(stream) => return Ok(stream),
            Err(error) => failure = error.into(),
        }
    }
    Err(failure)
}
