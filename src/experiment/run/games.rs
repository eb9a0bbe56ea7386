//! Plays the games that a folder still lacks.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use plylab_common::text::{counted, roughly};
use plylab_play::{FinishedGame, Venue};

use super::Run;
use crate::folder::Journal;
use crate::forecast::Forecast;
use crate::ledger::Ledger;
use crate::record::{Cost, Fixture, GameRecord};
use crate::{Event, Outlook, RunObserver, locked};

/// The length of a shorter run is announced only in a competition.
const WORTH_TELLING: Duration = Duration::from_secs(5);

impl Run<'_> {
    pub(super) fn play_the_rest(
        &self,
        journal: &Journal<'_>,
        ledger: Ledger,
        observer: Option<&mut dyn RunObserver>,
    ) -> Result<Ledger> {
        let Self { plan, runner, listener, .. } = *self;
        if ledger.is_finished() {
            return Ok(ledger);
        }
        let (found, left) = (ledger.clone(), plan.manifest.planned_games() - ledger.played());
        let to_play = || plan.fixtures().filter(|fixture| !found.has(fixture.game));
        let forecast = runner.install(|| Forecast::new(plan, to_play(), runner.interrupt()));
        forecast.warnings.iter().for_each(|warning| listener.warn(warning));
        self.announce(left, if observer.is_some() { Outlook::Watched } else { forecast.outlook });
        // A slow player's games go last, so that they hold up no others.
        let is_slow =
            |fixture: &Fixture| fixture.players.iter().any(|&player| forecast.slow[player]);
        let fixtures = to_play().filter(|f| !is_slow(f)).chain(to_play().filter(is_slow));
        let games = fixtures.map(|fixture| (fixture, plan.duel(&fixture)));
        let ledger = Mutex::new(ledger);
        let sink = |fixture: Fixture, game: FinishedGame| {
            journal.add(&record_of(fixture, &game))?;
            let names = plan.duel(&fixture).entrants.map(|entrant| entrant.name());
            listener.hear(Event::Played { names, game: &game });
            let mut ledger = locked(&ledger);
            ledger.enter(fixture.game, game.outcome);
            Ok(if ledger.is_finished() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        };
        match observer {
            None => runner.play(games, sink)?,
            Some(observer) => {
                for (fixture, duel) in games {
                    observer.next_game(fixture.game);
                    if runner.play_one(duel, observer, |game| sink(fixture, game))?.is_break() {
                        break;
                    }
                }
            }
        }
        plan.loader.traces.warnings().for_each(|warning| listener.warn(&warning));
        listener.hear(Event::Ended);
        Ok(locked(&ledger).clone())
    }

    fn announce(&self, games: u64, outlook: Outlook) {
        if let Outlook::Takes(time) = outlook
            && (time > WORTH_TELLING || self.plan.loader.venue == Venue::Referee)
        {
            let (games, time) = (counted(games, "game"), roughly(time));
            self.listener.note(&format!("Playing {games}, which may take about {time}."));
        }
        self.listener.hear(Event::Began { games, outlook });
    }
}

fn record_of(fixture: Fixture, game: &FinishedGame) -> GameRecord {
    let (playout, rules) = (&game.playout, game.playout.rules());
    GameRecord {
        fixture,
        start: rules.fen(playout.start()),
        opening_plies: game.opening_plies,
        moves: rules.line_text(playout.moves()),
        plies: playout.plies(),
        outcome: game.outcome,
        detail: game.detail.clone(),
        costs: (game.costs).map(|cost| Cost {
            nodes: cost.nodes,
            evals: cost.evals,
            fallbacks: cost.fallbacks,
            ms: cost.time.as_secs_f64() * 1e3,
        }),
    }
}
