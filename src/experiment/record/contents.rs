//! Whether a results folder holds games or measurements.

use super::cost::CostRecord;
use super::job::JobRecord;

/// What a results folder holds beside its settings and its scripts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contents<'a> {
    /// They are in `games.csv`.
    Games,
    /// What `cost` has measured so far. Its players only search some positions.
    Measurements(&'a CostRecord),
}

impl<'a> Contents<'a> {
    /// What a job fills its folder with. A plain match has no [`JobRecord`].
    pub(crate) fn of(job: Option<&'a JobRecord>) -> Self {
        match job {
            Some(JobRecord::Cost(measurements)) => Self::Measurements(measurements),
            _ => Self::Games,
        }
    }

    /// Whether the two are of one kind, and any measurements are of the same searches.
    pub(super) fn asks_alike(self, other: Contents<'_>) -> bool {
        match (self, other) {
            (Self::Games, Contents::Games) => true,
            (Self::Measurements(ours), Contents::Measurements(its)) => ours.asks_alike(its),
            _ => false,
        }
    }
}
