//! Gives every player a name of its own.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::path::Path;

use anyhow::{Result, ensure};
use plylab_common::text::shown;

use super::PlayerSpec;

/// A player that needs a name.
pub struct Unnamed<'a> {
    pub spec: &'a PlayerSpec,
    /// The name that a bot gave itself.
    pub given: Option<&'a str>,
    /// The keys to leave out of a default name, which would be wrong in most of a sweep.
    pub swept: Vec<&'a str>,
}

impl<'a> Unnamed<'a> {
    pub fn new(spec: &'a PlayerSpec, given: Option<&'a str>) -> Self {
        Self { spec, given, swept: Vec::new() }
    }
}

/// Names players by their `name` key; else by their file's stem, or the name that a bot gave,
/// plus their own keys. Equal stems are told apart by their folders, else by a number.
pub fn name_players(players: &[Unnamed<'_>]) -> Result<Vec<String>> {
    let mut taken = HashSet::new();
    for name in players.iter().filter_map(|player| player.spec.keys.name.as_ref()) {
        ensure!(taken.insert(name.clone()), "two players are named `{name}`");
    }
    let plain: Vec<String> = players.iter().map(plain_name).collect();
    let mut namesakes = HashMap::<&str, BTreeSet<Vec<String>>>::new();
    for (player, name) in players.iter().zip(&plain) {
        namesakes.entry(name).or_default().insert(folders(player.spec));
    }
    let (mut names, mut last_numbers) = (Vec::new(), HashMap::<String, usize>::new());
    for (&Unnamed { spec, .. }, name) in players.iter().zip(&plain) {
        if spec.keys.name.is_some() {
            names.push(name.clone());
            continue;
        }
        let wanted = folders_apart(&folders(spec), &namesakes[name.as_str()]) + name.as_str();
        let number = last_numbers.entry(wanted.clone()).or_insert(1);
        let mut name = wanted.clone();
        while !taken.insert(name.clone()) {
            *number += 1;
            name = format!("{wanted} {number}");
        }
        names.push(name);
    }
    Ok(names)
}

fn plain_name(&Unnamed { spec, given, ref swept }: &Unnamed<'_>) -> String {
    let stem = match (&spec.who, given) {
        (_, Some(given)) => given.into(),
        (who, None) if let Some(path) = who.path() => {
            path.file_stem().unwrap_or_default().to_string_lossy().into()
        }
        (who, None) => who.to_string(),
    };
    let keys = spec.keys.pairs().filter(|(key, _)| !swept.contains(key));
    let plain = keys.fold(stem, |name, (key, value)| format!("{name} {key}={value}"));
    spec.keys.name.clone().unwrap_or(plain)
}

/// The shortest prefix of folders, such as `ann/src/`, that tells a file from others of its name.
fn folders_apart(own: &[String], namesakes: &BTreeSet<Vec<String>>) -> String {
    // In sorted order, those that share the most with it are its neighbours.
    let before = namesakes.range::<[String], _>((Unbounded, Excluded(own))).next_back();
    let after = namesakes.range::<[String], _>((Excluded(own), Unbounded)).next();
    let shared = |other: &Vec<String>| own.iter().zip(other).take_while(|(a, b)| a == b).count();
    let needed = before.into_iter().chain(after).map(|other| shared(other) + 1).max().unwrap_or(0);
    own.iter().take(needed).rev().map(|folder| format!("{folder}/")).collect()
}

/// Innermost first.
fn folders(spec: &PlayerSpec) -> Vec<String> {
    let Some(path) = spec.who.path() else { return Vec::new() };
    let names = shown(path).ancestors().skip(1).filter_map(Path::file_name);
    names.map(|name| name.to_string_lossy().into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(players: &str) -> Result<String> {
        let specs: Vec<_> =
            players.split(' ').map(|text| PlayerSpec::parse(text).unwrap()).collect();
        Ok(name_players(&specs.iter().map(|spec| Unnamed::new(spec, None)).collect::<Vec<_>>())?
            .join("|"))
    }

    #[test]
    fn equal_stems_are_told_apart() {
        assert_eq!(named("a/x.rhai x.rhai,depth=2").unwrap(), "x|x depth=2");
        assert_eq!(named("c/a/x.rhai c/b/x.rhai x").unwrap(), "a/x|b/x|x");
        assert_eq!(named("a/src/x.rhai b/src/x.rhai").unwrap(), "a/src/x|b/src/x");
        assert_eq!(named("a/x.rhai a/x.rhai y y z,name=y").unwrap(), "x|x 2|y 2|y 3|y");
        assert!(named("a,name=x b,name=x").is_err());
    }
}
