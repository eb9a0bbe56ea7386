//! Endgame tables and perfect play. Small boards keep the tables quick to build.

use std::process::{Output, Stdio};

use serde_json::{Value, json};

use crate::lab::Lab;

/// Two kings catch one in 33 plies, none of which restarts the quiet count.
const HUNT: &str = "--fen B:WK16:BK3,K4 ";

#[test]
fn perfect_gives_the_plies_to_the_end_and_the_whole_line() {
    let lab = Lab::new();
    let won = lab.json(&format!("search perfect,endgames=3 {HUNT}"));
    assert_eq!((&won["win_in"], won["pv"].as_array().unwrap().len()), (&json!(33), 33));
    assert_eq!(lab.json("search perfect,endgames=2 --fen B:WK32:BK1")["win_in"], Value::Null);
    assert_eq!(lab.json("search perfect --game hexapawn --size 3")["win_in"], -6);
    assert_eq!(lab.json("search perfect --game hexapawn --size 5")["win_in"], 19);

    let ranked = lab.json(&format!("search perfect,endgames=3 --all {HUNT}"));
    assert_eq!(ranked["moves"][0]["win_in"], 33);
    assert_eq!(ranked["moves"].as_array().unwrap().len(), 3);
}

#[test]
fn in_a_draw_the_seed_picks_among_the_moves_that_hold_it() {
    let lab = Lab::new();
    let chosen = |seed| {
        let found = lab.json(&format!("search perfect,endgames=2 --fen B:WK23:BK14 --seed {seed}"));
        found["move"].as_str().unwrap().to_owned()
    };
    let moves: std::collections::BTreeSet<_> = (1..=12).map(chosen).collect();
    // 14-18 would be taken.
    assert!(moves.len() > 1 && !moves.contains("14-18"), "{moves:?}");
}

#[test]
fn a_search_sees_as_far_as_its_tables() {
    let lab = Lab::new();
    // The capture leaves three pieces.
    let win_in = |keys| {
        lab.json(&format!("search material,depth=2{keys} --fen B:WK8,K32:BK3,K1"))["win_in"]
            .as_i64()
    };
    assert_eq!((win_in(""), win_in(",endgames=0"), win_in(",endgames=2")), (None, None, None));
    assert!(win_in(",endgames=3") > Some(10));
}

#[test]
fn what_cannot_be_known_is_refused_before_play() {
    let lab = Lab::new();
    lab.refuses("match example perfect,endgames=2 --out r", "--openings endgames");
    assert!(!lab.path("r").exists());
    lab.refuses("play perfect,endgames=2", "up to 2 pieces");
    lab.refuses(&format!("search perfect,endgames=2 {HUNT}"), "give perfect,endgames=3");
    lab.refuses(&format!("search perfect,endgames=3 {HUNT} --quiet-plies 32"), "--quiet-plies");
    lab.refuses(&format!("search perfect,endgames=3 {HUNT} --ending competition"), "competition");
    lab.refuses("search perfect,endgames=2 --game hexapawn --size 7", "--size of up to 6");
    for bad in ["6", "-1", "2.5"] {
        lab.refuses(&format!("search example,endgames={bad}"), "from 0 to 5");
    }
    lab.refuses("search example --endgames many", "a number of pieces");
    lab.refuses(&format!("match example example --openings endgames {HUNT}"), "a FEN cannot");
}

#[test]
fn perfect_is_refused_before_its_tables_are_built() {
    let lab = Lab::new();
    for (command, cause) in [
        ("search perfect", "up to 4 pieces"),
        ("search perfect --fen W:WK1:BK50 --ending competition", "competition"),
        ("search perfect --fen W:WK1:BK50 --figure t.svg", "is neither"),
        ("play perfect", "up to 4 pieces"),
        ("match example perfect", "up to 4 pieces"),
        ("advise perfect", "not a script"),
    ] {
        let mut command = lab.command(&format!("{command} --game international"));
        let ran = command.env("PLYLAB_CACHE", lab.path("cache")).output().unwrap();
        let said = String::from_utf8(ran.stderr).unwrap();
        assert!(said.contains(cause) && !said.contains("Building"), "{said}");
    }
}

#[test]
fn the_summary_says_how_many_won_endings_a_player_wins() {
    let (lab, flags) = (Lab::new(), "--openings endgames --size 5 --games 40 --depth 2");
    let ran = lab.expect(0, &format!("match material,endgames=4 random perfect {flags} --out r"));
    let all =
        "wins 20 of 20 won endings against perfect play: 100.0% (95% interval 83.9% to 100.0%)";
    assert!(ran.out.contains(all), "{}", ran.out);
    let report = lab.json("report r");
    let random = &report["won_endings"][1];
    assert!(random["games"] == 20 && random["wins"].as_u64() < Some(15), "{random}");
    assert_eq!(lab.read("r/won_endings.csv").lines().count(), 3);
    assert!(lab.read("r/report.html").contains("20 of 20 won endings"));
    assert!(lab.expect(0, &format!("match material random {flags}")).out.contains("No defender"));
}

#[test]
fn the_page_gives_a_start_only_where_all_the_games_share_it() {
    let lab = Lab::new();
    lab.write("own.txt", "B:W11:B1,2\n");
    for (openings, is_shared) in [("auto", true), ("endgames", false), ("own.txt", false)] {
        let flags = format!("--openings {openings} --size 5 --games 2 --depth 1 --out r");
        lab.expect(0, &format!("match material random {flags}"));
        assert_eq!(lab.read("r/report.html").contains("<dt>Start</dt>"), is_shared, "{openings}");
    }
}

#[test]
fn a_script_or_a_file_called_endgames_keeps_its_meaning() {
    let lab = Lab::new();
    lab.write("mine.rhai", "const endgames = 1;\nfn evaluatePosition(board) { endgames }");
    assert_eq!(lab.json("search mine.rhai,depth=1,endgames=40")["value"], 40);
    lab.write("endgames", "B:W21,22:B1,2\n");
    let played = lab.json("match material random --openings endgames --depth 1");
    assert_eq!((&played["games"], &played["won_endings"]), (&json!(2), &json!([])));
}

#[test]
fn two_processes_can_build_at_once_and_a_third_finds_the_tables() {
    let lab = Lab::new();
    let start = || {
        let mut command = lab.command("search perfect --size 5 --json");
        command
            .env("PLYLAB_CACHE", lab.path("cache"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command.spawn().unwrap()
    };
    let [first, second] = [start(), start()].map(|child| child.wait_with_output().unwrap());
    let third = start().wait_with_output().unwrap();
    let answer = |ran: &Output| serde_json::from_slice::<Value>(&ran.stdout).unwrap()["pv"].clone();
    assert_eq!([answer(&first), answer(&second)], [answer(&third), answer(&third)]);
    let said = String::from_utf8([first.stderr, second.stderr].concat()).unwrap();
    assert!(said.contains("Building endgame tables for up to 4 pieces: 0.1 MB"), "{said}");
    assert!(third.stderr.is_empty());
    assert_eq!(lab.path("cache").read_dir().unwrap().count(), 3);
}
