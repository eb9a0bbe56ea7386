//! Java heuristics in every command, and a class's submissions.

use std::collections::HashMap;

use serde_json::json;

use crate::lab::Lab;

const COUNTING: &str = include_str!("../data/java/heuristics/counting.java");
const CARELESS: &str = include_str!("../data/java/heuristics/careless.java");
/// The top side has a king on row 0, so `careless` looks at row -1.
const KING_AT_HOME: &str = "--fen B:W21,22:BK1,9,10";

#[test]
fn a_java_file_plays_as_the_script_with_its_values_does() {
    let lab = Lab::new();
    lab.write("Mine.java", COUNTING);
    let moves = |player: &str, out: &str| {
        lab.expect(0, &format!("match {player},name=x material --depth 2 --games 6 --out {out}"));
        let games = lab.read(&format!("{out}/games.csv"));
        games
            .lines()
            .map(|game| game.split(',').filter(|cell| cell.contains(' ')).collect())
            .collect::<Vec<String>>()
    };
    assert_eq!(moves("Mine.java", "java"), moves("example", "rhai"));
    assert_eq!(lab.read("java/scripts/x.java"), COUNTING.replace("\r\n", "\n"));
    assert_eq!(lab.json(&format!("eval Mine.java,KING=9 {KING_AT_HOME}"))["value"], 9);
}

#[test]
fn port_prints_or_saves_a_script_with_the_same_values() {
    let lab = Lab::new();
    lab.write("Mine.java", COUNTING);
    let printed = lab.expect(0, "port Mine.java").out;
    lab.expect(0, "port Mine.java --write mine.rhai");
    assert_eq!(lab.read("mine.rhai"), printed);
    assert_eq!(lab.json(&format!("eval mine.rhai {KING_AT_HOME}"))["value"], 5);
    lab.refuses("port Mine.java --write Mine.java", "cannot end in .java");
    lab.refuses("port mine.rhai", "is not Java");
}

#[test]
fn tune_writes_java_with_only_the_numbers_changed() {
    let lab = Lab::new();
    let java = COUNTING
        .replace("\r\n", "\n")
        .replace('\n', "\r\n")
        .replace("int KING = 5;", "float KING = 5; // król");
    lab.write("Mine.java", &java);
    let tune = "tune Mine.java --bound KING=1.25..1.5 --games 20 --check-games 2 --depth 1 --write";
    lab.refuses(&format!("{tune} tuned.rhai"), "ends in .java");
    lab.expect(0, &format!("{tune} Tuned.java"));
    let (tuned, (before, after)) = (lab.read("Tuned.java"), java.split_once("5; // król").unwrap());
    let number = tuned.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).unwrap();
    assert!(
        (1.25..=1.5).contains(&number.strip_suffix("f; // król").unwrap().parse::<f64>().unwrap())
    );
}

#[test]
fn an_exception_is_reported_unless_the_example_stands_in() {
    let lab = Lab::new();
    lab.write("Mine.java", CARELESS);
    let failed = lab.expect(1, "check Mine.java").out;
    assert!(failed.contains("Mine.java:17:") && failed.contains("on_error=forfeit"), "{failed}");
    for backend in ["compiled", "interpreter"] {
        let found = lab
            .json(&format!("eval Mine.java,on_error=example {KING_AT_HOME} --backend {backend}"));
        assert_eq!(found["value"], 5);
    }
    assert_eq!(lab.json("check Mine.java,on_error=example")["ok"], true);
    // A script that always fails plays as the example does, and every call is counted.
    lab.write("broken.rhai", "fn evaluatePosition(board) { board._board[9][0].empty }");
    let said = lab
        .expect(0, "match broken.rhai,on_error=example,name=x example --depth 2 --games 2 --out r")
        .out;
    let games = lab.read("r/games.csv");
    let rows: Vec<HashMap<String, String>> =
        csv::Reader::from_reader(games.as_bytes()).deserialize().flatten().collect();
    assert_eq!(
        [&rows[0]["top_fallbacks"], &rows[0]["bottom_fallbacks"]],
        [&rows[0]["top_evals"], "0"]
    );
    for shown in [said, lab.expect(0, "report r").out, lab.read("r/report.html")] {
        assert!(shown.contains("x failed in") && shown.contains("(100"), "{shown}");
    }
}

#[test]
fn a_class_is_taken_in_from_a_folder() {
    let lab = Lab::new();
    let student = |name: &str| format!("class/Task 3_{name}_submission");
    let different = COUNTING.replace("KING = 5", "KING = 37");
    lab.write(&format!("{}/src/checkers/EvaluatePosition.java", student("ann")), &different);
    lab.write(&format!("{}/report.pdf", student("ann")), "%PDF");
    lab.write(
        &format!("{}/EvaluatePosition.java", student("bo")),
        different.replace("ours", "mine"),
    );
    lab.write(&format!("{}.rhai.txt", student("cy")), lab.expect(0, "list example").out);
    lab.write(&format!("{}.zip", student("di")), "PK\x03\x04\0");
    lab.write(&format!("{}/notes.docx", student("ed")), "PK\x03\x04\0");
    lab.write(&format!("{}/A.java", student("flo")), &different);
    lab.write(&format!("{}/B.java", student("flo")), CARELESS);
    lab.write("class/__MACOSX/._x.java", "\0");
    let checked = lab.expect(1, "check class --size 6 --json").json_lines();
    let column = |key: &str| json!(checked.iter().map(|line| &line[key]).collect::<Vec<_>>());
    assert_eq!(column("name"), json!(["ann", "bo", "cy", "di", "ed", "flo"]));
    assert_eq!(
        column("same_as"),
        json!([["bo"], ["ann"], ["the shipped example"], null, null, null])
    );
    for (line, cause) in
        checked[3..].iter().zip(["is damaged", "only notes.docx", "A.java, B.java"])
    {
        assert!(line["problems"][0].as_str().unwrap().contains(cause), "{line}");
    }
    lab.refuses("match class --depth 1 --games 2", "--skip-broken");
    lab.write(
        "class.toml",
        "games = 2\nskip_broken = true\n[search]\ndepth = 1\n[[player]]\nscript = \"class\"",
    );
    let said = lab.run("run class.toml --size 6");
    assert!(
        said.out.contains("di was left out")
            && said.err.contains("ann gives the same values as bo"),
        "{said:?}"
    );
}
