//! What can be told of a Python bot without running it. It looks at lines and does not parse, so a
//! file with a syntax error is understood too.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use anyhow::Result;
use plylab_common::limits;
use plylab_common::text;

use super::files::{OwnFiles, has_ending};

/// An alpha-beta search that plays any game, for a student to start from.
pub const PYTHON_STARTER: &str = include_str!("starter.py");

/// Whether it is a Python file that gives `move` a meaning at its top level.
pub fn defines_move(file: &Path) -> bool {
    has_ending(file, "py")
        && text::read_lossy(file, limits::BOT_BYTES)
            .is_ok_and(|read| read.text.lines().any(binds_move))
}

/// Whether it is plain without running it that it has no `move`. It may be a program for `exec:`,
/// which reads its input.
pub fn plainly_lacks_move(text: &str) -> bool {
    let reads_input = text.contains("stdin") || text.contains("input(");
    let may_get_it = text.contains("move") || text.contains("import *");
    !text.lines().any(binds_move) && (reads_input || !may_get_it)
}

/// Adds what lies beside the bot and is named in its code, if it `may_use` that: the modules and
/// packages that it imports, and the files whose names it has in quotes.
pub fn add_what_it_uses(files: &mut OwnFiles, may_use: &dyn Fn(&Path) -> bool) -> Result<()> {
    let (folder, mut done) = (files.folder().to_owned(), HashSet::new());
    let is_package = |name: &str| {
        let mut inside = folder.join(name).read_dir().into_iter().flatten().flatten();
        inside.any(|item| has_ending(item.file_name(), "py"))
    };
    let is_new =
        |done: &HashSet<String>, name: &str| has_ending(name, "py") && !done.contains(name);
    loop {
        let next = files.files().map(|(name, _)| name).find(|name| is_new(&done, name));
        let Some(next) = next.map(String::from) else { return Ok(()) };
        let text = files.text(&next);
        done.insert(next);
        let mut used = Vec::new();
        for module in imported_modules(&text) {
            used.push(format!("{module}.py"));
            used.extend(is_package(module).then(|| module.into()));
        }
        // In a folder that it shares, no file of data can be told to be its own.
        if may_use(&folder) {
            used.extend(named_files(&text, &folder));
        }
        for name in used {
            if folder.join(&name).exists() && may_use(&folder.join(&name)) {
                files.add(&name)?;
            }
        }
    }
}

/// The first part of each imported name.
pub fn imported_modules(text: &str) -> BTreeSet<&str> {
    let mut modules = BTreeSet::new();
    for statement in text.split(['\n', ';', ':']).map(str::trim) {
        let list = statement.strip_prefix("import ").or_else(|| {
            statement.strip_prefix("from ").and_then(|rest| rest.split_whitespace().next())
        });
        for item in list.into_iter().flat_map(|list| list.split(',')) {
            modules.extend(item.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next());
        }
    }
    modules.remove("");
    modules
}

/// The files in `folder` that are named by a string, or by two that may be joined.
fn named_files(text: &str, folder: &Path) -> Vec<String> {
    let strings: BTreeSet<&str> = text.lines().flat_map(strings_read).collect();
    let folders = strings.iter().filter(|name| folder.join(name).is_dir());
    let prefixes = folders.map(|name| format!("{name}/")).chain([String::new()]);
    let names =
        prefixes.flat_map(|prefix| strings.iter().map(move |name| format!("{prefix}{name}")));
    names.filter(|name| folder.join(name).is_file()).collect()
}

/// The strings of a line that could be paths below the bot's folder. What a bot writes is no part
/// of it, so a line that opens a file for writing has none.
fn strings_read(line: &str) -> Vec<&str> {
    let strings: Vec<&str> = line.split(['"', '\'']).skip(1).step_by(2).collect();
    let writes = strings.iter().any(|it| matches!(it.trim_end_matches(['b', '+']), "w" | "a"));
    let is_below = |path: &&str| {
        !path.contains([':', '\\'])
            && path.split('/').all(|it| !it.is_empty() && !it.starts_with('.'))
    };
    let paths = strings.into_iter().map(|it| it.trim_start_matches("./").trim_end_matches('/'));
    paths.filter(is_below).filter(|path| !writes && !has_ending(path, "log")).collect()
}

fn binds_move(line: &str) -> bool {
    let code = line.split('#').next().unwrap_or(line);
    if let Some(imported) = code.strip_prefix("from ").and_then(|rest| rest.split_once(" import "))
    {
        let is_move = |item: &str| item.split_whitespace().last() == Some("move");
        return imported.1.split([',', '(', ')']).any(is_move);
    }
    match code.strip_prefix("def ") {
        Some(function) => function.split('(').next().map(str::trim) == Some("move"),
        None => code.split_once('=').is_some_and(|(name, _)| name.trim_end() == "move"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bots::files::Links;

    #[test]
    fn a_bots_files_are_those_that_its_code_names() {
        let folder = tempfile::tempdir().unwrap();
        let main = "import os, search as s\nfrom tools.hash import key\nimport rival\n\
            book = open('book.txt'); net = os.path.join(\"data\", \"net.npy\")\n\
            notes = open('notes.txt', 'a')\nsecret = '../secret.txt'";
        for (name, text) in [
            ("me/bot.py", main),
            ("me/search.py", "try: import tables\nexcept ImportError: pass"),
            ("me/tables.py", ""),
            ("me/tools/hash.py", ""),
            ("me/book.txt", ""),
            ("me/data/net.npy", ""),
            ("me/data/other.npy", ""),
            ("me/notes.txt", ""),
            ("me/rival.py", ""),
            ("me/unused.py", ""),
            ("secret.txt", ""),
        ] {
            crate::bots::files::write_copy(&folder.path().join(name), text.as_bytes()).unwrap();
        }
        let found = |may_use: &dyn Fn(&Path) -> bool| {
            let mut files =
                OwnFiles::at(&folder.path().join("me/bot.py"), Links::Followed).unwrap();
            add_what_it_uses(&mut files, may_use).unwrap();
            files.files().map(|(name, _)| name).collect::<Vec<_>>().join(" ")
        };
        let code = "search.py tables.py tools/hash.py";
        assert_eq!(found(&|_| true), format!("book.txt bot.py data/net.npy rival.py {code}"));
        let rival = folder.path().join("me/rival.py");
        assert_eq!(found(&|path| !rival.starts_with(path)), format!("bot.py {code}"));
    }

    #[test]
    fn move_counts_only_at_the_top_level() {
        for line in [
            "def move(board, seconds):",
            "def  move (board: Board, seconds",
            "move = Searcher().best",
            "from search import best as move",
            "from search import depth, move  # mine",
        ] {
            assert!(binds_move(line), "{line}");
        }
        for line in [
            "    def move(self, board):",
            "def move_count(board):",
            "    move = moves[0]",
            "# def move(board, seconds):",
            "from search import move as theirs",
            "moves = []",
        ] {
            assert!(!binds_move(line), "{line}");
        }
    }
}
