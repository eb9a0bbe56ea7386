//! The result of `cost`.

use plylab_experiment::record::{CostSeries, Shortfall};
use serde::Serialize;

use crate::row::{Rounded, table_row};

#[derive(Serialize)]
pub struct CostOutput<'a> {
    pub folder: String,
    pub cost: Vec<CostTableRow>,
    pub positions: Vec<PositionRow>,
    pub mean_moves: f64,
    pub left_out: Vec<Omission<'a>>,
    pub notes: &'a [String],
    pub warnings: Vec<String>,
}

table_row! {
    /// A row of `cost.csv`. Its figures are means over the positions.
    pub struct CostTableRow {
        player: String,
        algorithm: String,
        depth: Option<u64>,
        positions: u64,
        nodes: Option<Rounded<2>>,
        evals: Option<Rounded<2>>,
        cutoffs: Option<Rounded<2>>,
        ms: Rounded<4>,
        branching: Option<Rounded<3>>,
    }
}

table_row! {
    /// A row of `positions.csv`.
    pub struct PositionRow {
        position: u64,
        ply: u64,
        fen: String,
        moves: String,
    }
}

/// The depths that one player's searches by one method did not reach.
#[derive(Serialize)]
pub struct Omission<'a> {
    pub player: &'a str,
    pub algorithm: &'static str,
    pub depths: &'a [u32],
    pub why: OmissionCause,
    pub error: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OmissionCause {
    Budget,
    Time,
    Failure,
}

impl<'a> Omission<'a> {
    /// `None` unless the series ended early.
    pub(crate) fn of(series: &'a CostSeries, player: &'a str) -> Option<Self> {
        let (why, error) = match series.shortfall.as_ref()? {
            Shortfall::Nodes => (OmissionCause::Budget, None),
            Shortfall::Time => (OmissionCause::Time, None),
            Shortfall::Failure(error) => (OmissionCause::Failure, Some(error.as_str())),
        };
        let (algorithm, depths) = (series.method.name(), series.missing_depths());
        Some(Self { player, algorithm, depths, why, error })
    }
}
