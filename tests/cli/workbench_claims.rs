//! What the workbench's page is told is so.

use serde_json::{Value, json};

use crate::lab::Lab;
use crate::workbench::{Bench, choices};

const MINE: &str = "heuristics/mine.rhai";

#[test]
fn ranked_moves_and_the_move_played_are_those_of_search_at_that_depth() {
    let lab = Lab::new();
    let bench = Bench::open(&lab);
    let mut events = bench.events();
    let page = events.next().unwrap()["page"].take();
    for (number, size, fen) in [(1, 10, "B:W6,18:B36,K38,K45"), (2, 8, "B:WK14:BK1,K32")] {
        let choices = json!({ "game": "draughts", "size": size, "depth": 8 });
        let (file, scene) =
            (json!({ "name": MINE }), json!({ "choices": choices, "start": fen, "moves": [] }));
        let search = |depth: &Value| {
            let command = format!("search bench/{MINE} --size {size} --fen {fen} --depth {depth}");
            let output = lab.command(&format!("{command} --all --json")).output().unwrap();
            serde_json::from_slice::<Value>(&output.stdout).unwrap()
        };
        let inspect =
            json!({ "call": "inspect", "file": file, "scene": scene, "is_patient": true });
        let ranking = bench.call(inspect).unwrap()["ranking"].take();
        let rows = |found: &Value, text: &str| -> Vec<_> {
            let row = |it: &Value| {
                (it.pointer(text).cloned(), it["value"].as_f64(), it["win_in"].as_i64())
            };
            found["moves"].as_array().unwrap().iter().map(row).collect()
        };
        assert_eq!(
            rows(&ranking, "/first/text"),
            rows(&search(&ranking["depth"]), "/move"),
            "{fen}"
        );

        let play =
            json!({ "call": "play", "page": page, "number": number, "scene": scene, "top": file });
        bench.call(play).unwrap();
        let mut games = events.by_ref().map(|mut event| event["update"]["latest"].take());
        let game =
            games.find(|it| it["number"] == number && it["thoughts"][0].is_object()).unwrap();
        assert_eq!(game["view"]["moves"][0]["text"], search(&game["thoughts"][0]["depth"])["move"]);
    }
}

#[test]
fn a_version_keeps_its_number_and_comes_back_with_its_imports() {
    let lab = Lab::new();
    lab.write("bench/a.rhai", "import \"lib\" as lib;\nfn evaluatePosition(b) { lib::value(b) }");
    let bench = Bench::open(&lab);
    let library = |weight: u32| format!("fn value(b) {{ {weight} * b.pieces(getColor()).len() }}");
    let runs = [1, 2].map(|weight| {
        lab.write("bench/lib.rhai", library(weight));
        let job = json!({ "job": "match", "players": ["a.rhai", "random"], "games": 2 });
        bench.finish(job)["run"]["folder"].take()
    });
    let versions = |name: &str| -> Vec<Value> {
        let history = bench.call(json!({ "call": "history", "name": name, "choices": choices(1) }));
        let versions = history.unwrap()["versions"].take();
        versions.as_array().unwrap().iter().map(|it| json!([it["number"], it["folder"]])).collect()
    };
    let expected = [json!([1, runs[0]]), json!([2, runs[1]])];
    assert_eq!(versions("a.rhai"), expected);
    // As a rerun or a copy would, this makes the first run look the latest.
    let manifest = format!("bench/{}/run.json", runs[0].as_str().unwrap());
    lab.write(&manifest, lab.read(&manifest));
    bench.call(json!({ "call": "rename", "name": "a.rhai", "new_name": "b.rhai" })).unwrap();
    assert_eq!(versions("b.rhai"), expected);

    let restore = json!({ "call": "restore", "name": "b.rhai", "folder": runs[0], "player": 0 });
    let restored = bench.call(restore).unwrap();
    assert_eq!(
        (&restored["changed"], lab.read("bench/lib.rhai")),
        (&json!(["lib.rhai"]), library(1))
    );
    bench.call(json!({ "call": "recover", "id": restored["replaced"] })).unwrap();
    assert_eq!(lab.read("bench/lib.rhai"), library(2));

    let row = bench.call(json!({ "call": "runs" })).unwrap()[0].take();
    let facts = ["script", "version", "opponents", "depth"].map(|key| row[key].clone());
    assert_eq!(facts, [json!("b.rhai"), json!(1), json!(["random"]), json!(1)]);
}

#[test]
fn a_new_java_file_is_the_example_and_hints_name_no_flag() {
    let lab = Lab::new();
    let bench = Bench::open(&lab);
    let contents = json!({ "kind": "starter" });
    let create =
        json!({ "call": "create", "name": "A.java", "contents": contents, "choices": choices(1) });
    bench.call(create).unwrap();
    let problems = |file: Value| {
        let check = json!({ "call": "check", "file": file, "choices": choices(1) });
        bench.call(check).unwrap()["problems"].take()
    };
    assert_eq!(problems(json!({ "name": "A.java" })), json!([]));
    for (text, control) in [
        ("const GAME = \"hexapawn\"; fn evaluatePosition(b) { 0 }", "Game menu"),
        ("const W = weights(2); fn evaluatePosition(b) { W[0] }", "Train, under Improve"),
    ] {
        let said = problems(json!({ "name": "b.rhai", "text": text })).to_string();
        assert!(said.contains(control) && !said.contains("--"), "{said}");
    }
}
