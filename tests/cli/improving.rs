//! `analyse` and `advise`: why a script loses, and what to add to it.

use crate::lab::Lab;
use crate::stored::{Row, column};

/// Quick, and with tables that take no time to build.
const JUDGE: &str = "--judge champion,nodes=1500,endgames=2";

/// It would rather have a man than a king.
const KING_SHY: &str = "fn worth(board, white) {
    term(\"men\", white, 100 * board.men(white).len()) + term(\"kings\", white, -150 * board.kings(white).len())
}
fn evaluatePosition(board) { worth(board, getColor()) - worth(board, !getColor()) }";

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn in_small_hexapawn_every_verdict_is_the_solvers() {
    let (lab, rules) = (Lab::new(), "--game hexapawn --size 4");
    lab.expect(0, &format!("match material,depth=1 random {rules} --games 12 --out r"));
    let found = lab.json("analyse r --judge champion,nodes=100");
    assert_eq!([&found["games"], &found["offered"]], [12, 12]);
    for captions in ["r/charts/captions.md", "r/tables/mistakes.md"] {
        assert!(lab.read(captions).contains("The game is 4×4 hexapawn. The "), "{captions}");
    }
    let rows = lab.table("r/analysis.csv");
    for row in &rows {
        let solved =
            lab.json(&format!("search material {rules} --depth 30 --all --fen {}", row["fen"]));
        let wins = |made: &str| {
            let mut moves = solved["moves"].as_array().unwrap().iter();
            f64::from(moves.find(|each| each["move"] == made).unwrap()["win_in"].as_i64() > Some(0))
        };
        let (before, after) = (wins(solved["move"].as_str().unwrap()), wins(&row["move"]));
        assert_eq!(
            [number(row, "before"), number(row, "after"), wins(&row["best"])],
            [before, after, before]
        );
        assert_eq!(
            (&*row["exact"], &*row["mark"]),
            ("true", if before > after { "blunder" } else { "" })
        );
        assert_eq!(
            row["cause"].is_empty(),
            row["mark"].is_empty() || row["player"] == "random",
            "{row:?}"
        );
    }
    assert!(
        column(&rows, "cause").contains(&"horizon") && column(&rows, "decided").contains(&"lost")
    );
}

#[test]
fn a_bad_term_is_blamed_and_each_telling_position_can_be_seen_again() {
    let lab = Lab::new();
    lab.write("shy one.rhai", KING_SHY);
    let lost =
        lab.expect(0, "match 'shy one.rhai' formation --size 6 --depth 2 --games 24 --out r").out;
    assert!(lost.contains("plylab analyse r --player") && lost.contains("plylab advise"), "{lost}");
    let found = lab.json(&format!("analyse r --player 'shy one' --all {JUDGE}"));
    assert!(
        column(&lab.table("r/analysis.csv"), "player").iter().all(|&player| player == "shy one")
    );
    let positions = found["positions"].as_array().unwrap();
    assert!(
        positions.iter().any(|each| each["cause"] == "judgement" && each["term"] == "kings"),
        "{found}"
    );
    for position in positions {
        let command = position["command"].as_str().unwrap().replace('\\', "/");
        let again = lab.json(command.strip_prefix("plylab ").unwrap());
        let mut moves = again["moves"].as_array().unwrap().iter();
        let made = moves.find(|each| each["move"] == position["move"]).unwrap();
        assert_eq!([&made["value"], &made["win_in"]], [&again["value"], &again["win_in"]]);
    }
    assert!(lab.read("r/games.pdn").contains("?? {expects "));
    assert_eq!(lab.expect(0, "replay r/games.pdn --json").json_lines().len(), 24);
    lab.refuses("analyse r --player 'shy on'", "did you mean `shy one`");
}

#[test]
fn an_analysis_is_the_same_however_it_is_reached_and_is_rebuilt_from_the_record() {
    let lab = Lab::new();
    for folder in ["a", "b"] {
        lab.expect(
            0,
            &format!("match example formation --size 6 --depth 1 --games 6 --out {folder}"),
        );
    }
    lab.expect(0, &format!("analyse a {JUDGE} --threads 1"));
    assert!(
        lab.expect(0, &format!("analyse b {JUDGE} --games 2")).out.contains("2 of the 6 games")
    );
    let reviews = format!(
        "b/analysis/{}",
        lab.listing("b/analysis").iter().find(|name| name.ends_with("l")).unwrap()
    );
    let whole = lab.read(&reviews);
    lab.write(&reviews, &whole[..whole.len() - 9]);
    assert!(lab.expect(0, &format!("analyse b {JUDGE} --threads 3")).err.contains("Resuming"));
    assert_eq!(lab.read("a/analysis.csv"), lab.read("b/analysis.csv"));
    for file in ["a/analysis.csv", "a/report.html", "a/charts/mistakes-by-stage.svg"] {
        let written = lab.read(file);
        std::fs::remove_file(lab.path(file)).unwrap();
        lab.expect(0, "report a");
        assert_eq!(lab.read(file), written);
    }
    lab.expect(0, "match example formation --size 6 --depth 2 --games 2 --out a");
    assert!(lab.path("a.1/analysis.csv").exists() && !lab.path("a/analysis").exists());
}

#[test]
fn a_pdn_file_is_analysed_without_its_bad_games() {
    let lab = Lab::new();
    let gift =
        "[Black \"=Ada\"]\n[FEN \"B:W18,22,31:B1,2,10\"]\n[Result \"0-1\"]\n1. 10-15 18x11 0-1\n\n";
    lab.write("club.pdn", format!("{gift}[Event \"x\"]\n1. 9-20 *\n"));
    assert!(lab.expect(1, &format!("analyse club.pdn {JUDGE}")).err.contains("game 2"));
    let rows = lab.table("results/analyse/analysis.csv");
    let first = ["player", "move", "mark", "cause", "decided"].map(|column| &*rows[0][column]);
    assert_eq!((rows.len(), first), (2, ["'=Ada", "10-15", "blunder", "", "lost"]));
    std::fs::remove_file(lab.path("results/analyse/report.html")).unwrap();
    assert!(lab.expect(0, "report results/analyse").out.contains("loses the game with 10-15"));
    assert!(lab.read("results/analyse/report.html").contains("club.pdn"));
}

#[test]
fn advice_names_what_a_script_lacks_and_the_written_script_has_it() {
    let (lab, flags) = (Lab::new(), "--size 6 --depth 1 --ending competition --max-plies 30");
    let script = "fn evaluatePosition(board) { 0.5 * (board.pieces(!getColor()).len() - board.pieces(getColor()).len()) }\r\n";
    lab.write("mine.rhai", script);
    lab.refuses("advise mine.rhai --write ./mine.rhai", "this command reads");
    let found = lab.json(&format!("advise mine.rhai --write better.rhai --games 100 {flags}"));
    let best = &found["advice"][0];
    assert!(best["idea"] == "material" && best["weight"].as_f64() > Some(0.5), "{found}");
    assert!(
        best["elo_low"].as_f64() > Some(50.0) && found["written"]["elo_low"].as_f64() > Some(50.0),
        "{found}"
    );
    assert!(best["code"].as_str().unwrap().contains("term(\"material\""));
    assert!(lab.read("better.rhai").starts_with(&script.replace("evaluatePosition", "ownValue")));
    assert!(lab.json("eval better.rhai --fen B:W21:B1,2")["value"].as_f64() > Some(0.0));
    assert_eq!(lab.json("report results/advise")["advice"], found["advice"]);
}

#[test]
fn advice_claims_no_more_of_a_script_than_its_games_show() {
    let lab = Lab::new();
    lab.write("mine.rhai", "fn evaluatePosition(board) { 0 }");
    let flags = "--size 6 --depth 1 --ending competition --max-plies 30";
    lab.expect(0, &format!("advise mine.rhai --write better.rhai --games 60 {flags} --out r"));
    // The same games, as if the weights had been negative, and one idea had been stacked.
    let mut record: serde_json::Value = serde_json::from_str(&lab.read("r/run.json")).unwrap();
    let advice = &mut record["job"];
    for idea in advice["ideas"].as_array_mut().unwrap() {
        idea["weight"] = (-1).into();
    }
    advice["written"]["added"] = serde_json::json!([["material", 1]]);
    advice["written"]["alone"] = ().into();
    lab.write("r/run.json", record.to_string());
    let said = lab.expect(0, "report r").out;
    assert!(said.contains("less value than the script does now, with a negative weight"), "{said}");
    assert!(!said.contains("overdoes") && said.contains("better.rhai adds material: +"), "{said}");
}

#[test]
fn a_position_that_comes_round_once_is_not_yet_a_draw() {
    let lab = Lab::new();
    let shuffle = "[FEN \"B:WK5:BK18,K22,K26,K28\"] 28-32 5-9 32-28 9-5 28-32";
    lab.write("games.pdn", format!("{shuffle} 5-1 *\n{shuffle} 5-9 32-28 9-5 1/2-1/2"));
    lab.expect(0, &format!("analyse games.pdn --all {JUDGE}"));
    let rows = lab.table("results/analyse/analysis.csv");
    let marked: Vec<_> = rows.iter().filter(|row| !row["mark"].is_empty()).collect();
    assert_eq!((rows.len(), marked.len()), (14, 1), "{marked:?}");
    assert_eq!(["game", "ply", "after"].map(|column| number(marked[0], column)), [2.0, 7.0, 0.5]);
}
