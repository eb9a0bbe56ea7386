//! The games of an anonymous report, numbered and sorted as if the aliases had played them.

use std::collections::HashMap;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};

use anyhow::{Result, ensure};
use plylab_engine::board::Side;
use plylab_experiment::Outputs;
use plylab_experiment::record::{Fixture, GAMES_FILE, GameRecord, Record, RowWriter};

use super::manifest::Disguise;

/// Stands for an error, which would quote a file's name and its code.
const NO_DETAIL: &str = "the details are not published";

/// Where a game's row waits in the scratch file.
struct SpooledRow {
    game: u64,
    /// The variant and the opening.
    round: (usize, usize),
    start: u64,
    length: usize,
}

/// Writes `games.csv`, and returns how many games it left out for being from unfinished rounds.
pub fn write(record: &Record, disguise: &Disguise, outputs: Outputs<'_>) -> Result<u64> {
    let manifest = &disguise.manifest;
    let schedule = manifest.schedule();
    let pairings: HashMap<[usize; 2], usize> = manifest.pairings().into_iter().zip(0..).collect();
    let renumber = |Fixture { variant, opening, players, .. }| {
        let [top, bottom] = players.map(|player| disguise.places[player]);
        let pairing = pairings[&[top.min(bottom), top.max(bottom)]];
        schedule.fixture(variant, opening, pairing, Side::from_top(top < bottom))
    };

    // The rows are sorted through a file, since a large run's would not fit in memory.
    let (mut spool, mut start) = (BufWriter::new(tempfile::tempfile()?), 0);
    let writer = RowWriter::new(manifest);
    let (mut rows, mut games_in_round) = (Vec::new(), HashMap::<_, usize>::new());
    for game in record.games()? {
        let game = game?;
        let fixture = renumber(game.fixture);
        let (row, round) =
            (writer.row(&disguised(game, fixture)), (fixture.variant, fixture.opening));
        spool.write_all(&row)?;
        rows.push(SpooledRow { game: fixture.game, round, start, length: row.len() });
        start += row.len() as u64;
        *games_in_round.entry(round).or_default() += 1;
    }
    let stored = rows.len();
    // A graded entry plays as many rounds as its own verdicts take.
    let is_graded = manifest.grading().is_some();
    rows.retain(|row| is_graded || games_in_round[&row.round] == 2 * pairings.len());
    ensure!(
        is_graded || !rows.is_empty(),
        "{} is unfinished, and which of its games are played would show the order of the names; \
         the command that began it resumes it",
        record.folder.display()
    );
    rows.sort_unstable_by_key(|row| row.game);

    let (mut spool, draft) = (spool.into_inner()?, outputs.draft(GAMES_FILE)?);
    let mut sorted = BufWriter::new(draft.file());
    sorted.write_all(writer.header().as_bytes())?;
    for row in &rows {
        let mut bytes = vec![0; row.length];
        spool.seek(SeekFrom::Start(row.start))?;
        spool.read_exact(&mut bytes)?;
        sorted.write_all(&bytes)?;
    }
    sorted.flush()?;
    drop(sorted);
    outputs.publish(draft)?;
    Ok((stored - rows.len()) as u64)
}

/// Every field is named, so a new one must be judged.
fn disguised(game: GameRecord, fixture: Fixture) -> GameRecord {
    GameRecord {
        fixture,
        start: game.start,
        opening_plies: game.opening_plies,
        moves: game.moves,
        plies: game.plies,
        outcome: game.outcome,
        detail: if game.outcome.reason.is_forfeit() { NO_DETAIL.into() } else { String::new() },
        log: String::new(),
        costs: game.costs,
        move_ms: game.move_ms,
    }
}
