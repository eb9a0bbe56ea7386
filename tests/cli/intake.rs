//! A course site's export in every command that takes a class.

use std::fs;

use serde_json::{Value, json};

use crate::class::QUICK;
use crate::exports::{Export, zip};
use crate::lab::Lab;
use crate::stored::column;

const COUNTING: &str = include_str!("../data/java/heuristics/counting.java");
const HELPER: &[u8] = b"fn worth(board) { board.pieces(getColor()).len() }";
const IMPORTING: &[u8] = b"import \"tables\" as t;\nfn evaluatePosition(board) { t::worth(board) }";
const UNCLOSED: &[u8] = b"fn evaluatePosition(board) {\n  1 +\n";
const FAILING: &[u8] = b"fn evaluatePosition(board) { board._board[9][0].empty }";

fn with_students(export: Export) -> Export {
    let project = zip(&[
        ("Task/build.xml", b"<project/>"),
        ("Task/src/checkers/EvaluatePosition.java", COUNTING.as_bytes()),
        ("__MACOSX/Task/._build.xml", b"\0"),
    ]);
    export
        .student("Ann O'Example", "101", &[("project.zip", &project), ("report.pdf", b"%PDF")])
        .late("Bo Madeup", "102", &[("mine.rhai", IMPORTING), ("tables.rhai", HELPER)])
        .student("Cy Nobody", "103", &[("work.zip", &zip(&[("mine.rhai", UNCLOSED)]))])
        .student("Di Pretend", "104", &[("work.rar", b"Rar!")])
}

fn values(lines: &[Value], key: &str) -> Value {
    lines.iter().map(|line| line[key].clone()).collect()
}

#[test]
fn each_sites_export_gives_each_student_once() {
    let whole = ["Ann O'Example", "Bo Madeup", "Cy Nobody", "Di Pretend"];
    for (export, names) in [
        (Export::moodle(), whole),
        (Export::moodle_flat(), whole),
        (Export::blackboard(), whole),
        (Export::canvas(), ["madeupbo", "nobodycy", "oexampleann", "pretenddi"]),
    ] {
        let (lab, export) = (Lab::new(), with_students(export));
        export.save_zip(&lab, "export.zip");
        export.save_folder(&lab, "export");
        for given in ["export.zip", "export"] {
            let mut check = lab.command(&format!("check {given} {QUICK} --json"));
            let output = check.env("PATH", "").env_remove("JAVA_HOME").output().unwrap();
            let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
            let mut lines: Vec<Value> = lines.map(Result::unwrap).collect();
            assert_eq!(values(&lines, "name"), json!(names));
            lines.sort_by_key(|line| line["id"].to_string());
            assert_eq!(values(&lines, "id"), json!(["101", "102", "103", "104"]));
            assert_eq!(values(&lines, "ok"), json!([true, true, false, false]), "{lines:#?}");
            assert!(lines[0]["script"].as_str().unwrap().starts_with(given), "{}", lines[0]);
            assert_eq!(output.status.code(), Some(1));
        }
    }
}

#[test]
fn check_says_who_was_late_and_ends_with_a_tally() {
    let lab = Lab::new();
    let export = Export::canvas()
        .student("Ann Example", "101", &[("mine.rhai", UNCLOSED)])
        .late("Ann Example", "101", &[("mine-1.rhai", IMPORTING), ("tables-2.rhai", HELPER)])
        .student("Bo Madeup", "102", &[("mine.rhai", FAILING)])
        .student("Cy Nobody", "103", &[("mine.rhai", UNCLOSED)]);
    export.save_zip(&lab, "export.zip");
    let said = lab.expect(1, &format!("check export.zip {QUICK}")).out.replace('\\', "/");
    for wanted in [
        "exampleann (export.zip/exampleann_101/mine.rhai): ok",
        "note: it was sent late\n  note: the latest attempt counts; earlier: mine.rhai",
        "To see this again: plylab eval mine.rhai ",
        "--> export.zip/nobodycy_103/mine.rhai:",
    ] {
        assert!(said.contains(wanted), "{wanted} in {said}");
    }
    assert!(said.ends_with("\n3 checked: 1 ok, 1 with errors, 1 unable to play.\n"), "{said}");
}

#[test]
fn a_match_ranks_an_export_with_a_line_for_each_fault_and_leaves_no_trace() {
    let lab = Lab::new();
    let export = with_students(Export::moodle());
    export.student("Ed Unreal", "105", &[("mine.rhai", FAILING)]).save_zip(&lab, "export.zip");
    fs::create_dir(lab.path("scratch")).unwrap();
    let mut command =
        lab.command("match export.zip --depth 1 --games 2 --game hexapawn --size 5 --out r");
    let output = command.env("TMPDIR", lab.path("scratch")).output().unwrap();
    let said = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    assert_eq!(output.status.code(), Some(1), "{said}");
    for line in ["Cy Nobody was left out: mine.rhai line", "Di Pretend was left out: work.rar is"] {
        assert!(said.contains(line) && said.matches(&line[..9]).count() == 1, "{said}");
    }
    assert!(
        said.contains("Ed Unreal forfeited") && said.contains("The report has the details"),
        "{said}"
    );
    assert!(said.replace('\\', "/").contains("r/scripts/"), "{said}");
    for text in [said, lab.read("r/run.json"), lab.read("r/games.csv"), lab.read("r/report.html")] {
        assert!(!text.contains("plylab-unpacked"), "{text}");
    }
    assert_eq!(fs::read_dir(lab.path("scratch")).unwrap().count(), 0);
    lab.refuses(&format!("match export.zip exampel {QUICK}"), "did you mean `example`");
}

#[test]
fn an_export_has_the_same_players_on_every_run() {
    let lab = Lab::new();
    with_students(Export::blackboard()).save_zip(&lab, "export.zip");
    lab.write("class.toml", "games = 4\n[search]\ndepth = 1\n[[player]]\nscript = \"export.zip\"");
    let run = "run class.toml --game hexapawn --size 4";
    lab.expect(1, &format!("{run} --out whole"));
    lab.expect(1, &format!("{run} --shard 1/2 --out one"));
    lab.expect(1, &format!("{run} --shard 2/2 --out two"));
    lab.expect(1, "merge one two --out merged");
    let moves = |folder: &str| column(&lab.games(folder), "moves").join("|");
    assert_eq!(moves("merged"), moves("whole"));
    let manifest = lab.read("whole/run.json");
    lab.expect(1, &format!("{run} --out whole"));
    assert!(lab.read("whole/run.json") == manifest && !lab.path("whole.1").exists());
    fs::remove_file(lab.path("export.zip")).unwrap();
    assert!(lab.run("repeat whole --out again").err.contains("4 of the 4 games"));
}

#[test]
fn students_own_zips_are_one_player_each() {
    let lab = Lab::new();
    lab.write("sent/ann.zip", zip(&[("mine.rhai", IMPORTING), ("tables.rhai", HELPER)]));
    lab.write("sent/bo.zip", zip(&[("src/EvaluatePosition.java", COUNTING.as_bytes())]));
    for (out, players) in ["sent", "'sent/*.zip'", "sent/ann.zip sent/bo.zip"].iter().enumerate() {
        lab.expect(0, &format!("referee {players} --depth 1 {QUICK} --out {out}"));
        assert_eq!(column(&lab.games(&out.to_string()), "top").join(" "), "ann bo");
    }
    lab.write("cut.zip", &zip(&[("mine.rhai", HELPER)])[..40]);
    lab.refuses("match cut.zip", "cut.zip is damaged");
}

#[test]
fn a_rate_position_is_pointed_to_a_recipe_that_works() {
    let lab = Lab::new();
    let class = |heading: &str| {
        format!(
            "public class {heading} {{ public double ratePosition(PawnColor c) {{ return 0; }} }}"
        )
    };
    let own = class("MadeupGameSituation extends GameSituation");
    let project = [
        ("HexapawnUtils/src/GameSituation.java", class("GameSituation")),
        ("Madeup/src/MadeupGameSituation.java", own.clone()),
        ("Madeup/src/MadeupPlayer.java", "public class MadeupPlayer extends Player {}".into()),
    ];
    lab.write("madeup.zip", zip(&project.each_ref().map(|(name, text)| (*name, text.as_bytes()))));
    lab.write("MadeupGameSituation.java", own);
    for given in ["madeup.zip", "MadeupGameSituation.java"] {
        let said = lab.expect(1, &format!("check {given} {QUICK}")).out;
        assert!(said.contains("MadeupGameSituation.java:1:"), "{said}");
        assert!(said.contains("\"From ratePosition\" in docs/porting-java.md"), "{said}");
    }

    let page = include_str!("../../docs/porting-java.md").replace("\r\n", "\n");
    let (_, section) = page.split_once("## From ratePosition").unwrap();
    let recipe = section.split("```").nth(1).unwrap().strip_prefix("java").unwrap();
    lab.write("EvaluatePosition.java", recipe);
    assert_eq!(
        lab.json("check EvaluatePosition.java --game hexapawn --size 4")["problems"],
        json!([])
    );
    // The top side has pawns on rows 0 and 2, worth 1 and 1.5. The other has one at home.
    let eval = "eval EvaluatePosition.java --game hexapawn --size 4 --fen W:W1,10:B16 --for";
    let value = |side: &str| lab.json(&format!("{eval} {side}"))["value"].clone();
    assert_eq!([value("top"), value("bottom")], [1500, -1500]);
}
