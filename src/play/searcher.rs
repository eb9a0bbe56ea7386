//! The player that searches with a script.

use std::sync::Arc;
use std::sync::PoisonError;
use std::time::Duration;

use anyhow::{Context, Result};
use plylab_common::clock::Moment;
use plylab_engine::board::Side;
use plylab_engine::endgames::Oracle;
use plylab_engine::rules::{Playout, Reason, Rules};
use plylab_engine::search::{
    Engine, Failure, Interrupt, Pacer, SearchError, SearchRequest, SearchResult, SearchSettings,
    Wanted,
};
use plylab_script::{self as script, Heuristic};

use super::traces::SharedTrace;
use super::{
    Action, Deadline, Decision, Forfeit, MoveInfo, NewGame, Player, PlayerFactory, TimeManager,
    Turn,
};

/// A script and its search settings.
#[derive(Clone)]
pub struct Searcher {
    pub rules: Rules,
    pub heuristic: Heuristic,
    pub settings: SearchSettings,
    /// The endgame tables that it uses.
    pub oracle: Option<Arc<Oracle>>,
    /// No search goes on for longer, whatever its limits.
    pub cutoff: Option<Duration>,
    /// Under a clock, it decides how long each move of a game takes.
    pub time_manager: Option<TimeManager>,
    pub trace: Option<SharedTrace>,
}

impl Searcher {
    /// How long to think under a timeout, leaving room for a busy machine.
    pub fn time_within(timeout: Duration) -> Duration {
        let margin = (timeout / 20).max(Duration::from_millis(30));
        timeout - margin.min(timeout / 2)
    }

    /// The search for one side of one game.
    pub fn player(&self, side: Side, seed: u64) -> SearchPlayer {
        let evaluator = match self.trace {
            Some(_) => self.heuristic.logging_evaluator(side),
            None => self.heuristic.evaluator(side),
        };
        let engine =
            Engine::with_oracle(&self.rules, self.settings, evaluator, seed, self.oracle.clone());
        SearchPlayer { engine, searcher: self.clone(), watched: false, wanted: Wanted::Score }
    }
}

impl PlayerFactory for Searcher {
    fn new_player(&self, game: &NewGame<'_>) -> Result<Box<dyn Player>> {
        let NewGame { side, seed, watched, .. } = *game;
        let wanted = if watched { Wanted::Score } else { Wanted::Move };
        Ok(Box::new(SearchPlayer { watched, wanted, ..self.player(side, seed) }))
    }

    /// So that a trace reads as one game after another.
    fn is_exclusive(&self) -> bool {
        self.trace.is_some()
    }
}

/// A [`Searcher`] on one side of one game.
pub struct SearchPlayer {
    engine: Engine,
    searcher: Searcher,
    watched: bool,
    /// Of the search for each move of a game.
    wanted: Wanted,
}

impl SearchPlayer {
    /// Searches an unfinished game. The inner error is the script's, the outer the lab's.
    pub fn analyse(
        &mut self,
        playout: &Playout,
        interrupt: &Interrupt,
    ) -> Result<Result<SearchResult, Failure>> {
        let cutoff = self.searcher.cutoff;
        self.search(SearchRequest { cutoff, ..SearchRequest::new(playout, interrupt) })
    }

    /// As [`Self::analyse`], with the request's cutoff and the player's own trace.
    pub fn search(&mut self, request: SearchRequest<'_>) -> Result<Result<SearchResult, Failure>> {
        let shared = self.searcher.trace.as_ref();
        let mut trace = shared.map(|trace| trace.lock().unwrap_or_else(PoisonError::into_inner));
        let found = self.engine.think(SearchRequest { trace: trace.as_deref_mut(), ..request });
        if let Some(trace) = &mut trace {
            trace.flush().context("cannot write the trace")?;
        }
        match found {
            Ok(analysis) => Ok(Ok(analysis)),
            Err(SearchError::Script(failure)) if failure.is_own_trouble => Err(failure.into()),
            Err(SearchError::Script(failure)) => Ok(Err(failure)),
            Err(over @ SearchError::NoMove) => Err(over.into()),
        }
    }

    /// How many calls have failed and taken the example heuristic's value, since this was last asked.
    pub fn take_fallbacks(&mut self) -> u64 {
        self.engine.take_fallbacks()
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Decision> {
        // Thinking time is not spent on a move that is forced.
        if self.searcher.settings.limits.fixed_depth().is_none()
            && let [only] = &turn.playout.legal_moves()[..]
        {
            return Ok(Decision { action: Action::Move(only.clone()), info: MoveInfo::default() });
        }
        let (started, deadline) = (Moment::now(), turn.deadline(self.searcher.cutoff));
        let (cutoff, manager) = (deadline.map(Deadline::time), self.searcher.time_manager);
        let mut plan = manager.zip(turn.bank()).map(|(it, bank)| it.plan(bank, turn.playout));
        let pacer = plan.as_mut().map(|plan| plan as &mut dyn Pacer);
        let request = SearchRequest {
            cutoff,
            pacer,
            wanted: self.wanted,
            ..SearchRequest::new(turn.playout, turn.interrupt)
        };
        Ok(match script::within(cutoff, || self.search(request))? {
            Ok(found) => {
                if let Some((manager, plan)) = self.searcher.time_manager.as_mut().zip(plan) {
                    manager.record(plan, found.score, found.elapsed);
                }
                found.into()
            }
            Err(failure) => {
                let elapsed = started.elapsed();
                let missed = deadline.filter(|deadline| elapsed >= deadline.time());
                let info = MoveInfo { elapsed, ..MoveInfo::default() };
                Decision { action: Action::Forfeit(forfeit(failure, missed)), info }
            }
        })
    }

    /// Adds the script's own value, terms and log for the current position.
    fn add_static_eval(&self, playout: &Playout, info: &mut MoveInfo) {
        let position = playout.position();
        match self.searcher.heuristic.explain(position, playout.plies(), position.turn) {
            Ok(explained) => {
                info.log = explained.log;
                info.static_eval = Some((explained.value, explained.terms));
            }
            // No search asked for this value, and being watched must not change a game.
            Err(error) => info.log = vec![error.summary()],
        }
    }
}

/// A call that fails because the time is up loses on time.
fn forfeit(failure: Failure, missed: Option<Deadline>) -> Forfeit {
    let Some(deadline) = missed else { return failure.into() };
    Forfeit::new(Reason::Timeout, format!("{}: {}", deadline.missed("move"), failure.summary()))
}

impl Player for SearchPlayer {
    fn take_turn(&mut self, turn: &Turn<'_>) -> Result<Decision> {
        let mut decision = self.choose(turn)?;
        decision.info.fallbacks = self.take_fallbacks();
        if self.watched {
            script::within(turn.deadline(self.searcher.cutoff).map(Deadline::time), || {
                self.add_static_eval(turn.playout, &mut decision.info)
            });
        }
        Ok(decision)
    }
}
