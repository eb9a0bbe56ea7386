//! `// term: name`, which names what a statement adds.

use super::*;

const WAYS: &str = include_str!("../../../../tests/data/java/terms.txt");

/// A class whose `members` start on line 2, and include `f(board)`. `EACH` is a loop over the
/// pieces, with `p`, `r` and `c`.
fn class(members: &str) -> String {
    let each = "for (int i = 0; i < 64; i++) { int r = i / 8, c = i % 8; \
                Piece p = board._board[r][c]; if (p.empty) continue;";
    format!(
        "class EvaluatePosition {{\n{}\nstatic int evaluatePosition(AIBoard board) {{ return f(board); }} }}",
        members.replace("EACH {", each)
    )
}

fn without(term: &str) -> Setup {
    Setup { switched_off: Some(term.into()), ..on(Backend::Compiled) }
}

fn warnings(heuristic: &Heuristic) -> Vec<String> {
    heuristic.warnings().iter().map(Diagnostic::summary).collect()
}

/// In each class the value is the sum of two terms, `a` and `b`.
#[test]
fn terms_add_up_to_the_value_however_the_sides_are_counted() {
    let rules = Rules::default();
    let positions: Vec<_> = positions(&rules, 200).into_iter().step_by(25).collect();
    for text in WAYS.replace('\r', "").split("\n\n").map(class) {
        let java = load(&text, &rules, &on(Backend::Interpreter)).unwrap_or_else(|e| panic!("{e}"));
        let rhai = port(java.script().source(), &rules).unwrap();
        assert_eq!(warnings(&java), [""; 0], "{text}\n{rhai}");
        let names = java.script().term_names();
        assert_eq!(names.len(), 2, "{text}");
        let ported = prepare(&rhai, &rules, &on(Backend::Interpreter)).unwrap();
        let ablated = load(&text, &rules, &without("a")).unwrap();
        for (position, side) in positions.iter().flat_map(|it| Side::BOTH.map(|side| (it, side))) {
            let [whole, ported, ablated] =
                [&java, &ported, &ablated].map(|it| it.explain(position, 0, side).unwrap());
            let total = |it: &Explanation| it.terms.iter().map(|term| term.1).sum::<f64>();
            assert_eq!(total(&whole), whole.value, "{rhai}");
            assert_eq!(ported, whole, "{rhai}");
            assert_eq!(total(&ablated), ablated.value, "{rhai}");
            assert!(ablated.terms.iter().all(|(name, total)| name != "a" || *total == 0.0));
        }
    }
}

#[test]
fn a_file_plays_as_the_same_code_with_its_comments_or_without() {
    let code = |text: &str| {
        let rhai = plylab_java::translate(text).unwrap().rhai;
        rhai.lines().flat_map(|line| line.split("//").next()).collect::<String>()
    };
    for text in WAYS.replace('\r', "").split("\n\n").map(class) {
        assert_eq!(code(&text), code(&text.replace("term:", "note:").replace("TERM", "NOTE")));
    }
}

#[test]
fn switching_a_term_off_is_deleting_its_statements() {
    let rules = Rules::default();
    let text = class(
        "static int f(AIBoard board) { int score = 2000000000, index = -1; byte small = 0; float x = 0.1f;
        int[] table = {5, 6};
        EACH {
            score -= 100000000; // term: off
            score += 30000000 * r; // term: on
            small += 50 * c; // term: off
            x += 0.37f * r; // term: off
            score += 0.3 * c; // term: off
        }
        index += 2; // term: off
        try { score += table[index]; } catch (Exception e) { score += 9; }
        return score / 4 + small + (int) (1000 * x); }",
    );
    let deleted: Vec<_> = text.lines().filter(|line| !line.ends_with("off")).collect();
    let deleted = load(&deleted.join("\n"), &rules, &Setup::default()).unwrap();
    let ablated = load(&text, &rules, &without("off")).unwrap();
    for position in positions(&rules, 50) {
        let value = |it: &Heuristic| it.evaluator(Side::Top).evaluate(&position, 0).unwrap();
        assert_eq!(value(&ablated), value(&deleted));
    }
}

#[test]
fn a_name_is_read_as_people_write_it() {
    let text = class(
        "static final int W = 3; static int f(AIBoard board) { int s = 0;
        s += W; //Term:Back   row.
        s += 2; /** term : \"back ROW\" */
        s += 4; // term: król \\ (ours); a remark
        s += 8; /* term: x */ s += 16; // term: y
        return s; }",
    );
    let rules = Rules::default();
    let parameters = vec![("W".into(), Number::Int(1))];
    let java = load(&text, &rules, &Setup { parameters, ..Setup::default() }).unwrap();
    let wanted = [("Back row", 3.0), ("król \\ (ours)", 4.0), ("x", 8.0), ("y", 16.0)];
    let terms = java.explain(&rules.start(), 0, Side::Top).unwrap().terms;
    assert_eq!(terms, wanted.map(|(name, total)| (name.to_owned(), total)));
}

#[test]
fn a_misplaced_comment_is_explained_at_its_line_and_the_file_still_plays() {
    let long = format!("s += 1; // term: {}", "x".repeat(101));
    let rules = Rules::default();
    for (line, cause) in [
        ("// term: a\ns += 1;", "no statement ends just before it"),
        ("s += 2 // term: a\n- 1;", "no statement ends just before it"),
        ("for (int i = 0; i < 1; i++) // term: a\ns++;", "no statement ends just before it"),
        ("int t = 1; // term: a\ns += t;", "a declaration does not add"),
        ("if (s == 0) return 1; // term: a", "a `return` does not add"),
        ("s = 1 - s; // term: a", "this statement does not add"),
        ("s = 1; s *= s; // term: a", "this statement does not add"),
        ("s += 1; // term:", "it has no name"),
        (&long, "at most 100 characters"),
        ("return 1; } static int g(int s) { s++; // term: a", "never uses `g`"),
        (
            "return K; } static int K = g(0); static int g(int s) { s++; // term: a",
            "as the class loads",
        ),
        ("s -= 1; // term: a\ns = Math.abs(s);", "cannot tell which side"),
    ] {
        let text =
            class(&format!("static int f(AIBoard board) {{ int s = 0;\n{line}\nreturn s; }}"));
        let java = load(&text, &rules, &Setup::default()).unwrap();
        let found = warnings(&java);
        let is_right = |only: &String| only.contains("line 3: ") && only.contains(cause);
        assert!(matches!(&found[..], [only] if is_right(only)), "{line}: {found:?}");
        assert_eq!(java.explain(&rules.start(), 0, Side::Top).unwrap().value, 1.0, "{line}");
    }
}

/// Every addition of a random class is named. Its port must still give the class's values.
#[test]
fn naming_any_statement_changes_no_value() {
    let rules = Rules::default();
    let (positions, mut named) = (positions(&rules, 100).split_off(97), 0);
    for seed in agreement::seeds(20) {
        let text = programs::program(seed)
            .replace("; ", "; /* term: a */ ")
            .replace(";\n", "; // term: b\n");
        let java = load(&text, &rules, &on(Backend::Interpreter)).unwrap_or_else(|e| panic!("{e}"));
        let setup = Setup { backend: Backend::Interpreter, ..without("neither") };
        let with_terms = Heuristic::new(java.script(), &rules, &setup).unwrap();
        named += java.script().term_names().len();
        for (position, side) in positions.iter().zip(Side::BOTH.into_iter().cycle()) {
            let value = |it: &Heuristic| it.evaluator(side).evaluate(position, 0).ok();
            assert_eq!(
                value(&with_terms),
                value(&java),
                "{text}\nPLYLAB_PROGRAMS={seed}..{}",
                seed + 1
            );
        }
    }
    assert!(named > 0);
}

#[test]
fn a_term_that_does_not_run_is_zero() {
    let rules = Rules::default();
    let java = class(
        "static int f(AIBoard board) { int s = 0; EACH {
            if (p.king) s += 5; // term: kings
            s++; // term: pieces
        } return s; }",
    );
    let rhai = r#"const KINGS = "kings"; const LABELS = ["never", "pieces"];
        fn unused() { term("unused", 1) }
        fn kings(board) { for s in board.kings(true) { term(KINGS, 5); } }
        fn evaluatePosition(board) { kings(board); term(LABELS[1], 24) }"#;
    let setup = on(Backend::Interpreter);
    for heuristic in [load(&java, &rules, &setup), prepare(rhai, &rules, &setup)] {
        let terms = heuristic.unwrap().explain(&rules.start(), 0, Side::Top).unwrap().terms;
        assert_eq!(terms, [("pieces".into(), 24.0), ("kings".into(), 0.0)]);
    }
}

#[test]
fn a_scale_covers_its_method_and_those_that_it_calls() {
    let rules = Rules::default();
    let text = class(
        "static int g() { int s = 0; s -= 3; /* term: inner */ return 2 * s; /* term scale: 2 */ }
        static int f(AIBoard board) { double s = g();
            s += 0.25; // term: outer
            // return 5 * s; // term scale: 5
            return (int) (100 * s); // Term Scale: 100
        }",
    );
    let java = load(&text, &rules, &Setup::default()).unwrap();
    let rhai = port(java.script().source(), &rules).unwrap();
    let ported = prepare(&rhai, &rules, &Setup::default()).unwrap();
    let ablated = load(&text, &rules, &without("outer")).unwrap();
    for (heuristic, outer) in [(java, 25.0), (ported, 25.0), (ablated, 0.0)] {
        let explained = heuristic.explain(&rules.start(), 0, Side::Top).unwrap();
        assert_eq!(explained.terms, [("inner".into(), -600.0), ("outer".into(), outer)]);
        assert_eq!((explained.value, warnings(&heuristic)), (outer - 600.0, Vec::new()));
    }
    for (wrong, cause) in [
        (text.replace("Scale: 100", "scale: -1"), "a positive number"),
        (text.replace("Scale: 100", "scale: NaN"), "a positive number"),
        (text.replace("// return 5 * s;", ""), "has a scale already"),
        (format!("// term scale: 10\n{text}"), "not inside a method"),
    ] {
        let warnings = warnings(&load(&wrong, &rules, &on(Backend::Interpreter)).unwrap());
        assert!(matches!(&warnings[..], [only] if only.contains(cause)), "{warnings:?}");
    }
}
