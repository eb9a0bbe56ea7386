//! Puts a script's weights and imports beside a copy of it, or a new version.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use plylab_common::limits;
use plylab_common::text::{self, Writer};
use plylab_script::{Script, weights_beside};

use super::{Conditions, Lab, Listener};

/// The files that a version of a script at some path would lack.
pub struct Lacking<'a>(Vec<(PathBuf, &'a [u8])>);

impl<'a> Lacking<'a> {
    /// Refuses a place where the version would import, or be weighted by, something else.
    pub fn beside(version: &Path, script: &'a Script, writer: &Writer) -> Result<Self> {
        let (source, mut lacking) = (script.source(), Vec::new());
        for companion in source.imports() {
            let path = version.with_file_name(companion.name);
            let is_taken = path == version || path == weights_beside(version);
            ensure!(!is_taken, "{} is the name of an import; choose another", path.display());
            if !path.exists() {
                lacking.push((path, companion.bytes));
                continue;
            }
            ensure!(
                is_copy(&path, companion.bytes)?,
                "{} is not the file that {} imports; write the new script to another folder",
                path.display(),
                source.label()
            );
        }
        lacking.extend(weights_for(version, script)?);
        lacking.iter().try_for_each(|(path, _)| writer.check(path))?;
        Ok(Self(lacking))
    }

    pub fn save(self, writer: &Writer, listener: &dyn Listener) -> Result<()> {
        self.0
            .into_iter()
            .try_for_each(|(path, bytes)| writer.save(&path, bytes).map(|kept| listener.kept(kept)))
    }
}

fn is_copy(path: &Path, bytes: &[u8]) -> Result<bool> {
    Ok(text::read_bytes(path, limits::WEIGHTS_BYTES)? == bytes
        || text::read(path, limits::SCRIPT_BYTES)
            .is_ok_and(|text| text.replace("\r\n", "\n").as_bytes() == bytes))
}

fn weights_for<'a>(version: &Path, script: &'a Script) -> Result<Option<(PathBuf, &'a [u8])>> {
    if !script.has_weights() {
        return Ok(None);
    }
    ensure!(
        version.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rhai")),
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
    Ok(Some((path, &*weights.bytes)))
}

impl Lab<'_> {
    /// Writes a shipped heuristic to a file, with its weights.
    pub fn copy_shipped(&self, name: &str, path: &Path, conditions: &Conditions) -> Result<()> {
        let (rules, writer) = (conditions.rules()?, Writer::new([]));
        let shipped = self.host.library.named(rules.kind(), name)?;
        let script = Script::load(shipped.source(), &rules)?;
        let lacking = Lacking::beside(path, &script, &writer)?;
        self.listener.kept(writer.save(path, shipped.text.as_bytes())?);
        lacking.save(&writer, self.listener)
    }
}
