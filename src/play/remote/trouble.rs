//! Separates failures of plylab or the system, which stop a run, from a bot's, which cost it a game.

use std::io;

use plylab_common::text::Diagnostic;

use crate::confine::CannotConfine;

/// The system's codes for a lack of files, memory, threads or buffers.
#[cfg(unix)]
const SHORTAGES: [i32; 5] = {
    use nix::libc::{EAGAIN, EMFILE, ENFILE, ENOBUFS, ENOMEM};
    [EMFILE, ENFILE, ENOMEM, EAGAIN, ENOBUFS]
};
#[cfg(windows)]
const SHORTAGES: [i32; 7] = [4, 8, 14, 1450, 1455, 10024, 10055];

/// The failure of one of plylab's helper processes.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct HelperFailed(pub String);

pub fn is_own_trouble(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let code = cause.downcast_ref().and_then(io::Error::raw_os_error);
        cause.downcast_ref::<Diagnostic>().is_some_and(|fault| fault.is_own_trouble)
            || cause.is::<HelperFailed>()
            || cause.is::<CannotConfine>()
            || code.is_some_and(|code| SHORTAGES.contains(&code))
    })
}
