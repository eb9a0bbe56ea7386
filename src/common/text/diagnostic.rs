//! An error or a warning about a user's file, kept as data until a front end shows it.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::escape;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Severity {
    #[default]
    Error,
    Warning,
}

/// A file's text, and what names it on a command line: a path, or a shipped name.
#[derive(Clone, Debug, PartialEq)]
pub struct TextFile {
    pub label: Arc<str>,
    pub text: Arc<str>,
}

/// Boxed, so that a search's result for each leaf stays small. It displays in full.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    pub severity: Severity,
    pub file: Option<TextFile>,
    /// Bytes of the file's text.
    pub span: Option<Range<usize>>,
    pub message: String,
    pub help: Option<String>,
    /// The player's key or parameter whose value is at fault.
    pub key: Option<String>,
    pub position: Option<FailingPosition>,
    /// The error is the system's or plylab's, not the file's, so it must not forfeit a game.
    pub is_own_trouble: bool,
    /// The file's further errors, where they are all found at once.
    pub others: Vec<Diagnostic>,
}

/// The position that a script failed on.
#[derive(Clone, Debug, PartialEq)]
pub struct FailingPosition {
    pub fen: String,
    pub diagram: String,
    /// The last lines that the call logged.
    pub log: Vec<String>,
    /// A command that fails in the same way.
    pub command: String,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Details { message: message.into(), ..Details::default() }.into()
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::error(message).into_warning()
    }

    pub fn into_warning(mut self) -> Self {
        self.severity = Severity::Warning;
        self
    }

    pub fn about_key(mut self, key: &str) -> Self {
        self.key = Some(key.into());
        self
    }

    /// Itself and the others, each alone.
    pub fn all(&self) -> Vec<Self> {
        let mut first = self.clone();
        let others = std::mem::take(&mut first.others);
        [vec![first], others].concat()
    }

    /// Counting from 1.
    pub fn line(&self) -> Option<usize> {
        let before = &self.file.as_ref()?.text[..self.span.as_ref()?.start];
        Some(1 + before.matches('\n').count())
    }

    /// One line, for a table or a list. It names no folder, so it is the same on any machine.
    pub fn summary(&self) -> String {
        let line = self.line().map(|line| format!(" line {line}")).unwrap_or_default();
        let place = self.file.as_ref().map(|TextFile { label, .. }| {
            format!("{}{line}: ", Path::new(&**label).file_name().unwrap_or_default().display())
        });
        let ending = match (&self.position, &self.help) {
            (Some(position), _) => format!(", at {}", position.fen),
            (None, Some(help)) => format!(" ({help})"),
            (None, None) => String::new(),
        };
        let others = self.others.iter().map(|other| format!("; {}", other.summary()));
        let ending = ending + others.collect::<String>().as_str();
        escape::line(&format!("{}{}{ending}", place.unwrap_or_default(), self.message)).into()
    }

    /// The message, the line with a caret under the place, and the help.
    fn excerpt(&self) -> String {
        let (message, help) = (escape::line(&self.message), self.help.as_deref().map(escape::line));
        let (Some(file), Some(span)) = (&self.file, self.span.clone()) else {
            let label = self.file.as_ref().map(|file| format!("{}: ", escape::line(&file.label)));
            let help = help.map(|help| format!("\n  = help: {help}"));
            return format!("{}{message}{}", label.unwrap_or_default(), help.unwrap_or_default());
        };
        let snippet = Snippet::source(&*file.text).path(escape::line(&file.label));
        let group = (Level::ERROR.no_name().primary_title(message))
            .element(snippet.annotation(AnnotationKind::Primary.span(span)))
            .elements(help.map(|help| Level::HELP.message(help)));
        escape::terminal(&Renderer::plain().render(&[group])).into()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.excerpt())?;
        self.others.iter().try_for_each(|other| write!(f, "\n\nerror: {other}"))?;
        let Some(FailingPosition { diagram, log, command, .. }) = &self.position else {
            return Ok(());
        };
        writeln!(f, "\n\n{diagram}")?;
        log.iter().try_for_each(|line| {
            writeln!(f, "log: {}", escape::line(&line.replace('\t', "    ")))
        })?;
        write!(f, "To see this again: {}", escape::line(command))
    }
}

impl From<Details> for Diagnostic {
    fn from(details: Details) -> Self {
        Self(Box::new(details))
    }
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

/// Any error on one line: a diagnostic's summary, or else its causes.
pub fn summary_of(error: &anyhow::Error) -> String {
    error.downcast_ref().map_or_else(|| format!("{error:#}"), Diagnostic::summary)
}
