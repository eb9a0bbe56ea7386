//! Settings made ready to play: scripts compiled, bots reached, openings drawn.
//!
//! Every mistake in them shows here, before any game is played or any file written.

mod describe;
mod loading;
mod repeat;
mod roster;
mod script_files;
mod students;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use plylab_common::limits;
use plylab_common::text::{counted, grouped};
use plylab_engine::board::Position;
use plylab_engine::endgames::EndgameCache;
use plylab_engine::rules::Rules;
use plylab_play::{Entrant, Host, Loader, Who};
use roster::Lineup;

use super::folder::Scripts;
use super::record::{Fixture, GradebookCopy, Manifest, PairingSystem, Schedule};
use super::settings::{self, Combination};
use super::{Duel, Listener, OpeningSource, Openings, Runner, Settings};

pub struct Plan {
    pub manifest: Manifest,
    pub(super) schedule: Schedule,
    /// Each variant's players.
    pub entrants: Vec<Vec<Entrant>>,
    /// Each variant's openings.
    pub(super) openings: Vec<Arc<Openings>>,
    pub(super) scripts: Scripts,
    pub(super) loader: Loader,
    /// The files that it was read from, besides the players' own.
    pub(super) inputs: Vec<PathBuf>,
}

impl Plan {
    /// The players are loaded on the runner's threads.
    pub fn new(
        settings: &Settings,
        host: &Host,
        runner: &Runner,
        listener: &dyn Listener,
    ) -> Result<Self> {
        let combinations = settings.combinations()?;
        check_size(settings, combinations.len())?;
        check_sprt(settings)?;
        let openings = draw_openings(settings, &combinations, &host.endgames, listener)?;
        check_coverage(settings, &combinations, &openings, host)?;
        let roster = Lineup::new(settings, &combinations, host, runner, listener)?;
        check_starts(&roster, &openings)?;
        let (mut manifest, mut scripts) =
            describe::manifest(settings, &combinations, &roster, &openings);
        students::settle(&mut manifest, settings);
        scripts.extend(settings.gradebook.clone().map(|bytes| (GradebookCopy::FILE.into(), bytes)));
        warn_of_idle_sweep(&manifest, listener);
        warn_of_idle_limit(settings, &combinations, listener);
        let (schedule, Lineup { entrants, loader, .. }) = (manifest.schedule(), roster);
        Ok(Self {
            manifest,
            schedule,
            entrants,
            openings,
            scripts,
            loader,
            inputs: settings.files(),
        })
    }

    /// Whether a game in a file of openings could not be read.
    pub fn has_bad_openings(&self) -> bool {
        self.openings.iter().any(|openings| !openings.faults.is_empty())
    }

    /// This run's or this shard's games, in the order to play them.
    pub(super) fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send {
        let ours = |fixture: &Fixture| self.schedule.is_in(self.manifest.shard, fixture);
        self.schedule.in_playing_order().filter(ours)
    }

    pub(super) fn duel(&self, fixture: &Fixture) -> Duel<'_> {
        Duel {
            entrants: fixture.players.map(|player| &self.entrants[fixture.variant][player]),
            openings: &self.openings[fixture.variant],
            opening: fixture.opening,
        }
    }
}

fn check_size(settings: &Settings, variants: usize) -> Result<()> {
    let players = settings.players.len();
    // An export that cannot be opened is one such player.
    if let ([only], None) = (&settings.players[..], settings.grading())
        && let Who::NoEntry { why, .. } = &only.spec.who
    {
        return only.place.refuse(why);
    }
    if players < 2 && settings.grading().is_none() && settings.plays_games() {
        return settings.place_of("player").refuse("an experiment needs at least two players");
    }
    if players * variants > limits::SWEPT_PLAYERS {
        let most = grouped(limits::SWEPT_PLAYERS as u64);
        return settings.place_of("sweep").refuse(format_args!(
            "players times sweep combinations can be at most {most}, not {players} × {variants}"
        ));
    }
    let is_round_robin =
        settings.pairing == PairingSystem::RoundRobin && settings.grading().is_none();
    if is_round_robin && players > limits::ROUND_ROBIN_PLAYERS {
        return settings.place_of("player").refuse(format_args!(
            "a round robin can have at most {} players, and {} would make {} pairings; \
             play them all against the first with `--pairing gauntlet`, or use `plylab grade`",
            grouped(limits::ROUND_ROBIN_PLAYERS as u64),
            grouped(players as u64),
            grouped((players * (players - 1) / 2) as u64),
        ));
    }
    let pairings = match settings.grading() {
        Some(grading) => grading.pairings(players).len(),
        None => settings.pairing.among(players).len() * variants,
    } as u64;
    if pairings * settings.games > limits::GAMES {
        let key = if settings.places.contains_key("max_games") { "max_games" } else { "games" };
        return settings.place_of(key).refuse(format_args!(
            "a run can have at most {} games, not {} in each of {}",
            grouped(limits::GAMES),
            grouped(settings.games),
            counted(pairings, "pairing"),
        ));
    }
    Ok(())
}

fn check_sprt(settings: &Settings) -> Result<()> {
    let check = || {
        let players = settings.players.len();
        ensure!(players == 2, "SPRT compares exactly two players, not {players}");
        ensure!(settings.sweep.is_empty(), "SPRT cannot be combined with a sweep");
        ensure!(settings.shard.is_none(), "SPRT reads games in order, so it cannot use --shard");
        Ok(())
    };
    settings.sprt.map_or(Ok(()), |_| settings.place_of("sprt").blame(check()))
}

/// As much of [`check_starts`] as can be done before any endgame table is built.
fn check_coverage(
    settings: &Settings,
    combinations: &[Combination],
    openings: &[Arc<Openings>],
    host: &Host,
) -> Result<()> {
    for (Combination { rules, search, players, .. }, openings) in combinations.iter().zip(openings)
    {
        let loader = Loader::new(host, *rules, search.clone(), settings.backend, settings.venue);
        let starts = (0..openings.count()).map(|index| openings.playout(index));
        players.iter().try_for_each(|player| loader.check_starts(player, starts.clone()))?;
    }
    Ok(())
}

/// Perfect play must know every opening. Variants often share both, which are then checked once.
fn check_starts(roster: &Lineup, openings: &[Arc<Openings>]) -> Result<()> {
    let mut checked = HashSet::new();
    for (entrants, openings) in roster.entrants.iter().zip(openings) {
        for perfect in entrants.iter().filter_map(Entrant::perfect) {
            if checked.insert((Arc::as_ptr(openings), perfect.oracle.coverage())) {
                (0..openings.count())
                    .try_for_each(|index| perfect.check_start(&openings.playout(index)))?;
            }
        }
    }
    Ok(())
}

/// Variants with the same rules share a list.
fn draw_openings(
    settings: &Settings,
    combinations: &[Combination],
    cache: &EndgameCache,
    listener: &dyn Listener,
) -> Result<Vec<Arc<Openings>>> {
    let mut lists: Vec<Arc<Openings>> = Vec::new();
    for Combination { rules, .. } in combinations {
        let drawn = lists.iter().zip(combinations).find(|(_, earlier)| earlier.rules == *rules);
        lists.push(match drawn {
            Some((list, _)) => list.clone(),
            None => Arc::new(draw_list(settings, *rules, cache, listener)?),
        });
    }
    Ok(lists)
}

fn draw_list(
    settings: &Settings,
    rules: Rules,
    cache: &EndgameCache,
    listener: &dyn Listener,
) -> Result<Openings> {
    const SHOWN: usize = 10;
    let (start, wanted) = (start(settings, rules, listener)?, settings.games as usize / 2);
    let on_progress = &|news| listener.tables(news);
    let openings =
        Openings::new(&settings.openings, rules, start, settings.seed, wanted, cache, on_progress);
    let openings = settings.place_of("openings").blame(openings)?;
    for remarks in [&openings.faults, &openings.warnings] {
        remarks.iter().take(SHOWN).for_each(|remark| listener.warn(remark));
        if remarks.len() > SHOWN {
            listener.warn(&format!("and {} more like those", remarks.len() - SHOWN));
        }
    }
    if let Some(grading) = settings.grading() {
        if 2 * (openings.count() as u64) < grading.first_games {
            let count = counted(openings.count() as u64, "distinct opening");
            listener.note(&format!(
                "`{}` gives only {count} for {rules}, so each is played again with other seeds.",
                settings.openings
            ));
        }
        return Ok(openings.reused_up_to(wanted));
    }
    if openings.count() < wanted && settings.plays_games() {
        let count = openings.count() as u64;
        listener.warn_unrecorded(&format!(
            "`{}` gives only {} for {rules}, so each pairing plays {} games, not {}",
            settings.openings,
            counted(count, "distinct opening"),
            grouped(2 * count),
            grouped(settings.games)
        ));
    }
    Ok(openings)
}

fn start(settings: &Settings, rules: Rules, listener: &dyn Listener) -> Result<Position> {
    let (fen, place) = (settings.fen.as_deref(), settings.place_of("fen"));
    if fen.is_some() && matches!(settings.openings, OpeningSource::File(_)) {
        return place.refuse("a FEN cannot be combined with a file of openings, which has its own");
    }
    if fen.is_some() && settings.openings == OpeningSource::Endgames {
        return place
            .refuse("a FEN cannot be combined with `endgames` openings, which have their own");
    }
    place.blame(settings::start(rules, fen, listener))
}

/// Warns of a swept key that every player overrides, which would give a flat line on the chart.
fn warn_of_idle_sweep(manifest: &Manifest, listener: &dyn Listener) {
    let mut stride = manifest.variants.len();
    for axis in &manifest.sweep {
        stride /= axis.values.len();
        let along = |step: usize| &manifest.variants[step * stride];
        let is_unchanged =
            |step| (along(step).rules, &along(step).players) == (along(0).rules, &along(0).players);
        if axis.values.len() > 1 && (1..axis.values.len()).all(is_unchanged) {
            listener.warn(&format!(
                "sweeping `{}` changes nothing, since no player takes it; \
                 one with a limit of its own inherits none",
                axis.key
            ));
        }
    }
}

fn warn_of_idle_limit(settings: &Settings, combinations: &[Combination], listener: &dyn Listener) {
    let key = "max_plies";
    let is_asked =
        settings.places.contains_key(key) || settings.sweep.iter().any(|axis| axis.name() == key);
    if is_asked && combinations.iter().all(|variant| variant.rules.ply_limit().is_none()) {
        listener.warn("max_plies counts only with ending = \"competition\"");
    }
}
