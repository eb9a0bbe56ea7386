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

#[test]
fn a_change_that_is_thrown_away_gets_a_warning() {
    for (function, call, is_lost) in [
        ("fn f(a) { a.push(1); }", "f(list);", true),
        ("fn f(a) { a[0] = 2; 7 }", "f(list) + 1", true),
        ("fn f(a) { for i in 0..a.len() { a[i] = 2 * a[i]; } 0 }", "f(list)", true),
        ("fn f(a) { if a[0] > 0 { return 0; } a[0] = 1; 1 }", "f(list)", true),
        ("fn f(a) { let i = 0; while i < a.len() { a[i] = 0; i += 1; } }", "f(list);", true),
        ("fn f(a) { a += [1]; a }", "f(list);", true),
        ("fn f(r) { r.n += 1; }", "f(#{ n: 0 });", true),
        ("fn f(a) { a.for_each(|| this += 1); }", "f(list);", true),
        ("fn add() { this.push(1); } fn f(a) { a.add(); }", "f(list);", true),
        ("const T = [1]; fn add() { this.push(1); }", "T.add();", true),
        ("fn f(a) { a.push(1); a }", "list = f(list);", false),
        ("fn f(a) { a.sort(); a[a.len() / 2] }", "f(list)", false),
        ("fn f(a) { a.sort(); a.pop() }", "f(list)", false),
        (
            "fn f(a) { let t = 0; while !a.is_empty() { t += a[0]; a.shift(); } t }",
            "f(list)",
            false,
        ),
        ("fn f(a) { let first = || a[0]; a[0] = 5; first.call() }", "f(list)", false),
        ("fn f(a) { a.reverse(); print(a); }", "f(list);", false),
        ("fn f(n) { n += 1; 0 }", "f(1);", false),
        ("fn f() { this.push(1); }", "list.f();", false),
    ] {
        let call = if call.ends_with(';') { format!("{call} 0") } else { call.to_owned() };
        let text = format!("{function} fn evaluatePosition(board) {{ let list = [1]; {call} }}");
        let script = Script::load(Source::new("test.rhai", &text), &Rules::default()).expect(&text);
        assert_eq!(review::lost_changes::find(script.tree()).len(), usize::from(is_lost), "{text}");
    }
    let found = reviewed("lead(board) } fn add(a) { a.push(1);", &Rules::default()).warnings;
    assert_eq!(
        found[0].message,
        "`add` changes its own copy of `a`, and the change is thrown away"
    );
}

#[test]
fn only_a_colour_of_an_empty_square_that_changes_the_value_is_named() {
    let rules = rules_with("size=4");
    for (body, lines) in [
        ("if p.white { t += 1; }", &[4][..]),
        ("if !p.white { t += 1; }", &[4]),
        ("let ours = p.white == getColor();\nif ours { t += 1; }", &[4]),
        ("if !p.empty && p.white { t += 1; }\nif p.white && s.row == 3 { t += 2; }", &[5]),
        ("let idle = p.white;\nif p.white { t += 1; }\nif p.white { t += 3; }", &[5, 6]),
        ("if p.white && p.empty && board.kings(true).len() == 1 { t += 1; }", &[4]),
        ("if p.white && p.empty { throw 1; }", &[4]),
        ("if is_ours(p) { t += 1; }", &[1]),
        ("if !p.empty && is_ours(p) { t += 1; }", &[]),
        ("if p.white && !p.empty { t += 1; }", &[]),
        ("let white = p.white;\nif p.empty { continue; }\nif white { t += 1; }", &[]),
        ("if p.white { t += 1; }\nif p.white && p.empty { t -= 1; }", &[]),
        ("if p.white { print(s); }", &[]),
        ("if board._board[0][0].white { t += 1; }", &[]),
    ] {
        let text = format!(
            "fn is_ours(p) {{ p.white == getColor() }}
            fn evaluatePosition(board) {{ let t = 0;
            for s in board.block(0, 0, 4, 4) {{ let p = board._board[s.row][s.col];
            {body} }} t }}"
        );
        let warnings =
            empty_colour_warnings(&prepare(&text, &rules, &on(Backend::Interpreter)).unwrap());
        assert_eq!(Vec::from_iter(warnings.iter().filter_map(Diagnostic::line)), lines, "{body}");
    }
}

#[test]
fn the_shipped_heuristics_are_far_below_the_limit_for_an_entry() {
    for shipped in Library::for_tests().all() {
        let rules = rules_with(&format!("game={}", shipped.kind));
        let script = Script::load(shipped.source(), &rules).unwrap();
        let heuristic = Heuristic::new(&script, &rules, &on(Backend::Interpreter)).unwrap();
        check_workload(&heuristic, plylab_common::limits::ENTRY_OPERATIONS / 10).unwrap();
    }
}
