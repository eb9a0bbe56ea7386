//! The rules for a class's entries, and what `check` says of Java.

use serde_json::Value;

use crate::lab::Lab;
use crate::running::is_available;
use crate::stored::{COUNTER, column};

const COUNTING: &str = include_str!("../data/java/heuristics/counting.java");
const EMPTY_COLOUR: &str = include_str!("../data/java/mistakes/EmptyColour.java");
const OFF_BOARD: &str = include_str!("../data/java/mistakes/OffBoard.java");
pub const MEMO: &str = include_str!("../data/class-slow/memo.java");
/// A small board keeps `check` and the games short.
pub const QUICK: &str = "--game hexapawn --size 3";

fn importing(path: &str) -> String {
    format!("import \"{path}\" as other;\nfn evaluatePosition(board) {{ other::worth(board) }}")
}

const HELPER: &str = "fn worth(board) { board.pieces(getColor()).len() }";

/// `COUNTING` with more members, which start on line 12.
fn java_with(members: &str) -> String {
    COUNTING.replacen("KING = 5;", &format!("KING = 5;\n{members}"), 1)
}

/// The players that a match left out, each with its reason.
pub fn left_out(lab: &Lab, players: &str) -> Vec<String> {
    lab.run(&format!("match {players} --skip-broken --depth 1 --games 2 {QUICK} --out r"));
    let manifest: Value = serde_json::from_str(&lab.read("r/run.json")).unwrap();
    assert!(!lab.games("r").is_empty());
    std::fs::remove_dir_all(lab.path("r")).unwrap();
    let entries = manifest["left_out"].as_array().unwrap().iter();
    entries.map(|it| format!("{} {}", it["name"], it["why"]).replace("\\\\", "/")).collect()
}

#[track_caller]
pub fn assert_each_has(found: &[String], wanted: &[&[&str]]) {
    assert_eq!(found.len(), wanted.len(), "{found:#?}");
    for (text, parts) in found.iter().zip(wanted) {
        assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} in {text}");
    }
}

fn problems(checked: &Value) -> Vec<String> {
    serde_json::from_value(checked["problems"].clone()).unwrap()
}

#[test]
fn an_entry_may_import_a_library_but_nothing_of_a_rivals() {
    let lab = Lab::new();
    lab.write("class/ann.rhai", format!("{HELPER} {COUNTER}"));
    lab.write("class/bo/main.rhai", importing("helper"));
    lab.write("class/bo/helper.rhai", HELPER);
    lab.write("class/cy.rhai", importing("cy_tables"));
    lab.write("class/cy_tables.rhai", HELPER);
    lab.write("class/di.rhai", importing("lib/shared"));
    lab.write("class/ed.rhai", importing("lib/shared"));
    lab.write("class/lib/shared.rhai", HELPER);
    for (copier, path) in [("x", "ann"), ("y", "bo/helper"), ("z", "cy_tables")] {
        lab.write(&format!("class/{copier}.rhai"), importing(path));
    }
    let reasons: [&[&str]; 3] = [
        &["x.rhai imports", "ann.rhai, which is another entry"],
        &["y.rhai imports", "helper.rhai, which belongs to another entry"],
        &["z.rhai imports", "cy_tables.rhai, which belongs to another entry"],
    ];
    for players in ["class", "'class/**/*.rhai'"] {
        assert_each_has(&left_out(&lab, players), &reasons);
    }
    let as_a_shell_expands_it = "class/ann.rhai class/di.rhai class/x.rhai";
    assert_each_has(&left_out(&lab, as_a_shell_expands_it), &reasons[..1]);
    lab.refuses(&format!("match class {QUICK}"), "To play the other 5 anyway");
    let checked = lab.expect(1, &format!("check class {QUICK} --json")).json_lines();
    let failed = checked.iter().filter(|line| line["ok"] == false);
    assert_each_has(&failed.flat_map(problems).collect::<Vec<_>>(), &reasons);
}

#[test]
fn files_that_a_shell_found_for_a_pattern_are_a_class() {
    let lab = Lab::new();
    let sound = format!("{HELPER} {COUNTER}");
    for name in ["class/ann", "class/bo", "ann", "bo", "di", "ed", "deep/a/m", "deep/b/m"] {
        lab.write(&format!("{name}.rhai"), &sound);
    }
    lab.write("class/cy.rhai", importing("ann"));
    lab.write("cy.rhai", importing("ann"));
    lab.write("deep/c/m.rhai", "const W = weights([2]); fn evaluatePosition(b) { W[0] }");
    let class = "class/ann.rhai class/bo.rhai class/cy.rhai";
    let rule = "may use only its own files";
    for (files, reason) in [
        (class, rule),
        ("ann.rhai bo.rhai cy.rhai di.rhai ed.rhai", rule),
        ("deep/a/m.rhai deep/b/m.rhai deep/c/m.rhai", "would play untrained"),
    ] {
        lab.refuses(&format!("match {files} example {QUICK}"), reason);
        assert!(lab.expect(1, &format!("check {files} {QUICK}")).out.contains(reason));
    }
    // Files that were picked from a folder are someone's own.
    lab.write("class/di.rhai", &sound);
    lab.expect(0, &format!("match {class} --depth 1 --games 2 {QUICK}"));
}

#[test]
fn a_rival_with_two_heuristics_is_no_library() {
    let lab = Lab::new();
    lab.write("class/ann/new.rhai", format!("{HELPER} {COUNTER}"));
    lab.write("class/ann/old.rhai", COUNTER);
    lab.write("class/bo.rhai", importing("ann/new"));
    assert_each_has(
        &left_out(&lab, "class example material"),
        &[&["ann", "has 2 heuristics"], &["bo", "belongs to another entry"]],
    );
}

#[test]
fn an_entry_without_its_own_weights_is_broken() {
    let lab = Lab::new();
    let weighted = "const W = weights([2]);\nfn evaluatePosition(b) { W[0] * b.getPly() }";
    let header = r#"{"W":{"dtype":"F32","shape":[2],"data_offsets":[0,8]}}"#;
    let weights = [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &[1; 8]].concat();
    for (script, file) in [("ann", "ann"), ("bo/main", "bo/weights")] {
        lab.write(&format!("class/{script}.rhai"), weighted);
        lab.write(&format!("class/{file}.safetensors"), &weights);
    }
    let misnamed = ["bo", "main.safetensors, is missing", "if weights.safetensors is that file"];
    assert_each_has(&left_out(&lab, "class example"), &[&misnamed]);
    lab.expect(0, &format!("match class/bo/main.rhai example --depth 1 --games 2 {QUICK}"));
    #[cfg(unix)]
    {
        lab.write("class/cy.rhai", weighted);
        std::os::unix::fs::symlink("ann.safetensors", lab.path("class/cy.safetensors")).unwrap();
        let linked = ["cy.safetensors is a link", "belongs to another entry"];
        assert_each_has(&left_out(&lab, "class example"), &[&misnamed, &linked]);
    }
}

#[test]
fn a_huge_static_breaks_its_entry_and_is_named() {
    let lab = Lab::new();
    lab.write("class/huge.java", MEMO.replace("1 << 20", "1 << 22"));
    lab.write("class/small.java", MEMO.replace("1 << 20", "4"));
    assert_each_has(
        &left_out(&lab, "class example"),
        &[&["huge.java line 7", "the static `cache` is built again at each call"]],
    );
}

#[test]
fn java_plays_on_after_an_exception_and_forfeited_games_are_not_carried_over() {
    let lab = Lab::new();
    lab.write("OffBoard.java", OFF_BOARD);
    let play = "match OffBoard.java material --size 6 --depth 1 --games 2 --out r";
    lab.expect(1, &format!("{play} --on-error forfeit"));
    assert_eq!(column(&lab.games("r"), "reason"), ["script-error"; 2]);
    let said = lab.expect(0, play).out;
    assert!(said.contains("(100") && said.matches("evaluations").count() == 1, "{said}");
    let games = lab.games("r");
    assert!(games[0]["top_evals"] != "0" && games[0]["top_fallbacks"] == games[0]["top_evals"]);
    lab.expect(0, "match example material --size 6 --depth 1 --games 2 --out same");
    assert_eq!(column(&games, "moves"), column(&lab.games("same"), "moves"));
    lab.write("orders", "hello 1 draughts 8 standard 80 forced\ngo B:W21,22:B1,2 - 60000\n");
    let mut bot = lab.command("bot OffBoard.java --stdio --depth 1");
    let replies = bot.stdin(std::fs::File::open(lab.path("orders")).unwrap()).output().unwrap();
    let replies = String::from_utf8(replies.stdout).unwrap();
    assert!(replies.contains("evaluations failed, and took the example's value"), "{replies}");
    for command in ["eval", "search"] {
        let said = lab.expect(1, &format!("{command} OffBoard.java")).err;
        assert!(said.contains("OffBoard.java:6:"), "{said}");
    }
}

#[test]
fn endless_recursion_is_an_exception_but_a_huge_array_forfeits() {
    let lab = Lab::new();
    let calling = |body: &str| {
        java_with(&format!("static int f(int n) {{ {body} }}"))
            .replace("return ours - theirs", "return f(ours)")
    };
    lab.write("Deep.java", calling("return f(n + 1) + 1;"));
    lab.expect(0, "match Deep.java material --size 4 --depth 1 --games 2 --out deep");
    assert!(lab.games("deep").iter().any(|game| game["top_fallbacks"] != "0"));
    lab.write("Huge.java", calling("int[] a = new int[1 << 24]; a[n] = 1; return a[n / 2];"));
    lab.expect(1, "match Huge.java material --size 6 --depth 1 --games 2 --out huge");
    assert!(lab.games("huge").iter().all(|game| game["detail"].contains("values too large")));
}

#[test]
fn the_colour_of_an_empty_square_is_named_by_check_and_in_the_report() {
    let lab = Lab::new();
    lab.write("EmptyColour.java", EMPTY_COLOUR.replace('8', "board.getSize()"));
    let named = "EmptyColour.java line 10: this reads the colour of an empty square";
    assert!(lab.expect(0, "check EmptyColour.java --size 4").out.contains(named));
    let played =
        lab.expect(0, "match EmptyColour.java material --size 4 --depth 1 --games 2 --out r");
    assert!(played.err.contains(named) && !played.out.contains(named), "{played:?}");
    assert!(lab.expect(0, "report r").out.contains(named));
    assert!(lab.read("r/report.html").contains(named));
}

#[test]
fn check_asks_javac_about_each_file_alone() {
    if !is_available(&["javac", "-version"], "`check` with javac") {
        return;
    }
    let lab = Lab::new();
    let own_class = "class Helper { static int one() { return 1; } }";
    lab.write(
        "class/a.java",
        java_with("// 😀😀😀😀😀😀😀😀\nstatic void unused() {\nint x = \"oops\";\n}"),
    );
    lab.write("class/b.java", java_with("static int unused() { int x; return x; }"));
    lab.write("class/c.java", java_with("static void unused() { int x; int x; }"));
    lab.write(
        "class/d.java",
        java_with("static void log() { Judge.updateLog(\"a\"); }") + own_class,
    );
    lab.write("class/e.java", java_with("static int unused() { return Helper.one(); }"));
    lab.write("class/f.rhai", COUNTER);
    lab.write("class/g.java", COUNTING.replace("package checkers;", ""));
    let checked = lab.expect(1, "check class --size 4 --json").json_lines();
    let verdicts: Vec<_> =
        checked.iter().map(|it| (it["ok"] == true, it["javac"].as_str())).collect();
    let (failed, passed) = ((false, Some("failed")), (true, Some("passed")));
    assert_eq!(verdicts, [failed, failed, failed, passed, failed, (true, None), failed]);
    let without_package = problems(&checked[6]).join("\n");
    assert!(without_package.contains("cannot find symbol; symbol: class AIBoard"));
    assert!(!without_package.contains("bad source file"), "{without_package}");
    let errors = checked[..6].iter().flat_map(problems).filter(|it| it.contains("javac"));
    assert_each_has(
        &errors.collect::<Vec<_>>(),
        &[
            &["a.java line 14: javac: incompatible types"],
            &["b.java line 12: javac:", "might not have been initialized"],
            &["c.java line 12: javac:", "already defined"],
            &["e.java line 12: javac: cannot find symbol"],
        ],
    );
}

#[test]
fn without_a_jdk_check_says_so_and_games_are_played() {
    let lab = Lab::new();
    lab.write("Mine.java", java_with("static void unused() { int x = \"oops\"; }"));
    let run = |arguments: &str| {
        let ran = lab.command(arguments).env("PATH", "").env_remove("JAVA_HOME").output().unwrap();
        assert!(ran.status.success(), "{ran:?}");
        String::from_utf8(ran.stdout).unwrap()
    };
    assert!(run("check Mine.java --size 4").contains("went unchecked: no JDK was found"));
    run("match Mine.java example --size 4 --depth 1 --games 2");
}

#[test]
fn check_points_out_what_the_java_environment_would_refuse() {
    let lab = Lab::new();
    let change_colour = "static public void changeColor(boolean color) { _color = color; }";
    let cases = [
        (java_with("// an offset\nstatic int reset;"), "line 12: ", "`set` is here, as on line 13"),
        (COUNTING.replace(change_colour, ""), "line 4: ", "`changeColor` is missing"),
        (
            COUNTING.replace("public void change", "void change"),
            "line 8: ",
            "`changeColor` has been changed",
        ),
        (COUNTING.replace("private boolean", "boolean"), "line 7: ", "`_color` has been changed"),
        (COUNTING.replace("public int eval", "int eval"), "line 13: ", "`evaluatePosition` has"),
        (COUNTING.replace("private boolean", "b\\u006folean"), "line 7: ", "`_color` has been"),
        (COUNTING.replace("package checkers;", ""), "", "not in the package `checkers`"),
    ];
    for (number, (text, ..)) in cases.iter().enumerate() {
        lab.write(&format!("class/{number}.java"), text);
    }
    lab.write("class/sound.java", java_with("// Settings, with a capital"));
    let mut command = lab.command("check class --size 4 --json");
    let output = command.env("PATH", "").env_remove("JAVA_HOME").output().unwrap().stdout;
    let lines = serde_json::Deserializer::from_slice(&output).into_iter::<Value>();
    let found = lines.flat_map(|line| problems(&line.unwrap()));
    let refusals: Vec<_> = found.filter(|problem| problem.contains("would refuse")).collect();
    let wanted = cases.map(|(_, line, cause)| [line, cause]);
    assert_each_has(&refusals, &wanted.each_ref().map(|parts| &parts[..]));
}
