//! Loads the players of a run, on all the runner's threads.

use std::collections::HashSet;
use std::sync::Mutex;

use anyhow::Result;
use plylab_engine::endgames::OnProgress;
use plylab_play::confine::CannotConfine;
use plylab_play::remote::is_own_trouble;
use plylab_play::{ClassList, Entrant, Loader, Who};

use crate::settings::Combination;
use crate::{Listener, Runner, Settings, Stopped, locked};

/// One player as it is in each variant, or why it cannot play.
pub type Loaded = Result<Vec<Entrant>>;

pub struct Loading<'a> {
    pub settings: &'a Settings,
    pub combinations: &'a [Combination],
    pub class: &'a ClassList,
    pub listener: &'a dyn Listener,
}

impl Loading<'_> {
    /// Every player, in order. The error is the lab's own trouble, and never a player's.
    pub fn all(&self, loader: &mut Loader, runner: &Runner) -> Result<Vec<Loaded>> {
        let (mut loaded, mut waiting, mut built) = (Vec::new(), Vec::new(), HashSet::new());
        for (player, entry) in self.settings.players.iter().enumerate() {
            // Endgame tables are built by the first player to need them, and found by the rest.
            let tables = entry.spec.keys.get("endgames");
            let builds_tables = self.uses_tables(player) && !built.contains(&tables);
            if !builds_tables && !self.shares_something(player) {
                waiting.push(player);
                continue;
            }
            let entrants = self.one(loader, player)?;
            if entrants.is_ok() && entry.spec.who.is_script() {
                built.insert(tables);
            }
            loaded.push((player, entrants));
        }
        loaded.extend(self.in_parallel(loader, waiting, runner)?);
        loaded.sort_by_key(|&(player, _)| player);
        Ok(loaded.into_iter().map(|(_, entrants)| entrants).collect())
    }

    /// Whether it needs a keyboard, an address or a trace file, of which the loader keeps one each.
    fn shares_something(&self, player: usize) -> bool {
        let is_traced = |it: &Combination| it.players[player].keys.inherit(&it.search).trace;
        let who = &self.settings.players[player].spec.who;
        matches!(who, Who::Human | Who::Tcp(_) | Who::Rmi(_) | Who::Perfect)
            || self.combinations.iter().any(|it| is_traced(it).is_some())
    }

    fn uses_tables(&self, player: usize) -> bool {
        let pieces = |it: &Combination| it.players[player].keys.inherit(&it.search).endgames;
        self.settings.players[player].spec.who.is_script()
            && self.combinations.iter().any(|it| pieces(it).is_some())
    }

    fn in_parallel(
        &self,
        loader: &mut Loader,
        players: Vec<usize>,
        runner: &Runner,
    ) -> Result<Vec<(usize, Loaded)>> {
        let waiting = Mutex::new(players.into_iter());
        let next = || locked(&waiting).next();
        let work = |mut fork: Loader| {
            let mut loaded = Vec::new();
            while let Some(player) = next() {
                anyhow::ensure!(!runner.interrupt().is_raised(), Stopped);
                let give_up = |_: &_| *locked(&waiting) = Vec::new().into_iter();
                loaded.push((player, self.one(&mut fork, player).inspect_err(give_up)?));
            }
            Ok((fork, loaded))
        };
        let mut all = Vec::new();
        for share in runner.install(|| rayon::broadcast(|_| work(loader.fork()))) {
            let (fork, loaded) = share?;
            loader.join(fork);
            all.extend(loaded);
        }
        Ok(all)
    }

    fn one(&self, loader: &mut Loader, player: usize) -> Result<Loaded> {
        // A class's scripts can play without its bots, but nobody loses marks for this system's lack.
        let may_leave_out = self.settings.skip_broken && self.settings.grading().is_none();
        match self.in_each_variant(loader, player, &|news| self.listener.tables(news)) {
            Err(error) if may_leave_out && error.is::<CannotConfine>() => Ok(Err(error)),
            Err(error) if is_own_trouble(&error) => Err(error),
            entrants => Ok(entrants),
        }
    }

    /// Variants that agree about a player share its compiled code.
    fn in_each_variant(&self, loader: &mut Loader, player: usize, tell: OnProgress<'_>) -> Loaded {
        let given = self.settings.players[player].script.as_ref();
        let mut entrants: Vec<Entrant> = Vec::new();
        for Combination { rules, search, players, .. } in self.combinations {
            let spec = &players[player];
            (loader.rules, loader.common) = (*rules, search.clone());
            let config = loader.config(spec);
            let mut earlier = entrants
                .iter()
                .zip(self.combinations)
                .filter(|(_, other)| other.rules == *rules)
                .map(|(e, _)| e);
            let has_new_rules = earlier.clone().next().is_none();
            let loaded = earlier.clone().find_map(Entrant::script).or(given);
            let entrant = match (earlier.find(|entrant| *entrant.config() == config), loaded) {
                (Some(same), _) => same.clone(),
                (None, Some(script)) => loader.load_with_script(spec, script, tell)?,
                (None, None) => loader.load(spec, tell)?,
            };
            if let Some(searcher) = entrant.searcher().filter(|_| has_new_rules) {
                self.class.admit(&spec.who, &searcher.heuristic)?;
            }
            entrants.push(entrant);
        }
        Ok(entrants)
    }
}
