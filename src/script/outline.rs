//! What can be told of a script's files without a game, and even if it does not load.

use std::path::{Path, PathBuf};

use super::{Source, api, sandbox, syntax};

/// The other files that the script at `path` needs, as far as it can be read. Some may be missing.
pub fn companion_paths(path: &Path) -> Vec<PathBuf> {
    let Some(mut source) = read(path) else { return Vec::new() };
    let has = |word| source.text().contains(word) && !source.is_java();
    if has("import") || has("weights") {
        // Whatever is wrong with it is reported when it is loaded.
        let _ = sandbox::on_deep_stack(|| {
            syntax::parse(&mut source).and_then(|(tree, _)| source.read_weights(&tree))
        });
    }
    source.companion_paths()
}

/// Whether the file at `path` defines `evaluatePosition`.
pub fn is_entry(path: &Path) -> bool {
    let defines = |source| sandbox::on_deep_stack(|| syntax::defines(&source, api::EVALUATE));
    read(path).is_some_and(|source| defines(source) == Ok(true))
}

/// A pipe can be read only once, and that must be for the game.
fn read(path: &Path) -> Option<Source> {
    path.is_file().then(|| Source::read(path).ok())?
}
