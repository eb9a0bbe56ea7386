//! Streams `games.csv`, as we wrote it or as a spreadsheet saved it again.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use csv::ByteRecord;
use plylab_common::limits;
use plylab_common::text::{self, LostLetters};

use super::cells::{ColumnLayout, RowCells};
use super::{GameRecord, Manifest, Schedule};

const BUFFER_BYTES: usize = 64 << 10;

/// The games of one file. A last line that a crash cut short is passed over.
pub struct GameReader<'a> {
    path: PathBuf,
    manifest: &'a Manifest,
    schedule: Schedule,
    rows: CsvRows,
    layout: Option<ColumnLayout>,
    seen: Vec<bool>,
    torn: bool,
    lost_letters: Option<LostLetters>,
}

impl<'a> GameReader<'a> {
    pub(super) fn open(path: &Path, manifest: &'a Manifest) -> Result<Self> {
        let rows =
            CsvRows::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let schedule = manifest.schedule();
        let seen = vec![false; schedule.games() as usize];
        Ok(Self {
            path: path.to_owned(),
            manifest,
            schedule,
            rows,
            layout: None,
            seen,
            torn: false,
            lost_letters: None,
        })
    }

    /// A column that is not ours, among the rows read so far.
    pub fn added_column(&self) -> Option<&str> {
        self.layout.as_ref()?.added_column.as_deref()
    }

    /// What the rows read so far have lost, if a spreadsheet saved them in another encoding.
    pub fn lost_letters(&self) -> Option<&LostLetters> {
        self.lost_letters.as_ref()
    }

    /// Refuses to let the rows read so far be written again, if that would lose letters.
    pub fn check_rewritable(&self) -> Result<()> {
        self.lost_letters().map_or(Ok(()), |lost| Err(lost.refuse_rewrite()))
    }

    /// Whether a line was passed over for being cut short.
    pub fn was_torn(&self) -> bool {
        self.torn
    }

    fn next_game(&mut self) -> Result<Option<GameRecord>> {
        while self.rows.advance()? {
            let line = self.rows.row.position().map_or(0, csv::Position::line);
            // A crash may have cut the last line short in the middle of a letter.
            let is_utf8 = str::from_utf8(self.rows.row.as_slice()).is_ok() || self.rows.is_torn();
            if !is_utf8 && self.lost_letters.is_none() {
                let file = self.path.display().to_string();
                self.lost_letters = Some(LostLetters { file, line });
            }
            match self.read_row() {
                Ok(None) => {}
                Ok(game) => return Ok(game),
                Err(_) if self.rows.is_torn() => self.torn = true,
                Err(error) if !is_utf8 => bail!("line {line}: {error:#}; save the file as UTF-8"),
                Err(error) => return Err(error.context(format!("line {line}"))),
            }
        }
        Ok(None)
    }

    /// The game in the present row, or `None` if that is the header.
    fn read_row(&mut self) -> Result<Option<GameRecord>> {
        let Some(layout) = &self.layout else {
            // Excel's hint of the delimiter.
            if self.rows.row.as_slice() == b"sep=" {
                return Ok(None);
            }
            self.layout = Some(ColumnLayout::new(&self.rows.row, self.rows.delimiter)?);
            return Ok(None);
        };
        let mut game =
            RowCells { row: &self.rows.row, layout }.game(self.manifest, &self.schedule)?;
        let number = game.fixture.game;
        let repeated = std::mem::replace(&mut self.seen[number as usize - 1], true);
        ensure!(!repeated, "game {number} is listed twice");
        game.log = game.stored_log(self.path.parent().unwrap_or(&self.path));
        Ok(Some(game))
    }
}

impl Iterator for GameReader<'_> {
    type Item = Result<GameRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_game().with_context(|| format!("cannot read {}", self.path.display())).transpose()
    }
}

/// The rows that are not blank.
struct CsvRows {
    reader: csv::Reader<Box<dyn Read + Send>>,
    delimiter: u8,
    /// The file's length, if its last line has no end.
    ragged_end: Option<u64>,
    row: ByteRecord,
}

impl CsvRows {
    fn open(path: &Path) -> Result<Self> {
        let mut file = match File::open(path) {
            // The run was killed before its first game.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self::new(io::empty())?);
            }
            opened => BufReader::new(opened?),
        };
        // Zeros are UTF-16, which is decoded whole. It comes from a spreadsheet, so it fits.
        if file.fill_buf()?.iter().take(8).any(|&byte| byte == 0) {
            return Ok(Self::new(Cursor::new(text::read(path, limits::GAME_FILE_BYTES)?))?);
        }
        Ok(Self::new(file)?)
    }

    fn new(mut input: impl BufRead + Seek + Send + 'static) -> io::Result<Self> {
        let length = input.seek(SeekFrom::End(0))?;
        input.seek(SeekFrom::Start(length.saturating_sub(1)))?;
        let ended = matches!(input.fill_buf()?.first(), Some(b'\n' | b'\r'));
        input.rewind()?;
        let mut head = input.fill_buf()?.iter().copied();
        let delimiter = head.find(|byte| b",;\t|".contains(byte)).unwrap_or(b',');
        // A run in progress may add to the file, so the length is held to.
        let input: Box<dyn Read + Send> = Box::new(input.take(length));
        let reader = (csv::ReaderBuilder::new().has_headers(false).flexible(true))
            .delimiter(delimiter)
            .buffer_capacity(BUFFER_BYTES)
            .from_reader(input);
        let ragged_end = (!ended).then_some(length);
        Ok(Self { reader, delimiter, ragged_end, row: ByteRecord::new() })
    }

    fn advance(&mut self) -> csv::Result<bool> {
        while self.reader.read_byte_record(&mut self.row)? {
            if !self.row.as_slice().trim_ascii().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the present row is one last line with no end. A stray quote can swallow many.
    fn is_torn(&self) -> bool {
        self.ragged_end == Some(self.reader.position().byte())
            && !self.row.as_slice().contains(&b'\n')
    }
}
