//! The one error of the public library.

use std::fmt;

/// Why something could not be done. Its text names the cause, as the `plylab` command would.
#[derive(Debug)]
pub struct Error(anyhow::Error);

impl Error {
    // Not `From`, which would make the inner error types a part of the public interface.
    pub(crate) fn new(cause: impl Into<anyhow::Error>) -> Self {
        Self(cause.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

impl std::error::Error for Error {}
