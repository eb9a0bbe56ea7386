//! Terms in Java, and hints in Java, through the commands.

use serde_json::json;

use crate::lab::Lab;

const STARTER: &str = include_str!("../../src/lab/starter.java");
const FEN: &str = "--fen B:W21,K22:B1,2,3";

#[test]
fn the_starter_has_a_term_in_every_command() {
    let lab = Lab::new();
    lab.write("E.java", STARTER);
    lab.expect(0, "port E.java --write e.rhai");
    for script in ["E.java", "e.rhai"] {
        let terms = |rest: &str| lab.json(&format!("eval {script}{rest} {FEN}"))["terms"].clone();
        assert_eq!(terms(" --for top")["material"].as_f64(), Some(-3.0));
        assert_eq!(terms(",KING=3 --for bottom")["material"].as_f64(), Some(1.0));
        assert_eq!(terms(",without=material")["material"].as_f64(), Some(0.0));
    }
    lab.refuses("eval E.java,without=materiel", "did you mean `material`?");
    let ablated = lab.json("ablate E.java --depth 2 --games 20");
    assert_eq!(ablated["terms"][0]["name"], json!("material"));
    assert!(ablated["terms"][0]["elo"].as_f64().is_none_or(|elo| elo > 0.0), "{ablated}");
}

#[test]
fn hints_about_a_java_file_are_in_java() {
    let lab = Lab::new();
    let class = |members: &str, body: &str| {
        format!(
            "class EvaluatePosition {{ {members} static int evaluatePosition(AIBoard b) {{\n{body}\n}} }}"
        )
    };
    lab.write("Plain.java", class("", "return 1; // term: one"));
    lab.write("Call.java", class("", "return term(\"one\", 1);"));
    lab.write("Null.java", class("static int[] a; static int n = a[0];", "return n;"));
    lab.write("Huge.java", class("", "return new long[100000000].length;"));
    for (command, hint) in [
        ("ablate Plain.java", "`score += 3 * count; // term: centre`"),
        ("ablate Plain.java", "line 2: this names no term"),
        ("tune Plain.java --write T.java", "`static final int KING = 130;`"),
        ("eval Plain.java,KING=2", "`static final int KING = 130;`"),
        ("train Plain.java --write T.java", "`plylab port` writes it as Rhai"),
        ("eval Plain.java --moves", "a Java heuristic rates no moves"),
        ("eval Call.java", "in Java a comment names a term"),
        ("eval Null.java", "NullPointerException"),
        ("eval Huge.java", "no list or string keeps growing"),
    ] {
        let ran = lab.run(command);
        assert!(ran.status != Some(0) && ran.err.contains(hint), "{command}: {}", ran.err);
    }
}

#[test]
fn a_files_warning_is_given_once_however_often_it_plays() {
    let lab = Lab::new();
    let stray = format!("{STARTER}\n// term: stray\n");
    lab.write("E.java", &stray);
    lab.write("other/E.java", &stray);
    for (command, files) in
        [("ablate E.java", 1), ("match E.java E.java,width=2", 1), ("match E.java other/E.java", 2)]
    {
        let ran = lab.expect(0, &format!("{command} --depth 1 --games 2"));
        assert_eq!(ran.err.matches("this names no term").count(), files, "{command}: {}", ran.err);
    }
}
