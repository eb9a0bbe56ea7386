//! Measures what the kernel's limits miss: a stack or pages that have been made read-only, the
//! number of threads, and the size of the whole scratch folder.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use plylab_common::limits;
use plylab_common::text::grouped;

use crate::confine::memory::Memory;

/// The lines of `/proc/PID/status` that add up to a process's own memory, in kilobytes.
const MEMORY_FIELDS: [&str; 4] = ["RssAnon:", "VmSwap:", "VmPTE:", "HugetlbPages:"];
/// A reading fails if the program is ending, or moves a folder just then. So many failures in a
/// row are no accident.
const MOST_FAILURES: u32 = 25;

pub struct Meter {
    memory: Memory,
    scratch: PathBuf,
    failures: u32,
}

impl Meter {
    pub(super) fn new(memory: Memory, scratch: PathBuf) -> Self {
        Self { memory, scratch, failures: 0 }
    }

    /// Says which limit the process has passed, if any.
    pub fn overrun(&mut self, process: u32) -> Option<String> {
        let reading = self.read(&Path::new("/proc").join(process.to_string()));
        self.failures = if reading.is_ok() { 0 } else { self.failures + 1 };
        reading.unwrap_or_else(|error| {
            (self.failures >= MOST_FAILURES)
                .then(|| format!("its memory and its files could not be measured: {error}"))
        })
    }

    fn read(&self, process: &Path) -> io::Result<Option<String>> {
        let status = read_text(&process.join("status"))?;
        let field = |name| number_after(name, &status);
        // These lines go when the first thread ends, though the others may run on.
        field("VmPTE:").ok_or_else(|| io::Error::other("its main thread has ended"))?;
        if MEMORY_FIELDS.into_iter().filter_map(field).sum::<u64>() << 10 > self.memory.bytes() {
            return Ok(Some(format!("it took more than its {} of memory", self.memory)));
        }
        if field("Threads:") > Some(limits::ENTRY_THREADS) {
            return Ok(Some(format!("it started more than {} threads", limits::ENTRY_THREADS)));
        }
        let Some(named) = self.named_bytes()? else {
            let most = grouped(limits::SCRATCH_FILES);
            return Ok(Some(format!("it made more than {most} files in its scratch folder")));
        };
        let is_full = named + self.removed_bytes(process)? > limits::SCRATCH_BYTES;
        let most = limits::SCRATCH_BYTES >> 20;
        Ok(is_full.then(|| format!("it wrote more than {most}MB to its scratch folder")))
    }

    /// The size of the scratch folder, unless it has too many files. Its links are plylab's own.
    fn named_bytes(&self) -> io::Result<Option<u64>> {
        let (mut files, mut bytes) = (0, 0);
        let mut folders = vec![self.scratch.clone()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                let kind = entry.file_type()?;
                if kind.is_dir() {
                    folders.push(entry.path());
                } else if kind.is_file() {
                    bytes += unless_gone(entry.metadata())?.as_ref().map_or(0, size);
                }
                files += u64::from(!kind.is_symlink());
                if files > limits::SCRATCH_FILES {
                    return Ok(None);
                }
            }
        }
        Ok(Some(bytes))
    }

    /// A file that has been removed takes room for as long as it is open or mapped.
    fn removed_bytes(&self, process: &Path) -> io::Result<u64> {
        let mut sizes = HashMap::new();
        let scratch = self.scratch.to_string_lossy();
        for line in read_text(&process.join("maps"))?.lines() {
            if line.ends_with("(deleted)") && line.contains(&*scratch) {
                // Its size cannot be asked for, so it may be the largest that a file can be.
                let inode = line.split_whitespace().nth(4).and_then(|it| it.parse().ok());
                sizes.insert(inode.unwrap_or_default(), limits::SCRATCH_BYTES);
            }
        }
        for descriptor in fs::read_dir(process.join("fd"))? {
            let file = unless_gone(fs::metadata(descriptor?.path()))?;
            if let Some(file) = file.filter(|file| file.is_file() && file.nlink() == 0) {
                sizes.insert(file.ino(), size(&file));
            }
        }
        Ok(sizes.values().sum())
    }
}

/// A process chooses its own name, and those of its files, so they may not be UTF-8.
fn read_text(file: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned())
}

fn number_after(name: &str, status: &str) -> Option<u64> {
    let rest = status.lines().find_map(|line| line.strip_prefix(name))?;
    rest.split_whitespace().next()?.parse().ok()
}

fn size(file: &Metadata) -> u64 {
    file.len().max(file.blocks() * 512)
}

fn unless_gone(file: io::Result<Metadata>) -> io::Result<Option<Metadata>> {
    match file {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        file => file.map(Some),
    }
}
