//! One machine's share of a run.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use plylab_common::limits;
use plylab_common::text::parse_whole;
use serde::{Deserialize, Serialize};

/// Share `index` of `count`, counting from 1. Pairs are dealt to the shards like cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub(super) fn check(self) -> Result<()> {
        let fits = (1..=self.count).contains(&self.index) && self.count <= limits::SHARDS;
        fits.then_some(()).with_context(|| format!("there is no shard {self}"))
    }

    /// Whether this shard is dealt the pair at `place` in the pack, counting from 0.
    pub(super) fn holds(self, place: u64) -> bool {
        place % self.count == self.index - 1
    }

    /// How many of `pairs` it is dealt.
    pub(super) fn share_of(self, pairs: u64) -> u64 {
        (pairs + self.count - self.index) / self.count
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(given: &str) -> Result<Self> {
        let (index, count) = given
            .split_once('/')
            .context("a shard is written K/N, as in 1/4 for the first of 4")?;
        let count = parse_whole("the N of shard K/N", count, 1..=limits::SHARDS)?;
        ensure!(index.trim() != "0", "shards count from 1, so the first is 1/{count}");
        Ok(Self { index: parse_whole("the K of shard K/N", index, 1..=count)?, count })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
