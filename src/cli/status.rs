//! The exit status.

/// How a command ended. One that returns an error ends as `BadInput`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// Done, but a script or an input game failed.
    Faulty = 1,
    BadInput = 2,
    Interrupted = 130,
}

impl Status {
    pub fn of(has_faults: bool) -> Self {
        if has_faults { Self::Faulty } else { Self::Done }
    }
}
