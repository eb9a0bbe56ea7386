//! A bank of time for the whole game. Its arithmetic is tested in `plylab-play`, without real time.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use crate::lab::Lab;
use crate::mock_bot::Step::Sleep;
use crate::mock_bot::{HANG, bot, say};
use crate::play::typing;
use crate::referee::{JUMP, games};
use crate::running::wait_until;

/// The words after the FEN in each `go` that a mock bot heard.
fn asked(lab: &Lab, name: &str) -> Vec<Vec<u64>> {
    let heard = lab.read(&format!("{name}.txt"));
    let numbers = |line: &str| line.split(' ').skip(2).map(|word| word.parse().unwrap()).collect();
    heard.lines().filter(|line| line.starts_with("go ")).map(numbers).collect()
}

#[test]
fn a_bot_is_told_its_share_its_whole_bank_and_the_increment() {
    let lab = Lab::new();
    let ada = bot(&lab, "ada", &[say("resign")]);
    lab.expect(0, &format!("referee {ada} random --clock 1m+2s"));
    // Its start-up has cost it nothing.
    assert_eq!(asked(&lab, "ada"), [[100, 3483, 60_000, 2000], [99, 3483, 60_000, 2000]]);
    assert!(!lab.read("ada.txt").contains("limit"));
    let bob = bot(&lab, "bob", &[say("resign")]);
    lab.expect(0, &format!("referee {bob} random --clock 10m --timeout 7s"));
    assert_eq!(asked(&lab, "bob")[0], [100, 7000, 600_000, 0]);
    assert!(lab.read("bob.txt").contains("\nlimit 7000\nhistory"));
}

#[test]
fn a_bot_pays_for_its_time_and_loses_when_its_bank_is_empty() {
    let lab = Lab::new();
    let slow = bot(&lab, "slow", &[Sleep(Duration::from_millis(50)), say("move 9 18")]);
    lab.expect(1, &format!("referee {slow} random {JUMP} --clock 1m+1s --retry"));
    let banks: Vec<_> = asked(&lab, "slow").iter().take(10).map(|words| words[2]).collect();
    assert!(banks.is_sorted_by(|before, after| *before >= after + 50), "{banks:?}");
    let stuck = bot(&lab, "stuck", &[HANG]);
    lab.expect(1, &format!("referee {stuck} random {JUMP} --max-plies 1 --clock 200ms+1h"));
    assert_eq!(
        games(&lab, &["reason", "detail"])[0],
        "timeout|the clock ran out: no move in the 0:00.20 that was left of 200ms+1h"
    );
}

#[test]
fn the_record_keeps_each_moves_time_and_a_forced_move_takes_none() {
    let lab = Lab::new();
    let flags = format!("{JUMP} --max-plies 2 --clock 1h --time 20ms");
    let shown = lab.expect(0, &format!("referee example mcts {flags}")).out;
    assert!(shown.contains("plays 9x18x25  [0.00 s, 60:00.0 left]"), "{shown}");
    let game = &games(&lab, &["move_ms", "bottom_ms"])[0];
    let (times, total) = game.split_once('|').unwrap();
    assert_eq!(times, format!("0.000 {total}"));
    assert!(total.parse::<f64>().unwrap() >= 20.0);
    assert!(lab.read("results/referee/report.html").contains(r#""bank_ms":3600000"#));
}

#[test]
fn a_script_that_is_told_how_deep_to_search_can_lose_on_its_clock() {
    let lab = Lab::new();
    lab.expect(1, "referee example,depth=60 random --clock 30ms");
    let games = games(&lab, &["reason", "detail"]);
    assert!(games.iter().all(|game| game.starts_with("timeout|the clock ran out")), "{games:?}");
}

#[test]
fn a_served_script_keeps_within_the_bank_and_the_limit_whatever_share_is_suggested() {
    let lab = Lab::new();
    let start = "B:W21-32:B1-12";
    // A bot that took the hour that is suggested would never answer.
    let lines = format!("go {start} - 3600000 100 0\nlimit 30\ngo {start} - 3600000 9000000 0\n");
    for player in ["example", "mcts"] {
        let answers = typing(&lab, &format!("bot {player} --stdio"), &[&lines]);
        assert_eq!(answers.lines().filter(|line| line.starts_with("move ")).count(), 2);
    }
    lab.refuses("bot example --stdio --clock 1m", "told its clock by the referee");
}

#[test]
fn a_person_sees_both_clocks_and_can_run_out() {
    let lab = Lab::new();
    let shown = typing(&lab, "play example,depth=1 --clock 1h+1s", &["resign"]);
    assert!(shown.contains("\n[Black ") && shown.contains(", White 60:00.0] Black> "), "{shown}");
    let mut waiting = lab.command("play random --clock 50ms --json");
    waiting.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = waiting.spawn().unwrap();
    let _open = child.stdin.take();
    let game = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(game.contains(r#""reason":"timeout","detail":"the clock ran out"#), "{game}");
}

#[test]
fn a_persons_game_is_stored_before_they_are_asked_anything_more() {
    let lab = Lab::new();
    let mut command = lab.command(&format!("referee human random {JUMP} --max-plies 2"));
    let screen = File::create(lab.path("screen.txt")).unwrap();
    let mut child = command.stdin(Stdio::piped()).stdout(screen).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"9x25\n").unwrap();
    wait_until("the next prompt", || {
        let screen = lab.read("screen.txt");
        screen.contains("Game over") && screen.ends_with("> ")
    });
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(games(&lab, &["game", "reason"]), ["1|piece-count"]);
}

#[test]
fn a_referee_plays_more_games_from_different_openings() {
    let lab = Lab::new();
    assert_eq!(lab.json("referee example material --depth 1 --games 6")["games"], 6);
    assert_eq!(games(&lab, &["opening"]), ["1", "1", "2", "2", "3", "3"]);
    lab.json("referee example material --depth 1 --games 2");
    assert_eq!(games(&lab, &["opening_plies"]), ["0", "0"]);
    lab.refuses("referee example material --games 3", "even");
}

#[test]
fn a_clock_can_be_swept_and_a_wrong_one_is_explained() {
    let lab = Lab::new();
    let players = "games = 2\n[[player]]\nscript = 'example'\n[[player]]\nscript = 'random'\n";
    let sweep = "[search]\ndepth = 1\n[sweep]\nclock = ['120s', '1m + 1s']";
    lab.write("sweep.toml", format!("{players}{sweep}"));
    lab.json("run sweep.toml");
    let games = lab.read("results/sweep/games.csv");
    assert!(games.contains(",clock=2m,") && games.contains(",clock=1m+1s,"), "{games}");
    let advice = "such as 2m or 1m+1s";
    for table in ["[search]\nclock = 120", "[sweep]\nclock = [120]", "clock = 120"] {
        lab.write("bad.toml", format!("{players}{table}"));
        lab.refuses("run bad.toml", advice);
    }
    for wrong in ["random --clock 120", "example,clock=120", "mcts,clock=1m+1"] {
        lab.refuses(&format!("match example {wrong}"), advice);
    }
}
