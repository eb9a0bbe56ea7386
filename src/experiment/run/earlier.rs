//! What becomes of the games that were played before: resumed, set aside or carried over.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use plylab_common::text::counted;

use super::Run;
use crate::folder::{Folder, Journal, Outputs, carry_over};
use crate::ledger::Ledger;
use crate::record::{GAMES_FILE, Manifest, Record};

/// What a run finds in its folder.
pub enum Found {
    Nothing,
    /// Results that must make way.
    Other(Manifest),
    /// The same experiment, with games to play or to put in order.
    Unfinished(Record, Ledger),
    Finished(Manifest),
}

impl Run<'_> {
    pub(super) fn look_in(&self, folder: &Folder<'_>) -> Result<Found> {
        let manifest = &self.plan.manifest;
        let Some(stored) = folder.record()? else { return Ok(Found::Nothing) };
        if stored.manifest.shard != manifest.shard || stored.manifest.difference(manifest).is_some()
        {
            return Ok(Found::Other(stored.manifest));
        }
        let (ledger, is_final) =
            take_stock(&stored).context("cannot resume; mend the file, or give another --out")?;
        // Games that may go another way are worth playing again, but not for one shard of many.
        let is_stale = !manifest.is_reproducible() && manifest.shard.is_none();
        Ok(match is_final {
            false => Found::Unfinished(stored, ledger),
            true if (is_stale || self.afresh) && folder.has_report() => {
                Found::Other(stored.manifest)
            }
            true => Found::Finished(stored.manifest),
        })
    }

    /// Sets the stored results aside, and returns where if they are not to be kept there.
    pub(super) fn make_way(
        &self,
        folder: &Folder<'_>,
        stored: &Manifest,
    ) -> Result<Option<PathBuf>> {
        let place = folder.set_aside()?;
        let earlier = Outputs { folder: &place, listener: self.listener };
        if self.disposable == Some(stored) && earlier.is_unedited(place.clone()) {
            return Ok(Some(place));
        }
        let change = stored.difference(&self.plan.manifest);
        let why = change.map_or_else(String::new, |what| format!(", since {what} has changed"));
        self.listener.note(&format!("The earlier results are kept in {}{why}.", place.display()));
        Ok(None)
    }

    /// Even a resumed run looks back, since it may have been stopped while it did so.
    pub(super) fn carry(
        &self,
        folder: &Folder<'_>,
        journal: &Journal<'_>,
        ledger: &mut Ledger,
        doomed: Option<&Path>,
    ) -> Result<()> {
        for earlier in folder.earlier().filter_map(|place| Record::open(&place).ok()) {
            if self.afresh || ledger.is_finished() {
                break;
            }
            let before = ledger.played();
            if let Err(fault) = carry_over(&earlier, self.plan, journal, ledger)? {
                self.listener.warn(&format!("{fault:#}; the games from there on are played again"));
            }
            if ledger.played() > before {
                let games = counted(ledger.played() - before, "unchanged game");
                let is_kept = doomed != Some(&earlier.folder);
                let from = is_kept.then(|| format!(" from {}", earlier.folder.display()));
                self.listener.note(&format!("Carried over {games}{}.", from.unwrap_or_default()));
            }
        }
        Ok(())
    }
}

/// The games stored, and whether `games.csv` is in its final form.
fn take_stock(stored: &Record) -> Result<(Ledger, bool)> {
    let (mut ledger, mut games) = (Ledger::new(&stored.manifest), stored.games()?);
    let (mut in_order, mut last) = (true, 0);
    for game in &mut games {
        let game = game?;
        in_order &= game.fixture.game > last;
        last = game.fixture.game;
        ledger.enter(&game)?;
    }
    let is_final =
        ledger.is_finished() && in_order && last <= ledger.last_game() && !games.was_torn();
    if !is_final {
        games.check_rewritable()?;
    }
    if let Some(column) = games.added_column().filter(|_| !is_final) {
        let file = stored.folder.join(GAMES_FILE);
        bail!("the column `{column}` that was added to {} would be lost", file.display());
    }
    Ok((ledger, is_final))
}
