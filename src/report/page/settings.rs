//! What was played, and by whom. A value that a sweep varies is listed in each of its forms.

use std::collections::HashSet;

use minijinja::{Value, context};
use plylab_common::text::{escape, grouped};
use plylab_experiment::record::{
    CostBudget, Manifest, PlayerRecord, SprtBounds, SweepAxis, Variant,
};

use crate::summary::Summary;

pub fn of_run(manifest: &Manifest) -> Value {
    let each =
        |value: fn(&Variant) -> Option<String>| lines(manifest.variants.iter().filter_map(value));
    let axis = |SweepAxis { key, values }: &SweepAxis| format!("{key} = {}", values.join(", "));
    let bounds = |SprtBounds { elo0, elo1 }| format!("{elo0} against {elo1} Elo");
    let settings = [
        ("Game", each(|variant| Some(variant.rules.to_string()))),
        ("Draws", each(draws)),
        ("Start", each(start)),
        ("Openings", each(openings)),
        ("Pairing", lines([manifest.pairing.to_string()])),
        ("Sweep", lines(manifest.sweep.iter().map(axis))),
        ("SPRT", lines(manifest.sprt.map(bounds))),
        ("Shard", lines(manifest.shard.map(|shard| shard.to_string()))),
        ("Seed", lines([manifest.seed.to_string()])),
    ];
    settings.into_iter().map(|(key, lines)| context! { key, lines }).collect()
}

pub fn of_cost(manifest: &Manifest, budget: CostBudget) -> Value {
    let variant = &manifest.variants[0];
    let player = |it: &PlayerRecord| format!("{}: {}, {}", it.name, it.who, it.settings());
    let settings = [
        ("Game", lines([variant.rules.to_string()])),
        ("Start", lines(start(variant))),
        ("Seed", lines([manifest.seed.to_string()])),
        ("Budget", lines([format!("{} nodes", grouped(budget.nodes))])),
        ("Players", lines(variant.players.iter().map(player))),
    ];
    settings.into_iter().map(|(key, lines)| context! { key, lines }).collect()
}

pub fn of_players(summary: &Summary) -> Value {
    let variants = &summary.manifest.variants;
    let player = |(index, PlayerRecord { name, who, script, bot, .. }): (usize, &PlayerRecord)| {
        context! {
            name => escape::line(name),
            short => summary.label(index),
            who => escape::line(who),
            settings => lines(variants.iter().map(|variant| variant.players[index].settings())),
            copy => script.as_ref().map(|it| &it.file).or(bot.as_ref().map(|it| &it.folder)).map(|copy| escape::line(copy)),
        }
    };
    variants[0].players.iter().enumerate().map(player).collect()
}

fn draws(Variant { rules, .. }: &Variant) -> Option<String> {
    rules.quiet_limit().map(|plies| format!("by repetition, or after {plies} quiet plies"))
}

/// Won endings share no start, and the openings of a file need not.
fn start(Variant { rules, openings, .. }: &Variant) -> Option<String> {
    let is_usual = !openings.are_won && openings.available.is_none();
    openings.fen.clone().or_else(|| is_usual.then(|| rules.fen(&rules.start())))
}

fn openings(Variant { openings, .. }: &Variant) -> Option<String> {
    Some(format!(
        "{}: {} a pairing, from both sides",
        openings.source,
        grouped(openings.count as u64)
    ))
}

/// Each different value, in order.
fn lines(values: impl IntoIterator<Item = String>) -> Value {
    let mut seen = HashSet::new();
    let distinct = values.into_iter().filter(|value| seen.insert(value.clone()));
    distinct.map(|value| escape::line(&value).into_owned()).collect()
}
