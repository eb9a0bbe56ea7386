//! A run's names, short enough for tables and charts.

use plylab_common::text::{escape, shorten};
use plylab_experiment::record::{Manifest, SweepAxis};

/// The characters of a name that a chart or a table has room for.
const WIDTH: usize = 32;

/// Names as printable lines, each cut to the part that tells it from the others.
pub fn short_names(names: &[impl AsRef<str>]) -> Vec<String> {
    shorten(&names.iter().map(|name| escape::line(name.as_ref())).collect::<Vec<_>>(), WIDTH)
}

#[derive(Debug)]
pub struct Labels {
    pub players: Vec<String>,
    pub left_out: Vec<String>,
    /// The sweep, with a short name in each key that is one player's.
    pub sweep: Vec<SweepAxis>,
    /// For each variant, the place of its value on each axis.
    pub places: Vec<Vec<usize>>,
}

impl Labels {
    pub fn new(manifest: &Manifest) -> Self {
        let mut names = manifest.names();
        names.extend(manifest.left_out.iter().map(|entry| entry.name.as_str()));
        let mut players = short_names(&names);
        let left_out = players.split_off(manifest.names().len());
        let axis = |SweepAxis { key, values }: &SweepAxis| SweepAxis {
            key: escape::line(&short_key(key, manifest, &players)).into(),
            values: short_names(values),
        };
        let place = |(axis, value): (&SweepAxis, &String)| {
            axis.values.iter().position(|other| other == value).unwrap_or(0)
        };
        let places = (manifest.variants.iter())
            .map(|variant| manifest.sweep.iter().zip(&variant.values).map(place).collect())
            .collect();
        let sweep = manifest.sweep.iter().map(axis).collect();
        Self { players, left_out, sweep, places }
    }

    /// Such as `depth=4 size=10`; empty without a sweep.
    pub fn variant(&self, variant: usize) -> String {
        self.settings(variant).collect::<Vec<_>>().join(" ")
    }

    /// A variant's `key=value` on each axis.
    pub fn settings(&self, variant: usize) -> impl Iterator<Item = String> {
        let axes = self.sweep.iter().zip(&self.places[variant]);
        axes.map(|(axis, &place)| format!("{}={}", axis.key, axis.values[place]))
    }
}

/// One player's key, such as `mine.KING`. A long name is left out if all the keys are that player's.
fn short_key(key: &str, manifest: &Manifest, players: &[String]) -> String {
    let Some((owner, own_key)) = key.rsplit_once('.') else { return key.into() };
    let is_owners =
        |axis: &SweepAxis| axis.key.rsplit_once('.').is_some_and(|(name, _)| name == owner);
    match manifest.names().iter().position(|name| *name == owner).map(|player| &players[player]) {
        Some(short) if short != owner && manifest.sweep.iter().all(is_owners) => own_key.into(),
        Some(short) => format!("{short}.{own_key}"),
        None => key.into(),
    }
}
