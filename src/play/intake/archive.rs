//! Unpacks a zip from a stranger. It is checked from its directory before anything is written.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail, ensure};
use plylab_common::limits;
use plylab_common::text::grouped;
use zip::{SUPPORTED_COMPRESSION_METHODS, ZipArchive};

use super::files::{GENERATED, is_document, is_ignored, portable};
use crate::remote::{HelperFailed, is_own_trouble};

/// How much more may be unpacked.
pub struct Allowance {
    most_files: usize,
    most_bytes: u64,
    files: usize,
    bytes: u64,
}

impl Allowance {
    pub fn for_submission() -> Self {
        Self::of(limits::SUBMISSION_FILES, limits::SUBMISSION_BYTES)
    }

    fn of(most_files: usize, most_bytes: u64) -> Self {
        Self { most_files, most_bytes, files: 0, bytes: 0 }
    }

    /// `name` is what holds these files.
    pub fn take(&mut self, name: &str, files: usize, bytes: u64) -> Result<()> {
        let (files, bytes) = (self.files + files, self.bytes.saturating_add(bytes));
        let (most_files, most_bytes) = (self.most_files, self.most_bytes);
        ensure!(
            files <= most_files,
            "{name} is over the limit of {} files",
            grouped(most_files as u64)
        );
        ensure!(
            bytes <= most_bytes,
            "{name} unpacks to over the limit of {} MiB",
            grouped(most_bytes >> 20)
        );
        (self.files, self.bytes) = (files, bytes);
        Ok(())
    }
}

/// The parts of exports that were not unpacked, by their paths, each with the reason.
#[derive(Default)]
pub struct RefusedParts(BTreeMap<PathBuf, String>);

impl RefusedParts {
    pub fn add(&mut self, path: &Path, why: Error) -> Result<()> {
        self.0.insert(path.into(), reason(why)?);
        Ok(())
    }

    /// The reason for `place` itself, or for the first thing in it.
    pub fn within(&self, place: &Path) -> Option<&str> {
        let (path, why) = self.0.range(place.to_owned()..).next()?;
        path.starts_with(place).then_some(why)
    }
}

/// A fault of a student's as text. A fault of this computer's stays an error, and stops the job.
pub fn reason(error: Error) -> Result<String> {
    if is_own_trouble(&error) { Err(error) } else { Ok(format!("{error:#}")) }
}

/// A failure to write an unpacked file, which is the student's fault only if its name is the cause.
pub fn cannot_unpack(error: io::Error, name: &str) -> Error {
    match error.kind() {
        ErrorKind::InvalidFilename => anyhow!("{name} has a file whose name is too long"),
        ErrorKind::AlreadyExists | ErrorKind::IsADirectory | ErrorKind::NotADirectory => {
            anyhow!("{name} has two files of one name")
        }
        _ => HelperFailed(format!("cannot unpack into the temporary folder: {error}")).into(),
    }
}

struct Member {
    /// Where it goes. It cannot lead out, whatever the archive says.
    path: PathBuf,
    kind: Kind,
}

enum Kind {
    Folder,
    File {
        index: usize,
        bytes: u64,
    },
    /// An empty file stands for it, so that it can be named.
    Document,
    /// What follows the archive's name in the reason.
    Refused(String),
}

pub struct Archive {
    zip: ZipArchive<BufReader<File>>,
    /// What messages call it.
    name: String,
}

impl Archive {
    pub fn open(path: &Path, name: &str) -> Result<Self> {
        let file = File::open(path)
            .map_err(|why| Error::new(why).context(format!("cannot read {name}")))?;
        let zip = ZipArchive::new(BufReader::new(file))
            .map_err(|_| anyhow!("{name} is damaged, or is not a zip file"))?;
        let most = limits::EXPORT_FILES;
        ensure!(zip.len() <= most, "{name} lists over {} files", grouped(most as u64));
        Ok(Self { zip, name: name.into() })
    }

    /// Unpacks one student's archive, or refuses it whole.
    pub fn unpack(mut self, into: &Path, allowance: &mut Allowance) -> Result<()> {
        let (members, name) = (self.members()?, self.name.clone());
        check(&members, &name, allowance)?;
        members.iter().try_for_each(|member| self.write(member, into, &name))
    }

    /// Unpacks a class's archive. Each item at its top may be a student's, and is refused alone.
    pub fn unpack_export(mut self, into: &Path, refusals: &mut RefusedParts) -> Result<()> {
        // The item's own name may have other students' in it, as a group's does.
        const NAME: &str = "the submission";
        let mut total = Allowance::of(limits::EXPORT_FILES, limits::EXPORT_BYTES);
        let mut checked = Vec::new();
        for (item, members) in by_item(self.members()?) {
            let mut own = Allowance::for_submission();
            let verdict = check(&members, NAME, &mut own);
            total.take(&self.name, own.files, own.bytes)?;
            checked.push((item, members, verdict));
        }
        for (item, members, verdict) in checked {
            let write = |()| members.iter().try_for_each(|member| self.write(member, into, NAME));
            if let Err(why) = verdict.and_then(write) {
                refusals.add(&into.join(&item), why)?;
                // The student is found by the item's name, so it must be there.
                let is_folder = members.iter().any(|member| member.path != item);
                let kind = if is_folder { Kind::Folder } else { Kind::Document };
                if let Err(why) = self.write(&Member { path: item, kind }, into, NAME) {
                    reason(why)?;
                }
            }
        }
        Ok(())
    }

    /// What there is to unpack. Ignored files are left out, so a link among them is no fault.
    fn members(&self) -> Result<Vec<Member>> {
        let mut members = Vec::new();
        for index in 0..self.zip.len() {
            let damaged = |_| anyhow!("{} is damaged", self.name);
            let entry = self.zip.by_index_data(index).map_err(damaged)?;
            let name = entry.name().map_err(damaged)?;
            let (path, leads_out) = safe_path(&name);
            let last = path.file_name().unwrap_or_default().display();
            let kind = match () {
                () if leads_out => Kind::Refused("has a path that leads out of it".into()),
                () if path.iter().count() > limits::SUBMISSION_DEPTH => Kind::Refused(format!(
                    "has folders nested over {} deep",
                    limits::SUBMISSION_DEPTH
                )),
                () if name.ends_with(['/', '\\']) => Kind::Folder,
                () if entry.is_symlink() => {
                    Kind::Refused(format!("has a link, {last}; send the file itself"))
                }
                () if entry.encrypted() => {
                    Kind::Refused("is encrypted; zip it again without a password".into())
                }
                () if is_document(&path) => Kind::Document,
                () if !SUPPORTED_COMPRESSION_METHODS.contains(&entry.compression()) => {
                    Kind::Refused("is compressed in an unusual way; zip it with Deflate".into())
                }
                () => Kind::File { index, bytes: entry.size() },
            };
            members.push((Member { path, kind }, leads_out));
        }
        Ok(without_ignored(members))
    }

    fn write(&mut self, Member { path, kind }: &Member, into: &Path, name: &str) -> Result<()> {
        let (path, failed) = (into.join(path), |error| cannot_unpack(error, name));
        if matches!(kind, Kind::Folder) {
            return fs::create_dir_all(path).map_err(failed);
        }
        fs::create_dir_all(path.parent().unwrap_or(into)).map_err(failed)?;
        let mut file = File::create_new(path).map_err(failed)?;
        let &Kind::File { index, bytes } = kind else { return Ok(()) };
        let damaged = || anyhow!("{name} is damaged; zip it again");
        let packed = self.zip.by_index(index).map_err(|_| damaged())?;
        // The directory may understate the size.
        let (mut packed, mut buffer, mut written) = (packed.take(bytes + 1), [0; 1 << 14], 0);
        loop {
            match packed.read(&mut buffer).map_err(|_| damaged())? {
                0 if written == bytes => return Ok(()),
                0 => return Err(damaged()),
                length => {
                    file.write_all(&buffer[..length]).map_err(failed)?;
                    written += length as u64;
                }
            }
        }
    }
}

fn check(members: &[Member], name: &str, allowance: &mut Allowance) -> Result<()> {
    let (mut total, mut paths) = (0_u64, HashSet::new());
    for Member { path, kind } in members {
        match kind {
            Kind::Refused(why) => bail!("{name} {why}"),
            Kind::File { bytes, .. } => total = total.saturating_add(*bytes),
            Kind::Folder | Kind::Document => {}
        }
        // An archive need not list its folders.
        for above in path.ancestors().filter(|above| above.file_name().is_some()) {
            if !paths.insert(above) {
                break;
            }
        }
    }
    allowance.take(name, paths.len(), total)
}

/// A member's path, and whether its name leads out of the archive. Windows' tools write `\`.
fn safe_path(name: &str) -> (PathBuf, bool) {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    let has_drive = matches!(name.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    let leads_out =
        name.starts_with(['/', '\\']) || has_drive || parts.clone().any(|part| part == "..");
    let parts = parts.filter(|&part| part != "..").take(limits::SUBMISSION_DEPTH + 1);
    (parts.map(portable).collect(), leads_out)
}

/// Each member comes with whether it leads out, which is a fault wherever it is. The folder that
/// holds an ignored file stays, since it may be all that there is of a student.
fn without_ignored(members: Vec<(Member, bool)>) -> Vec<Member> {
    let is_sign = |path: &&Path| GENERATED.iter().any(|(sign, _)| path.ends_with(sign));
    let signs = members.iter().flat_map(|(member, _)| member.path.ancestors().filter(is_sign));
    let signs: HashSet<PathBuf> = signs.map(Path::to_owned).collect();
    let cut = |(member, leads_out): (Member, bool)| {
        let mut folder = PathBuf::new();
        for part in member.path.iter().filter(|_| !leads_out) {
            if is_ignored(&part.to_string_lossy(), |sign| signs.contains(&folder.join(sign))) {
                return Member { path: folder, kind: Kind::Folder };
            }
            folder.push(part);
        }
        member
    };
    let mut members: Vec<_> = members.into_iter().map(cut).collect();
    members.retain(|it| it.path.file_name().is_some() || matches!(it.kind, Kind::Refused(_)));
    members.dedup_by(|a, b| {
        matches!((&a.kind, &b.kind), (Kind::Folder, Kind::Folder)) && a.path == b.path
    });
    members
}

/// The members under each item at the top, or in the folders that hold everything.
fn by_item(members: Vec<Member>) -> BTreeMap<PathBuf, Vec<Member>> {
    let files = members.iter().filter(|it| matches!(it.kind, Kind::File { .. } | Kind::Document));
    let around_all = files.filter_map(|file| file.path.parent()).reduce(|shared, folder| {
        shared.ancestors().find(|above| folder.starts_with(above)).unwrap_or(Path::new(""))
    });
    let depth = around_all.map_or(0, |folder| folder.iter().count());
    let mut items = BTreeMap::<PathBuf, Vec<Member>>::new();
    for member in members {
        items.entry(member.path.iter().take(depth + 1).collect()).or_default().push(member);
    }
    items
}
