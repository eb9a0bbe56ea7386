//! Stored games, as positions to learn from.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use plylab_common::text::{counted, grouped, shell};
use plylab_learning::analysis::StoredGame;
use plylab_learning::samples::top_score;
use plylab_learning::training::Dataset;

use super::archive::GameArchive;
use super::{Conditions, Lab};

impl Lab<'_> {
    /// Adds up to `most` games from results folders and PDN files, and warns of any it passes over.
    pub(super) fn read_dataset(
        &self,
        from: &[PathBuf],
        most: u64,
        conditions: &Conditions,
        mut dataset: Dataset,
    ) -> Result<Dataset> {
        for path in from {
            self.add_archive(path, most, conditions, &mut dataset)?;
        }
        if dataset.count() >= dataset.room() {
            let (games, room) = (counted(dataset.games, "game"), grouped(dataset.room() as u64));
            self.listener
                .warn(&format!("only the first {games} are used, since {room} positions fit"));
        }
        Ok(dataset)
    }

    fn add_archive(
        &self,
        path: &Path,
        most: u64,
        conditions: &Conditions,
        dataset: &mut Dataset,
    ) -> Result<()> {
        let (archive, before) =
            (GameArchive::open(path, conditions, self.listener)?, dataset.games);
        let (mut skipped, mut first_fault) = (0, None);
        for entry in archive.entries() {
            if dataset.games >= most || dataset.count() >= dataset.room() {
                return Ok(());
            }
            if let Err(fault) = entry.and_then(|entry| add(&entry.game, dataset)) {
                skipped += 1;
                first_fault.get_or_insert(fault);
            }
        }
        let name = path.display();
        match (first_fault, dataset.games > before) {
            (None, true) => {}
            (None, false) => bail!("{name} has no games"),
            (Some(fault), false) => bail!("{name} has no game to learn from: {fault:#}"),
            (Some(fault), true) => {
                let skipped = counted(skipped, "game");
                self.listener
                    .warn(&format!("passed over {skipped} of {name}; the first: {fault:#}"));
            }
        }
        Ok(())
    }
}

fn add(game: &StoredGame, dataset: &mut Dataset) -> Result<()> {
    let StoredGame { number, rules, .. } = game;
    if !rules.has_same_board(&dataset.rules) {
        let flags = Some(shell::join(rules.flags())).filter(|flags| !flags.is_empty());
        bail!("game {number} is of {rules}, which needs {}", flags.unwrap_or("no flags".into()));
    }
    let Some(score) = game.score else { bail!("game {number} is unfinished, or was forfeited") };
    let playout = game.playout()?;
    let on_the_board = playout.outcome().filter(|outcome| outcome.winner.is_some() || score == 0.5);
    let score = on_the_board.map_or(score as f32, |outcome| top_score(outcome, playout.position()));
    dataset.add_stored(&playout, game.opening_plies, score);
    Ok(())
}
