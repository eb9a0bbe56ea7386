//! The pairings and the standings as rows, which the CSV files and the JSON share.

use anyhow::Result;
use plylab_common::text::escape;
use plylab_experiment::Outputs;
use plylab_experiment::record::{JobRecord, PAIRINGS_FILE, STANDINGS_FILE, WON_ENDINGS_FILE};
use plylab_experiment::stats::Estimate;
use serde_json::{Value, json};

use super::analysis_json::analysis_json;
use super::answer::{TermWorth, advice, terms};
use super::format::rounded;
use super::grades;
use super::results::MatchResults;
use super::standings::Standing;
use super::summary::Summary;

const PAIRINGS: &str = "variant,player,opponent,games,wins,draws,losses,score,\
                        ll,ld,dd_wl,wd,ww,elo,elo_low,elo_high,los,verdict,\
                        distinct_games,fallbacks,opponent_fallbacks";
const STANDINGS: &str = "variant,rank,player,games,wins,draws,losses,score,\
                         elo,elo_low,elo_high,forfeits,score_low,score_high,fallbacks,\
                         nodes_per_move,ms_per_move";

const WON_ENDINGS: &str = "variant,player,games,wins,draws,losses,share,share_low,share_high";
const TERMS: &str = "name,elo,elo_low,elo_high,finding";

pub enum ReportCell {
    Text(String),
    Count(u64),
    /// A number and its decimals.
    Fixed(f64, usize),
    /// Blank, or null.
    Unknown,
}

impl ReportCell {
    pub fn if_known(number: Option<f64>, decimals: usize) -> Self {
        number.map_or(Self::Unknown, |number| Self::Fixed(number, decimals))
    }

    fn share(share: f64) -> Self {
        Self::Fixed(share, 4)
    }

    fn elo(Estimate { value, low, high }: Estimate) -> [Self; 3] {
        [value, low, high].map(|elo| Self::Fixed(elo, 2))
    }

    fn results(results: MatchResults) -> impl Iterator<Item = Self> {
        let counts = [results.games(), results.wins, results.draws, results.losses];
        counts.map(Self::Count).into_iter().chain([Self::share(results.score())])
    }

    pub fn csv(self) -> String {
        match self {
            Self::Text(text) => escape::csv_cell(&escape::line(&text)).into(),
            Self::Count(count) => count.to_string(),
            Self::Fixed(number, decimals) => format!("{:.decimals$}", rounded(number, decimals)),
            Self::Unknown => String::new(),
        }
    }

    fn json(self) -> Value {
        match self {
            Self::Text(text) => text.into(),
            Self::Count(count) => count.into(),
            Self::Fixed(number, decimals) => rounded(number, decimals).into(),
            Self::Unknown => Value::Null,
        }
    }
}

pub fn write(outputs: Outputs<'_>, summary: &Summary) -> Result<()> {
    outputs.save(PAIRINGS_FILE, &csv(PAIRINGS, pairings(summary))?)?;
    if !summary.won_endings.conversions.is_empty() {
        outputs.save(WON_ENDINGS_FILE, &csv(WON_ENDINGS, won_endings(summary))?)?;
    }
    outputs.save(STANDINGS_FILE, &csv(STANDINGS, standings(summary))?)
}

impl Summary {
    /// What `--json` prints.
    pub fn json(&self) -> Value {
        let sprt = self.sprt().map(|state| {
            let (elo0, elo1) = (state.test.elo0, state.test.elo1);
            json!({ "verdict": state.verdict, "llr": rounded(state.llr, 4), "elo0": elo0, "elo1": elo1 })
        });
        let mut json = json!({
            "folder": self.folder.to_string_lossy(),
            "games": self.games,
            "pairings": objects(PAIRINGS, pairings(self)),
            "standings": objects(STANDINGS, standings(self)),
            "sprt": sprt.unwrap_or_else(|| json!({ "verdict": null, "llr": null })),
            "terms": objects(TERMS, terms(self).iter().map(term)),
            "won_endings": objects(WON_ENDINGS, won_endings(self)),
            "left_out": self.manifest.left_out,
            "notes": self.notes(),
            "warnings": self.manifest.warnings,
        });
        if let Some(JobRecord::Advise(found)) = &self.manifest.job {
            advice::add_to_json(&mut json, self, found);
        }
        if let Some(marks) = &self.marks {
            (json["grades"], json["out_of"]) = (grades::json(marks), marks.out_of().into());
            let gradebook = self.manifest.grading().and_then(|it| it.gradebook.as_ref());
            json["roster_warnings"] = json!(gradebook.map_or(&[][..], |it| &it.warnings));
        }
        if let Some(analysis) = &self.analysis {
            json["analysis"] = analysis_json(analysis, &self.folder);
        }
        json
    }
}

pub fn csv(header: &str, rows: impl Iterator<Item = Vec<ReportCell>>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(header.split(','))?;
    for row in rows {
        writer.write_record(row.into_iter().map(ReportCell::csv))?;
    }
    Ok(writer.into_inner()?)
}

fn term(term: &TermWorth<'_>) -> Vec<ReportCell> {
    let elo = ReportCell::elo(term.verdict.results.elo());
    [ReportCell::Text(term.name.into())]
        .into_iter()
        .chain(elo)
        .chain([ReportCell::Text(term.finding())])
        .collect()
}

pub fn objects(header: &str, rows: impl Iterator<Item = Vec<ReportCell>>) -> Vec<Value> {
    rows.map(|row| header.split(',').zip(row.into_iter().map(ReportCell::json)).collect()).collect()
}

fn pairings(summary: &Summary) -> impl Iterator<Item = Vec<ReportCell>> {
    summary.variants.iter().flat_map(move |variant| {
        variant.pairings.iter().map(move |(&players, &results)| {
            let mut row = vec![ReportCell::Text(variant.name.clone())];
            row.extend(players.map(|player| ReportCell::Text(summary.name(player).into())));
            row.extend(ReportCell::results(results));
            row.extend(results.evidence.pairs.0.map(ReportCell::Count));
            row.extend(ReportCell::elo(results.elo()));
            row.push(ReportCell::share(results.evidence.los()));
            let names = players.map(|player| summary.name(player));
            row.extend(
                variant.verdict(players).map(|verdict| ReportCell::Text(verdict.sentences(names))),
            );
            row.push(ReportCell::Count(results.evidence.distinct_games()));
            row.extend(results.calls.map(|calls| ReportCell::Count(calls.failed)));
            row
        })
    })
}

fn standings(summary: &Summary) -> impl Iterator<Item = Vec<ReportCell>> {
    summary.variants.iter().flat_map(move |variant| {
        (1..).zip(&variant.standings).map(move |(rank, standing)| {
            let &Standing { player, results, score, elo, effort } = standing;
            let mut row = vec![ReportCell::Text(variant.name.clone()), ReportCell::Count(rank)];
            row.push(ReportCell::Text(summary.name(player).into()));
            row.extend(ReportCell::results(results));
            row.extend(ReportCell::elo(elo));
            row.push(ReportCell::Count(effort.forfeits));
            row.extend([score.low, score.high].map(ReportCell::share));
            row.push(ReportCell::Count(results.calls[0].failed));
            row.push(ReportCell::if_known(effort.nodes_per_move(), 1));
            row.push(ReportCell::if_known(effort.ms_per_move(), 4));
            row
        })
    })
}

fn won_endings(summary: &Summary) -> impl Iterator<Item = Vec<ReportCell>> {
    summary.won_endings.conversions.iter().map(move |(&(variant, player), &conversion)| {
        let names = [&summary.manifest.variants[variant].name, summary.name(player)];
        let mut row = Vec::from(names.map(|name| ReportCell::Text(name.into())));
        row.extend(conversion.counts().map(ReportCell::Count));
        let Estimate { value, low, high } = conversion.share();
        row.extend([value, low, high].map(ReportCell::share));
        row
    })
}
