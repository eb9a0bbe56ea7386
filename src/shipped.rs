//! The heuristics that are embedded, which the library and the command both pass down.

use std::path::PathBuf;

use plylab_engine::endgames::Cache;
use plylab_engine::rules::GameKind;
use plylab_play::Host;
use plylab_script::{Library, Shipped};

macro_rules! shipped {
    ($($kind:ident in $folder:literal: $($name:literal $(with $ending:literal)?),+;)+) => {
        &[$($(Shipped {
            kind: GameKind::$kind,
            name: $name,
            text: include_str!(concat!("../heuristics/", $folder, "/", $name, ".rhai")),
            weights: shipped!(@weights $($folder, $name, $ending)?),
        },)+)+]
    };
    (@weights) => { None };
    (@weights $folder:literal, $name:literal, $ending:literal) => {
        Some(include_bytes!(concat!("../heuristics/", $folder, "/", $name, $ending)))
    };
}

/// In the order of study.
static LIBRARY: Library = Library::new(shipped! {
    Draughts in "draughts":
        "example", "material", "advancement", "formation", "mobility", "endgame", "samuel", "champion",
        "master" with ".safetensors";
    Draughts in "untrained": "patterns", "network";
    Hexapawn in "hexapawn": "example", "material", "advancement", "passed", "champion";
});

/// These heuristics, and the user's own cache of endgame tables.
pub fn host(supervisor: Option<PathBuf>) -> Host {
    Host { library: LIBRARY, endgames: Cache::for_user().into(), supervisor }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use plylab_play::{PlayerSpec, Who};

    use super::LIBRARY;

    #[test]
    fn no_folder_hides_a_shipped_heuristic() {
        let here = tempfile::tempdir().unwrap();
        for shipped in LIBRARY.all() {
            fs::create_dir_all(here.path().join(shipped.name)).unwrap();
            let player = PlayerSpec::parse_in(shipped.name, here.path()).unwrap();
            assert_eq!(player.who, Who::Shipped(shipped.name.into()));
        }
    }
}
