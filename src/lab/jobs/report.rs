//! Rebuilding what is derived from a results folder's record.

use std::path::PathBuf;

use anyhow::Result;
use plylab_experiment::record::{Contents, MANIFEST_FILE, NAMES_FILE, Record};
use plylab_learning::analysis::Analysis;
use plylab_play::Host;
use plylab_report::CostReport;
use serde::Serialize;

use super::{Access, Analysed, Job, JobContext, JobOutput, Overview};
use crate::{Measured, Played};

/// Rebuild a results folder's tables, charts, PDN and page from its stored games
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(after_help = "Examples:\n  plylab report results/quickstart\n  \
    plylab report results/class --anonymous public")]
pub struct ReportRequest {
    /// A results folder
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// Write results that are fit to publish into this folder, under aliases; names.csv in DIR is the key
    #[arg(long, value_name = "OUT")]
    pub anonymous: Option<PathBuf>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reported {
    Run(Box<Played>),
    /// The folder holds the analysis of a PDN file, and no run.
    Analysis(Box<Analysed>),
    /// The folder holds what `cost` measured.
    Cost(Box<Measured>),
    /// The run under aliases.
    Anonymous {
        #[serde(flatten)]
        played: Box<Played>,
        /// The file that says who has which.
        key: String,
    },
}

impl Job for ReportRequest {
    type Output = Reported;

    fn access(&self, _: &Host) -> Result<Access> {
        let (reads, writes) = (vec![self.folder.clone()], Vec::from_iter(self.anonymous.clone()));
        Ok(Access { reads, writes, results: self.folder.clone(), ..Access::default() })
    }

    fn run(&self, &mut JobContext { lab, .. }: &mut JobContext<'_>) -> Result<Reported> {
        let folder = &self.folder;
        Ok(if let Some(out) = &self.anonymous {
            let played = Box::new(lab.report_anonymously(folder, out)?);
            Reported::Anonymous { played, key: folder.join(NAMES_FILE).display().to_string() }
        } else if Analysis::is_in(folder) && !folder.join(MANIFEST_FILE).exists() {
            Reported::Analysis(Box::new(lab.report_analysis(folder)?))
        } else {
            let record = Record::open(folder)?;
            match record.manifest.contents() {
                Contents::Games => Reported::Run(Box::new(lab.with_feedback(lab.report(folder)?)?)),
                Contents::Measurements(measurements) => {
                    let report = CostReport::new(&record, measurements);
                    Reported::Cost(Box::new(lab.report_cost(report)?))
                }
            }
        })
    }
}

impl JobOutput for Reported {
    fn overview(&self) -> Overview<'_> {
        match self {
            Self::Run(played) => played.overview(),
            Self::Analysis(analysed) => analysed.overview(),
            Self::Cost(measured) => measured.overview(),
            Self::Anonymous { played, key } => {
                Overview { files: vec![("Key", key.clone())], ..played.overview() }
            }
        }
    }
}
