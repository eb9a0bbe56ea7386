//! From the measurements of `cost` to its tables, charts and page.

mod charts;
mod findings;
mod omissions;
mod rows;

use std::path::PathBuf;

use anyhow::{Context, Result};
use plylab_common::text::counted;
use plylab_experiment::Outputs;
use plylab_experiment::record::{
    COST_FILE, CostRecord, CostSeries, Manifest, POSITIONS_FILE, Record, Shortfall,
};
use rayon::prelude::*;
use rows::{CostRow, Costs};
use serde_json::{Value, json};

use crate::answer::{Answer, AnswerTable};
use crate::chart::save_chart;
use crate::page;
use crate::paste::{self, PasteTable};
use crate::tables::{ReportCell, csv, objects};

const COST: &str = "player,algorithm,depth,positions,nodes,evals,cutoffs,ms,branching";
const POSITIONS: &str = "position,ply,fen,moves";

/// A results folder of `cost`, finished or not.
pub struct CostReport {
    pub folder: PathBuf,
    manifest: Manifest,
    costs: Costs,
}

impl CostReport {
    pub fn new(Record { folder, manifest }: Record) -> Result<Self> {
        let record = manifest.cost().context("those results are not of `cost`")?;
        Ok(Self { costs: Costs::new(&manifest, record), folder, manifest })
    }

    pub fn answer(&self) -> Answer {
        let costs = &self.costs;
        let mut sentences = findings::sentences(costs);
        sentences.extend(omissions::beyond_the_budget(costs));
        sentences.push(costs.method.clone());
        Answer {
            name: "cost",
            title: "What a search costs".into(),
            method: costs.method.clone(),
            sentences,
            warnings: omissions::warnings(costs, &self.manifest),
            table: costs.table(),
            charts: charts::all(costs),
            exhibits: Vec::new(),
            replaces_standings: true,
        }
    }

    /// Writes every derived file. The work is spread over the current `rayon` pool.
    pub fn write(&self, outputs: Outputs<'_>, answer: &Answer) -> Result<()> {
        outputs.save(COST_FILE, &csv(COST, self.rows())?)?;
        outputs.save(POSITIONS_FILE, &csv(POSITIONS, self.positions())?)?;
        answer.charts.par_iter().try_for_each(|(name, chart)| save_chart(outputs, name, chart))?;
        let rows =
            self.positions().map(|row| row.into_iter().take(3).map(ReportCell::csv).collect());
        let positions = AnswerTable { header: &["position", "ply", "FEN"], rows: rows.collect() };
        let scope = format!(
            "{}, {}",
            self.manifest.variants[0].rules,
            counted(self.record().positions.len() as u64, "position")
        );
        let caption =
            format!("The positions that were searched. {scope}, from seed {}.", self.manifest.seed);
        let rows = (positions.rows.iter().cloned(), positions.rows.len());
        let pasted = [
            PasteTable { key_columns: 3, ..PasteTable::of_answer(answer) },
            PasteTable::new("positions", &caption, positions.header, rows),
        ];
        paste::write(outputs, &pasted, &answer.charts.iter().collect::<Vec<_>>())?;
        page::write_cost(outputs, &self.manifest, &scope, answer, (&positions, &pasted))
    }

    /// What `--json` prints.
    pub fn json(&self, answer: &Answer) -> Value {
        let omission = |series: &CostSeries| {
            let (why, error) = match series.shortfall.as_ref()? {
                Shortfall::Nodes => ("budget", None),
                Shortfall::Time => ("time", None),
                Shortfall::Failure(error) => ("failure", Some(error)),
            };
            Some(json!({
                "player": self.name(series.player), "algorithm": series.method.name(),
                "depths": series.missing_depths(), "why": why, "error": error,
            }))
        };
        json!({
            "folder": self.folder.to_string_lossy(),
            "cost": objects(COST, self.rows()),
            "positions": objects(POSITIONS, self.positions()),
            "mean_moves": self.record().mean_moves,
            "left_out": Vec::from_iter(self.record().series.iter().filter_map(omission)),
            "notes": answer.sentences,
            "warnings": ([&self.manifest.warnings[..], &answer.warnings[..]].concat()),
        })
    }

    /// Whether a player failed, or could not be loaded.
    pub fn anything_failed(&self) -> bool {
        let has_failed = |it: &CostSeries| matches!(it.shortfall, Some(Shortfall::Failure(_)));
        !self.manifest.left_out.is_empty() || self.record().series.iter().any(has_failed)
    }

    /// How many of its rows `other` has too, times aside, and how many it has in all.
    pub fn rows_repeated_in(&self, other: &Self) -> (usize, usize) {
        let timeless = |row: &CostRow| CostRow { ms: 0.0, ..*row };
        let others: Vec<_> = other.costs.rows.iter().map(timeless).collect();
        let rows = &self.costs.rows;
        (rows.iter().filter(|row| others.contains(&timeless(row))).count(), rows.len())
    }

    fn record(&self) -> &CostRecord {
        &self.costs.record
    }

    fn name(&self, player: usize) -> &str {
        &self.manifest.variants[0].players[player].name
    }

    fn rows(&self) -> impl Iterator<Item = Vec<ReportCell>> {
        self.costs.rows.iter().map(|row| {
            let mut cells = vec![
                ReportCell::Text(self.name(row.player).into()),
                ReportCell::Text(row.method.name().into()),
                row.depth.map_or(ReportCell::Unknown, |depth| ReportCell::Count(depth.into())),
                ReportCell::Count(self.record().positions.len() as u64),
            ];
            cells.extend([row.nodes, row.evals, row.cutoffs].map(|it| ReportCell::if_known(it, 2)));
            cells.extend([ReportCell::Fixed(row.ms, 4), ReportCell::if_known(row.branching(), 3)]);
            cells
        })
    }

    fn positions(&self) -> impl Iterator<Item = Vec<ReportCell>> {
        (1..).zip(&self.record().positions).map(|(number, position)| {
            vec![
                ReportCell::Count(number),
                ReportCell::Count(position.moves.split_whitespace().count() as u64),
                ReportCell::Text(position.fen.clone()),
                ReportCell::Text(position.moves.clone()),
            ]
        })
    }
}
