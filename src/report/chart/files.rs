//! A chart's files in a results folder.

use std::path::Path;

use anyhow::Result;
use plylab_experiment::Outputs;
use plylab_experiment::record::CHARTS_FOLDER;

use super::layout::Chart;

pub fn save_chart(outputs: Outputs<'_>, name: &str, chart: &Chart) -> Result<()> {
    let file = |kind| Path::new(CHARTS_FOLDER).join(name).with_added_extension(kind);
    outputs.save(file("svg"), chart.wide.svg()?.as_bytes())?;
    outputs.save(file("png"), &chart.wide.png()?)
}
