//! A script's text, and where it came from.

use std::path::Path;

use crate::limits;
use crate::text::{self, Diagnostic, TextFile};

#[derive(Clone, Debug)]
pub struct Source(TextFile);

impl Source {
    /// `label` is what names the script on a command line: a path, or a shipped name.
    pub fn new(label: &str, text: &str) -> Self {
        Self(TextFile { label: label.into(), text: text.replace("\r\n", "\n").into() })
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let is_java = |ending| path.extension().is_some_and(|e| e.eq_ignore_ascii_case(ending));
        if ["java", "class", "jar"].into_iter().any(is_java) {
            return Err(Diagnostic::error(format!(
                "{} is a Java file, and heuristics are Rhai scripts; \
                 docs/porting-java.md shows how to port an EvaluatePosition class",
                path.display()
            )));
        }
        match text::read(path, limits::SCRIPT_BYTES) {
            Ok(text) => Ok(Self::new(&path.to_string_lossy(), &text)),
            Err(error) => Err(Diagnostic::error(error.to_string())),
        }
    }

    pub fn file(&self) -> &TextFile {
        &self.0
    }

    pub fn label(&self) -> &str {
        &self.0.label
    }

    pub fn text(&self) -> &str {
        &self.0.text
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

    pub fn of(&self, position: rhai::Position) -> Option<usize> {
        let line = self.lines.get(position.line()? - 1)?;
        let column = position.position().unwrap_or(1) - 1;
        line.get(column).or(line.last()).map(|&offset| offset as usize)
    }
}
