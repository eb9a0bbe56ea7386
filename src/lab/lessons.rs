//! Stored games, as positions to learn from.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use plylab_common::text::{counted, grouped, shell};
use plylab_learning::analysis::Game;
use plylab_learning::training::Collection;
use plylab_learning::tuning::top_score;

use super::archive::Archive;
use super::{Conditions, Lab};

impl Lab<'_> {
    /// Up to `most` games from results folders and PDN files. Those of no use are told of.
    pub(super) fn collect(
        &self,
        from: &[PathBuf],
        most: u64,
        conditions: &Conditions,
    ) -> Result<Collection> {
        let mut collection = Collection::new(conditions.rules()?);
        for path in from {
            self.collect_from(path, most, conditions, &mut collection)?;
        }
        if collection.count() >= collection.room() {
            let (games, room) =
                (counted(collection.games, "game"), grouped(collection.room() as u64));
            self.listener
                .warn(&format!("only the first {games} are used, since {room} positions fit"));
        }
        Ok(collection)
    }

    fn collect_from(
        &self,
        path: &Path,
        most: u64,
        conditions: &Conditions,
        collection: &mut Collection,
    ) -> Result<()> {
        let (archive, before) = (Archive::open(path, conditions, self.listener)?, collection.games);
        let (mut unfit, mut first_fault) = (0, None);
        for entry in archive.entries() {
            if collection.games >= most || collection.count() >= collection.room() {
                return Ok(());
            }
            if let Err(fault) = entry.and_then(|entry| add(&entry.game, collection)) {
                unfit += 1;
                first_fault.get_or_insert(fault);
            }
        }
        let name = path.display();
        match (first_fault, collection.games > before) {
            (None, true) => {}
            (None, false) => bail!("{name} has no games"),
            (Some(fault), false) => bail!("{name} has no game to learn from: {fault:#}"),
            (Some(fault), true) => {
                let unfit = counted(unfit, "game");
                self.listener.warn(&format!("passed over {unfit} of {name}; the first: {fault:#}"));
            }
        }
        Ok(())
    }
}

fn add(game: &Game, collection: &mut Collection) -> Result<()> {
    let Game { number, rules, .. } = game;
    if rules.geometry() != collection.rules.geometry() {
        let flags = Some(shell::join(rules.flags())).filter(|flags| !flags.is_empty());
        bail!("game {number} is of {rules}, which needs {}", flags.unwrap_or("no flags".into()));
    }
    let Some(score) = game.score else { bail!("game {number} is unfinished, or was forfeited") };
    let playout = game.playout()?;
    let on_the_board = playout.outcome().filter(|outcome| outcome.winner.is_some() || score == 0.5);
    let score = on_the_board.map_or(score as f32, |outcome| top_score(outcome, playout.position()));
    collection.add_stored(&playout, game.opening_plies, score);
    Ok(())
}
