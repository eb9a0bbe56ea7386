//! The folder that an anonymous report is put in. It holds that report and nothing else.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text::{self, Digest, Draft, cannot_write};

/// A line for each file that we put here: its checksum and its path.
const LIST_FILE: &str = ".plylab-files";
/// What a file manager leaves in any folder that it shows.
const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

pub struct Destination<'a> {
    folder: &'a Path,
    /// The lines of the list.
    listed: BTreeSet<String>,
    /// The files of the report that is there now.
    earlier: Vec<PathBuf>,
}

impl<'a> Destination<'a> {
    /// Refuses a folder that holds anything but an anonymous report, as we wrote it.
    pub fn check(folder: &'a Path) -> Result<Self> {
        let name = folder.display();
        ensure!(!folder.as_os_str().is_empty(), "the folder for --anonymous needs a name");
        ensure!(!folder.is_file(), "{name} is a file; give --anonymous a new folder");
        let list = folder.join(LIST_FILE);
        let list = list.exists().then(|| text::read(&list, limits::NAMES_BYTES)).transpose()?;
        let listed: BTreeSet<_> = list.unwrap_or_default().lines().map(String::from).collect();
        let mut earlier = Vec::new();
        let mut accept = |file: PathBuf| {
            let is_ours = !listed.is_empty()
                && folder.join(&file).symlink_metadata()?.is_file()
                && (Draft::is_leftover(&file) || listed.contains(&line(folder, &file)?));
            if !is_ours {
                bail!(
                    "{name} holds `{}`, which is not a file of an anonymous report as plylab wrote \
                     it; nothing was changed, so move that away or give --anonymous a new folder",
                    file.display()
                );
            }
            earlier.push(file);
            Ok(())
        };
        if folder.exists() {
            visit(folder, Path::new(""), &mut accept)?;
        }
        Ok(Self { folder, listed, earlier })
    }

    /// Replaces the earlier report by the files in `source` that are `wanted`.
    pub fn fill(self, source: &Path, wanted: impl Fn(&Path) -> bool) -> Result<()> {
        let mut files = Vec::new();
        visit(source, Path::new(""), &mut |file| {
            files.extend(wanted(&file).then_some(file));
            Ok(())
        })?;
        let lines: BTreeSet<_> =
            files.iter().map(|file| line(source, file)).collect::<Result<_>>()?;
        // Both reports are listed at first, so that a crash leaves no file that seems a stranger's.
        self.save_list(&(&lines | &self.listed))?;
        self.earlier.iter().try_for_each(|file| fs_err::remove_file(self.folder.join(file)))?;
        for file in &files {
            let target = self.folder.join(file);
            let draft = Draft::create(&target)?;
            io::copy(&mut fs_err::File::open(source.join(file))?, &mut draft.file())
                .with_context(|| cannot_write(&target))?;
            draft.publish()?;
        }
        self.save_list(&lines)
    }

    fn save_list(&self, lines: &BTreeSet<String>) -> Result<()> {
        let list: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
        text::save(&self.folder.join(LIST_FILE), list.as_bytes())
    }
}

fn line(folder: &Path, file: &Path) -> Result<String> {
    let checksum = Digest::of_file(&folder.join(file))?.number();
    Ok(format!("{checksum:016x} {}", file.to_string_lossy().replace('\\', "/")))
}

/// Gives `each` the path from `root` of everything below `within` that is not a folder.
fn visit(root: &Path, within: &Path, each: &mut dyn FnMut(PathBuf) -> Result<()>) -> Result<()> {
    for entry in fs_err::read_dir(root.join(within))? {
        let entry = entry?;
        let (name, path) = (entry.file_name(), within.join(entry.file_name()));
        let is_list = path == Path::new(LIST_FILE)
            || (Draft::is_leftover(&path) && path.with_extension("") == Path::new(LIST_FILE));
        if entry.file_type()?.is_dir() {
            visit(root, &path, each)?;
        } else if !is_list && !LITTER.iter().any(|litter| name == *litter) {
            each(path)?;
        }
    }
    Ok(())
}
