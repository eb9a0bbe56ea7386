//! Puts a script's imports beside a new version of it that is written to another folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::limits;
use crate::script::Source;
use crate::text::{self, Writer};

/// The files that a version of a script at some path would lack.
pub struct Lacking<'a>(Vec<(PathBuf, &'a [u8])>);

impl<'a> Lacking<'a> {
    /// Refuses a place where the version would import something else.
    pub fn beside(version: &Path, source: &'a Source, writer: &Writer) -> Result<Self> {
        let mut lacking = Vec::new();
        for companion in source.companions() {
            let path = version.with_file_name(companion.name);
            ensure!(path != version, "{} is the name of an import; choose another", path.display());
            if path.exists() {
                ensure!(
                    text::read(&path, limits::SCRIPT_BYTES)?.as_bytes() == companion.bytes,
                    "{} is not the file that {} imports; write the new script to another folder",
                    path.display(),
                    source.label()
                );
            } else {
                writer.check(&path)?;
                lacking.push((path, companion.bytes));
            }
        }
        Ok(Self(lacking))
    }

    pub fn save(self, writer: &Writer) -> Result<()> {
        self.0.into_iter().try_for_each(|(path, bytes)| writer.save(&path, bytes).map(drop))
    }
}
