//! The temporary folder that archives are unpacked into.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{fmt, fs};

use anyhow::Result;
use plylab_common::text::UNPACKED_FOLDER;
use tempfile::TempDir;

use super::archive::{Allowance, Archive, cannot_unpack};
use super::files::file_name;
use crate::Host;
use crate::remote::{HelperFailed, ScratchFolder};

/// Its folder is made when it is first needed, and removed when this is dropped.
#[derive(Default)]
pub struct Unpacker {
    folder: Mutex<Option<Folder>>,
    places: AtomicUsize,
}

enum Folder {
    /// It goes even if this process is killed.
    Supervised(ScratchFolder),
    /// For a program that embeds plylab, and has no supervisor.
    Plain(TempDir),
}

impl Folder {
    fn new(host: &Host) -> Result<Self> {
        Ok(match &host.supervisor {
            Some(_) => Self::Supervised(ScratchFolder::new(host.supervisor()?)?),
            None => Self::Plain(TempDir::with_prefix("plylab-")?),
        })
    }

    fn path(&self) -> &Path {
        match self {
            Self::Supervised(folder) => folder.path(),
            Self::Plain(folder) => folder.path(),
        }
    }
}

impl Unpacker {
    /// The folder that holds everything, if anything has been unpacked.
    pub fn root(&self) -> Option<PathBuf> {
        let folder = self.folder.lock().unwrap_or_else(PoisonError::into_inner);
        folder.as_ref().map(|folder| folder.path().into())
    }

    /// Makes an empty folder, apart from all the others, that is shown as the relative path `shown`.
    pub(super) fn new_place(&self, shown: &Path, host: &Host) -> Result<PathBuf> {
        let mut folder = self.folder.lock().unwrap_or_else(PoisonError::into_inner);
        let failed = |why| HelperFailed(format!("cannot make a temporary folder: {why:#}"));
        let folder = match &mut *folder {
            Some(folder) => folder,
            none => none.insert(Folder::new(host).map_err(failed)?),
        };
        let number = self.places.fetch_add(1, Ordering::Relaxed).to_string();
        let place = folder.path().join(number).join(UNPACKED_FOLDER).join(shown);
        fs::create_dir_all(&place).map_err(|error| cannot_unpack(error, "the submission"))?;
        Ok(place)
    }
}

impl fmt::Debug for Unpacker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Unpacker").field(&self.root()).finish()
    }
}

/// An archive's files, which are removed when this is dropped.
#[derive(Debug)]
pub struct Unpacked {
    path: PathBuf,
    _unpacker: Unpacker,
}

impl Unpacked {
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Unpacks one zip, within the limits of a student's submission.
pub fn unpack(archive: &Path, host: &Host) -> Result<Unpacked> {
    let (name, unpacker) = (file_name(archive), Unpacker::default());
    let archive = Archive::open(archive, &name)?;
    let path = unpacker.new_place(name.as_ref(), host)?;
    archive.unpack(&path, &mut Allowance::for_submission())?;
    Ok(Unpacked { path, _unpacker: unpacker })
}
