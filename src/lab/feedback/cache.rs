//! What has been found of each entry, so that a later run examines only those that have changed.
//!
//! It is no part of one run's results, so it stays when those are set aside.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use plylab_common::{limits, text};
use plylab_report::feedback::Examination;

const FOLDER: &str = ".feedback-cache";

pub struct FeedbackCache(PathBuf);

impl FeedbackCache {
    pub fn in_folder(results: &Path) -> Self {
        Self(results.join(FOLDER))
    }

    /// A damaged file counts as none, and is made again.
    pub fn get(&self, key: u64) -> Option<Examination> {
        serde_json::from_slice(&text::read_bytes(&self.file(key), limits::MANIFEST_BYTES).ok()?)
            .ok()
    }

    pub fn put(&self, key: u64, found: &Examination) -> Result<()> {
        text::save(&self.file(key), &serde_json::to_vec(found)?)
    }

    pub fn keep_only(&self, keys: impl Iterator<Item = u64>) -> Result<()> {
        let wanted: HashSet<_> = keys.map(|key| self.file(key)).collect();
        fs_err::create_dir_all(&self.0)?;
        for file in fs_err::read_dir(&self.0)? {
            let path = file?.path();
            let key =
                path.file_stem().and_then(|stem| u64::from_str_radix(stem.to_str()?, 16).ok());
            if key.is_some_and(|key| self.file(key) == path) && !wanted.contains(&path) {
                fs_err::remove_file(path)?;
            }
        }
        Ok(())
    }

    fn file(&self, key: u64) -> PathBuf {
        self.0.join(format!("{key:016x}.json"))
    }
}
