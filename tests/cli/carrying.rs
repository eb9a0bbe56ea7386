//! A late or mended entry plays only its own games, whatever the clocks.

use crate::lab::{Lab, Ran};
use crate::stored::{COUNTER, FRAGILE, column};

const SMALL: &str = "--game hexapawn --size 4 --games 4 --out r";

/// Each of its calls takes the interpreter a while.
const SLOW: &str = "fn evaluatePosition(board) { let n = 0; for i in 0..20000 { n += i % 3; } n }";

fn entry(pawn: u32) -> String {
    COUNTER.replace("= 1", &format!("= {pawn}"))
}

#[track_caller]
fn assert_says(ran: &Ran, sentences: &[&str]) {
    let about_carrying = ran.err.lines().filter(|line| line.contains("arried over"));
    assert_eq!(Vec::from_iter(about_carrying), sentences, "{ran:?}");
}

#[test]
fn a_timeout_that_never_fired_stops_nothing() {
    // Without a depth, the timeout also gives each search a time.
    for limits in ["--depth 2 --timeout 20s", "--timeout 20s"] {
        let lab = Lab::new();
        let command = format!("match class {limits} {SMALL}");
        for (name, pawn) in [("ann", 1), ("bo", 2), ("cy", 3)] {
            lab.write(&format!("class/{name}.rhai"), entry(pawn));
        }
        lab.expect(0, &command);
        assert!(lab.expect(0, &command).err.contains("already played"));
        lab.write("class/al.rhai", entry(4));
        lab.write("class/cy.rhai", entry(5));
        let sentences = [
            "Carried over 4 unchanged games from r.1.",
            "Not carried over: 8 games, since the files of cy have changed.",
        ];
        assert_says(&lab.expect(0, &command), &sentences);
        lab.expect(0, &command.replace("--out r", "--out fresh"));
        assert_eq!(lab.games("r"), lab.games("fresh"));
    }
}

#[test]
fn a_timeout_can_be_added_changed_and_taken_away() {
    let lab = Lab::new();
    let command = format!("match material random --depth 2 {SMALL}");
    lab.expect(0, &command);
    for (number, timeout) in (1..).zip(["30s", "20s", "40s", "none"]) {
        let ran = lab.expect(0, &format!("{command} --timeout {timeout}"));
        assert_says(&ran, &[&format!("Carried over 4 unchanged games from r.{number}.")]);
    }
}

#[test]
fn a_game_lost_on_time_is_kept_only_on_request_and_under_the_same_timeout() {
    let lab = Lab::new();
    lab.write("slow.rhai", SLOW);
    let play = |timeout: &str, flag: &str| {
        let players = format!("slow.rhai,name=slow,timeout={timeout} material random");
        lab.expect(1, &format!("match {players} --depth 2 --backend interpreter {SMALL} {flag}"))
    };
    play("1ms", "");
    let is_late = |reason: &&str| *reason == "timeout";
    let late = column(&lab.games("r"), "reason").into_iter().filter(is_late).count();
    assert!(late > 1, "{late}");
    let carried = |from: u32| format!("Carried over {} unchanged games from r.{from}.", 12 - late);
    let refused = |why: &str| format!("Not carried over: {late} games, since {why}.");
    let by_clock = refused("a clock may have affected the play; --keep carries such games over");
    assert_says(&play("1ms", ""), &[&carried(1), &by_clock]);
    let before = lab.read("r/games.csv");
    assert!(play("1ms", "--keep").err.contains("already played"));
    assert_eq!(lab.read("r/games.csv"), before);
    let changed = refused("a time limit has changed, and the result may depend on it");
    assert_says(&play("500us", "--keep"), &[&carried(2), &changed]);
    lab.refuses("match material random --keep --fresh", "cannot be used with");
}

#[test]
fn a_renamed_entry_keeps_its_games_but_no_error_under_its_old_name() {
    let lab = Lab::new();
    let rest = "material random --game hexapawn --size 6 --depth 3 --games 2 --out r";
    lab.write("old.rhai", FRAGILE);
    lab.write("new.rhai", FRAGILE);
    lab.expect(1, &format!("match old.rhai {rest}"));
    lab.expect(1, &format!("match new.rhai {rest}"));
    assert!(lab.read("r.1/games.csv").contains("old.rhai line"));
    assert!(!lab.read("r/games.csv").contains("old"));
    let moved = lab.expect(1, &format!("match ./new.rhai,name=moved {rest}"));
    assert_says(&moved, &["Carried over 6 unchanged games from r.2."]);
}

#[test]
fn a_folder_of_an_earlier_version_gives_no_games_and_is_kept_whole() {
    let lab = Lab::new();
    let command = format!("match material random --depth 2 {SMALL}");
    lab.expect(0, &command);
    let version = format!("\"{}\"", env!("CARGO_PKG_VERSION"));
    lab.write("r/run.json", lab.read("r/run.json").replace(&version, "\"0.1.0\""));
    let refused = "Not carried over: 4 games, since the version of plylab has changed.";
    assert_says(&lab.expect(0, &format!("{command} --keep")), &[refused]);
    lab.copy_data("format-1", "old");
    let games = lab.read("old/games.csv");
    let ran = lab.expect(0, &format!("{} --keep", command.replace("--out r", "--out old")));
    assert!(!ran.err.contains("Carried") && !ran.err.contains("warning"), "{ran:?}");
    assert_eq!(lab.read("old.1/games.csv"), games);
}

#[test]
fn a_referee_plays_again_only_the_games_that_it_shows() {
    let lab = Lab::new();
    let flags = "--game hexapawn --size 4 --depth 2 --out r";
    lab.expect(0, &format!("referee material random {flags}"));
    let again = lab.expect(0, &format!("referee material random {flags}"));
    assert_says(
        &again,
        &["No game is carried over, since these are on show and --keep is not given."],
    );
    let more = lab.expect(0, &format!("referee material random example {flags}"));
    assert_says(&more, &["Carried over 2 unchanged games from r.2."]);
}

#[test]
fn a_program_with_no_digest_always_plays_again() {
    let lab = Lab::new();
    let program = env!("CARGO_BIN_EXE_plylab").replace('\\', "/");
    let bot = format!("'exec:\"{program}\" bot example --stdio --depth 1'");
    let command = format!("match {bot} material random --depth 1 --timeout 20s {SMALL} --keep");
    lab.expect(0, &command);
    let sentences = [
        "Carried over 4 unchanged games from r.1.",
        "Not carried over: 8 games, since plylab cannot check example for changes.",
    ];
    assert_says(&lab.expect(0, &command), &sentences);
}
