//! The settings that may be published. A script's parameters and terms are part of its code.

use plylab_engine::rules::RuleOptions;
use plylab_experiment::record::{Manifest, SweepAxis, Variant};
use plylab_play::Keys;

/// The keys whose values are numbers, or words of plylab's own.
pub fn public_keys(keys: &Keys) -> Keys {
    Keys {
        depth: keys.depth,
        nodes: keys.nodes,
        time: keys.time,
        timeout: keys.timeout,
        clock: keys.clock,
        pacing: keys.pacing,
        playouts: keys.playouts,
        exploration: keys.exploration,
        width: keys.width,
        algorithm: keys.algorithm,
        quiescence: keys.quiescence,
        shuffle: keys.shuffle,
        endgames: keys.endgames,
        on_error: keys.on_error,
        ..Keys::default()
    }
}

/// A sweep in which a key that is not public, and each of its values, is only numbered.
pub struct PublicSweep<'a> {
    real: &'a [SweepAxis],
    axes: Vec<SweepAxis>,
}

impl<'a> PublicSweep<'a> {
    /// `names` are the players' new ones.
    pub fn new(manifest: &'a Manifest, names: &[String]) -> Self {
        let real_names = manifest.names();
        let public_key = |SweepAxis { key, values }: &SweepAxis| match key.rsplit_once('.') {
            None => is_public(key, values).then(|| key.clone()),
            Some((owner, key)) => {
                let owner = real_names.iter().position(|name| *name == owner)?;
                is_public(key, values).then(|| format!("{}.{key}", names[owner]))
            }
        };
        let axis = |(number, axis): (u32, &SweepAxis)| match public_key(axis) {
            Some(key) => SweepAxis { key, values: axis.values.clone() },
            None => SweepAxis {
                key: format!("setting {number}"),
                values: (1..=axis.values.len()).map(|place| format!("#{place}")).collect(),
            },
        };
        Self { real: &manifest.sweep, axes: (1..).zip(&manifest.sweep).map(axis).collect() }
    }

    /// A variant's new name and values.
    pub fn variant(&self, variant: &Variant) -> (String, Vec<String>) {
        let value = |((real, public), value): ((&SweepAxis, &SweepAxis), &String)| {
            let place = real.values.iter().position(|known| known == value);
            public.values[place.expect("a manifest is checked as it is read")].clone()
        };
        let values: Vec<_> =
            self.real.iter().zip(&self.axes).zip(&variant.values).map(value).collect();
        let words = self.axes.iter().zip(&values).map(|(axis, it)| format!("{}={it}", axis.key));
        (words.collect::<Vec<_>>().join(" "), values)
    }

    pub fn axes(self) -> Vec<SweepAxis> {
        self.axes
    }
}

fn is_public(key: &str, values: &[String]) -> bool {
    let is_public_value = |value: &String| {
        let mut keys = Keys::default();
        keys.set(key, value).is_ok() && public_keys(&keys).get(key).is_some()
    };
    RuleOptions::KEYS.contains(&key) || values.iter().all(is_public_value)
}
