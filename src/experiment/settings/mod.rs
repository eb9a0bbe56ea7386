//! What a user asks for, in a file or on the command line.

mod combinations;
mod conditions;
mod document;
mod file;
mod globs;
mod libraries;
mod mended;
mod rubric;
mod students;
mod sweep;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use plylab_common::limits;
use plylab_common::text::{LostLetters, grouped, parse_whole};
use plylab_engine::rules::RuleOptions;
use plylab_play::{ClassList, Host, HumanInterface, Keys, PlayerSpec, Venue};
use plylab_script::{Backend, Script};
use serde_json::{Map, Value};

pub use combinations::Combination;
pub use conditions::{Conditions, start};
pub use document::Place;
pub use globs::{expand_arguments, expand_folders};
pub use libraries::drop_libraries;
pub use rubric::{Rubric, parse_max_games};
pub use sweep::{SweptKey, is_sweep};

use super::record::{Contents, Grading, JobRecord, PairingSystem, Shard, SprtBounds};
use super::{OpeningSource, Reuse};

/// Each of the 156 ballots from both sides.
const USUAL_GAMES: u64 = 312;
const USUAL_SEED: u64 = 1;

#[derive(Clone, Debug)]
pub struct Settings {
    pub title: String,
    /// The experiment file, if there is one.
    pub file: Option<PathBuf>,
    /// What that file has lost by not being UTF-8.
    pub lost_letters: Option<LostLetters>,
    pub rules: RuleOptions,
    /// A position to stand in for the usual start.
    pub fen: Option<String>,
    /// For each pairing; even.
    pub games: u64,
    pub seed: u64,
    pub pairing: PairingSystem,
    pub openings: OpeningSource,
    pub skip_broken: bool,
    pub reuse: Reuse,
    /// Ask again after an illegal move.
    pub retry: bool,
    /// The keys set for all players.
    pub search: Keys,
    pub players: Vec<PlayerEntry>,
    /// Those of them that came from a folder, a zip or a pattern. It keeps their unpacked files.
    pub class: ClassList,
    /// Run the class's programs though this system cannot confine them.
    pub trust: bool,
    /// The job's other files, such as its results folder, which those programs must not read.
    pub private: Vec<PathBuf>,
    pub sweep: Vec<SweptKey>,
    pub sprt: Option<SprtBounds>,
    pub shard: Option<Shard>,
    pub backend: Backend,
    pub venue: Venue,
    /// What the job that asks for these games has found so far, for the record.
    pub job: Option<JobRecord>,
    /// The course site's gradebook, of which a graded folder keeps a copy.
    pub gradebook: Option<Vec<u8>>,
    /// The job's request, for the record.
    pub request: Option<Map<String, Value>>,
    /// Where people play, if not in the terminal.
    pub human_interface: Option<Arc<dyn HumanInterface>>,
    /// Where the file's top-level keys are, for mistakes that show only later.
    pub places: BTreeMap<String, Place>,
}

/// A player, and where it was asked for.
#[derive(Clone, Debug)]
pub struct PlayerEntry {
    pub spec: PlayerSpec,
    /// A version of its script that is in no file.
    pub script: Option<Script>,
    pub place: Place,
    /// Where each of its parameters was set.
    pub parameter_places: BTreeMap<String, Place>,
}

impl Settings {
    /// The defaults, with no players yet.
    pub fn new(title: &str) -> Self {
        Self {
            title: title.into(),
            file: None,
            lost_letters: None,
            rules: RuleOptions::default(),
            fen: None,
            games: USUAL_GAMES,
            seed: USUAL_SEED,
            pairing: PairingSystem::default(),
            openings: OpeningSource::default(),
            skip_broken: false,
            reuse: Reuse::default(),
            retry: false,
            search: Keys::default(),
            players: Vec::new(),
            class: ClassList::default(),
            trust: false,
            private: Vec::new(),
            sweep: Vec::new(),
            sprt: None,
            shard: None,
            backend: Backend::Auto,
            venue: Venue::Lab,
            job: None,
            gradebook: None,
            request: None,
            human_interface: None,
            places: BTreeMap::new(),
        }
    }

    /// Adds the players of a command line, with one for each file that a glob matches.
    pub fn add_players(&mut self, given: &[String], host: &Host) -> Result<()> {
        let specs = expand_arguments(given, host, &mut self.class)?;
        self.add_specs(specs)
    }

    /// The players that are held to the rules of a class. Any list of files on a command line is a
    /// class too, if broken ones are to be skipped.
    pub fn whole_class(&self) -> ClassList {
        let mut class = self.class.clone();
        if class.is_empty() && self.skip_broken && self.file.is_none() {
            class.add(self.players.iter().map(|entry| &entry.spec));
            let bots = self.players.iter().map(|entry| &entry.spec.who).filter(|who| who.is_bot());
            class.listed_bots.extend(bots.filter_map(|who| who.path().map(PathBuf::from)));
        }
        class
    }

    pub fn add_specs(&mut self, specs: Vec<PlayerSpec>) -> Result<()> {
        self.add_entries(specs, &Place::default(), &BTreeMap::new())
    }

    pub fn add_script(&mut self, spec: PlayerSpec, script: Script) -> Result<()> {
        self.add_specs(vec![spec])?;
        self.players.last_mut().into_iter().for_each(|entry| entry.script = Some(script.clone()));
        Ok(())
    }

    fn add_entries(
        &mut self,
        specs: Vec<PlayerSpec>,
        place: &Place,
        parameter_places: &BTreeMap<String, Place>,
    ) -> Result<()> {
        let most = limits::PLAYERS;
        ensure!(
            self.players.len() + specs.len() <= most,
            "there can be at most {} players",
            grouped(most as u64)
        );
        self.players.extend(specs.into_iter().map(|spec| PlayerEntry {
            spec,
            script: None,
            place: place.clone(),
            parameter_places: parameter_places.clone(),
        }));
        Ok(())
    }

    /// The rubric's targets, if these games are for marks. Its opponents are the first players.
    pub fn grading(&self) -> Option<&Grading> {
        self.job.as_ref()?.grading()
    }

    /// The players of `cost` only search some positions.
    pub fn plays_games(&self) -> bool {
        Contents::of(self.job.as_ref()) == Contents::Games
    }

    /// Adds a swept key for each `KEY=A,B,C`. It takes the place of any that a file has for that key.
    pub fn add_sweeps(&mut self, given: &[String]) -> Result<()> {
        if given.is_empty() {
            return Ok(());
        }
        SweptKey::lay_over(given, &self.player_names()?, &mut self.sweep)
    }

    /// The experiment file, and the file of openings.
    pub fn files(&self) -> Vec<PathBuf> {
        let openings =
            if let OpeningSource::File(file) = &self.openings { Some(file) } else { None };
        self.file.iter().chain(openings).cloned().collect()
    }

    /// What the class's programs must not read, apart from each other's files.
    pub fn private_files(&self) -> Vec<PathBuf> {
        let players = self.players.iter().flat_map(|entry| entry.spec.who.files());
        players.chain(self.files()).chain(self.private.clone()).collect()
    }

    /// Where a top-level key was set, if it was set in a file.
    pub fn place_of(&self, key: &str) -> Place {
        self.places.get(key).cloned().unwrap_or_default()
    }
}

pub fn parse_games(given: &str) -> Result<u64> {
    let games = parse_whole("games", given, 2..=limits::GAMES)?;
    ensure!(
        games.is_multiple_of(2),
        "games must be even, since each opening is played from both sides; try {}",
        games + 1
    );
    Ok(games)
}

/// `ELO0,ELO1`.
pub fn parse_sprt(given: &str) -> Result<SprtBounds> {
    let (elo0, elo1) = given.split_once(',').context("give two Elo figures, as in 0,20")?;
    let bounds = SprtBounds { elo0: parse_elo(elo0)?, elo1: parse_elo(elo1)? };
    bounds.check().map(|()| bounds)
}

fn parse_elo(given: &str) -> Result<f64> {
    given.trim().parse().ok().with_context(|| format!("`{given}` is not a number of Elo"))
}
