//! Checks that take minutes: `cargo test --test cli thorough -- --ignored`.

use std::collections::HashMap;

use crate::lab::Lab;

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
