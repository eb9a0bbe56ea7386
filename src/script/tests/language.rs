//! Records, methods, closures and tables, against Rhai itself with its standard library.

use super::*;

const PRELUDE: &str = r#"
    const K = 3;
    const T = [5, 1, 4];
    const GRID = [[1, 2], [3, 4]];
    const CUBE = [[[0.5], [1.5]], [[2.5], [3.5]]];
    const RAGGED = [[1], [2.5, "x"], [], #{ rows: [7, 8] }];
    const W = #{ man: 100, late: #{ king: 1.5 }, rows: [[0, 2], [4, 6]] };
    fn double(x) { 2 * x }
    fn bump() { this += 1; }
    fn bump_first() { this[0].bump(); }
    fn grow(by) { this.n += by; this.n }
    fn spoil(list) { list[0] = 0; list }
    fn risky(x) { if x < 0 { throw "negative"; } 10 / x }
"#;

/// What Rhai prints for `body`. Its functions cannot see constants, so the body is not one.
fn in_rhai(body: &str) -> String {
    let mut engine = rhai::Engine::new();
    engine.set_optimization_level(rhai::OptimizationLevel::None);
    // Rhai lets only some of the functions that read an array be called on a constant.
    let prelude = PRELUDE.replace("const", "let");
    let text = format!("{prelude} let result = {{ {body} }}; to_debug(result)");
    engine.eval(&text).unwrap_or_else(|error| panic!("Rhai, on {body}: {error}"))
}

fn in_plylab(body: &str) -> String {
    let text = format!(
        "{PRELUDE} fn evaluatePosition(board) {{ let result = {{ {body} }}; debug(result); 0 }}"
    );
    let rules = Rules::default();
    let explained = prepare(&text, &rules, &on(Backend::Interpreter))
        .and_then(|heuristic| heuristic.explain(&rules.start(), 0, Side::Top));
    explained.unwrap_or_else(|error| panic!("{body}\n{error}")).log.concat()
}

#[track_caller]
fn assert_as_rhai(bodies: &str) {
    for body in bodies.trim().lines() {
        assert_eq!(in_plylab(body), in_rhai(body), "{body}");
    }
}

#[test]
fn records_and_methods_mean_what_they_do_in_rhai() {
    assert_as_rhai(
        r#"
        let r = #{ n: 1, in_: #{ a: [1] } }; let s = r; s.in_.a[0] += K; s.more = 2; [r, s, r.none]
        let r = #{ n: 1 }; r.grow(2) + r.grow(W.man) + r.n
        let rs = [#{ n: 1 }, #{ n: 2 }]; rs[1].grow(5); rs[0].n.bump(); rs
        let r = #{ n: 1 }; r += #{ m: 2 }; [r.keys(), r["m"], "m" in r, r?.x?.y ?? 9]
        let got = []; for x in [2, 0, -1] { try { got.push(risky(x)); } catch (e) { got.push(type_of(e)); } } got
        let got = 0; try { try { throw 4; } catch { throw; } } catch (e) { got = e; } got
        let r = #{ n: 1 }; try { r.grow(()); } catch { r.n = -1; } r
        let x = 2.5; x **= 2; let y = 2; y **= K; [x, y, 2 ** 3 ** 2, 4 ** 0.5, 1.5 ** -1]
        let got = 0; try { 2 ** -1; } catch (e) { got = e.error; } got
        "#,
    );
}

#[test]
fn closures_mean_what_they_do_in_rhai() {
    assert_as_rhai(
        r#"
        let a = [3, 1, 2]; [a.map(|x| x * K), a.map(|x, i| x * i), a.map(|| this + 1), a.map(double)]
        let a = [3, 1, 2]; [a.filter(|x| x > 1), a.filter(|x, i| i > 0), a.filter(|| this < 3), a.filter(|x| x)]
        let a = [3, 1, 2]; [a.reduce(|t, x| (t ?? 0) + x), a.reduce(|t, x, i| t + x * i, 10), a.reduce(|t| t * this, 1)]
        let a = [3, 1, 2]; [a.some(|x| x == 1), a.all(|x| x > 1), [].all(|x| false), a.find(|x| x < 3), a.find(|x| x > 3)]
        let a = [3, 1, 2]; a.for_each(|| this *= 2); a.for_each(|i| this += i); a.for_each(bump); a
        let a = [[2, 0], [1, 1], [2, 2], [1, 3]]; let b = a; a.sort(|x, y| x[0] - y[0]); b.sort(|x, y| x[0] > y[0]); [a, b]
        let n = 0; let add = |x| n += x; add.call(2); n *= 10; call(add, 3); [1, 2].map(add); n
        let n = 1; let f = || n; let n = 2; let g = || f.call() + n; [g.call(), f.call().max(0)]
        let x = 41; let up = |by| this += by; x.call(up, 1); x
        let f = |x| { if x > 1 { return 0; } x }; [f.call(1), f.call(2), (|x| x + K).call(1)]
        let total = 0; [1, 2].for_each(|| { let row = this; total += [10, 20].map(|x| x * row).reduce(|t, x| t + x, 0); }); total
        let seen = []; for i in 0..3 { let f = || seen.push(i); f.call(); } seen
        let got = 0; try { [1, 0].map(|x| risky(x - 1)); } catch (e) { got = type_of(e); } got
        "#,
    );
}

#[test]
fn a_table_is_an_array_in_every_way() {
    assert_as_rhai(
        r#"
        [T, GRID, CUBE, RAGGED, W, GRID[-1], CUBE[1][0], W.rows[1][0], RAGGED[3].rows.len(), `${GRID}`, "a" + T]
        [type_of(T), type_of(GRID[0]), T.len, T.is_empty(), RAGGED[2].is_empty, T.get(1), T.get(7), 4 in T, GRID.index_of([3, 4])]
        [T == [5, 1, 4], [5, 1, 4] == T, T != T, GRID == [[1, 2], [3, 5]], [T] == [[5, 1, 4]], T == 1, W == W]
        [T + T, T + [0], [0] + T, T.extract(1), T.extract(0, 2), T.extract(1..3), T.extract(0..=1), T.extract(-5..1), T.extract(2..=0)]
        let a = [0]; a += T; a.append(GRID[0]); a.push(T); let b = T; b += GRID; b += 1; [a, b]
        let a = T; a[0] = "x"; a[-1] += 1; a.push(2.5); let b = T; push(b, 1); b.sort(); b.reverse(); [a, b, T, spoil(T)]
        let g = GRID; g[1][0] *= 5; g[0].push(9); let c = CUBE; c[1][1][0] = 0; c[0].pop(); [g, c, GRID, CUBE]
        let g = GRID; g[1].bump_first(); g[0][1].bump(); let w = W; w.rows[1][1].bump(); w.late.king = 2; [g, w, W]
        let g = [GRID, CUBE]; g[0][1].for_each(|| this += 1); g[1][0][0].call(|| this = 0); g
        let g = GRID; let c = CUBE; [g[0].map(|x| x).len(), g[1].get(0), c[1][0].extract(0).pop(), c[0].get(1).pop(), g, c]
        let g = GRID; let c = CUBE; let r = RAGGED; [g[0].pop().abs(), c[1].shift()[0], r[3].remove("rows").len, g, c, r]
        let w = W; let r = RAGGED; [w.rows[1].filter(|x| x > 4).len(), w.rows[0].pop().abs(), r[3].rows.pop().abs(), w, r]
        let g = GRID; let f = |i| [g[i].pop().abs(), g[i].extract(0).len()]; let got = f.call(1); g[0] = (); [got, g]
        let r = RAGGED; r[3].rows[0] = 1; r[3].keys(); r[1].clear(); r
        let got = []; for (row, i) in GRID { for x in row { got.push(x * i); } row[0] = 0; } got
        [T.map(|x| x + 1), GRID.filter(|row| row[0] > 1), T.reduce(|t, x| t + x, 0), GRID.find(|row| 4 in row)]
        [switch T { [5, 1, 4] => 1, _ => 0 }, switch GRID { [[1, 2], [3, 4]] => 1, _ => 0 }]
        let got = []; for i in [3, -4, 0.5] { try { T[i]; } catch (e) { got.push([e.error, e.index, e.length]); } } got
        "#,
    );
}

#[test]
fn the_items_of_a_local_constant_can_be_read_by_any_method() {
    let body =
        "const G = GRID; const R = RAGGED; [G[1].map(|x| x).sum(), R[3].len(), R[3].keys(), G]";
    assert_eq!(in_plylab(body), r#"[7, 1, ["rows"], [[1, 2], [3, 4]]]"#);
}

#[test]
fn closures_see_what_rhai_would_lock_or_miss() {
    for (body, wanted) in [
        ("let a = [1, 2]; a.map(|x| x * a.len())", "[2, 4]"),
        ("let r = #{ k: 5, all: [1] }; r.all.map(|x| x * r.k)", "[5]"),
        ("T.map(|x| T.filter(|y| y < x + T[1] - 1).len())", "[2, 0, 1]"),
        ("let double = double(2); [1].map(|x| x * double)", "[4]"),
        ("let f = |x| [x]; f.call(1).map(f)", "[[1]]"),
        ("let n = 1; let keep = || n; let f = |x| x += 1; call(f, n); n", "1"),
        ("let K = 0; [1].map(|x| [K, global::K])", "[[0, 3]]"),
    ] {
        assert_eq!(in_plylab(body), wanted, "{body}");
    }
}

#[test]
fn the_newer_functions_read_as_documented() {
    for (body, wanted) in [
        ("let got = []; for s in board.row(1) { got.push(s.number); } got", "[5, 6, 7, 8]"),
        ("board.squares([1, 6, 32]).turned()", "{1, 27, 32}"),
        (
            "[board.block(0, 0, 2, 4), board.block(6, 6, 2, 2), board.block(8, 0, 0, 8)]",
            "[{1, 2, 5, 6}, {28, 32}, {}]",
        ),
        ("board.row(0).pattern(board.squares([1, 4]))", "9"),
        ("board.row(0).pattern(board.squares([2]), board.squares([2, 3, 9]))", "21"),
        ("let s = board.squares([2]); let no = s - s; board.row(0).pattern(no, no, no, s)", "20"),
        (
            "[clamp(7, 0, 5), clamp(-7, 0, 5), clamp(3, 0, 5.0), 0.5.clamp(1, 2)]",
            "[5, 0, 3.0, 1.0]",
        ),
        ("[T.sum(), [].sum(), [1, 0.5].sum(), GRID.map(|row| row.sum())]", "[10, 0, 1.5, [3, 7]]"),
        (
            "[int32(1 << 31), int32(1e10), float32(16777217), wrapping_mul(1 << 62, 4)]",
            "[-2147483648, 2147483647, 16777216.0, 0]",
        ),
    ] {
        assert_eq!(in_plylab(body), wanted, "{body}");
    }
}

fn value_of(text: &str, parameters: &[(&str, f64)]) -> Result<f64, Diagnostic> {
    let rules = Rules::default();
    let parameters = parameters.iter().map(|&(name, x)| (name.into(), Number::Float(x))).collect();
    let heuristic = prepare(text, &rules, &Setup { parameters, ..Setup::default() })?;
    Ok(heuristic.explain(&rules.start(), 0, Side::Top)?.value)
}

#[test]
fn a_scripts_own_function_comes_before_one_that_is_not_reserved() {
    let text = "fn sum() { 1 } fn turned() { 20 } fn block(a, b, c, d) { 300 } fn map(x) { x }
        fn clamp(x, a, b) { 50000 } fn evaluatePosition(board) { let pattern = [7];
        pattern.sum() + board.vacant().turned() + board.block(0, 0, 1, 1) + pattern.map(4000) + clamp(1, 2, 3) }";
    assert_eq!(value_of(text, &[]), Ok(54_321.0));
}

#[test]
fn a_maps_numbers_are_parameters() {
    let text = "#!/usr/bin/env plylab\nlet BONUS = 7;\nconst W = #{\n man: 100, // fixed\n late: #{ king: 1.5 }, \
        name: \"w\", rows: [1, 2] };\nconst TWICE = 2 * W.late.king;
        fn evaluatePosition(board) { W.man + TWICE + global::BONUS }";
    let script = Script::load(Source::new("test.rhai", text), &Rules::default()).unwrap();
    let found = script
        .parameters()
        .iter()
        .map(|p| (&*p.name, &text[p.literal.span.clone()], p.literal.fixed));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [("BONUS", "7", false), ("W.man", "100", true), ("W.late.king", "1.5", false)]
    );
    assert_eq!(script.tables()[0].name, "W.rows");
    assert_eq!(value_of(text, &[("W.man", 90.0), ("W.late.king", 4.0), ("BONUS", 0.0)]), Ok(98.0));
    for (name, cause) in
        [("W.mna", "did you mean `W.man`"), ("W.man", "`man: 100.0`"), ("W", "are BONUS, W.man")]
    {
        let error = value_of(text, &[(name, 0.5)]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn reading_a_table_costs_the_same_at_any_size() {
    let text = "const W = { let row = []; row.pad(256, 0.5); let all = []; all.pad(512, row); all };
        const NET = #{ w: W, layers: [#{ w: W }] }; fn first(table) { table[0][0] }
        fn evaluatePosition(board) { let t = 0.0;
            for f in 0..100 { for j in 0..50 { t += W[f][j] + NET.w[f][j] + NET.layers[0].w[f][j] + first(W)
                + W[f].len() + NET.layers[0].len(); } } t }";
    let rules = Rules::default();
    let heuristic = prepare(text, &rules, &on(Backend::Interpreter)).unwrap();
    assert_eq!(heuristic.explain(&rules.start(), 0, Side::Top).unwrap().value, 5_000.0 * 259.0);
}

#[test]
fn a_power_of_floats_is_the_same_on_every_system() {
    let powers = (1..200).map(|n| (f64::from(n) / 7.0, f64::from(n % 13) / 3.0));
    let wanted: Vec<_> =
        powers.map(|(x, y)| libm::pow(x, y).to_bits() % 10).map(|d| d.to_string()).collect();
    let text =
        "fn evaluatePosition(board) { for n in 1..200 { let x = n / 7.0; let y = (n % 13) / 3.0;
        print(x ** y); x **= y; print(x); } 0 }";
    let rules = Rules::default();
    let heuristic = prepare(text, &rules, &on(Backend::Interpreter)).unwrap();
    let log = heuristic.explain(&rules.start(), 0, Side::Top).unwrap().log;
    let last_digits =
        log.iter().map(|line| (line.parse::<f64>().unwrap().to_bits() % 10).to_string());
    assert_eq!(
        last_digits.collect::<Vec<_>>(),
        wanted.iter().flat_map(|d| [d.clone(), d.clone()]).collect::<Vec<_>>()
    );
}
