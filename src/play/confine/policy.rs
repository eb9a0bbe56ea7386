//! Which of a job's programs are confined, and what is kept from them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use plylab_common::limits;

use super::error::CannotConfine;
use super::memory::Memory;
use super::readable::Private;
use super::rights::{Rights, Sandbox};
use super::system;
use crate::ClassList;

/// macOS accepts a limit on a process's data, and does not keep to it.
const CAN_LIMIT_MEMORY: bool = cfg!(any(target_os = "linux", windows));

/// Whether this system can do all of it. A program is never confined in part.
pub fn check_system() -> Result<(), CannotConfine> {
    static FOUND: LazyLock<Result<(), String>> = LazyLock::new(system::check);
    FOUND.clone().map_err(CannotConfine)
}

/// The files and folders that a program cannot run without.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// It may read the whole of each.
    pub own: Vec<PathBuf>,
    /// Its Python's or its Java's. It may read these, apart from anything private in them.
    pub runtime: Vec<PathBuf>,
    /// A folder to work and write in, in place of a new scratch folder.
    pub writable: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// Run what this system cannot confine, or cannot hold to its memory.
    pub trust: bool,
    class: ClassList,
    private: Private,
}

impl Policy {
    /// `private` has the job's other files, such as its opponents and its results folder.
    pub fn set_class(&mut self, class: &ClassList, private: &[PathBuf]) {
        self.class = class.clone();
        let private = private.iter().map(PathBuf::as_path).chain(class.inputs());
        self.private = Private::new(class.paths(), private);
    }

    /// Whether the player at this path came from the class.
    pub fn is_stranger(&self, entry: &Path) -> bool {
        self.class.contains(entry)
    }

    /// Whether `path` is or holds what the player at `entry` must not be handed, such as a rival.
    pub fn is_kept_from(&self, entry: &Path, path: &Path) -> bool {
        self.is_stranger(entry) && self.private.has_others_at(path, entry)
    }

    /// The rights of the player at `entry`, whose key `memory` is given.
    pub fn rights(&self, entry: &Path, memory: Option<Memory>, needs: Needs) -> Result<Rights> {
        if !self.is_stranger(entry) {
            return self.users_rights(memory);
        }
        let memory = memory.unwrap_or(Memory::from_megabytes(limits::ENTRY_MEGABYTES));
        match self.confined(memory, needs) {
            Err(_) if self.trust => self.users_rights(Some(memory)),
            rights => Ok(rights?),
        }
    }

    /// The rights of a program that the user has named.
    pub fn users_rights(&self, memory: Option<Memory>) -> Result<Rights> {
        ensure!(
            memory.is_none() || CAN_LIMIT_MEMORY || self.trust,
            "this system cannot hold a program to its `memory`; leave that out, or give --trust"
        );
        Ok(memory.filter(|_| CAN_LIMIT_MEMORY).map_or(Rights::User, Rights::Limited))
    }

    /// The rights of a program that runs or reads what the class has sent.
    pub fn confined(&self, memory: Memory, needs: Needs) -> Result<Rights, CannotConfine> {
        check_system()?;
        let readable = self.private.readable(&needs.own, &needs.runtime);
        Ok(Rights::Confined(Sandbox { memory, readable, scratch: needs.writable }))
    }
}
