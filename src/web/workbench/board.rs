//! The board beside the code: its position, and what a script makes of it.

use std::time::Duration;

use anyhow::Result;
use plylab_common::limits;
use plylab_engine::rules::Playout;
use plylab_engine::search::SearchResult;
use plylab_lab::{Conditions, ExactSearch, GameLine, Lab, PieceWorth};
use plylab_report::viewer::{GameView, MoveView, PlayerView};
use plylab_script::Heuristic;
use serde::{Deserialize, Serialize};

use super::bench::Choices;
use super::bots::{BotReply, EditedBot};
use super::problems::{EditedFile, Problem, searcher_of};
use crate::web::call::{Call, CallContext};

/// The time for ranking the moves while the user types.
const QUICK_SEARCH: Duration = Duration::from_millis(80);

/// A position, as the moves that led to it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scene {
    choices: Choices,
    /// A FEN, unless it is the usual start.
    start: Option<String>,
    moves: Vec<String>,
}

impl Scene {
    pub fn set(&self, context: &CallContext<'_>) -> Result<(Playout, Conditions)> {
        let conditions = context.bench()?.conditions(self.choices)?;
        let conditions = Conditions { fen: self.start.clone(), ..conditions };
        let line = GameLine { moves: self.moves.join(" "), ..GameLine::default() };
        Ok((context.lab()?.playout(&line, &conditions)?, conditions))
    }
}

/// A line of play to draw, and the position after `ply` of its moves.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PositionCall {
    scene: Scene,
    ply: u32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownPosition {
    /// Its players have no names.
    game: GameView,
    fen: String,
    legal: Vec<MoveView>,
    /// What had to be put right in the starting FEN.
    warning: Option<String>,
}

impl Call for PositionCall {
    type Reply = ShownPosition;

    fn answer(self, context: &CallContext<'_>) -> Result<ShownPosition> {
        let (mut playout, _) = self.scene.set(context)?;
        let rules = *playout.rules();
        let game = GameView::new(&playout, 0, ["", ""].map(|name| PlayerView::new(name, name)));
        while playout.plies() > self.ply {
            playout.undo();
        }
        Ok(ShownPosition {
            game,
            fen: rules.fen(playout.position()),
            legal: MoveView::legal(&playout),
            warning: self.scene.start.and_then(|fen| rules.read_fen(&fen).ok()?.warning),
        })
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InspectCall {
    file: EditedFile,
    scene: Scene,
    /// Gives the search seconds, and not a moment, to reach its depth.
    is_patient: bool,
}

/// If the script fails, this has its error, and whatever was found before.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Inspection {
    appraisal: Option<Appraisal>,
    /// None once the game is over.
    ranking: Option<Ranking>,
    /// A bot has only this.
    reply: Option<BotReply>,
    problem: Option<Problem>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Appraisal {
    /// The colour of the side to move, for which it judges.
    colour: &'static str,
    value: f64,
    terms: Vec<(String, f64)>,
    log: Vec<String>,
    heat: Vec<SquareWorth>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SquareWorth {
    square: u32,
    /// None if the script fails without the piece.
    worth: Option<f64>,
}

/// What `plylab search --all` gives at this depth.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ranking {
    /// The deepest that finished in time, which may be none: 0.
    depth: u32,
    moves: Vec<RankedMove>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RankedMove {
    first: MoveView,
    /// The rest of the expected line.
    then: String,
    /// None if the search saw the end.
    value: Option<f64>,
    win_in: Option<i64>,
}

impl Call for InspectCall {
    type Reply = Inspection;

    fn answer(self, context: &CallContext<'_>) -> Result<Inspection> {
        let (playout, conditions) = self.scene.set(context)?;
        let mut found = Inspection::default();
        if let Err(error) = self.inspect(context, &playout, &conditions, &mut found) {
            found.problem = Some(Problem::of_error(context.bench()?, &error, &self.file));
        }
        Ok(found)
    }
}

impl InspectCall {
    fn inspect(
        &self,
        context: &CallContext<'_>,
        playout: &Playout,
        conditions: &Conditions,
        found: &mut Inspection,
    ) -> Result<()> {
        if let Some(bot) = EditedBot::named(&self.file.name) {
            found.reply = bot.reply(context, playout, conditions)?;
            return Ok(());
        }
        let entrant = self.file.load(context, &conditions.showing_failures())?;
        let searcher = searcher_of(&entrant)?;
        found.appraisal = Some(appraise(&context.lab()?, &searcher.heuristic, playout)?);
        if playout.outcome().is_some() {
            return Ok(());
        }
        let search = ExactSearch {
            searcher,
            playout,
            ranks_all: true,
            time: if self.is_patient { limits::WORKBENCH_SEARCH } else { QUICK_SEARCH },
            seed: conditions.seed(),
            interrupt: &context.interrupt,
        };
        found.ranking = Some(match search.run()? {
            Some((depth, searched)) => Ranking {
                depth,
                moves: searched?.moves.iter().map(|it| ranked(it, playout)).collect(),
            },
            None => Ranking::default(),
        });
        Ok(())
    }
}

fn appraise(lab: &Lab<'_>, heuristic: &Heuristic, playout: &Playout) -> Result<Appraisal> {
    let (rules, position, ply) = (playout.rules(), playout.position(), playout.plies());
    let explained = heuristic.explain(position, ply, position.turn)?;
    let numbered = |PieceWorth { square, worth }| SquareWorth {
        square: rules.geometry().number(square),
        worth,
    };
    let heat = lab.heat_map(heuristic, position, ply, position.turn);
    Ok(Appraisal {
        colour: rules.kind().colour(position.turn),
        value: explained.value,
        terms: explained.terms,
        log: explained.log,
        heat: heat.into_iter().map(numbered).collect(),
    })
}

fn ranked(SearchResult { line, score, .. }: &SearchResult, playout: &Playout) -> RankedMove {
    RankedMove {
        first: MoveView::new(playout.rules(), playout.position(), &line[0]),
        then: playout.rules().line_text(&line[1..]),
        value: score.value(),
        win_in: score.win_in(),
    }
}
