//! What the folder holds, with stamps that tell when something has changed.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use plylab_common::limits;
use plylab_common::text::is_same;
use plylab_experiment::record::{ANALYSIS_FOLDER, GAMES_FILE, MANIFEST_FILE, PAGE_FILE, Record};
use plylab_experiment::{Folder, Rubric};
use plylab_script as script;
use serde::Serialize;

use super::{Deleted, Language, Workspace, weights_name};

/// Folders that other tools fill with thousands of files.
const PASSED_OVER: [&str; 3] = ["target", "node_modules", "__pycache__"];
/// So is a folder that holds this.
const PYTHON_ENVIRONMENT: &str = "pyvenv.cfg";

/// Names are relative to the folder, with `/` between their parts.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Listing {
    pub files: Vec<ListedFile>,
    /// The results folders, the latest first.
    pub runs: Vec<ListedRun>,
    /// The latest first.
    pub deleted: Vec<Deleted>,
    /// Whether the folder holds more than was looked at.
    pub is_partial: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ListedFile {
    pub name: String,
    pub language: Language,
    /// Whether it is TOML for `grade`, and not for `run`.
    pub is_rubric: bool,
    /// The weights file beside it, if there is one.
    pub weights: Option<String>,
    /// Changes whenever the file or its weights do.
    pub stamp: String,
}

/// Its times are in milliseconds since 1970.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ListedRun {
    pub folder: String,
    /// When it was last begun.
    pub time: u64,
    /// When an analysis of it was last begun, and when its report was last written.
    pub analysed: Option<u64>,
    pub reported: Option<u64>,
    /// Changes whenever its settings or its games do.
    pub stamp: String,
}

impl Workspace {
    /// Looks at the nearest files first, and follows no link to a folder.
    pub fn list(&self) -> Listing {
        let (mut listing, mut seen) =
            (Listing { deleted: self.deleted(), ..Listing::default() }, 0);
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
                    listing.files.extend(self.listed_file(name));
                } else if Folder::is_begun(&entry.path()) {
                    listing.runs.push(self.listed_run(name));
                } else if !entry.path().join(PYTHON_ENVIRONMENT).exists() {
                    folders.push_back(name + "/");
                }
            }
        }
        listing.files.sort_by_key(|file| file.name.to_lowercase());
        listing.runs.sort_by(|a, b| (b.time, &b.folder).cmp(&(a.time, &a.folder)));
        listing
    }

    /// Each run with its record. One that has none yet, or a damaged one, must not hide the others.
    pub fn records(&self, runs: Vec<ListedRun>) -> Vec<(ListedRun, Option<Record>)> {
        let with_record = |run: ListedRun| {
            let record = self.record(&run.folder).ok();
            (run, record)
        };
        runs.into_iter().map(with_record).collect()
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

    fn listed_file(&self, name: String) -> Option<ListedFile> {
        Language::of(name.as_ref())?;
        let (real, language) = self.locate(&name).ok()?;
        let toml = (language == Language::Toml).then(|| self.read(&name).ok().flatten()).flatten();
        let is_rubric = toml.as_deref().is_some_and(Rubric::is_in);
        // Other tools keep their settings in TOML too.
        let is_ours = language != Language::Toml
            || is_rubric
            || name.split('/').any(|part| part == "experiments")
            || toml?.contains("player");
        let mut stamp = stamp_of(&real).filter(|_| is_ours)?;
        let weights = weights_name(&name).filter(|weights| self.root.join(weights).is_file());
        stamp.extend(weights.iter().filter_map(|weights| stamp_of(&self.root.join(weights))));
        Some(ListedFile { name, language, is_rubric, weights, stamp })
    }

    pub fn listed_run(&self, folder: String) -> ListedRun {
        let path = self.root.join(&folder);
        let time_of =
            |name: &str| Some((age(&path.join(name).metadata().ok()?) / 1_000_000) as u64);
        let stamps = [MANIFEST_FILE, GAMES_FILE].map(|name| stamp_of(&path.join(name)));
        ListedRun {
            time: time_of(MANIFEST_FILE).or_else(|| time_of(".")).unwrap_or_default(),
            analysed: time_of(ANALYSIS_FOLDER),
            reported: time_of(PAGE_FILE),
            stamp: stamps.into_iter().flatten().collect(),
            folder,
        }
    }
}

fn stamp_of(file: &Path) -> Option<String> {
    let metadata = file.metadata().ok()?;
    Some(format!("{}-{};", age(&metadata), metadata.len()))
}

/// Nanoseconds from 1970 to a file's last change.
fn age(metadata: &fs::Metadata) -> u128 {
    let since = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since.unwrap_or_default().as_nanos()
}
