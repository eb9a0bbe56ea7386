//! Expands a folder or a zip of submissions, or a pattern such as `submissions/*.rhai`, into its players.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::env;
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
/// So many bots are a class wherever they lie, and whatever listed them.
const FEWEST_BOTS: usize = 5;

/// The players of a command line. A shell expands a pattern before plylab sees it, so files that
/// are all that a pattern would match join `class` too, and it is told which bots one may have listed.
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
    if bots.iter().filter_map(|bot| bot.who.path()).collect::<HashSet<_>>().len() >= FEWEST_BOTS {
        class.add(bots.iter().copied());
    }
    class.listed_bots = listed_bots(&bots, arguments, class);
    Ok(players)
}

/// Which of the named `bots` a shell may have put in place of a pattern. To miss one would leave it
/// unconfined, and some pattern matches any two files, so two are enough.
fn listed_bots(bots: &[&PlayerSpec], arguments: &[String], class: &ClassList) -> BTreeSet<PathBuf> {
    // No pattern gives `java:PATH`.
    let python = bots.iter().filter(|bot| matches!(bot.who, Who::Python { .. }));
    let files: HashSet<&Path> = python.filter_map(|bot| bot.who.path()).collect();
    // Windows' own shells leave patterns to the program. Git Bash does not, and it sets this.
    let has_shell = cfg!(unix) || env::var_os("SHLVL").is_some();
    let is_listed =
        |file: &Path| has_shell && (files.len() > 1 || is_whole_folder_given(file, arguments));
    let paths = bots.iter().filter_map(|bot| bot.who.path());
    let listed = paths.filter(|&it| class.contains(it) || files.contains(it) && is_listed(it));
    listed.map(PathBuf::from).collect()
}

/// Whether the arguments have all that `*` finds in the folder of `file`, as for a class in which
/// the others sent folders and zips.
fn is_whole_folder_given(file: &Path, arguments: &[String]) -> bool {
    let folder = file.parent().unwrap_or(file);
    let fewest = if folder.as_os_str().is_empty() { FEWEST_EXPANDED_HERE } else { FEWEST_EXPANDED };
    let given: HashSet<&Path> = arguments.iter().map(Path::new).collect();
    matches(folder, Path::new("*"), Path::exists)
        .is_ok_and(|all| all.len() >= fewest && all.iter().all(|item| given.contains(&**item)))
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
