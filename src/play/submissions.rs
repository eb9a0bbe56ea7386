//! A class's submissions: a folder with a file or a subfolder for each student.
//!
//! Every student becomes a player. One who sent nothing playable fails to load, with the reason.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text::{self, grouped};
use plylab_script as script;

use super::{Keys, PlayerSpec, Who};

/// What archives and course sites add, in lower case.
const IGNORED_FILES: [&str; 7] =
    ["__macosx", "thumbs.db", "desktop.ini", "index.html", "readme", "readme.md", "readme.txt"];

/// A player for each student, in the order of their paths.
pub fn submissions(folder: &Path, keys: &Keys) -> Result<Vec<PlayerSpec>> {
    let sent = contents(folder)?;
    match &sent[..] {
        [] => bail!("{} is an empty folder", folder.display()),
        // An unpacked archive often has one extra folder around all the submissions.
        [only] if is_folder(only) && heuristics_in(only)?.len() > 1 => {
            return submissions(only, keys);
        }
        _ => {}
    }
    ensure!(
        keys.name.is_none(),
        "the players in {} cannot share one name; leave `name` out",
        folder.display()
    );
    let mut students: Vec<_> = sent.iter().map(|path| (path, chosen(path))).collect();
    let playable: Vec<_> =
        students.iter().filter(|student| is_script(&student.1)).cloned().collect();
    let imported: Vec<_> =
        playable.iter().flat_map(|student| script::companion_paths(&student.1)).collect();
    students.retain(|(path, file)| {
        let is_extra = playable.iter().any(|(other, _)| accompanies(path, other));
        let is_library =
            || imported.iter().any(|import| import.starts_with(path)) && !defines_heuristic(path);
        is_script(file) || !is_extra && !is_library()
    });
    let names = names(&students.iter().map(|student| student.0.as_path()).collect::<Vec<_>>());
    let player = |((_, file), name)| PlayerSpec {
        who: Who::File(file),
        keys: Keys { name: Some(name), ..keys.clone() },
    };
    Ok(students.into_iter().zip(names).map(player).collect())
}

/// Refuses what cannot be a script, saying what it is.
pub fn check_playable(path: &Path) -> Result<()> {
    let what = match ending(path).as_str() {
        _ if path.is_dir() => describe_folder(path)?,
        _ if !path.exists() => return Ok(()),
        "zip" | "rar" | "7z" | "tar" | "gz" | "tgz" => "is an archive; unpack it".to_owned(),
        "safetensors" => "is a weights file, and no script here has its name".to_owned(),
        "class" | "jar" => "is compiled Java; the .java file is needed".to_owned(),
        "pdf" | "doc" | "docx" | "odt" | "rtf" | "pages" => {
            "is a document, not a .rhai or .java file".to_owned()
        }
        _ => return Ok(()),
    };
    bail!("{} {what}", path.display())
}

fn describe_folder(folder: &Path) -> Result<String> {
    let listed = |files: &[PathBuf]| {
        let each = files
            .iter()
            .take(5)
            .map(|file| file.strip_prefix(folder).unwrap_or(file).display().to_string());
        each.chain((files.len() > 5).then(|| "…".to_owned())).collect::<Vec<_>>().join(", ")
    };
    let (files, heuristics) = (files_in(folder)?, heuristics_in(folder)?);
    Ok(match heuristics.len() {
        0 if files.is_empty() => "is an empty folder".to_owned(),
        0 => format!(
            "has no .rhai or .java file with an `evaluatePosition`, only {}",
            listed(&files)
        ),
        1 => format!("is a folder; give its file {}", listed(&heuristics)),
        count => format!("has {count} heuristics, and one is needed: {}", listed(&heuristics)),
    })
}

/// The one heuristic in a student's folder. Anything else is returned as it is, to fail on loading.
fn chosen(sent: &Path) -> PathBuf {
    let heuristics =
        if sent.is_dir() { heuristics_in(sent).unwrap_or_default() } else { Vec::new() };
    <[PathBuf; 1]>::try_from(heuristics).map_or_else(|_| sent.into(), |[only]| only)
}

/// The different heuristics at any depth. A script that is alone counts, so that its error is shown.
fn heuristics_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let scripts: Vec<_> = files_in(folder)?.into_iter().filter(|file| is_script(file)).collect();
    let (mut found, mut texts) = (Vec::new(), Vec::new());
    for file in &scripts {
        let text = text_of(file);
        if (scripts.len() == 1 || has_evaluate_position(&text)) && !texts.contains(&text) {
            found.push(file.clone());
            texts.push(text);
        }
    }
    Ok(found)
}

/// Whether it is a script with an `evaluatePosition`, or a folder that holds one.
pub fn defines_heuristic(path: &Path) -> bool {
    let files = if path.is_dir() { files_in(path).unwrap_or_default() } else { vec![path.into()] };
    files.iter().filter(|file| is_script(file)).any(|file| has_evaluate_position(&text_of(file)))
}

/// This looks at words and does not parse, so a script with syntax errors counts too.
fn has_evaluate_position(text: &str) -> bool {
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.windows(2).any(|pair| matches!(pair, ["fn" | "int", "evaluatePosition"]))
}

/// A file that cannot be read is reported when it is loaded.
fn text_of(file: &Path) -> String {
    text::read_lossy(file, limits::SCRIPT_BYTES).unwrap_or_default().text
}

/// Whether `file` is named as a part of `entry`: `bo_tables.rhai` and `bo/tables.rhai` are, of
/// `bo.rhai`.
pub fn is_named_after(file: &Path, entry: &Path) -> bool {
    let below = entry.parent().and_then(|folder| file.strip_prefix(folder).ok());
    let rest = below.and_then(|below| below.to_str()?.strip_prefix(&stem(entry)));
    rest.is_some_and(|rest| rest.starts_with(|c: char| !c.is_alphanumeric()))
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut waiting, mut seen) = (Vec::new(), vec![folder.to_owned()], 0);
    while let Some(next) = waiting.pop() {
        let inside = contents(&next)?;
        seen += inside.len();
        let most = limits::SUBMISSION_FILES;
        ensure!(seen <= most, "{} holds over {} files", folder.display(), grouped(most as u64));
        waiting.extend(inside.iter().filter(|path| is_folder(path)).cloned());
        files.extend(inside.into_iter().filter(|path| path.is_file()));
    }
    files.sort();
    Ok(files)
}

/// Links to folders are not followed, since they can loop.
fn is_folder(path: &Path) -> bool {
    path.is_dir() && !path.is_symlink()
}

fn contents(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths =
        fs_err::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        let name = file_name(path).to_lowercase();
        !name.starts_with('.')
            && !IGNORED_FILES.contains(&name.as_str())
            && (path.is_file() || path.is_dir())
    });
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// In lower case.
fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn without_txt(path: &Path) -> PathBuf {
    if ending(path) == "txt" { path.with_extension("") } else { path.into() }
}

fn is_script(path: &Path) -> bool {
    path.is_file() && matches!(ending(&without_txt(path)).as_str(), "rhai" | "java")
}

fn stem(path: &Path) -> String {
    match path {
        _ if path.is_dir() => file_name(path),
        _ if is_script(path) => file_name(&without_txt(path).with_extension("")),
        _ => file_name(&path.with_extension("")),
    }
}

/// Whether `extra` is a student's report or archive, or the course site's receipt for `entry`.
fn accompanies(extra: &Path, entry: &Path) -> bool {
    let (own, other) = (stem(extra), stem(entry));
    extra.is_file()
        && (own == other || ending(extra) == "txt" && other.starts_with(&format!("{own}_")))
}

/// A name for each path: its stem, without the words that all the stems share.
fn names(paths: &[&Path]) -> Vec<String> {
    let stems: Vec<_> = paths.iter().map(|path| stem(path)).collect();
    let is_shared = |stem: &String| stems.iter().filter(|other| *other == stem).count() > 1;
    let whole = paths
        .iter()
        .zip(&stems)
        .map(|(path, stem)| if is_shared(stem) { file_name(path) } else { stem.clone() });
    without_common_ends(&whole.collect::<Vec<_>>())
}

/// The names without the words that all of them start or end with.
fn without_common_ends(names: &[String]) -> Vec<String> {
    let is_gap = |c: char| matches!(c, '_' | '-' | ' ');
    let words: Vec<Vec<&str>> =
        names.iter().map(|name| name.split_inclusive(is_gap).collect()).collect();
    let spare =
        words.iter().map(Vec::len).min().filter(|_| names.len() > 1).map_or(0, |least| least - 1);
    let mut start =
        (0..spare).take_while(|&at| words.iter().all(|own| own[at] == words[0][at])).count();
    let ends_alike = |&back: &usize| {
        words.iter().all(|own| own.iter().nth_back(back) == words[0].iter().nth_back(back))
    };
    let end = (0..spare - start).take_while(ends_alike).count();
    // A number means little without the word before it, as in `entry_07`.
    start -= usize::from(start > 0 && words[0][start].starts_with(|c: char| c.is_ascii_digit()));
    words
        .iter()
        .map(|own| own[start..own.len() - end].concat().trim_end_matches(is_gap).to_owned())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(files: &[&str]) -> Vec<String> {
        names(&files.iter().map(Path::new).collect::<Vec<_>>())
    }

    #[test]
    fn names_keep_what_differs() {
        assert_eq!(named(&["hw3_ann_Evaluate.java", "hw3_bo_li_Evaluate.java"]), ["ann", "bo_li"]);
        assert_eq!(
            named(&["Task 2_entry_07_final.zip", "Task 2_entry_11_final.zip"]),
            ["entry_07", "entry_11"]
        );
        assert_eq!(named(&["ann.java", "ann.rhai", "bo.zip"]), ["ann.java", "ann.rhai", "bo"]);
        let long = "Featherstonehaugh_Wilhelmina Alexandrina_20260117";
        assert_eq!(named(&[&format!("{long}.java"), "bo.java"]), [long, "bo"]);
        assert_eq!(named(&["only_one.rhai"]), ["only_one"]);
    }
}
