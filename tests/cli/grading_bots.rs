//! Grading a class that has bots in it.

use crate::exports::{Export, zip};
use crate::grading::{GOOD, row};
use crate::java_bots::bot;
use crate::lab::Lab;
use crate::running::is_available;

/// Whoever moves first wins at once, so a bot that can play 9x18 scores a half.
const RUBRIC: &str = "fen = 'B:W14:B9'\nopenings = 'start'\ngames = 2\nmax_games = 2\n\
    [search]\ndepth = 1\ntime = '2s'\n[[opponent]]\nscript = 'random'\npass = 0.25\nmarks = 10\n";
const GRADE: &str = "grade export.zip --rubric rubric.toml --trust";
const FIRST: &[u8] = b"def move(board, seconds):\n    return board.legal_moves[0]\n";

fn java_project() -> Vec<u8> {
    zip(&[("src/bo/Bot.java", bot("bo", "Bot", "return new int[] {9, 18};").as_bytes())])
}

#[test]
fn a_missing_python_or_jdk_stops_the_grading_and_is_no_zero() {
    let lab = Lab::new();
    lab.write("rubric.toml", RUBRIC);
    for (file, cause) in [(("bot.py", FIRST), "Python"), (("bot.zip", &*java_project()), "JDK")] {
        (Export::moodle().student("Ada Quill", "11", &[("mine.rhai", GOOD)]))
            .student("Bo Tern", "12", &[file])
            .save_zip(&lab, "export.zip");
        let mut command = lab.command(GRADE);
        command
            .env("PATH", lab.path("nothing"))
            .env_remove("JAVA_HOME")
            .env_remove("PLYLAB_PYTHON");
        let ran = command.output().unwrap();
        let said = String::from_utf8_lossy(&ran.stderr);
        assert!(ran.status.code() == Some(2) && said.contains(cause), "{said}");
        assert!(!lab.path("results/grade/grades.csv").exists());
    }
}

#[test]
#[ignore = "needs the Python module"]
fn scripts_java_bots_and_python_bots_are_graded_together_and_not_played_twice() {
    if !is_available(&["javac", "-version"], "grading bots") {
        return;
    }
    let lab = Lab::new();
    lab.write("rubric.toml", RUBRIC);
    let class = || {
        (Export::moodle().student("Ada Quill", "11", &[("bot.py", FIRST)]))
            .student("Bo Tern", "12", &[("bot.zip", &java_project())])
            .student(
                "Cy Wren",
                "13",
                &[("bot.py", b"def move(board, seconds):\n    return 1 / 0\n")],
            )
            .student("Di Lark", "14", &[("bot.py", b"def move(board, seconds):\n    return (\n")])
    };
    class().save_zip(&lab, "export.zip");
    lab.expect(1, GRADE);
    let graded = |student| row(&lab, "results/grade", student);
    for student in ["Ada Quill", "Bo Tern"] {
        assert_eq!([&graded(student)["mark"], &graded(student)["random_score"]], ["10", "0.5"]);
    }
    for (student, error) in [("Cy Wren", "ZeroDivisionError"), ("Di Lark", "SyntaxError")] {
        let row = graded(student);
        assert!(row["mark"] == "0" && row["note"].contains(error), "{row:#?}");
    }
    assert!(lab.expect(1, GRADE).err.contains("Every game is already played"));
    class().student("Ed Rook", "15", &[("mine.rhai", GOOD)]).save_zip(&lab, "export.zip");
    let said = lab.expect(1, GRADE).err;
    assert!(said.contains("Carried over 6 ") && graded("Ed Rook")["mark"] == "10", "{said}");
}

#[test]
#[ignore = "needs the Python module"]
fn a_course_for_python_bots_grades_its_own_starter() {
    let lab = Lab::new();
    lab.expect(0, "init . --course --python --game hexapawn --size 4");
    let found = lab.json("grade bot.py --rubric rubric.toml --trust --games 2 --max-games 2");
    assert_eq!(found["grades"][0]["champion_games"], 2);
}
