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

/// What this system lacks, unless it can do all of it. A program is never confined in part.
fn lack() -> Option<String> {
    static FOUND: LazyLock<Result<(), String>> = LazyLock::new(system::check);
    FOUND.clone().err()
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
    /// Run what this system cannot confine, or cannot hold to its memory, and take listed bots for
    /// the user's own.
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

    /// Whether the player at this path came from the class, or may have.
    pub fn is_stranger(&self, entry: &Path) -> bool {
        if self.is_listed(entry) { !self.trust } else { self.class.contains(entry) }
    }

    fn is_listed(&self, entry: &Path) -> bool {
        self.class.listed_bots.contains(entry)
    }

    /// What to tell a user whose own bots may be about to be confined.
    pub fn note(&self) -> Option<&'static str> {
        (!self.class.listed_bots.is_empty() && !self.trust && lack().is_none()).then_some(
            "Bots that are listed together may have come from a pattern, so they are confined, \
             and what they write is not kept. If they are all your own, give --trust.",
        )
    }

    /// What to add to an error of the player at `entry` that a refused right may have caused.
    pub fn advice(&self, entry: &Path) -> Option<&'static str> {
        (self.is_listed(entry) && !self.trust).then_some(
            "bots that are listed together are confined, so if they are all your own, give --trust",
        )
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
            Err(CannotConfine::Class(lack)) if self.is_listed(entry) => {
                Err(CannotConfine::Listed(lack).into())
            }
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
        if let Some(lack) = lack() {
            return Err(CannotConfine::Class(lack));
        }
        let readable = self.private.readable(&needs.own, &needs.runtime);
        Ok(Rights::Confined(Sandbox { memory, readable, scratch: needs.writable }))
    }
}
