//! How far training has come, and the file that it resumes from.
//!
//! The file is a line of JSON, four arrays in little-endian order, and a CRC-32 of all that.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use plylab_common::text::Draft;
use plylab_experiment::record::{TrainedRound, TrainedTable, TrainingRecord};
use plylab_script::Differentiable;
use serde::{Deserialize, Serialize};

use super::Collection;
use crate::tuning::Descent;

pub struct Progress<'a> {
    pub collection: Collection,
    pub descent: Descent<'a>,
    pub rounds: Vec<TrainedRound>,
    pub is_done: bool,
}

#[derive(Serialize, Deserialize)]
struct Header {
    games: u64,
    positions: u64,
    scale: Option<f32>,
    rounds: Vec<TrainedRound>,
    is_done: bool,
    /// The words of the samples that are learnt from, and of those held out.
    words: [usize; 2],
}

impl<'a> Progress<'a> {
    pub fn new(script: &'a Differentiable, collection: Collection) -> Self {
        let descent = Descent::new(script, script.start.clone(), &[], None);
        Self { collection, descent, rounds: Vec::new(), is_done: false }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let (scale, is_done) = (self.descent.scale, self.is_done);
        let Collection { learnt, held_out, games, positions, .. } = &self.collection;
        let (rounds, words) = (self.rounds.clone(), [learnt.words.len(), held_out.words.len()]);
        let header = Header { games: *games, positions: *positions, scale, rounds, is_done, words };
        let (draft, mut crc) = (Draft::create(path)?, crc32fast::Hasher::new());
        let header = (serde_json::to_string(&header)? + "\n").into_bytes();
        let squares = self.descent.squares();
        let floats = [self.descent.weights(), &squares].map(|it| encode(it, f32::to_le_bytes));
        let words = [learnt, held_out].map(|part| encode(&part.words, u64::to_le_bytes));
        for bytes in [header]
            .into_iter()
            .chain(floats.into_iter().flatten())
            .chain(words.into_iter().flatten())
        {
            crc.update(&bytes);
            draft.append(&bytes)?;
        }
        draft.append(&crc.finalize().to_le_bytes())?;
        draft.publish()
    }

    /// `empty` gives the board.
    pub fn read(file: &[u8], script: &'a Differentiable, mut empty: Collection) -> Result<Self> {
        let (body, crc) = file.split_last_chunk().context("it is empty")?;
        ensure!(crc32fast::hash(body).to_le_bytes() == *crc, "it is damaged");
        let line = body.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        let Header { games, positions, scale, rounds, is_done, words } =
            serde_json::from_slice(line)?;
        let (mut rest, count) = (&body[line.len()..], script.start.len());
        let weights = decode(&mut rest, count, f32::from_le_bytes)?;
        let descent =
            Descent::new(script, weights, &decode(&mut rest, count, f32::from_le_bytes)?, scale);
        empty.learnt.words = decode(&mut rest, words[0], u64::from_le_bytes)?;
        empty.held_out.words = decode(&mut rest, words[1], u64::from_le_bytes)?;
        Ok(Self { collection: Collection { games, positions, ..empty }, descent, rounds, is_done })
    }

    pub fn tables(&self, script: &Differentiable) -> Vec<TrainedTable> {
        let squares = self.descent.squares();
        let tables = script.tables.iter().map(|table| TrainedTable {
            name: table.name.clone(),
            shape: table.shape.clone(),
            is_used: table.is_used,
            moved: squares[table.span.clone()].iter().filter(|&&sum| sum > 0.0).count() as u64,
        });
        tables.collect()
    }

    pub fn record(&self, script: &Differentiable, is_self_play: bool) -> TrainingRecord {
        let Collection { games, positions, .. } = self.collection;
        let (rounds, tables) = (self.rounds.clone(), self.tables(script));
        TrainingRecord { games, positions, is_self_play, rounds, tables }
    }
}

/// A piece at a time, so that no second copy of it all is held.
fn encode<T: Copy, const N: usize>(
    numbers: &[T],
    bytes: fn(T) -> [u8; N],
) -> impl Iterator<Item = Vec<u8>> {
    numbers.chunks(1 << 16).map(move |piece| piece.iter().flat_map(|&it| bytes(it)).collect())
}

fn decode<T, const N: usize>(
    rest: &mut &[u8],
    count: usize,
    number: fn([u8; N]) -> T,
) -> Result<Vec<T>> {
    let own = rest.split_off(..count.saturating_mul(N)).context("it is cut short")?;
    Ok(own.as_chunks().0.iter().copied().map(number).collect())
}
