//! What the page is told, and what it may answer.

use plylab_common::text::escape;
use plylab_engine::board::BoardSize;
use plylab_engine::rules::{GameKind, Reason};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum BoardEvent {
    /// A competition begins.
    Entered {
        players: Vec<PlayerName>,
        planned: u64,
        left_out: Vec<LeftOutEntry>,
    },
    Started {
        number: u64,
        title: String,
        kind: GameKind,
        size: BoardSize,
        start: String,
        moves: Vec<String>,
        /// How many of those moves were given.
        opening: u32,
        top: PlayerName,
        bottom: PlayerName,
    },
    Moved {
        text: String,
        thought: MoveNotes,
    },
    /// Lines for the log, from the turn that was to make this ply.
    Logged {
        side: &'static str,
        ply: u32,
        lines: Vec<String>,
    },
    /// Only this many plies remain.
    Undone {
        plies: u32,
    },
    Ended {
        result: &'static str,
        reason: Reason,
        forfeit: bool,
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
    Closed {
        error: Option<String>,
    },
}

#[derive(Serialize)]
pub struct PlayerName {
    name: String,
    short: String,
}

impl PlayerName {
    pub fn new(name: &str, short: &str) -> Self {
        Self { name: escape::line(name).into(), short: short.into() }
    }
}

#[derive(Serialize)]
pub struct LeftOutEntry {
    pub player: PlayerName,
    /// On one line, and in full.
    pub why: String,
    pub error: String,
}

/// What went into a move.
#[derive(Serialize)]
pub struct MoveNotes {
    pub time: String,
    pub depth: Option<u32>,
    /// The search's value for the mover, unless it saw the end.
    pub expects: Option<f64>,
    pub win_in: Option<i64>,
    /// The script's value for the position that it faced.
    pub value: Option<f64>,
    pub terms: Vec<(String, f64)>,
}

#[derive(Clone, Serialize)]
#[serde(tag = "question", rename_all = "lowercase")]
pub enum Question {
    /// Whether the game is on show, so that a person's clock may start. The page answers by itself.
    Ready,
    Move {
        legal: Vec<String>,
        can_undo: bool,
        hint: Option<String>,
        /// When the clock runs out, in milliseconds since 1970.
        deadline: Option<u64>,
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
            | (Self::Ready | Self::Close, Reply::Accept) => true,
            _ => false,
        }
    }
}
