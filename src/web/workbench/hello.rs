//! What never changes while the page is served.

use anyhow::Result;
use plylab_engine::board::BoardSize;
use plylab_engine::rules::GameKind;
use plylab_script::{Library, Shipped};
use serde::{Deserialize, Serialize};

use super::bench::Bench;
use super::reference::{self, Reference};
use crate::web::call::{Call, CallContext};

/// The first of these that a game ships is the opponent that a new script meets.
const FIRST_OPPONENTS: [&str; 3] = ["formation", "advancement", "example"];

/// There is no workbench if the page is a live board.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HelloCall {}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WorkbenchFacts {
    folder: String,
    /// What the command line chose, or else the defaults.
    game: String,
    size: String,
    fen: Option<String>,
    /// Whether it chose any of those.
    has_flags: bool,
    games: Vec<GameFacts>,
    reference: Reference,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameFacts {
    name: String,
    /// The square ones first.
    sizes: Vec<String>,
    usual_size: String,
    library: Vec<LibraryScript>,
    first_opponent: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LibraryScript {
    name: &'static str,
    summary: &'static str,
    text: &'static str,
    /// False for a lesson that must be trained first.
    plays: bool,
}

impl Call for HelloCall {
    type Reply = Option<WorkbenchFacts>;

    fn answer(self, context: &CallContext<'_>) -> Result<Self::Reply> {
        let Ok(Bench { host, workspace, conditions, .. }) = context.bench() else {
            return Ok(None);
        };
        let (rules, asked) = (conditions.rules()?, conditions.rules);
        Ok(Some(WorkbenchFacts {
            folder: workspace.root().to_string_lossy().into(),
            game: rules.kind().to_string(),
            size: rules.geometry().size().to_string(),
            fen: conditions.fen.clone(),
            has_flags: asked.game.is_some() || asked.size.is_some() || conditions.fen.is_some(),
            games: GameKind::ALL.iter().map(|&kind| game_facts(kind, host.library)).collect(),
            reference: reference::all(),
        }))
    }
}

fn game_facts(kind: GameKind, library: Library) -> GameFacts {
    let mut sizes: Vec<BoardSize> = kind.properties().sizes.all().collect();
    sizes.sort_by_key(|size| (!size.is_square(), size.columns, size.rows));
    let script = |each: Shipped| LibraryScript {
        name: each.name,
        summary: each.summary(),
        text: each.text,
        plays: !each.is_untrained(),
    };
    GameFacts {
        name: kind.to_string(),
        sizes: sizes.iter().map(BoardSize::to_string).collect(),
        usual_size: kind.properties().sizes.usual.to_string(),
        library: library.all().filter(|each| each.kind == kind).map(script).collect(),
        first_opponent: FIRST_OPPONENTS.into_iter().find(|name| library.named(kind, name).is_ok()),
    }
}
