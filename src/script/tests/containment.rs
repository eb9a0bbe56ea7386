//! Hostile scripts, on a test thread's ordinary stack.

use super::*;

#[test]
fn ways_out_of_the_sandbox_are_refused_on_loading() {
    let deep =
        |open: &str, close: &str| format!("{}1{}", open.repeat(20_000), close.repeat(20_000));
    for (body, cause) in [
        ("eval(\"1\")".to_owned(), "cannot use `eval`"),
        ("loop { break eval(\"1\"); }".into(), "cannot use `eval`"),
        ("sleep(100)".into(), "cannot use `sleep`"),
        ("timestamp()".into(), "cannot use `timestamp`"),
        ("Fn(\"f\").curry(1).call()".into(), "cannot use `"),
        ("let a = []; let f = || a; a.push(f); 0".into(), "closure cannot be stored"),
        ("let f = (); f = || f; 0".into(), "closure cannot be stored"),
        ("let f = || 1; f = || f; 0".into(), "closure cannot be stored"),
        ("let r = #{}; r.f = || r; 0".into(), "closure cannot be stored"),
        ("let f = || { || 1 }; 0".into(), "closure cannot be stored"),
        ("let n = 1; [1].map(|x| || n)".into(), "closure cannot be stored"),
        ("let f = || 1; [1].reduce(|t, x| t, f)".into(), "closure cannot be stored"),
        ("let f = |g| 1; f.call(f)".into(), "closure cannot be stored"),
        ("let f = |g| 1; f.call(|| this)".into(), "closure cannot be stored"),
        ("let f = || 1; throw f;".into(), "closure cannot be stored"),
        ("let f = |x| x; f.curry(1)".into(), "closure cannot be stored"),
        ("[1].map(\"evaluatePosition\")".into(), "needs a closure"),
        (deep("||", ""), "nesting"),
        ("evaluatePosition!(board)".into(), "with `!`"),
        ("evaluatePosition".into(), "is a function, not a variable"),
        ("import \"other\" as m; 0".into(), "no folder to import from"),
        ("blob(1000)".into(), "unknown function"),
        ("[].plylab_thaw(0)".into(), "unknown function"),
        (deep("(", ")"), "nesting"),
        (deep("[", "]"), "nesting"),
        (deep("{", "}"), "nesting"),
        (deep("!", ""), "nesting"),
        (deep("1+", ""), "nesting"),
        (format!("board{}", ".row".repeat(10_000)), "nesting"),
        (format!("board{}", "[0]".repeat(10_000)), "nesting"),
        ("0;\n".repeat(400_000), "at most 1,048,576 bytes"),
    ] {
        let text = format!("fn evaluatePosition(board) {{ {body} }}");
        let error = prepare(&text, &Rules::default(), &Setup::default()).err().expect(&body);
        assert!(error.summary().contains(cause), "{body:.40}: {}", error.summary());
    }
}

#[test]
fn constants_are_held_to_the_limits() {
    for (value, cause) in [
        ("loop {}", "too many operations"),
        ("{ let a = []; a.pad(1 << 40, 0); a }", "values too large"),
        ("{ let a = []; for i in 0..100 { a = [a]; } a }", "nests deeper"),
        ("{ return 1; }", "without a value"),
    ] {
        let text = format!("\nconst A = {value}; fn evaluatePosition(board) {{ A }}");
        let error = prepare(&text, &Rules::default(), &Setup::default()).err().expect(value);
        assert!(error.summary().contains("line 2") && error.summary().contains(cause), "{error}");
    }
}

#[test]
fn calls_are_held_to_the_limits_at_the_line_responsible() {
    let helpers = "fn down(n) { down(n + 1) + 1 } fn hold(a) { hold(a) } fn through(n) { [n].map(|x| through(x)) }\n";
    for (body, line, cause) in [
        ("loop {}", 3, "too many operations"),
        ("let i = 0; while i < 8 {\nfor j in 0..8 {} }", 3, "too many operations"),
        ("for i in 0..1 << 62 {}", 3, "too many operations"),
        ("loop { try { loop {} } catch {} }", 3, "too many operations"),
        (
            "let a = []; a.pad(100000, 0); for i in 0..100000 { let b = a; }",
            3,
            "too many operations",
        ),
        (
            "let a = []; a.pad(100000, 0); for i in 0..100000 { a.reverse(); }",
            3,
            "too many operations",
        ),
        ("let a = []; loop { a = [[[[[[[[a]]]]]]]]; }", 3, "too many operations"),
        ("let a = [0]; loop { a += a; }", 3, "values too large"),
        ("let a = []; a.pad(1 << 60, [1, 2]);", 3, "values too large"),
        ("let s = \"ab\"; for i in 0..60 { s += s; }", 3, "values too large"),
        ("let s = \"ab\"; for i in 0..60 { s = `${s}${s}`; }", 3, "values too large"),
        ("let m = #{}; let i = 0; loop { i += 1; m[`${i}`] = [i]; }", 3, "values too large"),
        ("let a = []; a.pad(50000, 0); hold(a);", 1, "values too large"),
        (
            "[1].for_each(|| { try { [1].map(|x| { loop {} }); } catch {} });",
            3,
            "too many operations",
        ),
        ("let a = [0]; let f = || a += a; loop { f.call(); }", 3, "values too large"),
        ("through(0);", 1, "calls too deep"),
        ("down(0);", 1, "calls too deep"),
        ("\"\".pad(500, \"\");", 3, "`pad` cannot take"),
    ] {
        let [auto, interpreted] =
            failures(&format!("{helpers}\nfn evaluatePosition(board) {{ {body} 0 }}"));
        assert_eq!(auto.summary(), interpreted.summary());
        assert!(
            auto.summary().contains(&format!("line {line}: {cause}")),
            "{body}: {}",
            auto.summary()
        );
    }
}

#[test]
fn deep_calls_in_deep_expressions_stop_before_the_stack_does() {
    let text =
        format!("fn f(n) {{ {} f(n + 1) }} fn evaluatePosition(b) {{ f(0) }}", "1 ** ".repeat(240));
    let rules = Rules::default();
    let heuristic = prepare(&text, &rules, &on(Backend::Interpreter)).unwrap();
    let failure = heuristic.explain(&rules.start(), 0, Side::Top).unwrap_err();
    assert!(failure.message.starts_with("calls too deep"), "{failure}");
}

#[test]
fn tables_that_share_their_rows_are_counted_in_full() {
    let doubled: String = (0..60).map(|n| format!("const T{} = [T{n}, T{n}];", n + 1)).collect();
    let text = format!("const T0 = [1]; {doubled} fn evaluatePosition(board) {{ T60.len() }}");
    let error = prepare(&text, &Rules::default(), &Setup::default()).err().unwrap();
    assert_eq!(error.message, "`T25` has more than 25,000,000 items");
}

#[test]
fn a_call_under_way_stops_when_its_time_is_up() {
    for body in
        ["let i = 0; while i < 8 { print(i); }", "let a = []; for i in 0..100000 { a = [a]; }"]
    {
        let text = format!("fn evaluatePosition(board) {{ {body} 0 }}");
        for failure in within(Some(std::time::Duration::ZERO), || failures(&text)) {
            assert!(failure.message.contains("the time was up"), "{failure}");
        }
    }
}

#[test]
fn real_work_stays_within_the_limits_and_compiled() {
    let text = "fn depth(n) { if n == 0 { 0 } else { 1 + depth(n - 1) } }
        fn evaluatePosition(board) { let t = depth(256);
            for a in board.pieces(true) { for b in board.pieces(false) { t += max(a.row, b.row) / 15; } } t }";
    let rules = rules_with("size=16");
    let heuristic = prepare(text, &rules, &on(Backend::Compiled)).unwrap();
    let question = Question { position: rules.start(), ply: 0, side: Side::Top, step: None };
    assert_eq!(heuristic.interpret(&question, None).unwrap(), 256.0 + 56.0 * 8.0);
    assert_eq!(heuristic.machine(Side::Top).unwrap().answer(&question), Some(256.0 + 56.0 * 8.0));
}

#[test]
fn a_flood_of_log_is_cut_short() {
    let text = "fn evaluatePosition(board) { let s = \"x\"; for i in 0..12 { s += s; }
        for i in 0..5000 { print(s); } 0 }";
    let rules = Rules::default();
    let heuristic = prepare(text, &rules, &Setup::default()).unwrap();
    let log = heuristic.explain(&rules.start(), 0, Side::Top).unwrap().log;
    assert_eq!((log.len(), log[0].len()), (1_001, 1_003));
}

#[test]
fn calls_that_multiply_do_not_hold_up_the_compiler() {
    let level = |n: u32| format!("fn f{n}(x) {{ f{}(x) + f{0}(x + 1) }}\n", n + 1);
    let text = format!(
        "{} fn f60(x) {{ x }} fn evaluatePosition(b) {{ f0(b.getPly()) }}",
        (0..60).map(level).collect::<String>()
    );
    let [auto, _] = failures(&text);
    assert!(auto.summary().contains("too many operations"), "{auto}");
}

#[test]
fn copies_of_a_grid_are_charged_for_the_shape_that_it_has_now() {
    let rules = Rules::default();
    let question = Question { position: rules.start(), ply: 0, side: Side::Top, step: None };
    for (change, stays_small) in [
        ("grid[0][0] = big.len();", true),
        ("grid[0] = big;", false),
        ("grid[1] += big;", false),
        ("grid.push(big);", false),
        ("grid = [big];", false),
        ("try { grid.grow(big); } catch { }", false),
        ("[1].for_each(|| grid[0].pad(5000, 0));", false),
    ] {
        let text = format!(
            "fn rows(grid) {{ grid.len() }}
            fn grow(row) {{ this.push(row); throw 1; }}
            fn evaluatePosition(board) {{
                let big = []; big.pad(5000, 0);
                let grid = []; grid.pad(2, [0]);
                let total = rows(grid);
                {change}
                for turn in 0..1000 {{ total += rows(grid); }}
                total }}"
        );
        let heuristic = prepare(&text, &rules, &on(Backend::Compiled)).unwrap();
        let answer = heuristic.machine(Side::Top).unwrap().answer(&question);
        assert_eq!(answer, stays_small.then_some(2002.0), "{change}");
    }
}
