//! The type of a job's request, for the page.

use std::path::PathBuf;

use clap::{Arg, ArgAction, CommandFactory};
use plylab_lab::jobs::Request;
use ts_rs::{Config, TS};

/// A job's request as the page sends it. That is read through the job's flags, so they declare it.
pub struct JobRequest;

impl TS for JobRequest {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(_: &Config) -> String {
        "JobRequest".into()
    }

    fn inline(_: &Config) -> String {
        let root = Request::command();
        let job = |job: &clap::Command| {
            let keys: String = job.get_arguments().map(key).collect();
            format!("\n  | {{ job: \"{}\",{keys} }}", job.get_name())
        };
        root.get_subcommands().map(job).collect()
    }

    fn decl(config: &Config) -> String {
        format!("type JobRequest ={};", Self::inline(config))
    }

    fn output_path() -> Option<PathBuf> {
        Some(PathBuf::new())
    }
}

fn key(arg: &Arg) -> String {
    let value = match arg.get_action() {
        ArgAction::SetTrue => "boolean",
        ArgAction::Append => "string[]",
        _ => "string | number",
    };
    match arg.is_required_set() {
        true => format!(" {}: {value},", arg.get_id()),
        false => format!(" {}?: {value} | null,", arg.get_id()),
    }
}
