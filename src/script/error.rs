//! What is wrong with a script, at Rhai's line and column.

use plylab_common::text::{Details, Diagnostic};
use rhai::Position;

use super::source::Source;

/// What comes before the value of a `throw` in a message.
pub const THREW: &str = "the script threw: ";

/// A problem, before it is placed in its source.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub at: Position,
    pub message: String,
    pub help: Option<String>,
    /// For the author of a Java file, where `help` speaks of Rhai.
    pub java_help: Option<&'static str>,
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
            java_help: None,
            is_own_trouble: false,
            is_too_costly: false,
        }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn with_java_help(self, help: &'static str) -> Self {
        Self { java_help: Some(help), ..self }
    }

    /// A fault in a translation, as the author of the Java would know it.
    fn in_java_terms(&self) -> Self {
        let (message, help) = match self.message.strip_prefix(THREW) {
            Some(exception) => (exception, self.help.as_deref()),
            // In a translation only `null` can be of the wrong type.
            None if self.message.contains("`()`") => {
                ("NullPointerException: something here is null", None)
            }
            None => (&*self.message, self.java_help.or(self.help.as_deref())),
        };
        Self { message: message.to_owned(), help: help.map(str::to_owned), ..*self }
    }

    /// Whether another script's value may stand in. A search makes thousands of calls, so it would
    /// never end if each ran up to a limit first.
    pub fn is_recoverable(&self) -> bool {
        !self.is_own_trouble && !self.is_too_costly
    }

    pub fn against(&self, source: &Source) -> Diagnostic {
        let ((file, span), Self { message, help, is_own_trouble, .. }) = (
            source.locate(self.at),
            if source.is_java() { self.in_java_terms() } else { self.clone() },
        );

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
