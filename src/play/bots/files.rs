//! A bot's own files, read once, so that the record and every game have the same ones.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use plylab_common::limits;
use plylab_common::text::{self, Diagnostic, Digest, TextFile, grouped, shown};

use crate::remote::HelperFailed;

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
    /// The folder as messages name it; that of an archive is gone by the time that they are written.
    shown: PathBuf,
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
        let shown = shown(folder).into();
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let (files, settings) = (BTreeMap::new(), Vec::new());
        Self { folder: folder.into(), shown, links, files, bytes: 0, seen: 0, settings }
    }

    /// All of a folder, or one file alone.
    pub(super) fn at(path: &Path, links: Links) -> Result<Self> {
        ensure!(path.exists(), "there is no file or folder {}", shown(path).display());
        if path.is_dir() {
            let mut own = Self::new(path, links);
            return own.add_folder("").map(|()| own);
        }
        let mut own = Self::new(path.parent().unwrap_or(path), links);
        own.add_main_file(path)?;
        Ok(own)
    }

    /// The copy of a bot that a results folder holds. The folder may come from anyone.
    pub fn stored_in(folder: &Path) -> Result<Self> {
        ensure!(!folder.is_symlink(), "{} is a link", folder.display());
        Self::at(folder, Links::WithinFolder)
    }

    /// Adds a file that must be there, and returns its name.
    pub(super) fn add_main_file(&mut self, path: &Path) -> Result<String> {
        let below = path.strip_prefix(&self.folder).unwrap_or(path);
        let parts: Vec<_> = below.iter().map(|part| part.to_string_lossy()).collect();
        let name = parts.join("/");
        ensure!(
            self.links == Links::Followed || !path.is_symlink(),
            "{} is a link; an entry of a class may use only its own files",
            shown(path).display()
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
            let (folder, most) = (self.shown.display(), limits::BOT_FILES);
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

    fn insert(&mut self, name: &str, bytes: Vec<u8>) -> Result<()> {
        self.bytes += bytes.len() as u64;
        ensure!(
            self.bytes <= limits::BOT_BYTES,
            "the bot's files in {} pass the limit of {} bytes",
            self.shown.display(),
            grouped(limits::BOT_BYTES)
        );
        self.files.insert(name.into(), bytes.into());
        Ok(())
    }

    /// Those of the files that pass a test of their names.
    pub(super) fn only(&self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let mut some = self.clone();
        some.files.retain(|name, _| is_wanted(name));
        some
    }

    /// Makes something else a part of the digest.
    pub(super) fn depends_on(&mut self, setting: String) {
        self.settings.push(setting);
    }

    /// Where the files were read from.
    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where each file was read from.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.keys().map(|name| self.folder.join(name))
    }

    /// Each file's path from the bot's folder, and its contents.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, bytes)| (&**name, &**bytes))
    }

    /// The same, as they would lie in a folder of this name.
    pub fn below(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        self.files().map(|(name, bytes)| (format!("{folder}/{name}"), bytes.into())).collect()
    }

    /// The text of one of the files. It is empty if the file is not text.
    pub(super) fn text(&self, name: &str) -> String {
        let decoded =
            self.files.get(name).and_then(|bytes| text::decode(name.as_ref(), bytes).ok());
        decoded.unwrap_or_default().text
    }

    /// The same, unless it would lose any letter.
    pub(super) fn exact_text(&self, name: &str) -> Option<String> {
        let decoded = text::decode(name.as_ref(), self.bytes(name)?).ok()?;
        decoded.lost_letters.is_none().then_some(decoded.text)
    }

    pub(super) fn bytes(&self, name: &str) -> Option<&[u8]> {
        self.files.get(name).map(|bytes| &**bytes)
    }

    /// One of the files, as messages name it.
    pub(super) fn label(&self, name: &str) -> String {
        self.shown.join(name).display().to_string()
    }

    /// An error about a whole line, counting from 1.
    pub(super) fn error_at(&self, name: &str, line: usize, message: String) -> Diagnostic {
        let (text, mut error) = (self.text(name), Diagnostic::error(message));
        let mut lines = text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
        let code = lines.next().unwrap_or_default().trim_end();
        error.span = Some(start + code.len() - code.trim_start().len()..start + code.len());
        error.file = Some(TextFile { label: self.label(name).into(), text: text.into() });
        error
    }

    /// A runner's account of a failure, `FILE line N: CAUSE`, with that line of the bot's code.
    /// Java gives the file without its folder.
    pub fn locate(&self, detail: &str) -> Option<Diagnostic> {
        let (place, cause) = detail.split_once(": ")?;
        let (file, line) = place.rsplit_once(" line ")?;
        let mut names = self.files.keys().filter(|name| Path::new(name).ends_with(file));
        let name = self.files.get_key_value(file).map(|(name, _)| name).or_else(|| {
            let first = names.next()?;
            names.all(|other| self.files[other] == self.files[first]).then_some(first)
        })?;
        Some(self.error_at(name, line.parse().ok()?, cause.into()))
    }

    /// The same for two bots only if their files, and all else that they run, are the same.
    pub fn digest(&self) -> String {
        let files =
            self.files().map(|(name, bytes)| format!("{name:?} {}", Digest::of(bytes).hex()));
        Digest::of(&files.chain(self.settings.clone()).collect::<Vec<_>>().join("\n")).hex()
    }
}

/// Writes a file in the scratch folder. A full disk is no fault of the bot's.
pub fn write_copy(path: &Path, bytes: &[u8]) -> Result<(), HelperFailed> {
    let made = path.parent().map_or(Ok(()), fs_err::create_dir_all);
    made.and_then(|()| fs_err::write(path, bytes)).map_err(|why| HelperFailed(why.to_string()))
}

/// In any letter case.
pub fn has_ending(path: impl AsRef<Path>, ending: &str) -> bool {
    path.as_ref().extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}
