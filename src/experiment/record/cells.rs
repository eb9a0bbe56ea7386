//! Reads one row of `games.csv` as a game. A spreadsheet may have changed it, so each cell is checked.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::ByteRecord;
use plylab_common::text::{LOST_LETTER, choose, escape};
use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, is_move_word};

use super::game::{COLUMNS, FALLBACKS, MOVE_TIMES};
use super::{Fixture, GameRecord, MANIFEST_FILE, Manifest, RecordedCost, Schedule};

/// Where each of our columns is in a file.
pub struct ColumnLayout {
    places: Vec<(&'static str, usize)>,
    width: usize,
    /// The name of a column that somebody added.
    pub added_column: Option<String>,
    delimiter: u8,
}

impl ColumnLayout {
    pub fn new(header: &ByteRecord, delimiter: u8) -> Result<Self> {
        let mut places = Vec::new();
        for column in COLUMNS.into_iter().chain(FALLBACKS).chain([MOVE_TIMES]) {
            let mut found =
                (0..header.len()).filter(|&i| decoded(&header[i]).eq_ignore_ascii_case(column));
            let place = found.next();
            ensure!(
                place.is_some() || !COLUMNS.contains(&column),
                "the header has no column `{column}`"
            );
            places.extend(place.map(|place| (column, place)));
            ensure!(found.next().is_none(), "the header has two columns named `{column}`");
        }
        let others = (0..header.len()).filter(|&place| places.iter().all(|ours| ours.1 != place));
        let added_column =
            others.map(|place| decoded(&header[place])).find(|name| !name.is_empty());
        Ok(Self {
            places,
            width: header.len(),
            added_column: added_column.map(Into::into),
            delimiter,
        })
    }
}

pub struct RowCells<'a> {
    pub row: &'a ByteRecord,
    pub layout: &'a ColumnLayout,
}

impl RowCells<'_> {
    pub fn game(&self, manifest: &Manifest, schedule: &Schedule) -> Result<GameRecord> {
        let (found, width) = (self.row.len(), self.layout.width);
        ensure!(
            self.layout.places.iter().all(|&(_, place)| place < found)
                && self.row.iter().skip(width).all(|cell| cell.trim_ascii().is_empty()),
            "it has {found} cells where the header has {width}"
        );
        let fixture = self.fixture(manifest, schedule)?;
        let (opening_plies, plies) = (self.whole("opening_plies")?, self.whole("plies")?);
        ensure!(opening_plies <= plies, "`opening_plies` is more than `plies`");
        let start = self.text("start").into_owned();
        manifest.variants[fixture.variant].rules.read_fen(&start)?;
        Ok(GameRecord {
            fixture,
            start,
            opening_plies,
            moves: self.moves(plies)?,
            plies,
            outcome: self.outcome()?,
            detail: escape::from_csv_cell(&self.text("detail")).into(),
            log: String::new(),
            costs: [
                self.cost(["top_nodes", "top_evals", "top_ms", FALLBACKS[0]])?,
                self.cost(["bottom_nodes", "bottom_evals", "bottom_ms", FALLBACKS[1]])?,
            ],
            move_ms: self.move_times(plies - opening_plies)?,
        })
    }

    /// The game's number settles five other cells, which must agree with it.
    fn fixture(&self, manifest: &Manifest, schedule: &Schedule) -> Result<Fixture> {
        let game = self.whole("game")?;
        let fixture = (schedule.numbered(game))
            .filter(|fixture| schedule.is_in(manifest.shard, fixture))
            .with_context(|| format!("the run in {MANIFEST_FILE} has no game {game}"))?;
        let variant = &manifest.variants[fixture.variant];
        let [top, bottom] = fixture.players.map(|player| &variant.players[player].name);
        let differs = |column: &str, wanted: &str| {
            let found = escape::line(&self.text(column)).into_owned();
            anyhow!(
                "`{column}` is `{found:.80}`, but by {MANIFEST_FILE} game {game} has `{wanted}`"
            )
        };
        for (column, name) in [("variant", &variant.name), ("top", top), ("bottom", bottom)] {
            let (cell, name) = (self.text(column), escape::line(name));
            if !is_same_name(&cell, &name) && !is_same_name(escape::from_csv_cell(&cell), &name) {
                return Err(differs(column, &name));
            }
        }
        for (column, number) in [("pair", fixture.pair()), ("opening", fixture.opening as u64 + 1)]
        {
            if self.whole::<u64>(column)? != number {
                return Err(differs(column, &number.to_string()));
            }
        }
        Ok(fixture)
    }

    fn moves(&self, plies: u32) -> Result<String> {
        let moves = self.text("moves");
        let notation = moves.split_ascii_whitespace().all(is_move_word);
        // A lone move such as 9-13 comes back from a spreadsheet as a date.
        let dated = !moves.contains(' ') && moves.matches('-').count() > 1;
        ensure!(notation && !dated, "`moves` is `{moves:.80}`, which is not a list of moves");
        let listed = moves.split_terminator(' ').count();
        ensure!(listed == plies as usize, "`moves` lists {listed} moves, but `plies` is {plies}");
        Ok(moves.into())
    }

    fn outcome(&self) -> Result<Outcome> {
        let results: [(_, &[_]); 3] =
            [(Some(Side::Top), &["top"]), (Some(Side::Bottom), &["bottom"]), (None, &["draw"])];
        Ok(Outcome {
            winner: choose(&self.text("result"), &results).context("`result` is wrong")?,
            reason: self.text("reason").parse().context("`reason` is wrong")?,
        })
    }

    fn cost(&self, [nodes, evals, ms, fallbacks]: [&str; 4]) -> Result<RecordedCost> {
        let fallbacks = self.place(fallbacks).map_or(Ok(0), |_| self.whole(fallbacks))?;
        let count =
            |column| (!self.text(column).is_empty()).then(|| self.whole(column)).transpose();
        Ok(RecordedCost {
            nodes: count(nodes)?,
            evals: count(evals)?,
            fallbacks,
            ms: self.decimal(ms, &self.text(ms))?,
        })
    }

    fn move_times(&self, moves: u32) -> Result<Vec<f64>> {
        let cell = self.place(MOVE_TIMES).map(|_| self.text(MOVE_TIMES)).unwrap_or_default();
        let times = cell.split_ascii_whitespace().map(|word| self.decimal(MOVE_TIMES, word));
        let times = times.collect::<Result<Vec<_>>>()?;
        let listed = times.len();
        ensure!(
            listed == 0 || listed == moves as usize,
            "`{MOVE_TIMES}` lists {listed} times, but {moves} moves follow the opening"
        );
        Ok(times)
    }

    /// Takes `12` and `12.0`, but not `12.000`, which may be twelve thousand.
    fn whole<T: TryFrom<u64>>(&self, column: &str) -> Result<T> {
        let cell = self.text(column);
        let digits = match cell.split_once(['.', ',']) {
            Some((digits, "0" | "00")) => digits,
            _ => &cell,
        };
        let number = digits.parse::<u64>().ok().and_then(|number| number.try_into().ok());
        number.with_context(|| format!("`{column}` is `{cell:.80}`, not a plain whole number"))
    }

    /// Spreadsheets that separate cells with semicolons write a decimal comma.
    fn decimal(&self, column: &str, cell: &str) -> Result<f64> {
        let number = match self.layout.delimiter {
            b';' => cell.replace(',', ".").parse::<f64>(),
            _ => cell.parse(),
        };
        match number {
            Ok(number) if (0.0..1e15).contains(&number) => Ok(number),
            _ => bail!("`{column}` is `{cell:.80}`, not a plain number"),
        }
    }

    fn place(&self, column: &str) -> Option<usize> {
        self.layout.places.iter().find(|ours| ours.0 == column).map(|ours| ours.1)
    }

    fn text(&self, column: &str) -> Cow<'_, str> {
        decoded(&self.row[self.place(column).expect("every file has the column")])
    }
}

fn decoded(cell: &[u8]) -> Cow<'_, str> {
    match String::from_utf8_lossy(cell) {
        Cow::Borrowed(text) => text.trim().into(),
        Cow::Owned(text) => text.trim().to_owned().into(),
    }
}

/// A name that has lost letters is known by its others. The game's number says whose it is.
fn is_same_name(cell: &str, name: &str) -> bool {
    let (cell, name) = (cell.trim(), name.trim());
    let [cell_ascii, name_ascii] = [cell, name].map(|text| text.chars().filter(char::is_ascii));
    cell == name || (cell.contains(LOST_LETTER) && cell_ascii.eq(name_ascii))
}
