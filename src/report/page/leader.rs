//! Who came first, in a sentence that claims a lead only where the games show one.

use plylab_common::text::counted;

use crate::format::percent;
use crate::standings::Standing;
use crate::summary::{Summary, VariantSummary};

/// More players than this are counted rather than named.
const NAMED: usize = 3;

pub fn sentence(summary: &Summary, variant: &VariantSummary) -> String {
    let played = variant.standings.iter().filter(|standing| standing.results.games() > 0);
    let [first, others @ ..] = &played.collect::<Vec<_>>()[..] else { return String::new() };
    let (leader, score) = (summary.label(first.player), percent(first.results.score()));
    // A gauntlet's first player scored against other opponents than the rest did.
    let is_comparable = |other: &Standing| {
        others.len() == 1 || ![first.player, other.player].map(Some).contains(&variant.reference)
    };
    let is_tied =
        |other: &Standing| is_comparable(other) && other.results.score() == first.results.score();
    let is_behind = |other: &Standing| {
        let verdict = variant.verdict([first.player, other.player]);
        let was_beaten =
            verdict.is_some_and(|it| it.is_clear() && it.results.wins > it.results.losses);
        let is_sound = verdict.is_none_or(|it| !it.are_copies);
        was_beaten || (is_sound && is_comparable(other) && first.score.low > other.score.high)
    };
    let those = |test: &dyn Fn(&Standing) -> bool| {
        let names: Vec<_> = others
            .iter()
            .filter(|other| test(other))
            .map(|other| summary.label(other.player))
            .collect();
        match &names[..] {
            [] => None,
            [only] => Some(only.to_string()),
            [most @ .., last] if names.len() <= NAMED => {
                Some(format!("{} and {last}", most.join(", ")))
            }
            _ => Some(counted(names.len() as u64, "other")),
        }
    };
    match (those(&is_tied), those(&|other| !is_behind(other))) {
        (Some(tied), _) => format!("{leader} ties with {tied}, at {score}."),
        (_, Some(close)) => {
            format!("{leader} is first, with {score}, but cannot yet be told from {close}.")
        }
        _ => format!("{leader} leads, with {score}."),
    }
}
