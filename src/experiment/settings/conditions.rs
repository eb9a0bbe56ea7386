//! What is asked of all the games and players of a job.

use anyhow::{Result, bail};
use plylab_engine::board::Position;
use plylab_engine::rules::{RuleOptions, Rules};
use plylab_engine::search::Algorithm;
use plylab_play::{Host, Keys, Loader, OnError, Venue};
use plylab_script::Backend;
use serde_json::{Map, Value};

use super::{Settings, USUAL_SEED};
use crate::Listener;

#[derive(Clone, Debug, Default)]
pub struct Conditions {
    pub rules: RuleOptions,
    /// A position to stand in for the usual start.
    pub fen: Option<String>,
    pub seed: Option<u64>,
    pub backend: Backend,
    /// Run a class's programs though this system cannot confine them.
    pub trust: bool,
    /// The keys set for all players.
    pub keys: Keys,
    /// The request that these came from, for the record of any games that it plays.
    pub request: Option<Map<String, Value>>,
}

impl Conditions {
    pub fn rules(&self) -> Result<Rules> {
        Ok(Rules::new(self.rules)?)
    }

    pub fn start(&self, listener: &dyn Listener) -> Result<Position> {
        start(self.rules()?, self.fen.as_deref(), listener)
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(USUAL_SEED)
    }

    /// For looking into a script, where a failure is to be shown even if a game would go on.
    pub fn showing_failures(&self) -> Self {
        let mut conditions = self.clone();
        conditions.keys.on_error.get_or_insert(OnError::Forfeit);
        conditions
    }

    /// For drawing a search, which is plain alpha-beta unless another algorithm is asked for.
    pub fn showing_the_tree(&self) -> Self {
        let mut conditions = self.clone();
        conditions.keys.algorithm.get_or_insert(Algorithm::AlphaBeta);
        conditions
    }

    pub fn loader(&self, host: &Host, venue: Venue) -> Result<Loader> {
        let mut loader = Loader::new(host, self.rules()?, self.keys.clone(), self.backend, venue);
        loader.policy.trust = self.trust;
        Ok(loader)
    }
}

/// The position of a FEN, or else the usual start.
pub fn start(rules: Rules, fen: Option<&str>, listener: &dyn Listener) -> Result<Position> {
    let Some(fen) = fen else { return Ok(rules.start()) };
    let read = rules.read_fen(fen)?;
    read.warning.iter().for_each(|warning| listener.warn(warning));
    Ok(read.position)
}

impl Settings {
    /// Lays the conditions over whatever a file said.
    pub fn apply(
        &mut self,
        Conditions { rules, fen, seed, backend, trust, keys, request }: &Conditions,
    ) -> Result<()> {
        let given = rules.pairs().chain(keys.pairs()).map(|(key, _)| key);
        for key in given.chain(fen.as_ref().map(|_| "fen")) {
            if let Some(axis) = self.sweep.iter().find(|axis| axis.name() == key) {
                let why =
                    if axis.place.is_in_file() { "the file sweeps" } else { "--sweep varies" };
                bail!("--{} cannot be given, since {why} it", key.replace('_', "-"));
            }
            self.places.remove(key);
        }
        (self.rules, self.search) = (rules.or(self.rules), keys.inherit(&self.search));
        self.trust = *trust;
        self.request.clone_from(request);
        self.fen = fen.clone().or(self.fen.take());
        (self.seed, self.backend) = (seed.unwrap_or(self.seed), *backend);
        Ok(())
    }
}
