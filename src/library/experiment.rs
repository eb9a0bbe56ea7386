//! Playing a batch of games into a results folder.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use plylab_common::limits;
use plylab_lab::jobs::{JobResult, Request};
use plylab_lab::{Lab, on_job_stack};
use plylab_play::Supervisor;
use serde_json::{Map, Value};

use super::error::Error;
use super::progress::{Progress, Reporter, Stop};
use super::results::Results;
use crate::shipped;

/// Games to be played, as by `plylab match` or `plylab run`.
///
/// Playing writes the same results folder as those commands do, and resumes one that is unfinished.
/// The program must have installed [`crate::MeteredAllocator`].
///
/// ```
/// # #[global_allocator]
/// # static ALLOCATOR: plylab::MeteredAllocator = plylab::MeteredAllocator;
/// # fn main() -> Result<(), plylab::Error> {
/// # let scratch = tempfile::tempdir().unwrap();
/// # let folder = scratch.path().join("pawns");
/// let results = plylab::Experiment::between(["champion,depth=3", "material,depth=1"])
///     .option("game", "hexapawn")
///     .option("games", 20)
///     .out(folder)
///     .play()?;
/// let pairing = &results.pairings()[0];
/// assert!(pairing.wins > pairing.losses);
/// println!("{}", pairing.verdict);
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is played until `play` is called"]
pub struct Experiment {
    players: Players,
    options: Map<String, Value>,
    out: Option<PathBuf>,
    threads: Option<u16>,
    supervisor: Option<Supervisor>,
    python: Option<PathBuf>,
}

#[derive(Clone, Debug)]
enum Players {
    Listed(Vec<String>),
    InFile(PathBuf),
}

impl Experiment {
    /// A match between players, each written as on the command line: `mine.rhai,depth=8`.
    pub fn between(players: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Players::Listed(players.into_iter().map(Into::into).collect()))
    }

    /// The experiment in a TOML file, which is read when it is played.
    pub fn from_file(file: impl AsRef<Path>) -> Self {
        Self::new(Players::InFile(file.as_ref().into()))
    }

    fn new(players: Players) -> Self {
        Self {
            players,
            options: Map::new(),
            out: None,
            threads: None,
            supervisor: None,
            python: None,
        }
    }

    /// Sets one of the command's flags: `option("max_plies", 60)` is `--max-plies 60`, and
    /// `option("fresh", true)` is `--fresh`. A mistake is reported by [`Self::play`].
    pub fn option(mut self, flag: &str, value: impl ToString) -> Self {
        self.options.insert(flag.replace('-', "_"), value.to_string().into());
        self
    }

    /// Sets a flag that may be given several times, once for each value.
    pub fn repeated_option(
        mut self,
        flag: &str,
        values: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let values = values.into_iter().map(|value| value.to_string());
        self.options.insert(flag.replace('-', "_"), values.collect());
        self
    }

    /// The results folder. By default it is the command's, within `results`.
    pub fn out(self, folder: impl AsRef<Path>) -> Self {
        Self { out: Some(folder.as_ref().into()), ..self }
    }

    /// How many games to play at once. By default there is one for each core.
    pub fn threads(self, threads: u16) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The path of the `plylab` command, which bots need. Each runs under a copy of it, which ends
    /// the bot even if your program is killed.
    pub fn supervisor(self, program: impl AsRef<Path>) -> Self {
        self.supervised_by(Supervisor::native(program.as_ref()))
    }

    /// For the Python module, whose command is no program of its own.
    #[doc(hidden)]
    pub fn supervised_by(self, supervisor: Supervisor) -> Self {
        Self { supervisor: Some(supervisor), ..self }
    }

    /// The Python that has the `plylab` module, for Python bots.
    pub fn python(self, program: impl AsRef<Path>) -> Self {
        Self { python: Some(program.as_ref().into()), ..self }
    }

    /// Plays the games, and writes the tables, charts and page. It prints nothing.
    ///
    /// A player that fails in a game forfeits it, which is no error: see [`Results::has_faults`].
    pub fn play(&self) -> Result<Results, Error> {
        self.play_until(&Stop::default(), |_| {})
    }

    /// The same, while `tell` hears of its progress, from any thread. If `stop` is raised, the games
    /// that are finished stay in the folder, and playing again resumes from them.
    pub fn play_until(
        &self,
        stop: &Stop,
        tell: impl Fn(Progress) + Sync,
    ) -> Result<Results, Error> {
        let listener = &Reporter::new(&tell);
        let play = || {
            let most = limits::THREADS;
            let is_allowed = self.threads.is_none_or(|threads| (1..=most).contains(&threads));
            ensure!(is_allowed, "threads must be from 1 to {most}");
            let request = self.request()?;
            let host = &shipped::host(self.supervisor.clone(), self.python.clone())?;
            let lab = Lab { host, threads: self.threads, interrupt: stop.0.clone(), listener };
            let (JobResult::Match(played) | JobResult::Run(played)) = lab.run(&request)? else {
                bail!("the experiment played no games");
            };
            Ok(Results::of(played.summary, played.has_faults))
        };
        on_job_stack(play).map_err(Error::new)
    }

    fn request(&self) -> anyhow::Result<Request> {
        let mut fields = self.options.clone();
        let (job, key, value) = match &self.players {
            Players::Listed(players) => ("match", "players", serde_json::to_value(players)?),
            Players::InFile(file) => ("run", "file", serde_json::to_value(file)?),
        };
        fields.extend([("job".into(), job.into()), (key.into(), value)]);
        if let Some(folder) = &self.out {
            fields.insert("out".into(), serde_json::to_value(folder)?);
        }
        Request::from_json(&fields)
    }
}
