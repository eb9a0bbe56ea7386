//! A graded folder's marks as files: `grades.csv`, and what a course site takes.

mod table;

use anyhow::Result;
use plylab_experiment::Outputs;
use plylab_experiment::grading::Marks;
use plylab_experiment::record::GRADES_FILE;

pub use table::json;

pub fn write(outputs: Outputs<'_>, marks: &Marks) -> Result<()> {
    outputs.save(GRADES_FILE, &table::csv(marks)?)
}
