//! What a host would supply, for unit tests.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use super::Library;

impl Library {
    /// The checkout's `heuristics` folder.
    pub fn for_tests() -> Self {
        static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
            let above = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
            let folder = above.map(|each| each.join("heuristics")).find(|it| it.is_dir()).unwrap();
            Library::read(|path| fs::read(folder.join(path)).ok().map(|bytes| &*bytes.leak()))
        });
        *LIBRARY
    }
}
