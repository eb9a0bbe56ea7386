//! Plays the games that a folder still lacks.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use plylab_common::text::{counted, roughly};
use plylab_play::{FinishedGame, Venue};

use super::Run;
use crate::folder::Journal;
use crate::forecast::{Forecast, Stopwatch};
use crate::ledger::Ledger;
use crate::record::{Fixture, GameRecord, RecordedCost};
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
        let mut stopwatch = None;
        if observer.is_some() {
            listener.hear(Event::Began { games: left, outlook: Outlook::Watched });
        } else {
            self.announce(left, &forecast);
            stopwatch = forecast.with_slowest_bots.map(|_| Mutex::new(self.stopwatch(left)));
        }
        // A slow player's games go last, so that they hold up no others.
        let is_slow =
            |fixture: &Fixture| fixture.players.iter().any(|&player| forecast.slow[player]);
        let fixtures = to_play().filter(|f| !is_slow(f)).chain(to_play().filter(is_slow));
        let games = fixtures.map(|fixture| (fixture, plan.duel(&fixture)));
        let ledger = Mutex::new(ledger);
        let sink = |fixture: Fixture, game: FinishedGame| {
            let record = record_of(fixture, &game);
            journal.add(&record)?;
            let names = plan.duel(&fixture).entrants.map(|entrant| entrant.name());
            listener.hear(Event::Played { names, game: &game });
            stopwatch.iter().for_each(|stopwatch| self.time_game(&mut locked(stopwatch)));
            let mut ledger = locked(&ledger);
            ledger.enter(&record)?;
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

    fn announce(&self, games: u64, forecast: &Forecast) {
        let is_competition = self.plan.loader.venue == Venue::Referee;
        // A sequential test stops as soon as it can.
        let most = if self.plan.manifest.sprt.is_some() { "up to " } else { "" };
        let playing = format!("Playing {most}{}", counted(games, "game"));
        let note = match (forecast.outlook, forecast.with_slowest_bots) {
            (Outlook::Takes(time), _) if time > WORTH_TELLING || is_competition => {
                Some(format!("{playing}, which may take about {}.", roughly(time)))
            }
            (_, Some(time)) if is_competition => Some(format!(
                "{playing}, which may take about {} if the bots use all their time.",
                roughly(time)
            )),
            (_, Some(time)) if time > WORTH_TELLING => {
                Some(format!("{playing}. The first few will show how long they take."))
            }
            _ => None,
        };
        note.iter().for_each(|note| self.listener.note(note));
        self.listener.hear(Event::Began { games, outlook: forecast.outlook });
    }

    fn stopwatch(&self, games: u64) -> Stopwatch {
        let round = self.plan.fixtures().take_while(|fixture| fixture.opening == 0).count();
        Stopwatch::start(games, round as u64, self.runner.install(rayon::current_num_threads))
    }

    fn time_game(&self, stopwatch: &mut Stopwatch) {
        if let Some((games, time)) = stopwatch.count_game().filter(|it| it.1 > WORTH_TELLING) {
            let (games, time) = (counted(games, "more game"), roughly(time));
            self.listener.note(&format!("At this pace, {games} will take about {time}."));
        }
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
        log: game.log.clone(),
        costs: (game.costs).map(|cost| RecordedCost {
            nodes: cost.nodes,
            evals: cost.evals,
            fallbacks: cost.fallbacks,
            ms: cost.time.as_secs_f64() * 1e3,
        }),
    }
}
