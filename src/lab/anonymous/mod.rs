//! Results that are fit to publish.
//!
//! Nothing is scrubbed. A new record is built from what may be shown, in a scratch folder, and the
//! usual report is made from that. So the report cannot hold what that record lacks.

mod aliases;
mod destination;
mod games;
mod manifest;
mod sweep;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use destination::Destination;
use manifest::Disguise;
use plylab_common::text::counted;
use plylab_experiment::record::{MANIFEST_FILE, NAMES_FILE, Record};
use plylab_experiment::{Folder, Outputs, is_finished};
use plylab_report as report;

use super::{Lab, Played};

impl Lab<'_> {
    /// Writes the report of `folder` into `out` under aliases, and their key into `folder`.
    pub(super) fn report_anonymously(&self, folder: &Path, out: &Path) -> Result<Played> {
        let record = Record::open_games(folder)?;
        if let Some(shard) = record.manifest.shard {
            bail!("{} is shard {shard} alone; join the shards with `merge`", folder.display());
        }
        ensure!(
            record.manifest.grading().is_none() || is_finished(&record)?,
            "the grading in {} is unfinished; the command that began it resumes it",
            folder.display()
        );
        let destination = Destination::check(out)?;
        let held = Folder::claim(folder, self.listener)?;
        held.check_apart(out)?;
        let people = manifest::people(&record.manifest, self.host.library);
        let aliases = aliases::assign(&folder.join(NAMES_FILE), &people, self.listener)?;
        let disguise = Disguise::new(&record.manifest, &aliases, self.host.library);

        let scratch = tempfile::tempdir()?;
        let outputs = Outputs { folder: scratch.path(), listener: self.listener };
        outputs.save(MANIFEST_FILE, &serde_json::to_vec(&disguise.manifest)?)?;
        let left_out = games::write(&record, &disguise, outputs)?;
        if left_out > 0 {
            self.listener.note(&format!(
                "The run is unfinished. Leaving out {} from openings that not everyone has played, \
                 since who has would show the order of the names.",
                counted(left_out, "game")
            ));
        }
        let mut summary = self.runner()?.install(|| report::write_anonymous(outputs))?;
        let is_hidden = |file: &Path| file.to_string_lossy().starts_with('.');
        destination
            .fill(scratch.path(), |file| file != Path::new(MANIFEST_FILE) && !is_hidden(file))?;
        summary.folder = out.into();
        Ok(Played { has_faults: summary.anything_failed(), summary })
    }
}
