//! Turns players as written into entrants: defaults settled, scripts loaded and compiled.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::entrant::Kind;
use super::human::{HumanFactory, Keyboard};
use super::lookup::{check_term, load_script, setup_for};
use super::names::name_players;
use super::random::RandomFactory;
use super::remote::{Address, Bridge, RemoteFactory, RmiAddress, Route, USUAL_TIME};
use super::searcher::{Searcher, SharedTrace};
use super::{Entrant, HumanInterface, Keys, PlayerFactory, PlayerSpec, Time, Timeout, Who};
use crate::limits;
use crate::rules::Rules;
use crate::script::{Backend, Heuristic, Script, Setup};
use crate::search::{Algorithm, Limits, Settings, Trace};

const USUAL_DEPTH: u32 = 6;
const HINT_TIME: Duration = Duration::from_millis(300);

/// Where games are played, which decides the defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Venue {
    /// Scripts search to a fixed depth, off the clock.
    Lab,
    /// Everyone but people is on the clock, and scripts use all of it.
    Referee,
}

pub struct Loader {
    pub rules: Rules,
    /// The keys set for all players.
    pub common: Keys,
    /// Where people play, if not in the terminal.
    pub human_interface: Option<Arc<dyn HumanInterface>>,
    backend: Backend,
    venue: Venue,
    traces: BTreeMap<PathBuf, SharedTrace>,
    keyboard: Arc<Mutex<Keyboard>>,
    /// Compiled for the first Java bot.
    bridge: Option<Arc<Bridge>>,
}

impl Loader {
    pub fn new(rules: Rules, common: Keys, backend: Backend, venue: Venue) -> Self {
        let (traces, keyboard, bridge) = Default::default();
        Self { rules, common, human_interface: None, backend, venue, traces, keyboard, bridge }
    }

    /// Prepares a player, under its default name.
    pub fn load(&mut self, spec: &PlayerSpec) -> Result<Entrant> {
        let factory: Arc<dyn PlayerFactory> = match &spec.who {
            Who::File(_) | Who::Shipped(_) => {
                let script = load_script(&spec.who, &self.rules)?;
                return self.load_with_script(spec, &script);
            }
            Who::Random => Arc::new(RandomFactory),
            Who::Human if let Some(human_interface) = &self.human_interface => {
                human_interface.human(self.adviser()?, self.keys_for(spec).clock())
            }
            Who::Human => Arc::new(HumanFactory {
                keyboard: self.keyboard.clone(),
                adviser: self.adviser()?,
                timeout: self.keys_for(spec).clock(),
            }),
            Who::Tcp(address) => self.reach(spec, Address::parse(address).map(Route::Tcp))?,
            Who::Rmi(address) => {
                let route = self.route_to_java(address);
                self.reach(spec, route)?
            }
            Who::Exec { words, folder } => {
                self.reach(spec, Ok(Route::Exec { words: words.clone(), folder: folder.clone() }))?
            }
        };
        self.load_factory(spec, factory)
    }

    /// The search that gives a person hints.
    fn adviser(&self) -> Result<Searcher> {
        let script = load_script(&Who::Shipped("champion".into()), &self.rules)?;
        Ok(Searcher {
            rules: self.rules,
            heuristic: Heuristic::new(&script, &self.rules, &Setup::default())?,
            settings: Settings::new(Limits { time: Some(HINT_TIME), ..Limits::default() }),
            cutoff: None,
            trace: None,
        })
    }

    fn reach(&self, spec: &PlayerSpec, route: Result<Route>) -> Result<Arc<dyn PlayerFactory>> {
        let keys = self.keys_for(spec);
        let factory = route.and_then(|route| RemoteFactory::new(route, &self.rules, &keys));
        let name = keys.name.map_or_else(String::new, |name| format!("{name} at "));
        Ok(Arc::new(factory.with_context(|| format!("cannot reach {name}`{}`", spec.who))?))
    }

    fn route_to_java(&mut self, address: &str) -> Result<Route> {
        let address = RmiAddress::parse_with_host(address)?;
        Bridge::check(&self.rules)?;
        let bridge = self.bridge.take().map_or_else(Bridge::compile, Ok)?;
        Ok(Route::Rmi(address, self.bridge.insert(bridge).clone()))
    }

    /// Prepares all the players of one event, each under a name of its own.
    pub fn load_all(&mut self, specs: &[PlayerSpec]) -> Result<Vec<Entrant>> {
        let mut entrants = specs.iter().map(|spec| self.load(spec)).collect::<Result<Vec<_>>>()?;
        name_entrants(&mut entrants)?;
        Ok(entrants)
    }

    /// Prepares a player whose moves come from `factory`.
    pub fn load_factory(
        &self,
        spec: &PlayerSpec,
        factory: Arc<dyn PlayerFactory>,
    ) -> Result<Entrant> {
        if let Some(key) = spec.keys.parameters.keys().next() {
            let hint = crate::text::did_you_mean(key, Keys::NAMES);
            bail!("`{key}` is not a player key, and `{}` has no parameters{hint}", spec.who);
        }
        self.entrant(spec, self.keys_for(spec), Kind::Other(factory))
    }

    /// Prepares a script that is already loaded.
    pub fn load_with_script(&mut self, spec: &PlayerSpec, script: &Script) -> Result<Entrant> {
        let keys = self.keys_for(spec);
        let heuristic =
            Heuristic::new(script, &self.rules, &setup_for(script, &keys, self.backend)?)?;
        keys.without.iter().try_for_each(|term| check_term(&heuristic, term))?;
        let searcher = Searcher {
            rules: self.rules,
            heuristic,
            settings: search_settings(&keys),
            cutoff: keys.clock(),
            trace: keys.trace.as_deref().map(|path| self.trace_to(path)).transpose()?,
        };
        self.entrant(spec, keys, Kind::Scripted(Arc::new(searcher)))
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
        let clock = keys.timeout.map_or(clocked.then_some(USUAL_TIME), |timeout| timeout.0);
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
            let safe = Searcher::time_within(clock);
            keys.time = Some(Time(keys.time.map_or(safe, |time| time.0.min(safe))));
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
        entrants.iter().map(|each| (each.spec(), each.factory().given_name())).collect();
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
