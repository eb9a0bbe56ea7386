//! The files that a script needs besides its main one: its imports, and the weights of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use plylab_common::limits;
use plylab_common::text::{self, Digest, quoted_list};

use super::{File, FileId, Source};
use crate::error::Fault;
use crate::syntax::{Function, Tree};
use crate::table::ConstantTable;
use crate::weights::{WeightsFile, weights_beside};

#[derive(Clone, Debug)]
pub struct Companion<'a> {
    /// Its path from the main file's folder, with `/` between the parts.
    pub name: String,
    pub bytes: &'a [u8],
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("this script is not a file, so it has no folder to import from")]
    NoFolder,
    #[error("write a relative path with `/` between its parts, and no `\\` or `:`")]
    NotPortable,
    #[error("a script may only import from its own folder, or below it")]
    Outside,
    #[error("a link leads out of the script's folder; copy the file into it")]
    LinkLeadsOut,
    #[error("{} is not an ordinary file", .0.display())]
    Special(PathBuf),
    #[error("{0:#}")]
    Unreadable(#[from] anyhow::Error),
}

impl File {
    fn weights_name(&self) -> String {
        weights_beside(self.name.as_ref()).to_string_lossy().into()
    }
}

impl Source {
    /// The imported files and their weights, whose names do not follow the main file's.
    pub fn imports(&self) -> impl Iterator<Item = Companion<'_>> {
        self.files[1..].iter().flat_map(|file| {
            let text = Companion { name: file.name.clone(), bytes: file.bytes() };
            let weights = file.weights.as_ref();
            let weights =
                weights.map(|it| Companion { name: file.weights_name(), bytes: &it.bytes });
            [text].into_iter().chain(weights)
        })
    }

    /// The SHA-256 of each of those, by its name.
    pub fn import_digests(&self) -> BTreeMap<String, String> {
        self.imports().map(|file| (file.name, Digest::of(file.bytes).hex())).collect()
    }

    /// The main file's own weights.
    pub fn weights(&self) -> Option<&WeightsFile> {
        self.files[Self::MAIN].weights.as_deref()
    }

    pub fn with_weights(&self, weights: WeightsFile) -> Self {
        let mut trained = self.clone();
        trained.files[Self::MAIN].weights = Some(Arc::new(weights));
        trained
    }

    /// The same for two scripts only if all their files are.
    pub fn digest(&self) -> String {
        let weights = self.weights().map(|file| &file.sha256);
        Digest::of(&format!("{:?}", (self.text(), self.import_digests(), weights))).hex()
    }

    /// Where the companions were read from, or looked for in vain.
    pub fn companion_paths(&self) -> Vec<PathBuf> {
        let weights = self.weights().map(|_| self.files[Self::MAIN].weights_name());
        let names = self.imports().map(|file| file.name).chain(weights);
        let found = names.filter_map(|name| Some(self.folder.as_ref()?.join(name)));
        found.chain(self.missing.iter().cloned()).collect()
    }

    /// The file that `import "path"` means in the file `from`, which is read if it is new.
    pub(crate) fn import(&mut self, from: FileId, path: &str) -> Result<FileId, ImportError> {
        let folder = self.folder.as_ref().ok_or(ImportError::NoFolder)?;
        let name = resolve(&self.files[from].name, path)?;
        if let Some(known) = self.files.iter().position(|file| file.name == name) {
            return Ok(known);
        }
        let path = folder.join(&name);
        let file = check_within(folder, &path)
            .and_then(|()| Ok(File::read(&name, &path)?))
            .inspect_err(|_| self.missing.push(path.clone()))?;
        self.files.push(file);
        Ok(self.files.len() - 1)
    }

    /// Reads the weights files that could fill the tree's tables.
    pub(crate) fn read_weights(&mut self, tree: &Tree) -> Result<(), Fault> {
        for Function { name, at, .. } in tree.weights() {
            for (file, _) in self.homes(name) {
                self.read_weights_of(file).map_err(|why| Fault::new(*at, why.to_string()))?;
            }
        }
        Ok(())
    }

    fn read_weights_of(&mut self, file: FileId) -> Result<(), ImportError> {
        let file = &mut self.files[file];
        let (Some(folder), None) = (&self.folder, &file.weights) else { return Ok(()) };
        let path = folder.join(file.weights_name());
        if self.missing.contains(&path) {
            return Ok(());
        }
        self.missing.push(path.clone());
        if path.symlink_metadata().is_ok() {
            check_within(folder, &path)?;
            let bytes = text::read_bytes(&path, limits::WEIGHTS_BYTES)?;
            file.weights =
                Some(Arc::new(WeightsFile::new(&text::shown(&path).to_string_lossy(), bytes)));
            self.missing.pop();
        }
        Ok(())
    }

    /// The files whose weights may hold a table, each with the names that the table may have
    /// there. Training puts every table with the main file, which therefore comes first.
    fn homes<'n>(&self, table: &'n str) -> Vec<(FileId, Vec<&'n str>)> {
        let mut homes = vec![(Self::MAIN, vec![table])];
        let Some((module, constant)) = table.rsplit_once("::") else { return homes };
        let modules = || (1..self.files.len()).filter_map(|id| Some((id, self.module_name(id)?)));
        // `lib/count::T` may be written `count::T`, unless another import is called `count` too.
        let namesakes = modules().filter(|(_, name)| last_part(name) == last_part(module));
        if module.contains('/') && namesakes.count() == 1 {
            homes[0].1.push(last_part(table));
        }
        let own = modules().find(|&(_, name)| name == module);
        homes.extend(own.map(|(id, _)| (id, vec![constant])));
        homes
    }

    fn files_for<'n>(&self, table: &'n str) -> impl Iterator<Item = (&WeightsFile, Vec<&'n str>)> {
        let homes = self.homes(table).into_iter();
        homes.filter_map(|(file, names)| Some((self.files[file].weights.as_deref()?, names)))
    }

    pub(crate) fn is_trained(&self, table: &str) -> bool {
        self.files_for(table).next().is_some()
    }

    /// A table's numbers, or nothing if it is not trained.
    pub(crate) fn learnt(&self, table: &str, shape: &[usize]) -> Result<Option<ConstantTable>> {
        let mut found = self.files_for(table).map(|(file, names)| file.table(&names, shape));
        match (found.find_map(Result::transpose), self.files_for(table).last()) {
            (None, Some((file, names))) => {
                let others = quoted_list(&file.names()?);
                bail!("{} has no tensor `{}`; it has {others}", file.label, names[0])
            }
            (found, _) => found.transpose(),
        }
    }

    /// Each weights file that holds tensors which are none of the tree's tables, with their names.
    pub(crate) fn unused_tensors(&self, tree: &Tree) -> Vec<(&WeightsFile, Vec<String>)> {
        let homes: Vec<_> = tree.weights().flat_map(|table| self.homes(&table.name)).collect();
        let unused = |id: FileId| {
            let weights = self.files[id].weights.as_deref()?;
            // A damaged file is reported when its tables are read.
            let mut names = weights.names().ok()?;
            names.retain(|name| {
                !homes.iter().any(|(home, known)| *home == id && known.contains(&name.as_str()))
            });
            (!names.is_empty()).then_some((weights, names))
        };
        (0..self.files.len()).filter_map(unused).collect()
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, last)| last)
}

/// The name of the file that `path` means in the file named `from`.
fn resolve(from: &str, path: &str) -> Result<String, ImportError> {
    if path.is_empty() || path.contains(['\\', ':']) || path.contains(char::is_control) {
        return Err(ImportError::NotPortable);
    } else if path.starts_with('/') {
        return Err(ImportError::Outside);
    }
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match part {
            ".." => drop(parts.pop().ok_or(ImportError::Outside)?),
            _ => parts.push(part),
        }
    }
    let name = parts.join("/");
    Ok(format!("{}.rhai", name.strip_suffix(".rhai").unwrap_or(&name)))
}

fn check_within(folder: &Path, path: &Path) -> Result<(), ImportError> {
    // The nearest part that exists is tested, so that a link tells nothing of what is outside.
    let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    let inside = path.ancestors().find_map(real).zip(real(folder));
    if !inside.is_some_and(|(path, folder)| path.starts_with(folder)) {
        return Err(ImportError::LinkLeadsOut);
    }
    // Reading a pipe would wait for ever.
    if path.exists() && !path.is_file() {
        return Err(ImportError::Special(text::shown(path).to_owned()));
    }
    Ok(())
}
