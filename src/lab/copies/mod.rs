//! Finds the entries of a class that are the same program as another, or as one that anybody has.
//!
//! Each program is hashed once, so the work grows in proportion to the class.

mod fingerprint;
mod groups;
#[cfg(test)]
mod tests;
mod tokens;
mod values;

use std::collections::HashSet;
use std::path::Path;

use fingerprint::Fingerprint;
use groups::{Entry, Original};
use plylab_engine::rules::GameKind;
use plylab_experiment::record::{Likeness, SameProgram};
use plylab_play::{Entrant, Who};
use plylab_script::{Library, Source, is_weights};
use rayon::prelude::*;
use tokens::Language;
use values::ValueGroup;

pub use values::{NamedHeuristic, same_values};

use super::starter::JAVA_STARTER;

/// The warnings for a class's tournament.
pub fn warnings(entrants: &[Entrant], library: Library, seed: u64) -> Vec<String> {
    let by_values = value_groups(entrants, library, seed);
    let warning = |ValueGroup { entries, shipped }: &ValueGroup| {
        let others = entries[1..].iter().map(|&other| entrants[other].name());
        let others: Vec<_> = others.chain(shipped.iter().map(String::as_str)).collect();
        format!("{} gives the same values as {}", entrants[entries[0]].name(), others.join(", "))
    };
    let named: HashSet<&str> =
        by_values.iter().flat_map(|it| &it.entries).map(|&it| entrants[it].name()).collect();
    let is_news = |group: &&SameProgram| {
        group.likeness == Likeness::Renumbered && !group.could_be_chance
            || group.likeness == Likeness::Renamed && !named.contains(&*group.entries[0])
    };
    let by_text = groups::by_text(&entries(entrants), &originals(entrants, library));
    let by_text = by_text.iter().filter(is_news).map(SameProgram::sentence);
    by_values.iter().map(warning).chain(by_text).collect()
}

fn value_groups(entrants: &[Entrant], library: Library, seed: u64) -> Vec<ValueGroup> {
    let named = |entrant| NamedHeuristic {
        name: Entrant::name(entrant),
        who: &entrant.spec().who,
        heuristic: entrant.searcher().map(|searcher| &searcher.heuristic),
    };
    values::groups(&entrants.iter().map(named).collect::<Vec<_>>(), library, seed)
}

/// `None` for a player that is no entry, or whose source is not to be had.
fn entries(entrants: &[Entrant]) -> Vec<Option<Entry<'_>>> {
    let entry = |entrant| {
        let fingerprint = fingerprint(entrant)?;
        Some(Entry { name: Entrant::name(entrant), fingerprint })
    };
    entrants.par_iter().map(entry).collect()
}

fn fingerprint(entrant: &Entrant) -> Option<Fingerprint> {
    let script = entrant.script().filter(|_| matches!(entrant.spec().who, Who::File(_)))?;
    let (fingerprint, parameters) =
        (of_source(script.source()), &entrant.config().stated.parameters);
    Some(parameters.iter().fold(fingerprint, |it, (_, value)| it.with_numbers(value.to_string())))
}

fn of_source(source: &Source) -> Fingerprint {
    let (weights, scripts): (Vec<_>, Vec<_>) =
        source.imports().partition(|file| is_weights(Path::new(&file.name)));
    let imports = scripts.iter().map(|file| String::from_utf8_lossy(file.bytes));
    let texts: Vec<_> = imports.chain([source.text().into()]).collect();
    let language = if source.is_java() { Language::Java } else { Language::Rhai };
    let weights = weights.iter().map(|file| file.bytes);
    let weights = weights.chain(source.weights().map(|file| &file.bytes[..]));
    weights.fold(Fingerprint::of(&texts, language), Fingerprint::with_numbers)
}

/// The programs that come with plylab, for the game that the entrants play.
fn originals(entrants: &[Entrant], library: Library) -> Vec<Original> {
    let kind = entrants.iter().find_map(|it| Some(it.searcher()?.rules.kind()));
    kind.map(|kind| shipped(kind, library)).unwrap_or_default()
}

fn shipped(kind: GameKind, library: Library) -> Vec<Original> {
    let heuristics = library.all().filter(|shipped| shipped.kind == kind).map(|shipped| Original {
        name: format!("the shipped {}", shipped.name),
        fingerprint: of_source(&shipped.source()),
    });
    let starters = [(library.starter(kind), Language::Rhai), (Some(JAVA_STARTER), Language::Java)];
    let starters = starters.into_iter().filter_map(|(text, language)| {
        Some(Original {
            name: "the starter".into(),
            fingerprint: Fingerprint::of(&[text?], language),
        })
    });
    heuristics.chain(starters).collect()
}
