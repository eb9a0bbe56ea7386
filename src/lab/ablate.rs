//! What each of a script's terms is worth.

use anyhow::Result;

use super::{Conditions, Experiment, Lab, Played};
use crate::experiment::record::{Job, Pairing, TrippedTest};
use crate::play::{PlayerSpec, load_heuristic};
use crate::tuning::{ablated_players, tripped_share};

impl Lab<'_> {
    /// Plays a script against itself without each term, in an experiment that has no players yet.
    pub fn ablate(
        &self,
        script: &PlayerSpec,
        conditions: &Conditions,
        mut experiment: Experiment,
    ) -> Result<Played> {
        let rules = conditions.rules()?;
        let load = |player| load_heuristic(player, &rules, conditions.backend, self.host.library);
        let whole = load(script)?;
        let players = ablated_players(script, &whole)?;
        let mut tripped = Vec::new();
        for player in &players {
            if let Some(term) = player.keys.without.clone() {
                let share = tripped_share(&whole, &load(player)?);
                tripped.extend(share.map(|share| TrippedTest { term, share }));
            }
        }
        self.warn_of(tripped.iter().map(TrippedTest::warning));
        experiment.settings.job = Some(Job::Ablate { tripped });
        experiment.settings.pairing = Pairing::Gauntlet;
        experiment.settings.add_specs(players.clone())?;
        experiment.settings.apply(conditions)?;
        self.play(&mut experiment, None)
    }
}
