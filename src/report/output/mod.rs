//! What jobs give as their results. Each field is a key of `--json`, so its name is a promise.

mod analysis;
mod cost;
mod run;

pub use analysis::AnalysisOutput;
pub use cost::{CostOutput, CostTableRow, Omission, PositionRow};
pub use run::RunOutput;
