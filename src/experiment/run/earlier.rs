//! What becomes of the games that were played before: resumed, set aside or carried over.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use plylab_common::text::counted;
use plylab_play::Venue;

use super::{FolderState, Run};
use crate::carry::{Carrier, RefusedGames, Reuse};
use crate::folder::{Folder, Journal, Outputs};
use crate::ledger::Ledger;
use crate::record::{GAMES_FILE, JobRecord, Manifest, Record};

impl Run<'_> {
    /// A competition that is on show is played for its audience, unless the user says otherwise.
    pub(super) fn reuse_when(&self, is_watched: bool) -> Reuse {
        let is_on_show = is_watched && self.plan.loader.venue == Venue::Referee;
        if is_on_show && self.reuse == Reuse::Repeatable { Reuse::Nothing } else { self.reuse }
    }

    pub(super) fn inspect(&self, folder: &Folder<'_>, reuse: Reuse) -> Result<FolderState> {
        let manifest = &self.plan.manifest;
        let Some(stored) = folder.record()? else { return Ok(FolderState::Empty) };
        if stored.manifest.shard != manifest.shard || stored.manifest.difference(manifest).is_some()
        {
            return Ok(FolderState::Other(stored.manifest));
        }
        let (ledger, is_final) =
            read_ledger(&stored).context("cannot resume; mend the file, or give another --out")?;
        if !is_final {
            return Ok(FolderState::Unfinished(stored, Box::new(ledger)));
        }
        let is_kept = match self.reuse {
            _ if !folder.has_report() => true,
            Reuse::Nothing => false,
            // A finished shard is kept, so that a cluster's job can safely be rerun.
            _ if manifest.is_reproducible() || manifest.shard.is_some() => true,
            _ => reuse != Reuse::Nothing && Carrier::new(&stored, self.plan, reuse).keeps_all()?,
        };
        Ok(if is_kept {
            FolderState::Finished(stored.manifest)
        } else {
            FolderState::Other(stored.manifest)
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

    /// Copies in the games of earlier results, and gives those of the latest that were refused. A
    /// resumed run does this too, since it may have been stopped halfway through.
    pub(super) fn carry(
        &self,
        folder: &Folder<'_>,
        journal: &Journal<'_>,
        ledger: &mut Ledger,
        reuse: Reuse,
        to_delete: Option<&Path>,
    ) -> Result<RefusedGames> {
        let mut refusals = RefusedGames::default();
        for (age, place) in folder.earlier().enumerate() {
            if reuse == Reuse::Nothing || ledger.is_finished() {
                break;
            }
            let Ok(earlier) = Record::open_games(&place) else { continue };
            let (before, noted) = (ledger.played(), (age == 0).then_some(&mut refusals));
            let carrier = Carrier::new(&earlier, self.plan, reuse);
            if let Err(fault) = carrier.carry_over(journal, ledger, noted)? {
                self.listener.warn(&format!("{fault:#}; the games from there on are played again"));
            }
            if ledger.played() > before {
                let games = counted(ledger.played() - before, "unchanged game");
                let is_kept = to_delete != Some(&earlier.folder);
                let from = is_kept.then(|| format!(" from {}", earlier.folder.display()));
                self.listener.note(&format!("Carried over {games}{}.", from.unwrap_or_default()));
            }
        }
        Ok(refusals)
    }

    /// Says why games of the results that were just set aside are to be played again.
    pub(super) fn explain(&self, mut refusals: RefusedGames, ledger: &Ledger, reuse: Reuse) {
        if reuse != self.reuse {
            return self
                .listener
                .note("No game is carried over, since these are on show and --keep is not given.");
        }
        refusals.retain_wanted(ledger);
        // Whoever edits a script and plays it again expects nothing to carry over.
        if reuse == Reuse::Repeatable && ledger.played() == 0 && refusals.are_all_edits() {
            return;
        }
        let manifest = &self.plan.manifest;
        let can_keep = matches!(manifest.job, None | Some(JobRecord::Ablate { .. }));
        refusals.sentences(manifest, can_keep).iter().for_each(|text| self.listener.note(text));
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
