//! Serves a player over TCP, a game to each connection.

use std::io::{self, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result};
use plylab_common::{limits, threads};

use super::process::GRACE_PERIOD;
use super::protocol::BotMessage;
use super::serve::serve;
use super::{Address, ServedPlayer};
use crate::lines::Lines;

pub struct BotServer(TcpListener);

impl BotServer {
    pub fn bind(address: &Address) -> Result<Self> {
        let bound = TcpListener::bind((address.host.as_str(), address.port));
        bound.map(Self).with_context(|| format!("cannot listen on {address}"))
    }

    /// With the port that the system chose, if 0 was asked for.
    pub fn address(&self) -> Result<Address> {
        let place = self.0.local_addr()?;
        Ok(Address { host: place.ip().to_string(), port: place.port() })
    }

    /// Serves referees until the program ends.
    pub fn serve(self, served: &Arc<ServedPlayer>) -> ! {
        loop {
            let accepted = self.0.accept().and_then(|(stream, _)| accept(stream, served));
            if let Err(error) = accepted {
                served.report_error(&anyhow::Error::new(error).context("cannot take a connection"));
                thread::sleep(GRACE_PERIOD);
            }
        }
    }
}

fn accept(mut stream: TcpStream, served: &Arc<ServedPlayer>) -> io::Result<()> {
    let Some(reserved) = served.reserve_connection() else {
        let busy = format!("this bot is already playing {} games", limits::BOT_CONNECTIONS);
        let _ = stream.write_all(format!("{}\n", BotMessage::Log(busy)).as_bytes());
        return Ok(());
    };
    let served = served.clone();
    threads::with_deep_stack().spawn(move || {
        // An error here means that the referee has already gone.
        let _ = play(&stream, &served);
        drop(reserved);
        let _ = stream.shutdown(Shutdown::Both);
    })?;
    Ok(())
}

fn play(stream: &TcpStream, served: &ServedPlayer) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(limits::BOT_GREETING))?;
    serve(served, &Lines::new(stream.try_clone()?)?, stream, Some(limits::BOT_GREETING));
    Ok(())
}
