//! The one error of the public library.

use std::{fmt, io};

use plylab_lab::Stopped;

/// Why something could not be done. Its text names the cause, as the `plylab` command would.
#[derive(Debug)]
pub struct Error(anyhow::Error);

impl Error {
    // Not `From`, which would make the inner error types a part of the public interface.
    pub(crate) fn new(cause: impl Into<anyhow::Error>) -> Self {
        Self(cause.into())
    }

    /// Whether the work ended because its [`crate::Stop`] was raised.
    pub fn is_stopped(&self) -> bool {
        self.0.is::<Stopped>()
    }

    /// The system's own reason, where there is one, such as that a folder may not be written.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.chain().find_map(|cause| cause.downcast_ref::<io::Error>()).map(io::Error::kind)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

impl std::error::Error for Error {}
