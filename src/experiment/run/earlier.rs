//! What becomes of the games that were played before: resumed, set aside or carried over.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use plylab_common::text::counted;

use super::{FolderState, Run};
use crate::folder::{Folder, Journal, Outputs, carry_over};
use crate::ledger::Ledger;
use crate::record::{GAMES_FILE, Manifest, Record};

impl Run<'_> {
    pub(super) fn inspect(&self, folder: &Folder<'_>) -> Result<FolderState> {
        let manifest = &self.plan.manifest;
        let Some(stored) = folder.record()? else { return Ok(FolderState::Empty) };
        if stored.manifest.shard != manifest.shard || stored.manifest.difference(manifest).is_some()
        {
            return Ok(FolderState::Other(stored.manifest));
        }
        let (ledger, is_final) =
            read_ledger(&stored).context("cannot resume; mend the file, or give another --out")?;
        // Games that depend on a clock or a bot may differ next time, so a finished run of them is
        // played again. A finished shard is kept, so that a cluster's job can safely be rerun.
        let is_stale = !manifest.is_reproducible() && manifest.shard.is_none();
        Ok(match is_final {
            false => FolderState::Unfinished(stored, Box::new(ledger)),
            true if (is_stale || self.afresh) && folder.has_report() => {
                FolderState::Other(stored.manifest)
            }
            true => FolderState::Finished(stored.manifest),
        })
    }

    /// Moves the stored results aside. If they are to be deleted once their games have been
    /// carried over, it returns where they now are.
    pub(super) fn set_aside_earlier(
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

    /// Copies in the games of earlier results that would come out the same. A resumed run does
    /// this too, since it may have been stopped halfway through.
    pub(super) fn carry(
        &self,
        folder: &Folder<'_>,
        journal: &Journal<'_>,
        ledger: &mut Ledger,
        to_delete: Option<&Path>,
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
                let is_kept = to_delete != Some(&earlier.folder);
                let from = is_kept.then(|| format!(" from {}", earlier.folder.display()));
                self.listener.note(&format!("Carried over {games}{}.", from.unwrap_or_default()));
            }
        }
        Ok(())
    }
}

/// The games stored, and whether `games.csv` is in its final form.
fn read_ledger(stored: &Record) -> Result<(Ledger, bool)> {
    let (mut ledger, mut games) = (Ledger::new(&stored.manifest), stored.games()?);
    let (mut in_order, mut last) = (true, 0);
    for game in &mut games {
        let game = game?;
        in_order &= game.fixture.game > last;
        last = game.fixture.game;
        ledger.enter(&game)?;
    }
    let is_final = ledger.is_finished() && in_order && !ledger.has_surplus() && !games.was_torn();
    if !is_final {
        games.check_rewritable()?;
    }
    if let Some(column) = games.added_column().filter(|_| !is_final) {
        let file = stored.folder.join(GAMES_FILE);
        bail!("the column `{column}` that was added to {} would be lost", file.display());
    }
    Ok((ledger, is_final))
}
