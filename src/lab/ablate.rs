//! What each of a script's terms is worth.

use anyhow::Result;
use plylab_experiment::record::{Job, Pairing, TrippedTest};
use plylab_learning::tuning::{ablated_players, tripped_share};
use plylab_play::{PlayerSpec, load_heuristic};

use super::{Conditions, Experiment, Lab, Played};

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
        self.warn_of(tripped.iter().map(plylab_report::tripped_warning));
        experiment.settings.job = Some(Job::Ablate { tripped });
        experiment.settings.pairing = Pairing::Gauntlet;
        experiment.settings.add_specs(players.clone())?;
        experiment.settings.apply(conditions)?;
        self.play(&mut experiment, None)
    }
}
