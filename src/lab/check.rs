//! Trying a script on thousands of positions.

use anyhow::Result;
use plylab_experiment::drop_libraries;
use plylab_play::{Keys, PlayerSpec, Who, load_heuristic};
use plylab_script::{Backend, Heuristic, Review, review};

use super::twins::{Entry, same_values};
use super::{Conditions, Lab};

pub struct Checked {
    /// The player as it was given.
    pub name: String,
    /// What a class or a `name` key calls it.
    pub entry: Option<String>,
    /// Whether there was a script to find fault with, rather than a slip in the request.
    pub is_script: bool,
    /// What came of it, if it loaded.
    pub findings: Result<(Backend, Review)>,
    /// The other scripts, and the shipped ones, that give the same values.
    pub same_as: Vec<String>,
}

impl Checked {
    pub fn is_ok(&self) -> bool {
        self.findings.as_ref().is_ok_and(|(_, review)| review.failures.is_empty())
    }
}

impl Lab<'_> {
    /// Each script is checked as the iterator reaches it.
    pub fn check(
        &self,
        scripts: &[PlayerSpec],
        conditions: &Conditions,
    ) -> Result<impl Iterator<Item = Checked>> {
        let (rules, first) = (conditions.rules()?, conditions.start(self.listener)?);
        let mut scripts: Vec<_> = scripts.iter().collect();
        drop_libraries(&mut scripts, |script| script, self.listener);
        let load = |player: &&PlayerSpec| {
            load_heuristic(player, &rules, conditions.backend, self.host.library)
        };
        let loaded: Vec<_> = scripts.iter().map(load).collect();
        let names: Vec<_> = scripts
            .iter()
            .map(|player| player.keys.name.clone().unwrap_or(player.to_string()))
            .collect();
        let entries = scripts.iter().zip(&names).zip(&loaded);
        let entries = entries.map(|((player, name), loaded)| Entry {
            name,
            who: &player.who,
            heuristic: loaded.as_ref().ok(),
        });
        let same = same_values(&entries.collect::<Vec<_>>(), self.host.library, conditions.seed());
        let check = move |((player, loaded), same_as): ((&PlayerSpec, Result<Heuristic>), _)| {
            let findings =
                loaded.map(|script| (script.backend(), review(&script, first, conditions.seed())));
            // A student who sent the wrong thing has failed, where the request has not.
            let is_there = matches!(&player.who, Who::File(path) if path.exists());
            let is_script = is_there || findings.is_ok();
            let given =
                PlayerSpec { keys: Keys { name: None, ..player.keys.clone() }, ..player.clone() };
            Checked {
                name: given.to_string(),
                entry: player.keys.name.clone(),
                is_script,
                findings,
                same_as,
            }
        };
        let each = scripts.into_iter().zip(loaded).zip(same);
        Ok(each.take_while(|_| !self.interrupt.is_raised()).map(check))
    }
}
