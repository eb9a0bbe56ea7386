//! Finds the entries that give the same values, however they are written.

use plylab_play::Who;
use plylab_script::{Heuristic, Library, Script, Setup, Shipped, twins};

pub struct NamedHeuristic<'a> {
    pub name: &'a str,
    pub who: &'a Who,
    /// If it loaded.
    pub heuristic: Option<&'a Heuristic>,
}

/// Heuristics that agree on every position tried.
pub struct ValueGroup {
    /// Places among the entries; at least one.
    pub entries: Vec<usize>,
    /// Such as "the shipped example".
    pub shipped: Vec<String>,
}

/// For each entry, the other files and the shipped heuristics that give the same values.
pub fn same_values(
    entries: &[NamedHeuristic],
    library: Library,
    seed: u64,
) -> impl Iterator<Item = Vec<String>> + use<> {
    let (groups, mut group_of) = (groups(entries, library, seed), vec![None; entries.len()]);
    for (place, group) in groups.iter().enumerate() {
        group.entries.iter().for_each(|&entry| group_of[entry] = Some(place));
    }
    let names: Vec<String> = entries.iter().map(|entry| entry.name.into()).collect();
    // Each list is made as it is needed, since together they grow as the square of a group.
    group_of.into_iter().enumerate().map(move |(entry, group)| {
        let Some(group) = group.map(|place| &groups[place]) else { return Vec::new() };
        let others = group.entries.iter().filter(|&&other| other != entry);
        others.map(|&other| &names[other]).chain(&group.shipped).cloned().collect()
    })
}

pub fn groups(entries: &[NamedHeuristic], library: Library, seed: u64) -> Vec<ValueGroup> {
    let is_file = |&place: &usize| matches!(entries[place].who, Who::File(_));
    let files = (0..entries.len())
        .filter(is_file)
        .filter_map(|place| Some((place, entries[place].heuristic?)));
    let (places, mut heuristics): (Vec<_>, Vec<_>) = files.unzip();
    let Some(&rules) = heuristics.first().map(|first| first.rules()).filter(|_| entries.len() > 1)
    else {
        return Vec::new();
    };
    let load = |shipped: Shipped| {
        let heuristic = Heuristic::new(
            &Script::load(shipped.source(), &rules).ok()?,
            &rules,
            &Setup::default(),
        );
        Some((shipped.name, heuristic.ok()?))
    };
    let shipped: Vec<_> = library.players(rules.kind()).filter_map(load).collect();
    heuristics.extend(shipped.iter().map(|(_, heuristic)| heuristic));
    let group = |members: Vec<usize>| {
        let (files, others) = members.split_at(members.partition_point(|&it| it < places.len()));
        let name = |&member: &usize| format!("the shipped {}", shipped[member - places.len()].0);
        ValueGroup {
            entries: files.iter().map(|&member| places[member]).collect(),
            shipped: others.iter().map(name).collect(),
        }
    };
    twins(&heuristics, places.len(), seed).into_iter().map(group).collect()
}
