//! The paths of files that were unpacked from an archive.
//!
//! Such a file is in a temporary folder, whose name differs from run to run. So it is put at
//! `TEMPORARY/plylab-unpacked/export.zip/ann/mine.rhai`, and only the part from `export.zip` on is
//! ever shown or recorded.

use std::path::{MAIN_SEPARATOR, Path};

/// The last folder of the part that is not shown.
pub const UNPACKED_FOLDER: &str = "plylab-unpacked";

pub fn is_unpacked(path: &Path) -> bool {
    hidden_part(path).is_some()
}

/// A path as users see it. Only that of an unpacked file changes.
pub fn shown(path: &Path) -> &Path {
    hidden_part(path).and_then(|hidden| path.strip_prefix(hidden).ok()).unwrap_or(path)
}

/// Another program's output, with the files that were unpacked with `file` under their shown paths.
pub fn as_shown(text: &str, file: &Path) -> String {
    let Some(hidden) = hidden_part(file) else { return text.into() };
    // The program may have followed the links in the path.
    let spellings = hidden.canonicalize().into_iter().chain([hidden.into()]);
    spellings.fold(text.into(), |text, hidden| {
        text.replace(&format!("{}{MAIN_SEPARATOR}", hidden.display()), "")
    })
}

fn hidden_part(path: &Path) -> Option<&Path> {
    path.ancestors().filter(|above| above.ends_with(UNPACKED_FOLDER)).last()
}

#[test]
fn only_the_temporary_part_of_a_path_is_hidden() {
    let inner = Path::new("a.zip").join(UNPACKED_FOLDER).join("bot.py");
    let file = Path::new("temp").join(UNPACKED_FOLDER).join(&inner);
    assert_eq!(shown(&file), inner);
    assert_eq!(shown("class/ann.rhai".as_ref()), Path::new("class/ann.rhai"));
    let traceback = |path: &Path| format!("File \"{}\", line 3", path.display());
    assert_eq!(as_shown(&traceback(&file), &file), traceback(&inner));
}
