//! The jobs: the commands that work on a results folder.
//!
//! Each is declared once, as a request that implements [`Job`]. Its fields are its flags and its
//! JSON keys, and their comments are its help. The command line, the workbench's call and the
//! `request` in `run.json` all follow from that declaration.
//!
//! To add a job, write a file like `ablate.rs`, and name it in this one. To offer it in the
//! workbench, add its form to `src/web/app/jobs/forms.js`.

mod ablate;
mod access;
mod advise;
mod analyse;
mod context;
mod cost;
mod dispatch;
mod grade;
mod job;
mod r#match;
mod merge;
mod options;
mod output;
mod referee;
mod repeat;
mod report;
mod request;
mod reuse;
mod run;
mod train;
mod tune;

use anyhow::Result;
use plylab_play::Host;
use serde::Serialize;

pub use ablate::AblateRequest;
pub use access::Access;
pub use advise::AdviseRequest;
pub use analyse::{AnalyseRequest, Analysed};
pub use context::{FrontEnd, JobContext};
pub use cost::{CostRequest, CostSearchOptions};
pub use grade::GradeRequest;
pub use job::Job;
pub use r#match::MatchRequest;
pub use merge::MergeRequest;
pub use options::{ExperimentOptions, GameOptions, SearchOptions};
pub use output::{ClosingScore, JobOutput, Overview};
pub use referee::RefereeRequest;
pub use repeat::{RepeatRequest, repeat_command};
pub use report::{ReportRequest, Reported};
pub use request::{Request, sweep_hint};
pub use reuse::ReuseOptions;
pub use run::RunRequest;
pub use train::{TrainRequest, Trained};
pub use tune::{TuneRequest, Tuned};

/// What a job is for, which decides where `plylab --help` lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Compare,
    Improve,
    Compete,
}

/// Declares [`JobRequest`] and [`JobResult`], each with a variant for every job.
macro_rules! jobs {
    ($($name:literal => $variant:ident($request:ty), $purpose:ident;)+) => {
        /// Any job's own part of a [`Request`].
        #[derive(Clone, Debug, clap::Subcommand, Serialize)]
        #[serde(tag = "job")]
        pub enum JobRequest {
            $(#[command(name = $name)] #[serde(rename = $name)] $variant($request),)+
        }

        /// Any job's result. As JSON it is what `--json` prints.
        #[derive(Serialize)]
        #[serde(untagged)]
        pub enum JobResult {
            $($variant(Box<<$request as Job>::Output>),)+
        }

        impl JobRequest {
            /// Every job's name, and what it is for.
            pub const ALL: &[(&str, Purpose)] = &[$(($name, Purpose::$purpose),)+];

            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $name,)+
                }
            }

            pub fn access(&self, host: &Host) -> Result<Access> {
                match self {
                    $(Self::$variant(job) => job.access(host),)+
                }
            }

            fn run(&self, context: &mut JobContext<'_>) -> Result<JobResult> {
                Ok(match self {
                    $(Self::$variant(job) => JobResult::$variant(Box::new(job.run(context)?)),)+
                })
            }
        }

        impl JobOutput for JobResult {
            fn overview(&self) -> Overview<'_> {
                match self {
                    $(Self::$variant(output) => output.overview(),)+
                }
            }
        }
    };
}

jobs! {
    "match" => Match(MatchRequest), Compare;
    "run" => Run(RunRequest), Compare;
    "cost" => Cost(CostRequest), Compare;
    "repeat" => Repeat(RepeatRequest), Compare;
    "report" => Report(ReportRequest), Compare;
    "merge" => Merge(MergeRequest), Compare;
    "analyse" => Analyse(AnalyseRequest), Improve;
    "advise" => Advise(AdviseRequest), Improve;
    "ablate" => Ablate(AblateRequest), Improve;
    "tune" => Tune(TuneRequest), Improve;
    "train" => Train(TrainRequest), Improve;
    "grade" => Grade(GradeRequest), Compete;
    "referee" => Referee(RefereeRequest), Compete;
}
