//! What is wrong with a script, shown at the place that is responsible.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use rhai::Position;

use super::source::{Offsets, Source};
use crate::search::Failure;
use crate::text::escape;

/// A problem, before it is shown against its source.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub at: Position,
    pub message: String,
    pub help: Option<String>,
}

impl Fault {
    pub fn new(at: Position, message: impl Into<String>) -> Self {
        Self { at, message: message.into(), help: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// The file, the line and the message.
    pub fn summary(&self, source: &Source) -> String {
        let line = self.at.line().map_or_else(String::new, |line| format!(" line {line}"));
        escape::line(&format!("{}{line}: {}", source.file_name(), self.message)).into_owned()
    }

    /// The message, the line with a caret under the place, and the help.
    pub fn report(&self, source: &Source) -> String {
        let (label, message) = (escape::line(source.label()), escape::line(&self.message));
        let Some(start) = Offsets::new(source.text()).of(self.at) else {
            let help = self.help.iter().map(|help| format!("\n  = help: {}", escape::line(help)));
            return format!("{label}: {message}{}", help.collect::<String>());
        };
        let caret =
            AnnotationKind::Primary.span(start..start + word_length(&source.text()[start..]));
        let group = Level::ERROR
            .no_name()
            .primary_title(message)
            .element(Snippet::source(source.text()).path(label).annotation(caret))
            .elements(self.help.iter().map(|help| Level::HELP.message(escape::line(help))));
        escape::terminal(&Renderer::plain().render(&[group])).into_owned()
    }

    pub fn against(&self, source: &Source) -> ScriptError {
        let help = self.help.iter().map(|help| format!(" ({})", escape::line(help)));
        let summary = format!("{}{}", self.summary(source), help.collect::<String>());
        ScriptError { summary, report: self.report(source) }
    }
}

/// The bytes of the name or number at the start of `text`, or else of its first character.
fn word_length(text: &str) -> usize {
    match text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()) {
        0 => text.chars().next().filter(|&c| c != '\n').map_or(0, char::len_utf8),
        length => length,
    }
}

/// A script that cannot be loaded, or that failed on a position. It displays in full.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{report}")]
pub struct ScriptError {
    pub(super) summary: String,
    pub(super) report: String,
}

impl ScriptError {
    pub(super) fn plain(message: &str) -> Self {
        let summary = escape::line(message).into_owned();
        Self { report: summary.clone(), summary }
    }

    /// One line, for a table or a list.
    pub fn summary(&self) -> &str {
        &self.summary
    }
}

impl From<ScriptError> for Failure {
    fn from(error: ScriptError) -> Self {
        Self::new(error.summary, error.report)
    }
}
