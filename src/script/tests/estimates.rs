//! What a search is told of a script: whether it can fail, and whether its values are worth keeping.

use super::*;

fn heuristic(body: &str, backend: Backend) -> Heuristic {
    let text = format!(
        "const TABLE = [1, 2, 3];
        fn evaluatePosition(board) {{ let men = board.men(true).len(); {body} }}"
    );
    prepare(&text, &Rules::default(), &on(backend)).expect(body)
}

#[test]
fn only_a_script_that_can_fail_nowhere_is_said_never_to() {
    let safe = [
        "men - 3 * board.kings(false).len()",
        "TABLE[men % 3] / (men + 1)",
        "let sum = 0; for square in board.men(true) { sum += square.row; } sum",
    ];
    let risky = [
        "100 / (men - 3)",
        "TABLE[men]",
        "men * 1_000_000_000_000_000_000",
        "(men - 3.0) / (men - 3.0)",
        "if men == 3 { return 0.0 / 0.0; } men",
        "if men == 3 { throw 1; } men",
        "if men == 3 { return true; } men",
        "while men == 3 {} men",
        "let odd = 0; for turn in 0..men * 1_000_000 { odd = (odd * 3 + turn) % 7; } odd",
        "men } fn rateMove(board, step) { 1 / (board.men(true).len() - 3)",
    ];
    for backend in [Backend::Compiled, Backend::Interpreter] {
        for body in safe.iter().chain(&risky) {
            let never_fails = heuristic(body, backend).evaluator(Side::Top).never_fails();
            assert_eq!(never_fails, safe.contains(body), "{body}");
        }
    }
}

#[test]
fn values_are_remembered_only_for_a_slow_script_that_keeps_no_log() {
    let is_costly = |body, backend| heuristic(body, backend).evaluator(Side::Top).is_costly();
    let distances = "let sum = 0.0;
        for a in board.men(true) { for b in board.men(false) { sum += sqrt(9.0 + a.row - b.col); } }
        sum";
    assert!(!is_costly("men", Backend::Compiled));
    assert!(is_costly(distances, Backend::Compiled) && is_costly("men", Backend::Interpreter));
    let logging = heuristic("print(men); men", Backend::Compiled).logging_evaluator(Side::Top);
    assert!(!logging.is_costly());
}
