//! What the simplifier makes of the loops that matter most.

use plylab_engine::testing::rules_with;

use super::ir::*;
use super::*;
use crate::interpreter::Interpreter;
use crate::samples::SAMPLES;
use crate::{Backend, Heuristic, Script, Setup, Source};

fn compiled_ir(text: &str, settings: &str) -> Program {
    compiled(text, settings).0
}

fn compiled(text: &str, settings: &str) -> (Program, StaticArrays) {
    let rules = &rules_with(settings);
    let script = &Script::load(Source::new("test.rhai", text), rules).unwrap();
    let interpreter = Interpreter::new(script, rules, &[], None).unwrap();
    let subject = Subject {
        script,
        rules,
        constants: interpreter.constants(),
        switched_off: None,
        mode: Mode::Play { falls_back: false },
    };
    simplified(&subject).unwrap()
}

/// Whether any statement of a program is wanted.
fn has(program: &Program, is_wanted: impl Fn(&Stmt) -> bool) -> bool {
    let mut found = false;
    program
        .functions
        .iter()
        .for_each(|f| f.body.walk(&mut |statement| found |= is_wanted(statement)));
    found
}

/// The popcounts in the top side's code, if no loop and no read of one square is left.
fn popcounts(text: &str, settings: &str) -> Option<usize> {
    let (program, mut count) = (compiled_ir(text, settings), Some(0));
    program.functions[program.entries[0]].body.walk(&mut |statement| match statement {
        Stmt::Set(_, Op::Popcount, _) => count = count.map(|count| count + 1),
        Stmt::Set(_, Op::Holds(_), _) | Stmt::Loop(..) | Stmt::Call { .. } => count = None,
        _ => {}
    });
    count
}

#[test]
fn counting_material_folds_to_four_popcounts_a_limb() {
    let loops = SAMPLES[0].text;
    assert_eq!(popcounts(loops, ""), Some(4));
    assert_eq!(popcounts(loops, "size=16"), Some(16));
}

#[test]
fn tables_and_neighbours_fold() {
    assert_eq!(popcounts(SAMPLES[1].text, ""), Some(28));
    for scan in [
        "for s in board.men(true) { t += T[s.row][s.col % 2]; }",
        "let k = 0; while k < 64 { if board._board[k / 8][k % 8].king { t += T[k / 8][0]; } k += 1; }",
        "for row in board._board { for p in row { if p.white == board.getMovesWhite() { t += 1; } } }",
        "let w = board.getPly(); t = board.mobility(true);
         for i in 0..8 { for j in 0..8 { if board._board[i][j].white { t += if w > 9 { w } else { i }; } } }",
        "let c = [0, 0]; for i in 0..8 { for j in 0..8 { let p = board._board[i][j];
         if !p.empty { c[if p.white { 0 } else { 1 }] += T[i][j % 2]; } } } t = c[0] - c[1];",
    ] {
        let table = "const T = [[1, 2], [3, 5], [8, 13], [21, 34], [0, 9], [-4, 7], [6, 6], [50, 1]];";
        let text = format!("{table} fn evaluatePosition(board) {{ let t = 0; {scan} t }}");
        assert!(popcounts(&text, "").is_some_and(|count| count > 0), "{scan}");
    }
}

#[test]
fn records_methods_closures_and_try_fold_as_plain_variables_do() {
    let helpers = "fn add(p) { if p.king { this.kings += 1; } else { this.men += 1; } }
        fn added(c, p) { c.add(p); c } const NONE = #{ men: 0, kings: 0 };";
    let count = |start: &str, each: &str, end: &str| {
        let scan =
            format!("for row in board._board {{ for p in row {{ if p.white {{ {each} }} }} }}");
        popcounts(&format!("{helpers} fn evaluatePosition(board) {{ {start} {scan} {end} }}"), "")
    };
    let (plain, worth) = ("if p.king { kings += 1; } else { men += 1; }", "c.men + 3 * c.kings");
    let wanted = count("let men = 0; let kings = 0;", plain, "men + 3 * kings");
    assert!(wanted.is_some());
    for (start, each, end) in [
        ("let c = #{ men: 0, kings: 0 };", "c.add(p);", worth),
        ("let c = NONE;", "c = added(c, p);", worth),
        ("let c = NONE; let add = |p| c.add(p);", "add.call(p);", worth),
        (
            "let c = NONE;",
            "try { if p.king { throw 1; } c.men += 1; } catch (e) { c.kings += e; }",
            worth,
        ),
        ("let c = [NONE, NONE];", "c[1].add(p);", "c[1].men + 3 * c[1].kings"),
        ("let c = NONE;", "c.add(p);", "[c.men, c.kings].map(|n, i| n * [1, 3][i]).sum()"),
    ] {
        assert_eq!(count(start, each, end), wanted, "{start} {each} {end}");
    }
}

#[test]
fn a_layer_runs_in_vectors_over_a_table_that_no_machine_copies() {
    let network = SAMPLES.iter().find(|sample| sample.name == "network").unwrap();
    let (program, tables) = compiled(network.text, "");
    assert!(has(
        &program,
        |s| matches!(s, Stmt::Loop(turns, body) if Lanes::of(turns, body).is_some())
    ));
    assert!(tables.heap().words.len() < 200);
}

#[test]
fn a_pattern_over_a_constant_region_calls_nothing() {
    let text = "fn evaluatePosition(board) { let t = 0; for row in [0, 3, 5] {
        t += board.block(row, 1, 3, 6).pattern(board.men(true), board.men(false)); } t }";
    for settings in ["", "size=10", "size=16"] {
        let is_call =
            |s: &Stmt| matches!(s, Stmt::Set(_, Op::Digits | Op::Power | Op::Routine(_), _));
        assert!(!has(&compiled_ir(text, settings), is_call), "{settings}");
    }
}

#[test]
fn windows_of_four_become_straight_code() {
    let text = "fn window(board, row, col, down, right) {
            let own = 0; let enemy = 0;
            for k in 0..4 {
                let p = board._board[row + k * down][col + k * right];
                if p.empty { continue; }
                if p.white == getColor() { own += 1; } else { enemy += 1; }
            }
            if enemy == 0 { [0, 1, 5, 50, 999][own] } else if own == 0 { -enemy } else { 0 }
        }
        fn evaluatePosition(board) {
            let t = 0;
            for r in 0..getRows() { for c in 0..getColumns() - 3 { t += window(board, r, c, 0, 1); } }
            for r in 0..getRows() - 3 { for c in 0..getColumns() { t += window(board, r, c, 1, 0); } }
            for r in 0..getRows() - 3 { for c in 0..getColumns() - 3 {
                t += window(board, r, c, 1, 1) + window(board, r + 3, c, -1, 1); } }
            t
        }";
    let branches = |s: &Stmt| matches!(s, Stmt::Loop(..) | Stmt::Call { .. } | Stmt::If(..));
    assert!(!has(&compiled_ir(text, "game=connect4"), branches));
}

#[test]
fn a_frontier_folds_and_asking_twice_for_targets_calls_the_rules_once() {
    let text = "fn evaluatePosition(board) {
        let near = board.vacant();
        for down in -1..=1 { for right in -1..=1 { near |= board.vacant().shift(down, right); } }
        let t = board.targets(true).len() - (near & board.pieces(true)).len();
        for s in board.targets(true) { if s.row == 0 { t += 1; } }
        t }";
    assert!(popcounts(text, "game=othello").is_some());
    let printed = compiled_ir(text, "game=othello").to_string();
    let top_sides = printed.split("entry f1").next().unwrap();
    assert_eq!(top_sides.matches("Routine").count(), 1, "{printed}");
}

#[test]
fn the_compilers_page_shows_what_its_example_compiles_to() {
    let page = include_str!("../../../docs/compiler.md").replace("\r\n", "\n");
    let listing = |language| page.split(language).nth(1).and_then(|rest| rest.split("```").next());
    let printed = compiled_ir(listing("```rhai\n").unwrap(), "").to_string();
    assert_eq!(printed.split("entry f1").next(), listing("```ir\n"), "\n{printed}");
}

#[test]
fn the_verifier_refuses_broken_code() {
    let (flag, sum) = (Operand::Temp(Temp(0)), Operand::Temp(Temp(1)));
    let add = |operands: &[Operand]| Stmt::Set(Temp(1), Op::Add, operands.into());
    let block = |statements| Block { statements, ..Block::default() };
    let when = |statement| Stmt::If(flag, block(vec![statement]), Block::default());
    let skipped = Stmt::Scope(Label(0), block(vec![when(Stmt::Leave(Label(0))), add(&[flag; 2])]));
    for (statements, rule) in [
        (vec![when(add(&[flag; 2])), Stmt::Require(sum)], "on every way"),
        (vec![skipped, Stmt::Require(sum)], "on every way"),
        (vec![add(&[flag; 2]), add(&[flag; 2])], "only once"),
        (vec![add(&[flag])], "operands"),
        (vec![Stmt::Leave(Label(0))], "inside its scope"),
        (vec![Stmt::Put(Cell(0), flag)], "declared"),
        (vec![Stmt::Call { function: 0, arguments: Operands::new(), results: vec![] }], "match"),
    ] {
        let (parameters, body) = (vec![Class::Flag], block(statements));
        let functions = vec![Function { parameters, temps: 2, body, ..Function::default() }];
        let program = Program { functions, entries: Vec::new() };
        assert!(verify(&program, 1).is_err_and(|why| why.contains(rule)), "{program}");
    }
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

fn prepared(body: &str, settings: &str) -> Heuristic {
    let (rules, text) = (&rules_with(settings), format!("fn evaluatePosition(board) {{ {body} }}"));
    let script = Script::load(Source::new("test.rhai", &text), rules).unwrap();
    Heuristic::new(&script, rules, &Setup::default()).unwrap()
}

#[test]
fn twelve_thousand_early_returns_compile() {
    let returns = lines(12_000, |n| format!("if k == {n} {{ return {}; }}", 7 * n));
    let heuristic = prepared(&format!("let k = board.getPly(); {returns} 0"), "");
    let mut machine = heuristic.machine(Side::Top).expect("it is compiled");
    assert_eq!(machine.evaluate(&heuristic.rules().start(), 11_000), Some(77_000.0));
}

#[test]
fn a_long_function_shares_its_variables() {
    let sums =
        lines(600, |n| format!("t += if k > {n} {{ k / (k - {n}) }} else {{ {n} % (k + 1) }};"));
    let body = format!("let k = board.getPly(); let t = 0; for i in 0..k % 3 {{ {sums} }} t");
    let program = compiled_ir(&format!("fn evaluatePosition(board) {{ {body} }}"), "");
    assert!(program.functions.iter().all(|function| function.cells.len() < 200));
    let (heuristic, k) = (prepared(&body, ""), 302);
    let once: u32 = (0..600).map(|n| if k > n { k / (k - n) } else { n % (k + 1) }).sum();
    let value = heuristic.machine(Side::Top).unwrap().evaluate(&heuristic.rules().start(), k);
    assert_eq!(value, Some((2 * once).into()));
}

/// Many sets that are all live through many checks.
fn crowded(sets: usize, checks: usize) -> Heuristic {
    let starts = lines(sets, |n| format!("let v{n} = board.men(k > {n});"));
    let sums = lines(checks, |n| format!("t += {n} / k;"));
    let ends = lines(sets, |n| format!("t += v{n}.len();"));
    prepared(
        &format!("let k = board.getPly(); let t = 1 << k; {starts} {sums} {ends} t"),
        "size=16",
    )
}

#[test]
fn crowded_code_is_compiled_more_simply_and_past_the_budget_interpreted() {
    for (sets, checks, backend) in
        [(400, 600, Backend::Compiled), (1_900, 3_000, Backend::Interpreter)]
    {
        let heuristic = crowded(sets, checks);
        assert_eq!(heuristic.backend(), backend);
        let warned =
            heuristic.warnings().iter().any(|w| w.summary().contains("too long to compile"));
        assert_eq!(warned, backend == Backend::Interpreter);
        let value = heuristic.evaluator(Side::Top).evaluate(&heuristic.rules().start(), 1);
        assert_eq!(value.unwrap(), (2 + checks * (checks - 1) / 2 + 56 * sets) as f64);
    }
}
