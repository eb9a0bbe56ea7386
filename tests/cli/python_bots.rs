//! `bot.py`. The ignored tests need a Python with plylab's module, in `PLYLAB_PYTHON` or on the `PATH`.

use std::fs;

use serde_json::{Value, json};

use crate::lab::Lab;
use crate::manual::follow;
use crate::referee::{JUMP, games};
use crate::running::is_available;

const FIRST: &str = "def move(board, seconds):\n    return board.legal_moves[0]\n";

#[test]
fn a_python_without_the_module_is_named_with_the_command_that_installs_it() {
    let lab = Lab::new();
    lab.write("bot.py", FIRST);
    let refusal = |python: &str| {
        let mut command = lab.command("match bot.py random example --skip-broken");
        command.env("PLYLAB_PYTHON", python).env("PYTHONPATH", lab.path("older"));
        let ran = command.output().unwrap();
        assert_eq!(ran.status.code(), Some(2));
        String::from_utf8(ran.stderr).unwrap()
    };
    assert!(refusal("no-such-python").contains("PLYLAB_PYTHON is `no-such-python`"));
    if is_available(&["python3", "--version"], "a Python without the module") {
        lab.write("older/plylab/__init__.py", "");
        let said = refusal("python3");
        assert!(
            said.contains("No module named 'plylab._native'")
                && said.contains("-m pip install plylab-"),
            "{said}"
        );
    }
}

#[test]
fn init_gives_the_command_that_checks_the_bot_in_its_own_game() {
    let said = Lab::new().expect(0, "init . --python --game connect4").out;
    let ending = if cfg!(windows) { "bot.py\" --game connect4" } else { "bot.py --game connect4" };
    assert!(said.contains("plylab check ") && said.contains(ending), "{said}");
}

#[test]
#[ignore = "needs the Python module"]
fn the_manuals_page_can_be_followed() {
    assert_eq!(follow(&Lab::new(), "docs/python-bots.md"), 7);
}

#[test]
#[ignore = "needs the Python module"]
fn the_starter_passes_check_and_beats_chance_in_every_game() {
    let lab = Lab::new();
    lab.expect(0, "init . --python");
    lab.refuses("init . --python", "already exists");
    // It is held to a depth here, so that a busy machine changes nothing.
    lab.write("bot.py", lab.read("bot.py").replace("MAX_DEPTH = 6", "MAX_DEPTH = 3"));
    let small = ["draughts", "international", "hexapawn", "breakthrough", "othello", "connect4"]
        .map(|game| format!("{game} --size 6"));
    for game in small {
        assert_eq!(lab.json(&format!("check bot.py --game {game}"))["failed"], 0, "{game}");
        let played = lab.json(&format!("match bot.py random --game {game} --games 6"));
        assert_eq!(played["standings"][0]["player"], "bot", "{game}");
    }
}

#[test]
#[ignore = "needs the Python module"]
fn the_starter_keeps_its_time_at_any_depth() {
    let lab = Lab::new();
    lab.expect(0, "init . --python");
    lab.write("bot.py", lab.read("bot.py").replace("MAX_DEPTH = 6", "MAX_DEPTH = 99"));
    let taken = lab.json("search bot.py --timeout 1s")["ms"].as_f64().unwrap();
    assert!((500.0..1000.0).contains(&taken), "{taken}");
    // On a short time it must still search. A busy machine may spoil any one try.
    assert!((0..5).any(|_| lab.json("search bot.py --time 10ms")["nodes"] != 0));
}

#[test]
#[ignore = "needs the Python module"]
fn pushes_are_nodes_and_nothing_that_it_prints_is_protocol() {
    let lab = Lab::new();
    lab.write("my bots/numbers.txt", "3");
    lab.write("my bots/helper.py", "PUSHES = int(open('numbers.txt').read())");
    lab.write(
        "my bots/random.py",
        "import os, sys, helper\n\
         def move(board, seconds):\n \
           print('move 1 5', seconds, board.ply(), board.plies_left, repr(sys.stdin.read()))\n \
           os.write(1, b'resign\\n')\n \
           for line in range(1000): print(line, file=sys.stderr)\n \
           for _ in range(helper.PUSHES): board.copy().push(board.legal_moves[0])\n \
           print('no end', end='')\n \
           return '24-20'",
    );
    let found =
        lab.json("search 'my bots/random.py' --moves 9-13 --time 250ms --ending competition");
    assert_eq!(json!([found["move"], found["nodes"]]), json!(["24-20", 3]));
    let log = [0, 100, 199].map(|line| &found["log"][line]);
    assert_eq!(log, ["move 1 5 0.25 1 99 ''", "[803 lines left out]", "no end"]);
}

#[test]
#[ignore = "needs the Python module"]
fn a_crash_keeps_its_traceback_and_the_last_moves_log() {
    let lab = Lab::new();
    lab.write(
        "search.py",
        "def best(board):\n    return board.legal_moves[0 // (board.ply() < 8)]\n",
    );
    lab.write("bot.py", "from search import best\ndef move(board, seconds):\n    print('at', board.ply())\n    return best(board)\n");
    lab.expect(1, "referee bot.py example,depth=1");
    let cause = "disconnect|search.py line 2: ZeroDivisionError";
    assert!(games(&lab, &["reason", "detail"])[0].starts_with(cause));
    let log = lab.read("results/referee/forfeits/1.txt");
    let start = "[asked for ply 5]\nat 4\n[asked for ply 7]\nat 6\n[asked for ply 9]\nat 8\n\
        Traceback (most recent call last):\n  File \"bot.py\", line 4, in move\n    return best(board)\n";
    assert!(log.starts_with(start) && log.contains("File \"search.py\", line 2, in best"), "{log}");
    assert!(lab.read("results/referee/report.html").contains("line 4, in move"));
}

#[test]
#[ignore = "needs the Python module"]
fn each_slip_is_named() {
    let lab = Lab::new();
    for (text, status, cause) in [
        ("def move(board, seconds)\n    pass", 2, "bot.py:1:1"),
        ("\nimport numpie\ndef move(board, seconds): pass", 2, "No module named 'numpie'"),
        ("def play(board, seconds): pass", 2, "bot.py has no function `move"),
        ("import sys\nfor line in sys.stdin: pass", 2, "give \"exec:python"),
        ("def move(board): pass", 1, "were given; write `def move(board, seconds):`"),
        ("def move(board, seconds): pass", 1, "move returned None"),
        ("def move(board, seconds): return '9-18'", 1, "a jump must be finished"),
        ("def move(board, seconds): exit(0)", 1, "SystemExit: 0; a bot must return a move"),
        ("def move(board, seconds): return move(board, 0)", 1, "stops at depth 0"),
        ("def move(board, seconds): return input()", 1, "a bot has no keyboard"),
        ("def move(board, seconds): return board.legal_moves()[0]", 1, "with no brackets"),
        ("def move(board, seconds): return 0, board.legal_moves[0]", 1, "return only the move"),
        ("def move(b, s): b.push(b.legal_moves[0]); return b.legal_moves[0]", 1, "no `pop`"),
        ("def move(board, seconds): pass\nmove = 1", 2, "has a variable `move`"),
    ] {
        lab.write("bot.py", text);
        let said = lab.expect(status, &format!("search bot.py {JUMP}")).err;
        assert!(said.contains(cause) && !said.contains("runner.py"), "{said}");
    }
}

#[test]
#[ignore = "needs the Python module"]
fn check_names_the_situation_that_a_bot_gets_wrong() {
    let lab = Lab::new();
    let first_jump =
        "def move(board, seconds):\n    return 'x'.join(str(board.legal_moves[0]).split('x')[:2])";
    lab.write("bot.py", first_jump);
    let found = &lab.expect(1, "check bot.py --json").json_lines()[0];
    let has = |key: &str, name: &str| found[key].as_array().unwrap().contains(&json!(name));
    assert!(has("fails", "a multiple jump") && has("passes", "one legal move"), "{found}");
}

#[test]
#[ignore = "needs the Python module"]
fn a_run_plays_the_files_that_it_stored_and_a_rerun_sees_a_change() {
    let lab = Lab::new();
    let breaks_its_helper = format!("import os, helper\nos.truncate('helper.py', 3)\n{FIRST}");
    lab.write("bot.py", breaks_its_helper);
    let digest = |helper: &str| {
        lab.write("helper.py", helper);
        let ran = lab.expect(0, "match bot.py random --game hexapawn --games 2 --keep");
        assert_eq!(lab.read("results/match/scripts/bot/helper.py"), helper);
        let run: Value =
            serde_json::from_slice(&fs::read(lab.path("results/match/run.json")).unwrap()).unwrap();
        (run["variants"][0]["players"][0]["bot"]["sha256"].as_str().unwrap().to_owned(), ran.err)
    };
    let [(first, _), (same, _), (edited, said)] =
        ["DEPTH = 1", "DEPTH = 1", "DEPTH = 2"].map(digest);
    assert!(
        first == same && first != edited && said.contains("the program of bot has changed"),
        "{said}"
    );
}

#[test]
#[ignore = "needs the Python module"]
fn an_entry_of_a_class_has_its_own_modules_and_not_a_rivals() {
    let lab = Lab::new();
    lab.write("class/ann.py", format!("import shared\n{FIRST}"));
    lab.write("class/bo.py", "from ann import move");
    lab.write("class/shared.py", "");
    lab.write("class/cy/src/main.py", format!("open('book%d.txt' % 1)\n{FIRST}"));
    lab.write("class/cy/src/book1.txt", "");
    let ran = lab.run("match class --game hexapawn --games 2 --skip-broken --trust");
    let standings = lab.read("results/match/standings.csv");
    assert!(standings.contains("ann") && standings.contains("cy"), "{}", ran.err);
    assert!(lab.read("results/match/run.json").contains("No module named 'ann'"));
}
