//! A folder of scripts, experiments and results, which no name and no link can lead out of.

use std::collections::VecDeque;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use plylab_common::limits;
use plylab_common::text::{self, LostLetters, Writer, encode_like, grouped, is_same};
use plylab_experiment::record::{MANIFEST_FILE, Record};
use plylab_script::{self as script, Library, weights_beside};
use serde::Serialize;

/// Folders that other tools fill with thousands of files.
const PASSED_OVER: [&str; 2] = ["target", "node_modules"];

pub struct Workspace {
    root: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Rhai,
    Java,
    Toml,
}

/// Names are relative to the folder, with `/` between their parts.
#[derive(Debug, Default, Serialize)]
pub struct Listing {
    pub files: Vec<ListedFile>,
    /// The results folders, the latest first.
    pub runs: Vec<ListedRun>,
    /// Whether the folder holds more than was looked at.
    pub is_partial: bool,
}

#[derive(Debug, Serialize)]
pub struct ListedFile {
    pub name: String,
    pub language: Language,
    /// Changes whenever the file does.
    pub stamp: String,
}

#[derive(Debug, Serialize)]
pub struct ListedRun {
    pub name: String,
    /// When it was last begun, in milliseconds since 1970.
    pub time: u64,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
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
        Ok(Self { root: fs_err::canonicalize(folder)? })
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

    /// What a listing calls a file, if it is in the folder.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        let real = self.confine(path).ok().filter(|real| real.is_file())?;
        let parts = real.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str());
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// A script that imports this file, if the file as saved is no heuristic by itself.
    pub fn importer_of(&self, name: &str) -> Option<String> {
        let path = self.confine(name.as_ref()).ok().filter(|path| !script::is_entry(path))?;
        let imports_it = |file: &ListedFile| {
            file.language == Language::Rhai
                && script::companion_paths(&self.root.join(&file.name))
                    .iter()
                    .any(|it| is_same(it, &path))
        };
        self.list().files.into_iter().find(imports_it).map(|file| file.name)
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
            language.with_context(|| format!("`{name}` must end in .rhai, .java or .toml"))?;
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
        let ((real, language), now) = (self.locate(name)?, self.read(name)?);
        if now.is_some() && now.as_deref() != base && now.as_deref() != Some(text) {
            return Ok(Saving::Clash);
        }
        self.check_rewritable(name)?;
        let old = if now.is_some() { fs_err::read(&real)? } else { Vec::new() };
        let bytes = encode_like(&old, text);
        check_contents(name, text, bytes.len(), language)?;
        Writer::replace(&real, &bytes).map(|()| Saving::Saved)
    }

    /// Makes a file under the first free name of `mine.rhai`, `mine-2.rhai` and so on, and gives it.
    pub fn create(&self, name: &str, text: &str, weights: Option<&[u8]>) -> Result<String> {
        let (_, language) = self.locate(name)?;
        check_contents(name, text, text.len(), language)?;
        let (stem, ending) = name.rsplit_once('.').unwrap_or_default();
        let numbered = (2_u32..).map(|number| format!("{stem}-{number}.{ending}"));
        let files_of = |name: &str| {
            let path = self.root.join(name);
            weights
                .map(|bytes| (weights_beside(&path), bytes))
                .into_iter()
                .chain([(path, text.as_bytes())])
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
    pub fn weights_of(&self, name: &str, library: Library) -> Result<Option<Vec<u8>>> {
        if !name.contains('.') {
            return Ok(library
                .all()
                .filter(|it| it.name == name)
                .find_map(|it| it.weights)
                .map(Vec::from));
        }
        let is_script = self.locate(name)?.1 == Language::Rhai;
        let file = self.confine(&weights_beside(name.as_ref()))?;
        (is_script && file.is_file())
            .then(|| text::read_bytes(&file, limits::WEIGHTS_BYTES))
            .transpose()
    }

    /// Looks at the nearest files first, and follows no link to a folder.
    pub fn list(&self) -> Listing {
        let (mut listing, mut seen) = (Listing::default(), 0);
        let mut folders = VecDeque::from([String::new()]);
        while let Some(folder) = folders.pop_front().filter(|_| !listing.is_partial) {
            for entry in fs::read_dir(self.root.join(&folder)).into_iter().flatten().flatten() {
                seen += 1;
                listing.is_partial = seen > limits::WORKBENCH_ENTRIES;
                if listing.is_partial {
                    break;
                }
                let Ok(own) = entry.file_name().into_string() else { continue };
                let name = format!("{folder}{own}");
                if own.starts_with('.') || PASSED_OVER.contains(&own.as_str()) {
                    continue;
                } else if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    listing.files.extend(self.listed(name));
                } else if let Ok(manifest) = entry.path().join(MANIFEST_FILE).symlink_metadata() {
                    listing
                        .runs
                        .push(ListedRun { name, time: (age(&manifest) / 1_000_000) as u64 });
                } else {
                    folders.push_back(name + "/");
                }
            }
        }
        listing.files.sort_by_key(|file| file.name.to_lowercase());
        listing.runs.sort_by_key(|run| std::cmp::Reverse(run.time));
        listing
    }

    fn listed(&self, name: String) -> Option<ListedFile> {
        Language::of(name.as_ref())?;
        let (real, language) = self.locate(&name).ok()?;
        // Other tools keep their settings in TOML too.
        let is_ours = language != Language::Toml
            || name.split('/').any(|part| part == "experiments")
            || self.read(&name).ok()??.contains("player");
        let metadata = real.metadata().ok().filter(|_| is_ours)?;
        Some(ListedFile { name, language, stamp: format!("{}-{}", age(&metadata), metadata.len()) })
    }
}

/// Nanoseconds from 1970 to a file's last change.
fn age(metadata: &fs::Metadata) -> u128 {
    let since = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since.unwrap_or_default().as_nanos()
}

/// Refuses what could not be read back.
fn check_contents(name: &str, text: &str, bytes: usize, language: Language) -> Result<()> {
    let most = language.most_bytes();
    ensure!(bytes as u64 <= most, "{name} would pass the limit of {} bytes", grouped(most));
    ensure!(!text.contains('\0'), "{name} would hold a NUL character, which is not text");
    Ok(())
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    /// A workspace in `lab`, beside a file that it must not reach.
    fn beside_a_secret() -> (TempDir, Workspace) {
        let outer = TempDir::new().unwrap();
        fs::write(outer.path().join("secret.rhai"), "secret").unwrap();
        let workspace = Workspace::open(&outer.path().join("lab")).unwrap();
        (outer, workspace)
    }

    #[track_caller]
    fn assert_refused(workspace: &Workspace, name: &str) {
        assert!(workspace.read(name).is_err(), "{name}");
        assert!(workspace.save(name, "new", Some("secret")).is_err(), "{name}");
        assert!(workspace.create(name, "new", None).is_err(), "{name}");
    }

    #[test]
    fn no_name_leads_out_or_to_another_kind_of_file() {
        let (outer, workspace) = beside_a_secret();
        let whole = outer.path().join("secret.rhai");
        for name in ["../secret.rhai", "new/../../secret.rhai", whole.to_str().unwrap()] {
            assert_refused(&workspace, name);
        }
        for name in ["", "run.sh", ".cargo/config.toml", "a\\b.rhai", "a.rhai:b.rhai", "a\0.rhai"] {
            assert_refused(&workspace, name);
        }
        assert!(workspace.is_empty().unwrap());
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed_only_within_the_folder() {
        let (outer, workspace) = beside_a_secret();
        let link = |to, name| std::os::unix::fs::symlink(to, workspace.root.join(name)).unwrap();
        workspace.create("own.rhai", "own", None).unwrap();
        link("own.rhai", "alias.rhai");
        link("../secret.rhai", "file.rhai");
        link("../absent.rhai", "dangling.rhai");
        link("..", "up");
        for name in ["file.rhai", "dangling.rhai", "up/secret.rhai", "up/new.rhai"] {
            assert_refused(&workspace, name);
        }
        assert_eq!(fs::read_dir(outer.path()).unwrap().count(), 2);
        let names: Vec<_> = workspace.list().files.into_iter().map(|file| file.name).collect();
        assert_eq!(names, ["alias.rhai", "own.rhai"]);
        workspace.save("alias.rhai", "new", Some("own")).unwrap();
        assert_eq!(workspace.read("own.rhai").unwrap().unwrap(), "new");
    }

    #[test]
    fn neither_saving_nor_creating_loses_what_is_there() {
        let (_outer, workspace) = beside_a_secret();
        assert_eq!(workspace.create("a/b.rhai", "theirs", None).unwrap(), "a/b.rhai");
        assert_eq!(workspace.create("a/b.rhai", "other", None).unwrap(), "a/b-2.rhai");
        for base in [Some("older"), None] {
            assert_eq!(workspace.save("a/b.rhai", "mine", base).unwrap(), Saving::Clash);
        }
        assert!(workspace.save("a/b.rhai", &"x".repeat(2 << 20), Some("theirs")).is_err());
        assert_eq!(workspace.read("a/b.rhai").unwrap().unwrap(), "theirs");
    }

    #[test]
    fn a_file_keeps_its_mark_and_line_ends_and_is_never_saved_with_lost_letters() {
        let (_outer, workspace) = beside_a_secret();
        let file = workspace.root.join("a.rhai");
        fs::write(&file, "\u{feff}café\r\n").unwrap();
        workspace.save("a.rhai", "茶\n", Some("café\n")).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "\u{feff}茶\r\n");
        fs::write(&file, b"caf\xe9\r\n").unwrap();
        let base = workspace.read("a.rhai").unwrap();
        let refusal = workspace.save("a.rhai", "x", base.as_deref()).unwrap_err();
        assert!(refusal.to_string().contains("save it as UTF-8"), "{refusal}");
        assert_eq!(fs::read(&file).unwrap(), b"caf\xe9\r\n");
    }

    #[test]
    fn a_listing_leaves_out_other_tools_files_and_the_copies_in_results() {
        let (_outer, workspace) = beside_a_secret();
        for name in ["B.java", "Cargo.toml", "experiments/a.toml", "out/scripts/a.rhai"] {
            workspace.create(name, "", None).unwrap();
        }
        fs::write(workspace.root.join("out").join(MANIFEST_FILE), "").unwrap();
        let Listing { files, runs, .. } = workspace.list();
        let names: Vec<_> = files.iter().map(|file| &file.name).collect();
        assert_eq!(names, ["B.java", "experiments/a.toml"]);
        assert_eq!(runs[0].name, "out");
    }
}
