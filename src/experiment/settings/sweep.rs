//! A sweep: the keys that vary, and the values that each takes.

use anyhow::{Context, Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text::{did_you_mean, grouped};
use plylab_engine::rules::RuleOptions;
use plylab_play::Keys;

use super::document::{Place, TomlItem};
use crate::record::SweepAxis;

#[derive(Clone, Debug)]
pub struct SweptKey {
    /// The one player whose key or parameter this is, by name.
    pub(super) player: Option<String>,
    pub(super) key: String,
    pub(super) values: Vec<String>,
    pub place: Place,
}

impl SweptKey {
    pub(super) fn read_all(items: &[TomlItem], players: &[String]) -> Result<Vec<Self>> {
        let mut axes = Vec::new();
        for item in items {
            // Without its quotes, `mine.KING` is a table named `mine`.
            if item.table().is_some() {
                for (key, values) in item.leaves() {
                    Self::read(Some(&item.key), &key, values)?.join(&mut axes)?;
                }
            } else if let Some((player, key)) = split(&item.key, players) {
                Self::read(Some(player), key, item)?.join(&mut axes)?;
            } else {
                Self::read(None, &item.key, item)?.join(&mut axes)?;
            }
        }
        Ok(axes)
    }

    fn read(player: Option<&str>, key: &str, item: &TomlItem) -> Result<Self> {
        if !can_be_swept(player, key) {
            return item.unknown(" in [sweep]", &shared_keys(), &keys_advice());
        }
        let Some(list) = item.list().filter(|list| !list.is_empty()) else {
            return item.wanted("a list of the values to try, such as [2, 4, 6]");
        };
        let mut axis = Self::new(player, key, item.place.clone());
        for value in list.iter().take(limits::VARIANTS + 1) {
            value.read(|given| axis.add(given))?;
        }
        Ok(axis)
    }

    /// Adds a key to `axes` for each `KEY=A,B,C`, in place of any that has the same name.
    pub(super) fn lay_over(
        given: &[String],
        players: &[String],
        axes: &mut Vec<Self>,
    ) -> Result<()> {
        let mut added = Vec::new();
        for text in given {
            let joined = Self::parse(text, players).and_then(|axis| axis.join(&mut added));
            joined.with_context(|| format!("bad --sweep {text:.80}"))?;
        }
        let mut all = std::mem::take(axes);
        for axis in added {
            match all.iter().position(|other| other.name() == axis.name()) {
                Some(place) => all[place] = axis,
                None => all.push(axis),
            }
        }
        all.into_iter().try_for_each(|axis| axis.join(axes))
    }

    /// A player's name may hold `=`, but no value does.
    fn parse(text: &str, players: &[String]) -> Result<Self> {
        let (name, values) =
            text.rsplit_once('=').context("give a key and its values, as in depth=2,4,6")?;
        let (player, key) = match split(name.trim(), players) {
            Some((player, key)) => (Some(player), key.to_owned()),
            // A flag has a dash where its key has an underscore.
            None => (None, name.trim().replace('-', "_")),
        };
        ensure!(!key.contains('='), "give --sweep once for each key");
        if !can_be_swept(player, &key) {
            let hint = did_you_mean(&key, shared_keys());
            let hint = if hint.is_empty() { format!("; {}", keys_advice()) } else { hint };
            bail!("`{key}` cannot be swept{hint}");
        }
        let mut axis = Self::new(player, &key, Place::default());
        let values = values.trim().trim_matches(['[', ']']).split(',');
        values.take(limits::VARIANTS + 1).try_for_each(|value| axis.add(value.trim()))?;
        Ok(axis)
    }

    fn new(player: Option<&str>, key: &str, place: Place) -> Self {
        Self { player: player.map(Into::into), key: key.into(), values: Vec::new(), place }
    }

    fn add(&mut self, given: &str) -> Result<()> {
        let tidy = self.tidy(given)?;
        ensure!(!self.values.contains(&tidy), "`{}` lists {tidy} twice", self.name());
        self.values.push(tidy);
        Ok(())
    }

    fn join(self, axes: &mut Vec<Self>) -> Result<()> {
        if axes.iter().any(|axis| axis.name() == self.name()) {
            return self.place.refuse(format_args!("`{}` is swept twice", self.name()));
        }
        let variants: usize = axes.iter().chain([&self]).map(|axis| axis.values.len()).product();
        if variants > limits::VARIANTS {
            let most = grouped(limits::VARIANTS as u64);
            return self.place.refuse(format_args!("a sweep can have at most {most} combinations"));
        }
        axes.push(self);
        Ok(())
    }

    /// A checked value in its usual spelling, so that `5 s` and `5000ms` are one.
    fn tidy(&self, given: &str) -> Result<String> {
        let (mut rules, mut keys) = (RuleOptions::default(), Keys::default());
        if self.is_rule() {
            rules.set(&self.key, given)?;
        } else if self.player.is_none() {
            keys.set_key(&self.key, given)?;
        } else {
            keys.set(&self.key, given)?;
        }
        // A parameter keeps its own spelling.
        keys.parameters.clear();
        let tidy = rules.pairs().chain(keys.pairs()).next();
        Ok(tidy.map_or_else(|| given.trim().into(), |(_, value)| value))
    }

    pub fn is_rule(&self) -> bool {
        self.player.is_none() && RuleOptions::KEYS.contains(&self.key.as_str())
    }

    /// As in the file: `depth` or `mine.KING`.
    pub fn name(&self) -> String {
        self.player.iter().map(|player| format!("{player}.")).chain([self.key.clone()]).collect()
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn record(&self) -> SweepAxis {
        SweepAxis { key: self.name(), values: self.values.clone() }
    }
}

/// Whether this is a key that can be swept, with several values that it can take.
pub fn is_sweep(key: &str, values: &str) -> bool {
    SweptKey::parse(&format!("{key}={values}"), &[]).is_ok_and(|axis| axis.values.len() > 1)
}

/// The keys that can be swept for all players.
fn shared_keys() -> Vec<&'static str> {
    let player_keys = Keys::NAMES.into_iter().filter(|key| !["name", "trace"].contains(key));
    RuleOptions::KEYS.into_iter().chain(player_keys).collect()
}

/// For one player, any word that is no key may be a parameter of its script.
fn can_be_swept(player: Option<&str>, key: &str) -> bool {
    shared_keys().contains(&key) || (player.is_some() && !Keys::NAMES.contains(&key))
}

fn keys_advice() -> String {
    let keys = shared_keys().join(", ");
    format!("a sweep takes {keys}, and a player's key or parameter, as in \"mine.KING\"")
}

/// A player's name may hold dots, and so may a parameter's: `mine.v2.W.man`.
fn split<'a>(key: &'a str, players: &[String]) -> Option<(&'a str, &'a str)> {
    let mut ways = key.rmatch_indices('.').map(|(dot, _)| (&key[..dot], &key[dot + 1..]));
    ways.find(|(player, _)| find_player(player, players).is_ok()).or_else(|| key.rsplit_once('.'))
}

/// Finds a player by name. `mine` finds `mine depth=4` too, unless it could mean several players.
pub fn find_player(wanted: &str, names: &[String]) -> Result<usize> {
    if let Some(exact) = names.iter().position(|name| name == wanted) {
        return Ok(exact);
    }
    let with_keys = |name: &str| {
        let keys = name.strip_prefix(wanted).and_then(|rest| rest.strip_prefix(' '));
        keys.is_some_and(|keys| keys.split(' ').all(|key| key.contains('=')))
    };
    match (0..names.len()).filter(|&i| with_keys(&names[i])).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => match did_you_mean(wanted, names) {
            hint if hint.is_empty() => {
                bail!("no player is named `{wanted}`; they are {}", names.join(", "))
            }
            hint => bail!("no player is named `{wanted}`{hint}"),
        },
        _ => bail!("several players could be `{wanted}`; give them names"),
    }
}
