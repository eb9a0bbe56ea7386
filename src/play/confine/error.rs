//! The error of a system that cannot confine a program.

#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "a class's programs cannot be confined here, since {0}; \
     to run them with all your own rights, give --trust"
)]
pub struct CannotConfine(pub(super) String);
