//! `run.json`: the resolved settings of a run. It says what is to be played, not how far it got.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use plylab_common::limits;
use plylab_engine::rules::Rules;
use plylab_play::Keys;
use plylab_script::{Number, weights_beside};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Contents, Grading, JobRecord, PairingSystem, Schedule, Shard};

/// The results format that this program writes, and the latest that it reads.
pub const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u64,
    /// The version of the program that played the games.
    pub version: String,
    /// The experiment file's stem, or the command's name.
    pub title: String,
    pub seed: u64,
    /// Games asked for in each pairing. A variant that is short of openings plays fewer.
    pub games: u64,
    pub pairing: PairingSystem,
    pub sprt: Option<SprtBounds>,
    pub shard: Option<Shard>,
    /// Empty without a sweep.
    pub sweep: Vec<SweepAxis>,
    /// At least one. The last swept key changes fastest.
    pub variants: Vec<Variant>,
    pub left_out: Vec<LeftOut>,
    /// What the user was warned of in the players, the openings and the settings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub job: Option<JobRecord>,
    /// The request that made this folder, less its `out`, as the job's own JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<Map<String, Value>>,
}

/// The two Elo leads of the first player that a sequential test decides between.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SprtBounds {
    pub elo0: f64,
    pub elo1: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepAxis {
    /// Such as `depth` or `mine.KING`.
    pub key: String,
    /// Such as `4`, `0.5`, `50ms` or `optional`, in the order given.
    pub values: Vec<String>,
}

/// One combination of the swept values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// Such as `depth=4 size=10`; empty without a sweep.
    pub name: String,
    /// Its value on each axis of the sweep.
    pub values: Vec<String>,
    pub rules: Rules,
    pub openings: OpeningList,
    /// Every variant has the same names in the same order.
    pub players: Vec<PlayerRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpeningList {
    /// `auto`, `ballots`, `start`, `endgames` or a file's name.
    pub source: String,
    /// The FEN that stood in for the usual start.
    pub fen: Option<String>,
    /// Each is an ending that the side to move can win.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub are_won: bool,
    /// How many each pairing plays, from both sides.
    pub count: usize,
    /// How many a file could give in all. Earlier versions did not count them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub available: Option<usize>,
    /// A digest of the openings themselves.
    pub sha256: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerRecord {
    pub name: String,
    /// A file, a shipped heuristic, an address and so on, as it was given.
    pub who: String,
    /// The player keys in force, such as `depth`.
    pub keys: Keys,
    /// The script parameters that were overridden.
    pub parameters: BTreeMap<String, Number>,
    pub script: Option<ScriptCopy>,
    /// Only for a Python or a Java bot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotCopy>,
    /// Two players with the same fingerprint play the same games. A player that may depend on a
    /// clock or on the outside world has none.
    pub fingerprint: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScriptCopy {
    /// A path in `scripts/`. A script of several files has a folder of its own.
    pub file: String,
    pub sha256: String,
    /// False if it was interpreted.
    pub compiled: bool,
    /// The SHA-256 of each file that it imports, by its path from the script's folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub imports: BTreeMap<String, String>,
    /// The SHA-256 of the weights file beside it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights: Option<String>,
}

impl ScriptCopy {
    /// Each file's path in `scripts/`, with its SHA-256.
    pub fn files(&self) -> impl Iterator<Item = (String, &str)> {
        let folder = &self.file[..self.file.rfind('/').map_or(0, |slash| slash + 1)];
        let imports =
            self.imports.iter().map(move |(name, sha256)| (format!("{folder}{name}"), &**sha256));
        let beside = weights_beside(self.file.as_ref()).to_string_lossy().into_owned();
        let weights = self.weights.as_deref().map(|sha256| (beside, sha256));
        [(self.file.clone(), &*self.sha256)].into_iter().chain(imports).chain(weights)
    }

    /// The same for two scripts only if all their files are.
    pub fn identity(&self) -> String {
        let imports = self.imports.iter().map(|(name, sha256)| format!(" {name:?} {sha256}"));
        [self.sha256.clone()].into_iter().chain(imports).chain(self.weights.clone()).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BotCopy {
    /// The folder in `scripts/` that has its files.
    pub folder: String,
    /// A digest of those files, of which of them plays, and of what its class path supplies.
    pub sha256: String,
}

/// An entry that `skip_broken` passed over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub name: String,
    pub who: String,
    /// In brief.
    pub why: String,
    /// As the terminal showed it, with any source line. Older records lack it.
    #[serde(default)]
    pub error: Option<String>,
}

impl LeftOut {
    pub fn in_full(&self) -> &str {
        self.error.as_deref().unwrap_or(&self.why)
    }
}

impl Manifest {
    pub fn from_json(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Label {
            format: u64,
        }
        let Label { format } =
            serde_json::from_str(json).context("it is damaged, or was not written by plylab")?;
        match format {
            FORMAT => {}
            0 => bail!("there is no results format 0"),
            _ => bail!(
                "it is in results format {format}, and this plylab reads only format {FORMAT}; \
                 install a newer plylab"
            ),
        }
        let manifest: Self =
            serde_json::from_str(json).context("it is damaged, or was not written by plylab")?;
        manifest.check().context("it is damaged")?;
        Ok(manifest)
    }

    /// Upholds what readers rely on, so that an edited file cannot make them panic.
    fn check(&self) -> Result<()> {
        ensure!((1..=limits::VARIANTS).contains(&self.variants.len()), "its variants are amiss");
        let names = self.names();
        let fewest = match self.contents() {
            // If no entry loads, a rubric's one opponent is alone.
            Contents::Games if self.grading().is_some() => 1,
            Contents::Games => 2,
            Contents::Measurements(measurements) => {
                measurements.check(names.len())?;
                1
            }
        };
        ensure!((fewest..=limits::PLAYERS).contains(&names.len()), "its players are amiss");
        if let Some(grading) = self.grading() {
            ensure!(self.variants.len() == 1 && self.sprt.is_none(), "its rubric is amiss");
            grading.check(names.len())?;
        }
        let fits =
            self.pairing != PairingSystem::RoundRobin || names.len() <= limits::ROUND_ROBIN_PLAYERS;
        ensure!(fits, "it has too many players for a round robin");
        for variant in &self.variants {
            let on_axes = variant.values.len() == self.sweep.len()
                && self.sweep.iter().zip(&variant.values).all(|(axis, v)| axis.values.contains(v));
            ensure!(on_axes, "variant `{}` is not in the sweep", variant.name);
            let same_players = variant.players.iter().map(|player| &player.name).eq(&names);
            ensure!(same_players, "variant `{}` has other players", variant.name);
            let count = variant.openings.count as u64;
            ensure!((1..=limits::GAMES).contains(&count), "its count of openings is amiss");
        }
        let scripts = self.players().filter_map(|player| player.script.as_ref());
        let bots = self.players().filter_map(|player| Some(player.bot.as_ref()?.folder.clone()));
        for file in scripts.flat_map(ScriptCopy::files).map(|(file, _)| file).chain(bots) {
            let plain = file
                .split('/')
                .all(|part| Path::new(part).file_name().is_some_and(|name| name == part));
            ensure!(plain, "the script `{file}` is outside the folder");
        }
        ensure!(self.schedule().games() <= limits::GAMES, "it has too many games");
        self.shard.map_or(Ok(()), Shard::check)?;
        self.sprt.map_or(Ok(()), SprtBounds::check)
    }

    /// The players' names, in the order listed.
    pub fn names(&self) -> Vec<&str> {
        self.variants[0].players.iter().map(|player| player.name.as_str()).collect()
    }

    /// Every variant's players.
    pub fn players(&self) -> impl Iterator<Item = &PlayerRecord> {
        self.variants.iter().flat_map(|variant| &variant.players)
    }

    /// The rubric and the students, if this is a graded folder.
    pub fn grading(&self) -> Option<&Grading> {
        self.job.as_ref()?.grading()
    }

    pub fn contents(&self) -> Contents<'_> {
        Contents::of(self.job.as_ref())
    }

    /// Who meets whom, the one listed earlier first.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let players = self.variants[0].players.len();
        match (self.contents(), self.grading()) {
            (Contents::Games, None) => self.pairing.among(players),
            (Contents::Games, Some(grading)) => grading.pairings(players),
            (Contents::Measurements(_), _) => Vec::new(),
        }
    }

    pub fn schedule(&self) -> Schedule {
        let openings = self.variants.iter().map(|variant| variant.openings.count);
        let schedule = Schedule::new(self.pairings(), openings);
        match self.grading() {
            Some(grading) => schedule.dealt_in_groups(grading.targets.len()),
            None => schedule,
        }
    }

    /// Whether a sequential test may end it short of its planned games.
    pub fn stops_early(&self) -> bool {
        self.sprt.is_some() || self.grading().is_some()
    }

    /// How many games this folder holds once finished, unless a sequential test stops it first.
    pub fn planned_games(&self) -> u64 {
        self.schedule().games_in(self.shard)
    }
}

impl SprtBounds {
    pub fn check(self) -> Result<()> {
        let (Self { elo0, elo1 }, most) = (self, limits::SPRT_ELO);
        for (key, elo) in [("elo0", elo0), ("elo1", elo1)] {
            ensure!(elo.abs() <= most, "{key} must be from -{most} to {most}, not {elo}");
        }
        ensure!(elo0 < elo1, "elo0 must be below elo1, but they are {elo0} and {elo1}");
        Ok(())
    }
}

impl PlayerRecord {
    /// Its keys and parameters as on a command line: `depth=6, KING=3`.
    pub fn settings(&self) -> String {
        Keys { parameters: self.parameters.clone(), ..self.keys.clone() }.words().join(", ")
    }
}
