//! What a file's text says of it. This looks at words and does not parse, so a file with a syntax
//! error is understood too.

use std::path::{Path, PathBuf};

use plylab_common::limits;
use plylab_common::text;
use plylab_script as script;

use super::files::{ending, files_in, is_archive, is_document, is_script};
use crate::bots::{defines_move, has_java_player, imported_modules};

/// A file that cannot be read is reported when it is loaded.
pub fn text_of(file: &Path) -> String {
    text::read_lossy(file, limits::SCRIPT_BYTES).unwrap_or_default().text
}

/// Rhai or Java without its comments.
pub fn uncommented(text: &str) -> String {
    let (mut code, mut rest) = (String::new(), text);
    while let Some(slash) = rest.find('/') {
        let (before, after) = (&rest[..slash], &rest[slash + 1..]);
        let (kept, next) = match after.split_at_checked(1) {
            Some(("/", comment)) => (' ', comment.split_once('\n').map_or("", |(_, next)| next)),
            Some(("*", comment)) => match comment.split_once("*/") {
                Some((_, next)) => (' ', next),
                None => break,
            },
            _ => ('/', after),
        };
        code.push_str(before);
        code.push(kept);
        rest = next;
    }
    code + rest
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect()
}

/// Whether a file's code has `name` straight after one of `keywords`.
pub fn declares(file: &Path, keywords: &[&str], name: &str) -> bool {
    let code = uncommented(&text_of(file));
    words(&code).windows(2).any(|pair| pair[1] == name && keywords.contains(&pair[0]))
}

pub fn is_heuristic(file: &Path) -> bool {
    is_script(file) && declares(file, &["fn", "int"], "evaluatePosition")
}

/// Whether it is a heuristic in Rhai, under a name such as `ann.txt`.
pub fn is_misnamed_script(file: &Path) -> bool {
    !is_document(file) && !is_archive(file) && declares(file, &["fn"], "evaluatePosition")
}

/// Whether it is an evaluation for the hexapawn course's own classes.
pub fn rates_positions(file: &Path) -> bool {
    is_script(file) && declares(file, &["double"], "ratePosition")
}

/// Whether a file or a folder, whose files are `files`, has a Java bot.
pub fn is_java_bot(place: &Path, files: &[PathBuf]) -> bool {
    let is_java = |file: &PathBuf| matches!(ending(file).as_str(), "java" | "class" | "jar");
    files.iter().any(is_java) && has_java_player(place)
}

/// Whether a file is a heuristic or a bot, or a folder holds one.
pub fn holds_entry(place: &Path) -> bool {
    // A folder that is too large to list is no library either.
    let Ok(files) = files_in(place) else { return true };
    files.iter().any(|file| is_heuristic(file) || defines_move(file)) || is_java_bot(place, &files)
}

/// The files that a script or a Python file would load from its own folder. Some may be missing.
pub fn imports(file: &Path) -> Vec<PathBuf> {
    if ending(file) != "py" {
        return script::companion_paths(file);
    }
    let text = text_of(file);
    let modules = imported_modules(&text).into_iter().map(|name| file.with_file_name(name));
    modules.map(|it| if it.is_dir() { it } else { it.with_extension("py") }).collect()
}
