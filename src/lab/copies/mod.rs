//! Finds the entries of a class that are the same program as another, or as one that anybody has.
//!
//! Each program is hashed once, so the work grows in proportion to the class.

mod fingerprint;
mod groups;
#[cfg(test)]
mod tests;
mod tokens;
mod values;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use fingerprint::Fingerprint;
use groups::{FingerprintedEntry, Original};
use plylab_common::text::decode;
use plylab_engine::board::Side;
use plylab_engine::rules::GameKind;
use plylab_experiment::record::{Grading, Likeness, SameProgram, StudentRecord};
use plylab_play::bots::{OwnFiles, PYTHON_STARTER};
use plylab_play::{Entrant, Searcher, Who};
use plylab_script::{Library, Source, is_weights};
use rayon::prelude::*;
use tokens::Language;
use values::ValueGroup;

pub use values::{NamedHeuristic, same_values};

use super::starter::JAVA_STARTER;

/// Notes them in a graded class's record. The first of the entrants are its opponents.
pub fn note_in(
    grading: &mut Grading,
    entrants: &[Entrant],
    kind: GameKind,
    library: Library,
    seed: u64,
) {
    let (opponents, entrants) = entrants.split_at(grading.targets.len());
    let mut originals = shipped(kind, library);
    originals.extend(opponents.iter().filter_map(|opponent| {
        let name = format!("the opponent {}", opponent.name());
        Some(Original { name, fingerprint: fingerprint(opponent)? })
    }));
    let entries = entries(entrants);
    let mut found = groups::by_text(&entries, &originals);
    for ValueGroup { entries: members, shipped } in value_groups(entrants, library, seed) {
        // Scripts that fail everywhere agree too, and that shows nothing.
        if has_values(&entrants[members[0]]) {
            let members = members.iter().filter_map(|&member| entries[member]);
            found.extend(groups::by_values(members.collect(), shipped.first(), &originals));
        }
    }
    found.sort_by_key(|group| (group.could_be_chance, group.original.is_some(), group.likeness));
    let labels = grading.labels();
    add_notes(&mut grading.students, &labels, &found, |player| {
        entrants[player - opponents.len()].name()
    });
    grading.same_programs = found;
}

/// A note calls classmates what their own rows do, unless only their players' names differ.
fn add_notes<'a>(
    students: &mut [StudentRecord],
    labels: &[String],
    groups: &[SameProgram],
    player_name: impl Fn(usize) -> &'a str,
) {
    let (mut rows, mut namesakes) = (HashMap::new(), HashMap::<String, usize>::new());
    for (row, student) in students.iter().enumerate() {
        rows.extend(student.player().map(|player| (player_name(player), row)));
        *namesakes.entry(labels[row].clone()).or_default() += 1;
    }
    for group in groups {
        let shown = |player: &String| {
            let name = &labels[rows[player.as_str()]];
            if namesakes[name] == 1 { name.clone() } else { player.clone() }
        };
        let named =
            SameProgram { entries: group.entries.iter().map(shown).collect(), ..group.clone() };
        for (player, name) in group.entries.iter().zip(&named.entries) {
            students[rows[player.as_str()]].private_notes.push(named.note(name));
        }
    }
}

fn has_values(entrant: &Entrant) -> bool {
    let has_value = |it: &Searcher| it.heuristic.explain(&it.rules.start(), 0, Side::Top).is_ok();
    entrant.searcher().is_some_and(has_value)
}

/// The warnings for a class's tournament.
pub fn warnings(entrants: &[Entrant], kind: GameKind, library: Library, seed: u64) -> Vec<String> {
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
    let by_text = groups::by_text(&entries(entrants), &shipped(kind, library));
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
fn entries(entrants: &[Entrant]) -> Vec<Option<FingerprintedEntry<'_>>> {
    let entry = |entrant| {
        let fingerprint = fingerprint(entrant)?;
        Some(FingerprintedEntry { name: Entrant::name(entrant), fingerprint })
    };
    entrants.par_iter().map(entry).collect()
}

fn fingerprint(entrant: &Entrant) -> Option<Fingerprint> {
    if let Some(own) = entrant.own_files() {
        return of_bot(&entrant.spec().who, own);
    }
    let script = entrant.script().filter(|_| matches!(entrant.spec().who, Who::File(_)))?;
    let (fingerprint, parameters) =
        (of_source(script.source()), &entrant.config().stated.parameters);
    Some(parameters.iter().fold(fingerprint, |it, (_, value)| it.with_numbers(value.to_string())))
}

/// A jar without its sources has none.
fn of_bot(who: &Who, own: &OwnFiles) -> Option<Fingerprint> {
    let (language, ending) = match who {
        Who::Python { .. } => (Language::Python, ".py"),
        _ => (Language::Java, ".java"),
    };
    let sources = own.files().filter(|(name, _)| name.to_lowercase().ends_with(ending));
    let texts: Vec<_> =
        sources.filter_map(|(name, bytes)| Some(decode(name.as_ref(), bytes).ok()?.text)).collect();
    (!texts.is_empty()).then(|| Fingerprint::of(&texts, language))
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

/// The programs that come with plylab.
fn shipped(kind: GameKind, library: Library) -> Vec<Original> {
    let heuristics = library.all().filter(|shipped| shipped.kind == kind).map(|shipped| Original {
        name: format!("the shipped {}", shipped.name),
        fingerprint: of_source(&shipped.source()),
    });
    let starters = [
        (library.starter(kind), Language::Rhai),
        (Some(JAVA_STARTER), Language::Java),
        (Some(PYTHON_STARTER), Language::Python),
    ];
    let starters = starters.into_iter().filter_map(|(text, language)| {
        Some(Original {
            name: "the starter".into(),
            fingerprint: Fingerprint::of(&[text?], language),
        })
    });
    heuristics.chain(starters).collect()
}
