//! What a person is asked, and what they may answer.

use plylab_report::viewer::MoveView;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Question {
    /// Whether the game is on show, so that a person's clock may start. The page answers by itself.
    Ready,
    Move {
        legal: Vec<MoveView>,
        can_undo: bool,
        hint: Option<MoveView>,
        /// When the timeout for this move ends, in milliseconds since 1970.
        deadline: Option<u64>,
    },
    /// Whether a finished game is to stand.
    Review,
    /// Whether the program may end.
    Close,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Asked {
    pub id: u64,
    pub question: Question,
}

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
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
            (Self::Move { legal, .. }, Reply::Move { text }) => {
                legal.iter().any(|legal| legal.text == *text)
            }
            (Self::Move { can_undo, .. }, Reply::Undo) => *can_undo,
            (Self::Move { .. }, Reply::Hint | Reply::Resign)
            | (Self::Review, Reply::Undo | Reply::Accept)
            | (Self::Ready | Self::Close, Reply::Accept) => true,
            _ => false,
        }
    }
}
