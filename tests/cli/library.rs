//! The shipped heuristics and experiments.

use serde_json::Value;

use crate::lab::Lab;
use crate::manual::cloned;

#[test]
fn every_heuristic_is_embedded_and_compiles_without_a_mistake_on_small_odd_and_large_boards() {
    let (lab, names) = cloned();
    for (game, sizes) in [("draughts", [4, 7, 8, 16]), ("hexapawn", [3, 6, 9, 16])] {
        let folder = format!("heuristics/{game}/");
        let files = names.iter().filter_map(|name| name.strip_prefix(&folder));
        let files = files.filter(|file| file.ends_with(".rhai"));
        for file in files.clone() {
            let listed = lab.expect(0, &format!("list {} --game {game}", &file[..file.len() - 5]));
            assert_eq!(listed.out, lab.read(&format!("{folder}{file}")));
        }
        for size in sizes {
            let flags = format!("--game {game} --size {size} --backend compiled --json");
            let playable = files.clone().filter(|&file| size == 8 || file != "master.rhai");
            let playable: Vec<_> = playable.map(|file| format!("{folder}{file}")).collect();
            for found in
                lab.expect(0, &format!("check {} {flags}", playable.join(" "))).json_lines()
            {
                assert_eq!(found["problems"].to_string(), "[]", "{found}");
            }
        }
    }
}

#[test]
fn the_untrained_lessons_compile_on_every_board() {
    for size in [4, 5, 8, 11, 16] {
        let found = Lab::new()
            .expect(0, &format!("check patterns network --size {size} --backend compiled"));
        assert_eq!(found.out.matches("its weights are untrained").count(), 2, "{}", found.out);
    }
}

#[test]
fn every_experiment_runs() {
    let (lab, names) = cloned();
    for file in names.iter().filter(|name| name.ends_with(".toml")) {
        let found = lab.json(&format!("run {file} --games 2 --backend compiled"));
        assert!(found["games"].as_u64().unwrap() >= 2, "{file}");
    }
}

#[test]
fn the_champions_beat_the_next_best() {
    let lab = Lab::new();
    lab.refuses("match master champion --size 10", "master plays only on 8×8");
    for players in ["master champion", "champion samuel", "champion passed --game hexapawn"] {
        let found = lab.json(&format!("match {players} --depth 3 --games 100"));
        assert!(found["pairings"][0]["elo_low"].as_f64().unwrap() > 0.0, "{found}");
    }
}

#[test]
fn the_champion_and_the_master_drive_a_lone_king_out_of_the_double_corner() {
    let lab = Lab::new();
    for fen in ["B:WK32:BK1,K2", "B:WK12:BK3,K21", "W:WK25,K28:BK1", "B:WK28:BK1,K2,K3"] {
        let flags = format!("--depth 10 --openings start --games 2 --fen {fen}");
        let found = lab.json(&format!("match champion master {flags}"));
        assert_eq!(found["pairings"][0]["draws"], Value::from(0), "{fen}");
    }
}
