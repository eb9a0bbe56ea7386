//! Checks that take minutes: `cargo test --test cli thorough -- --ignored`.

use std::collections::HashMap;

use crate::class::{MEMO, QUICK, assert_each_has, left_out};
use crate::lab::Lab;
use crate::stored::column;

#[test]
#[ignore = "counts 15 billion leaves"]
fn every_perft_row_holds() {
    let lab = Lab::new();
    for (game, table) in [
        ("draughts", include_str!("../data/draughts_perft.csv")),
        ("hexapawn", include_str!("../data/hexapawn_perft.csv")),
        ("", include_str!("../data/other_perft.csv")),
    ] {
        for row in csv::Reader::from_reader(table.as_bytes()).deserialize() {
            let row: HashMap<String, String> = row.unwrap();
            let game = row.get("game").map_or(game, String::as_str);
            let leaves = row.get("leaves").unwrap_or_else(|| &row["nodes"]);
            let fen = row.get("fen").map_or(String::new(), |fen| format!("--fen {fen}"));
            let command =
                format!("perft {} --game {game} --size {} {fen}", row["depth"], row["size"]);
            assert_eq!(lab.json(&command)["nodes"].to_string(), *leaves, "{command}");
        }
    }
}

#[test]
#[ignore = "runs the whole benchmark"]
fn bench_searches_the_documented_number_of_nodes() {
    assert_eq!(Lab::new().json("bench")["nodes"], 10_248_662);
    assert!(include_str!("../../docs/performance.md").contains("10,248,662 nodes"));
}

#[test]
#[ignore = "trains a million weights three times"]
fn master_holds_its_level_when_it_is_trained_again() {
    let lab = Lab::new();
    lab.expect(0, "match champion formation --depth 2 --games 1500 --out games");
    for source in ["--from games --games 100", "--from games", "--games 1000"] {
        let flags = "--write new.rhai --nodes 200 --endgames 0 --check-games 400";
        let found = lab.json(&format!("train master {source} {flags}"));
        assert!(found["elo"].as_f64() > Some(-25.0), "{source}: {found}");
    }
}

#[test]
#[ignore = "interprets tens of millions of operations"]
fn an_entry_whose_typical_call_is_too_much_work_is_broken() {
    let lab = Lab::new();
    let looping = |when: &str| {
        format!(
            "fn evaluatePosition(b) {{ let t = 0;\nif {when} {{ for i in 0..499000 {{ t += i; }} }} t }}"
        )
    };
    let busy = MEMO.replace("int r = 0;", "int r = 0;\nfor (int i = 0; i < 200000; i++) r ^= i;");
    lab.write("class/busy.java", busy.replace("1 << 20", "4"));
    lab.write("class/loops.rhai", looping("true"));
    lab.write("class/memo.java", MEMO);
    let in_rows = MEMO.replace("[] cache = new int[1 << 20]", "[][] cache = new int[600][1000]");
    lab.write("class/rows.java", in_rows.replace("cache[h]", "cache[h][0]"));
    lab.write("class/seldom.rhai", looping("b.getPly() == 0"));
    assert_each_has(
        &left_out(&lab, "class example"),
        &[
            &["busy.java line 10", "look for loops"],
            &["loops.rhai line 2", "the limit for a class's entry"],
            &["memo.java line 7", "the static `cache` is built again at each call"],
            &["rows.java line 7", "the static `cache` is built again at each call"],
        ],
    );
    let players = "[[player]]\nscript = 'class/[ms]*'\n[[player]]\nscript = 'reference.rhai'";
    lab.write("reference.rhai", looping("true"));
    lab.write("e.toml", format!("games = 2\nskip_broken = true\n[search]\ndepth = 1\n{players}"));
    let said = lab.run(&format!("run e.toml {QUICK} --out e")).out;
    assert!(said.contains("memo was left out"), "{said}");
    assert_eq!(column(&lab.games("e"), "top"), ["seldom", "reference"]);
}
