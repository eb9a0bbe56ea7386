//! The heuristics that are embedded, which the library and the command both pass down.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, bail};
use plylab_engine::endgames::EndgameCache;
use plylab_play::{Host, Supervisor};
use plylab_script::Library;

/// The path and the bytes of each file below `heuristics`, as `build.rs` lists them.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/heuristics.rs"));

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    Library::read(|wanted| {
        let wanted = Path::new("heuristics").join(wanted);
        FILES.iter().find(|(path, _)| Path::new(path) == wanted).map(|&(_, bytes)| bytes)
    })
});

/// These heuristics, and the user's own cache of endgame tables.
pub fn host(supervisor: Option<Supervisor>, python: Option<PathBuf>) -> Result<Host> {
    if plylab_play::is_confined() {
        let rule = "a confined bot may use plylab's Board, but not its heuristics, its search or its command";
        bail!(io::Error::new(io::ErrorKind::PermissionDenied, rule));
    }
    Ok(Host { library: *LIBRARY, endgames: EndgameCache::for_user().into(), supervisor, python })
}

#[cfg(test)]
mod tests {
    use plylab_engine::rules::GameKind;

    use super::{FILES, LIBRARY};

    #[test]
    fn every_script_is_in_an_index() {
        let mut listed: Vec<_> = LIBRARY.all().map(|each| each.text).collect();
        for &kind in GameKind::ALL {
            listed.extend(LIBRARY.starter(kind));
            for idea in LIBRARY.ideas(kind) {
                listed.push(idea.rhai);
                listed.extend(idea.java);
            }
        }
        let is_script = |path: &str| path.ends_with(".rhai") || path.ends_with(".java");
        for (path, bytes) in FILES.iter().filter(|(path, _)| is_script(path)) {
            assert!(listed.iter().any(|text| text.as_bytes() == *bytes), "{path}");
        }
    }
}
