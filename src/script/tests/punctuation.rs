//! A `}` too few, or a `;` too many.

use super::*;
use crate::review::dropped_values;
use crate::syntax::UnclosedBrace;

const RHAI: &str = r#"const W = #{
    man: 100, // {
};

fn count(board, white) {
    let total = 0;
    for s in board.pieces(white) {
        if s.row > 3
            && s.col > 3 {
            print("{ \" {"); /* { /* { */ { */
        } else {
            total += W.man;
        }
        total += 1;
    }
    total
}

fn evaluatePosition(board) {
    print(`${1} {`);
    if getColor() {
        print('{');
    }
    count(board, getColor())
}
"#;

const JAVA: &str = r#"public class EvaluatePosition
{
	static int count(AIBoard board) {
		int total = 0; /* { /* */
		for (int row = 0; row < 8; row++) {
			switch (row) {
			case 0: total += '{';
			}
			if (row > 3) {
				Judge.updateLog("{");
			} else {
				total++;
			}
		}
		return total;
	}

	static public int evaluatePosition(AIBoard board)
	{
		return count(board);
	}
}
"#;

fn load(name: &str, text: &str) -> Result<Script, Diagnostic> {
    Script::load(Source::new(name, text), &Rules::default())
}

#[test]
fn whichever_brace_is_left_out_its_own_block_is_named() {
    // The line of each `}`, and that of its `{`.
    let rhai = [(3, 1), (11, 9), (13, 11), (15, 7), (17, 5), (23, 21), (25, 19)];
    let java = [(8, 6), (11, 9), (13, 11), (14, 5), (16, 3), (21, 19), (22, 2)];
    for (name, whole, pairs) in [("test.rhai", RHAI, rhai), ("Test.java", JAVA, java)] {
        load(name, whole).unwrap();
        for (closer, opener) in pairs {
            let mut lines: Vec<_> = whole.lines().map(str::to_owned).collect();
            lines[closer - 1] = lines[closer - 1].replacen('}', "", 1);
            for line_end in ["\n", "\r\n"] {
                let error = load(name, &lines.join(line_end)).unwrap_err();
                assert_eq!(error.message, UnclosedBrace::MESSAGE, "{name} {closer}");
                assert_eq!(error.line(), Some(opener), "{error}");
            }
        }
    }
}

#[test]
fn a_missing_brace_is_told_from_other_errors() {
    for (body, said) in [
        ("if true {\n        print(1);\n    0", "belongs before line 4"),
        ("let x = if true { 1 else { 2 };\n    x", "test.rhai:2:21"),
        ("let x = 1\n    x", "may lack its `;`"),
        ("print(\"a);\n    if true { 1 }", "string"),
        ("int x = 0;\n    if true {\n    0", "writes no types"),
        ("let x = 1; // one\n    * 2;\n    x", "remove the `;`"),
        ("let x = 1 +;\n    2;\n    x", "remove the `;`"),
    ] {
        let text = format!("fn evaluatePosition(board) {{\n    {body}\n}}");
        let error = load("test.rhai", &text).unwrap_err().to_string();
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn a_term_that_is_cut_off_from_its_sum_is_pointed_out() {
    for (body, lines) in [
        ("let s = a;\n+ b;\ns", &[2][..]),
        ("let s = a;\n- 3 * b\n+ a;\ns", &[2]),
        ("let s = a;\n+ 3 * b;\n+ 5;\ns", &[2, 3]),
        ("let s = a;\n+ 3 * b", &[2]),
        ("let s = a;\n- b", &[2]),
        ("return a;\n- b;", &[2]),
        ("a + b;\n+ 1", &[1]),
        ("term(\"a\", a);\n+ term(\"b\", b)", &[1]),
        ("twice(a);\n- twice(b)", &[1]),
        ("board.men(true).len();\n- b", &[1]),
        ("let s = 0; for i in 0..3 { s += a;\n- b }\ns", &[2]),
        ("let s = 0; if a > 0 { s += a;\n+ b; }\ns", &[2]),
        ("if a > 0 { a } else { 0 }\n+ b", &[1]),
        ("let s = a\n+ b;\ns;", &[]),
        ("let s = a; // then -\n-s", &[]),
        ("print(a);\n-b", &[]),
        ("if a > 0 { let c = 1; a += b; }\na", &[]),
        ("if a > 0 { print(a); +1 } else { -1 }", &[]),
        ("let l = [1, 2]; l.pop(); push(l, 1); l.for_each(|| this += 1); l[0]", &[]),
        ("shown(a); Judge.updateLog(b); a.grow(); a", &[]),
    ] {
        let text = format!(
            "fn evaluatePosition(board) {{ let a = 1; let b = 2; {body} }}
            fn twice(x) {{ 2 * x }} fn shown(x) {{ print(x); x }} fn grow() {{ this += 1; this }}"
        );
        let script = load("test.rhai", &text).expect(body);
        let found = dropped_values::find(script.tree(), script.source());
        assert_eq!(Vec::from_iter(found.iter().filter_map(|it| it.at.line())), lines, "{body}");
    }
}

#[test]
fn check_warns_of_a_stray_semicolon_and_of_none_in_the_library() {
    let text = "fn evaluatePosition(board) {\nlet score = board.pieces(getColor()).len();\n\
                - board.pieces(!getColor()).len();\nscore }";
    let rules = rules_with("size=4");
    let heuristic = prepare(text, &rules, &Setup::default()).unwrap();
    let warning = &review(&heuristic, rules.start(), 1).warnings[0];
    assert_eq!(warning.line(), Some(3));
    assert!(warning.to_string().contains("remove the `;`"), "{warning}");
    for shipped in Library::for_tests().all() {
        let rules = rules_with(&format!("game={}", shipped.kind));
        let script = Script::load(shipped.source(), &rules).unwrap();
        assert_eq!(dropped_values::find(script.tree(), script.source()), []);
    }
}

#[test]
fn java_refuses_a_term_that_is_cut_off_as_javac_does() {
    for body in [
        "int s = a;\n+ b; return s;",
        "int s = a;\n- 2 * Math.abs(b); return s;",
        "return a;\n+ b;",
        "a++;\n(a + b); return a;",
    ] {
        let text = format!(
            "class EvaluatePosition {{ static int evaluatePosition(AIBoard board) {{ \
             int a = 1, b = 2; {body} }} }}"
        );
        let error = load("Test.java", &text).expect_err(body);
        assert_eq!(error.line(), Some(2), "{error}");
        assert!(error.to_string().contains("remove the `;`"), "{error}");
    }
}
