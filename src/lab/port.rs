//! Translating a Java heuristic to Rhai, for its author to go on with.

use std::path::Path;

use anyhow::{Result, ensure};
use plylab_common::text::Writer;
use plylab_engine::rules::Rules;
use plylab_script::{self as script, Source};

use super::Lab;
use super::companions::save_script;

impl Lab<'_> {
    /// Returns the Rhai, and saves it too if `write` names a file.
    pub fn port(&self, java: &Path, write: Option<&Path>) -> Result<String> {
        let source = Source::read(java)?;
        ensure!(source.is_java(), "{} is not Java; give a file that ends in .java", java.display());
        source.check_rewritable()?;
        let rhai = script::port(&source, &Rules::default())?;
        if let Some(path) = write {
            ensure!(
                !script::is_java(path),
                "the translation is Rhai, so its name cannot end in .java"
            );
            let writer = Writer::new([java.into()]);
            save_script(path, rhai.as_bytes(), None, &writer, self.listener)?;
        }
        Ok(rhai)
    }
}
