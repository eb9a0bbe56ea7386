use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use crate::lab::Lab;
use crate::referee::games;
use crate::running::{Running, wait_until};

const HELLO: &str = "hello 1 draughts 8 standard 80 forced";
const OPENING: &str = "B:W21-32:B1-12";

/// Starts a bot on standard streams, and returns its answer to `hello` too.
fn greeted(lab: &Lab, player: &str, hello: &str) -> (Running, String) {
    let mut bot = Running::start(&mut lab.command(&format!("bot {player} --stdio")));
    bot.send(&format!("unknown line\n{hello} extra words"));
    let answer = bot.line();
    (bot, answer)
}

/// The lines that answer a `go`, down to the last.
fn answer(bot: &mut Running, go: &str) -> Vec<String> {
    bot.send(&format!("go {go}"));
    let mut lines = vec![bot.line()];
    while ["log", "info"].iter().any(|word| lines[lines.len() - 1].starts_with(word)) {
        lines.push(bot.line());
    }
    lines
}

#[test]
fn hello_chooses_the_game_and_the_result_ends_it() {
    let lab = Lab::new();
    lab.write(
        "pawns.rhai",
        "const GAME = \"hexapawn\"; fn evaluatePosition(b) { print(b.getSize()); 0 }",
    );
    let (mut bot, name) = greeted(&lab, "pawns.rhai", "hello 1 hexapawn 3 standard 80 forced");
    assert_eq!(name, "name pawns");
    let lines = answer(&mut bot, "W:W2,6:B7 - 60000");
    assert_eq!([&lines[0], &lines[3]], ["log 3", "move 6 9"]);
    assert!(lines[2].starts_with("info nodes "), "{lines:?}");
    bot.send("result win far-row");
    assert_eq!(bot.status(), Some(0));
    let (mut bot, refusal) = greeted(&lab, "pawns.rhai", HELLO);
    assert!(refusal.starts_with("log") && refusal.contains("hexapawn"), "{refusal}");
    assert_eq!(bot.status(), Some(1));
}

#[test]
fn a_bad_order_or_a_failing_script_is_explained_and_resigned() {
    let lab = Lab::new();
    lab.write("broken.rhai", "fn evaluatePosition(board) { 1 / 0 }");
    let (mut bot, _) = greeted(&lab, "broken.rhai", HELLO);
    let opening = format!("{OPENING} - 60000");
    for (go, cause) in [("B:W99:B1 - 5", "99"), ("B:W21:B1", "MILLISECONDS"), (&opening, "zero")] {
        let lines = answer(&mut bot, go);
        assert!(lines[0].contains(cause) && lines[1] == "resign", "{lines:?}");
    }
}

#[test]
fn a_search_that_cannot_stop_is_answered_for() {
    let lab = Lab::new();
    lab.write(
        "slow.rhai",
        "fn evaluatePosition(board) { let n = 0; while n < 1000000 { n += 1; } 0 }",
    );
    let (mut bot, _) = greeted(&lab, "slow.rhai --backend interpreter", HELLO);
    let lines = answer(&mut bot, &format!("{OPENING} - 5"));
    assert!(lines[0].contains("time is up") && lines[2] == "move 9 13", "{lines:?}");
}

#[test]
fn a_served_script_plays_as_it_does_at_home() {
    let lab = Lab::new();
    let keys = "--depth 3 --shuffle false --ending standard --timeout none";
    let moves = |players: String| {
        lab.expect(0, &format!("referee {players} {keys}"));
        games(&lab, &["moves", "result", "reason"])
    };
    let mut listening =
        Running::start(&mut lab.command(&format!("bot material --listen 0 --json {keys}")));
    let address = listening.address();
    assert!(address.starts_with("tcp://127.0.0.1:"));
    let exec = format!("\"exec:'{}' bot example --stdio {keys}\"", env!("CARGO_BIN_EXE_plylab"));
    assert_eq!(moves(format!("{exec} {address}")), moves("example material".into()));
}

#[test]
fn a_listener_serves_many_referees_at_once_up_to_its_limit() {
    let lab = Lab::new();
    let mut bot = Running::start(&mut lab.command("bot random --listen 0 --json"));
    let address = bot.address().replace("tcp://", "");
    let greet = || {
        let (mut stream, mut line) = (TcpStream::connect(&address).unwrap(), String::new());
        stream.write_all(format!("{HELLO}\n").as_bytes()).unwrap();
        BufReader::new(&stream).read_line(&mut line).unwrap();
        (stream, line)
    };
    let mut referees: Vec<_> = (0..64).map(|_| greet()).collect();
    assert!(referees.iter().all(|(_, line)| line == "name random\n"));
    assert_eq!(greet().1, "log this bot is already playing 64 games\n");
    referees.pop();
    wait_until("a place is free", || greet().1 == "name random\n");
}

#[test]
fn what_cannot_be_served_is_refused_at_once() {
    let lab = Lab::new();
    lab.refuses("bot example", "--stdio");
    lab.refuses("bot exampel --listen 0", "did you mean `example`");
    lab.refuses("bot human --stdio", "use --listen");
    lab.refuses("bot exec:true --stdio", "is a bot already");
}
