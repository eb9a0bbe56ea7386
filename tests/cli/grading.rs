//! From a course site's download to its gradebook.

use std::collections::HashMap;
use std::fs;

use serde_json::{Value, json};

use crate::exports::{Export, zip};
use crate::lab::Lab;

/// Small hexapawn keeps the games quick.
pub const RUBRIC: &str = "game = 'hexapawn'\nsize = 5\ngames = 20\nmax_games = 80\n[search]\ndepth = 2\n\
    [[opponent]]\nscript = 'random'\npass = 0.6\nmarks = 40\n\
    [[opponent]]\nscript = 'example'\ndepth = 4\npass = 0.9\nmarks = 59.5\n";
pub const GOOD: &[u8] =
    b"fn evaluatePosition(b) { b.men(getColor()).len() - b.men(!getColor()).len() }";
const TYPO: &[u8] = b"fn evaluatePosition(b) {\n 1 +* 2\n}";
const FAILS: &[u8] = b"fn evaluatePosition(b) {\n\n 1 / (b.getSize() - 5)\n}";

type Row = HashMap<String, String>;

pub fn rows(lab: &Lab, folder: &str) -> Vec<Row> {
    let file = csv::Reader::from_path(lab.path(&format!("{folder}/grades.csv")));
    file.unwrap().deserialize().map(Result::unwrap).collect()
}

pub fn row(lab: &Lab, folder: &str, student: &str) -> Row {
    let rows = rows(lab, folder);
    let found = rows.iter().find(|row| row["student"] == student);
    found.unwrap_or_else(|| panic!("{student} is not in {rows:#?}")).clone()
}

/// All of a row that the games decide.
fn result(row: &Row) -> Vec<&str> {
    let of_opponents = ["random_score", "random_games", "example_score", "example_games"];
    ["mark", "borderline"].iter().chain(&of_opponents).map(|&column| &*row[column]).collect()
}

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("rubric.toml", RUBRIC);
    lab
}

/// An `EvaluatePosition` whose call throws if `test` holds.
fn java(test: &str) -> String {
    format!(
        "public class EvaluatePosition {{\n static int evaluatePosition(AIBoard board) {{\n\
         int[] one = new int[1];\n return one[{test} ? 1 : 0];\n }}\n}}"
    )
}

#[test]
fn an_export_and_a_roster_give_a_row_for_everyone_and_a_file_to_upload() {
    let lab = lab();
    (Export::canvas().student("Ada Quill", "11", &[("mine.rhai", GOOD)]))
        .late("Bo Tern", "12", &[("work.zip", &zip(&[("src/mine.rhai", GOOD)]))])
        .student("Cy Wren", "13", &[("mine.rhai", TYPO)])
        .student("Di Lark", "14", &[("mine.rhai", FAILS)])
        .student("Ed Rook", "15", &[("essay.pdf", b"%PDF")])
        .student("Gone Away", "77", &[("mine.rhai", GOOD)])
        .save_zip(&lab, "export.zip");
    let roster = "Student,ID,Quiz (7),Lab 2 (8)\r\n    Points Possible,,5.00,99.50\r\n\
        \"Quill, Ada\",11,1,@\r\n\"Tern, Bo\",12,2,@\r\n\"Wren, Cy\",13,,@\r\n\"Lark, Di\",14,,@\r\n\
        \"Rook, Ed\",15,,@\r\n\"=Sum, Flo\",16,,@\r\n";
    lab.write("roster.csv", roster.replace('@', ""));
    let grade = "grade export.zip --rubric rubric.toml --roster roster.csv --out g";
    lab.refuses(grade, "Lab 2 (8)");
    assert!(!lab.path("g").exists());
    let said = lab.expect(1, &format!("{grade} --column 'Lab 2'")).out;
    assert!(said.contains("awaygone (77) is not in the roster") && said.contains("1 time in 20"));
    let upload = roster.replacen('@', "40", 2).replace('@', "0");
    assert_eq!(lab.read("g/upload.csv"), upload);
    let grades = lab.read("g/grades.csv");
    let header = "student,id,entry,mark,borderline,late,note,random_score,random_games,random_mark,\
                  example_score,example_games,example_mark";
    assert!(grades.starts_with(header) && rows(&lab, "g").len() == 7, "{grades}");
    let [ada, bo] = ["Quill, Ada", "Tern, Bo"].map(|name| row(&lab, "g", name));
    assert_eq!([&ada["id"], &ada["late"], &bo["late"]], ["11", "false", "true"]);
    assert_eq!(result(&ada), result(&bo));
    assert_eq!(row(&lab, "g", "'=Sum, Flo")["late"], "");
    for (student, reason) in [
        ("Wren, Cy", "mine.rhai line 2"),
        ("Lark, Di", "mine.rhai line 3"),
        ("Rook, Ed", "essay.pdf"),
        ("'=Sum, Flo", "Nothing was handed in."),
    ] {
        let row = row(&lab, "g", student);
        assert!(row["mark"] == "0" && row["note"].contains(reason), "{row:#?}");
    }
    // The folder alone gives them again.
    for file in ["g/grades.csv", "g/upload.csv", "roster.csv", "export.zip"] {
        fs::remove_file(lab.path(file)).unwrap();
    }
    lab.expect(1, "report g");
    lab.expect(1, "repeat g --out again");
    for folder in ["g", "again"] {
        // A repeated game's error names the folder's copy of the script.
        assert_eq!(lab.read(&format!("{folder}/grades.csv")).replace("larkdi.", "mine."), grades);
        assert_eq!(lab.read(&format!("{folder}/upload.csv")), upload);
    }
}

#[test]
fn a_mark_is_the_same_alone_in_a_class_in_shards_and_after_a_stop() {
    let lab = lab();
    // Close enough to play on.
    lab.write("rubric.toml", RUBRIC.replace("0.6", "0.8"));
    lab.write("mine.rhai", GOOD);
    lab.write("class/random.rhai", GOOD);
    lab.write("class/flat.rhai", "fn evaluatePosition(b) { 0 }");
    lab.expect(0, "grade mine.rhai --rubric rubric.toml --out alone --threads 1");
    let grade = "grade class --rubric rubric.toml";
    lab.expect(0, &format!("{grade} --out whole --threads 3"));
    let (alone, grades) = (row(&lab, "alone", "mine"), lab.read("whole/grades.csv"));
    assert_eq!(result(&alone), result(&row(&lab, "whole", "random")));
    assert_eq!([&alone["random_games"], &alone["example_games"]], ["80", "20"]);
    assert!(rows(&lab, "whole").iter().all(|row| row["late"].is_empty()));
    for shard in 1..=3 {
        lab.expect(0, &format!("{grade} --shard {shard}/3"));
    }
    assert!(!lab.path("results/grade-shard-1-of-3/grades.csv").exists());
    lab.expect(0, "merge results/grade-shard-* --out merged");
    assert_eq!(lab.read("merged/grades.csv"), grades);
    let games = lab.read("whole/games.csv");
    lab.write("whole/games.csv", &games[..games.len() * 2 / 3]);
    fs::remove_file(lab.path("whole/grades.csv")).unwrap();
    assert!(lab.expect(0, "report whole").out.contains("no marks yet"));
    assert!(!lab.path("whole/grades.csv").exists());
    assert!(lab.expect(0, &format!("{grade} --out whole")).err.contains("Resuming"));
    assert_eq!(lab.read("whole/grades.csv"), grades);
}

#[test]
fn a_shard_has_no_marks_and_so_says_itself_whose_entry_failed() {
    let lab = lab();
    lab.write("class/typo.rhai", TYPO);
    lab.write("class/fails.rhai", FAILS);
    let said = [1, 2]
        .map(|shard| lab.run(&format!("grade class --rubric rubric.toml --shard {shard}/2")).out)
        .concat();
    assert!(said.contains("typo was left out") && said.contains("fails forfeited"), "{said}");
}

#[test]
fn a_late_entry_or_a_changed_rubric_plays_only_what_is_new() {
    let lab = lab();
    lab.write("ada.rhai", GOOD);
    lab.write("bo.rhai", "fn evaluatePosition(b) { 0 }");
    lab.write("rubric.toml", RUBRIC.replace("0.6", "0.8"));
    let first = lab.json("grade ada.rhai --rubric rubric.toml")["games"].clone();
    let both = "grade ada.rhai bo.rhai --rubric rubric.toml";
    let said = lab.expect(0, both).err;
    assert!(said.contains(&format!("Carried over {first} ")), "{said}");
    lab.write("rubric.toml", RUBRIC.replace("0.6", "0.1").replace("40", "7"));
    let found = lab.json(both);
    assert_eq!((&found["games"], &found["grades"][0]["mark"]), (&json!(80), &json!(7)));
    assert_eq!(row(&lab, "results/grade.1", "ada")["random_games"], "80");
}

#[test]
fn an_entry_named_after_a_student_replaces_theirs() {
    let lab = lab();
    (Export::canvas().late("Ada Quill", "11", &[("mine.rhai", TYPO)]))
        .student("Bo Tern", "12", &[("mine.rhai", TYPO)])
        .student("Bo Tern", "13", &[("mine.rhai", TYPO)])
        .save_zip(&lab, "export.zip");
    let roster = "Student,ID,Lab (8)\n\"Quill, Ada\",11,@\n\"Tern, Bo\",12,0\n\"Tern, Bo\",13,@\n\
        \"Wren, Cy\",14,@\n\"Lark, Di\",15,EX\n";
    lab.write("roster.csv", roster.replace('@', ""));
    let grade = |more: &str| {
        format!(
            "grade export.zip {more} --rubric rubric.toml --roster roster.csv --no-analysis --out g"
        )
    };
    let said = lab.expect(1, &grade("")).out;
    assert!(
        said.contains("Zero (4): Quill, Ada; Tern, Bo (12); Tern, Bo (13); Wren, Cy."),
        "{said}"
    );
    let excused = lab.read("g/feedback/Lark__Di_15.html");
    assert!(excused.contains("gives you no mark") && !excused.contains("Nothing was handed in"));
    lab.write("g/upload.csv", roster.replace('@', "7"));
    for file in ["Ada_Quill.rhai", "Bo_Tern.rhai", "11.rhai", "13/src/mine.rhai", "cy-wren.rhai"] {
        lab.write(file, GOOD);
    }
    lab.refuses(&grade("Bo_Tern.rhai"), "name it after one's id: 12 or 13");
    lab.refuses(&grade("Ada_Quill.rhai 11.rhai"), "give only one");
    let said = lab.expect(1, &grade("Ada_Quill.rhai 13 cy-wren.rhai"));
    assert!(said.out.contains("download's entry (2): Quill, Ada; Tern, Bo (13)."), "{}", said.out);
    let said = said.err;
    assert!(said.contains("your changes to upload.csv are kept in g.1"), "{said}");
    assert_eq!(lab.read("g/upload.csv"), roster.replace('@', "40"));
    let [ada, cy] = ["Quill, Ada", "Wren, Cy"].map(|name| row(&lab, "g", name));
    assert_eq!([&ada["entry"], &ada["late"], &cy["id"]], ["Ada_Quill.rhai", "true", "14"]);
    assert!(ada["note"].contains("replaces") && ada["note"].contains("Tern, Bo (13)"), "{ada:#?}");
    assert_eq!(rows(&lab, "g").len(), 5);
    // The entry that was replaced was on time, which says nothing of this one.
    let bo = rows(&lab, "g").into_iter().find(|row| row["id"] == "13").unwrap();
    assert_eq!(bo["late"], "");
    lab.write("roster.csv", roster.replace('@', "").replace("Wren, Cy", "Quill, Ada"));
    lab.refuses(&grade("Ada_Quill.rhai"), "several students called quillada");
}

#[test]
fn a_withheld_mark_is_blank_and_is_in_no_mean() {
    let lab = lab();
    Export::canvas().student("Ada Quill", "11", &[("mine.rhai", GOOD)]).save_zip(&lab, "e.zip");
    let roster = "Student,ID,Lab (8)\nAda Quill,11,@\nCy Wren,14,@\nDi Lark,15,EX\n";
    lab.write("roster.csv", roster.replace('@', ""));
    let grade = "grade e.zip --rubric rubric.toml --roster roster.csv --no-analysis --out g";
    let said = lab.run(grade).out;
    for sentence in ["3 students and 2 marks, with a mean of 20 ", "No mark (1): Di Lark."] {
        assert!(said.contains(sentence), "{said}");
    }
    assert_eq!(lab.read("g/upload.csv"), roster.replacen('@', "40", 1).replace('@', "0"));
    let [cy, di] = ["Cy Wren", "Di Lark"].map(|name| row(&lab, "g", name));
    assert_eq!([&cy["mark"], &cy["random_mark"]], ["0", "0"]);
    assert_eq!([&di["mark"], &di["random_mark"]], ["", ""]);
    assert!(!lab.read("g/feedback/Di_Lark_15.html").contains("0 of 40"));
    lab.run("report g --anonymous public");
    for page in ["g/report.html", "public/report.html"].map(|file| lab.read(file)) {
        assert!(page.contains("mean mark is 20 out of") && page.contains("Of the 2 marks"));
    }
}

#[test]
fn few_openings_are_played_again_with_other_seeds() {
    let lab = lab();
    let small = RUBRIC.replace("size = 5", "size = 3\nopenings = 'start'");
    lab.write("rubric.toml", small.replace("0.6", "1").replace("0.9", "0.5"));
    let found = lab.json("grade perfect --rubric rubric.toml");
    let row = &found["grades"][0];
    // The second player wins this game, so `random` sometimes does, and `example` always.
    assert!(row["random_score"].as_f64().is_some_and(|it| 0.5 < it && it < 1.0), "{row}");
    assert_eq!([&row["random_games"], &row["example_games"]], [20, 80]);
    assert_eq!((&row["mark"], &row["borderline"]), (&json!(59.5), &json!(true)));
}

#[test]
fn failing_java_calls_make_a_mark_borderline_or_zero() {
    let lab = lab();
    lab.write("class/always/EvaluatePosition.java", java("board.getSize() > 0"));
    lab.write("class/often/EvaluatePosition.java", java("board._board[2][2].empty"));
    for backend in ["auto", "interpreter"] {
        lab.run(&format!("grade class --rubric rubric.toml --out {backend} --backend {backend}"));
        let [always, often] = ["always", "often"].map(|name| row(&lab, backend, name));
        assert_eq!(
            [&always["mark"], &always["random_mark"], &always["failed_calls"]],
            ["0", "0", "1"]
        );
        assert!(always["note"].starts_with("Every call failed"), "{always:#?}");
        assert!(often["borderline"] == "true" && often["note"].contains("% of the time"));
        assert!(lab.read(&format!("{backend}/feedback/often.html")).contains("<h2>Errors</h2>"));
    }
}

#[test]
fn a_fault_of_the_instructors_is_nobodys_mark() {
    let lab = lab();
    lab.write("mine.rhai", GOOD);
    lab.write("typo.rhai", TYPO);
    lab.write("fails.rhai", FAILS);
    lab.write("Fails.java", java("board.getSize() > 0"));
    for (opponent, cause) in [
        ("typo.rhai", "rubric.toml, line 12"),
        ("fails.rhai", "the opponent fails forfeited a game"),
        ("Fails.java", "the opponent Fails forfeited a game"),
    ] {
        lab.write("rubric.toml", RUBRIC.replace("example", opponent));
        lab.refuses("grade mine.rhai --rubric rubric.toml --gradescope r.json", cause);
        assert!(!lab.path("results/grade/grades.csv").exists() && !lab.path("r.json").exists());
    }
    lab.write("rubric.toml", RUBRIC.replace("depth = 4", "depth = 40\ntimeout = '1ms'"));
    lab.refuses("grade mine.rhai --rubric rubric.toml", "give it more time");
    let only_random = &RUBRIC[..RUBRIC.rfind("[[").unwrap()];
    lab.write("rubric.toml", only_random.replace("depth = 2", "endgames = 99"));
    lab.refuses("grade mine.rhai --rubric rubric.toml", "no fault of its own");
    lab.write("rubric.toml", RUBRIC);
    lab.refuses("grade exprot.zip --rubric rubric.toml", "exprot.zip");
    lab.refuses("grade exprot --rubric rubric.toml", "exprot");
    lab.refuses("grade mine.rhai,depth=9 --rubric rubric.toml", "takes no keys");
    lab.write("bot.py", "def move(board, seconds): pass");
    lab.refuses("grade bot.py --rubric rubric.toml", "line 5: bot is a bot, which ignores `depth`");
}

#[test]
fn gradescope_gets_one_students_mark_whatever_was_sent() {
    let lab = lab();
    let graded = |status, folder: &str| -> Value {
        lab.expect(status, &format!("grade {folder} --rubric rubric.toml --gradescope r.json"));
        serde_json::from_str(&lab.read("r.json")).unwrap()
    };
    lab.write("good/mine.rhai", GOOD);
    let found = graded(0, "good");
    let tests = found["tests"].as_array().unwrap().iter();
    let tests: Vec<_> =
        tests.map(|it| json!([it["score"], it["max_score"], it["status"]])).collect();
    assert_eq!(tests, [json!([40.0, 40.0, "passed"]), json!([0.0, 59.5, "failed"])]);
    assert_eq!(found["score"], 40.0);
    lab.write("typo/mine.rhai", TYPO);
    let found = graded(1, "typo");
    assert!(
        found["score"] == 0.0 && found["output"].as_str().unwrap().contains("1 +* 2"),
        "{found}"
    );
    lab.write("two/first.rhai", GOOD);
    lab.write("two/second.rhai", "fn evaluatePosition(b) { 0 }");
    fs::create_dir(lab.path("none")).unwrap();
    for folder in ["two", "none"] {
        assert_eq!(graded(1, folder)["score"], 0.0);
    }
}

#[test]
fn a_new_courses_instructions_work_in_its_game() {
    let lab = Lab::new();
    lab.expect(0, "init . --course --game hexapawn --size 5");
    let instructions = lab.read("instructions.md");
    let commands: Vec<_> =
        instructions.lines().filter_map(|it| it.strip_prefix("plylab ")).collect();
    let [check, grade] = commands[..] else { panic!("{instructions}") };
    lab.expect(0, check);
    assert_eq!(lab.json(&format!("{grade} --games 2 --max-games 2"))["out_of"], 100.0);
    assert!(instructions.contains("--trust") && !instructions.contains('{'), "{instructions}");
    lab.refuses("init . --course", "already exists");
}
