//! What the page is told, and what it may answer.

use serde::{Deserialize, Serialize};

use crate::board::GameKind;
use crate::rules::Reason;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Started {
        title: String,
        kind: GameKind,
        size: u32,
        start: String,
        moves: Vec<String>,
        top: String,
        bottom: String,
    },
    Moved {
        text: String,
        thought: Notes,
    },
    Refused {
        why: String,
    },
    /// Only this many plies remain.
    Undone {
        plies: u32,
    },
    Ended {
        result: &'static str,
        reason: Reason,
        detail: String,
    },
    /// A reply must quote `id`, so that a stale page cannot answer a later question.
    Asked {
        id: usize,
        #[serde(flatten)]
        question: Question,
    },
    Answered,
    /// The program is ending.
    Closed,
}

/// What went into a move.
#[derive(Serialize)]
pub struct Notes {
    pub time: String,
    pub depth: Option<u32>,
    /// The search's value for the mover, unless it saw the end.
    pub expects: Option<f64>,
    pub win_in: Option<i64>,
    /// The script's value for the position that it faced.
    pub value: Option<f64>,
    pub terms: Vec<(String, f64)>,
    pub log: Vec<String>,
}

#[derive(Clone, Serialize)]
#[serde(tag = "question", rename_all = "lowercase")]
pub enum Question {
    Move {
        legal: Vec<String>,
        can_undo: bool,
        hint: Option<String>,
    },
    /// Whether a finished game is to stand.
    Review,
    Close,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "reply", rename_all = "lowercase")]
pub enum Reply {
    Move { text: String },
    Hint,
    Undo,
    Resign,
    Accept,
}

impl Question {
    pub fn allows(&self, reply: &Reply) -> bool {
        match (self, reply) {
            (Self::Move { legal, .. }, Reply::Move { text }) => legal.contains(text),
            (Self::Move { can_undo, .. }, Reply::Undo) => *can_undo,
            (Self::Move { .. }, Reply::Hint | Reply::Resign)
            | (Self::Review, Reply::Undo | Reply::Accept)
            | (Self::Close, Reply::Accept) => true,
            _ => false,
        }
    }
}
