//! Measuring what searches cost into a results folder, and reporting on one.

use std::path::Path;

use anyhow::Result;
use plylab_experiment::record::Record;
use plylab_experiment::{CostStudy, Outputs};
use plylab_report::{Answer, CostReport};

use super::Lab;

pub struct Measured {
    pub report: CostReport,
    pub answer: Answer,
}

impl Lab<'_> {
    pub(super) fn measure(&self, mut study: CostStudy, out: &Path) -> Result<Measured> {
        let folder = study.measure(out, &self.interrupt, self.listener)?;
        let record = Record { folder: folder.path().into(), manifest: study.manifest() };
        self.report_cost(CostReport::new(&record, study.record()))
    }

    /// Writes the derived files of a folder of measurements.
    pub(super) fn report_cost(&self, report: CostReport) -> Result<Measured> {
        let answer = report.answer();
        let outputs = Outputs { folder: &report.folder, listener: self.listener };
        self.runner()?.install(|| report.write(outputs, &answer))?;
        Ok(Measured { report, answer })
    }
}
