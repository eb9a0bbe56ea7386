//! The game in the heading of a run, whose variants may differ in their rules.

use plylab_engine::rules::{RuleOptions, Rules};
use plylab_experiment::record::Variant;

/// The phrases that hold for all the variants.
pub fn shared_by(variants: &[Variant]) -> Vec<String> {
    let Some((first, others)) = variants.split_first() else { return Vec::new() };
    let mut shared = common(variants.iter().map(phrases));
    let kind = first.rules.kind();
    if others.iter().all(|other| other.rules.kind() == kind)
        && others.iter().any(|other| !other.rules.has_same_board(&first.rules))
    {
        shared.insert(0, kind.to_string());
    }
    if variants.iter().all(|variant| variant.openings.fen.is_some()) {
        shared.push("from a given position".into());
    }
    shared
}

/// The phrases that are in every list.
pub fn common(mut lists: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    let mut shared = lists.next().unwrap_or_default();
    lists.for_each(|list| shared.retain(|phrase| list.contains(phrase)));
    shared
}

/// The rows of men are left out where no game began from them.
fn phrases(Variant { rules, openings, .. }: &Variant) -> Vec<String> {
    if openings.fen.is_none() && !openings.are_won {
        return rules.phrases();
    }
    Rules::new(RuleOptions { rows: None, ..(*rules).into() }).unwrap_or(*rules).phrases()
}
