use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write as _};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use crate::lab::Lab;
use crate::mock_bot::Step::*;
use crate::mock_bot::{HANG, bot, say};
use crate::running::{Running, is_available, wait_until};

/// Black's only move is 9x18x25.
pub const JUMP: &str = "--fen B:W14,22,32:B9";

/// The chosen columns of each game that the referee recorded.
pub fn games(lab: &Lab, columns: &[&str]) -> Vec<String> {
    let mut reader = csv::Reader::from_path(lab.path("results/referee/games.csv")).unwrap();
    let rows = reader.deserialize::<HashMap<String, String>>().map(Result::unwrap);
    rows.map(|row| columns.iter().map(|&name| &*row[name]).collect::<Vec<_>>().join("|")).collect()
}

#[test]
fn a_bot_hears_the_whole_protocol_and_the_game_is_shown() {
    let lab = Lab::new();
    let ada = bot(&lab, "ada", &[say("chatter\nlog \x1b[2J\r\nmove 9 18 25 at once")]);
    let ran = lab.expect(1, &format!("referee {ada} random {JUMP} --max-plies 2 --time 2s"));
    let hello = "hello 1 draughts 8 competition 80 forced";
    let expected = format!(
        "{hello}\n{hello}\nhistory B:W14,22,32:B9\ngo B:W14,22,32:B9 2 2000\nresult draw piece-count\n\
         {hello}\nhistory B:W14,22,32:B9 9x18x25\ngo W:W32:B25 1 2000\nresult loss illegal-move\n"
    );
    assert_eq!(lab.read("ada.txt"), expected);
    for shown in
        ["ada (Black) plays 9x18x25", r"log: \u{1b}[2J", "no piece on 9", "random 1.5, ada 0.5"]
    {
        assert!(ran.out.contains(shown), "{shown}\n{}", ran.out);
    }
}

#[test]
fn retry_asks_again_until_the_tenth_illegal_move() {
    let lab = Lab::new();
    let stubborn = bot(&lab, "stubborn", &[say("move 9 18")]);
    lab.expect(1, &format!("referee {stubborn} random {JUMP} --retry"));
    let heard = lab.read("stubborn.txt");
    let first_game = heard.split("result").next().unwrap();
    let refusal = "illegal 9 18 is illegal: a jump must be finished, as in 9x18x25\nhistory";
    assert_eq!((first_game.matches("\ngo ").count(), first_game.matches(refusal).count()), (10, 9));
}

#[test]
fn each_kind_of_bad_bot_forfeits_with_its_cause() {
    let long_line = [vec![b'0'; 99_999], vec![b'\n']].concat();
    for (steps, clock, verdict) in [
        (vec![HANG], "200ms", "timeout|no move within 200ms"),
        (vec![WriteForever("log more\n".into())], "200ms", "timeout|no move within 200ms"),
        (vec![WriteErrorForever("y\n".into())], "200ms", "timeout|no move within 200ms"),
        (vec![say("9 18 25")], "1s", "timeout|no move within 1s; it last said: 9 18 25"),
        (vec![WriteForever(vec![b'x'; 999])], "none", "disconnect|it sent a line of more than 2"),
        (vec![WriteForever(long_line)], "none", "disconnect|it sent a flood"),
        (
            vec![WriteError("oops\n".into()), Exit(3)],
            "none",
            "disconnect|it exited with status 3; it last said: oops",
        ),
        (vec![Write(b"move \xff\n".into())], "none", "illegal-move|`\u{fffd}` is not a move"),
    ] {
        let lab = Lab::new();
        let bad = bot(&lab, "bad", &steps);
        lab.expect(1, &format!("referee {bad} random {JUMP} --max-plies 1 --timeout {clock}"));
        let games = games(&lab, &["reason", "detail"]);
        assert!(games[0].starts_with(verdict) && games[1] == "piece-count|", "{games:?}");
    }
}

#[test]
fn a_class_is_told_how_long_it_will_take_and_outlasts_a_bot_that_dies() {
    let lab = Lab::new();
    let frail = bot(&lab, "frail", &[Exit(0)]);
    let ran = lab.expect(1, &format!("referee example material {frail} --depth 2"));
    assert!(ran.err.starts_with("Playing 6 games, which may take about"), "{}", ran.err);
    assert!(!ran.out.contains("square numbers"));
    let forfeits = games(&lab, &["reason"]).iter().filter(|&reason| reason == "disconnect").count();
    assert_eq!(forfeits, 4);
}

#[test]
fn a_script_that_uses_its_clock_is_not_called_slow() {
    let ran =
        Lab::new().expect(0, &format!("referee example random {JUMP} --timeout 1h --max-plies 1"));
    assert_eq!(ran.err, "");
}

#[test]
fn every_bot_that_cannot_be_reached_is_named_before_play() {
    let lab = Lab::new();
    // The near end of a connection holds a port on which nothing listens.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let held = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let deaf = format!("tcp://{}", held.local_addr().unwrap());
    let ran = lab.expect(2, &format!("referee example {deaf} exec:./missing"));
    for named in [&format!("cannot reach `{deaf}`"), "`exec:./missing`: cannot run `./missing`"] {
        assert!(ran.err.contains(named), "{}", ran.err);
    }
    assert!(!lab.path("results").exists());
}

#[test]
fn a_program_is_found_from_the_folder_of_its_experiment_file() {
    let lab = Lab::new();
    let own = format!("class/ada{}", std::env::consts::EXE_SUFFIX);
    let entry = |program| format!("exec:{program} bot example,depth=1 --stdio");
    let file = |program| {
        format!(
            "games = 2\n[[player]]\nscript = '{}'\n[[player]]\nscript = 'random'",
            entry(program)
        )
    };
    lab.write("class/near.toml", file("./ada"));
    lab.write("class/bare.toml", file("ada"));
    install(&lab, &own);
    assert_eq!(lab.json("run class/near.toml")["games"], 2);
    lab.refuses("run class/bare.toml", "did you mean `./ada`");
}

/// Gives `plylab` another name. A copy that this process wrote might still be open when it is run.
fn install(lab: &Lab, name: &str) {
    #[cfg(unix)]
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_plylab"), lab.path(name)).unwrap();
    #[cfg(windows)]
    std::fs::copy(env!("CARGO_BIN_EXE_plylab"), lab.path(name)).unwrap();
}

#[test]
fn a_program_given_as_a_script_is_pointed_to_exec() {
    let lab = Lab::new();
    lab.write("bot.py", "import sys\nprint('name a')\n");
    lab.write("my bot.jar", b"PK\x03\x04\0\0");
    lab.write("run", "#!/bin/sh\necho name a\n");
    lab.refuses("match example bot.py", " bot.py\"");
    lab.refuses("match example bot.py", "\"exec:python");
    lab.refuses("match example 'my bot.jar'", "\"exec:java -jar 'my bot.jar'\"");
    lab.refuses("match example run", "\"exec:./run\"");
    lab.refuses("match example 'python3 bot.py'", "\"exec:python3 bot.py\"");
    lab.refuses("match example exec:bot.py", "\"exec:python");
}

#[test]
fn a_bot_s_child_outlives_neither_its_game_nor_the_referee() {
    for last in [say("resign"), HANG] {
        let (lab, resigns) = (Lab::new(), matches!(last, Write(_)));
        bot(&lab, "child", &[Hold, HANG]);
        let parent = bot(&lab, "parent", &[Start("child".into()), AwaitHold, last]);
        let arguments = format!("referee {parent} random {JUMP} --max-plies 1 --timeout none");
        let mut referee = Running::start(&mut lab.command(&arguments));
        wait_until("the child runs", || lab.path("holding").exists());
        let is_gone = || File::open(lab.path("held")).unwrap().try_lock().is_ok();
        if resigns {
            assert_eq!(referee.status(), Some(0));
        } else {
            assert!(!is_gone());
            drop(referee);
        }
        wait_until("the child is gone", is_gone);
    }
}

#[test]
fn a_listening_bot_that_is_late_once_loses_one_game() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    // It takes one connection at a time, and its first move outlasts the wait for a name.
    let bot = thread::spawn(move || {
        let mut delays = [Duration::from_secs(12), Duration::ZERO].into_iter();
        for mut stream in listener.incoming().take(3).map(Result::unwrap) {
            for line in BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok) {
                if line.starts_with("hello") {
                    let _ = stream.write_all(b"name slow\n");
                } else if line.starts_with("go") {
                    thread::sleep(delays.next().unwrap());
                    let _ = stream.write_all(b"move 32 27\n");
                }
            }
        }
    });
    let lab = Lab::new();
    lab.expect(1, &format!("referee tcp://{address} random {JUMP} --max-plies 2 --timeout 1s"));
    assert_eq!(games(&lab, &["reason"]), ["timeout", "piece-count"]);
    bot.join().unwrap();
}

#[test]
fn the_python_bot_of_the_manual_plays_legally_from_an_experiment_file() {
    let python = if cfg!(windows) { "python" } else { "python3" };
    if !is_available(
        &[python, "-c", "import sys; assert sys.version_info >= (3, 10)"],
        "the Python bot",
    ) {
        return;
    }
    let page = include_str!("../../docs/competition.md");
    let lab = Lab::new();
    lab.write("class/bot.py", page.split("```python").nth(1).unwrap().split("```").next().unwrap());
    let players =
        format!("[[player]]\nscript = 'exec:{python} bot.py'\n[[player]]\nscript = 'random'");
    lab.write("class/try.toml", format!("games = 10\n{players}"));
    let standings = &lab.json("run class/try.toml")["standings"];
    let randy = standings.as_array().unwrap().iter().find(|row| row["player"] == "Randy").unwrap();
    assert_eq!([&randy["games"], &randy["forfeits"]], [10, 0]);
}
