//! Confines the programs that a class has sent, as `docs/confinement.md` describes.
//!
//! A job's [`Policy`] gives each program its [`Rights`]. The program's supervisor then has the
//! kernel enforce them, through `system`.

mod error;
mod memory;
mod policy;
mod readable;
mod rights;

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "linux/mod.rs"]
pub(crate) mod system;
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
#[path = "elsewhere.rs"]
pub(crate) mod system;

pub use error::CannotConfine;
pub use memory::Memory;
pub use policy::{Needs, Policy};
pub(crate) use readable::{contents, library_folders};
pub use rights::{Rights, Sandbox};
pub use system::is_confined;
