//! What is wrong with a script, at Rhai's line and column.

use plylab_common::text::{Details, Diagnostic};
use rhai::Position;

use super::source::Source;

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
        let ((file, span), Self { message, help, is_own_trouble, .. }) =
            (source.locate(self.at), self.clone());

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
