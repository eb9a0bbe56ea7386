//! `games.csv` while it is written: rows are added as games end, and put in order at the last.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::Folder;
use crate::experiment::locked;
use crate::experiment::record::{GAMES_FILE, GameRecord, Manifest};
use crate::text::{Draft, cannot_write, replace};

/// A row outlives this process at once, and a power cut after about this long.
const SYNC_EVERY: Duration = Duration::from_secs(5);

pub struct Journal<'a> {
    path: PathBuf,
    manifest: &'a Manifest,
    file: File,
    rows: Mutex<Rows>,
}

struct Rows {
    /// Where each game's row is in the file, by game number less one; empty if it has none.
    places: Vec<Range<u64>>,
    end: u64,
    /// A write that failed may have left half a row, which must stay the last.
    failed: Option<io::ErrorKind>,
    synced: Instant,
}

impl<'a> Journal<'a> {
    /// Writes `games.csv` afresh with these games, which may be streaming from the old one.
    pub fn begin(
        folder: &Folder,
        manifest: &'a Manifest,
        games: impl IntoIterator<Item = Result<GameRecord>>,
    ) -> Result<Self> {
        let path = folder.path.join(GAMES_FILE);
        let draft = Draft::create(&path)?;
        let header = GameRecord::header();
        draft.append(header.as_bytes())?;
        let places = vec![0..0; manifest.schedule().games() as usize];
        let mut rows =
            Rows { places, end: header.len() as u64, failed: None, synced: Instant::now() };
        for game in games {
            let game = game?;
            rows.add(draft.file(), game.fixture.game, &game.row(manifest))
                .with_context(|| cannot_write(&path))?;
        }
        Ok(Self { path, manifest, file: draft.publish()?, rows: Mutex::new(rows) })
    }

    pub fn add(&self, game: &GameRecord) -> Result<()> {
        let row = game.row(self.manifest);
        let mut rows = locked(&self.rows);
        rows.add(&self.file, game.fixture.game, &row).with_context(|| cannot_write(&self.path))?;
        if rows.synced.elapsed() > SYNC_EVERY {
            rows.synced = Instant::now();
            // The other threads play on meanwhile.
            drop(rows);
            self.sync()?;
        }
        Ok(())
    }

    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().with_context(|| cannot_write(&self.path))
    }

    /// Puts the rows in order, leaving out any after `last_game`.
    pub fn finish(self, last_game: u64) -> Result<()> {
        let (rows, header) = (locked(&self.rows), GameRecord::header());
        let kept = || rows.places[..last_game as usize].iter().filter(|place| !place.is_empty());
        let follows = |end, place: &Range<u64>| (place.start == end).then_some(place.end);
        if kept().try_fold(header.len() as u64, follows) == Some(rows.end) {
            return self.sync();
        }
        replace(&self.path, |out| {
            let (mut unsorted, mut at) = (BufReader::new(File::open(&self.path)?), 0);
            let mut row = Vec::new();
            out.write_all(header.as_bytes())?;
            for place in kept() {
                unsorted.seek_relative(place.start as i64 - at as i64)?;
                row.resize((place.end - place.start) as usize, 0);
                unsorted.read_exact(&mut row)?;
                out.write_all(&row)?;
                at = place.end;
            }
            Ok(())
        })
    }
}

impl Rows {
    fn add(&mut self, mut file: impl Write, game: u64, row: &[u8]) -> io::Result<()> {
        if let Some(kind) = self.failed {
            return Err(kind.into());
        }
        file.write_all(row).inspect_err(|error| self.failed = Some(error.kind()))?;
        let start = self.end;
        self.end += row.len() as u64;
        self.places[game as usize - 1] = start..self.end;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_written_after_half_a_row() {
        let mut rows = Rows { places: vec![0..0; 2], end: 0, failed: None, synced: Instant::now() };
        let (mut full_disk, mut freed) = ([0; 3], Vec::new());
        assert!(rows.add(&mut full_disk[..], 1, b"whole\n").is_err());
        assert!(rows.add(&mut freed, 2, b"whole\n").is_err());
        assert!(freed.is_empty());
    }
}
