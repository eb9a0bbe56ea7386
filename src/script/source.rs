//! A script's text, and where it came from.

use std::path::Path;
use std::sync::Arc;

use super::ScriptError;
use crate::{limits, text};

#[derive(Clone, Debug)]
pub struct Source {
    label: Arc<str>,
    text: Arc<str>,
}

impl Source {
    /// `label` is what names the script on a command line: a path, or a shipped name.
    pub fn new(label: &str, text: &str) -> Self {
        Self { label: label.into(), text: text.replace("\r\n", "\n").into() }
    }

    pub fn read(path: &Path) -> Result<Self, ScriptError> {
        let is_java = |ending| path.extension().is_some_and(|e| e.eq_ignore_ascii_case(ending));
        if ["java", "class", "jar"].into_iter().any(is_java) {
            return Err(ScriptError::plain(&format!(
                "{} is a Java file, and heuristics are Rhai scripts; \
                 docs/porting-java.md shows how to port an EvaluatePosition class",
                path.display()
            )));
        }
        match text::read(path, limits::SCRIPT_BYTES) {
            Ok(text) => Ok(Self::new(&path.to_string_lossy(), &text)),
            Err(error) => Err(ScriptError::plain(&error.to_string())),
        }
    }

    pub fn label(&self) -> &str {
        &self.label
    }

    /// The label without its folders, which is the same from wherever a run is started.
    pub fn file_name(&self) -> &str {
        Path::new(self.label()).file_name().and_then(|name| name.to_str()).unwrap_or(self.label())
    }

    pub fn text(&self) -> &str {
        &self.text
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
