//! From the measurements of `cost` to its tables, charts and page.

mod charts;
mod findings;
mod omissions;
mod rows;

use std::path::PathBuf;

use anyhow::Result;
use plylab_common::text::counted;
use plylab_experiment::Outputs;
use plylab_experiment::record::{
    COST_FILE, CostRecord, CostSeries, Manifest, POSITIONS_FILE, Record, Shortfall,
};
use rayon::prelude::*;
use rows::{CostRow, Costs};

use crate::answer::{Answer, AnswerTable};
use crate::chart::save_chart;
use crate::output::{CostOutput, CostTableRow, Omission, PositionRow};
use crate::page;
use crate::paste::{self, PasteTable};
use crate::row::{ReportCell, Rounded, TableRow, csv};

/// A results folder of `cost`, finished or not.
pub struct CostReport {
    pub folder: PathBuf,
    manifest: Manifest,
    costs: Costs,
}

impl CostReport {
    /// `measurements` are the [contents](Manifest::contents) of that folder.
    pub fn new(Record { folder, manifest }: &Record, measurements: &CostRecord) -> Self {
        let costs = Costs::new(manifest, measurements);
        Self { folder: folder.clone(), manifest: manifest.clone(), costs }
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
        outputs.save(COST_FILE, &csv(self.rows())?)?;
        outputs.save(POSITIONS_FILE, &csv(self.positions())?)?;
        answer.charts.par_iter().try_for_each(|(name, chart)| save_chart(outputs, name, chart))?;
        let rows = self
            .positions()
            .map(|row| row.cells().into_iter().take(3).map(ReportCell::csv).collect());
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
        page::write_cost(
            outputs,
            (&self.manifest, self.record().budget),
            &scope,
            answer,
            (&positions, &pasted),
        )
    }

    pub fn output<'a>(&'a self, answer: &'a Answer) -> CostOutput<'a> {
        let series = self.record().series.iter();
        CostOutput {
            folder: self.folder.display().to_string(),
            cost: self.rows().collect(),
            positions: self.positions().collect(),
            mean_moves: self.record().mean_moves,
            left_out: series.filter_map(|it| Omission::of(it, self.name(it.player))).collect(),
            notes: &answer.sentences,
            warnings: [&self.manifest.warnings[..], &answer.warnings[..]].concat(),
        }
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

    fn rows(&self) -> impl Iterator<Item = CostTableRow> {
        self.costs.rows.iter().map(|row| CostTableRow {
            player: self.name(row.player).into(),
            algorithm: row.method.name().into(),
            depth: row.depth.map(u64::from),
            positions: self.record().positions.len() as u64,
            nodes: row.nodes.map(Rounded::from),
            evals: row.evals.map(Rounded::from),
            cutoffs: row.cutoffs.map(Rounded::from),
            ms: row.ms.into(),
            branching: row.branching().map(Rounded::from),
        })
    }

    fn positions(&self) -> impl Iterator<Item = PositionRow> {
        (1..).zip(&self.record().positions).map(|(number, position)| PositionRow {
            position: number,
            ply: position.moves.split_whitespace().count() as u64,
            fen: position.fen.clone(),
            moves: position.moves.clone(),
        })
    }
}
