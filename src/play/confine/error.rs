//! The error of a system that cannot confine a program.

/// Each has what the system lacks.
#[derive(Clone, Debug, thiserror::Error)]
pub enum CannotConfine {
    #[error(
        "a class's programs cannot be confined here, since {0}; \
         to run them with all your own rights, give --trust"
    )]
    Class(String),
    #[error(
        "bots that are listed together may have come from a pattern, and cannot be confined here, \
         since {0}; to run them with all your own rights, give --trust"
    )]
    Listed(String),
}
