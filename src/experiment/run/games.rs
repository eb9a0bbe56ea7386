//! Plays the games that a folder still lacks.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Result, ensure};
use plylab_common::text::{counted, roughly};
use plylab_engine::rules::Reason;
use plylab_play::{FinishedGame, Venue};

use super::Run;
use crate::folder::Journal;
use crate::forecast::{Forecast, Stopwatch};
use crate::ledger::Ledger;
use crate::record::{Fixture, GameRecord, RecordedCost};
use crate::{Event, Outlook, RunObserver, locked};

/// The length of a shorter run is announced only in a competition.
const WORTH_TELLING: Duration = Duration::from_secs(5);

/// A rubric's opponent may forfeit this many games, and one in every so many besides, since a busy
/// machine can make anyone late. Each is played again.
const VOID_GAMES: u64 = 3;
const GAMES_PER_VOID: u64 = 100;

/// The games that are due, and how to play them.
struct Round<'a> {
    journal: &'a Journal<'a>,
    /// As it stood before the round.
    ledger: &'a Ledger,
    /// By player: whether its games go last, so that they hold up no others.
    slow: &'a [bool],
    stopwatch: Option<Mutex<Stopwatch>>,
    /// How many games have been void, over all the rounds.
    voids: &'a AtomicU64,
}

impl Run<'_> {
    /// One round plays everything, except under a rubric, where each calls for the next.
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
        let left = self.due(&ledger).count() as u64;
        let forecast =
            runner.install(|| Forecast::new(plan, self.due(&ledger), runner.interrupt()));
        forecast.warnings.iter().for_each(|warning| listener.warn(warning));
        let mut stopwatch = None;
        if observer.is_some() {
            listener.hear(Event::Began { games: left, outlook: Outlook::Watched });
        } else {
            self.announce(left, &forecast);
            stopwatch = forecast.with_slowest_bots.map(|_| Mutex::new(self.stopwatch(left)));
        }
        let (slow, voids) = (&forecast.slow, &AtomicU64::new(0));
        let first = Round { journal, ledger: &ledger, slow, stopwatch, voids };
        let mut ledger = self.play_round(&first, observer)?;
        while let Some(pairings @ 1..) = ledger.undecided()
            && !runner.interrupt().is_raised()
        {
            let (games, pairings) = (self.due(&ledger).count() as u64, pairings as u64);
            let (more, pairings) = (counted(games, "more game"), counted(pairings, "pairing"));
            listener.note(&format!("Playing {more}, for {pairings} with no verdict yet."));
            listener.hear(Event::Began { games, outlook: Outlook::Unknown });
            let next = Round { journal, ledger: &ledger, slow, stopwatch: None, voids };
            ledger = self.play_round(&next, None)?;
        }
        plan.loader.traces.warnings().for_each(|warning| listener.warn(&warning));
        listener.hear(Event::Ended);
        Ok(ledger)
    }

    fn due(&self, ledger: &Ledger) -> impl Iterator<Item = Fixture> + Send {
        self.plan.fixtures().filter(|fixture| ledger.is_due(fixture))
    }

    fn play_round(
        &self,
        round: &Round<'_>,
        observer: Option<&mut dyn RunObserver>,
    ) -> Result<Ledger> {
        let Self { plan, runner, listener, .. } = *self;
        let due = || self.due(round.ledger);
        let is_slow = |fixture: &Fixture| fixture.players.iter().any(|&player| round.slow[player]);
        let fixtures = due().filter(|f| !is_slow(f)).chain(due().filter(is_slow));
        let games = fixtures.map(|fixture| (fixture, plan.duel(&fixture)));
        let ledger = Mutex::new(round.ledger.clone());
        let sink = |fixture: Fixture, game: FinishedGame| {
            let record = record_of(fixture, &game);
            if round.ledger.is_void(&record) {
                let played = locked(&ledger).played();
                return self.excuse(&record, round.voids, played).map(ControlFlow::Continue);
            }
            round.journal.add(&record)?;
            let names = plan.duel(&fixture).entrants.map(|entrant| entrant.name());
            listener.hear(Event::Played { names, game: &game });
            round.stopwatch.iter().for_each(|stopwatch| self.time_game(&mut locked(stopwatch)));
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
        Ok(locked(&ledger).clone())
    }

    /// Lets a game that an opponent forfeited be played again, unless that is unlikely to help.
    fn excuse(&self, game: &GameRecord, voids: &AtomicU64, played: u64) -> Result<()> {
        let opponent = game.fixture.player(game.fixture.first_side());
        let (name, reason) = (self.plan.entrants[0][opponent].name(), game.outcome.reason);
        let forfeit = format!("the opponent {name} forfeited a game ({reason}): {}", game.detail);
        let is_seldom =
            voids.fetch_add(1, Ordering::Relaxed) < VOID_GAMES + played / GAMES_PER_VOID;
        ensure!(
            is_seldom && reason != Reason::ScriptError,
            "{forfeit}\nThat must earn nobody a mark, so mend the opponent, or give it more time."
        );
        self.listener.warn_unrecorded(&format!("{forfeit}; that game will be played again"));
        Ok(())
    }

    fn announce(&self, games: u64, forecast: &Forecast) {
        let is_competition = self.plan.loader.venue == Venue::Referee;
        // A sequential test stops as soon as it can.
        let most = if self.plan.manifest.sprt.is_some() { "up to " } else { "" };
        let playing = format!("Playing {most}{}", counted(games, "game"));
        let note = match (forecast.outlook, forecast.with_slowest_bots) {
            (Outlook::Takes(time), _) if time > WORTH_TELLING || is_competition => {
                Some(format!("{playing}, which may take {}.", roughly(time)))
            }
            (_, Some(time)) if is_competition => Some(format!(
                "{playing}, which may take {} if the bots use all their time.",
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
            self.listener.note(&format!("At this pace, {games} will take {time}."));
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
        move_ms: game.move_times.iter().map(|time| time.as_secs_f64() * 1e3).collect(),
    }
}
