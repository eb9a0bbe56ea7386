//! The API, and Rhai's meaning where it surprises, on both backends.

use super::*;

/// Black has a king on 14 and men on 1 and 9; White has men on 18 and 27. Black is to move.
const FEN: &str = "B:W18,27:B1,9,K14";

#[track_caller]
fn assert_values(prelude: &str, cases: &[(&str, f64)]) {
    let rules = Rules::default();
    let position = rules.read_fen(FEN).unwrap().position;
    for &(body, wanted) in cases {
        let text = format!("{prelude}\nfn evaluatePosition(board) {{ {body} }}");
        let heuristic = prepare(&text, &rules, &on(Backend::Compiled)).expect(body);
        let question = Question { position, ply: 7, side: Side::Top, step: None };
        assert_eq!(heuristic.interpret(&question, None).expect(body), wanted, "interpreted {body}");
        let compiled = heuristic.machine(Side::Top).unwrap().answer(&question);
        assert_eq!(compiled, Some(wanted), "compiled {body}");
    }
}

#[test]
fn the_board_reads_as_documented() {
    assert_values(
        "fn n(b) { if b { 1 } else { 0 } } const LAST = getSize() - 1;
         fn digits(set) { let t = 0; for s in set { t = 100 * t + 10 * s.row + s.col; } t }",
        &[
            ("let p = board._board[3][2]; 4 * n(p.empty) + 2 * n(p.king) + n(p.white)", 3.0),
            ("let p = board._board[0][0]; 4 * n(p.empty) + 2 * n(p.king) + n(p.white)", 4.0),
            ("10 * board.getPly() + n(board.getMovesWhite()) + n(getColor()) + 100 * LAST", 772.0),
            ("digits(board.pieces(true))", 12_132.0),
            ("digits(board.men(false))", 4365.0),
            ("digits(board.kings(true).shift(-1, 1) | board.men(true).shift(0, 8))", 23.0),
            ("digits(board.jumpers(true)) + board.jumpers(false).len()", 32.0),
            ("digits(board.row(2) & board.column(1) ^ board.squares([32]))", 2176.0),
            ("board.vacant().len() - (board.vacant() - board.row(0)).len()", 3.0),
            ("10 * board.mobility(true) + board.mobility(false)", 13.0),
            ("let t = 0; for row in board._board { for p in row { t += n(!p.empty); } } t", 5.0),
            ("WIN + 5", 1_073_741_823.0),
            ("-1e300", -1_073_741_824.0),
        ],
    );
}

#[test]
fn numbers_and_arrays_mean_what_they_do_in_rhai() {
    assert_values(
        "fn five() { 5; } fn bump(a) { a[0] += 1; a[0] } const T = [[1, 2], [3.5]];",
        &[
            ("-7 / 2 * 10 + -7 % 2", -31.0),
            ("(1 << 64) + (8 << -2) + (-8 >> 70)", 1.0),
            ("if 0.1 + 0.2 == 0.3 && 1 != true { 1 } else { 0 }", 1.0),
            ("let x = 7; let half = x / 2; x += 0.0; half + x / 2", 6.5),
            ("let a = [1, 2]; let b = a; b[-1] = 9; bump(a) + a[0] + a[-1] + b[1]", 14.0),
            ("let g = []; g.pad(2, [0, 0]); g[0][1] = 4; g[0][1] + g[1][1] + T[-1][0]", 7.5),
            ("five() + sqrt(16) + 2 ** 3 + 1.5 ** 2", 19.25),
            ("switch 2.5 { 2 => 1, 0..3 => 2, _ => 3 }", 2.0),
            ("let i = 0; do { i += 1; if i < 4 { continue; } } while false; i", 4.0),
            ("let t = 0.0; for x in range(0.0, 1.0, 0.25) { t += x; } t", 1.5),
            ("let a = []; for i in 0..20000 { a.push(i); } a[-1]", 19_999.0),
        ],
    );
}

#[test]
fn infinities_and_nan_are_compared_exactly() {
    let (infinity, rules) = (f64::INFINITY, Rules::default());
    let extremes = [("INF", infinity), ("(-1.0 / 0.0)", -infinity), ("(0.0 / 0.0)", f64::NAN)];
    let finite = [("0", 0.0), ("0.0", 0.0), ("-7", -7.0), ("2.5", 2.5), ("1.7e308", 1.7e308)];
    let pairs = extremes.iter().flat_map(|a| extremes.iter().chain(&finite).map(move |b| (a, b)));
    for (&(a, x), &(b, y)) in pairs.flat_map(|(a, b)| [(a, b), (b, a)]) {
        let exact = [x == y, x != y, x < y, x <= y, x > y, x >= y];
        let wanted = exact.iter().fold(0, |bits, &holds| 2 * bits + i32::from(holds));
        let all = |a, b| ["==", "!=", "<", "<=", ">", ">="].map(|op| format!("{a} {op} {b}"));
        let [folded, running] = [all(a, b), all("x", "y")].map(|all| all.join(", "));
        // The ply keeps `x` and `y` from being known while compiling.
        let text = format!(
            "const INF = 1.0 / 0.0; const AT_TOP = [{folded}];
             fn bits(all) {{ all.reduce(|t, holds| 2 * t + if holds {{ 1 }} else {{ 0 }}, 0) }}
             fn evaluatePosition(board) {{
                 let one = board.getPly(); let x = {a} * one; let y = {b} * one;
                 bits(AT_TOP) + 64 * bits([{folded}]) + 4096 * bits([{running}]) }}"
        );
        let heuristic = prepare(&text, &rules, &on(Backend::Compiled)).expect(&text);
        let question = Question { position: rules.start(), ply: 1, side: Side::Top, step: None };
        let wanted = f64::from(wanted * (1 + 64 + 4096));
        assert_eq!(heuristic.interpret(&question, None).unwrap(), wanted, "{a} and {b}");
        let compiled = heuristic.machine(Side::Top).unwrap().answer(&question);
        assert_eq!(compiled, Some(wanted), "compiled {a} and {b}");
    }
}

#[test]
fn whatever_compares_numbers_knows_an_infinity() {
    assert_values(
        "const INF = 1.0 / 0.0; fn n(b) { if b { 1 } else { 0 } }",
        &[
            (
                "let nearest = 1.0 / 0.0;
                 for s in board.men(false) { let d = s.row; if d < nearest { nearest = d; } } nearest",
                4.0,
            ),
            ("min(INF, 3) + 10 * max(-INF, 2) + 100 * clamp(INF, -INF, 1)", 123.0),
            ("let a = [INF, 2.0, -INF]; a.sort(); a.index_of(INF) + 10 * a.index_of(2)", 12.0),
            ("let a = [INF, 2, -INF]; a.sort(|x, y| x < y); a.index_of(INF) + a[1]", 4.0),
            ("let a = [INF, INF, -INF]; a.dedup(); a.len() + 10 * n(-INF in a) + n(5 in a)", 12.0),
            ("n([1, INF] == [1, INF]) + 2 * n([INF] != [-INF]) + 4 * n([INF] == [1e308])", 3.0),
            ("n(#{ a: INF } == #{ a: INF }) + 2 * n([#{ a: INF }] == [#{ a: INF }])", 3.0),
            ("n(INF != ()) + 2 * n(\"a\" == INF) + 4 * n(INF > true) + 8 * n([1] != INF)", 9.0),
            ("switch INF { 0..9223372036854775807 => 1, _ => 2 }", 2.0),
            ("let t = 0; for x in range(0.0, INF, 1.0) { if x > 2 { break; } t += 1; } t", 3.0),
            ("n(1e999 > 5) + 2 * n(0.1 + 0.2 <= 0.3) + 4 * n(0.1 + 0.2 > 0.3)", 3.0),
        ],
    );
}

#[test]
fn a_variable_has_every_type_that_is_ever_put_in_it() {
    let script = "const DEBUG = false; const W = #{ key: \"b\", on: true };
        fn halve(n, x) { if n == 0 { x } else { halve(n - 1, x / 2.0) } }
        fn wrap(n) { if n == 0 { return #{ a: 1 }; } let r = wrap(n - 1); r.b = n; r }
        fn twice(x) { let y = x; y += x; y }";
    assert_values(
        script,
        &[
            ("let a = 1; let b = 1; let c = 1; for i in 0..3 { a = b; b = c; c = 0.5; } a", 0.5),
            ("let a = [(), ()]; let t = 0; for i in 0..3 { t += a[0] ?? 0; a[0] = 5; } t", 10.0),
            ("let t = 0; t += halve(2, 1); t", 0.25),
            ("let r = wrap(2); r.a += r.b; r.a", 3.0),
            ("let k = \"a\"; if DEBUG { k = `${k}`; } #{ a: 4 }[k]", 4.0),
            ("let r = #{}; r[W.key] = 2; if W.on { r.b } else { r.b.to_upper() }", 2.0),
            (
                "let r = #{}; let k = \"a\"; for i in 0..2 { r[k] = i; k = \"z\"; } r.z + r.len()",
                3.0,
            ),
            ("let a = [#{ x: 1 }]; let b = [#{ y: 2 }]; (a + b)[1].x ?? 7", 7.0),
            ("let t = 0; try { throw 3; } catch (e) { t = twice(e); } t", 6.0),
            ("let kept = #{ n: 0 }; try { throw #{ n: 8 }; } catch (e) { kept = e; } kept.n", 8.0),
            ("let a = [-3]; let t = 1; t = abs(a.pop()); t << 1", 6.0),
            ("return 1; \"never reached\".to_upper()", 1.0),
        ],
    );
}

#[test]
fn records_closures_and_try_are_compiled_with_their_meaning() {
    assert_values(
        "const W = #{ man: 100, rows: [1, 2] }; fn grow(by) { this.n += by; this.n }
         fn fail(at) { this.n += 1; this.list[at] } fn down(n) { if n > 0 { this.n += n; this.down(n - 1); } }",
        &[
            ("let r = #{ n: 1, a: [1] }; let s = r; s.a[0] += 5; s.more = 2; r.a[0] + s.a[0] + s.len()", 10.0),
            ("let rs = [#{ n: 1 }]; rs.push(#{ m: 4, n: 2 }); rs[1].grow(5) + (rs[0].m ?? 30) + rs[1].m", 41.0),
            ("let w = W; w.rows[1] = 7; w.rows.sum() + W.rows.sum() + w.man", 111.0),
            ("let r = #{ n: 0, other: 1 }; r.down(board.getPly()); r.n + r.other", 29.0),
            ("let r = #{ n: 0, list: [3] }; try { r.fail(0); r.fail(1); r.n = 9; } catch { r.n *= 10; } r.n", 20.0),
            ("let t = 0; for i in -1..9 { try { t += 12 / i + board._board[i][0].len; } catch { t += 1; } } t", 10.0),
            ("let got = 0; try { try { throw #{ n: 4 }; } catch { throw; } } catch (e) { got = e.n; } got", 4.0),
            ("let n = 0; let add = |x| n += x; [1, 2].map(add); n *= 10; add.call(4); n", 34.0),
            ("let a = [3, 1, 2]; a.sort(|x, y| y - x); a.reduce(|t, x| 10 * t + x, 0)", 321.0),
            ("[5, 6, 7, 8, 9].filter(|x| x != 6).map(|x, i| x * i).sum()", 50.0),
            ("let a = [1, 2, 3, 4]; a.extract(1..3).sum() * 100 + a.extract(2..).sum()", 507.0),
        ],
    );
}

#[test]
fn a_large_table_is_cheap_to_read() {
    assert_values(
        "const W = { let row = []; row.pad(256, 0.5); let rows = []; rows.pad(128, row); rows };
         fn at(table, f, j) { table[f][j] }",
        &[(
            "let t = 0.0; for f in 0..128 { for j in 0..256 { t += W[f][j] + at(W, f, j); } } t",
            32_768.0,
        )],
    );
}

#[test]
fn a_scripts_own_names_do_not_capture_the_apis() {
    assert_values(
        "const WIN = 9; const K = 2; fn mobility(board) { 100 * board.mobility(false) }
         fn len() { 0 } fn twice(K) { 2 * K }",
        &[("mobility(board) + board.men(true).len() + WIN + twice(10) + K", 333.0)],
    );
}

#[test]
fn parameters_keep_their_types_and_move_what_follows_from_them() {
    let text = "const A = 4; const B = - 0.5; // Fixed by hand\nconst C = A * 10;\n\
        const T = [[1, -2e-3], [0x1f]];\nfn evaluatePosition(board) { C + A / 8 + B / 2 }";
    let rules = Rules::default();
    let script = Script::load(Source::new("test.rhai", text), &rules).unwrap();
    let written = |literal: &Literal| (&text[literal.span.clone()], literal.fixed);
    let parameters: Vec<_> = script.parameters().iter().map(|p| written(&p.literal)).collect();
    assert_eq!(parameters, [("4", true), ("- 0.5", true)]);
    let entries: Vec<_> = script.tables()[0].entries.iter().map(written).collect();
    assert_eq!(entries, [("1", false), ("-2e-3", false), ("0x1f", false)]);
    let with = |name: &str, value: &str| {
        let setup =
            Setup { parameters: vec![(name.into(), value.parse().unwrap())], ..Setup::default() };
        let heuristic =
            Heuristic::new(&script, &rules, &setup).map_err(|error| error.to_string())?;
        Ok::<_, String>(heuristic.explain(&rules.start(), 0, Side::Top).unwrap().value)
    };
    assert_eq!(with("A", "3.0"), Ok(29.75));
    assert_eq!(with("B", "1"), Ok(40.5));
    assert!(with("A", "0.5").unwrap_err().contains("`A` is an integer"));
    assert!(with("a", "1").unwrap_err().contains("did you mean `A`"));
    assert!(with("C", "1").unwrap_err().contains("number literal"));
}

#[test]
fn terms_are_totalled_and_can_be_switched_off() {
    let text = r#"fn named(name, x) { term(name, x) } fn evaluatePosition(board) {
        print("a"); Judge.updateLog([1, 2.0, board.row(0)]); debug("b");
        term("men", true, 7) / 2 - term("men", false, 2) + named("luck", 0.5) }"#;
    let rules = Rules::default();
    for (off, value, men) in [(None, 1.5, -5.0), (Some("men".to_owned()), 0.5, 0.0)] {
        let setup = Setup { switched_off: off, ..on(Backend::Compiled) };
        let heuristic = prepare(text, &rules, &setup).unwrap();
        let terms = vec![("men".to_owned(), men), ("luck".to_owned(), 0.5)];
        let log = ["a", "[1, 2.0, {1, 2, 3, 4}]", "\"b\""].map(String::from).to_vec();
        let explained = heuristic.explain(&rules.start(), 0, Side::Bottom).unwrap();
        assert_eq!(explained, Explanation { value, terms, log });
        assert_eq!(heuristic.script().term_names(), ["men", "luck"]);
    }
}

#[test]
fn a_step_tells_of_its_move() {
    let text = "fn evaluatePosition(board) { 0 } fn rateMove(board, step) {
        if step.white { 1000 * step.captures + 100 * step.from.row + 10 * step.to.row + step.to.col } }";
    let rules = Rules::default();
    let position = rules.read_fen(FEN).unwrap().position;
    for backend in [Backend::Compiled, Backend::Interpreter] {
        let mut evaluator = prepare(text, &rules, &on(backend)).unwrap().evaluator(Side::Bottom);
        let rating = evaluator.rate_move(&position, 0, rules.moves(&position)[0].step());
        assert_eq!((evaluator.rates_moves(), rating.unwrap()), (true, 2376.0));
    }
}

#[test]
fn what_cannot_be_compiled_is_interpreted_with_its_line() {
    let (text, rules) =
        ("fn evaluatePosition(board) {\n let n = \"ab\".len();\n n }", Rules::default());
    let heuristic = prepare(text, &rules, &Setup::default()).unwrap();
    assert_eq!(heuristic.evaluator(Side::Top).evaluate(&rules.start(), 0).unwrap(), 2.0);
    assert!(
        heuristic.warnings()[0]
            .summary()
            .starts_with("test.rhai line 2: `len` of a string cannot be compiled")
    );
    assert!(prepare(text, &rules, &on(Backend::Compiled)).is_err());
}

#[test]
fn whatever_is_interpreted_is_named() {
    for (body, what) in [
        ("if 'a' == 'b' { 1 } else { 0 }", "a character"),
        ("if `${board.getPly()}` == \"7\" { 1 } else { 0 }", "comparing a string that is built"),
        ("#{ a: 1 }[`${board.getPly()}`] ?? 0", "a map's key that is built"),
        ("let n = 0; try { 1 / n; } catch (e) { n = e.line; } n", "the `line` of a caught error"),
        ("switch [1] { [1] => 1, _ => 0 }", "a `switch` case that is an array"),
        ("let list = (); for i in 0..3 { list = #{ next: list }; } 0", "nests without limit"),
        ("let t = (); for i in 0..3 { t = #{ a: t, b: t }; } 0", "2,000 or more fields"),
        ("let n = 0; n[1] = true; n", "changing a bit"),
        ("[0..2].len()", "a range inside an array"),
    ] {
        let (text, rules) = (format!("fn evaluatePosition(board) {{ {body} }}"), Rules::default());
        let heuristic = prepare(&text, &rules, &Setup::default()).expect(body);
        assert!(
            heuristic.warnings().iter().any(|w| w.message.contains(what)),
            "{:?}",
            heuristic.warnings()
        );
        heuristic.evaluator(Side::Top).evaluate(&rules.start(), 0).expect(body);
    }
}
