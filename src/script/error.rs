//! What is wrong with a script, at Rhai's line and column.

use rhai::Position;

use super::source::Source;
use crate::text::{Details, Diagnostic};

/// A problem, before it is placed in its source.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub at: Position,
    pub message: String,
    pub help: Option<String>,
    pub is_own_trouble: bool,
}

impl Fault {
    pub fn new(at: Position, message: impl Into<String>) -> Self {
        Self { at, message: message.into(), help: None, is_own_trouble: false }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn against(&self, source: &Source) -> Diagnostic {
        let ((file, offset), Self { message, help, is_own_trouble, .. }) =
            (source.locate(self.at), self.clone());
        let span = offset.map(|at| at..at + word_length(&file.text[at..]));
        Details {
            file: Some(file.clone()),
            span,
            message,
            help,
            is_own_trouble,
            ..Details::default()
        }
        .into()
    }
}

/// The bytes of the name or number at the start of `text`, or else of its first character.
fn word_length(text: &str) -> usize {
    match text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()) {
        0 => text.chars().next().filter(|&c| c != '\n').map_or(0, char::len_utf8),
        length => length,
    }
}
