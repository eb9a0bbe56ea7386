use std::fs::File;

use serde_json::Value;

use crate::lab::Lab;
use crate::referee::{JUMP, games};

/// The standard output of a command at which a person types `lines`.
pub fn typing(lab: &Lab, arguments: &str, lines: &[&str]) -> String {
    lab.write("keys.txt", lines.join("\r\n"));
    let ran =
        lab.command(arguments).stdin(File::open(lab.path("keys.txt")).unwrap()).output().unwrap();
    assert_eq!(ran.status.code(), Some(0), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap()
}

/// The moves, result and reason of one game.
fn played(arguments: &str, lines: &[&str]) -> [Value; 3] {
    let out = typing(&Lab::new(), &format!("play {arguments} --json"), lines);
    let game: Value = serde_json::from_str(&out).unwrap();
    ["moves", "result", "reason"].map(|key| game[key].clone())
}

#[test]
fn a_slip_lists_the_legal_moves_and_costs_nothing() {
    let lab = Lab::new();
    let out =
        typing(&lab, &format!("play random {JUMP}"), &["undo", "9 13", "hnit", "HINT", "9 18 25"]);
    for said in [
        "no move to take back",
        "is compulsory\nLegal moves: 9x18x25",
        "did you mean `hint`",
        "Hint: 9x18x25",
        "human (Black) plays 9x18x25",
        "the input ended",
    ] {
        assert!(out.contains(said), "{said}\n{out}");
    }
    assert_eq!(lab.json("replay results/play/games.pdn")["plies"], 2);
}

#[test]
fn undo_takes_back_the_reply_too_even_once_the_game_is_over() {
    let start = "example --game hexapawn --size 3 --fen W:W1,6:B7";
    assert_eq!(played(start, &["6 9", "undo", "1 4", "resign"]), ["1-4", "top", "blocked"]);
    let undone = played("example", &["9 13", "undo", "resign"]);
    assert_eq!(undone, ["", "bottom", "resigned"]);
}

#[test]
fn a_person_may_take_the_second_side() {
    assert_eq!(
        played(&format!("example --side white {JUMP}"), &["resign"]),
        ["9x18x25", "top", "resigned"]
    );
}

#[test]
fn a_person_under_the_referee_is_off_the_clock_and_can_type_ahead() {
    let lab = Lab::new();
    let arguments = format!("referee human random {JUMP} --max-plies 2 --timeout 1us");
    typing(&lab, &arguments, &["9x25", "32 28"]);
    let games = games(&lab, &["moves", "reason"]);
    assert!(
        games[0].ends_with("piece-count") && games[1] == "9x18x25 32-28|piece-count",
        "{games:?}"
    );
}
