//! `java:PATH`: the competition's bots, from their source or their jar.

use std::process::Command;

use serde_json::json;

use crate::exports::zip;
use crate::lab::Lab;
use crate::referee::{JUMP, games};
use crate::running::is_available;

const PLAYER: &str = include_str!("../data/java/referee/Player.java");

/// A bot as the course has them written, whose `getMove` has this body.
pub fn bot(package: &str, class: &str, body: &str) -> String {
    format!(
        "package {package};
import referee.*;
public class {class} extends java.rmi.server.UnicastRemoteObject implements Player {{
    private final String name;
    public {class}(String name) throws java.rmi.RemoteException {{ this.name = name; }}
    public String getName() {{ return \"I am \" + name; }}
    public int[] getMove(int[] board, boolean isWhite, int movesRemaining) {{
        {body}
    }}
}}"
    )
}

fn lab_with_jdk(what: &str) -> Option<Lab> {
    is_available(&["javac", "-version"], what).then(Lab::new)
}

#[test]
fn a_project_plays_from_its_sources_whatever_else_lies_in_it() {
    let Some(lab) = lab_with_jdk("a java: project") else { return };
    let body = "System.out.println(\"move 1 5\"); return Moves.JUMP;";
    lab.write("ann/src/ann/Bot-1.java", bot("ann", "Bot", body));
    lab.write(
        "ann/src/ann/Moves.java",
        b"// Zo\xeb\r\npackage ann; class Moves { static int[] JUMP = {9, 18, 25}; }",
    );
    lab.write("ann/src/ann/HumanPlayer.java", bot("ann", "HumanPlayer", "return null;"));
    lab.write("ann/referee/HumanPlayer.java", bot("referee", "HumanPlayer", "return null;"));
    lab.write("ann/test/BotTest.java", "import org.junit.Test; class BotTest { ann.Bot bot; }");
    lab.write("ann/report.pdf", "");
    let ran = lab.expect(1, &format!("referee java:ann random {JUMP} --max-plies 2"));
    assert!(
        ran.out.contains("I am ann (Black) plays 9x18x25") && ran.out.contains("log: move 1 5")
    );
    assert_eq!(games(&lab, &["reason"]), ["piece-count", "illegal-move"]);
    assert_eq!(lab.read("results/referee/forfeits/2.txt"), "move 1 5\n");
    assert!(lab.path("results/referee/scripts/I_am_ann/src/ann/Moves.java").is_file());
    assert!(!lab.path("results/referee/scripts/I_am_ann/report.pdf").exists());
}

#[test]
fn a_zip_and_a_jar_play_and_the_courses_classes_are_passed_over() {
    let Some(lab) = lab_with_jdk("a java: zip and jar") else { return };
    let sample = bot("referee", "Sample", "return new int[] {9, 18, 25};");
    lab.write("referee/Player.java", PLAYER);
    lab.write("referee/Sample.java", &sample);
    let mut javac = Command::new("javac");
    javac.args(["-J-XX:TieredStopAtLevel=1", "referee/Player.java", "referee/Sample.java"]);
    assert!(javac.current_dir(lab.path("")).status().unwrap().success());
    let class = std::fs::read(lab.path("referee/Sample.class")).unwrap();
    lab.write("course.jar", zip(&[("referee/Sample.class", &class)]));
    assert_eq!(lab.json(&format!("search java:course.jar {JUMP}"))["move"], "9x18x25");
    lab.refuses("search course.jar", "give java:course.jar");

    let own = "package bo; class Mine extends referee.Sample { Mine() throws Exception { super(\"\"); } }";
    lab.write(
        "bo.zip",
        zip(&[("bo/Mine.java", own.as_bytes()), ("referee/Sample.java", sample.as_bytes())]),
    );
    lab.refuses("search java:bo.zip", "bo.Mine, referee.Sample; choose one with the key `class`");
    lab.refuses(
        "search java:bo.zip,class=Other",
        "no player `Other`, only bo.Mine, referee.Sample",
    );
    lab.refuses("search java:referee --classpath course.jar", "only the course's own classes");
    lab.refuses("search java:bo.zip --classpath lost.jar", "bad classpath");
    lab.refuses("search java:bo.zip --size 10", "play only 8×8");
    let found = lab.json(&format!("search java:bo.zip --classpath . {JUMP}"));
    assert_eq!(json!([found["move"], found["nodes"]]), json!(["9x18x25", null]));
}

#[test]
fn an_error_is_shown_at_its_line() {
    let Some(lab) = lab_with_jdk("a java: bot's errors") else { return };
    lab.write("typo/Bot.java", bot("cy", "Bot", "return bord;"));
    let checked = &lab.expect(1, "check java:typo --json").json_lines()[0];
    let problem = checked["problems"][0].as_str().unwrap();
    assert!(
        problem.starts_with("Bot.java line 8: javac: cannot find symbol (symbol: variable bord"),
        "{problem}"
    );
    lab.write("typo/Bot.java", bot("cy", "Bot", "return new int[] {board[33]};"));
    let said = lab.expect(1, "search java:typo").err;
    for part in ["ArrayIndexOutOfBoundsException", "Bot.java:8:9", "at cy.Bot.getMove(Bot.java:8)"]
    {
        assert!(said.contains(part) && !said.contains("Runner"), "{said}");
    }
}
