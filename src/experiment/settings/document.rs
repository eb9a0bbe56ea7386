//! A TOML file whose every value knows its line.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use plylab_common::text::did_you_mean;
use toml::de::{DeTable, DeValue};

/// Where in an experiment file something was set; by default, nowhere.
#[derive(Clone, Debug, Default)]
pub struct Place(Option<SourceLine>);

/// The context of an error that a line is to blame for.
#[derive(Clone, Debug)]
struct SourceLine {
    file: PathBuf,
    number: usize,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, line {}", self.file.display(), self.number)
    }
}

impl Place {
    pub fn is_in_file(&self) -> bool {
        self.0.is_some()
    }

    /// Says of an error that it lies here.
    pub fn blame<T>(&self, result: Result<T, impl Into<anyhow::Error>>) -> Result<T> {
        result.map_err(|error| self.locate(error.into()))
    }

    pub fn locate(&self, error: anyhow::Error) -> anyhow::Error {
        self.0.iter().cloned().fold(error, anyhow::Error::context)
    }

    /// The line that an error was last blamed on, counting from 1.
    pub fn line_of(error: &anyhow::Error) -> Option<usize> {
        error.downcast_ref::<SourceLine>().map(|line| line.number)
    }

    pub fn refuse<T>(&self, why: impl fmt::Display) -> Result<T> {
        self.blame(Err(anyhow!("{why}")))
    }
}

/// A key with its value.
pub struct TomlItem {
    pub key: String,
    pub place: Place,
    value: ItemValue,
}

enum ItemValue {
    /// A string, number or switch, as the command line would give it.
    Plain(String),
    List(Vec<TomlItem>),
    Table(Vec<TomlItem>),
}

impl TomlItem {
    pub fn text(&self) -> Result<&str> {
        match &self.value {
            ItemValue::Plain(text) => Ok(text),
            ItemValue::List(_) => self.wanted("one value, not a list; lists belong under [sweep]"),
            ItemValue::Table(_) => self.wanted(&format!("one value, as in {} = ...", self.key)),
        }
    }

    /// Reads the value, blaming this line for any error.
    pub fn read<T, E: Into<anyhow::Error>>(
        &self,
        read: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T> {
        self.place.blame(read(self.text()?))
    }

    pub fn list(&self) -> Option<&[TomlItem]> {
        if let ItemValue::List(items) = &self.value { Some(items) } else { None }
    }

    pub fn table(&self) -> Option<&[TomlItem]> {
        if let ItemValue::Table(items) = &self.value { Some(items) } else { None }
    }

    /// A table's values at any depth, by their dotted keys, since `W.man = 90` is a table too.
    pub fn leaves(&self) -> Vec<(String, &Self)> {
        let mut leaves = Vec::new();
        for item in self.table().unwrap_or_default() {
            match item.leaves() {
                inner if inner.is_empty() => leaves.push((item.key.clone(), item)),
                inner => leaves.extend(
                    inner.into_iter().map(|(key, leaf)| (format!("{}.{key}", item.key), leaf)),
                ),
            }
        }
        leaves
    }

    /// The keys under a `[heading]`.
    pub fn section(&self) -> Result<&[TomlItem]> {
        self.table().map_or_else(|| self.wanted(&format!("a table, headed [{}]", self.key)), Ok)
    }

    pub fn wanted<T>(&self, what: &str) -> Result<T> {
        self.place.refuse(format_args!("`{}` must be {what}", self.key))
    }

    /// Refuses the key. `advice` follows if no known key is like it.
    pub fn unknown<T>(&self, within: &str, known: &[&str], advice: &str) -> Result<T> {
        let hint = match did_you_mean(&self.key, known) {
            hint if hint.is_empty() => format!("; {advice}"),
            hint => hint,
        };
        self.place.refuse(format_args!("unknown key `{}`{within}{hint}", self.key))
    }
}

struct Document<'a> {
    path: &'a Path,
    text: &'a str,
    line_starts: Vec<usize>,
}

/// The top-level items, in the file's order.
pub fn parse(path: &Path, text: &str) -> Result<Vec<TomlItem>> {
    let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let document = Document { path, text, line_starts: line_starts.collect() };
    match DeTable::parse(text) {
        Ok(table) => Ok(document.items(table.get_ref())),
        Err(error) => document.explain(&error),
    }
}

impl Document<'_> {
    fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    fn place(&self, offset: usize) -> Place {
        Place(Some(SourceLine { file: self.path.into(), number: self.line_at(offset) }))
    }

    fn items(&self, table: &DeTable<'_>) -> Vec<TomlItem> {
        (table.iter())
            .map(|(key, value)| self.item(key.get_ref(), key.span().start, value.get_ref()))
            .collect()
    }

    fn item(&self, key: &str, offset: usize, value: &DeValue<'_>) -> TomlItem {
        let value = match value {
            DeValue::String(text) => ItemValue::Plain(text.to_string()),
            DeValue::Integer(number) => ItemValue::Plain(
                i128::from_str_radix(number.as_str(), number.radix())
                    .map_or_else(|_| number.to_string(), |number| number.to_string()),
            ),
            DeValue::Float(number) => ItemValue::Plain(number.as_str().into()),
            DeValue::Boolean(switch) => ItemValue::Plain(switch.to_string()),
            DeValue::Datetime(date) => ItemValue::Plain(date.to_string()),
            DeValue::Array(values) => ItemValue::List(
                values.iter().map(|v| self.item(key, v.span().start, v.get_ref())).collect(),
            ),
            DeValue::Table(table) => ItemValue::Table(self.items(table)),
        };
        TomlItem { key: key.into(), place: self.place(offset), value }
    }

    fn explain<T>(&self, error: &toml::de::Error) -> Result<T> {
        let Some(span) = error.span() else {
            bail!("{}: {}", self.path.display(), error.message());
        };
        let line = self.text.lines().nth(self.line_at(span.start) - 1).unwrap_or_default().trim();
        let message = error.message().trim_end();
        self.place(span.start)
            .refuse(format_args!("{message}{}\n    {line:.200}", advice(line, message)))
    }
}

/// The likely cure for a line that is not TOML.
fn advice(line: &str, message: &str) -> String {
    let (key, value) = line.split_once('=').unwrap_or((line, ""));
    let (key, value) = (key.trim(), value.split('#').next().unwrap_or_default().trim());
    if line.contains(['“', '”', '‘', '’']) {
        "; replace the curly quotes with straight ones".into()
    } else if line.contains('\u{a0}') {
        "; replace the no-break spaces, which come from web pages, with plain ones".into()
    } else if line == "[player]" {
        "; head each player with [[player]]".into()
    } else if line == "[opponent]" {
        "; head each opponent with [[opponent]]".into()
    } else if line.starts_with("//") {
        "; a comment starts with #".into()
    } else if value.starts_with('"') && value.contains('\\') {
        "; write a path with / between its folders".into()
    } else if value.starts_with(char::is_alphanumeric) && !message.contains("duplicate") {
        format!("; text needs quotes, as in {key:.80} = \"{value:.80}\"")
    } else {
        String::new()
    }
}
