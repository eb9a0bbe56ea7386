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
fn what_cannot_be_searched_is_refused() {
    let lab = Lab::new();
    lab.write("mine.rhai", "fn evaluatePosition(board) { 0 }");
    lab.refuses("search exampel", "did you mean `example`");
    lab.refuses("search mine", "did you mean `mine.rhai`");
    lab.refuses("search example,dpeth=3", "did you mean `depth`");
    lab.refuses("search example --fen B:WK32:B28", "White wins (blocked)");
    lab.refuses("search mine.rhai --trace mine.rhai", "a script");
}
