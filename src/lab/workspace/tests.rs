use plylab_experiment::record::MANIFEST_FILE;
use tempfile::TempDir;

use super::*;

/// A workspace in `lab`, beside a file that it must not reach.
fn beside_a_secret() -> (TempDir, Workspace) {
    let outer = TempDir::new().unwrap();
    fs::write(outer.path().join("secret.rhai"), "secret").unwrap();
    let workspace = Workspace::open(&outer.path().join("lab")).unwrap();
    (outer, workspace)
}

#[track_caller]
fn assert_refused(workspace: &Workspace, name: &str) {
    assert!(workspace.read(name).is_err(), "{name}");
    assert!(workspace.save(name, "new", Some("secret")).is_err(), "{name}");
    assert!(workspace.create(name, "new", None).is_err(), "{name}");
    assert!(workspace.delete(name).is_err(), "{name}");
    assert!(workspace.rename(name, "taken.rhai").is_err(), "{name}");
    assert!(workspace.bytes_of(name).is_err(), "{name}");
}

#[test]
fn no_name_leads_out_or_to_another_kind_of_file() {
    let (outer, workspace) = beside_a_secret();
    let whole = outer.path().join("secret.rhai");
    for name in ["../secret.rhai", "new/../../secret.rhai", whole.to_str().unwrap()] {
        assert_refused(&workspace, name);
    }
    for name in ["", "run.sh", ".cargo/config.toml", "a\\b.rhai", "a.rhai:b.rhai", "a\0.rhai"] {
        assert_refused(&workspace, name);
    }
    assert!(workspace.is_empty().unwrap());
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_within_the_folder() {
    let (outer, workspace) = beside_a_secret();
    let link = |to, name| std::os::unix::fs::symlink(to, workspace.root.join(name)).unwrap();
    workspace.create("own.rhai", "own", None).unwrap();
    link("own.rhai", "alias.rhai");
    link("../secret.rhai", "file.rhai");
    link("../absent.rhai", "dangling.rhai");
    link("..", "up");
    for name in ["file.rhai", "dangling.rhai", "up/secret.rhai", "up/new.rhai"] {
        assert_refused(&workspace, name);
    }
    assert_eq!(fs::read_dir(outer.path()).unwrap().count(), 2);
    let names: Vec<_> = workspace.list().files.into_iter().map(|file| file.name).collect();
    assert_eq!(names, ["alias.rhai", "own.rhai"]);
    workspace.save("alias.rhai", "new", Some("own")).unwrap();
    assert_eq!(workspace.read("own.rhai").unwrap().unwrap(), "new");
}

#[test]
fn neither_saving_nor_creating_loses_what_is_there() {
    let (_outer, workspace) = beside_a_secret();
    assert_eq!(workspace.create("a/b.rhai", "theirs", None).unwrap(), "a/b.rhai");
    assert_eq!(workspace.create("a/b.rhai", "other", None).unwrap(), "a/b-2.rhai");
    for base in [Some("older"), None] {
        assert_eq!(workspace.save("a/b.rhai", "mine", base).unwrap(), Saving::Clash);
    }
    assert!(workspace.save("a/b.rhai", &"x".repeat(2 << 20), Some("theirs")).is_err());
    assert_eq!(workspace.read("a/b.rhai").unwrap().unwrap(), "theirs");
}

#[test]
fn a_file_keeps_its_mark_and_line_ends_and_is_never_saved_with_lost_letters() {
    let (_outer, workspace) = beside_a_secret();
    let file = workspace.root.join("a.rhai");
    fs::write(&file, "\u{feff}café\r\n").unwrap();
    workspace.save("a.rhai", "茶\n", Some("café\n")).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), "\u{feff}茶\r\n");
    fs::write(&file, b"caf\xe9\r\n").unwrap();
    let base = workspace.read("a.rhai").unwrap();
    let refusal = workspace.save("a.rhai", "x", base.as_deref()).unwrap_err();
    assert!(refusal.to_string().contains("save it as UTF-8"), "{refusal}");
    assert_eq!(fs::read(&file).unwrap(), b"caf\xe9\r\n");
}

#[test]
fn a_listing_leaves_out_other_tools_files_and_the_copies_in_results() {
    let (_outer, workspace) = beside_a_secret();
    for name in ["B.java", "Cargo.toml", "experiments/a.toml", "out/scripts/a.rhai"] {
        workspace.create(name, "", None).unwrap();
    }
    fs::write(workspace.root.join("out").join(MANIFEST_FILE), "").unwrap();
    let Listing { files, runs, .. } = workspace.list();
    let names: Vec<_> = files.iter().map(|file| &file.name).collect();
    assert_eq!(names, ["B.java", "experiments/a.toml"]);
    assert_eq!(runs[0].folder, "out");
}

#[test]
fn a_script_is_renamed_deleted_and_recovered_with_its_weights() {
    let (_outer, workspace) = beside_a_secret();
    workspace.create("a.rhai", "first", Some(b"weights")).unwrap();
    workspace.create("taken.rhai", "other", None).unwrap();
    for refused in ["taken.rhai", "../out.rhai", "a.java"] {
        assert!(workspace.rename("a.rhai", refused).is_err(), "{refused}");
    }
    workspace.rename("a.rhai", "new/b.rhai").unwrap();
    let deleted = workspace.delete("new/b.rhai").unwrap();
    let names: Vec<_> = workspace.list().files.into_iter().map(|file| file.name).collect();
    assert_eq!(names, ["taken.rhai"]);
    assert!(!workspace.root.join("new/b.safetensors").exists());

    // The name has been used again, and that file must not be lost either.
    workspace.create("new/b.rhai", "second", None).unwrap();
    let displaced = workspace.recover(deleted).unwrap().unwrap();
    assert_eq!(workspace.read("new/b.rhai").unwrap().unwrap(), "first");
    assert_eq!(workspace.bytes_of("new/b.safetensors").unwrap(), b"weights");
    assert_eq!(workspace.list().deleted.len(), 1);
    workspace.recover(displaced).unwrap();
    assert_eq!(workspace.read("new/b.rhai").unwrap().unwrap(), "second");
    assert!(!workspace.root.join("new/b.safetensors").exists());
}
