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
fn each_game_gets_only_the_warnings_that_are_true_of_it() {
    let odd_rows = "let odd = board.row(1) | board.row(3) | board.row(5);
        let first = (board.pieces(true) & odd).len() - (board.pieces(false) - odd).len();
        lead(board) + if getColor() { first } else { -first }";
    let corners = "let all = board.squares([1, 8, 57, 64]);
        (board.pieces(getColor()) & all).len() - (board.pieces(!getColor()) & all).len()";
    let no_last_column = "let rest = board.block(0, 0, 6, 6);
        (board.pieces(getColor()) & rest).len() - (board.pieces(!getColor()) & rest).len()";
    let no_last_row = "lead(board) - (board.pieces(getColor()) & board.row(7)).len()
        + (board.pieces(!getColor()) & board.row(7)).len()";
    let for_top = "count(board, true) - count(board, false)";
    let rows_for_top = "let rows = 0; for disc in board.pieces(true) { rows += disc.row + 1; }
        for disc in board.pieces(false) { rows -= disc.row + 1; } rows";
    for (game, body, warnings) in [
        ("othello", "-lead(board)", &[][..]),
        (
            "othello",
            "lead(board) + if board.getMovesWhite() == getColor() { 50 } else { -50 }",
            &[],
        ),
        ("othello", "lead(board) + 50", &["start position is worth 50 for top and 50"]),
        ("othello", for_top, &["worth the same to both", "colours swapped differ"]),
        ("othello", corners, &[]),
        (
            "othello",
            no_last_row,
            &["8 of the 64 playable squares are never read, or make no difference: a8,"],
        ),
        ("connect4", odd_rows, &[]),
        ("connect4", rows_for_top, &["worth the same to both"]),
        ("connect4", "lead(board)", &["depends only on whose turn it is"]),
        (
            "connect4",
            no_last_column,
            &[
                "from left to right",
                "7, 14, 21, 28, 35, 42; check the loops' bounds against `board.getRows()`",
            ],
        ),
        ("international", "lead(board)", &[]),
        ("breakthrough size=5x7", "lead(board)", &[]),
        ("breakthrough size=5x7", "-lead(board)", &["prefers losing material;"]),
    ] {
        let found = reviewed(body, &rules_with(&format!("game={game}"))).warnings;
        let found: Vec<_> = found.iter().map(|warning| &warning.message).collect();
        let are_wanted = found.iter().zip(warnings).all(|(found, wanted)| found.contains(wanted));
        assert!(are_wanted && found.len() == warnings.len(), "{game}, {body}: {found:?}");
    }
}

#[test]
fn where_pieces_are_placed_the_positions_can_arise_and_reach_the_end() {
    for settings in ["game=connect4", "game=connect4 size=10", "game=othello"] {
        let rules = rules_with(settings);
        let samples = positions::from_all_phases(&rules, 400, 1);
        let placed =
            |position: &Position| position.occupied().count() - rules.start().occupied().count();
        for (position, ply) in &samples {
            // Each ply adds a disc, but for a few passes.
            let passes = if rules.properties().has_passes { 8 } else { 0 };
            assert!((placed(position)..=placed(position) + passes).contains(ply), "{settings}");
        }
        let fullest = samples.iter().map(|sample| sample.0.occupied().count()).max().unwrap();
        assert!(4 * fullest > 3 * rules.geometry().square_count(), "{settings}: {fullest}");
    }
}

#[test]
fn a_failure_in_connect_4_is_shown_where_it_can_happen_with_a_hint_that_works() {
    let rules = rules_with("game=connect4");
    let body = "if count(board, true) > 2 && board._board[6][0].empty { 0 } else { lead(board) }";
    let failure = &reviewed(body, &rules).failures[0];
    let position = rules.read_fen(&failure.position.as_ref().unwrap().fen).unwrap().position;
    assert_eq!((position.top.count(), position.bottom.count()), (3, 2));
    assert!(failure.help.as_ref().unwrap().contains("`board.getRows()`"), "{failure}");
}

#[test]
fn a_pass_is_never_rated() {
    let text = "fn evaluatePosition(board) { 0 }
        fn rateMove(board, step) { if step.from != step.to || step.captures == 0 { throw 1; } 0 }";
    let rules = rules_with("game=othello size=4");
    let must_pass = rules.read_fen("B:W1:B2").unwrap().position;
    assert!(rules.moves(&must_pass)[0].is_pass());
    let found = review(&prepare(text, &rules, &Setup::default()).unwrap(), must_pass, 1);
    assert_eq!(found.failed, 0);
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
        let heuristic = prepare(&text, &rules, &on(Backend::Interpreter)).unwrap();
        for thoroughness in [crate::Thoroughness::Brief, crate::Thoroughness::Full] {
            let warnings = empty_colour_warnings(&heuristic, thoroughness);
            let found = Vec::from_iter(warnings.iter().filter_map(Diagnostic::line));
            assert_eq!(found, lines, "{body}");
        }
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
