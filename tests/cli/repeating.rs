//! A results folder stores its request, and plays again without the files that it was made from.

use std::fs;

use serde_json::{Value, json};

use crate::lab::Lab;
use crate::stored::COUNTER;

const SMALL: &str = "--size 6 --depth 2 --games 4";

fn request(lab: &Lab, folder: &str) -> Value {
    serde_json::from_str::<Value>(&lab.read(&format!("{folder}/run.json"))).unwrap()["request"]
        .take()
}

#[track_caller]
fn assert_repeats(lab: &Lab, folder: &str) {
    let (out, games) = (format!("{folder}-again"), lab.games(folder));
    let said = lab.expect(0, &format!("repeat {folder} --out {out}")).err;
    assert_eq!(lab.games(&out), games);
    assert!(said.contains(&format!("{0} of the {0} games", games.len())), "{said}");
}

/// A weights file with one tensor `W` of one number.
fn weights(value: f32) -> Vec<u8> {
    let header = r#"{"W":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}}"#;
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &value.to_le_bytes()].concat()
}

#[test]
fn a_repeat_plays_the_stored_script_imports_and_weights() {
    let lab = Lab::new();
    let library = "fn lead(b, own) { b.pieces(own).len() - b.pieces(!own).len() }";
    let script = "import \"lib\" as lib;\nconst W = weights(1);\nconst K = -1;
        fn evaluatePosition(b) { K * W[0] * lib::lead(b, getColor()) }";
    let originals = [
        ("own/mine.rhai", script.into(), script.replace("K * W", "-K * W").into_bytes()),
        ("own/lib.rhai", library.into(), library.replace(" - ", " * ").into_bytes()),
        ("own/mine.safetensors", weights(1.0), weights(-1.0)),
    ];
    originals.iter().for_each(|(file, bytes, _)| lab.write(file, bytes));
    let command = format!("match own/mine.rhai,K=2 random {SMALL}");
    lab.expect(0, &format!("{command} --out r"));
    for (file, original, edited) in &originals {
        lab.write(file, edited);
        lab.expect(0, &format!("{command} --out today"));
        assert_ne!(lab.games("today"), lab.games("r"), "{file}");
        assert_repeats(&lab, "r");
        lab.write(file, original);
    }
    fs::remove_dir_all(lab.path("own")).unwrap();
    fs::rename(lab.path("r"), lab.path("moved")).unwrap();
    assert_repeats(&lab, "moved");
}

#[test]
fn a_folder_stores_its_request_and_a_repeat_shows_it_as_a_command() {
    let lab = Lab::new();
    lab.expect(0, &format!("match example random {SMALL} --shuffle no --threads 1 --out r"));
    let expected = json!({
        "job": "match", "players": ["example", "random"], "games": 4, "depth": 2,
        "shuffle": false, "size": 6, "backend": "auto",
    });
    assert_eq!(request(&lab, "r"), expected);
    let command =
        "plylab match example random --out r --games 4 --depth 2 --shuffle false --size 6";
    let said = lab.expect(0, "repeat r").err;
    assert!(said.contains(command), "{said}");
    assert_eq!(request(&lab, "results/repeat")["from"], "r");
}

#[test]
fn a_sweep_repeats_without_its_experiment_file_and_its_openings() {
    let lab = Lab::new();
    lab.write("x/mine.rhai", COUNTER);
    lab.write("x/o.pdn", "1. 11-15 23-19 *\n1. 9-13 *\n");
    let players = "[[player]]\nscript = 'mine.rhai'\n[[player]]\nscript = 'random'";
    let sweep = "[sweep]\ndepth = [1, 2]\n'mine.PAWN' = [-1, 1]";
    lab.write("x/e.toml", format!("games = 4\nopenings = 'o.pdn'\n{players}\n{sweep}"));
    lab.expect(0, "run x/e.toml --out r");
    fs::remove_dir_all(lab.path("x")).unwrap();
    assert_repeats(&lab, "r");
    let unfinished: String = lab.read("r/games.csv").split_inclusive('\n').take(3).collect();
    lab.write("r/games.csv", unfinished);
    lab.refuses("repeat r", "finish or merge that run first");
}

#[test]
fn a_traced_run_and_a_closing_match_repeat() {
    let lab = Lab::new();
    lab.write("mine.rhai", COUNTER);
    lab.expect(0, &format!("match mine.rhai,trace=t.txt random {SMALL} --out traced"));
    lab.expect(0, &format!("tune mine.rhai --write new.rhai {SMALL} --check-games 4 --out tuned"));
    for file in ["mine.rhai", "new.rhai", "t.txt"] {
        fs::remove_file(lab.path(file)).unwrap();
    }
    assert_repeats(&lab, "traced");
    assert_repeats(&lab, "tuned");
    assert_eq!(request(&lab, "tuned")["write"], "new.rhai");
    assert_eq!(lab.listing(""), ["traced", "traced-again", "tuned", "tuned-again"]);
    let unfinished: String = lab.read("tuned/games.csv").split_inclusive('\n').take(3).collect();
    lab.write("tuned/games.csv", unfinished);
    lab.refuses("repeat tuned", "is unfinished");
}

#[test]
fn a_folder_that_stores_no_request_repeats() {
    let lab = Lab::new();
    lab.copy_data("windows-1250/results", "old");
    assert_eq!(request(&lab, "old"), Value::Null);
    let said = lab.expect(0, "repeat old --out again").err;
    assert!(said.contains("4 of the 4 games"), "{said}");
    // The version that stored it searched more nodes for the same moves.
    let without_counts = |folder| {
        let mut games = lab.games(folder);
        for game in &mut games {
            game.retain(|column, _| !column.ends_with("_nodes") && !column.ends_with("_evals"));
        }
        games
    };
    assert_eq!(without_counts("again"), without_counts("old"));
}

#[test]
fn a_repeat_counts_differences_and_refuses_what_it_cannot_play() {
    let lab = Lab::new();
    lab.expect(0, &format!("match example random {SMALL} --out r"));
    lab.refuses("repeat r --out r", "choose another with --out");
    lab.refuses("repeat r --seed 2", "leave those flags out");
    let manifest = lab.read("r/run.json");
    lab.write("r/run.json", manifest.replace("\"depth\": 2", "\"depth\": 1"));
    let said = lab.expect(0, "repeat r").err;
    assert!(said.contains(" of the 4 games") && !said.contains("4 of the"), "{said}");
    lab.write(
        "r/run.json",
        manifest.replace("\"who\": \"random\"", "\"who\": \"exec:absent-bot\""),
    );
    lab.refuses("repeat r", "is a bot or a person");
    lab.write("r/run.json", manifest);
    lab.write("r/scripts/example.rhai", COUNTER);
    lab.refuses("repeat r", "is not the script that played");
}
