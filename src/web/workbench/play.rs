//! A game on the board beside the code, which the one game loop plays.
//!
//! The page says who is to play on from which moves. To pause, take a move back or use an edit, it
//! just says so again, and the game that it had is dropped.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use plylab_common::clock::Moment;
use plylab_common::text::{format_duration, summary_of};
use plylab_common::{limits, threads};
use plylab_engine::rules::Reason;
use plylab_engine::search::Interrupt;
use plylab_experiment::RunObserver;
use plylab_lab::{Conditions, ExactSearch};
use plylab_play::{
    Action, Decision, Entrant, Forfeit, GameSetup, MoveInfo, NewGame, Player, PlayerFactory,
    PlayerSpec, Searcher, Turn, Unobserved, Venue, play_game,
};
use serde::Deserialize;

use super::board::Scene;
use super::bots::EditedBot;
use super::problems::{EditedFile, searcher_of};
use crate::web::call::{Call, CallContext};
use crate::web::games::{Broadcast, GameLog, PersonFactory};
use crate::web::state::OwnGame;

/// A move by plylab takes at least this long, so that the game can be followed.
const LEAST_MOVE_TIME: Duration = Duration::from_millis(450);

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayCall {
    page: u64,
    /// The stream's game has this number, which tells it from the one before.
    number: u64,
    scene: Scene,
    /// Each side's script, or none for the person at the page.
    top: Option<EditedFile>,
    bottom: Option<EditedFile>,
}

impl Call for PlayCall {
    type Reply = ();

    fn answer(self, context: &CallContext<'_>) -> Result<()> {
        let (app, number) = (context.app, self.number);
        app.set_game(self.page, None)?;
        let (opening, conditions) = self.scene.set(context)?;
        let (log, interrupt) = (Arc::new(GameLog::new(app.news.clone())), Interrupt::default());
        let top = seat(self.top.as_ref(), &log, &conditions, context)?;
        let bottom = seat(self.bottom.as_ref(), &log, &conditions, context)?;
        app.set_game(self.page, Some(OwnGame { log: log.clone(), interrupt: interrupt.clone() }))?;
        threads::with_deep_stack().spawn(move || {
            let (entrants, seed, interrupt) = ([&top, &bottom], conditions.seed(), &interrupt);
            let setup = GameSetup { opening, entrants, seed, retry: false, interrupt };
            let mut terminal = Unobserved;
            let mut observer = Broadcast::new(&log, &mut terminal);
            observer.next_game(number);
            if let Err(error) = plylab_script::until(interrupt, || play_game(setup, &mut observer))
            {
                log.fail(format!("{error:#}"));
            }
        })?;
        Ok(())
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StopPlayingCall {
    page: u64,
}

impl Call for StopPlayingCall {
    type Reply = ();

    fn answer(self, context: &CallContext<'_>) -> Result<()> {
        context.app.set_game(self.page, None)
    }
}

fn seat(
    script: Option<&EditedFile>,
    log: &Arc<GameLog>,
    conditions: &Conditions,
    context: &CallContext<'_>,
) -> Result<Entrant> {
    let loader = conditions.loader(&context.bench()?.host, Venue::Lab)?;
    let Some(script) = script else {
        let person = PersonFactory { log: log.clone(), adviser: None, timeout: None };
        return loader.load_factory(&PlayerSpec::parse("human")?, Arc::new(person));
    };
    let cannot_play = |error| anyhow!("{} cannot play: {}", script.name, summary_of(&error));
    if let Some(bot) = EditedBot::named(&script.name) {
        let bot = bot.player(context, conditions).map_err(cannot_play)?;
        let (spec, factory): (_, Box<dyn PlayerFactory>) = (bot.spec().clone(), Box::new(Bot(bot)));
        return loader.load_factory(&spec, Arc::new(Unhurried(factory)));
    }
    let entrant = script.load(context, conditions).map_err(cannot_play)?;
    let factory: Box<dyn PlayerFactory> = match entrant.mcts() {
        Some(&settings) => Box::new(settings),
        None => Box::new(ExactPlayer {
            searcher: searcher_of(&entrant)?.clone(),
            seed: conditions.seed(),
        }),
    };
    loader.load_factory(entrant.spec(), Arc::new(Unhurried(factory)))
}

struct Bot(Entrant);

impl PlayerFactory for Bot {
    fn new_player(&self, game: &NewGame<'_>) -> Result<Box<dyn Player>> {
        self.0.new_player(game)
    }
}

/// A player, or its factory, whose moves take at least [`LEAST_MOVE_TIME`].
struct Unhurried<T>(T);

impl PlayerFactory for Unhurried<Box<dyn PlayerFactory>> {
    fn new_player(&self, game: &NewGame<'_>) -> Result<Box<dyn Player>> {
        Ok(Box::new(Unhurried(self.0.new_player(game)?)))
    }
}

impl Player for Unhurried<Box<dyn Player>> {
    fn take_turn(&mut self, turn: &Turn<'_>) -> Result<Decision> {
        let started = Moment::now();
        let decision = self.0.take_turn(turn)?;
        if matches!(decision.action, Action::Move(_) | Action::Claim(_)) {
            thread::sleep(LEAST_MOVE_TIME.saturating_sub(started.elapsed()));
        }
        Ok(decision)
    }
}

/// Plays the move that `plylab search` finds, at the deepest depth that finishes in time.
#[derive(Clone)]
struct ExactPlayer {
    searcher: Searcher,
    seed: u64,
}

impl PlayerFactory for ExactPlayer {
    fn new_player(&self, _: &NewGame<'_>) -> Result<Box<dyn Player>> {
        Ok(Box::new(self.clone()))
    }
}

impl Player for ExactPlayer {
    fn take_turn(&mut self, &Turn { playout, interrupt, .. }: &Turn<'_>) -> Result<Decision> {
        let (searcher, seed, time) = (&self.searcher, self.seed, limits::WORKBENCH_SEARCH);
        let search = ExactSearch { searcher, playout, ranks_all: false, time, seed, interrupt };
        let forfeit = match search.run()? {
            Some((_, Ok(found))) => return Ok(found.best.into()),
            Some((_, Err(failure))) => failure.into(),
            None => {
                let detail = format!("even depth 1 takes over {}", format_duration(time));
                Forfeit::new(Reason::Timeout, detail)
            }
        };
        Ok(Decision { action: Action::Forfeit(forfeit), info: MoveInfo::default() })
    }
}
