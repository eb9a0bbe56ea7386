//! What `advise` found: the ideas that help, and the code that adds them.

use plylab_common::text::counted;
use plylab_experiment::record::{AdviceRecord, AdvisedIdea, WrittenScript};
use plylab_experiment::stats::Estimate;

use super::closing::{Rejection, nothing_better};
use super::content::{Answer, AnswerTable, Exhibit};
use crate::chart::{self, Caption};
use crate::format::{interval, is_off_scale, lead};
use crate::summary::Summary;

impl Summary {
    /// In the games of `advise`, the lead of the player at `place` over the original.
    fn gain(&self, place: usize) -> Option<Estimate> {
        Some(self.variants.first()?.between(place, 0)?.elo())
    }

    /// That lead, if the games show that the player helps, and have nothing against it. Only such a
    /// version is written.
    pub fn proven_gain(&self, place: usize) -> Option<Estimate> {
        self.gain(place).filter(|&elo| helps(elo) && self.rejection(place, 0).is_none())
    }
}

/// The place of the player with the stacked ideas, if there is one: after each idea alone.
fn stacked(advice: &AdviceRecord) -> usize {
    advice.ideas.len() + 1
}

/// The gain of the version that was written, if it has any idea added.
pub fn written_gain(summary: &Summary, advice: &AdviceRecord) -> Option<Estimate> {
    let written = advice.written.as_ref().filter(|written| !written.added.is_empty())?;
    summary.gain(written.alone.map_or(stacked(advice), |place| place.saturating_add(1)))
}

pub fn helps(elo: Estimate) -> bool {
    elo.low > 0.0
}

/// The best first.
pub fn measured<'a>(
    summary: &Summary,
    advice: &'a AdviceRecord,
) -> Vec<(&'a AdvisedIdea, Estimate)> {
    let ideas =
        (1..).zip(&advice.ideas).filter_map(|(place, idea)| Some((idea, summary.gain(place)?)));
    let mut ideas: Vec<_> = ideas.collect();
    ideas.sort_by(|(_, a), (_, b)| b.value.total_cmp(&a.value));
    ideas
}

pub fn answer(summary: &Summary, advice: &AdviceRecord) -> Answer {
    let ideas = measured(summary, advice);
    let row = |&(idea, elo): &(&AdvisedIdea, Estimate)| {
        let finding = match (elo.excludes_zero(), helps(elo)) {
            (_, true) => "helps",
            (true, false) => "hurts",
            (false, _) => "cannot be told",
        };
        vec![idea.idea.clone(), idea.weight.to_string(), lead(elo), interval(elo), finding.into()]
    };
    let exhibits: Vec<_> = ideas.iter().filter(|(_, elo)| helps(*elo)).map(exhibit).collect();
    let method = format!(
        "Each of these played {} against the script, on openings that had no part in choosing it or its weight.",
        counted(2 * summary.manifest.variants[0].openings.count as u64, "game")
    );
    let whole = summary.gain(stacked(advice));
    let finding = match exhibits.len() {
        0 if whole.is_some_and(helps) => {
            "No idea can be shown to help alone, but the stacked ideas help together."
        }
        0 => {
            "Nothing in the catalogue can be shown to help this script; `plylab tune` may still improve its numbers."
        }
        1 => "One idea helps.",
        _ => "Each gain is that of one idea alone, so they do not simply add up.",
    };
    let caption = Caption {
        title: "What to add".into(),
        subtitle: format!("{}. {method} Error bars are 95% intervals.", summary.scope()),
    };
    let bars = ideas
        .iter()
        .map(|&(idea, elo)| (idea.idea.clone(), elo))
        .chain(whole.map(|elo| (summary.label(stacked(advice)).into(), elo)));
    let written = advice.written.as_ref().map(|written| describe(written, summary, advice));
    Answer {
        name: "advice",
        title: caption.title.clone(),
        method: format!("{}. {method}", summary.scope()),
        sentences: [method, finding.into()].into_iter().chain(written).collect(),
        warnings: Vec::new(),
        table: AnswerTable {
            header: &["idea", "weight", "Elo", "95% interval", "finding"],
            rows: ideas.iter().map(row).collect(),
        },
        charts: vec![(
            "advice",
            chart::elo_bars(&caption, "Elo gained by adding the idea", bars.collect()),
        )],
        exhibits,
        replaces_standings: true,
    }
}

/// Such as "+170 Elo (+130 to +215)".
fn elo_text(elo: Estimate) -> String {
    match is_off_scale(elo) {
        true => format!("{} Elo", interval(elo)),
        false => format!("{} Elo ({})", lead(elo), interval(elo).replace('+', "")),
    }
}

fn exhibit(&(idea, elo): &(&AdvisedIdea, Estimate)) -> Exhibit {
    let advice = match idea.weight.as_f64() {
        0.0.. => idea.headline.clone(),
        _ => format!(
            "Give `{}` less value than the script does now, with a negative weight",
            idea.idea
        ),
    };
    let heading = format!("{advice}: {}. Add this:", elo_text(elo));
    Exhibit { heading, code: idea.code.clone(), ..Exhibit::default() }
}

fn describe(written: &WrittenScript, summary: &Summary, advice: &AdviceRecord) -> String {
    let file = &written.file;
    let mut ideas: Vec<&str> = Vec::new();
    for (idea, _) in &written.added {
        ideas.extend((!ideas.contains(&idea.as_str())).then_some(idea.as_str()));
    }
    let is_one_step = written.added.len() == 1;
    let ideas = ideas.join(", ");
    let Some(elo) = written_gain(summary, advice) else {
        let fate =
            if written.kept_original { "is a copy of the original" } else { "was not written" };
        return format!("{}, so {file} {fate}.", why_nothing_was_added(summary, advice));
    };
    let gain = elo_text(elo);
    if !helps(elo) {
        // Only a stored run has this.
        format!("{file} adds {ideas}, though these games do not show that to help: {gain}.")
    } else if written.alone.is_some() {
        format!("{file} adds {ideas} alone, which did best in these games: {gain}.")
    } else if is_one_step {
        format!("{file} adds {ideas}: {gain}.")
    } else {
        format!(
            "{file} adds {ideas}, each tested on top of the last: {gain}. Its weights were fitted \
             in that order, so they differ from those of the ideas alone."
        )
    }
}

fn why_nothing_was_added(summary: &Summary, advice: &AdviceRecord) -> String {
    let stacked = stacked(advice);
    let helps_but_fails = |place: &usize| {
        summary.gain(*place).is_some_and(helps)
            && summary.rejection(*place, 0) == Some(Rejection::Fails)
    };
    match ((1..=stacked).find(helps_but_fails), summary.gain(stacked)) {
        (Some(place), _) => nothing_better(summary, place, 0),
        (None, Some(elo)) if summary.rejection(stacked, 0).is_none() => format!(
            "Nothing better was found: the stacked version cannot be shown to help, at {}",
            elo_text(elo)
        ),
        (None, Some(_)) => nothing_better(summary, stacked, 0),
        (None, None) => "Nothing better was found: no idea helped enough to add".into(),
    }
}
