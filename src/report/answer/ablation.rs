//! What `ablate` found: the worth of each term.

use plylab_common::text::counted;
use plylab_experiment::record::{JobRecord, PairingSystem, TrippedTest};

use super::content::{Answer, AnswerTable};
use crate::chart::{self, Caption};
use crate::format::{interval, lead, percent};
use crate::labels::short_names;
use crate::results::MatchResults;
use crate::summary::Summary;
use crate::verdict::Verdict;

pub struct TermWorth<'a> {
    pub name: &'a str,
    /// Of the whole script against its copy without the term.
    pub verdict: Verdict<'a>,
    tripped: Option<&'a TrippedTest>,
}

/// In a gauntlet against copies that each lack a term: each of those, the most valuable first.
pub fn terms(summary: &Summary) -> Vec<TermWorth<'_>> {
    let ([variant], PairingSystem::Gauntlet) = (&summary.variants[..], summary.manifest.pairing)
    else {
        return Vec::new();
    };
    let players = &summary.manifest.variants[variant.index].players;
    let tripped = match &summary.manifest.job {
        Some(JobRecord::Ablate { tripped }) => &tripped[..],
        _ => &[],
    };
    let term = |player: usize| {
        let name = players[player].keys.without.as_deref()?;
        let tripped = tripped.iter().find(|test| test.term == name);
        let term = TermWorth { name, verdict: variant.verdict([0, player])?, tripped };
        (players[player].who == players[0].who).then_some(term)
    };
    let mut terms: Vec<_> = (1..players.len()).filter_map(term).collect();
    let worth = |term: &TermWorth<'_>| term.verdict.results.elo().value;
    terms.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    terms
}

impl TermWorth<'_> {
    pub fn finding(&self) -> String {
        let results = self.verdict.results;
        let finding = match (self.verdict.is_clear(), results.wins > results.losses) {
            _ if self.tripped.is_some() => "measures a fault",
            _ if self.verdict.is_mirrored() => "changed no move",
            (true, true) => "helps",
            (true, false) => "hurts",
            (false, _) => "cannot yet be told",
        };
        let faults = results.faults.into_iter().zip(["with it", "without it"]);
        let faults = faults.filter(|(faults, _)| faults.games() > 0);
        let caveats = faults.map(|(faults, which)| format!("; {} {which}", faults.listing()));
        let calls = results.calls.into_iter().zip(["with it", "without it"]);
        let failed_calls = calls.filter_map(|(calls, which)| {
            Some(format!("; {} of evaluations failed {which}", percent(calls.failed_share()?)))
        });
        finding.to_owned() + &*caveats.chain(failed_calls).collect::<String>()
    }

    /// Whether its figure may measure something other than the term.
    fn is_suspect(&self) -> bool {
        let MatchResults { faults, calls, .. } = self.verdict.results;
        self.tripped.is_some()
            || faults.iter().any(|faults| faults.games() > 0)
            || calls.iter().any(|calls| calls.failed > 0)
    }
}

pub fn tripped_warning(test: &TrippedTest) -> String {
    format!(
        "switching `{}` off trips the script's own WIN or LOSE test in {} of positions, so its \
             figure measures that fault; let that test count the pieces itself, outside any term",
        test.term,
        percent(test.share)
    )
}

pub fn answer(summary: &Summary) -> Option<Answer> {
    let terms = Some(terms(summary)).filter(|terms| !terms.is_empty())?;
    let title = format!("What each term of {} is worth", summary.label(0));
    let row = |term: &TermWorth<'_>| {
        let elo = term.verdict.results.elo();
        vec![term.name.into(), lead(elo), interval(elo), term.finding()]
    };
    let header = &["term", "Elo", "95% interval", "finding"];
    let method = format!(
        "The script played a copy of itself without each of {}.",
        counted(terms.len() as u64, "term")
    );
    Some(Answer {
        name: "terms",
        method: format!("{} {method}", summary.method()),
        sentences: vec![method],
        warnings: terms.iter().filter_map(|term| term.tripped.map(tripped_warning)).collect(),
        table: AnswerTable { header, rows: terms.iter().map(row).collect() },
        charts: vec![("terms", chart_of(&terms, &title, summary))],
        exhibits: Vec::new(),
        replaces_standings: terms.len() + 1 == summary.manifest.names().len(),
        title,
    })
}

fn chart_of(terms: &[TermWorth<'_>], title: &str, summary: &Summary) -> chart::Chart {
    let mut subtitle = format!(
        "{} The script played itself with one term switched off. Error bars are 95% intervals.",
        summary.method()
    );
    if terms.iter().any(TermWorth::is_suspect) {
        subtitle += " * Its figure may also measure a fault in the script.";
    }
    let names = short_names(&terms.iter().map(|term| term.name).collect::<Vec<_>>());
    let bar = |(name, term): (String, &TermWorth<'_>)| {
        (name + if term.is_suspect() { " *" } else { "" }, term.verdict.results.elo())
    };
    let (caption, bars) = (Caption { title: title.into(), subtitle }, names.into_iter().zip(terms));
    chart::elo_bars(&caption, "Elo gained by having the term", bars.map(bar).collect())
}
