//! The plan of a run that is already stored, made from its results folder alone.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use plylab_play::{Host, Keys, PlayerSpec};
use plylab_script::Backend;

use super::roster::Lineup;
use super::{Plan, draw_openings};
use crate::merge::scripts_of;
use crate::record::{JobRecord, Manifest, OpeningList, PlayerRecord, Record, Variant};
use crate::settings::Combination;
use crate::{Listener, OpeningSource, Openings, Runner, Settings};

impl Plan {
    /// Whether every player is a stored script, or built in.
    pub fn can_repeat(manifest: &Manifest) -> bool {
        manifest.players().all(PlayerRecord::is_run_by_plylab)
    }

    /// It reads no file outside the folder, and starts no program: a folder may come from anyone.
    pub fn repeating(
        record: &Record,
        backend: Backend,
        host: &Host,
        runner: &Runner,
        listener: &dyn Listener,
    ) -> Result<Self> {
        let stored = &record.manifest;
        let combinations = stored.variants.iter().map(|variant| combination(variant, record));
        let combinations = combinations.collect::<Result<Vec<_>>>()?;
        let mut settings = Settings {
            fen: stored.variants[0].openings.fen.clone(),
            games: stored.games,
            seed: stored.seed,
            pairing: stored.pairing,
            backend,
            job: stored
                .job
                .clone()
                .filter(|job| matches!(job, JobRecord::Grade(_) | JobRecord::Cost(_))),
            ..Settings::new(&stored.title)
        };
        settings.add_specs(combinations[0].players.clone())?;
        let openings = match built_in_source(&stored.variants[0].openings) {
            Some(source) => {
                settings.openings = source;
                draw_openings(&settings, &combinations, &host.endgames, listener)?
            }
            None => openings_from_games(record)?,
        };
        let Lineup { entrants, loader, left_out } =
            Lineup::new(&settings, &combinations, host, runner, listener)?;
        // Whoever could not play would shift the others' places, and so their marks.
        if let Some(lost) = left_out.first() {
            bail!("the copy of {} no longer loads: {}", lost.name, lost.in_full());
        }
        let mut manifest = Manifest { version: env!("CARGO_PKG_VERSION").into(), ..stored.clone() };
        for ((variant, list), entrants) in
            manifest.variants.iter_mut().zip(&openings).zip(&entrants)
        {
            adopt_openings(&mut variant.openings, list, record)?;
            for (player, entrant) in variant.players.iter_mut().zip(entrants) {
                if let (Some(copy), Some(searcher)) = (&mut player.script, entrant.searcher()) {
                    copy.compiled = searcher.heuristic.backend() == Backend::Compiled;
                }
            }
        }
        let (schedule, scripts) = (manifest.schedule(), scripts_of(record)?);
        Ok(Self { manifest, schedule, entrants, openings, scripts, loader, inputs: Vec::new() })
    }
}

fn combination(variant: &Variant, record: &Record) -> Result<Combination> {
    let players = variant.players.iter().map(|player| spec(player, record));
    Ok(Combination {
        values: variant.values.clone(),
        rules: variant.rules,
        // The record has every key that was in force for each player.
        search: Keys::default(),
        players: players.collect::<Result<_>>()?,
    })
}

fn spec(player: &PlayerRecord, record: &Record) -> Result<PlayerSpec> {
    let mut spec = match player.built_in() {
        Some(who) => PlayerSpec { who, keys: player.keys.clone() },
        None if player.script.is_some() => record.player(player)?,
        None => bail!(
            "{} holds only scripts, and `{}` is a bot or a person; give the run's own command again",
            record.folder.display(),
            player.name
        ),
    };
    spec.keys.name = Some(player.name.clone());
    Ok(spec)
}

/// `None` for a file of openings.
fn built_in_source(list: &OpeningList) -> Option<OpeningSource> {
    let others = [OpeningSource::Auto, OpeningSource::Ballots, OpeningSource::Start];
    let named = others.into_iter().find(|source| source.to_string() == list.source);
    list.are_won.then_some(OpeningSource::Endgames).or(named)
}

/// Each variant's openings, up to the first that no stored game has.
fn openings_from_games(record: &Record) -> Result<Vec<Arc<Openings>>> {
    let mut found = BTreeMap::new();
    for game in record.games()? {
        let game = game?;
        let key = (game.fixture.variant, game.fixture.opening);
        if found.contains_key(&key) {
            continue;
        }
        let mut playout = record.replay(&game)?;
        while playout.plies() > game.opening_plies {
            playout.undo();
        }
        found.insert(key, playout);
    }
    let list = |(place, variant): (usize, &Variant)| {
        let playouts = || (0..).map_while(|opening| found.get(&(place, opening)));
        let list = Openings::listed(variant.rules, record.manifest.seed, playouts());
        let list = list.with_context(|| lacks_openings(&record.folder))?;
        Ok(Arc::new(list.reused_up_to(playouts().count())))
    };
    record.manifest.variants.iter().enumerate().map(list).collect()
}

/// Checks that the openings are the stored ones. A sequential test may have needed only the first.
fn adopt_openings(stored: &mut OpeningList, list: &Openings, record: &Record) -> Result<()> {
    if record.manifest.stops_early() && list.count() < stored.count {
        (stored.count, stored.sha256) = (list.count(), list.sha256().into());
    }
    ensure!(list.count() == stored.count, lacks_openings(&record.folder));
    ensure!(
        list.sha256() == stored.sha256,
        "the openings that {} played cannot be made again",
        record.folder.display()
    );
    Ok(())
}

fn lacks_openings(folder: &Path) -> String {
    format!(
        "the openings came from a file, and the games in {} do not have them all; \
         finish or merge that run first",
        folder.display()
    )
}
