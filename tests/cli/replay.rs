//! `replay`.

use serde_json::json;

use crate::lab::Lab;

const GAMES: &str = "[Black \"Zoë\"]\r\n[Result \"1-0\"]\r\n1. 9-14 22-18 {café} *\r\n\r\n\
    [Event \"bad\"]\r\n1. 9-14 22-19 *\r\n\r\n\
    [GameType \"21,B,4,4,N1,0\"]\r\n1. 1-3";

#[test]
fn a_bad_game_is_named_and_the_others_load() {
    let lab = Lab::new();
    let utf16 = format!("\u{feff}{GAMES}");
    lab.write("my games.PDN", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let ran = lab.expect(1, "replay 'my games.PDN' --json");
    let games = ran.json_lines();
    let fen = "B:W18,21,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,10,11,12,14";
    let first = json!({
        "game": 1, "black": "Zoë", "white": null, "plies": 2, "fen": fen, "result": "1-0", "winner": "top"
    });
    assert_eq!(games[0], first);
    assert!(
        games[1]["error"].as_str().unwrap().starts_with("game 2, ply 2 (line 6): 22-19 is illegal")
    );
    assert_eq!((&games[2]["fen"], &games[2]["result"]), (&json!("W:W7,8:B2,3"), &json!("*")));
    assert!(ran.err.contains("1 of 3 games could not be read"), "{}", ran.err);
}

#[test]
fn one_game_is_shown_move_by_move() {
    let lab = Lab::new();
    lab.write("games.pdn", GAMES);
    let shown = lab.expect(0, "replay games.pdn --number 1").out;
    assert_eq!(shown.matches(" to move").count(), 3);
    assert!(shown.contains("Ply 2: White plays 22-18") && shown.contains("1-0 (Black wins)"));
    assert_eq!(lab.expect(1, "replay games.pdn").out.matches(" to move").count(), 2);
}

#[test]
fn a_file_without_the_game_is_refused() {
    let lab = Lab::new();
    lab.write("games.pdn", GAMES);
    lab.write("notes.txt", "Nothing here\n");
    lab.refuses("replay games.pdn --number 4", "games.pdn has 3 games");
    lab.refuses("replay notes.txt", "no PDN game");
    lab.refuses("replay missing.pdn", "no such file");
}

#[test]
fn a_results_folder_is_replayed_in_any_game() {
    let lab = Lab::new();
    let games = "draughts,international,hexapawn,breakthrough,othello,connect4";
    lab.expect(
        0,
        &format!("match random,name=a random,name=b --games 2 --sweep game={games} --out r"),
    );
    let (stored, shown) = (lab.table("r/games.csv"), lab.expect(0, "replay r --boards --json"));
    assert_eq!(shown.json_lines().len(), 12);
    for (row, game) in stored.iter().zip(shown.json_lines()) {
        let moves = game["moves"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        assert_eq!(moves.collect::<Vec<_>>().join(" "), row["moves"]);
        assert_eq!(game["winner"].as_str().unwrap_or("draw"), row["result"]);
        assert_eq!([&game["reason"], &game["variant"]], [&*row["reason"], &*row["variant"]]);
    }
    // In draughts Black is at the top, and in Othello White is.
    assert!(lab.expect(0, "replay r/games.csv -n 1").out.starts_with("Game 1, a (Black) v b"));
    let othello = lab.expect(0, "replay r --number 9").out;
    assert!(othello.starts_with("Game 9, b (Black) v a (White), game=othello"), "{othello}");
    assert_eq!(othello.matches("\nPly ").count().to_string(), stored[8]["plies"]);
    lab.refuses("replay r --number 13", "no game 13 among the 12 games of r");
    lab.refuses("replay r/charts", "is not a results folder");
}
