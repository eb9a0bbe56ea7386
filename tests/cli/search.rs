use serde_json::{Value, json};

use crate::lab::Lab;

#[test]
fn a_search_gives_a_value_or_a_distance_but_not_both() {
    let lab = Lab::new();
    let open = lab.json("search example,depth=2,algorithm=minimax --quiescence false");
    assert_eq!([&open["value"], &open["win_in"]], [&json!(0), &Value::Null]);
    assert_eq!([&open["nodes"], &open["evals"]], [&json!(1 + 7 + 49), &json!(49)]);
    let solved = lab.json("search example --game hexapawn --size 3 --depth 20");
    assert_eq!([&solved["value"], &solved["win_in"]], [&Value::Null, &json!(-6)]);
}

#[test]
fn rate_move_chooses_what_the_width_keeps_and_the_trace_shows_the_log() {
    let lab = Lab::new();
    lab.write(
        "right.rhai",
        "fn evaluatePosition(board) { print(`ply ${board.getPly()}`); 0 }
         fn rateMove(board, step) { step.to.col }",
    );
    let found =
        lab.json("search right.rhai,depth=1,width=1 --game hexapawn --size 3 --trace t.txt");
    assert_eq!(found["move"], "3-6");
    let trace = lab.read("t.txt");
    assert!(
        trace.contains("dropped by width 1: 2-5 1-4") && trace.contains("log: ply 1"),
        "{trace}"
    );
}

#[test]
fn every_move_is_ranked_by_the_value_of_the_position_that_it_leads_to() {
    let (lab, line) = (Lab::new(), "11-15 22-18 15x22");
    for algorithm in ["fast", "minimax"] {
        let search = format!("search formation --algorithm {algorithm} --moves");
        let found = lab.json(&format!("{search} '1. 11-15 22-18 2.15x22, 25x18' --depth 3 --all"));
        let moves = found["moves"].as_array().unwrap();
        assert_eq!((moves.len(), &moves[0]["move"]), (7, &found["move"]));
        assert!(moves.is_sorted_by_key(|each| -each["value"].as_i64().unwrap()), "{found}");
        for each in moves {
            let made = each["move"].as_str().unwrap();
            let reply = lab.json(&format!("{search} '{line} 25x18 {made}' --depth 2"));
            assert_eq!(each["value"].as_i64(), reply["value"].as_i64().map(|value| -value));
            assert_eq!(each["pv"][0], made);
        }
    }
    lab.refuses(&format!("search example --moves '{line} 9-13'"), "bad move 4 of --moves");
}

#[test]
fn a_position_can_be_taken_from_a_stored_game_with_its_rules_and_its_ply() {
    let lab = Lab::new();
    lab.write("ply.rhai", "fn evaluatePosition(board) { board.getPly() } fn rateMove(b, s) { 7 }");
    lab.expect(0, "match example random --size 6 --depth 1 --games 2 --out r");
    let replayed = lab.json("replay r/games.pdn --number 2 --boards");
    assert_eq!(
        replayed["fens"].as_array().unwrap().len() as u64,
        replayed["plies"].as_u64().unwrap() + 1
    );
    let next = replayed["moves"][4].as_str().unwrap();
    for from in
        ["r -n 2 --ply 5", "r/games.pdn -n 2 --ply 5", &format!("r -n 2 --ply 4 --moves {next}")]
    {
        let found = lab.json(&format!("eval ply.rhai --from {from}"));
        assert_eq!([&found["fen"], &found["value"]], [&replayed["fens"][5], &json!(5)]);
    }
    assert!(lab.json("search example --from r --ply 5")["move"].is_string());
    assert_eq!(lab.json("eval --moves ply.rhai")["ratings"]["9-13"], 7);
    lab.refuses("eval example --from r --number 3", "r has no game 3");
    lab.refuses("eval example --from r --ply 9999", "game 1 has only");
}

#[test]
fn what_cannot_be_searched_is_refused() {
    let lab = Lab::new();
    lab.write("mine.rhai", "fn evaluatePosition(board) { 0 }");
    lab.refuses("search exampel", "did you mean `example`");
    lab.refuses("search mine", "did you mean `mine.rhai`");
    lab.refuses("search example,dpeth=3", "did you mean `depth`");
    lab.refuses("search example --fen B:WK32:B28", "White wins (blocked)");
    lab.refuses("search mine.rhai --trace mine.rhai", "a script");
}
