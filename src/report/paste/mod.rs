//! A folder's tables and its charts' captions, as Markdown and as LaTeX to paste into a report.

mod latex;
mod markdown;
mod run;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::Result;
use plylab_experiment::Outputs;
use plylab_experiment::record::{CHARTS_FOLDER, TABLES_FOLDER};

pub use latex::table as as_latex;
pub use markdown::table as as_markdown;
pub use run::tables as of_run;
pub use table::PasteTable;

use crate::chart::Chart;

pub fn write(outputs: Outputs<'_>, tables: &[PasteTable], charts: &[&(&str, Chart)]) -> Result<()> {
    let mut files = Vec::new();
    for table in tables {
        let path = Path::new(TABLES_FOLDER).join(table.name);
        files.push((path.with_extension("md"), markdown::table(table)));
        files.push((path.with_extension("tex"), latex::table(table)));
    }
    if !charts.is_empty() {
        let captions: Vec<_> =
            charts.iter().map(|(name, chart)| (*name, chart.caption.as_str())).collect();
        let path = Path::new(CHARTS_FOLDER).join("captions");
        files.push((path.with_extension("md"), markdown::figures(&captions)));
        files.push((path.with_extension("tex"), latex::figures(&captions)));
    }
    outputs.save_all(files)
}
