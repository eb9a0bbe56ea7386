//! Sorts fingerprints into groups, each of which claims no more than is so.

use std::collections::HashMap;

use plylab_experiment::record::{Likeness, SameProgram};

use super::fingerprint::Fingerprint;

#[derive(Clone, Copy)]
pub struct FingerprintedEntry<'a> {
    pub name: &'a str,
    pub fingerprint: Fingerprint,
}

/// A program that any student may have seen.
pub struct Original {
    pub name: String,
    pub fingerprint: Fingerprint,
}

pub fn by_text(
    entries: &[Option<FingerprintedEntry<'_>>],
    originals: &[Original],
) -> Vec<SameProgram> {
    let mut found = Vec::new();
    for family in grouped(entries.iter().flatten().copied(), |it| it.shape) {
        let Fingerprint { shape, is_short, .. } = family[0].fingerprint;
        let relatives: Vec<_> =
            originals.iter().filter(|it| it.fingerprint.shape == shape).collect();
        let group = |entries: &[FingerprintedEntry<'_>], original: Option<&Original>, likeness| {
            SameProgram {
                entries: entries.iter().map(|entry| entry.name.into()).collect(),
                original: original.map(|original| original.name.clone()),
                likeness,
                // In a program that anybody has, only the numbers are a student's own.
                could_be_chance: is_short || (original.is_none() && !relatives.is_empty()),
            }
        };
        let original_of = |entry: &FingerprintedEntry<'_>| {
            relatives.iter().copied().find(|it| it.fingerprint.exact == entry.fingerprint.exact)
        };
        let versions = grouped(family.iter().copied(), |it| it.exact);
        for version in &versions {
            let original = original_of(&version[0]);
            if original.is_some() || version.len() > 1 {
                found.push(group(version, original, Likeness::Renamed));
            }
        }
        let changed: Vec<_> = family.into_iter().filter(|it| original_of(it).is_none()).collect();
        if !changed.is_empty() && (!relatives.is_empty() || versions.len() > 1) {
            found.push(group(&changed, relatives.first().copied(), Likeness::Renumbered));
        }
    }
    found
}

/// What is new in these entries' giving the same values, as `shipped` does too, if anything is.
pub fn by_values(
    mut entries: Vec<FingerprintedEntry<'_>>,
    shipped: Option<&String>,
    originals: &[Original],
) -> Option<SameProgram> {
    let exact = |entry: &FingerprintedEntry<'_>| entry.fingerprint.exact;
    if shipped.is_some() {
        entries.retain(|entry| originals.iter().all(|it| it.fingerprint.exact != exact(entry)));
    }
    let first = exact(entries.first()?);
    (shipped.is_some() || entries.iter().any(|entry| exact(entry) != first)).then(|| SameProgram {
        entries: entries.iter().map(|entry| entry.name.into()).collect(),
        original: shipped.cloned(),
        likeness: Likeness::SameValues,
        could_be_chance: entries.iter().any(|entry| entry.fingerprint.is_short),
    })
}

/// The entries that share a key, in the order that they come.
fn grouped<'a>(
    entries: impl Iterator<Item = FingerprintedEntry<'a>>,
    key: fn(Fingerprint) -> u64,
) -> Vec<Vec<FingerprintedEntry<'a>>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), HashMap::new());
    for entry in entries {
        let place = *places.entry(key(entry.fingerprint)).or_insert(groups.len());
        groups.resize(places.len(), Vec::new());
        groups[place].push(entry);
    }
    groups
}
