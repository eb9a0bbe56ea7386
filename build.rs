//! Embeds each game's folder of `heuristics`, so that no Rust code has to list the scripts.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const FOLDER: &str = "heuristics";

fn main() -> io::Result<()> {
    let (games, own_files): (Vec<_>, Vec<_>) =
        contents(FOLDER.as_ref())?.into_iter().partition(|path| path.is_dir());
    // `plylab init .` puts a user's script beside the games' folders. Editing it must not rebuild
    // the program.
    let watched = if own_files.is_empty() { &[FOLDER.into()][..] } else { &games };
    watched.iter().for_each(|path| println!("cargo::rerun-if-changed={}", path.display()));
    let mut entries = String::new();
    games.iter().try_for_each(|game| add_files(game, &mut entries))?;
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("heuristics.rs"), format!("&[\n{entries}]"))
}

/// Adds a line of Rust for each file: its path from the package's root, and its bytes.
fn add_files(folder: &Path, entries: &mut String) -> io::Result<()> {
    for path in contents(folder)? {
        if path.is_dir() {
            add_files(&path, entries)?;
        } else if let Some(name) = path.to_str() {
            let full = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {name:?})"#);
            *entries += &format!("({name:?}, include_bytes!({full})),\n");
        }
    }
    Ok(())
}

/// Leaves out hidden files, which editors and file managers add.
fn contents(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().to_string_lossy().starts_with('.') {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
