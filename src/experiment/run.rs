//! Plays a plan into a results folder, taking up from whatever is already there.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail};

use super::folder::{Folder, Journal, carry_over};
use super::forecast::Forecast;
use super::ledger::Ledger;
use super::record::{Cost, Fixture, GAMES_FILE, GameRecord, Manifest, Record};
use super::{Listener, Plan, Runner, locked};
use crate::play::{FinishedGame, Observer};
use crate::text::{counted, grouped};

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub runner: &'a Runner,
    pub listener: &'a dyn Listener,
    /// Earlier results that need not be kept, if they are what the folder holds.
    pub disposable: Option<&'a Manifest>,
}

/// A finished record.
pub struct Results {
    /// Still held, so that the derived files can be written undisturbed.
    pub folder: Folder,
    /// Whether this run began it, rather than finding it there.
    pub is_new: bool,
}

/// What a folder already has of the very same experiment.
struct Progress {
    ledger: Ledger,
    /// Nothing is left to play or to put in order.
    is_final: bool,
    added_column: Option<String>,
}

impl Run<'_> {
    /// Gives `None` if it is interrupted. With an observer, games are played one at a time.
    pub fn play(&self, out: &Path, observer: Option<&mut dyn Observer>) -> Result<Option<Results>> {
        let Plan { manifest, scripts, .. } = self.plan;
        let folder = Folder::claim(out)?;
        let stored = folder.record()?;
        let progress =
            stored.as_ref().map(|stored| self.progress(&folder, stored)).transpose()?.flatten();
        let is_new = progress.is_none();
        let doomed = match &stored {
            Some(stored) if is_new => self.make_way(&folder, &stored.manifest)?,
            _ => None,
        };
        folder.describe(manifest, scripts)?;
        let (journal, mut ledger) = match stored.zip(progress) {
            Some((_, Progress { is_final: true, .. })) => {
                self.listener.note(&format!("Every game is already played, in {}.", out.display()));
                return Ok(Some(Results { folder, is_new }));
            }
            Some((stored, progress)) => self.resume(&folder, &stored, progress)?,
            None => (Journal::begin(&folder, manifest, [])?, Ledger::new(manifest)),
        };
        let resumable = "the run has stopped, and the same command resumes it";
        self.carry(&folder, &journal, &mut ledger).context(resumable)?;
        if let Some(doomed) = doomed {
            fs::remove_dir_all(&doomed)
                .with_context(|| format!("cannot remove {}", doomed.display()))?;
        }
        let ledger = self.play_the_rest(&journal, ledger, observer).context(resumable)?;
        if !ledger.is_finished() {
            journal.sync()?;
            self.listener.note(&format!(
                "Interrupted, with {} of {} saved in {}. The same command resumes.",
                grouped(ledger.played()),
                counted(manifest.planned_games(), "game"),
                out.display()
            ));
            return Ok(None);
        }
        journal.finish(ledger.last_game()).context(resumable)?;
        Ok(Some(Results { folder, is_new }))
    }

    /// `None` unless the stored games are to be taken up.
    fn progress(&self, folder: &Folder, stored: &Record) -> Result<Option<Progress>> {
        let manifest = &self.plan.manifest;
        if stored.manifest.shard != manifest.shard || stored.manifest.difference(manifest).is_some()
        {
            return Ok(None);
        }
        let (mut ledger, mut games) = (Ledger::new(manifest), stored.games()?);
        let (mut in_order, mut last) = (true, 0);
        for game in &mut games {
            let game = game.context("cannot resume; mend that line, or give another --out")?;
            in_order &= game.fixture.game > last;
            last = game.fixture.game;
            ledger.enter(last, game.outcome);
        }
        let is_final =
            ledger.is_finished() && in_order && last <= ledger.last_game() && !games.was_torn();
        // Games that may go another way are worth playing again, but not for one shard of many.
        let is_stale = !manifest.is_reproducible() && manifest.shard.is_none();
        if is_final && is_stale && folder.has_report() {
            return Ok(None);
        }
        Ok(Some(Progress { ledger, is_final, added_column: games.added_column().map(Into::into) }))
    }

    /// Sets the stored results aside, and returns where if they are not to be kept there.
    fn make_way(&self, folder: &Folder, stored: &Manifest) -> Result<Option<PathBuf>> {
        let place = folder.set_aside()?;
        if self.disposable == Some(stored) {
            return Ok(Some(place));
        }
        let change = stored.difference(&self.plan.manifest);
        let why = change.map_or_else(String::new, |what| format!(", since {what} has changed"));
        self.listener.note(&format!("The earlier results are kept in {}{why}.", place.display()));
        Ok(None)
    }

    fn resume(
        &self,
        folder: &Folder,
        stored: &Record,
        progress: Progress,
    ) -> Result<(Journal<'_>, Ledger)> {
        let (manifest, Progress { ledger, added_column, .. }) = (&self.plan.manifest, progress);
        if let Some(column) = added_column {
            bail!(
                "resuming would lose the column `{column}` that was added to {}; \
                 keep it in a copy, and remove it here",
                folder.path().join(GAMES_FILE).display()
            );
        }
        let planned = counted(manifest.planned_games(), "game");
        self.listener
            .note(&format!("Resuming, with {} of {planned} played.", grouped(ledger.played())));
        Ok((Journal::begin(folder, manifest, stored.games()?)?, ledger))
    }

    /// Even a resumed run looks back, since it may have been stopped while it did so.
    fn carry(&self, folder: &Folder, journal: &Journal<'_>, ledger: &mut Ledger) -> Result<()> {
        for earlier in folder.earlier().filter_map(|place| Record::open(&place).ok()) {
            if ledger.is_finished() {
                break;
            }
            let before = ledger.played();
            if let Err(fault) = carry_over(&earlier, self.plan, journal, ledger)? {
                self.listener.warn(&format!("{fault:#}; the games from there on are played again"));
            }
            if ledger.played() > before {
                let games = counted(ledger.played() - before, "unchanged game");
                let is_kept = self.disposable != Some(&earlier.manifest);
                let from = is_kept.then(|| format!(" from {}", earlier.folder.display()));
                self.listener.note(&format!("Carried over {games}{}.", from.unwrap_or_default()));
            }
        }
        Ok(())
    }

    fn play_the_rest(
        &self,
        journal: &Journal<'_>,
        ledger: Ledger,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Ledger> {
        let Self { plan, runner, listener, .. } = *self;
        if ledger.is_finished() {
            return Ok(ledger);
        }
        let (found, left) = (ledger.clone(), plan.manifest.planned_games() - ledger.played());
        let to_play = || plan.fixtures().filter(|fixture| !found.has(fixture.game));
        let forecast = runner.install(|| Forecast::new(plan, to_play(), runner.interrupt()));
        forecast.warnings.iter().for_each(|warning| listener.warn(warning));
        listener.began(left, forecast.time);
        // A slow player's games go last, so that they hold up no others.
        let is_slow =
            |fixture: &Fixture| fixture.players.iter().any(|&player| forecast.slow[player]);
        let fixtures = to_play().filter(|f| !is_slow(f)).chain(to_play().filter(is_slow));
        let mut games = fixtures.map(|fixture| (fixture, plan.duel(&fixture)));
        let ledger = Mutex::new(ledger);
        let sink = |fixture: Fixture, game: FinishedGame| {
            journal.add(&record_of(fixture, &game))?;
            listener.played(plan.duel(&fixture).entrants.map(|entrant| entrant.name()), &game);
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
                while let Some((fixture, duel)) = games.next()
                    && runner.play_one(duel, observer, |game| sink(fixture, game))?.is_continue()
                {
                }
            }
        }
        plan.stage.trace_warnings().for_each(|warning| listener.warn(&warning));
        Ok(locked(&ledger).clone())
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
            ms: cost.time.as_secs_f64() * 1e3,
        }),
    }
}
