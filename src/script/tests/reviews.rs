//! What `check` finds.

use super::*;

fn reviewed(body: &str, rules: &Rules) -> Review {
    let count = "fn count(board, white) { board.pieces(white).len() }
        fn lead(board) { count(board, getColor()) - count(board, !getColor()) }";
    let text = format!("{count}\nfn evaluatePosition(board) {{ {body} }}");
    review(&prepare(&text, rules, &Setup::default()).unwrap(), rules.start(), 1)
}

#[test]
fn each_classic_mistake_gets_its_own_warning() {
    let no_back_rows = "let t = 0; for i in 0..8 { for j in 0..8 { let p = board._board[i][j];
        if !p.empty && i > 0 && i < 7 { t += if p.white == getColor() { 1 } else { -1 }; } } } t";
    for (body, warnings) in [
        ("lead(board)", &[][..]),
        ("-lead(board)", &["prefers losing material;"]),
        ("count(board, true) - count(board, false)", &["material as the bottom side", "mirrored"]),
        ("9 * lead(board) + if getColor() { board.kings(true).len() } else { 0 }", &["mirrored"]),
        ("42", &["constant"]),
        ("lead(board) + 50", &["start position is worth 50"]),
        (
            no_back_rows,
            &["8 of the 32 playable squares are never read, or make no difference: 1, 2, 3, 4, 29"],
        ),
    ] {
        let found = reviewed(body, &Rules::default()).warnings;
        assert_eq!(found.len(), warnings.len(), "{body}: {found:?}");
        assert!(
            found.iter().zip(warnings).all(|(found, wanted)| found.message.contains(wanted)),
            "{found:?}"
        );
    }
}

#[test]
fn a_failure_is_shown_on_its_smallest_position() {
    let found = reviewed("lead(board) / (2 - board.kings(true).len())", &Rules::default());
    assert!(0 < found.failed && found.failed < found.positions / 2);
    let fen = &found.failures[0].position.as_ref().unwrap().fen;
    let position = Rules::default().read_fen(fen).unwrap().position;
    assert_eq!((position.top.count(), position.bottom.count()), (2, 1), "{fen}");
}

#[test]
fn calls_that_are_handed_to_the_interpreter_are_counted() {
    let rules = Rules::default();
    let sound = reviewed("lead(board)", &rules);
    assert_eq!((sound.calls, sound.handed_over), (2 * sound.positions as u64, 0));
    let failing = reviewed("lead(board) / (2 - board.kings(true).len())", &rules);
    assert_eq!(failing.handed_over, failing.failed as u64);
    // The lowest integer is also how compiled code marks a power that overflows.
    let slow = reviewed("lead(board) + (-2) ** (62 + min(1, board.getPly() / 40)) % 2", &rules);
    assert!(0 < slow.handed_over && slow.handed_over < slow.calls && slow.failed == 0);
    assert!(slow.warnings[0].message.contains("gave up on"), "{:?}", slow.warnings);
}
