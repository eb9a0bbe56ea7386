//! The settings at each combination of a sweep's values.

use anyhow::Result;
use plylab_engine::rules::{RuleOptions, Rules};
use plylab_play::{Keys, PlayerSpec, Unnamed, name_players};

use super::Settings;
use super::sweep::{SweptKey, find_player};

/// The settings of one variant.
pub struct Combination {
    /// The value on each axis.
    pub values: Vec<String>,
    pub rules: Rules,
    pub search: Keys,
    pub players: Vec<PlayerSpec>,
}

impl Settings {
    /// Every combination of the swept values, the last key changing fastest; one without a sweep.
    pub fn combinations(&self) -> Result<Vec<Combination>> {
        let owners = self.swept_players()?;
        let mut points = vec![Vec::new()];
        for axis in &self.sweep {
            let extend = |point: &Vec<String>, value| [point, std::slice::from_ref(value)].concat();
            points = (points.iter())
                .flat_map(|point| axis.values.iter().map(move |value| extend(point, value)))
                .collect();
        }
        points.into_iter().map(|values| self.combination(values, &owners)).collect()
    }

    fn combination(&self, values: Vec<String>, owners: &[Option<usize>]) -> Result<Combination> {
        let (mut rules, mut search) = (self.rules, self.search.clone());
        let mut players: Vec<_> = self.players.iter().map(|entry| entry.spec.clone()).collect();
        for ((axis, value), owner) in self.sweep.iter().zip(&values).zip(owners) {
            match *owner {
                Some(player) => players[player].keys.set(&axis.key, value)?,
                None if axis.is_rule() => rules.set(&axis.key, value)?,
                None => search.set(&axis.key, value)?,
            }
        }
        Ok(Combination { values, rules: self.checked_rules(rules)?, search, players })
    }

    /// Each value was checked alone when it was read. Only `size` and `rows` can still clash with
    /// the other settings, so an error is blamed on the line that set one of those.
    fn checked_rules(&self, options: RuleOptions) -> Result<Rules> {
        let culprit =
            if Rules::new(RuleOptions { rows: None, ..options }).is_ok() { "rows" } else { "size" };
        let swept = self.sweep.iter().find(|axis| axis.name() == culprit);
        swept
            .map_or_else(|| self.place_of(culprit), |axis| axis.place.clone())
            .blame(Rules::new(options))
    }

    pub(super) fn player_names(&self) -> Result<Vec<String>> {
        let specs: Vec<_> =
            self.players.iter().map(|entry| Unnamed::new(&entry.spec, None)).collect();
        self.place_of("player").blame(name_players(&specs))
    }

    /// For each swept key, the one player that it belongs to, if it is not for everyone.
    pub fn swept_players(&self) -> Result<Vec<Option<usize>>> {
        let names = self.player_names()?;
        let owner = |axis: &SweptKey| {
            axis.player.as_ref().map(|name| axis.place.blame(find_player(name, &names))).transpose()
        };
        self.sweep.iter().map(owner).collect()
    }
}
