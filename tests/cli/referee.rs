use std::collections::HashMap;
use std::net::{TcpListener, TcpStream};
use std::path::Path;

use crate::lab::Lab;
use crate::running::{Running, is_available, wait_until};

/// Black's only move is 9x18x25.
pub const JUMP: &str = "--fen B:W14,22,32:B9";

/// The chosen columns of each game that the referee recorded.
pub fn games(lab: &Lab, columns: &[&str]) -> Vec<String> {
    let mut reader = csv::Reader::from_path(lab.path("results/referee/games.csv")).unwrap();
    let rows = reader.deserialize::<HashMap<String, String>>().map(Result::unwrap);
    rows.map(|row| columns.iter().map(|&name| &*row[name]).collect::<Vec<_>>().join("|")).collect()
}

/// Writes a bot that gives its name, notes what it hears, and meets each `go` with `answer`.
fn bot(lab: &Lab, name: &str, answer: &str) -> String {
    let script = format!(
        "while read -r word rest; do
             echo \"$word $rest\" >> {name}.txt
             case $word in hello) echo name {name};; go) {answer};; esac
         done"
    );
    lab.write(&format!("{name}.sh"), script);
    format!("'exec:sh {name}.sh'")
}

#[test]
fn a_bot_hears_the_whole_protocol_and_the_game_is_shown() {
    let lab = Lab::new();
    let answers = r"echo chatter; printf 'log \033[2J\r\n'; echo move 9 18 25 at once";
    let ada = bot(&lab, "ada", answers);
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
    let stubborn = bot(&lab, "stubborn", "echo move 9 18");
    lab.expect(1, &format!("referee {stubborn} random {JUMP} --retry"));
    let heard = lab.read("stubborn.txt");
    let first_game = heard.split("result").next().unwrap();
    let refusal = "illegal 9 18 is illegal: a jump must be finished, as in 9x18x25\nhistory";
    assert_eq!((first_game.matches("\ngo ").count(), first_game.matches(refusal).count()), (10, 9));
}

#[test]
fn each_kind_of_bad_bot_forfeits_with_its_cause() {
    for (answer, clock, verdict) in [
        ("sleep 100", "200ms", "timeout|no move within 200ms"),
        ("yes log more", "200ms", "timeout|no move within 200ms"),
        ("yes >&2", "200ms", "timeout|no move within 200ms"),
        ("echo 9 18 25", "1s", "timeout|no move within 1s; it last said: 9 18 25"),
        ("tr '\\0' x < /dev/zero", "none", "disconnect|it sent a line of more than 2 MiB"),
        ("yes $(printf %099999d 0)", "none", "disconnect|it sent a flood"),
        (
            "sleep 100 & echo oops >&2; exit 3",
            "none",
            "disconnect|it exited with status 3; it last said: oops",
        ),
        ("exec >&-; sleep 100", "none", "disconnect|it closed its output"),
        (r"printf 'move \377\n'", "none", "illegal-move|`\u{fffd}` is not a move"),
    ] {
        let lab = Lab::new();
        let bad = bot(&lab, "bad", answer);
        lab.expect(1, &format!("referee {bad} random {JUMP} --max-plies 1 --timeout {clock}"));
        let games = games(&lab, &["reason", "detail"]);
        assert!(games[0].starts_with(verdict) && games[1] == "piece-count|", "{answer}: {games:?}");
    }
}

#[test]
fn a_class_is_told_how_long_it_will_take_and_outlasts_a_bot_that_dies() {
    let lab = Lab::new();
    let frail = bot(&lab, "frail", "exit");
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

/// A bot that hangs with two children, one of which has left its process group.
const PARENT: &str = "trap '' INT TERM; sleep 100 & a=$!; (setsid sleep 100 & echo $$ $a $! > ids); \
    mv ids family; wait";

fn family_lives(lab: &Lab) -> Vec<bool> {
    lab.read("family").split_whitespace().map(|id| Path::new("/proc").join(id).exists()).collect()
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_that_a_bot_starts_outlives_its_game() {
    let lab = Lab::new();
    let parent = bot(&lab, "parent", &PARENT.replace("wait", "echo resign; wait"));
    lab.expect(0, &format!("referee {parent} random"));
    assert_eq!(family_lives(&lab), [false; 3]);
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_that_a_bot_starts_outlives_the_referee() {
    for (signal, status) in [("INT", Some(130)), ("KILL", None)] {
        let lab = Lab::new();
        let arguments = format!("referee {} random --timeout none", bot(&lab, "parent", PARENT));
        let mut referee = Running::start(&mut lab.command(&arguments));
        wait_until("the bot has children", || lab.path("family").exists());
        assert_eq!(family_lives(&lab), [true; 3]);
        referee.signal(signal);
        assert_eq!(referee.status(), status);
        wait_until("they are gone", || family_lives(&lab) == [false; 3]);
    }
}

#[test]
fn a_suspended_referee_charges_nobody() {
    let lab = Lab::new();
    let prompt = bot(&lab, "prompt", "touch asked; sleep 0.3; echo move 9 18 25");
    let arguments = format!("referee {prompt} random {JUMP} --max-plies 1 --timeout 1500ms");
    let mut referee = Running::start(&mut lab.command(&arguments));
    wait_until("the bot is asked", || lab.path("asked").exists());
    referee.signal("STOP");
    std::thread::sleep(std::time::Duration::from_secs(2));
    referee.signal("CONT");
    assert_eq!(referee.status(), Some(0));
    assert_eq!(games(&lab, &["moves"]), ["9x18x25"; 2]);
}

#[test]
fn the_python_bot_of_the_manual_plays_legally_from_an_experiment_file() {
    if !is_available(
        &["python3", "-c", "import sys; assert sys.version_info >= (3, 10)"],
        "the Python bot",
    ) {
        return;
    }
    let page = include_str!("../../docs/competition.md");
    let lab = Lab::new();
    lab.write("class/bot.py", page.split("```python").nth(1).unwrap().split("```").next().unwrap());
    let players = "[[player]]\nscript = 'exec:python3 bot.py'\n[[player]]\nscript = 'random'";
    lab.write("class/try.toml", format!("games = 10\n{players}"));
    let standings = &lab.json("run class/try.toml")["standings"];
    let randy = standings.as_array().unwrap().iter().find(|row| row["player"] == "Randy").unwrap();
    assert_eq!([&randy["games"], &randy["forfeits"]], [10, 0]);
}
