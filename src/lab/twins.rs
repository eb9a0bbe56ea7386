//! Points out the entries of a class that are one heuristic under several names.

use plylab_play::{Entrant, Who};
use plylab_script::{Heuristic, Library, Script, Setup, Shipped, twins};

use super::{Lab, Listener};

pub struct NamedHeuristic<'a> {
    pub name: &'a str,
    pub who: &'a Who,
    /// If it loaded.
    pub heuristic: Option<&'a Heuristic>,
}

impl Lab<'_> {
    pub(super) fn point_out_twins(&self, entrants: &[Entrant], seed: u64, listener: &dyn Listener) {
        let entry = |entrant| NamedHeuristic {
            name: Entrant::name(entrant),
            who: &entrant.spec().who,
            heuristic: entrant.searcher().map(|searcher| &searcher.heuristic),
        };
        let (entries, mut named): (Vec<_>, Vec<String>) =
            (entrants.iter().map(entry).collect(), Vec::new());
        for (entry, same) in entries.iter().zip(same_values(&entries, self.host.library, seed)) {
            if !same.is_empty() && !named.iter().any(|name| name == entry.name) {
                listener.warn(&format!(
                    "{} gives the same values as {}",
                    entry.name,
                    same.join(", ")
                ));
                named.extend(same);
            }
        }
    }
}

/// For each entry, the other files and the shipped heuristics that give the same values.
pub fn same_values(entries: &[NamedHeuristic], library: Library, seed: u64) -> Vec<Vec<String>> {
    let mut same = vec![Vec::new(); entries.len()];
    let is_file = |&place: &usize| matches!(entries[place].who, Who::File(_));
    let files = (0..entries.len())
        .filter(is_file)
        .filter_map(|place| Some((place, entries[place].heuristic?)));
    let (places, mut heuristics): (Vec<_>, Vec<_>) = files.unzip();
    let Some(&rules) = heuristics.first().map(|first| first.rules()).filter(|_| entries.len() > 1)
    else {
        return same;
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
    let name = |member: usize| match places.get(member) {
        Some(&place) => entries[place].name.to_owned(),
        None => format!("the shipped {}", shipped[member - places.len()].0),
    };
    for group in twins(&heuristics, places.len(), seed) {
        for &member in group.iter().filter(|&&member| member < places.len()) {
            same[places[member]] =
                group.iter().copied().filter(|&other| other != member).map(name).collect();
        }
    }
    same
}
