//! The file in which a long job keeps its state, so that the same command can go on from it.
//!
//! It holds a line of JSON, then any large arrays in little-endian order, then a CRC-32 of both.

use std::io::{BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plylab_common::text::{Digest, Draft};
use plylab_engine::rules::Rules;
use plylab_experiment::record::TUNING_FOLDER;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::samples::Sample;

/// Starts each checkpoint's name, since another version of plylab may play other games.
const PREFIX: &str = concat!(env!("CARGO_PKG_VERSION"), "-");
/// Arrays are written this many numbers at a time, so that no second copy of them is held.
const CHUNK: usize = 1 << 16;

pub struct Checkpoint {
    file: PathBuf,
}

/// Numbers that are too many for JSON.
#[derive(Clone, Copy)]
pub enum NumberArray<'a> {
    Floats(&'a [f32]),
    Words(&'a [u64]),
}

/// A checkpoint's contents, for its job to read back in the order that it saved them.
pub struct CheckpointReader<'a> {
    header: &'a [u8],
    /// They may take gigabytes, so they are read as they are asked for.
    arrays: &'a mut dyn Read,
}

/// A header that also lists samples, each as FEN, ply and score.
#[derive(Serialize, Deserialize)]
struct WithSamples<T> {
    #[serde(flatten)]
    header: T,
    samples: Vec<(String, u32, f32)>,
}

impl Checkpoint {
    /// The checkpoint of the job with this key, in the results folder `out`.
    pub fn of(out: &Path, key: &str) -> Self {
        let name = format!("{PREFIX}{:016x}.checkpoint", Digest::of(key).number());
        Self { file: out.join(TUNING_FOLDER).join(name) }
    }

    /// A checkpoint that another version of plylab left in the same folder.
    pub fn of_another_version(&self) -> Option<PathBuf> {
        let is_foreign = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_digit()) && !name.starts_with(PREFIX)
        };
        let entries = std::fs::read_dir(self.file.parent()?).ok()?.flatten();
        let foreign = entries.filter(|entry| is_foreign(&entry.file_name().to_string_lossy()));
        foreign.map(|entry| entry.path()).min()
    }

    /// What `read` makes of the file, if there is one.
    pub fn load<T>(
        &self,
        read: impl FnOnce(CheckpointReader<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        if !self.file.exists() {
            return Ok(None);
        }
        let load = || {
            let (mut body, mut header) = (self.checked_body()?, Vec::new());
            body.read_until(b'\n', &mut header)?;
            read(CheckpointReader { header: &header, arrays: &mut body })
        };
        load().map(Some).with_context(|| {
            format!("cannot resume from {}; remove it to start again", self.file.display())
        })
    }

    /// All of the file before its CRC, once that has been checked.
    fn checked_body(&self) -> Result<impl BufRead> {
        let (mut file, mut stored) = (fs_err::File::open(&self.file)?, [0; size_of::<u32>()]);
        let length = file.metadata()?.len().checked_sub(stored.len() as u64);
        let length = length.context("it is cut short")?;
        let mut body = BufReader::with_capacity(CHUNK, file.by_ref().take(length));
        let mut crc = crc32fast::Hasher::new();
        while let bytes @ [_, ..] = body.fill_buf()? {
            crc.update(bytes);
            let read = bytes.len();
            body.consume(read);
        }
        file.read_exact(&mut stored)?;
        ensure!(crc.finalize().to_le_bytes() == stored, "it is damaged");
        file.rewind()?;
        Ok(BufReader::new(file.take(length)))
    }

    pub fn save(&self, header: &impl Serialize, arrays: &[NumberArray<'_>]) -> Result<()> {
        let draft = Draft::create(&self.file)?;
        let mut crc = crc32fast::Hasher::new();
        let mut append = |bytes: Vec<u8>| {
            crc.update(&bytes);
            draft.append(&bytes)
        };
        append((serde_json::to_string(header)? + "\n").into_bytes())?;
        for array in arrays {
            match array {
                NumberArray::Floats(floats) => {
                    encode(floats, f32::to_le_bytes).try_for_each(&mut append)
                }
                NumberArray::Words(words) => {
                    encode(words, u64::to_le_bytes).try_for_each(&mut append)
                }
            }?;
        }
        draft.append(&crc.finalize().to_le_bytes())?;
        draft.publish()
    }

    pub fn save_with_samples(
        &self,
        header: &impl Serialize,
        samples: &[Sample],
        rules: &Rules,
    ) -> Result<()> {
        let listed = |sample: &Sample| (rules.fen(&sample.position), sample.ply, sample.score);
        self.save(&WithSamples { header, samples: samples.iter().map(listed).collect() }, &[])
    }
}

impl CheckpointReader<'_> {
    pub fn header<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_slice(self.header)?)
    }

    pub fn header_with_samples<T: DeserializeOwned>(
        &self,
        rules: &Rules,
    ) -> Result<(T, Vec<Sample>)> {
        let WithSamples { header, samples } = self.header()?;
        let sample = |(fen, ply, score): (String, u32, f32)| {
            Ok(Sample { position: rules.read_fen(&fen)?.position, ply, score })
        };
        Ok((header, samples.into_iter().map(sample).collect::<Result<_>>()?))
    }

    pub fn floats(&mut self, count: usize) -> Result<Vec<f32>> {
        self.decode(count, f32::from_le_bytes)
    }

    pub fn words(&mut self, count: usize) -> Result<Vec<u64>> {
        self.decode(count, u64::from_le_bytes)
    }

    fn decode<T, const N: usize>(
        &mut self,
        count: usize,
        number: fn([u8; N]) -> T,
    ) -> Result<Vec<T>> {
        let mut bytes = vec![0; count * N];
        self.arrays.read_exact(&mut bytes).context("it is cut short")?;
        Ok(bytes.as_chunks().0.iter().copied().map(number).collect())
    }
}

fn encode<T: Copy, const N: usize>(
    numbers: &[T],
    bytes: fn(T) -> [u8; N],
) -> impl Iterator<Item = Vec<u8>> {
    numbers.chunks(CHUNK).map(move |chunk| chunk.iter().flat_map(|&it| bytes(it)).collect())
}
