//! What is asked for in a Python or a Java bot, and what comes of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Error;

use super::files::{Links, OwnFiles};
use crate::confine::{Memory, Policy};
use crate::remote::{Launch, ScratchFolder};
use crate::{Config, Forfeit, PlayerSpec, Who};

/// Players that agree on all of this share one prepared bot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BotOrder {
    pub who: Who,
    /// The key `name`, for a Java constructor that takes one.
    pub name: Option<String>,
    pub class: Option<String>,
    pub classpath: Vec<PathBuf>,
    pub memory: Option<Memory>,
}

impl BotOrder {
    pub fn new(spec: &PlayerSpec, config: &Config) -> Self {
        Self {
            who: spec.who.clone(),
            name: spec.keys.name.clone(),
            class: config.stated.class.clone(),
            classpath: config.classpath.clone(),
            memory: config.stated.memory,
        }
    }
}

/// A bot whose files are copied and compiled.
pub struct PreparedBot {
    pub files: OwnFiles,
    /// Starts its runner, which says `ready` before it runs any of the bot's code.
    pub launch: Launch,
    /// Holds the copy and the runner.
    pub _scratch: Arc<ScratchFolder>,
}

impl PreparedBot {
    /// Why it did not start, at its line if that is known.
    pub fn explain(&self, who: &Who, mut error: Error) -> Error {
        if let Some(Forfeit { detail, log, .. }) = error.downcast_mut() {
            if let Some(located) = self.files.locate(detail) {
                return located.into();
            }
            log.pop_if(|last| last == detail);
        }
        error.context(format!("`{who}` does not start"))
    }
}

/// How far the links among the files of the bot at `entry` may lead.
pub fn links_for(entry: &Path, policy: &Policy) -> Links {
    if policy.is_stranger(entry) { Links::WithinFolder } else { Links::Followed }
}
