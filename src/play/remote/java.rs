//! Compiles and runs the Java bridge, with the user's own JDK.

use std::env;
use std::ffi::OsString;
use std::sync::Arc;

use anyhow::{Result, ensure};
use plylab_engine::rules::{GameKind, Rules};
use plylab_engine::search::Interrupt;

use super::RmiAddress;
use super::connection::Connection;
use super::jdk::{Classes, Jdk};
use super::launch::Launch;
use crate::Host;

pub(super) const BRIDGE: &str = "the Java bridge";
const SOURCES: [(&str, &str); 4] = [
    ("Player.java", include_str!("java/Player.java")),
    ("Bridge.java", include_str!("java/Bridge.java")),
    ("Client.java", include_str!("java/Client.java")),
    ("Server.java", include_str!("java/Server.java")),
];

/// A small JVM, which accepts no huge object from a peer.
const JVM_OPTIONS: [&str; 2] =
    ["-Xmx128m", "-Djdk.serialFilter=maxarray=100000;maxdepth=50;maxbytes=10000000"];

pub struct Bridge {
    classes: Classes,
}

impl Bridge {
    /// `referee.Player` has a board of 32 squares, and no way to name another game.
    pub fn check(rules: &Rules) -> Result<()> {
        let games = GameKind::ALL.iter().filter(|kind| kind.properties().has_java_environment);
        let boards: Vec<_> =
            games.map(|&kind| Rules::usual(kind, kind.properties().sizes.usual)).collect();
        let fits = boards.iter().any(|board| board.has_same_board(rules));
        let boards = boards.iter().map(Rules::to_string).collect::<Vec<_>>().join(" and ");
        ensure!(fits, "Java and RMI bots play only {boards}, not {rules}");
        Ok(())
    }

    pub fn compile(host: &Host) -> Result<Arc<Self>> {
        let jdk = Jdk::needed_by("RMI")?;
        Ok(Arc::new(Self { classes: jdk.compile(host, BRIDGE, &SOURCES)? }))
    }

    /// A connection to the Java bot at `address`.
    pub(super) fn call(&self, address: &RmiAddress, interrupt: &Interrupt) -> Result<Connection> {
        let command = self.command("plylab.Client", address)?;
        Ok(Connection::when_ready(&command, BRIDGE, interrupt)?.0)
    }

    pub(super) fn command(&self, class: &str, address: &RmiAddress) -> Result<Launch> {
        let mut command = self.classes.java();
        command.args(JVM_OPTIONS).arg("-cp").arg(self.class_path()?).arg(class);
        command.args([&address.registry.host, &address.registry.port.to_string(), &address.name]);
        Ok(command)
    }

    /// The user's `CLASSPATH` follows ours, for bots with stubs or interfaces of their own.
    fn class_path(&self) -> Result<OsString> {
        let theirs = env::var_os("CLASSPATH");
        let theirs = theirs.iter().flat_map(env::split_paths);
        Ok(env::join_paths([self.classes.folder().into()].into_iter().chain(theirs))?)
    }
}
