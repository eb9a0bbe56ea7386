//! Turns a [`PlayerSpec`] into an [`Entrant`]: fills in defaults, and loads and compiles its script.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use plylab_common::text::{Diagnostic, Kept, Writer, did_you_mean};
use plylab_engine::endgames::{self, EndgameCache, OnProgress};
use plylab_engine::rules::{Playout, Rules};
use plylab_engine::search::{Limits, SearchSettings};
use plylab_script::{Backend, Heuristic, Number, Script, Setup};

use super::bots::{BotOrder, Runtimes};
use super::confine::Policy;
use super::entrant::PlayerKind;
use super::human::{HumanFactory, Keyboard};
use super::lookup::{heuristic_of, load_script};
use super::names::{Unnamed, name_players};
use super::perfect::{Perfect, check_board};
use super::random::RandomFactory;
use super::remote::{Bridge, RemoteFactory, Route, Routes};
use super::searcher::Searcher;
use super::traces::Traces;
use super::{
    Config, Entrant, Host, HumanInterface, Keys, MonteCarlo, PlayerFactory, PlayerSpec, Venue, Who,
};

const HINT_TIME: Duration = Duration::from_millis(300);

pub struct Loader {
    pub rules: Rules,
    /// The keys set for all players.
    pub common: Keys,
    /// Where people play, if not in the terminal.
    pub human_interface: Option<Arc<dyn HumanInterface>>,
    pub venue: Venue,
    pub traces: Traces,
    /// Which programs are confined.
    pub policy: Policy,
    host: Host,
    backend: Backend,
    /// The files that players were read from, or that they run.
    inputs: BTreeSet<PathBuf>,
    keyboard: Arc<Mutex<Keyboard>>,
    routes: Routes,
    runtimes: Arc<Runtimes>,
}

impl Loader {
    pub fn new(host: &Host, rules: Rules, common: Keys, backend: Backend, venue: Venue) -> Self {
        Self {
            rules,
            common,
            human_interface: None,
            host: host.clone(),
            backend,
            venue,
            traces: Traces::default(),
            policy: Policy::default(),
            inputs: BTreeSet::new(),
            keyboard: Arc::default(),
            routes: Routes::default(),
            runtimes: Arc::default(),
        }
    }

    /// A loader for another thread, which [`Self::join`] takes back. It shares no keyboard, address
    /// or trace file with this one, so it must load no player that uses any.
    pub fn fork(&self) -> Self {
        let new = Self::new(&self.host, self.rules, self.common.clone(), self.backend, self.venue);
        Self { policy: self.policy.clone(), runtimes: self.runtimes.clone(), ..new }
    }

    pub fn join(&mut self, fork: Self) {
        self.inputs.extend(fork.inputs);
    }

    /// Prepares a player, under its default name. `on_progress` hears of any endgame tables being built.
    pub fn load(&mut self, spec: &PlayerSpec, on_progress: OnProgress<'_>) -> Result<Entrant> {
        self.inputs.extend(spec.who.files());
        let factory: Arc<dyn PlayerFactory> = match &spec.who {
            Who::File(_) | Who::Shipped(_) => {
                let script = load_script(&spec.who, &self.rules, self.host.library)?;
                return self.load_with_script(spec, &script, on_progress);
            }
            Who::Perfect => {
                refuse_parameters(spec)?;
                let pieces = self.perfect_pieces(spec)?;
                let oracle = self.host.endgames.perfect(&self.rules, pieces, on_progress)?;
                return self.entrant(spec, PlayerKind::Perfect(Arc::new(Perfect { oracle })));
            }
            Who::NoEntry { why, .. } => bail!("{why}"),
            Who::Mcts => {
                refuse_parameters(spec)?;
                let settings = MonteCarlo::new(&spec.keys, &self.config(spec))?;
                return self.entrant(spec, PlayerKind::MonteCarlo(settings));
            }
            Who::Random => Arc::new(RandomFactory),
            Who::Human if let Some(human_interface) = &self.human_interface => {
                human_interface.human(self.hint_searcher()?, self.config(spec).timeout)
            }
            Who::Human => Arc::new(HumanFactory {
                keyboard: self.keyboard.clone(),
                hint_searcher: self.hint_searcher()?,
                timeout: self.config(spec).timeout,
            }),
            Who::Python { .. } | Who::Java(_) => {
                refuse_parameters(spec)?;
                let bot = self.prepare_bot(spec)?;
                return self.entrant(spec, PlayerKind::Bot(Arc::new(bot)));
            }
            Who::Tcp(_) | Who::Rmi(_) | Who::Exec { .. } => {
                refuse_parameters(spec)?;
                let bot = self.connect_to_bot(spec)?;
                return self.entrant(spec, PlayerKind::Bot(Arc::new(bot)));
            }
        };
        self.load_factory(spec, factory)
    }

    /// If the player is `perfect`, refuses a start that it would not know. Loading it can take
    /// minutes of building tables, so this comes first. Any other fault is left for the loading.
    pub fn check_starts(
        &self,
        spec: &PlayerSpec,
        starts: impl IntoIterator<Item = Playout>,
    ) -> Result<()> {
        if spec.who == Who::Perfect
            && let Ok(pieces) = self.perfect_pieces(spec)
            && let Some(known) = EndgameCache::coverage_of_perfect(&self.rules, pieces)
        {
            starts.into_iter().try_for_each(|start| check_board(known, &start))?;
        }
        Ok(())
    }

    /// The search that gives a person hints.
    fn hint_searcher(&self) -> Result<Searcher> {
        let script = load_script(&Who::Shipped("champion".into()), &self.rules, self.host.library)?;
        Ok(Searcher {
            rules: self.rules,
            heuristic: Heuristic::new(&script, &self.rules, &Setup::default())?,
            settings: SearchSettings::new(Limits { time: Some(HINT_TIME), ..Limits::default() }),
            oracle: None,
            cutoff: None,
            time_manager: None,
            trace: None,
        })
    }

    /// Copies and compiles a Python or a Java bot, and sees that it starts.
    fn prepare_bot(&mut self, spec: &PlayerSpec) -> Result<RemoteFactory> {
        let config = self.config(spec);
        if matches!(spec.who, Who::Java(_)) {
            Bridge::check(&self.rules)?;
        }
        let bot = self.runtimes.prepare(BotOrder::new(spec, &config), &self.host, &self.policy)?;
        self.inputs.extend(bot.files.paths());
        RemoteFactory::new(Route::to_prepared(bot.clone()), &self.rules, &config)
            .map_err(|error| bot.explain(&spec.who, error))
    }

    fn connect_to_bot(&mut self, spec: &PlayerSpec) -> Result<RemoteFactory> {
        let config = self.config(spec);
        let (who, memory) = (&spec.who, config.stated.memory);
        ensure!(
            spec.keys.memory.is_none() || memory.is_some(),
            "`{who}` cannot be held to a `memory`, since plylab does not start it"
        );
        let route = self.routes.to(who, memory, &self.rules, &self.host, &self.policy);
        let factory = route.and_then(|route| RemoteFactory::new(route, &self.rules, &config));
        let name = spec.keys.name.as_ref().map_or_else(String::new, |name| format!("{name} at "));
        factory.with_context(|| format!("cannot reach {name}`{}`", spec.who))
    }

    /// Prepares all the players of one event, each under a name of its own.
    pub fn load_all(
        &mut self,
        specs: &[PlayerSpec],
        on_progress: OnProgress<'_>,
    ) -> Result<Vec<Entrant>> {
        let mut entrants =
            specs.iter().map(|spec| self.load(spec, on_progress)).collect::<Result<Vec<_>>>()?;
        name_entrants(&mut entrants)?;
        Ok(entrants)
    }

    /// Prepares a player whose moves come from `factory`.
    pub fn load_factory(
        &self,
        spec: &PlayerSpec,
        factory: Arc<dyn PlayerFactory>,
    ) -> Result<Entrant> {
        refuse_parameters(spec)?;
        self.entrant(spec, PlayerKind::Other(factory))
    }

    /// Prepares a script that is already loaded.
    pub fn load_with_script(
        &mut self,
        spec: &PlayerSpec,
        script: &Script,
        on_progress: OnProgress<'_>,
    ) -> Result<Entrant> {
        let spec = &PlayerSpec { who: spec.who.clone(), keys: spec.keys.for_script(script) };
        let pieces = self.endgame_pieces(spec)?.filter(|&pieces| pieces > 0);
        self.inputs.extend(script.source().companion_paths());
        let config = self.config(spec);
        let time_manager = config.time_manager();
        let Config { search, timeout, trace, stated, .. } = config;
        let searcher = Searcher {
            rules: self.rules,
            heuristic: heuristic_of(script, &stated, &self.rules, self.backend, self.host.library)?,
            settings: search,
            oracle: pieces
                .map(|pieces| self.host.endgames.oracle(&self.rules, pieces, on_progress))
                .transpose()?,
            cutoff: timeout,
            time_manager,
            trace: trace.map(|path| self.traces.to(path)).transpose()?,
        };
        self.entrant(spec, PlayerKind::Scripted(Arc::new(searcher)))
    }

    fn perfect_pieces(&self, spec: &PlayerSpec) -> Result<u32> {
        Ok(self.endgame_pieces(spec)?.unwrap_or(endgames::usual_pieces(&self.rules)))
    }

    fn endgame_pieces(&self, spec: &PlayerSpec) -> Result<Option<u32>> {
        let (most, size) = (|| endgames::most_pieces(&self.rules), self.rules.geometry().size());
        match self.config(spec).stated.endgames {
            None => Ok(None),
            Some(Number::Int(pieces)) if (0..=most().into()).contains(&pieces) => {
                Ok(Some(pieces as u32))
            }
            Some(_) if !self.rules.properties().has_endgame_tables => {
                let why = endgames::EndgameError::NoTables(self.rules.kind());
                bail!(Diagnostic::error(why.to_string()).about_key("endgames"))
            }
            Some(other) => {
                let why = format!(
                    "endgames must be from 0 to {}, the most pieces whose tables fit on {}, not {other}",
                    most(),
                    size.dimensions()
                );
                bail!(Diagnostic::error(why).about_key("endgames"))
            }
        }
    }

    fn entrant(&self, spec: &PlayerSpec, kind: PlayerKind) -> Result<Entrant> {
        let config = self.config(spec);
        let is_of_class = spec.who.path().is_some_and(|path| self.policy.is_stranger(path));
        let mut entrant =
            Entrant { name: String::new(), spec: spec.clone(), config, kind, is_of_class };
        name_entrants(std::slice::from_mut(&mut entrant))?;
        Ok(entrant)
    }

    pub fn config(&self, spec: &PlayerSpec) -> Config {
        Config::resolve(spec, &self.common, self.venue)
    }

    /// A writer that refuses to overwrite the players' own files, or any of `others`.
    pub fn writer(&self, others: &[PathBuf]) -> Writer {
        Writer::new(self.inputs.iter().chain(others).cloned())
    }

    /// Starts the traces of the players loaded so far.
    pub fn begin_traces(&self, kept: impl Fn(Kept)) -> Result<()> {
        self.traces.begin(&self.writer(&[]), kept)
    }
}

fn refuse_parameters(spec: &PlayerSpec) -> Result<()> {
    if let Some((key, &value)) = spec.keys.parameters.first_key_value() {
        let (who, hint) = (&spec.who, did_you_mean(key, Keys::NAMES));
        let why = Keys::why_not_a_key(key, value).unwrap_or_else(|| {
            format!("`{key}` is not a player key, and `{who}` has no parameters{hint}")
        });
        bail!(Diagnostic::error(why).about_key(key));
    }
    Ok(())
}

/// Gives each entrant a name that no other has.
fn name_entrants(entrants: &mut [Entrant]) -> Result<()> {
    let players: Vec<_> =
        entrants.iter().map(|each| Unnamed::new(each.spec(), each.given_name())).collect();
    let names = name_players(&players)?;
    entrants.iter_mut().zip(names).for_each(|(entrant, name)| entrant.rename(name));
    Ok(())
}
