//! What a host would supply, for unit tests.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use plylab_engine::rules::GameKind;

use super::{Library, Shipped, weights_beside};

const FOLDERS: [(GameKind, &str); 3] = [
    (GameKind::Draughts, "draughts"),
    (GameKind::Draughts, "untrained"),
    (GameKind::Hexapawn, "hexapawn"),
];

impl Library {
    /// The heuristics in the checkout's `heuristics` folder.
    pub fn for_tests() -> Self {
        static HEURISTICS: LazyLock<Vec<Shipped>> = LazyLock::new(read_heuristics);
        Self::new(&HEURISTICS)
    }
}

fn read_heuristics() -> Vec<Shipped> {
    let mut above = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let checkout = above.find(|folder| folder.join("heuristics").is_dir()).unwrap();
    let mut heuristics = Vec::new();
    for (kind, folder) in FOLDERS {
        for entry in fs::read_dir(checkout.join("heuristics").join(folder)).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|ending| ending == "rhai") {
                heuristics.push(Shipped {
                    kind,
                    name: path.file_stem().unwrap().to_string_lossy().into_owned().leak(),
                    text: fs::read_to_string(&path).unwrap().leak(),
                    weights: fs::read(weights_beside(&path)).ok().map(|bytes| &*bytes.leak()),
                });
            }
        }
    }
    heuristics
}
