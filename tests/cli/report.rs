//! `report`, and the files that every run derives.

use std::fs;

use crate::lab::Lab;

const DERIVED: [&str; 7] = [
    "pairings.csv",
    "standings.csv",
    "games.pdn",
    "report.html",
    "charts/win-rates.svg",
    "charts/outcomes.png",
    "charts/head-to-head.png",
];

#[test]
fn the_record_alone_gives_the_same_files_anywhere() {
    let lab = Lab::new();
    let played = lab.json("match material,depth=1 random --games 6 --out first");
    lab.write("second/run.json", lab.read("first/run.json"));
    lab.write("second/games.csv", lab.read("first/games.csv"));
    let rebuilt = lab.json("report second");
    assert_eq!(rebuilt["standings"], played["standings"]);
    for file in DERIVED {
        let bytes = |folder| fs::read(lab.path(folder).join(file)).unwrap();
        assert!(bytes("first") == bytes("second"), "{file}");
    }
}

#[test]
fn the_pdn_of_an_unusual_game_replays_without_flags() {
    let lab = Lab::new();
    lab.expect(0, "match random random --games 4 --size 7 --rows 3 --captures optional --out run");
    let replayed = lab.expect(0, "replay run/games.pdn --json").json_lines();
    let stored = lab.read("run/games.csv");
    assert_eq!(replayed.len(), 4);
    for (game, row) in replayed.iter().zip(stored.lines().skip(1)) {
        let ending = format!(",{},{},", game["plies"], game["winner"].as_str().unwrap_or("draw"));
        assert!(row.contains(&ending), "{row} lacks {ending}");
    }
}

#[test]
fn the_heading_names_every_unusual_rule_that_all_the_games_share() {
    for (flags, game) in [
        ("--rows 3 --quiet-plies 80", "8×8 draughts"),
        ("--rows 2", "8×8 draughts, 2 rows a side"),
        (
            "--captures optional --quiet-plies 10",
            "8×8 draughts, optional captures, drawn after 10 quiet plies",
        ),
        ("--ending competition --quiet-plies 10", "8×8 draughts, pieces counted at ply 100"),
        ("--fen W:W21,22,K30:B1,2,K3", "8×8 draughts, from a given position"),
        ("--rows 1 --fen W:W21,22,K30:B1,2,K3", "8×8 draughts, from a given position"),
        ("--sweep rows=1,2", "8×8 draughts"),
        (
            "--sweep size=6,8 --captures optional --rows 1",
            "draughts, optional captures, 1 row a side",
        ),
    ] {
        let out =
            Lab::new().expect(0, &format!("match material random --depth 1 --games 2 {flags}")).out;
        assert!(out.starts_with(&format!("match: {game}, depth 1, ")), "{flags}: {out}");
    }
}

#[test]
fn the_heading_names_the_settings_that_all_the_searches_share() {
    for (players, settings) in [
        ("material example --depth 1 --clock 1m", "depth 1, clock 1m"),
        ("material,quiescence=false example,quiescence=false --depth 1", "depth 1, no quiescence"),
        ("material,quiescence=false example --depth 1", "depth 1"),
        ("material,endgames=2 example,endgames=2 --depth 1", "depth 1, endgame tables of 2 pieces"),
    ] {
        let out = Lab::new().expect(0, &format!("match {players} --games 2")).out;
        assert!(out.starts_with(&format!("match: 8×8 draughts, {settings}, 2 games")), "{out}");
    }
}

#[test]
fn a_sweeps_caption_names_a_player_who_is_not_swept() {
    for (players, is_named) in [("material example,depth=2", true), ("material example", false)] {
        let lab = Lab::new();
        lab.expect(0, &format!("match {players} --sweep depth=1,3 --games 2"));
        let page = lab.read("results/match/report.html");
        assert_eq!(page.contains("keeps depth 2."), is_named, "{players}");
        assert_eq!(page.contains("Along the axis"), is_named, "{players}");
    }
}

#[test]
fn hexapawn_has_no_pdn_and_ends_in_a_verdict() {
    let lab = Lab::new();
    let out = lab.expect(0, "match random material --game hexapawn --depth 3 --games 40").out;
    assert!(out.contains("\nmaterial is stronger than random by "), "{out}");
    assert!(!lab.path("results/match/games.pdn").exists());
}

#[test]
fn openings_that_run_into_each_other_count_as_fewer_games() {
    let lab = Lab::new();
    let players = "match example formation --depth 2 --shuffle false";
    lab.expect(0, &format!("{players} --openings start --games 2 --out first"));
    let moves: Vec<_> = lab.games("first")[0]["moves"].split(' ').map(String::from).collect();
    let opening = |plies| format!("{} *\n", moves[..plies].join(" "));
    lab.write("successive.pdn", (1..=20).map(opening).collect::<String>());
    let found = lab.json(&format!("{players} --openings successive.pdn --games 40"));
    let verdict = found["pairings"][0]["verdict"].as_str().unwrap();
    let (_, count) = verdict.split_once("the interval counts only the ").expect(verdict);
    // All twenty with `example` on top are the first game again.
    assert!(count.split(' ').next().unwrap().parse::<u32>().unwrap() <= 21, "{verdict}");
    assert!(found["notes"].to_string().contains("run into each other"), "{found}");
    let apart = lab.json(&format!("{players} --games 40 --out apart")).to_string();
    assert!(!apart.contains("run into each other"), "{apart}");
}

#[test]
fn the_standings_have_what_a_move_took() {
    let lab = Lab::new();
    let silent = crate::mock_bot::bot(&lab, "bo", &[crate::mock_bot::say("resign")]);
    // The script makes one move in all, for which it enters the root and its seven children.
    let rules = "--openings start --games 2";
    let found = lab.json(&format!("match example,depth=1,quiescence=false {silent} {rules}"));
    let rows = lab.table("results/match/standings.csv");
    assert_eq!([&rows[0]["nodes_per_move"], &rows[1]["nodes_per_move"]], ["8.0", ""]);
    let ms: f64 = lab.table("results/match/games.csv")[0]["top_ms"].parse().unwrap();
    assert!((found["standings"][0]["ms_per_move"].as_f64().unwrap() - ms).abs() < 1e-3);
    assert!(found["standings"][1]["nodes_per_move"].is_null());
}
