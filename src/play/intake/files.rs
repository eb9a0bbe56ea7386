//! What a file's name says of it, and listing the files of a submission.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text::{escape, grouped, shown};
use unicode_normalization::UnicodeNormalization;

/// What systems, tools and course sites add, in lower case.
const CLUTTER: [&str; 10] = [
    "__macosx",
    "__pycache__",
    "desktop.ini",
    "index.html",
    "node_modules",
    "readme",
    "readme.md",
    "readme.txt",
    "site-packages",
    "thumbs.db",
];
const ENVIRONMENT_FOLDERS: [&str; 8] =
    ["bin", "etc", "include", "lib", "lib64", "library", "scripts", "share"];
/// Folders that tools fill, after the item beside them that shows it: a Python environment's, and
/// the copies of scripts in a results folder.
pub const GENERATED: [(&str, &[&str]); 3] = [
    ("pyvenv.cfg", &ENVIRONMENT_FOLDERS),
    ("conda-meta", &ENVIRONMENT_FOLDERS),
    ("run.json", &["scripts"]),
];
const OTHER_ARCHIVES: [&str; 7] = ["7z", "bz2", "gz", "rar", "tar", "tgz", "xz"];
const DOCUMENTS: [&str; 9] = ["doc", "docx", "key", "odt", "pages", "pdf", "ppt", "pptx", "rtf"];
const MEDIA: [&str; 9] = ["avi", "gif", "heic", "jpeg", "jpg", "mkv", "mov", "mp4", "png"];

/// Refuses what cannot be a script, saying what it is.
pub fn check_playable(path: &Path) -> Result<()> {
    let what = match ending(path).as_str() {
        _ if path.is_dir() => "is a folder; here, give the script in it",
        _ if !path.exists() => return Ok(()),
        _ if is_zip(path) => "is an archive; here, unpack it and give the script in it",
        _ if is_archive(path) => "is an archive, but not a zip; unpack it",
        "safetensors" => "is a weights file, and no script here has its name",
        "class" | "jar" => "is compiled Java; the .java file is needed",
        _ if is_document(path) => "is a document, not a .rhai or .java file",
        _ => return Ok(()),
    };
    bail!("{} {what}", shown(path).display())
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// In lower case.
pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn without_txt(path: &Path) -> PathBuf {
    if ending(path) == "txt" { path.with_extension("") } else { path.into() }
}

/// Whether it is a file of Rhai or Java. Some course sites, and Notepad, add `.txt`.
pub fn is_script(path: &Path) -> bool {
    matches!(ending(&without_txt(path)).as_str(), "rhai" | "java") && path.is_file()
}

pub fn is_zip(path: &Path) -> bool {
    ending(path) == "zip" && path.is_file()
}

pub fn is_archive(path: &Path) -> bool {
    is_zip(path) || OTHER_ARCHIVES.contains(&ending(path).as_str()) && path.is_file()
}

/// Whether it is named as something for people to read or watch, which no entry needs.
pub fn is_document(path: &Path) -> bool {
    let ending = ending(path);
    DOCUMENTS.contains(&ending.as_str()) || MEDIA.contains(&ending.as_str())
}

/// Links to folders are not followed, since they can loop.
pub fn is_folder(path: &Path) -> bool {
    path.is_dir() && !path.is_symlink()
}

pub fn stem(path: &Path) -> String {
    match path {
        _ if path.is_dir() => file_name(path),
        _ if is_script(path) => file_name(&without_txt(path).with_extension("")),
        _ => file_name(&path.with_extension("")),
    }
}

/// Whether `file` is named as a part of `entry`: `bo_tables.rhai` and `bo/tables.rhai` are, of
/// `bo.rhai`.
pub fn is_named_after(file: &Path, entry: &Path) -> bool {
    let below = entry.parent().and_then(|folder| file.strip_prefix(folder).ok());
    let rest = below.and_then(|below| below.to_str()?.strip_prefix(&stem(entry)));
    rest.is_some_and(|rest| rest.starts_with(|c: char| !c.is_alphanumeric()))
}

/// Whether an item is no part of anyone's work. `has_sibling` tells what else its folder holds.
pub fn is_ignored(name: &str, has_sibling: impl Fn(&str) -> bool) -> bool {
    let name = name.to_lowercase();
    // Someone with only one name may have `.` for the other in Moodle.
    let is_hidden = name.starts_with('.') && !name.starts_with(". ");
    let is_generated =
        GENERATED.iter().any(|(sign, folders)| folders.contains(&&*name) && has_sibling(sign));
    is_hidden || is_generated || CLUTTER.contains(&&*name)
}

/// A folder's items in order, without those that are ignored.
pub fn contents(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths =
        fs_err::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        !is_ignored(&file_name(path), |sign| folder.join(sign).exists())
            && (path.is_file() || path.is_dir())
    });
    paths.sort();
    Ok(paths)
}

/// The files in a folder at any depth, or a file alone.
pub fn files_in(place: &Path) -> Result<Vec<PathBuf>> {
    if !place.is_dir() {
        return Ok(vec![place.into()]);
    }
    let (mut files, mut waiting, mut seen) = (Vec::new(), vec![place.to_owned()], 0);
    while let Some(next) = waiting.pop() {
        let inside = contents(&next)?;
        seen += inside.len();
        let most = limits::SUBMISSION_FILES;
        ensure!(seen <= most, "the submission holds over {} files", grouped(most as u64));
        waiting.extend(inside.iter().filter(|path| is_folder(path)).cloned());
        files.extend(inside.into_iter().filter(|path| path.is_file()));
    }
    files.sort();
    Ok(files)
}

/// The text with each accent joined to its letter. macOS stores them apart.
pub fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// A name from an archive or a receipt, as one that every system takes for a file in its folder.
pub fn portable(name: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || "/\\<>:\"|?*".contains(c);
    let name = composed(name).replace(is_forbidden, "_");
    // Windows drops these from the end of a name.
    let name = name.trim_end_matches(['.', ' ']);
    let first_part = name.split('.').next().unwrap_or(name);
    if name.is_empty() || escape::is_device(first_part) { format!("_{name}") } else { name.into() }
}
