//! The list of openings that every pairing plays.

mod builder;
mod list;
mod random;
mod symmetry;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use builder::{OpeningsBuilder, ballots_fit};
use plylab_common::text::{choose, did_you_mean};
use plylab_engine::board::Position;
use plylab_engine::endgames::{EndgameCache, OnProgress, usual_pieces};
use plylab_engine::rules::{Playout, Rules};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub use builder::ballots;
pub use list::Openings;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum OpeningSource {
    /// The ballots where they fit, then random openings.
    #[default]
    Auto,
    Ballots,
    Start,
    /// Endings that the side to move can win.
    Endgames,
    /// PDN games or FENs, in the file's order.
    File(PathBuf),
}

impl OpeningSource {
    /// One of the words, or else a file in `folder`.
    pub fn parse(given: &str, folder: &Path) -> Result<Self> {
        let words = ["auto", "ballots", "start", "endgames"];
        let sources = [Self::Auto, Self::Ballots, Self::Start, Self::Endgames];
        let (path, options) =
            (folder.join(given), [0, 1, 2, 3].map(|word| (word, &words[word..=word])));
        match choose(given, &options).map(|word| sources[word].clone()) {
            Ok(Self::Endgames) if path.is_file() => Ok(Self::File(path)),
            Ok(source) => Ok(source),
            Err(_) if path.exists() => Ok(Self::File(path)),
            Err(_) => bail!(
                "openings must be {} or a file, and there is no file `{}`{}",
                words.join(", "),
                path.display(),
                did_you_mean(given, words)
            ),
        }
    }
}

impl fmt::Display for OpeningSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::Ballots => f.write_str("ballots"),
            Self::Endgames => f.write_str("endgames"),
            Self::Start => f.write_str("start"),
            Self::File(path) => path.file_name().unwrap_or_default().display().fmt(f),
        }
    }
}

impl Openings {
    /// As [`Self::new`] with [`OpeningSource::Auto`].
    pub fn auto(rules: Rules, start: Position, seed: u64, wanted: usize) -> Result<Self> {
        let mut builder = OpeningsBuilder::new(rules, seed, wanted);
        add_auto(&mut builder, start);
        builder.finish()
    }

    /// `wanted` openings from `start`, or as many as exist; at least one. Endings are drawn from
    /// the tables in `cache`, and `on_progress` hears of any that must be built.
    pub fn new(
        source: &OpeningSource,
        rules: Rules,
        start: Position,
        seed: u64,
        wanted: usize,
        cache: &EndgameCache,
        on_progress: OnProgress<'_>,
    ) -> Result<Self> {
        let mut builder = OpeningsBuilder::new(rules, seed, wanted);
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        match source {
            OpeningSource::Auto => add_auto(&mut builder, start),
            OpeningSource::Ballots => {
                ensure!(
                    ballots_fit(&rules, start),
                    "the ballots are for 8×8 draughts from the usual start; use `auto` openings"
                );
                builder.add_ballots(&mut rng);
            }
            OpeningSource::Start => drop(builder.add(&Playout::new(rules, start))),
            OpeningSource::Endgames => {
                let oracle = cache.oracle(&rules, usual_pieces(&rules), on_progress)?;
                builder.add_won_endings(&oracle, rng)?;
            }
            OpeningSource::File(path) => builder.add_file(path)?,
        }
        builder.finish()
    }

    /// These openings, in this order.
    pub(crate) fn listed<'a>(
        rules: Rules,
        seed: u64,
        playouts: impl Iterator<Item = &'a Playout>,
    ) -> Result<Self> {
        let mut builder = OpeningsBuilder::new(rules, seed, usize::MAX);
        for playout in playouts {
            builder.add(playout);
        }
        ensure!(!builder.openings.list.is_empty(), "there are no openings");
        builder.finish()
    }
}

/// The ballots where they fit, and then random openings.
fn add_auto(builder: &mut OpeningsBuilder, start: Position) {
    let mut rng = ChaCha8Rng::seed_from_u64(builder.seed);
    if ballots_fit(&builder.openings.rules, start) {
        builder.add_ballots(&mut rng);
    }
    random::add(builder, start, &mut rng);
}
