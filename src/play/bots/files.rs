//! A bot's own files, read once, so that the record and every game have the same ones.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use plylab_common::limits;
use plylab_common::text::{self, Digest, grouped};

/// Folders that tools make.
const GENERATED_FOLDERS: [&str; 3] = ["__pycache__", "__MACOSX", "node_modules"];
/// A folder that holds one of these is a Python environment, or a results folder.
const MARKERS: [&str; 2] = ["pyvenv.cfg", ".plylab-digests"];
/// What is handed in beside a program, and is no part of it.
const DOCUMENTS: [&str; 11] =
    ["pdf", "doc", "docx", "odt", "rtf", "pages", "ppt", "pptx", "mp4", "mov", "zip"];

/// Whether a link to a file outside the bot's folder counts as one of its files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    Followed,
    /// For a stranger's bot, which plylab must not hand what it could not read itself.
    WithinFolder,
}

#[derive(Clone, Debug)]
pub struct OwnFiles {
    folder: PathBuf,
    links: Links,
    /// By their paths from the folder, with `/` between the parts.
    files: BTreeMap<String, Arc<[u8]>>,
    bytes: u64,
    /// The files and folders that have been looked at.
    seen: usize,
    /// What else decides how the bot plays, such as which of its classes does.
    settings: Vec<String>,
}

impl OwnFiles {
    /// No files yet.
    pub(super) fn new(folder: &Path, links: Links) -> Self {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let (files, settings) = (BTreeMap::new(), Vec::new());
        Self { folder: folder.into(), links, files, bytes: 0, seen: 0, settings }
    }

    /// All of a folder, or one file alone.
    pub(super) fn at(path: &Path, links: Links) -> Result<Self> {
        ensure!(path.exists(), "there is no file or folder {}", path.display());
        if path.is_dir() {
            let mut own = Self::new(path, links);
            return own.add_folder("").map(|()| own);
        }
        let mut own = Self::new(path.parent().unwrap_or(path), links);
        own.add_main_file(path)?;
        Ok(own)
    }

    /// Adds a file that must be there, and returns its name.
    pub(super) fn add_main_file(&mut self, path: &Path) -> Result<String> {
        let below = path.strip_prefix(&self.folder).unwrap_or(path);
        let parts: Vec<_> = below.iter().map(|part| part.to_string_lossy()).collect();
        let name = parts.join("/");
        ensure!(
            self.links == Links::Followed || !path.is_symlink(),
            "{} is a link; an entry of a class may use only its own files",
            path.display()
        );
        self.insert(&name, text::read_bytes(path, limits::BOT_BYTES)?)?;
        Ok(name)
    }

    /// Adds the file or the folder of this name, if there is one and it is new.
    pub(super) fn add(&mut self, name: &str) -> Result<()> {
        let path = self.folder.join(name);
        if self.files.contains_key(name) || !self.may_read(&path) {
            return Ok(());
        }
        if path.is_file() && !DOCUMENTS.iter().any(|ending| has_ending(&path, ending)) {
            return self.insert(name, text::read_bytes(&path, limits::BOT_BYTES)?);
        }
        let is_generated = GENERATED_FOLDERS.iter().any(|folder| path.ends_with(folder))
            || MARKERS.iter().any(|marker| path.join(marker).exists());
        // Links to folders can loop.
        if path.is_dir() && !path.is_symlink() && !is_generated {
            self.add_folder(&format!("{name}/"))?;
        }
        Ok(())
    }

    /// `prefix` is the folder's name and a slash, or empty for the whole.
    pub(super) fn add_folder(&mut self, prefix: &str) -> Result<()> {
        for entry in fs_err::read_dir(self.folder.join(prefix))? {
            self.seen += 1;
            let (folder, most) = (self.folder.display(), limits::BOT_FILES);
            ensure!(self.seen <= most, "{folder} holds over {} files", grouped(most as u64));
            match entry?.file_name().into_string() {
                Ok(name) if !name.starts_with('.') => self.add(&format!("{prefix}{name}"))?,
                _ => {}
            }
        }
        Ok(())
    }

    fn may_read(&self, path: &Path) -> bool {
        let is_within =
            || Some(path.canonicalize().ok()?.starts_with(self.folder.canonicalize().ok()?));
        self.links == Links::Followed || is_within() == Some(true)
    }

    pub(super) fn insert(&mut self, name: &str, bytes: Vec<u8>) -> Result<()> {
        self.bytes += bytes.len() as u64;
        ensure!(
            self.bytes <= limits::BOT_BYTES,
            "the bot's files in {} pass the limit of {} bytes",
            self.folder.display(),
            grouped(limits::BOT_BYTES)
        );
        self.files.insert(name.into(), bytes.into());
        Ok(())
    }

    /// Where the files were read from.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Each file's path from the bot's folder, and its contents.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, bytes)| (&**name, &**bytes))
    }

    /// The text of one of the files. It is empty if the file is not text.
    pub(super) fn text(&self, name: &str) -> String {
        let decoded =
            self.files.get(name).and_then(|bytes| text::decode(name.as_ref(), bytes).ok());
        decoded.unwrap_or_default().text
    }

    /// The same for two bots only if their files, and all else that they run, are the same.
    pub fn digest(&self) -> String {
        let files =
            self.files().map(|(name, bytes)| format!("{name:?} {}", Digest::of(bytes).hex()));
        Digest::of(&files.chain(self.settings.clone()).collect::<Vec<_>>().join("\n")).hex()
    }
}

/// In any letter case.
pub fn has_ending(path: impl AsRef<Path>, ending: &str) -> bool {
    path.as_ref().extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}
