//! The player that wins soonest, loses latest, and holds every draw.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use plylab_engine::board::{Position, Word};
use plylab_engine::endgames::{Coverage, Oracle, most_pieces};
use plylab_engine::games::Solvable;
use plylab_engine::rules::{Playout, Rules};
use plylab_engine::search::{
    Algorithm, Engine, Evaluator, Failure, Limits, SearchRequest, SearchResult, SearchSettings,
};

use super::{Decision, NewGame, Player, PlayerFactory, Turn};

pub struct Perfect {
    pub oracle: Arc<Oracle>,
}

impl Perfect {
    /// Refuses a start from which it could not play perfectly to the end.
    pub fn check_start(&self, playout: &Playout) -> Result<()> {
        check_board(self.oracle.coverage(), playout)?;
        let is_known =
            playout.rules().quiet_limit().is_none() || self.oracle.value(playout).is_some();
        ensure!(is_known, cut_short(playout, ""));
        Ok(())
    }

    /// The best move, or the one asked for, with its proven value.
    pub fn analyse(&self, request: SearchRequest<'_>, seed: u64) -> Result<SearchResult> {
        let playout = request.playout;
        self.check_start(playout)?;
        if let Some(only) = request.only {
            let value =
                self.oracle.best(playout, vec![only.clone()], None).and_then(|best| best.value);
            let after = format!(" after {}", playout.rules().move_text(only));
            ensure!(value.is_some(), cut_short(playout, &after));
        }
        Ok(self.engine(playout.rules(), seed).think(request)?)
    }

    /// The oracle filters the moves down to the best. With no heuristic, the seed picks among them.
    fn engine(&self, rules: &Rules, seed: u64) -> Engine {
        let usual = SearchSettings::new(Limits::depth(1));
        let settings =
            SearchSettings { algorithm: Algorithm::AlphaBeta, quiescence: false, ..usual };
        Engine::with_oracle(rules, settings, Box::new(NoHeuristic), seed, Some(self.oracle.clone()))
    }
}

/// Refuses a position or an ending that lies beyond what is `known`.
pub(super) fn check_board(known: Coverage, playout: &Playout) -> Result<()> {
    let (rules, position) = (playout.rules(), playout.position());
    ensure!(
        rules.ply_limit().is_none(),
        "perfect cannot play the competition ending, since the endgame tables know nothing \
             of counting pieces at a fixed ply; give --ending standard"
    );
    if !known.contains(rules.geometry(), position) {
        let count = known.count(rules.geometry(), position);
        let (fen, advice) = (rules.fen(position), advice(rules, position));
        bail!("perfect knows {known}, but {fen} has {count}; {advice}");
    }
    Ok(())
}

fn advice(rules: &Rules, position: &Position) -> String {
    let (properties, pieces) = (rules.properties(), position.occupied().count());
    let mut advice = if !properties.has_endgame_tables {
        "start from an ending, with --fen".into()
    } else if pieces <= most_pieces(rules) {
        format!("give perfect,endgames={pieces}")
    } else {
        "start from an ending, with --openings endgames or --fen".into()
    };
    if let Solvable::SmallBoards { squares, .. } = properties.solvable
        && rules.geometry().square_count() > squares
    {
        advice += &format!(", or give a --size of up to {}, which it solves", squares.isqrt());
    }
    advice
}

fn cut_short(playout: &Playout, after: &str) -> String {
    let (fen, limit) = (playout.rules().fen(playout.position()), playout.rules().quiet_limit());
    format!(
        "perfect cannot tell the result of {fen}{after}: the tables give a win for one side, but a \
         draw by repetition or after {} quiet plies may come first; raise --quiet-plies",
        limit.unwrap_or_default()
    )
}

impl PlayerFactory for Perfect {
    fn new_player(&self, game: &NewGame<'_>) -> Result<Box<dyn Player>> {
        let engine = self.engine(game.rules, game.seed);
        Ok(Box::new(PerfectPlayer { perfect: Self { oracle: self.oracle.clone() }, engine }))
    }
}

struct PerfectPlayer {
    perfect: Perfect,
    engine: Engine,
}

impl Player for PerfectPlayer {
    fn take_turn(&mut self, turn: &Turn<'_>) -> Result<Decision> {
        // As a bot it is given positions that no plan has checked.
        check_board(self.perfect.oracle.coverage(), turn.playout)?;
        Ok(self.engine.think(SearchRequest::new(turn.playout, turn.interrupt))?.into())
    }
}

struct NoHeuristic;

impl Evaluator for NoHeuristic {
    fn evaluate(&mut self, _: &Position, _ply: u32) -> Result<f64, Failure> {
        Ok(0.0)
    }
}
