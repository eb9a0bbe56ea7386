use serde_json::json;

use crate::lab::Lab;

#[test]
fn moves_lists_whole_paths_and_the_winner() {
    let lab = Lab::new();
    assert_eq!(lab.json("moves --fen 'b: b9 :w22,14.'")["moves"], json!(["9x18x25"]));
    assert_eq!(lab.json("moves --fen B:WK32:B28")["winner"], "bottom");
    assert_eq!(lab.json("moves --game HEXAPAWN --size 3")["fen"], "W:W1,2,3:B7,8,9");
    assert!(lab.expect(0, "moves --fen B:W2:B9").err.contains("read as a king"));
}

#[test]
fn perft_counts_from_the_start() {
    assert_eq!(Lab::new().json("perft 7 --game checkers")["nodes"], 179_740);
}

#[test]
fn bad_boards_are_refused_with_the_cause() {
    let lab = Lab::new();
    lab.refuses("moves --size 17", "from 3 to 16");
    lab.refuses("moves --size 3", "from 4 to 16");
    lab.refuses("moves --rows 4", "from 1 to 3");
    lab.refuses("moves --game chess", "draughts, hexapawn");
    lab.refuses("moves --fen B:W33:B1", "square 33 is off");
    lab.refuses("perft -1", "from 0 to 1,000");
}
