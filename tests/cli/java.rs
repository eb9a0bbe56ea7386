//! Both directions of the bridge, against real JVMs.

use std::net::TcpListener;
use std::process::Command;

use crate::lab::Lab;
use crate::referee::{JUMP, games};
use crate::running::{Running, is_available, wait_until};

/// A lab with the course's classes and a student's, unless there is no JDK.
fn course(what: &str) -> Option<Lab> {
    is_available(&["javac", "-version"], what).then(|| {
        let lab = Lab::new();
        let mut javac = Command::new("javac");
        javac.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/java"));
        javac.args(["-J-XX:TieredStopAtLevel=1", "-d"]).arg(lab.path(""));
        javac.args(["referee/Player.java", "referee/Driver.java", "student/Bots.java"]);
        assert!(javac.status().unwrap().success());
        lab
    })
}

fn java(lab: &Lab, arguments: &[&str]) -> Running {
    Running::start(
        Command::new("java").args(["-cp", "."]).args(arguments).current_dir(lab.path("")),
    )
}

/// The student's bots, and the address of their registry.
fn students(lab: &Lab) -> (Running, String) {
    let mut bots = java(lab, &["student.Bots"]);
    let registry = format!("127.0.0.1:{}", bots.line());
    (bots, registry)
}

/// An address whose port this test has just had, and let go.
fn free_address() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

#[test]
fn java_bots_play_here() {
    let Some(lab) = course("Java bots under plylab's referee") else { return };
    let (mut bots, registry) = students(&lab);
    let referee = |players: &str, rest: &str| {
        let players = players.replace('@', &format!("rmi://{registry}/"));
        lab.run(&format!("referee {players} --fen B:W14,22,K32:BK4,9 {rest}"))
    };
    assert_eq!(referee("@first random", "--max-plies 2").status, Some(0));
    assert_eq!(games(&lab, &["bottom", "moves"])[1], "Zoë first|9x18x25 32-27");
    let board = |pieces: &[(usize, i32)]| {
        let mut board = [0; 33];
        pieces.iter().for_each(|&(square, piece)| board[square] = piece);
        format!("{board:?}")
    };
    assert_eq!(bots.line(), board(&[(4, -2), (9, -1), (14, 1), (22, 1), (32, 2)]) + " false 2");
    assert_eq!(bots.line(), board(&[(4, -2), (25, -1), (32, 2)]) + " true 1");

    for (players, status, causes) in [
        (
            "@thrower @sleeper,timeout=300ms",
            1,
            &["ArrayIndexOutOf", "Bots.getMove", "within 300ms"][..],
        ),
        ("@blank random", 1, &["`null` is not a move"]),
        ("@nobody random", 2, &["no bot is registered as `nobody`", "thrower"]),
    ] {
        let ran = referee(players, "--max-plies 1");
        let said = ran.out + &ran.err;
        assert!(
            ran.status == Some(status) && causes.iter().all(|cause| said.contains(cause)),
            "{said}"
        );
    }
}

#[test]
fn a_script_answers_a_java_referee_through_its_own_registry_or_a_running_one() {
    let Some(lab) = course("a script under a Java referee") else { return };
    let (_bots, running) = students(&lab);
    for registry in [free_address(), running] {
        let arguments = format!("bot example,depth=1,name=Ada --rmi {registry}/second --json");
        let mut bot = Running::start(&mut lab.command(&arguments));
        let mut driver = java(&lab, &["referee.Driver", &bot.address()]);
        let answers = [(); 6].map(|()| driver.line());
        assert_eq!(answers[..5], ["Ada", "[9, 18, 25]", "[9, 18]", "[9, 18, 25]", "[4, 11]"]);
        assert!(answers[5].starts_with("there is no move"), "{}", answers[5]);
        #[cfg(unix)]
        {
            bot.signal(nix::sys::signal::Signal::SIGINT);
            assert_eq!(bot.status(), Some(130));
        }
    }
}

#[test]
fn one_late_call_loses_one_game() {
    let Some(lab) = course("a late Java bot") else { return };
    let (_bots, registry) = students(&lab);
    lab.expect(
        1,
        &format!("referee rmi://{registry}/late random {JUMP} --max-plies 2 --timeout 1s"),
    );
    assert_eq!(games(&lab, &["reason"]), ["timeout", "piece-count"]);
}

#[test]
fn a_bot_outlasts_the_one_whose_registry_it_used_and_neither_leaves_a_folder() {
    let Some(lab) = course("two scripts in one registry") else { return };
    let (registry, temporary) = (free_address(), lab.path("temporary"));
    std::fs::create_dir(&temporary).unwrap();
    let serve = |name: &str| {
        let mut command =
            lab.command(&format!("bot random,name={name} --rmi {registry}/{name} --json"));
        let mut bot = Running::start(command.env("TMPDIR", &temporary).env("TMP", &temporary));
        bot.address();
        bot
    };
    let (first, second) = (serve("first"), serve("second"));
    drop(first);
    let first = serve("first");
    for name in ["first", "second"] {
        let address = format!("rmi://{registry}/{name}");
        wait_until("it answers", || java(&lab, &["referee.Driver", &address]).line() == name);
    }
    let folders = || std::fs::read_dir(&temporary).unwrap().count();
    wait_until("only the living have folders", || folders() == 2);
    #[cfg(unix)]
    second.signal(nix::sys::signal::Signal::SIGTERM);
    drop((first, second));
    wait_until("the folders are gone", || folders() == 0);
}

#[test]
fn a_missing_jdk_and_a_wrong_board_are_named() {
    let (lab, address) = (Lab::new(), free_address());
    for arguments in
        [format!("bot example --rmi {address}/a"), format!("referee example rmi://{address}/a")]
    {
        let ran = lab.command(&arguments).env("PATH", "").env_remove("JAVA_HOME").output().unwrap();
        assert_eq!(ran.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&ran.stderr).contains("install a JDK"));
        lab.refuses(&format!("{arguments} --size 10"), "only 8×8 draughts");
    }
}
