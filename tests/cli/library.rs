//! The shipped heuristics and experiments.

use serde_json::Value;

use crate::lab::Lab;
use crate::manual::cloned;

/// The names that `list` gives for a game.
fn listed(lab: &Lab, game: &str) -> Vec<String> {
    let lines = lab.expect(0, &format!("list --game {game} --json")).json_lines();
    lines.iter().map(|line| line["name"].as_str().unwrap().to_owned()).collect()
}

/// Every heuristic of a game compiles on each board, and `check` finds no mistake in it.
fn check_on(game: &str, sizes: &str) {
    let lab = Lab::new();
    for size in sizes.split(' ') {
        let mut names = listed(&lab, game);
        names.retain(|name| size == "8" || !name.ends_with("master"));
        let flags = format!("--game {game} --size {size} --backend compiled --json");
        let found = lab.expect(0, &format!("check {} {flags}", names.join(" "))).json_lines();
        assert_eq!(found.len(), names.len());
        for (name, found) in names.iter().zip(found) {
            let problems = found["problems"].to_string();
            if ["patterns", "network"].contains(&name.as_str()) {
                assert!(problems.contains("its weights are untrained"), "{size}: {found}");
                assert!(game == "draughts" || problems.contains(&format!("--game {game}")));
            } else {
                assert_eq!(problems, "[]", "{size}: {found}");
            }
        }
    }
}

#[test]
fn draughts_heuristics_suit_small_odd_and_large_boards() {
    check_on("draughts", "4 7 8 16");
}

#[test]
fn hexapawn_heuristics_suit_small_odd_and_large_boards() {
    check_on("hexapawn", "3 6 9 16");
}

#[test]
fn international_heuristics_suit_small_and_large_boards() {
    check_on("international", "6 10 12");
}

#[test]
fn breakthrough_heuristics_suit_small_oblong_and_large_boards() {
    check_on("breakthrough", "3 8 5x16");
}

#[test]
fn othello_heuristics_suit_small_and_large_boards() {
    check_on("othello", "4 8 12");
}

#[test]
fn connect4_heuristics_suit_small_oblong_and_large_boards() {
    check_on("connect4", "4 7x6 10x9");
}

#[test]
fn a_game_lists_its_heuristics_in_the_order_of_study_and_prints_their_files() {
    let (lab, _) = cloned();
    assert_eq!(listed(&lab, "connect4"), ["example", "lines", "threats", "champion", "network"]);
    for (name, game, file) in [
        ("patterns", "othello", "othello/untrained/patterns"),
        ("formation", "international", "draughts/formation"),
    ] {
        let printed = lab.expect(0, &format!("list {name} --game {game}")).out;
        assert_eq!(printed, lab.read(&format!("heuristics/{file}.rhai")));
    }
    lab.refuses("list mobility --game connect4", "it needs --game draughts or othello");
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
fn a_heuristic_for_one_board_names_another_on_the_rest() {
    let lab = Lab::new();
    let other = "the strongest shipped heuristic for 10×10 draughts is `champion`";
    for (command, name) in
        [("match example", "grandmaster"), ("match example", "master"), ("eval", "master")]
    {
        let said = lab.expect(2, &format!("{command} {name} --size 10")).err;
        assert_eq!(said, format!("error: {name} plays only on 8×8; {other}\n"));
    }
    // A copy is the user's to change, and a bad key is no fault of the board.
    lab.expect(0, "list master --write mine.rhai");
    lab.refuses("eval mine.rhai --size 10", "the script threw: master plays only on 8×8");
    let said = lab.expect(2, "eval material,NOTHING=1 --size 10").err;
    assert!(said.contains("no parameter") && !said.contains(other), "{said}");
}

#[test]
fn the_champions_beat_the_next_best() {
    let lab = Lab::new();
    let draughts = ["grandmaster champion", "master champion", "champion samuel"];
    for players in draughts.into_iter().chain(["champion passed --game hexapawn"]) {
        let found = lab.json(&format!("match {players} --depth 3 --games 100"));
        assert!(found["pairings"][0]["elo_low"].as_f64().unwrap() > 0.0, "{found}");
    }
}

#[test]
fn the_strongest_drive_a_lone_king_out_of_the_double_corner() {
    let lab = Lab::new();
    for fen in ["B:WK32:BK1,K2", "B:WK12:BK3,K21", "W:WK25,K28:BK1", "B:WK28:BK1,K2,K3"] {
        let flags = format!("--depth 10 --openings start --games 2 --fen {fen}");
        for player in ["master", "grandmaster"] {
            let found = lab.json(&format!("match champion {player} {flags}"));
            assert_eq!(found["pairings"][0]["draws"], Value::from(0), "{player}: {fen}");
        }
    }
}
