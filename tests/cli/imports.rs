//! Scripts of several files, and the numbers in a script's maps, from the command line.

use crate::lab::Lab;
use crate::running::Running;

const MINE: &str = "import \"lib/count\" as count;
const W = #{ man: 100, late: #{ depth: 30 } };
fn evaluatePosition(board) {
    W.man * count::lead(board) + W.late.depth * board.kings(getColor()).len()
}";
const COUNT: &str =
    "fn lead(board) { board.pieces(getColor()).len() - board.pieces(!getColor()).len() }";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("mine.rhai", MINE);
    lab.write("lib/count.rhai", COUNT);
    lab
}

#[test]
fn the_record_holds_a_copy_that_runs_and_knows_when_an_import_changes() {
    let lab = lab();
    let play = "match mine.rhai material --games 4 --depth 1 --out out";
    lab.expect(0, play);
    assert_eq!(lab.json("eval out/scripts/mine/mine.rhai --fen B:W21:B1,2")["value"], 100);
    let before = lab.read("out/games.csv");
    lab.expect(0, play);
    assert!(!lab.path("out.1").exists());
    lab.write("lib/count.rhai", COUNT.replace("{ ", "{ 0 - 3 * "));
    lab.expect(0, play);
    assert_eq!(lab.read("out.1/scripts/mine/lib/count.rhai"), COUNT);
    let moves = |games: &str| {
        games
            .lines()
            .map(|row| row.split(',').max_by_key(|cell| cell.len()).unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_ne!(moves(&lab.read("out/games.csv")), moves(&before));
}

#[test]
fn shards_bring_their_imports_to_a_merge() {
    let lab = lab();
    let players = "[[player]]\nscript = 'mine.rhai'\n[[player]]\nscript = 'material'";
    lab.write("e.toml", format!("games = 4\n[search]\ndepth = 1\n{players}"));
    lab.expect(0, "run e.toml --shard 1/2 --out one");
    lab.expect(0, "run e.toml --shard 2/2 --out two");
    lab.expect(0, "merge one two --out both");
    assert_eq!(lab.read("both/scripts/mine/lib/count.rhai"), COUNT);
    lab.write("lib/count.rhai", format!("{COUNT} // edited"));
    lab.expect(0, "run e.toml --shard 2/2 --out other");
    lab.refuses("merge one other --out mixed", "the script of mine");
}

#[test]
fn a_library_is_no_entry_and_an_imported_entry_is_reported() {
    let lab = lab();
    lab.write(
        "copier.rhai",
        "import \"mine\" as m; fn evaluatePosition(b) { m::evaluatePosition(b) }",
    );
    let ran =
        lab.expect(0, "match copier.rhai lib/count.rhai mine.rhai --games 2 --depth 1 --out out");
    assert!(
        ran.err.contains("copier.rhai imports mine.rhai, which is another entry"),
        "{}",
        ran.err
    );
    assert_eq!(lab.read("out/standings.csv").lines().count(), 3);
    lab.refuses("match '**/*.rhai'", "copier.rhai imports mine.rhai, which is another entry");
    assert_eq!(lab.expect(0, "check mine.rhai lib/count.rhai --json").json_lines().len(), 1);
    assert!(lab.expect(1, "check lib/count.rhai").out.contains("does not define"));
}

#[test]
fn a_watch_follows_an_import_from_before_it_exists() {
    let lab = Lab::new();
    lab.write("mine.rhai", "fn evaluatePosition(board) { 1 }");
    let mut watching = Running::start(&mut lab.command("eval mine.rhai --watch --json"));
    watching.line();
    lab.write("mine.rhai", "import \"k\" as k; fn evaluatePosition(board) { k::K }");
    for value in ["41", "4242"] {
        lab.write("k.rhai", format!("export const K = {value};"));
        while !watching.line().contains(&format!("\"value\":{value}")) {}
    }
}

#[test]
fn a_maps_numbers_are_overridden_and_swept() {
    let lab = lab();
    assert_eq!(lab.json("eval mine.rhai,W.man=90 --fen B:W21:B1,2")["value"], 90);
    for (set, key) in [("W.man", "mine.W.late.depth"), ("\"W.man\"", "\"mine.W.late.depth\"")] {
        lab.write("e.toml", format!(
            "games = 2\n[search]\ndepth = 1\n[sweep]\n{key} = [0, 50]\n\
             [[player]]\nscript = 'mine.rhai'\nset = {{ {set} = 90 }}\n[[player]]\nscript = 'material'"
        ));
        lab.expect(0, "run e.toml --out out");
        let manifest: serde_json::Value = serde_json::from_str(&lab.read("out/run.json")).unwrap();
        let parameters = &manifest["variants"][1]["players"][0]["parameters"];
        assert_eq!(*parameters, serde_json::json!({ "W.late.depth": 50, "W.man": 90 }));
    }
}

#[test]
fn a_tuned_script_takes_its_imports_with_it() {
    let lab = lab();
    let tune = "tune mine.rhai --games 8 --check-games 2 --depth 1 --only W.late --bound W.late.depth=40..40";
    lab.expect(0, &format!("{tune} --write better/tuned.rhai"));
    assert_eq!(lab.read("better/tuned.rhai"), MINE.replace("30", "40"));
    assert_eq!(lab.read("better/lib/count.rhai"), COUNT);
    lab.write("other/lib/count.rhai", "// another file");
    lab.refuses(
        &format!("{tune} --write other/tuned.rhai"),
        "is not the file that mine.rhai imports",
    );
    lab.refuses(&format!("{tune} --write lib/count.rhai"), "this command reads");
}
