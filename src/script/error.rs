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
    /// The call met a limit on its work, memory or time.
    pub is_too_costly: bool,
}

impl Fault {
    pub fn new(at: Position, message: impl Into<String>) -> Self {
        Self {
            at,
            message: message.into(),
            help: None,
            is_own_trouble: false,
            is_too_costly: false,
        }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Whether another script's value may stand in. A search makes thousands of calls, so it would
    /// never end if each ran up to a limit first.
    pub fn is_recoverable(&self) -> bool {
        !self.is_own_trouble && !self.is_too_costly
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
