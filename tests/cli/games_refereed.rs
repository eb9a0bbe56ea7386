//! Bots, people and Java in the games with passes, placed pieces and oblong boards.

use std::net::TcpListener;

use crate::lab::Lab;
use crate::mock_bot::{bot, say};
use crate::play::typing;
use crate::referee::games;
use crate::running::{Running, is_available};

/// Black must pass, and White's `c1` then ends the game.
const MUST_PASS: &str = "--game othello --size 4 --fen B:W1:B2";

#[test]
fn the_referee_and_a_served_script_play_each_game_to_its_end() {
    let lab = Lab::new();
    lab.write("moves.rhai", "fn evaluatePosition(board) { board.targets(getColor()).len() }");
    let mut served = Running::start(&mut lab.command("bot moves.rhai,depth=1 --listen 0 --json"));
    let address = served.address();
    for (number, (game, reasons)) in [
        ("international --size 6 --max-plies 12", &["piece-count", "no-pieces", "blocked"][..]),
        ("breakthrough --size 4x6", &["far-row", "no-pieces"]),
        ("othello --size 4", &["disc-count"]),
        ("connect4 --size 5x4", &["four-in-a-row", "board-full"]),
    ]
    .into_iter()
    .enumerate()
    {
        lab.expect(0, &format!("referee {address} random --timeout 1m --game {game}"));
        let ends = games(&lab, &["reason"]);
        assert!(ends.len() == 2 && ends.iter().all(|end| reasons.contains(&&**end)), "{ends:?}");
        std::fs::rename(lab.path("results"), lab.path(&format!("results{number}"))).unwrap();
    }
}

#[test]
fn a_pass_is_asked_for_sent_and_recorded() {
    let lab = Lab::new();
    let ada = bot(&lab, "ada", &[say("move pass 0")]);
    let ran = lab.expect(1, &format!("referee {ada} random {MUST_PASS}"));
    let heard = lab.read("ada.txt");
    for lines in [
        "hello 1 othello 4 standard 80 forced\nhistory B:W1:B2\ngo B:W1:B2 - 5000\nresult loss disc-count",
        "history B:W1:B2 pass\ngo W:W1:B2 - 5000\nresult loss illegal-move",
    ] {
        assert!(heard.contains(lines), "{heard}");
    }
    assert!(ran.out.contains("passes only when it has no other move"), "{}", ran.out);
    assert!(games(&lab, &["moves"]).contains(&"pass c1".to_owned()));
}

#[test]
fn a_served_script_passes_and_names_columns() {
    let lab = Lab::new();
    lab.write("zero.rhai", "fn evaluatePosition(board) { 0 }");
    for (hello, fen, answer) in
        [("othello 4", "B:W1:B2", "move pass"), ("connect4 5x4", "W:W16,17,18:B11,12,13", "move 4")]
    {
        let mut served = Running::start(&mut lab.command("bot zero.rhai --depth 2 --stdio"));
        served.send(&format!("hello 1 {hello} - - -\ngo {fen} - 60000"));
        let mut lines = std::iter::repeat_with(|| served.line())
            .filter(|it| !it.starts_with("log") && !it.starts_with("info"));
        assert_eq!([lines.next().unwrap(), lines.next().unwrap()], ["name zero", answer]);
    }
}

#[test]
fn rmi_is_refused_by_name() {
    let (lab, registry) = (Lab::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let place = registry.local_addr().unwrap();
    for (game, name) in
        [("connect4", "7×6 connect4"), ("international --size 8", "8×8 international")]
    {
        let cause = format!("RMI bots play only 8×8 draughts, not {name}");
        lab.refuses(&format!("referee rmi://{place}/first random --game {game}"), &cause);
        lab.refuses(&format!("bot random --rmi {place}/first --game {game}"), &cause);
    }
}

#[test]
fn a_person_moves_first_in_each_game_as_the_help_says() {
    let lab = Lab::new();
    for (game, colour) in [
        ("international", "White"),
        ("breakthrough", "White"),
        ("othello", "Black"),
        ("connect4", "White"),
    ] {
        let command = format!("play random --game {game}");
        let help = typing(&lab, &command, &[]);
        let example =
            help.split("such as ").nth(1).and_then(|rest| rest.split('.').next()).unwrap();
        let out = typing(&lab, &command, &[example]);
        let played = format!("Ply 1: human ({colour}) plays {}", example.replace(' ', "-"));
        assert!(out.contains(&played), "{out}");
        assert_eq!(out.contains("\nmove  1  2  3  4  5  6  7\n"), game == "connect4");
    }
    let out = typing(&lab, &format!("play random {MUST_PASS}"), &["c1", "hint", "pass"]);
    for said in ["so type pass", "Legal moves: pass", "Hint: pass", "White wins (disc-count)"] {
        assert!(out.contains(said), "{said}\n{out}");
    }
}

/// It is in no package, has the text `set`, and throws if the pieces are a multiple of three.
const JAVA: &str = "public class EvaluatePosition {
    static private boolean _color;
    static public void changeColor(boolean color) { _color = color; }
    static public boolean getColor() { return _color; }
    static public int evaluatePosition(AIBoard board) {
        boolean[][] targets = board.targets(getColor());
        int score = board.mobility(getColor()) - board.mobility(!getColor()), offset = 0;
        for (int row = 0; row < board.getRows(); row++) {
            for (int col = 0; col < Judge.getColumns(); col++) {
                Piece piece = board._board[row][col];
                if (!piece.empty) score += piece.white == getColor() ? 100 : -100;
                if (!piece.empty) offset++;
                if (targets[row][col]) score++;
            }
        }
        return score + 0 / (offset % 3);
    }
}";

#[test]
fn java_plays_each_game_with_the_example_standing_in() {
    let lab = Lab::new();
    lab.write("Mine.java", JAVA);
    for game in
        ["international --size 6", "breakthrough --size 3x5", "othello --size 4", "connect4"]
    {
        let out = game.split(' ').next().unwrap();
        lab.expect(
            0,
            &format!("match Mine.java random --game {game} --depth 2 --games 2 --out {out}"),
        );
        let mut rows = csv::Reader::from_path(lab.path(&format!("{out}/games.csv"))).unwrap();
        let rows = rows.deserialize::<std::collections::HashMap<String, String>>();
        let cells = rows.flat_map(Result::unwrap).filter(|(name, _)| name.contains("fallbacks"));
        assert!(cells.map(|(_, count)| count.parse::<u64>().unwrap()).sum::<u64>() > 0, "{game}");
    }
}

#[test]
fn javac_checks_a_file_in_any_package_where_there_is_no_java_environment() {
    if !is_available(&["javac", "-version"], "`check` with javac in other games") {
        return;
    }
    let (lab, sound) = (Lab::new(), JAVA.replace(" + 0 / (offset % 3)", ""));
    lab.write("a.java", &sound);
    lab.write("b.java", format!("/* mine */ package four.discs;\n{sound}"));
    lab.write("c.java", format!("package checkers;\n{sound}"));
    lab.write(
        "d.java",
        sound.replace("static private", "void f() { int x = true; } static private"),
    );
    let ran = lab.expect(1, "check a.java b.java c.java d.java --game connect4 --size 5x4 --json");
    let verdicts: Vec<_> = ran.json_lines().iter().map(|it| it["javac"].clone()).collect();
    assert_eq!(verdicts, ["passed", "passed", "passed", "failed"], "{}", ran.out);
    assert!(!ran.out.contains("environment"), "{}", ran.out);
}
