//! The game in the heading of a run, whose variants may differ in their rules.

use plylab_engine::rules::{RuleOptions, Rules};
use plylab_experiment::record::Variant;

/// The phrases that hold for all the variants.
pub fn shared_by(variants: &[Variant]) -> Vec<String> {
    let Some((first, others)) = variants.split_first() else { return Vec::new() };
    let mut shared = phrases(first);
    for other in others {
        let its = phrases(other);
        shared.retain(|phrase| its.contains(phrase));
    }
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

/// The rows of men are left out where no game began from them.
fn phrases(Variant { rules, openings, .. }: &Variant) -> Vec<String> {
    if openings.fen.is_none() && !openings.are_won {
        return rules.phrases();
    }
    Rules::new(RuleOptions { rows: None, ..(*rules).into() }).unwrap_or(*rules).phrases()
}
