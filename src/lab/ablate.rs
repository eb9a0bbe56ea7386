//! What each of a script's terms is worth.

use anyhow::Result;

use super::{Conditions, Experiment, Lab, Played};
use crate::experiment::record::Pairing;
use crate::play::{PlayerSpec, load_heuristic};
use crate::report::percent;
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
        let load = |player| load_heuristic(player, &rules, conditions.backend);
        let whole = load(script)?;
        let players = ablated_players(script, &whole)?;
        for player in &players {
            if let Some(term) = &player.keys.without
                && let Some(share) = tripped_share(&whole, &load(player)?)
            {
                self.listener.warn(&format!(
                    "switching `{term}` off trips the script's own WIN or LOSE test in {} of \
                     positions, so its figure measures that fault; test the board itself, as in \
                     board.pieces(white).is_empty()",
                    percent(share)
                ));
            }
        }
        experiment.settings.pairing = Pairing::Gauntlet;
        experiment.settings.add_specs(players.clone())?;
        experiment.settings.apply(conditions)?;
        self.play(&mut experiment, None)
    }
}
