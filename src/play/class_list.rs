//! The rules that an entry of a class must keep, beyond loading: it is its author's own work, it
//! is complete, and it does not hold up the others.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use plylab_common::limits;
use plylab_common::text::Diagnostic;
use plylab_engine::rules::Rules;
use plylab_script::{
    self as script, Heuristic, Script, check_workload, is_weights, weights_beside,
};

use super::submissions::{defines_heuristic, is_named_after};
use super::{PlayerSpec, Who};

/// The players that were given as a folder or a pattern, by their paths.
#[derive(Clone, Debug, Default)]
pub struct ClassList(BTreeSet<PathBuf>);

impl ClassList {
    pub fn add<'a>(&mut self, players: impl IntoIterator<Item = &'a PlayerSpec>) {
        for player in players {
            self.0.extend(player.who.path().map(Into::into));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains(path)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(PathBuf::as_path)
    }

    /// Refuses an entry that breaks a rule. A player from outside the class is held to none.
    pub fn admit(&self, who: &Who, heuristic: &Heuristic) -> Result<()> {
        match who {
            Who::File(path) if self.contains(path) => {
                self.check_authorship(path, heuristic.script())?;
                check_weights(path, heuristic.script(), heuristic.rules())?;
                Ok(check_workload(heuristic, limits::ENTRY_OPERATIONS)?)
            }
            _ => Ok(()),
        }
    }

    fn check_authorship(&self, entry: &Path, script: &Script) -> Result<()> {
        let (own, companions) = (in_real_folder(entry), script.source().companion_paths());
        let links = Some(entry).filter(|entry| entry.is_symlink());
        for file in companions.iter().map(PathBuf::as_path).chain(links) {
            let Ok(real) = file.canonicalize() else { continue };
            let mut rivals = self.0.iter().filter(|rival| in_real_folder(rival) != own);
            let Some(rival_path) = rivals.find(|rival| owns(rival, &real, &own)) else { continue };
            let (entry, shown, rival) = (entry.display(), file.display(), rival_path.display());
            let whose = format!("which belongs to another entry, {rival}");
            let fault = match file {
                _ if file.is_symlink() => format!("{shown} is a link to a file {whose}"),
                _ if real == in_real_folder(rival_path) => {
                    format!("{entry} imports {shown}, which is another entry")
                }
                _ => format!("{entry} imports {shown}, {whose}"),
            };
            bail!("{fault}; an entry of a class may use only its own files and shared libraries");
        }
        Ok(())
    }
}

/// The path with the links among its folders followed, though not the file itself if it is one.
fn in_real_folder(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name))
}

/// Whether `file` is part of `rival`'s submission, and not of the one whose main file is `own`.
fn owns(rival: &Path, file: &Path, own: &Path) -> bool {
    let main = in_real_folder(rival);
    // The largest folder that holds the rival's entry and not ours, or else that entry alone.
    let submission = main.ancestors().take_while(|above| !own.starts_with(above)).last();
    let Some(submission) = submission else { return false };
    let is_within = file.starts_with(submission) || file == weights_beside(&main);
    let is_rivals_helper = || {
        let imports =
            || script::companion_paths(rival).into_iter().flat_map(|it| it.canonicalize());
        is_named_after(file, &main) && !is_named_after(file, own) && imports().any(|it| it == file)
    };
    // A file that defines no heuristic is a library, which everyone may import.
    (is_within || is_rivals_helper()) && defines_heuristic(rival)
}

fn check_weights(entry: &Path, script: &Script, rules: &Rules) -> Result<(), Diagnostic> {
    let Some(untrained) = script.untrained(rules) else { return Ok(()) };
    let mut error = Diagnostic::error(format!(
        "its weights file, {}, is missing, so it would play untrained",
        weights_beside(entry).file_name().unwrap_or_default().display()
    ));
    (error.file, error.span) = (untrained.file.clone(), untrained.span.clone());
    let strays = stray_weights(entry);
    if !strays.is_empty() {
        error.help = Some(format!("if {} is that file, rename it", strays.join(" or ")));
    }
    Err(error)
}

/// The names of the weights files beside `entry` that have no script.
fn stray_weights(entry: &Path) -> Vec<String> {
    let files = Path::new(".").join(entry).with_file_name("").read_dir().into_iter().flatten();
    let strays = files.flatten().map(|file| file.path());
    let strays = strays.filter(|file| is_weights(file) && !file.with_extension("rhai").exists());
    let names = strays.filter_map(|file| Some(file.file_name()?.to_string_lossy().into_owned()));
    names.collect::<BTreeSet<_>>().into_iter().collect()
}
