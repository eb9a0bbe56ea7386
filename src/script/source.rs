//! The files that make up a script, and where they came from.
//!
//! Rhai's positions name no file, so the files' lines are numbered as if they followed one another.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rhai::Position;

use super::java;
use crate::java::Port;
use crate::limits;
use crate::text::{self, Diagnostic, Digest, TextFile, grouped};

#[derive(Clone, Debug)]
pub struct Source {
    /// The main file, and then those that it imports.
    files: Vec<File>,
    /// Where the main file is, if the text came from one.
    folder: Option<PathBuf>,
    /// The imports that could not be read.
    missing: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
struct File {
    /// Its path from the main file's folder, with `/` between the parts.
    name: String,
    contents: TextFile,
    /// What Rhai reads in place of a Java file, once it has been translated.
    port: Option<Arc<Port>>,
    lines: usize,
}

impl File {
    fn new(name: &str, label: &str, text: &str) -> Self {
        let contents = TextFile { label: label.into(), text: text.replace("\r\n", "\n").into() };
        Self { name: name.into(), contents, port: None, lines: 1 + text.matches('\n').count() }
    }

    fn rhai(&self) -> &str {
        self.port.as_ref().map_or(&self.contents.text, |port| &port.rhai)
    }

    /// The bytes of the file that a position in its Rhai stands for.
    fn span(&self, at: Position) -> Option<Range<usize>> {
        let start = Offsets::new(self.rhai()).of(at)?;
        match &self.port {
            Some(port) => port.origin(start).map(|span| java::first_line(span, &self.contents)),
            None => Some(start..start + word_length(&self.rhai()[start..])),
        }
    }
}

/// A place in a [`Source`]'s files.
pub type FileId = usize;

/// A file that a script needs besides its main one.
#[derive(Clone, Copy, Debug)]
pub struct Companion<'a> {
    /// Its path from the main file's folder, with `/` between the parts.
    pub name: &'a str,
    pub bytes: &'a [u8],
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("this script is not a file, so it has no folder to import from")]
    NoFolder,
    #[error("write a relative path with `/` between its parts, and no `\\` or `:`")]
    NotPortable,
    #[error("a script may only import from its own folder, or below it")]
    Outside,
    #[error("a link leads out of the script's folder; copy the file into it")]
    LinkLeadsOut,
    #[error("{} is not an ordinary file", .0.display())]
    Special(PathBuf),
    #[error("{0:#}")]
    Unreadable(#[from] anyhow::Error),
}

#[derive(Debug, thiserror::Error)]
#[error("a script may have at most {} {what}", grouped(*limit))]
pub struct TooLarge {
    what: &'static str,
    limit: u64,
}

impl Source {
    pub(super) const MAIN: FileId = 0;

    /// `label` is what names the script on a command line: a path, or a shipped name.
    pub fn new(label: &str, text: &str) -> Self {
        let name = Path::new(label).file_name().unwrap_or_default().to_string_lossy();
        Self { files: vec![File::new(&name, label, text)], folder: None, missing: Vec::new() }
    }

    /// Reads the main file. Its imports are read when the script is loaded.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let text = text::read(path, limits::SCRIPT_BYTES);
        let text = text.map_err(|error| Diagnostic::error(error.to_string()))?;
        Ok(Self::at(path, &text))
    }

    /// `text` as if it were the file at `path`, so that it may import those around it.
    pub fn at(path: &Path, text: &str) -> Self {
        Self {
            folder: path.parent().map(Path::to_owned),
            ..Self::new(&path.to_string_lossy(), text)
        }
    }

    /// The same script with another text for its main file. No import is read again.
    pub fn with_text(&self, text: &str) -> Self {
        let mut edited = self.clone();
        edited.files[Self::MAIN] = File::new(&self.files[Self::MAIN].name, self.label(), text);
        edited
    }

    pub fn file(&self) -> &TextFile {
        &self.files[Self::MAIN].contents
    }

    pub fn label(&self) -> &str {
        &self.file().label
    }

    pub fn text(&self) -> &str {
        &self.file().text
    }

    pub fn is_java(&self) -> bool {
        java::is_java(Path::new(self.label()))
    }

    /// Translates the main file, if it is Java.
    pub(super) fn translate(&mut self) -> Result<(), Diagnostic> {
        if self.is_java() {
            let (port, main) = (java::translate(self)?, &mut self.files[Self::MAIN]);
            main.lines = 1 + port.rhai.matches('\n').count();
            main.port = Some(Arc::new(port));
        }
        Ok(())
    }

    pub(super) fn port(&self) -> Option<&Port> {
        self.files[Self::MAIN].port.as_deref()
    }

    /// Whether a position is in what the author wrote, and not in a helper of a translation's.
    pub(super) fn is_authors(&self, at: Position) -> bool {
        at.line().is_some_and(|line| self.port().is_none_or(|port| line <= port.own_lines))
    }

    /// What must be copied with the main file for the copy to mean the same.
    pub fn companions(&self) -> impl Iterator<Item = Companion<'_>> {
        let imports = self.files[1..].iter();
        imports.map(|file| Companion { name: &file.name, bytes: file.contents.text.as_bytes() })
    }

    /// The SHA-256 of each companion, by its name.
    pub fn companion_digests(&self) -> BTreeMap<String, String> {
        self.companions().map(|file| (file.name.into(), Digest::of(file.bytes).hex())).collect()
    }

    /// Where the companions were read from, or looked for in vain.
    pub fn companion_paths(&self) -> Vec<PathBuf> {
        let found =
            self.companions().filter_map(|file| Some(self.folder.as_ref()?.join(file.name)));
        found.chain(self.missing.iter().cloned()).collect()
    }

    /// The file that `import "path"` means in the file `from`, which is read if it is new.
    pub(super) fn import(&mut self, from: FileId, path: &str) -> Result<FileId, ImportError> {
        let folder = self.folder.as_ref().ok_or(ImportError::NoFolder)?;
        let name = resolve(&self.files[from].name, path)?;
        if let Some(known) = self.files.iter().position(|file| file.name == name) {
            return Ok(known);
        }
        let path = folder.join(&name);
        let text = read_within(folder, &path).inspect_err(|_| self.missing.push(path.clone()))?;
        self.files.push(File::new(&name, &path.to_string_lossy(), &text));
        Ok(self.files.len() - 1)
    }

    pub(super) fn check_size(&self) -> Result<(), TooLarge> {
        let texts = || self.files.iter().map(|file| &file.contents.text);
        let last = self.files.len() - 1;
        let lines = self.lines_before(last) + self.text_of(last).lines().count();
        let sizes = [
            ("bytes", self.text().len(), limits::SCRIPT_BYTES),
            (
                "bytes in all its files",
                texts().map(|text| text.len()).sum(),
                limits::SCRIPT_TOTAL_BYTES,
            ),
            ("lines", lines, limits::SCRIPT_LINES as u64),
            ("files", self.files.len(), limits::SCRIPT_FILES as u64),
        ];
        let over = sizes.into_iter().find(|&(_, size, limit)| size as u64 > limit);
        over.map_or(Ok(()), |(what, _, limit)| Err(TooLarge { what, limit }))
    }

    /// What Rhai reads.
    pub(super) fn text_of(&self, file: FileId) -> &str {
        self.files[file].rhai()
    }

    /// An imported file's name without its ending.
    pub(super) fn module_name(&self, file: FileId) -> Option<&str> {
        self.files[file].name.strip_suffix(".rhai").filter(|_| file != Self::MAIN)
    }

    pub(super) fn lines_before(&self, file: FileId) -> usize {
        self.files[..file].iter().map(|file| file.lines).sum()
    }

    /// The file that a position is in, and its bytes there. With no position, the main file.
    pub(super) fn locate(&self, at: Position) -> (&TextFile, Option<Range<usize>>) {
        let Some(mut line) = at.line() else { return (self.file(), None) };
        for file in &self.files {
            if line <= file.lines {
                let at = Position::new(line as u16, at.position().unwrap_or(1) as u16);
                return (&file.contents, file.span(at));
            }
            line -= file.lines;
        }
        (self.file(), None)
    }
}

/// The name of the file that `path` means in the file named `from`.
fn resolve(from: &str, path: &str) -> Result<String, ImportError> {
    if path.is_empty() || path.contains(['\\', ':']) || path.contains(char::is_control) {
        return Err(ImportError::NotPortable);
    } else if path.starts_with('/') {
        return Err(ImportError::Outside);
    }
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match part {
            ".." => drop(parts.pop().ok_or(ImportError::Outside)?),
            _ => parts.push(part),
        }
    }
    let name = parts.join("/");
    Ok(format!("{}.rhai", name.strip_suffix(".rhai").unwrap_or(&name)))
}

fn read_within(folder: &Path, path: &Path) -> Result<String, ImportError> {
    // The nearest part that exists is tested, so that a link tells nothing of what is outside.
    let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    let inside = path.ancestors().find_map(real).zip(real(folder));
    if !inside.is_some_and(|(path, folder)| path.starts_with(folder)) {
        return Err(ImportError::LinkLeadsOut);
    }
    // Reading a pipe would wait for ever.
    if path.exists() && !path.is_file() {
        return Err(ImportError::Special(path.to_owned()));
    }
    Ok(text::read(path, limits::SCRIPT_BYTES)?)
}

/// The bytes of the name or number at the start of `text`, or else of its first character.
fn word_length(text: &str) -> usize {
    match text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()) {
        0 => text.chars().next().filter(|&c| c != '\n').map_or(0, char::len_utf8),
        length => length,
    }
}

/// Turns Rhai's lines and columns into byte offsets.
pub struct Offsets {
    /// For each line, the offset of each character and then of the line's end.
    lines: Vec<Vec<u32>>,
}

impl Offsets {
    pub fn new(text: &str) -> Self {
        let mut start = 0;
        let offsets = |line: &str| {
            let columns = line.char_indices().map(|(at, _)| at).chain([line.len()]);
            let offsets = columns.map(|at| (start + at) as u32).collect();
            start += line.len() + 1;
            offsets
        };
        Self { lines: text.split('\n').map(offsets).collect() }
    }

    pub fn of(&self, position: Position) -> Option<usize> {
        let line = self.lines.get(position.line()? - 1)?;
        let column = position.position().unwrap_or(1) - 1;
        line.get(column).or(line.last()).map(|&offset| offset as usize)
    }
}
