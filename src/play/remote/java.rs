//! Compiles and runs the Java bridge, with the user's own JDK.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::link::Link;
use super::process::Process;
use super::protocol::Order;
use super::{Address, Host, Listener, RmiAddress};
use crate::limits;
use crate::play::lines::{Clock, Silence};
use crate::rules::Rules;
use crate::search::Interrupt;
use crate::text::format_duration;

const SOURCES: [(&str, &str); 4] = [
    ("Player.java", include_str!("java/Player.java")),
    ("Bridge.java", include_str!("java/Bridge.java")),
    ("Caller.java", include_str!("java/Caller.java")),
    ("Servant.java", include_str!("java/Servant.java")),
];

/// A small machine that starts quickly, leaves no files, and takes no huge object from a peer.
const JVM_OPTIONS: [&str; 6] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-Xmx128m",
    "-Djdk.serialFilter=maxarray=100000;maxdepth=50;maxbytes=10000000",
];

/// The bridge's classes, in a folder that lasts as long as this does.
pub struct Bridge {
    java: PathBuf,
    classes: TempDir,
}

impl Bridge {
    /// `referee.Player` has a board of 32 squares, and no way to name another game.
    pub fn check(rules: &Rules) -> Result<()> {
        let fits = rules.geometry() == Rules::default().geometry();
        ensure!(fits, "Java RMI bots play only 8×8 draughts, not {rules}");
        Ok(())
    }

    pub fn compile() -> Result<Arc<Self>> {
        let tools = find_jdk().context(
            "RMI needs a Java Development Kit, version 8 or later, and `javac` and `java` were not \
             found in JAVA_HOME or on the PATH; install a JDK, such as Debian's default-jdk-headless",
        )?;
        let classes = TempDir::with_prefix("plylab-java-")
            .context("cannot make a folder for the Java bridge")?;
        for (name, source) in SOURCES {
            fs::write(classes.path().join(name), source).context("cannot write the Java bridge")?;
        }
        let mut javac = Process::command(tool(&tools, "javac"))?;
        javac.args(JVM_OPTIONS[..4].iter().map(|option| format!("-J{option}")));
        javac.args(["-cp", ".", "-d", "."]).args(SOURCES.map(|(name, _)| name));
        let (mut javac, _input, _output) = Process::start(javac.current_dir(classes.path()))?;
        if !javac.wait(limits::JAVA_START).is_some_and(|status| status.success()) {
            let (obituary, remarks) = (javac.obituary(), javac.take_remarks().join("\n"));
            bail!(
                "the JDK in {} cannot compile the Java bridge: {obituary}\n{remarks}",
                tools.display()
            );
        }
        Ok(Arc::new(Self { java: tool(&tools, "java"), classes }))
    }

    /// A link that plays the Java bot at `address`.
    pub(super) fn call(&self, address: &RmiAddress, interrupt: &Interrupt) -> Result<Link> {
        start(&mut self.command("plylab.Caller", address)?, interrupt).map(|(link, _)| link)
    }

    /// Registers a Java bot at `address` that takes its moves from `host`, through a loopback port.
    pub fn register(
        self: Arc<Self>,
        host: Arc<Host>,
        address: &RmiAddress,
        interrupt: &Interrupt,
    ) -> Result<Registration> {
        let listener = Listener::bind(&Address::any_loopback_port())?;
        let (source, time) = (listener.address()?, host.assumed_time());
        let mut command = self.command("plylab.Servant", address)?;
        command.args([source.host, source.port.to_string(), time.as_millis().to_string()]);
        command.arg(Order::Hello(host.rules).to_string());
        thread::Builder::new().spawn(move || listener.serve(&host))?;
        let (link, remark) = start(&mut command, interrupt)?;
        Ok(Registration { link, remark, _bridge: self })
    }

    fn command(&self, class: &str, address: &RmiAddress) -> Result<Command> {
        let mut command = Process::command(&self.java)?;
        command.args(JVM_OPTIONS).arg("-cp").arg(self.class_path()?).arg(class);
        command.args([&address.registry.host, &address.registry.port.to_string(), &address.name]);
        Ok(command)
    }

    /// The user's `CLASSPATH` follows ours, for bots with stubs or interfaces of their own.
    fn class_path(&self) -> Result<OsString> {
        let theirs = env::var_os("CLASSPATH");
        let theirs = theirs.iter().flat_map(env::split_paths);
        Ok(env::join_paths([self.classes.path().into()].into_iter().chain(theirs))?)
    }
}

/// Waits, off anybody's clock, for the line `ready REMARK`.
fn start(command: &mut Command, interrupt: &Interrupt) -> Result<(Link, String)> {
    let mut link = Link::to_process(command)?;
    let mut clock = Clock::start(Some(limits::JAVA_START));
    loop {
        match link.lines.next(&mut clock, interrupt) {
            Ok(line) => {
                if let Some(remark) = line.text.strip_prefix("ready") {
                    return Ok((link, remark.trim().into()));
                }
            }
            Err(Silence::Closed) => bail!(cause_of_death(&mut link)),
            Err(Silence::Interrupted) => bail!("interrupted"),
            Err(_) => bail!("Java did not start within {}", format_duration(limits::JAVA_START)),
        }
    }
}

fn cause_of_death(link: &mut Link) -> String {
    let obituary = link.obituary();
    let complaint = link.process().and_then(|process| process.last_complaint());
    complaint.unwrap_or_else(|| format!("the Java bridge stopped: {obituary}"))
}

/// A name in a registry, which is given up when this is dropped.
pub struct Registration {
    link: Link,
    /// Whether the registry was running or had to be started.
    pub remark: String,
    _bridge: Arc<Bridge>,
}

impl Registration {
    /// Returns when interrupted, or with an error if the bridge stops first.
    pub fn hold(&mut self, interrupt: &Interrupt) -> Result<()> {
        loop {
            match self.link.lines.next(&mut Clock::start(None), interrupt) {
                Err(Silence::Interrupted) => return Ok(()),
                Err(Silence::Closed) => bail!(cause_of_death(&mut self.link)),
                _ => {}
            }
        }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.link.hang_up();
    }
}

/// A folder with both tools, so that what one compiles the other can run.
fn find_jdk() -> Option<PathBuf> {
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    let home = home.map(|home| Path::new(&home).join("bin"));
    let path = env::var_os("PATH").unwrap_or_default();
    let has_both =
        |folder: &PathBuf| ["javac", "java"].iter().all(|name| tool(folder, name).is_file());
    std::path::absolute(home.into_iter().chain(env::split_paths(&path)).find(has_both)?).ok()
}

fn tool(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).with_extension(env::consts::EXE_EXTENSION)
}
