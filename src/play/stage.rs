//! Turns players as written into entrants: defaults settled, scripts loaded and compiled.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::entrant::Kind;
use super::lookup::{load_script, setup_for};
use super::names::name_players;
use super::random::RandomSeating;
use super::thinker::{SharedTrace, Thinker};
use super::{Entrant, Keys, PlayerSpec, Seating, Span, Timeout, Who};
use crate::limits;
use crate::rules::Rules;
use crate::script::{Backend, Heuristic, Script};
use crate::search::{Algorithm, Settings, Trace};

const USUAL_DEPTH: u32 = 6;
const USUAL_CLOCK: Duration = Duration::from_secs(5);

/// Where games are played, which decides the defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Venue {
    /// Scripts search to a fixed depth, off the clock.
    Lab,
    /// Everyone but people is on the clock, and scripts use all of it.
    Referee,
}

pub struct Stage {
    pub rules: Rules,
    /// The keys set for all players.
    pub common: Keys,
    backend: Backend,
    venue: Venue,
    traces: BTreeMap<PathBuf, SharedTrace>,
}

impl Stage {
    pub fn new(rules: Rules, common: Keys, backend: Backend, venue: Venue) -> Self {
        Self { rules, common, backend, venue, traces: BTreeMap::new() }
    }

    /// Prepares a player, under its default name.
    pub fn admit(&mut self, spec: &PlayerSpec) -> Result<Entrant> {
        let seating: Arc<dyn Seating> = match &spec.who {
            Who::File(_) | Who::Shipped(_) => {
                let script = load_script(&spec.who, &self.rules)?;
                return self.admit_script(spec, &script, None);
            }
            Who::Random => Arc::new(RandomSeating),
            who => bail!("`{who}` cannot play here"),
        };
        self.admit_seating(spec, seating)
    }

    /// Prepares all the players of one event, each under a name of its own.
    pub fn admit_all(&mut self, specs: &[PlayerSpec]) -> Result<Vec<Entrant>> {
        let mut entrants = specs.iter().map(|spec| self.admit(spec)).collect::<Result<Vec<_>>>()?;
        name_entrants(&mut entrants)?;
        Ok(entrants)
    }

    /// Prepares a player whose moves come from `seating`.
    pub fn admit_seating(&self, spec: &PlayerSpec, seating: Arc<dyn Seating>) -> Result<Entrant> {
        if let Some(key) = spec.keys.parameters.keys().next() {
            let hint = crate::text::did_you_mean(key, Keys::NAMES);
            bail!("`{key}` is not a player key, and `{}` has no parameters{hint}", spec.who);
        }
        self.entrant(spec, self.keys_for(spec), Kind::Other(seating))
    }

    /// Prepares a script that is already loaded, perhaps with one term switched off.
    pub fn admit_script(
        &mut self,
        spec: &PlayerSpec,
        script: &Script,
        switched_off: Option<&str>,
    ) -> Result<Entrant> {
        let keys = self.keys_for(spec);
        let mut setup = setup_for(script, &keys, self.backend)?;
        setup.switched_off = switched_off.map(Into::into);
        let thinker = Thinker {
            rules: self.rules,
            heuristic: Heuristic::new(script, &self.rules, &setup)?,
            settings: search_settings(&keys),
            cutoff: keys.timeout.and_then(|timeout| timeout.0),
            trace: keys.trace.as_deref().map(|path| self.trace_to(path)).transpose()?,
        };
        self.entrant(spec, keys, Kind::Scripted(Arc::new(thinker)))
    }

    fn entrant(&self, spec: &PlayerSpec, keys: Keys, kind: Kind) -> Result<Entrant> {
        let mut entrant = Entrant { name: String::new(), spec: spec.clone(), keys, kind };
        name_entrants(std::slice::from_mut(&mut entrant))?;
        Ok(entrant)
    }

    /// A player's keys, with those that it inherits and the defaults.
    pub fn keys_for(&self, spec: &PlayerSpec) -> Keys {
        let mut keys = spec.keys.inherit(&self.common);
        let clocked = spec.who.is_remote() || self.venue == Venue::Referee;
        let clock = keys.timeout.map_or(clocked.then_some(USUAL_CLOCK), |timeout| timeout.0);
        match spec.who {
            Who::Human => Keys { name: keys.name, timeout: spec.keys.timeout, ..Keys::default() },
            Who::Random => Keys { name: keys.name, ..Keys::default() },
            Who::Tcp(_) | Who::Rmi(_) | Who::Exec { .. } => Keys {
                name: keys.name,
                time: keys.time,
                timeout: Some(Timeout(clock)),
                ..Keys::default()
            },
            Who::File(_) | Who::Shipped(_) => {
                keys.timeout = clock.map(|clock| Timeout(Some(clock)));
                self.settle_limits(&mut keys, clock);
                keys
            }
        }
    }

    fn settle_limits(&self, keys: &mut Keys, clock: Option<Duration>) {
        let unasked = keys.depth.is_none() && keys.nodes.is_none();
        if !keys.has_limit() && (self.venue == Venue::Lab || clock.is_none()) {
            keys.depth = Some(USUAL_DEPTH);
        }
        // A player that asked for no depth and no nodes is not to lose on time.
        if let Some(clock) = clock.filter(|_| unasked) {
            let safe = Thinker::time_within(clock);
            keys.time = Some(Span(keys.time.map_or(safe, |time| time.0.min(safe))));
        }
    }

    fn trace_to(&mut self, path: &Path) -> Result<SharedTrace> {
        let is_script = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rhai"));
        ensure!(
            !is_script,
            "the trace would overwrite {}, which is named as a script",
            path.display()
        );
        if !self.traces.contains_key(path) {
            let file =
                File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
            self.traces
                .insert(path.into(), Arc::new(Mutex::new(Trace::new(file, limits::TRACE_BYTES))));
        }
        Ok(self.traces[path].clone())
    }

    /// A line for each trace that was cut off.
    pub fn trace_warnings(&self) -> impl Iterator<Item = String> {
        let full =
            self.traces.iter().filter(|(_, trace)| trace.lock().is_ok_and(|trace| trace.is_full()));
        full.map(|(path, _)| {
            let megabytes = limits::TRACE_BYTES >> 20;
            format!(
                "{} was cut off at {megabytes} MiB; a smaller depth or width will fit",
                path.display()
            )
        })
    }
}

/// Gives each entrant a name that no other has.
pub fn name_entrants(entrants: &mut [Entrant]) -> Result<()> {
    let players: Vec<_> =
        entrants.iter().map(|each| (each.spec(), each.seating().given_name())).collect();
    let names = name_players(&players)?;
    entrants.iter_mut().zip(names).for_each(|(entrant, name)| entrant.rename(name));
    Ok(())
}

fn search_settings(keys: &Keys) -> Settings {
    let usual = Settings::new(keys.limits());
    let readable = keys.trace.is_some().then_some(Algorithm::AlphaBeta);
    Settings {
        algorithm: keys.algorithm.or(readable).unwrap_or(usual.algorithm),
        width: keys.width.map(|width| width as usize),
        quiescence: keys.quiescence.unwrap_or(usual.quiescence),
        shuffle: keys.shuffle.unwrap_or(usual.shuffle),
        ..usual
    }
}
