//! Works out what a confined program may read.
//!
//! Landlock can only allow a folder whole. So where something private lies within a folder of the
//! system or the runtime, the other things in that folder are allowed one by one.

use std::collections::BTreeSet;
use std::env;
use std::ops::Bound::{Excluded, Unbounded};
use std::path::{Path, PathBuf, absolute};

/// What Python and Java read of the system, by folder. A name that ends in `*` is a prefix.
/// No folder of programs is here, nor any in which people keep their work.
const SYSTEM: [(&str, &[&str]); 10] = [
    ("/", &["lib", "lib64"]),
    ("/usr", &["lib", "lib64"]),
    ("/usr/local", &["lib", "lib64"]),
    ("/usr/share", &["crypto-policies", "java*", "locale", "python*", "zoneinfo"]),
    ("/etc", &["crypto-policies", "java*", "ld.so.cache", "python*", "mime.types"]),
    ("/etc", &["localtime", "timezone", "os-release"]),
    ("/dev", &["random", "urandom"]),
    ("/proc", &["cpuinfo", "meminfo", "stat"]),
    ("/sys/devices/system", &["cpu"]),
    ("/nix", &["store"]),
];

/// The user's own files and folders, by paths without links.
#[derive(Clone, Debug, Default)]
pub struct Private(BTreeSet<PathBuf>);

impl Private {
    /// These paths and the folders that they are in, the folder that holds the whole class, and
    /// the user's home, working and temporary folders.
    pub fn new<'a>(
        entries: impl Iterator<Item = &'a Path>,
        others: impl Iterator<Item = &'a Path>,
    ) -> Self {
        let entries: Vec<PathBuf> = entries.filter_map(resolved).collect();
        let mut paths = BTreeSet::from_iter(common_folder(&entries).map(PathBuf::from));
        for path in entries.into_iter().chain(others.filter_map(resolved)) {
            paths.extend(path.parent().map(PathBuf::from));
            paths.insert(path);
        }
        let usual = [env::home_dir(), env::current_dir().ok(), Some(env::temp_dir())];
        paths.extend(usual.iter().flatten().filter_map(|path| resolved(path)));
        Self(paths)
    }

    /// All that a program may read. A runtime that lies within a private folder, as a venv in the
    /// home folder does, can be read. One that is a private folder cannot.
    pub fn readable(&self, own: &[PathBuf], runtime: &[PathBuf]) -> Vec<PathBuf> {
        let mut readable = existing(own.iter().cloned());
        let mut shared = existing(runtime.iter().cloned().chain(library_folders()));
        shared.retain(|path| path.is_file() || !self.0.contains(path));
        shared.extend(existing(system_paths()));
        for path in shared {
            self.add_public_parts(path, &mut readable);
        }
        readable.into_iter().collect()
    }

    /// Whether `path` is or holds anything private, other than `entry` and the folders above that.
    pub fn has_others_at(&self, path: &Path, entry: &Path) -> bool {
        let Some((path, entry)) = resolved(path).zip(resolved(entry)) else { return true };
        let mut within = self.0.range(path.clone()..).take_while(|it| it.starts_with(&path));
        within.any(|private| !entry.starts_with(private))
    }

    fn add_public_parts(&self, path: PathBuf, readable: &mut BTreeSet<PathBuf>) {
        if !self.has_any_within(&path) {
            readable.insert(path);
            return;
        }
        for part in contents(&path) {
            if !self.0.contains(&part) && !part.is_symlink() {
                self.add_public_parts(part, readable);
            }
        }
    }

    /// In the order of paths, what is within a folder comes straight after it.
    fn has_any_within(&self, folder: &Path) -> bool {
        let mut later = self.0.range::<Path, _>((Excluded(folder), Unbounded));
        later.next().is_some_and(|next| next.starts_with(folder))
    }
}

/// Where the user has told programs to find their shared libraries, as a cluster's modules do.
pub fn library_folders() -> Vec<PathBuf> {
    let list = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    env::split_paths(&list).filter(|folder| folder.is_absolute()).collect()
}

pub fn contents(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn system_paths() -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for (folder, names) in SYSTEM {
        for name in names {
            let pattern = format!("{folder}/{name}");
            match pattern.strip_suffix('*') {
                Some(prefix) => paths.extend(
                    contents(folder.as_ref()).filter(|it| it.to_string_lossy().starts_with(prefix)),
                ),
                None => paths.push(pattern.into()),
            }
        }
    }
    paths
}

fn existing(paths: impl IntoIterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
    paths.into_iter().flat_map(|path| path.canonicalize()).collect()
}

/// The path without its links, even if its end does not exist yet, as a results folder may not.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = absolute(path).ok()?;
    path.ancestors()
        .find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)))
}

fn common_folder(paths: &[PathBuf]) -> Option<&Path> {
    paths.first()?.ancestors().find(|above| paths.iter().all(|path| path.starts_with(above)))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// Those of `files` that a bot may read, in a class whose entries are named `bot.py`.
    fn readable_of<'a>(files: &[&'a str], runtime: &str, others: &[&str]) -> Vec<&'a str> {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        for file in files.iter().map(|file| top.join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        let entries = files.iter().filter(|file| file.ends_with("bot.py"));
        let entries: Vec<_> = entries.map(|entry| top.join(entry)).collect();
        let others: Vec<_> = others.iter().map(|other| top.join(other)).collect();
        let private =
            Private::new(entries.iter().map(PathBuf::as_path), others.iter().map(PathBuf::as_path));
        let readable = private.readable(&[], &[top.join(runtime)]);
        let may_read = |file: &&str| readable.iter().any(|path| top.join(file).starts_with(path));
        files.iter().copied().filter(may_read).collect()
    }

    #[test]
    fn a_class_within_the_runtime_is_left_out_of_it() {
        let files = [
            "lib/os.py",
            "lib/work/numpy.py",
            "lib/work/class-notes/x",
            "lib/work/class/a/src/bot.py",
            "lib/work/class/a/notes.txt",
            "lib/work/class/b/bot.py",
            "lib/rubric/rubric.toml",
            "lib/rubric/helper.rhai",
            "lib/results/earlier/games.csv",
        ];
        let others = ["lib/rubric/rubric.toml", "lib/results/not-made-yet"];
        assert_eq!(readable_of(&files, "lib", &others), files[..3]);
    }

    #[test]
    fn a_runtime_may_lie_within_the_class_but_not_be_it() {
        let files = ["class/.venv/lib/os.py", "class/a/bot.py", "class/b/bot.py", "class/marks"];
        assert_eq!(readable_of(&files, "class/.venv/lib", &[]), files[..1]);
        assert_eq!(readable_of(&files, "class", &[]), [""; 0]);
    }
}
