//! What an author is told.

use super::*;

fn refusal(text: &str) -> String {
    prepare(text, &Rules::default(), &Setup::default()).err().expect(text).to_string()
}

/// Holds whole messages in `snapshots/`; `INSTA_UPDATE=always cargo test` accepts a change.
pub fn hold(name: &str, reports: &[String]) {
    // A command to paste has double quotes on Windows.
    let text = reports.join("\n\n").replace("--fen \"", "--fen '").replace("\" --for", "' --for");
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

#[test]
fn habits_and_slips_get_a_hint_at_their_line() {
    let mut reports = Vec::new();
    for (line, hint) in [
        ("let i = 0; i++;", "i += 1"),
        ("let i = 0; --i;", "i -= 1"),
        ("let x = getColor() ? 1 : 2;", "if a { b } else { c }"),
        ("int x = 0;", "let x = 0;"),
        ("double[] xs = [];", "writes no types"),
        ("let x = Math.abs(-1);", "abs(x)"),
        ("for (int i = 0; i < 8; i++) {}", "for i in 0..n"),
        ("for (int x : xs) {}", "for item in list"),
        ("let new = 1;", "`new` is a reserved word"),
        ("let static = 1;", "`static` is a reserved word"),
        ("let loop = 1;", "`loop` is a reserved word"),
        ("let x = (int) 1.5;", "to_int()"),
        ("if (true) return 1;", "need braces"),
        ("print(“hi”);", "straight quotes"),
        ("let x = [].length;", ".len()"),
        ("System.out.println(1);", "print(x)"),
        ("board.getsize();", "did you mean `getSize`"),
        ("board._board[0][1].emtpy;", "did you mean `empty`"),
        ("board.board[0][1];", "did you mean `_board`"),
        ("getColour();", "did you mean `getColor`"),
        ("let score = 0; scroe += 1;", "did you mean `score`"),
        ("board.men();", "takes 1 argument, not 0"),
        ("men(true);", "board.men(...)"),
        ("board.getColor();", "not a method"),
        ("board._board[0][1].king = true;", "read-only"),
        ("WIN = 1;", "cannot change"),
        ("switch 1 { WIN => 1, _ => 0 }", "must be a literal"),
        ("global::NONE;", "no top-level constant `NONE`"),
        ("import java.util.List;", "needs the path"),
        ("let f = |x| f.call(x);", "cannot use itself"),
        ("[1].map(abs);", "`|x| abs(x)`"),
        ("[1].max();", "a.reduce("),
        ("let f = |x| x; f(1);", "f.call("),
        ("let f = |x| x; f.call(1, 2);", "has 1 parameter, but `call` gives it 2"),
        ("[1].map(|a, b, c| a);", "`|item, index| ...`"),
        ("[1].map(|x| x * this.k);", "let me = this;"),
        ("[1].map(|| this += 1);", "only `for_each` changes"),
        ("[1].retain(|x| true);", "a.filter("),
        ("map([1], |x| x);", "list.map("),
        ("let a = [1]; a.sort(|x, y| a[x] - a[y]);", "cannot use `a` while `sort` changes it"),
        ("let a = []; let f = || a; push(a, 1);", "write `a.push(...)`"),
        ("const A = [1]; A.for_each(|| this += 1);", "`A` cannot change"),
        ("Fn(\"f\");", "write a closure"),
    ] {
        let report = refusal(&format!("fn evaluatePosition(board) {{\n  {line}\n  0\n}}"));
        assert!(report.contains(hint) && report.contains("test.rhai:2:"), "{line}\n{report}");
        reports.push(report);
    }
    hold("habits", &reports);
}

#[test]
fn a_script_as_a_whole_is_checked() {
    let (entry, mut reports) = ("fn evaluatePosition(board) { 0 }", Vec::new());
    for (text, cause) in [
        (String::new(), "does not define `fn evaluatePosition(board)`"),
        ("fn evaluateposition(b) { 0 }".into(), "did you mean `evaluatePosition`"),
        ("package checkers;".into(), "this is Java"),
        (format!("let calls = 0; fn f() {{ calls += 1; }} {entry}"), "no state is kept"),
        (
            format!("let calls = 0; fn up() {{ this += 1; }} fn f() {{ calls.up(); }} {entry}"),
            "no state is kept",
        ),
        (format!("let t = []; t.push(1); {entry}"), "build a constant in a block"),
        (format!("const F = |x| x; {entry}"), "bind it once inside a function"),
        (format!("const GAME = \"hexapawn\"; {entry}"), "--game hexapawn"),
        (format!("const A = B; const B = 1; {entry}"), "used before it is defined"),
        (format!("const A = getColor(); {entry}"), "cannot depend on `getColor()`"),
        (format!("const T = [1]; fn f() {{ T.push(2); }} {entry}"), "`T` cannot change"),
        (format!("fn rateMove(step) {{ 0 }} {entry}"), "fn rateMove(board, step)"),
    ] {
        let report = refusal(&text);
        assert!(report.contains(cause), "{text}\n{report}");
        reports.push(report);
    }
    hold("refusals", &reports);
}

#[test]
fn a_failure_in_play_is_the_same_on_both_backends() {
    let mut reports = Vec::new();
    for (body, cause) in [
        ("board._board[-1][0].king", "row -1 is off the 8x8 board"),
        ("board._board[0][8].king", "column 8 is off"),
        ("board.squares([33]).len()", "square 33 is off"),
        ("[1, 2][2]", "index 2 is out of bounds for an array of 2 items"),
        ("1 / board.getPly()", "division by zero"),
        ("WIN * WIN * WIN", "overflow"),
        ("sqrt(-1)", "returned NaN"),
        ("if false { 1 }", "must return a number"),
        ("1 + board._board[0][1].king", "`+` cannot take an integer and a boolean"),
        ("if board.getPly() { 2 } else { 3 }", "expected a boolean, found an integer"),
        ("board._board[0][1].row", "a piece has no `.row`"),
        ("board.mobility(1)", "`mobility` cannot take"),
        ("throw \"no\"", "threw: no"),
        ("if board.vacant() { 1 } else { 0 }", "found a set,"),
        ("this", "not called as a method"),
        ("board.block(6, 0, 3, 1).len()", "row 8 is off"),
        ("board.block(0, 0, 1, -1).len()", "cannot have -1 columns"),
        ("let s = board.block(0, 0, 8, 8); s.pattern(s, s, s)", "too many digits"),
        ("clamp(1, 5, 0)", "lower bound first"),
        ("[1, true].sum()", "item 1 is not one"),
        ("let a = [0.5, 1.5]; a.sort(|x, y| x - y); 0", "a boolean or an integer"),
        ("board.vacant().map(|s| 1)", "`map` cannot take a set and a closure"),
    ] {
        let text = format!("fn mobility(x) {{ 0 }} fn evaluatePosition(board) {{\n{body}\n}}");
        let [compiled, interpreted] = failures(&text);
        assert_eq!(compiled.to_string(), interpreted.to_string());
        let summary = compiled.summary();
        assert!(summary.starts_with("test.rhai line 2: ") && summary.contains(cause), "{summary}");
        reports.push(if reports.is_empty() { compiled.to_string() } else { summary });
    }
    hold("failures", &reports);
}
