//! The game in a heading or a caption, with every rule that is not the usual one.

use plylab_common::text::counted;
use plylab_engine::rules::{RuleOptions, Rules};
use plylab_experiment::record::Variant;

/// Such as "8×8 draughts, optional captures, 2 rows a side".
pub fn of_rules(rules: &Rules) -> String {
    phrases(rules).join(", ")
}

/// The phrases that hold for all the variants.
pub fn shared_by(variants: &[Variant]) -> Vec<String> {
    let Some((first, others)) = variants.split_first() else { return Vec::new() };
    let mut shared = phrases(&first.rules);
    for other in others.iter().filter(|other| other.rules != first.rules) {
        let its = phrases(&other.rules);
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

/// Those that the rules display, the board first, and then those that they leave out.
fn phrases(rules: &Rules) -> Vec<String> {
    let usual = Rules::usual(rules.kind(), rules.geometry().size());
    let mut phrases: Vec<String> = rules.to_string().split(", ").map(String::from).collect();
    if let Some(rows) = RuleOptions::from(*rules).rows
        && Some(rows) != RuleOptions::from(usual).rows
    {
        phrases.push(format!("{} a side", counted(rows.into(), "row")));
    }
    if let Some(plies) = rules.quiet_limit()
        && Some(plies) != usual.quiet_limit()
    {
        phrases.push(format!("drawn after {}", counted(plies.into(), "quiet ply")));
    }
    phrases
}
