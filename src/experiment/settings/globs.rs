//! Expands a folder or a zip of submissions, or a pattern such as `submissions/*.rhai`, into its players.

use std::collections::{BTreeMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glob::{MatchOptions, Pattern};
use plylab_play::{ClassList, Host, Keys, PlayerSpec, Who, is_zip};

/// `*.rhai` takes `A.RHAI`, but not the `._a.rhai` that macOS leaves in archives.
const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: false,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// The fewest files on a command line that are taken for a pattern. People often name all of their
/// own few scripts, so more are needed in the working folder.
const FEWEST_EXPANDED: usize = 3;
const FEWEST_EXPANDED_HERE: usize = 5;
/// To miss a pattern of bots would leave them unconfined, so fewer are enough: two, or this many in
/// the working folder, where two are a student's new bot and their old one.
const FEWEST_BOTS_HERE: usize = 3;

/// The players of a command line. A shell expands a pattern before plylab sees it, so files that
/// are all that a pattern would match join `class` too.
pub fn expand_arguments(
    arguments: &[String],
    host: &Host,
    class: &mut ClassList,
) -> Result<Vec<PlayerSpec>> {
    let mut players = Vec::new();
    for argument in arguments {
        players.extend(expand(PlayerSpec::parse(argument)?, Path::new(""), host, class)?);
    }
    let is_named_bot = |player: &&PlayerSpec| {
        player.who.is_bot() && player.keys == Keys::default() && !class.has(&player.who)
    };
    let bots: Vec<_> = players.iter().filter(is_named_bot).collect();
    let mut by_pattern = BTreeMap::<_, BTreeMap<_, _>>::new();
    for player in players.iter().filter(|player| player.keys == Keys::default()) {
        let Some(path) = player.who.path() else { continue };
        for pattern in patterns_for(path) {
            by_pattern.entry(pattern).or_default().insert(path, player);
        }
    }
    for ((base, pattern), given) in by_pattern {
        let is_here = base.as_os_str().is_empty() && pattern.as_os_str() == "*";
        if given.len() < if is_here { FEWEST_EXPANDED_HERE } else { FEWEST_EXPANDED } {
            continue;
        }
        if given.keys().all(|file| class.contains(file)) {
            continue;
        }
        let endings: HashSet<_> = given.keys().map(|file| file.extension()).collect();
        let is_missing =
            |file: &PathBuf| !given.contains_key(&**file) && endings.contains(&file.extension());
        if matches(base, &pattern, Path::is_file).is_ok_and(|all| !all.iter().any(is_missing)) {
            class.add(given.into_values());
        }
    }
    let expanded = expanded_bots(&bots);
    class.add(
        bots.iter().copied().filter(|bot| bot.who.path().is_some_and(|it| expanded.contains(it))),
    );
    class.has_presumed_bots |= bots.iter().any(|bot| class.has(&bot.who));
    Ok(players)
}

/// The files of the bots that a shell may have put in place of a pattern.
fn expanded_bots(bots: &[&PlayerSpec]) -> HashSet<PathBuf> {
    let files: Vec<&Path> = bots.iter().filter_map(|bot| bot.who.path()).collect();
    let given: HashSet<PathBuf> = files.iter().map(|&file| file.into()).collect();
    if given.len() >= FEWEST_EXPANDED_HERE {
        return given;
    }
    let mut expanded = HashSet::new();
    // Windows' own shells leave patterns to the program.
    if cfg!(windows) {
        return expanded;
    }
    // What one pattern gave lies side by side.
    for pair in files.windows(2).filter(|pair| pair[0] != pair[1]) {
        let pattern = narrowest_pattern(pair[0], pair[1]);
        let is_here = pattern.components().count() == 1;
        if is_here && given.len() < FEWEST_BOTS_HERE {
            continue;
        }
        let found = matches(Path::new(""), &pattern, Path::is_file).unwrap_or_default();
        if found.len() > 1 && found.iter().all(|file| given.contains(file)) {
            expanded.extend(found);
        }
    }
    expanded
}

/// Such as `class/hw_*/bot.py`, for `class/hw_ann/bot.py` and `class/hw_bo/bot.py`. Any usual
/// pattern that finds both files finds all that this one does.
fn narrowest_pattern(a: &Path, b: &Path) -> PathBuf {
    let both = |(a, b): (&OsStr, &OsStr)| -> OsString {
        if a == b {
            a.into()
        } else {
            name_pattern(&a.to_string_lossy(), &b.to_string_lossy()).into()
        }
    };
    if a.iter().count() == b.iter().count() {
        return a.iter().zip(b).map(both).collect();
    }
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).map(both);
    shared.chain(["**".into()]).chain(a.file_name().zip(b.file_name()).map(both)).collect()
}

/// What two names begin and end with, around a star.
fn name_pattern(a: &str, b: &str) -> String {
    let length = |(letter, _): (char, char)| letter.len_utf8();
    let start: usize = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).map(length).sum();
    let backwards = a[start..].chars().rev().zip(b[start..].chars().rev());
    let end: usize = backwards.take_while(|(a, b)| a == b).map(length).sum();
    format!("{}*{}", Pattern::escape(&a[..start]), Pattern::escape(&a[a.len() - end..]))
}

/// The usual patterns that find `file`, each with the folder that it starts from.
fn patterns_for(file: &Path) -> Vec<(&Path, PathBuf)> {
    let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else { return Vec::new() };
    let mut patterns = vec![(folder, PathBuf::from("*"))];
    if let Some(above) = folder.parent() {
        patterns.extend([(above, Path::new("*").join(name)), (above, Path::new("*").join("*"))]);
    }
    patterns
}

/// The players that `spec` stands for, in the order of their paths. Those of a folder, a zip or a
/// pattern join `class`.
pub fn expand(
    spec: PlayerSpec,
    folder: &Path,
    host: &Host,
    class: &mut ClassList,
) -> Result<Vec<PlayerSpec>> {
    if let Some(sent) = spec.who.folder(folder, host.library) {
        return class.take_in(&sent, &spec.keys, host);
    }
    if let Who::File(zip) = &spec.who
        && is_zip(zip)
    {
        return class.take_in(zip, &spec.keys, host);
    }
    let (Who::File(path) | Who::Python { file: path, .. }) = &spec.who else {
        return Ok(vec![spec]);
    };
    // The experiment's own folder is no pattern, whatever is in its name.
    let (base, pattern) =
        path.strip_prefix(folder).map_or((Path::new(""), &**path), |p| (folder, p));
    if path.exists() || !is_pattern(&pattern.to_string_lossy()) {
        return Ok(vec![spec]);
    }
    let files = matches(base, pattern, Path::is_file)?;
    ensure!(!files.is_empty(), "no file matches {}", path.display());
    ensure!(
        files.len() == 1 || spec.keys.name.is_none(),
        "{} matches {} files, which cannot share one name; leave `name` out",
        path.display(),
        files.len()
    );
    let mut players = Vec::new();
    for file in files {
        if is_zip(&file) {
            players.extend(class.take_in(&file, &spec.keys, host)?);
        } else {
            players.push(PlayerSpec { who: Who::of_file(file), keys: spec.keys.clone() });
        }
    }
    class.add(&players);
    Ok(players)
}

/// The folders that `path` stands for. Windows' shells leave patterns to the program.
pub fn expand_folders(path: &Path) -> Result<Vec<PathBuf>> {
    if path.exists() || !is_pattern(&path.to_string_lossy()) {
        return Ok(vec![path.into()]);
    }
    let folders = matches(Path::new(""), path, Path::is_dir)?;
    ensure!(!folders.is_empty(), "no folder matches {}", path.display());
    Ok(folders)
}

fn matches(base: &Path, pattern: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    walk(base, &pattern.components().collect::<Vec<_>>(), &mut paths)?;
    paths.retain(|path| is_wanted(path));
    paths.sort();
    paths.dedup();
    Ok(paths)
}

fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// `glob`'s own walk would pass over names that are not UTF-8, as those from old archives are not.
fn walk(path: &Path, pattern: &[Component<'_>], files: &mut Vec<PathBuf>) -> Result<()> {
    let Some((first, rest)) = pattern.split_first() else {
        files.push(path.into());
        return Ok(());
    };
    let part = first.as_os_str().to_string_lossy();
    if !is_pattern(&part) || path.join(first).exists() {
        return walk(&path.join(first), rest, files);
    }
    let folder = Path::new(".").join(path);
    if !folder.is_dir() {
        return Ok(());
    }
    let any_depth = part == "**";
    if any_depth {
        walk(path, rest, files)?;
    }
    let names = Pattern::new(if any_depth { "*" } else { &part })
        .with_context(|| format!("`{part}` is not a pattern"))?;
    for entry in fs_err::read_dir(folder)? {
        let entry = entry?;
        // Links are not followed to any depth, since they can loop.
        let may_enter = !any_depth || entry.file_type()?.is_dir();
        if may_enter && names.matches_with(&entry.file_name().to_string_lossy(), MATCHING) {
            walk(&path.join(entry.file_name()), if any_depth { pattern } else { rest }, files)?;
        }
    }
    Ok(())
}
