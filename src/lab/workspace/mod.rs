//! A folder of scripts, experiments and results, which no name and no link can lead out of.

mod listing;
#[cfg(test)]
mod tests;
mod trash;
mod versions;

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use plylab_common::limits;
use plylab_common::text::{self, LostLetters, Writer, encode_like, grouped};
use plylab_engine::rules::GameKind;
use plylab_experiment::locked;
use plylab_experiment::record::Record;
use plylab_script::{Library, is_weights, weights_beside};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use listing::{ListedFile, ListedRun, Listing};
pub use trash::Deleted;
pub use versions::{Restored, StoredVersion, VersionBook, VersionId};

/// Holds deleted files, and what plylab remembers about the folder.
const OWN_FOLDER: &str = ".plylab";

pub struct Workspace {
    root: PathBuf,
    /// Held while a file is read in order to be changed.
    changing: Mutex<()>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Rhai,
    Java,
    Python,
    Toml,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Saving {
    Saved,
    /// The file is no longer the one that was edited, and is left as it is.
    Clash,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "rhai" => Some(Self::Rhai),
            "java" => Some(Self::Java),
            "py" => Some(Self::Python),
            "toml" => Some(Self::Toml),
            _ => None,
        }
    }

    fn most_bytes(self) -> u64 {
        if self == Self::Toml { limits::EXPERIMENT_BYTES } else { limits::SCRIPT_BYTES }
    }
}

impl Workspace {
    /// Makes the folder if need be.
    pub fn open(folder: &Path) -> Result<Self> {
        ensure!(!folder.is_file(), "{} is a file; give the folder that holds it", folder.display());
        fs_err::create_dir_all(folder)?;
        Ok(Self { root: fs_err::canonicalize(folder)?, changing: Mutex::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Hidden files, such as `.git`, do not count.
    pub fn is_empty(&self) -> Result<bool> {
        let mut entries = fs_err::read_dir(&self.root)?.flatten();
        Ok(entries.all(|entry| entry.file_name().to_string_lossy().starts_with('.')))
    }

    /// Where a path really is, or would be made, unless that is outside the folder.
    pub fn confine(&self, path: &Path) -> Result<PathBuf> {
        let whole = self.root.join(path);
        let real =
            whole.ancestors().find(|part| part.symlink_metadata().is_ok()).and_then(|part| {
                let mut rest = whole.strip_prefix(part).ok()?.components();
                rest.try_fold(part.canonicalize().ok()?, |real, part| {
                    matches!(part, Component::Normal(_)).then(|| real.join(part))
                })
            });
        real.filter(|real| real.starts_with(&self.root)).with_context(|| {
            format!("{} leads out of the workbench's folder; copy it in", path.display())
        })
    }

    /// What a listing would call a file, if its place is in the folder.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        let real = self.confine(path).ok().filter(|real| Language::of(real).is_some())?;
        let parts = real.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str());
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// Refuses a results folder that holds a link out, since jobs read and write all through it.
    pub fn confine_results(&self, folder: &Path) -> Result<PathBuf> {
        let real = self.confine(folder)?;
        for entry in fs::read_dir(&real).into_iter().flatten().flatten() {
            let (path, kind) = (folder.join(entry.file_name()), entry.file_type()?);
            if kind.is_dir() {
                self.confine_results(&path)?;
            } else if kind.is_symlink() {
                self.confine(&path)?;
            }
        }
        Ok(real)
    }

    pub fn record(&self, folder: &str) -> Result<Record> {
        Record::open(&self.confine_results(folder.as_ref())?)
    }

    /// Where a script or an experiment is, or would be made. No other file may be edited.
    pub fn locate(&self, name: &str) -> Result<(PathBuf, Language)> {
        let real = self.confine(name.as_ref())?;
        let is_plain = |part: &str| {
            !part.is_empty()
                && !part.starts_with('.')
                && !part.contains(|c: char| c.is_control() || "\\:".contains(c))
        };
        ensure!(
            name.split('/').all(is_plain),
            "`{name}` must be a name like heuristics/mine.rhai, with no part that starts with a dot"
        );
        let language = Language::of(&real).and(Language::of(name.as_ref()));
        let language =
            language.with_context(|| format!("`{name}` must end in .rhai, .java, .py or .toml"))?;
        ensure!(real.is_file() || !real.exists(), "{name} is not an ordinary file");
        Ok((real, language))
    }

    /// A file's text, or `None` if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<String>> {
        let (real, language) = self.locate(name)?;
        let read = || Ok(text::read_lossy(&real, language.most_bytes())?.text);
        real.exists().then(read).transpose()
    }

    /// The letters that a file here has lost by not being UTF-8, if any.
    pub fn lost_letters(&self, name: &str) -> Option<LostLetters> {
        let (real, language) = self.locate(name).ok()?;
        let lost = text::read_lossy(&real, language.most_bytes()).ok()?.lost_letters?;
        Some(LostLetters { file: name.into(), ..lost })
    }

    /// Refuses to let a file's text be saved or copied, if that would lose letters.
    pub fn check_rewritable(&self, name: &str) -> Result<()> {
        self.lost_letters(name).map_or(Ok(()), |lost| Err(lost.refuse_rewrite()))
    }

    /// Replaces a file that still reads as `base`, and keeps its encoding and line ends.
    pub fn save(&self, name: &str, text: &str, base: Option<&str>) -> Result<Saving> {
        let _changing = locked(&self.changing);
        let ((real, language), now) = (self.locate(name)?, self.read(name)?);
        if now.is_some() && now.as_deref() != base && now.as_deref() != Some(text) {
            return Ok(Saving::Clash);
        }
        self.check_rewritable(name)?;
        let old = if now.is_some() { fs_err::read(&real)? } else { Vec::new() };
        let bytes = encode_like(&old, text);
        check_contents(name, &bytes, language)?;
        Writer::replace(&real, &bytes).map(|()| Saving::Saved)
    }

    /// Makes a file under the first free name of `mine.rhai`, `mine-2.rhai` and so on, and gives it.
    pub fn create(
        &self,
        name: &str,
        contents: impl AsRef<[u8]>,
        weights: Option<&[u8]>,
    ) -> Result<String> {
        let ((_, language), contents) = (self.locate(name)?, contents.as_ref());
        check_contents(name, contents, language)?;
        let (stem, ending) = name.rsplit_once('.').unwrap_or_default();
        let numbered = (2_u32..).map(|number| format!("{stem}-{number}.{ending}"));
        let files_of = |name: &str| {
            let path = self.root.join(name);
            weights
                .map(|bytes| (weights_beside(&path), bytes))
                .into_iter()
                .chain([(path, contents)])
        };
        let is_free =
            |name: &String| files_of(name).all(|(path, _)| path.symlink_metadata().is_err());
        let free = [name.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(is_free)
            .context("no name is free")?;
        for (path, bytes) in files_of(&free) {
            Writer::create(&path, bytes)?;
        }
        Ok(free)
    }

    /// The weights of a script here, or of a shipped heuristic, if it has any.
    pub fn weights_of(
        &self,
        name: &str,
        library: Library,
        game: GameKind,
    ) -> Result<Option<Vec<u8>>> {
        if !name.contains('.') {
            return Ok(library.named(game, name)?.weights.map(Vec::from));
        }
        let is_script = self.locate(name)?.1 == Language::Rhai;
        let file = self.confine(&weights_beside(name.as_ref()))?;
        (is_script && file.is_file())
            .then(|| text::read_bytes(&file, limits::WEIGHTS_BYTES))
            .transpose()
    }

    /// One of plylab's own notes on the folder. If there is none yet, it is the default.
    pub fn read_notes<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let path = self.confine(&Path::new(OWN_FOLDER).join(name))?;
        if !path.exists() {
            return Ok(T::default());
        }
        serde_json::from_str(&text::read(&path, limits::MANIFEST_BYTES)?)
            .with_context(|| format!("{OWN_FOLDER}/{name} is damaged; remove it"))
    }

    pub fn write_notes(&self, name: &str, notes: &impl Serialize) -> Result<()> {
        let path = self.confine(&Path::new(OWN_FOLDER).join(name))?;
        text::save(&path, &serde_json::to_vec_pretty(notes)?)
    }

    /// A script, an experiment or a weights file, just as it is stored.
    pub fn bytes_of(&self, name: &str) -> Result<Vec<u8>> {
        text::read_bytes(&self.entry(name)?, limits::WEIGHTS_BYTES)
    }

    /// The path of a script, an experiment or a weights file. If that is a link, it is the link's.
    fn entry(&self, name: &str) -> Result<PathBuf> {
        let script = Path::new(name).with_extension("rhai");
        let script = is_weights(name.as_ref()).then(|| script.to_string_lossy());
        self.locate(script.as_deref().unwrap_or(name))?;
        let path = self.root.join(name);
        for part in path.ancestors().take(2) {
            self.confine(part)?;
        }
        Ok(path)
    }
}

/// The name of the file that would hold a Rhai script's weights.
fn weights_name(script: &str) -> Option<String> {
    let is_rhai = Language::of(script.as_ref()) == Some(Language::Rhai);
    is_rhai.then(|| weights_beside(script.as_ref()).to_string_lossy().into())
}

/// Refuses what could not be read back.
fn check_contents(name: &str, bytes: &[u8], language: Language) -> Result<()> {
    let most = language.most_bytes();
    ensure!(bytes.len() as u64 <= most, "{name} would pass the limit of {} bytes", grouped(most));
    ensure!(
        text::decode(name.as_ref(), bytes).is_ok(),
        "{name} would hold a NUL character, which is not text"
    );
    Ok(())
}
