//! A version of a script is its text, its imports and its weights, as a results folder keeps them.
//!
//! Versions are numbered as they are first seen, and the numbers are stored, so that no rerun, copy
//! or deleted folder changes them.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use plylab_common::text::{Writer, encode_like};
use plylab_experiment::locked;
use plylab_experiment::record::{PlayerRecord, Record};
use plylab_script::is_weights;
use serde::{Deserialize, Serialize};

use super::{ListedRun, Workspace, weights_name};
use crate::companions::is_copy;

const VERSIONS_FILE: &str = "versions.json";

/// Each script's versions, in the order of their numbers.
#[derive(Default, Serialize, Deserialize)]
pub struct VersionBook(BTreeMap<String, Vec<KnownVersion>>);

#[derive(Serialize, Deserialize)]
struct KnownVersion {
    identity: String,
    time: u64,
    /// What the script was called before it was renamed.
    former_names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct VersionId {
    /// The script's present name.
    pub script: String,
    /// From 1.
    pub number: usize,
    /// When it first played, in milliseconds since 1970.
    pub time: u64,
}

impl VersionBook {
    /// The version that a run's player was, if it is a script of the folder.
    pub fn find(&self, workspace: &Workspace, player: &PlayerRecord) -> Option<VersionId> {
        let identity = player.script.as_ref()?.identity();
        let played_as = workspace.name_of(player.who.as_ref())?;
        let in_script = |(script, versions): (&String, &Vec<KnownVersion>)| {
            let place = versions.iter().position(|known| {
                known.identity == identity
                    && (*script == played_as || known.former_names.contains(&played_as))
            })?;
            Some(VersionId {
                script: script.clone(),
                number: place + 1,
                time: versions[place].time,
            })
        };
        self.0.get_key_value(&played_as).into_iter().chain(&self.0).find_map(in_script)
    }
}

/// The files of one version, under the names that they would have in the folder.
pub struct StoredVersion {
    /// The script first. A file with no contents is one that the version did not have.
    files: Vec<(String, Option<Vec<u8>>)>,
}

/// What bringing a version back has done.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Restored {
    /// The files that differed from the version.
    pub changed: Vec<String>,
    /// The deletion that holds what they were. Recovering it takes the change back.
    pub replaced: Option<u64>,
}

impl Workspace {
    /// Gives a number to each new version in these runs, of which the latest comes first.
    pub fn number_versions(&self, runs: &[(ListedRun, Option<Record>)]) -> Result<VersionBook> {
        let _changing = locked(&self.changing);
        let (mut book, mut has_grown) = (self.read_notes::<VersionBook>(VERSIONS_FILE)?, false);
        for (run, record) in runs.iter().rev() {
            let Some(record) = record else { continue };
            let players = &record.manifest.variants[0].players;
            for (place, player) in players.iter().enumerate() {
                // The later players of one file are trials of it, such as those of `advise`.
                let is_trial = players[..place].iter().any(|other| other.who == player.who);
                if let (Some(copy), Some(name)) =
                    (&player.script, self.name_of(player.who.as_ref()))
                    && !is_trial
                    && book.find(self, player).is_none()
                {
                    let (identity, former_names) = (copy.identity(), Vec::new());
                    let version = KnownVersion { identity, time: run.time, former_names };
                    book.0.entry(name).or_default().push(version);
                    has_grown = true;
                }
            }
        }
        if has_grown {
            // A folder that cannot be written gets no new runs, so its numbers hold unstored.
            let _ = self.write_notes(VERSIONS_FILE, &book);
        }
        Ok(book)
    }

    pub(super) fn rename_versions(&self, name: &str, new_name: &str) -> Result<()> {
        let mut book = self.number_versions(&self.records(self.list().runs))?;
        let _changing = locked(&self.changing);
        let Some(mut versions) = book.0.remove(name) else { return Ok(()) };
        for version in &mut versions {
            version.former_names.push(name.into());
        }
        // Those of a deleted script of that name.
        versions.extend(book.0.remove(new_name).unwrap_or_default());
        book.0.insert(new_name.into(), versions);
        self.write_notes(VERSIONS_FILE, &book)
    }

    /// Makes the folder's files those of a version. What they replace goes among the deleted files.
    pub fn restore(&self, version: &StoredVersion) -> Result<Restored> {
        let changed = version.differences(self)?;
        let mut writes = Vec::new();
        for (name, bytes) in version.files.iter().filter(|(name, _)| changed.contains(name)) {
            let Some(bytes) = bytes else { continue };
            let bytes = match (str::from_utf8(bytes), self.bytes_of(name)) {
                (Ok(text), Ok(old)) if !is_weights(name.as_ref()) => encode_like(&old, text),
                _ => bytes.clone(),
            };
            writes.push((self.entry(name)?, bytes));
        }
        if changed.is_empty() {
            return Ok(Restored { changed, replaced: None });
        }
        let replaced = self.set_aside(changed.clone(), true)?;
        if let Err(error) = writes.iter().try_for_each(|(path, bytes)| Writer::create(path, bytes))
        {
            self.recover(replaced)?;
            return Err(error);
        }
        Ok(Restored { changed, replaced: Some(replaced) })
    }
}

impl StoredVersion {
    /// A player of a run, as the script called `name`.
    pub fn read(record: &Record, player: usize, name: &str) -> Result<Self> {
        let player = record.manifest.variants[0].players.get(player);
        let copy =
            player.and_then(|it| it.script.as_ref()).context("that player is not a script")?;
        let folder = &name[..name.rfind('/').map_or(0, |slash| slash + 1)];
        let imports = copy.imports.keys().map(|import| format!("{folder}{import}"));
        let names = [name.to_owned()].into_iter().chain(imports).chain(weights_name(name));
        let mut files = Vec::new();
        for (name, (file, sha256)) in names.zip(copy.files()) {
            files.push((name, Some(record.copy(&file, sha256)?)));
        }
        let mentions_weights = |(name, bytes): &(String, Option<Vec<u8>>)| {
            !is_weights(name.as_ref())
                && bytes
                    .as_deref()
                    .is_some_and(|it| String::from_utf8_lossy(it).contains("weights"))
        };
        // A weights file that was made later would change what an untrained version plays.
        if files.iter().any(mentions_weights) {
            let beside: Vec<_> = files.iter().filter_map(|(name, _)| weights_name(name)).collect();
            for weights in beside {
                if files.iter().all(|(name, _)| *name != weights) {
                    files.push((weights, None));
                }
            }
        }
        Ok(Self { files })
    }

    /// The names of the files that are not as this version had them.
    pub fn differences(&self, workspace: &Workspace) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for (name, bytes) in &self.files {
            let path = workspace.entry(name)?;
            let is_same = match bytes {
                Some(bytes) => path.is_file() && is_copy(&path, bytes)?,
                None => !path.exists(),
            };
            names.extend((!is_same).then(|| name.clone()));
        }
        Ok(names)
    }
}
