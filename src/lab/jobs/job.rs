//! What every job does.

use anyhow::Result;
use plylab_play::Host;
use serde::Serialize;

use super::{Access, JobContext, JobOutput};

/// What a job is asked to do. Fields are plain values, or lists of them, and mean what their flags do.
pub trait Job: clap::Args + Serialize {
    type Output: JobOutput;

    /// What it would read, write and run. Nothing is played to find out, though a class's
    /// archives are opened.
    fn access(&self, host: &Host) -> Result<Access>;

    fn run(&self, context: &mut JobContext<'_>) -> Result<Self::Output>;
}
