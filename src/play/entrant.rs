//! A player that is ready for any number of games, on any thread.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use plylab_common::text::Diagnostic;
use plylab_script::{Script, Thoroughness, empty_colour_warnings};

use super::bots::OwnFiles;
use super::keys::Time;
use super::perfect::Perfect;
use super::remote::RemoteFactory;
use super::searcher::Searcher;
use super::{
    Config, Keys, MonteCarlo, NewGame, Player, PlayerFactory, PlayerSpec, TimeControl, Venue, Who,
};

#[derive(Clone)]
pub struct Entrant {
    pub(super) name: String,
    pub(super) spec: PlayerSpec,
    pub(super) config: Config,
    pub(super) kind: PlayerKind,
    pub(super) is_of_class: bool,
}

#[derive(Clone)]
pub(super) enum PlayerKind {
    Scripted(Arc<Searcher>),
    Perfect(Arc<Perfect>),
    MonteCarlo(MonteCarlo),
    Bot(Arc<RemoteFactory>),
    Other(Arc<dyn PlayerFactory>),
}

impl Entrant {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn rename(&mut self, name: String) {
        self.name = name;
    }

    /// The name that a bot gave itself.
    pub fn given_name(&self) -> Option<&str> {
        self.factory().given_name()
    }

    /// The player as it was given.
    pub fn spec(&self) -> &PlayerSpec {
        &self.spec
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn timeout(&self) -> Option<Duration> {
        self.config.timeout
    }

    pub fn time_control(&self) -> Option<TimeControl> {
        self.config.stated.time_control()
    }

    pub fn script(&self) -> Option<&Script> {
        self.searcher().map(|searcher| searcher.heuristic.script())
    }

    pub fn searcher(&self) -> Option<&Searcher> {
        match &self.kind {
            PlayerKind::Scripted(searcher) => Some(searcher),
            _ => None,
        }
    }

    pub fn perfect(&self) -> Option<&Perfect> {
        match &self.kind {
            PlayerKind::Perfect(perfect) => Some(perfect),
            _ => None,
        }
    }

    pub fn mcts(&self) -> Option<&MonteCarlo> {
        match &self.kind {
            PlayerKind::MonteCarlo(settings) => Some(settings),
            _ => None,
        }
    }

    /// The files of a Python or a Java bot.
    pub fn own_files(&self) -> Option<&OwnFiles> {
        match &self.kind {
            PlayerKind::Bot(bot) => bot.own_files(),
            _ => None,
        }
    }

    /// Whether it came from a class, and so is confined if it is a program.
    pub fn is_of_class(&self) -> bool {
        self.is_of_class
    }

    /// A bot that is given `time` for a move, on no clock. Unless there is a new `timeout`, it fails
    /// when it would have as its game began. Any other player is left as it is.
    pub fn retimed(&self, time: Duration, timeout: Option<Duration>) -> Self {
        let PlayerKind::Bot(bot) = &self.kind else { return self.clone() };
        let timeout = timeout.or(self.timeout()).or(self.time_control().map(|clock| clock.bank));
        let keys = Keys {
            time: Some(Time(Some(time))),
            timeout: Some(Time(timeout)),
            clock: None,
            classpath: self.config.classpath.clone(),
            ..self.config.stated.clone()
        };
        let spec = PlayerSpec { who: self.spec.who.clone(), keys };
        let config = Config::resolve(&spec, &Keys::default(), Venue::Lab);
        Self { kind: PlayerKind::Bot(Arc::new(bot.retimed(&config))), config, ..self.clone() }
    }

    pub fn warnings(&self) -> Vec<String> {
        let warnings = self.searcher().into_iter().flat_map(|each| each.heuristic.warnings());
        warnings.map(Diagnostic::summary).collect()
    }

    /// Warnings that are found by running a user's script on sample positions.
    pub fn warnings_from_trials(&self, thoroughness: Thoroughness) -> Vec<String> {
        let own = self.searcher().filter(|_| matches!(self.spec.who, Who::File(_)));
        let warnings =
            own.into_iter().flat_map(|own| empty_colour_warnings(&own.heuristic, thoroughness));
        warnings.map(|warning| warning.summary()).collect()
    }

    /// Whether its script, keys and seed alone decide its moves.
    pub fn is_reproducible(&self) -> bool {
        let who = &self.spec.who;
        let is_seeded = who.is_script() || matches!(who, Who::Random | Who::Perfect | Who::Mcts);
        is_seeded && !self.config.stated.is_timed()
    }

    /// Whether it can play only one game at a time.
    pub fn is_exclusive(&self) -> bool {
        self.factory().is_exclusive()
    }

    pub fn new_player(&self, game: &NewGame<'_>) -> Result<Box<dyn Player>> {
        self.factory().new_player(game)
    }

    fn factory(&self) -> &dyn PlayerFactory {
        match &self.kind {
            PlayerKind::Scripted(searcher) => searcher.as_ref(),
            PlayerKind::Perfect(perfect) => perfect.as_ref(),
            PlayerKind::MonteCarlo(settings) => settings,
            PlayerKind::Bot(factory) => factory.as_ref(),
            PlayerKind::Other(factory) => factory.as_ref(),
        }
    }
}
