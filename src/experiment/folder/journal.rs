//! `games.csv` while it is written: rows are added as games end, and put in order at the last.
//!
//! An editor may save over the file at any moment, so each row also goes to a spare copy that has
//! no name. The file is made again from that copy, and what the editor saved is kept beside it.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use plylab_common::text::{Digest, cannot_write, sync};

use super::{Folder, Outputs};
use crate::locked;
use crate::record::{GAMES_FILE, GameRecord, Manifest, RowWriter};

/// How often the file is forced to disk. A crash of plylab loses no row; a power cut loses the rows
/// of about this long.
const SYNC_EVERY: Duration = Duration::from_secs(5);
/// How often the file's length is compared with what was written.
const CHECK_EVERY: Duration = Duration::from_millis(100);

pub struct Journal<'a> {
    path: PathBuf,
    writer: RowWriter<'a>,
    outputs: Outputs<'a>,
    state: Mutex<JournalState>,
}

struct JournalState {
    spare: File,
    rows: RowIndex,
    /// Closed while it is replaced, as Windows demands.
    file: Option<File>,
    /// A digest of all that we have written to the file.
    digest: Digest,
    checked: Instant,
    synced: Instant,
}

#[derive(Default)]
struct RowIndex {
    places: Vec<RowPlace>,
    end: u64,
    /// A write that failed may have left half a row, which must stay the last.
    failed: Option<io::ErrorKind>,
}

/// Where a game's row is in the spare copy.
struct RowPlace {
    game: u64,
    start: u64,
    length: usize,
}

impl<'a> Journal<'a> {
    /// Writes `games.csv` afresh with these games, which may be streaming from the old one.
    pub fn begin(
        folder: &'a Folder<'_>,
        manifest: &'a Manifest,
        games: impl IntoIterator<Item = Result<GameRecord>>,
    ) -> Result<Self> {
        let (path, now) = (folder.path.join(GAMES_FILE), Instant::now());
        let spare = tempfile::tempfile_in(&folder.path).with_context(|| cannot_write(&path))?;
        let (writer, mut rows) = (RowWriter::new(manifest), RowIndex::default());
        for game in games {
            let game = game?;
            game.save_log(&folder.path)?;
            let added = rows.add([&spare], game.fixture.game, &writer.row(&game));
            added.with_context(|| cannot_write(&path))?;
        }
        let digest = Digest::default();
        let state =
            Mutex::new(JournalState { spare, rows, file: None, digest, checked: now, synced: now });
        let journal = Self { path, writer, outputs: folder.outputs(), state };
        journal.rewrite(&mut locked(&journal.state), &|_| true, |_, _| true)?;
        Ok(journal)
    }

    pub fn add(&self, game: &GameRecord) -> Result<()> {
        let (row, failed) = (self.writer.row(game), || cannot_write(&self.path));
        game.save_log(self.outputs.folder)?;
        let mut state = locked(&self.state);
        self.restore_if_edited(&mut state)?;
        let JournalState { spare, rows, file, digest, synced, .. } = &mut *state;
        let file = file.as_ref().with_context(failed)?;
        rows.add([file, spare], game.fixture.game, &row).with_context(failed)?;
        digest.add(&row);
        if synced.elapsed() > SYNC_EVERY {
            *synced = Instant::now();
            let file = file.try_clone();
            // The other threads play on meanwhile.
            drop(state);
            file.and_then(|file| sync(&file)).with_context(failed)?;
        }
        Ok(())
    }

    /// Puts the rows in order, leaving out any game whose number does not count.
    pub fn finish(self, counts: &dyn Fn(u64) -> bool) -> Result<()> {
        self.rewrite(&mut locked(&self.state), counts, |found, written| found == written)
    }

    /// Makes the file again if another program has changed its length. Any other change is found
    /// by its digest, at the finish.
    fn restore_if_edited(&self, state: &mut JournalState) -> Result<()> {
        if state.checked.elapsed() < CHECK_EVERY || state.rows.failed.is_some() {
            return Ok(());
        }
        state.checked = Instant::now();
        let written = self.writer.header().len() as u64 + state.rows.end;
        if fs::metadata(&self.path).is_ok_and(|found| found.len() == written) {
            return Ok(());
        }
        self.rewrite(state, &|_| true, |_, _| false)
    }

    /// Writes the file again from the spare copy. `may_go` says whether the old file can be deleted,
    /// given its digest and the digest of what we wrote to it; if not, it is kept beside the new.
    fn rewrite(
        &self,
        state: &mut JournalState,
        counts: &dyn Fn(u64) -> bool,
        may_go: fn(&str, &str) -> bool,
    ) -> Result<()> {
        let (draft, failed) = (self.outputs.draft(GAMES_FILE)?, || cannot_write(&self.path));
        let header = self.writer.header();
        state.rows.copy(&header, &state.spare, counts, draft.file()).with_context(failed)?;
        let written = std::mem::replace(&mut state.digest, draft.digest()?).hex();
        state.file = None;
        self.outputs.publish_over(draft, |found| may_go(found, &written))?;
        state.file = Some(File::options().append(true).open(&self.path).with_context(failed)?);
        Ok(())
    }
}

impl RowIndex {
    /// Writes the header, and then the rows that count, in order.
    fn copy(
        &mut self,
        header: &str,
        mut spare: &File,
        counts: &dyn Fn(u64) -> bool,
        out: &File,
    ) -> io::Result<()> {
        let (mut from, mut out) = (BufReader::new(spare), BufWriter::with_capacity(1 << 16, out));
        let (mut at, mut row) = (self.end, Vec::new());
        out.write_all(header.as_bytes())?;
        self.places.sort_unstable_by_key(|place| place.game);
        for place in self.places.iter().filter(|place| counts(place.game)) {
            from.seek_relative(place.start as i64 - at as i64)?;
            row.resize(place.length, 0);
            from.read_exact(&mut row)?;
            out.write_all(&row)?;
            at = place.start + place.length as u64;
        }
        spare.seek(SeekFrom::End(0))?;
        out.flush()
    }

    fn add<const N: usize>(
        &mut self,
        files: [impl Write; N],
        game: u64,
        row: &[u8],
    ) -> io::Result<()> {
        if let Some(kind) = self.failed {
            return Err(kind.into());
        }
        for mut file in files {
            file.write_all(row).inspect_err(|error| self.failed = Some(error.kind()))?;
        }
        self.places.push(RowPlace { game, start: self.end, length: row.len() });
        self.end += row.len() as u64;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::testing::{game, games_csv, manifest};

    #[test]
    fn nothing_is_written_after_half_a_row() {
        let (mut rows, mut full_disk, mut freed) = (RowIndex::default(), [0; 3], Vec::new());
        assert!(rows.add([&mut full_disk[..]], 1, b"whole\n").is_err());
        assert!(rows.add([&mut freed], 2, b"whole\n").is_err());
        assert!(freed.is_empty());
    }

    #[test]
    fn a_save_during_a_run_loses_neither_the_games_nor_what_was_saved() {
        type Save = fn(&PathBuf, &str);
        let in_place: Save = |path, text| fs::write(path, text).unwrap();
        let by_renaming: Save = |path, text| {
            fs::write(path.with_extension("new"), text).unwrap();
            fs::rename(path, path.with_extension("old")).unwrap();
            fs::rename(path.with_extension("new"), path).unwrap();
        };
        let manifest = manifest(&["a", "b"], 3);
        let games: Vec<_> = manifest.schedule().in_playing_order().map(game).collect();
        let so_far = games_csv(&manifest, &[games[5].clone(), games[4].clone()]);
        let edits =
            [so_far[..200].to_owned(), so_far.replace("gave", "GAVE"), so_far.clone() + "x"];
        for (save, edit) in edits.iter().flat_map(|edit| [(in_place, edit), (by_renaming, edit)]) {
            let place = tempfile::tempdir().unwrap();
            let folder = Folder::claim(place.path(), &()).unwrap();
            let journal = Journal::begin(&folder, &manifest, []).unwrap();
            for game in games.iter().rev() {
                journal.add(game).unwrap();
                if game.fixture.game == 5 {
                    save(&journal.path, edit);
                    locked(&journal.state).checked -= CHECK_EVERY;
                }
            }
            journal.finish(&|_| true).unwrap();
            let read = |name| fs::read_to_string(place.path().join(name)).unwrap();
            assert_eq!(read("games.csv"), games_csv(&manifest, &games));
            assert!(read("games.csv.1").starts_with(edit), "{}", read("games.csv.1"));
        }
    }
}
