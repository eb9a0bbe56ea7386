//! Writes a copy or a new version of a script, with its weights and imports beside it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use plylab_common::limits;
use plylab_common::text::{self, Writer};
use plylab_script::{Script, weights_beside};

use super::{Conditions, Lab, Listener};

/// The files that a script needs beside it, if it is written to some path.
pub struct Companions<'a> {
    path: &'a Path,
    /// The imports that are not there yet.
    imports: Vec<(PathBuf, &'a [u8])>,
    weights: Option<&'a [u8]>,
}

impl<'a> Companions<'a> {
    /// Refuses a path where the script would get other imports or weights than its own.
    pub fn at(path: &'a Path, script: &'a Script, writer: &Writer) -> Result<Self> {
        let (source, mut imports) = (script.source(), Vec::new());
        for companion in source.imports() {
            let import = path.with_file_name(companion.name);
            let is_taken = import == path || import == weights_beside(path);
            ensure!(!is_taken, "{} is the name of an import; choose another", import.display());
            if !import.exists() {
                writer.check(&import)?;
                imports.push((import, companion.bytes));
                continue;
            }
            ensure!(
                is_copy(&import, companion.bytes)?,
                "{} is not the file that {} imports; write the new script to another folder",
                import.display(),
                source.label()
            );
        }
        let weights = weights_for(path, script)?;
        if weights.is_some() {
            writer.check(&weights_beside(path))?;
        }
        Ok(Self { path, imports, weights })
    }

    /// Writes them, and the script itself as `main`.
    pub fn save(self, main: &[u8], writer: &Writer, listener: &dyn Listener) -> Result<()> {
        for (path, bytes) in &self.imports {
            listener.kept(writer.save(path, bytes)?);
        }
        save_script(self.path, main, self.weights, writer, listener)
    }
}

/// Writes a script and any weights. A script that was there is set aside with its own weights.
pub fn save_script(
    path: &Path,
    main: &[u8],
    weights: Option<&[u8]>,
    writer: &Writer,
    listener: &dyn Listener,
) -> Result<()> {
    let beside = weights_beside(path);
    let mut files = vec![(path, Some(main))];
    if weights.is_some() || (is_rhai(path) && path.is_file()) {
        files.push((&beside, weights));
    }
    for kept in writer.save_together(&files)? {
        listener.kept(Some(kept));
    }
    Ok(())
}

fn is_rhai(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rhai"))
}

/// Whether a file holds these bytes, apart from its line ends.
pub fn is_copy(path: &Path, bytes: &[u8]) -> Result<bool> {
    Ok(text::read_bytes(path, limits::WEIGHTS_BYTES)? == bytes
        || text::read(path, limits::SCRIPT_BYTES)
            .is_ok_and(|text| text.replace("\r\n", "\n").as_bytes() == bytes))
}

fn weights_for<'a>(version: &Path, script: &'a Script) -> Result<Option<&'a [u8]>> {
    if !script.has_weights() {
        return Ok(None);
    }
    ensure!(
        is_rhai(version),
        "its weights go in a file beside it, so give the new script a name that ends in .rhai"
    );
    let (path, source) = (weights_beside(version), script.source());
    let Some(weights) = source.weights() else {
        let (other, label) = (path.display(), source.label());
        ensure!(
            !path.exists(),
            "{other} would give the copy of {label} its weights; choose another name"
        );
        return Ok(None);
    };
    Ok(Some(&weights.bytes))
}

impl Lab<'_> {
    /// Writes a shipped heuristic to a file, with its weights.
    pub fn copy_shipped(&self, name: &str, path: &Path, conditions: &Conditions) -> Result<()> {
        let (rules, writer) = (conditions.rules()?, Writer::new([]));
        let shipped = self.host.library.named(rules.kind(), name)?;
        let script = Script::load(shipped.source(), &rules)?;
        let companions = Companions::at(path, &script, &writer)?;
        companions.save(shipped.text.as_bytes(), &writer, self.listener)
    }
}
