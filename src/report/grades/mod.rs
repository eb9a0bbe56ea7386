//! A graded folder's marks as files: `grades.csv`, and what a course site takes.

pub mod charts;
mod gradescope;
pub mod problems;
mod table;

use anyhow::Result;
use plylab_experiment::Outputs;
use plylab_experiment::grading::{Marks, filled_gradebook};
use plylab_experiment::record::{GRADES_FILE, Record, UPLOAD_FILE};

pub use gradescope::results as gradescope_results;
pub use table::{GradeRow, rows};

pub fn write(outputs: Outputs<'_>, marks: &Marks) -> Result<()> {
    outputs.save(GRADES_FILE, &table::csv(marks)?)?;
    let upload = filled_gradebook(&Record::open(outputs.folder)?, marks)?;
    upload.map_or(Ok(()), |bytes| outputs.save(UPLOAD_FILE, &bytes))
}
