//! From a run's record to its tables, charts, PDN and page.

pub mod chart;
mod format;
mod page;
mod plots;
mod replay;
mod sample;
mod standings;
mod summary;
mod tables;
mod tally;
#[cfg(test)]
mod tests;
mod tuning;
mod verdict;
pub mod viewer;

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use crate::experiment::record::{CHARTS_FOLDER, GameRecord, PDN_FILE, Record};
use crate::text::Draft;
use replay::Replay;
use sample::GameSample;
use tally::Tally;

pub use format::{duration, interval, percent, signed};
pub use summary::{Summary, VariantSummary};
pub use tuning::chart_parameters;

/// Games are replayed in parallel, in batches of about this many plies.
const BATCH_PLIES: u32 = 200_000;

/// Writes every derived file of a results folder, from its record alone.
///
/// The run need not be finished. The work is spread over the current `rayon` pool.
pub fn write(folder: &Path) -> Result<Summary> {
    let record = Record::open(folder)?;
    let (tally, sample) = read_games(&record)?;
    let summary = Summary::new(record, tally);
    tables::write(&summary)?;
    let charts = plots::all(&summary);
    let save =
        |(name, chart): &(&str, chart::Figure)| chart.save(&folder.join(CHARTS_FOLDER), name);
    let (saved, page) = rayon::join(
        || charts.par_iter().try_for_each(save),
        || page::write(&summary, &charts, sample),
    );
    saved.and(page).map(|()| summary)
}

/// The one pass over the games, which also writes them as PDN.
fn read_games(record: &Record) -> Result<(Tally, GameSample)> {
    let manifest = &record.manifest;
    let has_pdn = manifest.variants.iter().any(|variant| variant.rules.properties().has_pdn);
    let pdn = has_pdn.then(|| Draft::create(&record.folder.join(PDN_FILE))).transpose()?;
    let (mut tally, mut sample) = (Tally::new(manifest), GameSample::default());
    let mut games = record.games()?;
    let mut batch = next_batch(&mut games)?;
    while !batch.is_empty() {
        let (next, replays) = rayon::join(
            || next_batch(&mut games),
            || batch.par_iter().map(|game| Replay::of(game, record)).collect::<Vec<_>>(),
        );
        let mut text = String::new();
        for (game, replay) in batch.into_iter().zip(replays) {
            let replay = replay?;
            text += &replay.pdn;
            tally.add(&game, replay.moves_chosen);
            sample.offer(game);
        }
        pdn.iter().try_for_each(|pdn| pdn.append(text.as_bytes()))?;
        batch = next?;
    }
    pdn.map(Draft::publish).transpose()?;
    Ok((tally, sample))
}

fn next_batch(games: &mut impl Iterator<Item = Result<GameRecord>>) -> Result<Vec<GameRecord>> {
    let (mut batch, mut plies) = (Vec::new(), 0);
    while plies < BATCH_PLIES
        && let Some(game) = games.next().transpose()?
    {
        // Even a game without moves takes some room.
        plies += game.plies.max(20);
        batch.push(game);
    }
    Ok(batch)
}
