//! What the author of a Java file is shown: refusals, warnings, failures and the port itself.

use super::*;
use crate::tests::errors::hold;

/// A class whose `members` start on line 2, and whose `evaluatePosition` has `body`.
fn class(members: &str, body: &str) -> String {
    format!(
        "class EvaluatePosition {{\n{members}\nstatic int evaluatePosition(AIBoard board) {{\n{body}\n}}\n}}\n"
    )
}

fn loaded(members: &str, body: &str) -> Result<Heuristic, Diagnostic> {
    load(&class(members, body), &Rules::default(), &Setup::default())
}

fn value(heuristic: &Heuristic) -> Result<f64, Diagnostic> {
    heuristic.evaluator(Side::Top).evaluate(&heuristic.rules().start(), 0)
}

fn ported(text: &str) -> String {
    port(&Source::new("Test.java", text), &Rules::default()).unwrap()
}

#[test]
fn every_refusal_is_given_at_once() {
    let body = "int noise = new Random().nextInt(3) + (int) Math.random();\n\
                HashMap<Integer, Integer> seen = null;\n\
                new Thread(() -> {}).start();\n\
                board._board[0][1].white = true; board._board[0][3] = null;\n\
                return seen.size() + nosie;";
    hold("java_refusals", &[loaded("", body).err().unwrap().to_string()]);
}

#[test]
fn what_would_differ_from_java_is_refused() {
    for (members, body, cause) in [
        ("", "return 1", "`;` is missing"),
        ("", "if (getColor()) return 1;", "without returning a value"),
        ("", "return 0.5;", "where `int` is needed"),
        ("", "return 2147483648;", "does not fit"),
        ("", "_color = true; return 0;", "changing `_color`"),
        ("", "Piece[] row = board._board[0]; row[1] = null; return 0;", "changing the board"),
        ("", "return board._board[0][1] == board._board[0][3] ? 1 : 0;", "the same one"),
        ("", "Integer a = 200, b = 200; return a == b ? 1 : 0;", "boxed numbers"),
        ("", "return (\"\" + 1e10).equals(\"1.0E10\") ? 1 : 0;", "put together"),
        ("", "List<Integer> l = List.of(1); l.add(2); return 0;", "fixed items"),
        ("", "Set<Integer> s = new HashSet<>(); for (int x : s) return x; return 0;", "over a set"),
        ("", "return board.getClass().hashCode();", "beyond its own code"),
        ("", "return (int) System.nanoTime();", "position alone"),
        ("class A {} class B extends A {}", "new B(); return 0;", "inheritance"),
        ("record P(int x) {}", "return List.of(new P(1)).indexOf(new P(1));", "searching for"),
        ("static int n; static class A { static int m = n++; }", "return A.m;", "another class's"),
        ("static void changeColor(boolean c) { _color = !c; }", "return 0;", "only set `_color`"),
        ("// C:\\users", "return 0;", "four hexadecimal digits"),
        (
            "static class A { static boolean me = getColor(); }",
            "return A.me ? 1 : 0;",
            "another class's",
        ),
        (
            "static void add(Queue<Integer> q) { q.add(null); }",
            "add(new ArrayDeque<>()); add(new LinkedList<>()); return 0;",
            "differ in whether they take it",
        ),
        ("", &format!("return {}1;", "- ".repeat(300)), "nests deeper"),
        (
            "",
            &format!(
                "{} return 0;",
                (0..30).fold("int x;".into(), |inner: String, _| format!(
                    "try {{}} finally {{ {inner} }}"
                ))
            ),
            "parts",
        ),
    ] {
        let error = loaded(members, body).err().unwrap_or_else(|| panic!("{body} loads"));
        assert!(error.to_string().contains(cause), "{body}: {error}");
    }
}

#[test]
fn a_failure_is_shown_in_the_java() {
    let members = "static int[] table = {1, 2}, none;\nstatic int at(int i) { return table[i]; }";
    let error = value(&loaded(members, "return at(7 - board.getSize());").unwrap()).unwrap_err();
    hold("java_failure", &[error.to_string()]);
    for (body, line, cause) in [
        ("return at(2);", 3, "index 2 is out of bounds"),
        ("return none[0];", 5, "NullPointerException"),
        ("return 1 / (board.getSize() - 8);", 5, "division by zero"),
        ("return new ArrayDeque<Integer>().pop();", 5, "NoSuchElementException"),
        ("throw new IllegalStateException(\"size \" + board.getSize());", 5, "Exception: size 8"),
    ] {
        let error = value(&loaded(members, body).unwrap()).unwrap_err();
        assert!(error.line() == Some(line) && error.message.contains(cause), "{body}: {error}");
    }
}

#[test]
fn places_after_a_unicode_escape_are_those_of_the_file() {
    let members = "// \\u00f3 \\u000a static final int K = \\u0031;";
    let heuristic = loaded(members, "return K / (board.getSize() - 8);").unwrap();
    let error = value(&heuristic).unwrap_err();
    assert_eq!(&heuristic.script().source().text()[error.span.clone().unwrap()][..3], "K /");
    let tuned = heuristic.script().text_with(&[("K".into(), Number::Int(7))]);
    assert!(tuned.contains("// \\u00f3 \\u000a static final int K = 7;"), "{tuned}");
    assert_eq!(loaded(members, "return nothing;").err().unwrap().line(), Some(4));
}

#[test]
fn a_carriage_return_ends_a_comment() {
    assert_eq!(value(&loaded("", "int v = 1; // note\rv = 2;\nreturn v;").unwrap()), Ok(2.0));
}

#[test]
fn a_port_leaves_out_an_unused_member_that_would_not_load() {
    let members = "static int[] huge = new int[1 << 28]; static int twice(int x) { return 2 * x; }";
    let rhai = ported(&class(members, "return 3;"));
    assert!(rhai.contains("`huge` is left out") && rhai.contains("fn twice"), "{rhai}");
    assert_eq!(value(&prepare(&rhai, &Rules::default(), &Setup::default()).unwrap()), Ok(3.0));
}

#[test]
fn an_override_is_translated_afresh() {
    let text = class(
        "static final int N = 2; static final float F = 0.5f;",
        "return N * N + (int) (F * 1e9);",
    );
    let with = |name: &str, number| {
        load(
            &text,
            &Rules::default(),
            &Setup { parameters: vec![(name.into(), number)], ..Setup::default() },
        )
    };
    assert_eq!(value(&with("N", Number::Int(65_536)).unwrap()), Ok(5e8));
    assert_eq!(value(&with("F", Number::Float(0.1)).unwrap()), Ok(100_000_005.0));
    assert!(with("N", Number::Int(1 << 40)).err().unwrap().message.contains("does not fit"));
}

#[test]
fn no_break_spaces_are_spaces() {
    assert_eq!(value(&loaded("", "\u{a0}return\u{a0}'\u{a0}';").unwrap()), Ok(160.0));
}

#[test]
fn a_port_reads_as_the_java_did() {
    let (names, texts) = heuristics();
    let port = |name| ported(&texts[names.iter().position(|known| known == name).unwrap()]);
    hold("java_ports", &["counting", "tables", "objects"].map(port));
}

#[test]
fn only_what_can_overflow_is_wrapped() {
    let sum = |each: &str| {
        class(
            "",
            &format!("int s = 0; for (int i = 0; i < board.getSize(); i++) s += {each}; return s;"),
        )
    };
    assert!(ported(&sum("100000000")).contains("s += 100000000;"));
    assert!(ported(&sum("200000000")).contains("s = int32(s + 200000000);"));
}
