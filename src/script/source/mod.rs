//! The files that make up a script, and where they came from.
//!
//! Rhai's positions name no file, so the files' lines are numbered as if they followed one another.

mod companions;
mod lost_letters;
mod offsets;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use offsets::word_length;
use plylab_common::limits;
use plylab_common::text::{self, Decoded, Diagnostic, LostLetters, TextFile, grouped, shown};
use plylab_java::Port;
use rhai::Position;

pub use companions::ImportError;
pub use offsets::Offsets;

use super::weights::WeightsFile;

#[derive(Clone, Debug)]
pub struct Source {
    /// The main file, and then those that it imports.
    files: Vec<File>,
    /// Where the main file is, if the text came from one.
    folder: Option<PathBuf>,
    /// The imports and weights that could not be read.
    missing: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
struct File {
    /// Its path from the main file's folder, with `/` between the parts.
    name: String,
    contents: TextFile,
    /// Only for a file that is not UTF-8.
    undecoded: Option<Undecoded>,
    /// What Rhai reads in place of a Java file, once it has been translated.
    port: Option<Arc<Port>>,
    lines: usize,
    /// Read only if the script declares a table that it could fill.
    weights: Option<Arc<WeightsFile>>,
}

impl File {
    fn new(name: &str, label: &str, text: &str) -> Self {
        let contents = TextFile { label: label.into(), text: text.replace("\r\n", "\n").into() };
        let lines = 1 + text.matches('\n').count();
        Self { name: name.into(), contents, undecoded: None, port: None, lines, weights: None }
    }

    fn read(name: &str, path: &Path) -> anyhow::Result<Self> {
        let bytes = text::read_bytes(path, limits::SCRIPT_BYTES)?;
        let Decoded { text, lost_letters } = text::decode(path, &bytes)?;
        let undecoded =
            lost_letters.map(|lost_letters| Undecoded { lost_letters, bytes: Some(bytes.into()) });
        Ok(Self { undecoded, ..Self::new(name, &shown(path).to_string_lossy(), &text) })
    }

    fn rhai(&self) -> &str {
        self.port.as_ref().map_or(&self.contents.text, |port| &port.rhai)
    }

    /// The bytes of the file that a position in its Rhai stands for.
    fn span(&self, at: Position) -> Option<Range<usize>> {
        let start = Offsets::new(self.rhai()).of(at)?;
        match &self.port {
            Some(port) => port.origin(start).map(|span| first_line(span, &self.contents)),
            None => Some(start..start + word_length(&self.rhai()[start..])),
        }
    }
}

/// Whether a file is Java, by its name. Some course sites, and Notepad, add `.txt`.
pub fn is_java(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.strip_suffix(".txt").unwrap_or(&name).ends_with(".java")
}

/// The part of `span` on its first line. Underlining a whole method would hide where it starts.
pub(super) fn first_line(span: Range<usize>, file: &TextFile) -> Range<usize> {
    span.start..span.start + file.text[span].lines().next().map_or(0, str::len)
}

/// A file as it was saved, kept because its text lacks some of its letters.
#[derive(Clone, Debug)]
struct Undecoded {
    lost_letters: LostLetters,
    /// None once the text has been edited.
    bytes: Option<Arc<[u8]>>,
}

/// A place in a [`Source`]'s files.
pub type FileId = usize;

#[derive(Debug, thiserror::Error)]
#[error("a script may have at most {} {what}", grouped(*limit))]
pub struct TooLarge {
    what: &'static str,
    limit: u64,
}

impl Source {
    pub(crate) const MAIN: FileId = 0;

    /// `label` is what names the script on a command line: a path, or a shipped name.
    pub fn new(label: &str, text: &str) -> Self {
        let name = Path::new(label).file_name().unwrap_or_default().to_string_lossy();
        Self { files: vec![File::new(&name, label, text)], folder: None, missing: Vec::new() }
    }

    /// Reads the main file. Its companions are read when the script is loaded.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let main = File::read(&name, path).map_err(|error| Diagnostic::error(error.to_string()))?;
        Ok(Self { files: vec![main], ..Self::at(path, "") })
    }

    /// `text` as if it were the file at `path`, so that it may import those around it.
    pub fn at(path: &Path, text: &str) -> Self {
        Self {
            folder: path.parent().map(Path::to_owned),
            ..Self::new(&shown(path).to_string_lossy(), text)
        }
    }

    /// The same script with another text for its main file. No companion is read again.
    pub fn with_text(&self, text: &str) -> Self {
        let mut edited = self.clone();
        let File { name, weights, undecoded, .. } = &self.files[Self::MAIN];
        let undecoded = undecoded
            .clone()
            .map(|file| Undecoded { bytes: file.bytes.filter(|_| text == self.text()), ..file });
        edited.files[Self::MAIN] =
            File { weights: weights.clone(), undecoded, ..File::new(name, self.label(), text) };
        edited
    }

    pub fn file(&self) -> &TextFile {
        &self.files[Self::MAIN].contents
    }

    pub fn label(&self) -> &str {
        &self.file().label
    }

    /// What names it in a command. A file in an archive has no path, so its author gives its name.
    pub(crate) fn argument(&self) -> &str {
        let is_unpacked = self.folder.as_deref().is_some_and(text::is_unpacked);
        if is_unpacked { &self.files[Self::MAIN].name } else { self.label() }
    }

    pub fn text(&self) -> &str {
        &self.file().text
    }

    /// What a copy of the main file holds.
    pub fn bytes(&self) -> &[u8] {
        self.files[Self::MAIN].bytes()
    }

    pub fn is_java(&self) -> bool {
        is_java(Path::new(self.label()))
    }

    /// The same Java, with `port` as its translation.
    pub(crate) fn with_port(&self, port: Port) -> Self {
        let mut translated = self.clone();
        let main = &mut translated.files[Self::MAIN];
        main.lines = 1 + port.rhai.matches('\n').count();
        main.port = Some(Arc::new(port));
        translated
    }

    pub(crate) fn port(&self) -> Option<&Port> {
        self.files[Self::MAIN].port.as_deref()
    }

    /// Whether a position is in what the author wrote, and not in a helper of a translation's.
    pub(crate) fn is_authors(&self, at: Position) -> bool {
        at.line().is_some_and(|line| self.port().is_none_or(|port| line <= port.own_lines))
    }

    pub(crate) fn check_size(&self) -> Result<(), TooLarge> {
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
    pub(crate) fn text_of(&self, file: FileId) -> &str {
        self.files[file].rhai()
    }

    /// An imported file's name without its ending.
    pub(crate) fn module_name(&self, file: FileId) -> Option<&str> {
        self.files[file].name.strip_suffix(".rhai").filter(|_| file != Self::MAIN)
    }

    pub(crate) fn lines_before(&self, file: FileId) -> usize {
        self.files[..file].iter().map(|file| file.lines).sum()
    }

    /// The file that a position is in, and its bytes there. With no position, the main file.
    pub(crate) fn locate(&self, at: Position) -> (&TextFile, Option<Range<usize>>) {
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
