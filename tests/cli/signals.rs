//! The referee under Unix's signals, process groups and limits.
#![cfg(unix)]

use std::process::Command;
use std::time::Duration;

use nix::sys::signal::Signal::{SIGCONT, SIGSTOP};

use crate::lab::Lab;
use crate::mock_bot::{Step, bot, say};
use crate::referee::{JUMP, games};
use crate::running::{Running, wait_until};

/// A bot that meets each `go` with a line of shell.
fn shell_bot(lab: &Lab, answer: &str) -> &'static str {
    let cases = format!("case $word in hello) echo name sh;; go) {answer};; esac");
    lab.write("bot.sh", format!("while read -r word rest; do {cases}; done"));
    "'exec:sh bot.sh'"
}

#[test]
fn a_bot_is_gone_once_it_closes_its_output_or_leaves_only_a_child() {
    for (answer, cause) in [
        ("exec >&-; sleep 100", "it closed its output"),
        ("sleep 100 & exit 3", "it exited with status 3"),
    ] {
        let lab = Lab::new();
        let bad = shell_bot(&lab, answer);
        lab.expect(1, &format!("referee {bad} random {JUMP} --max-plies 1 --timeout none"));
        assert_eq!(games(&lab, &["detail"]), [cause, ""]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_leaves_its_process_group_is_killed_too() {
    use nix::sys::signal::Signal::{SIGINT, SIGKILL};

    let start = "trap '' INT TERM; sleep 100 & a=$!; (setsid sleep 100 & echo $$ $a $! > ids); \
        mv ids family";
    let lives = |lab: &Lab| -> Vec<bool> {
        let exists = |id| std::fs::exists(format!("/proc/{id}")).unwrap();
        lab.read("family").split_whitespace().map(exists).collect()
    };
    let lab = Lab::new();
    let parent = shell_bot(&lab, &format!("{start}; echo resign; wait"));
    lab.expect(0, &format!("referee {parent} random"));
    assert_eq!(lives(&lab), [false; 3]);
    for (signal, status) in [(SIGINT, Some(130)), (SIGKILL, None)] {
        let lab = Lab::new();
        let parent = shell_bot(&lab, &format!("{start}; wait"));
        let arguments = format!("referee {parent} random --timeout none");
        let mut referee = Running::start(&mut lab.command(&arguments));
        wait_until("the bot has children", || lab.path("family").exists());
        assert_eq!(lives(&lab), [true; 3]);
        referee.signal(signal);
        assert_eq!(referee.status(), status);
        wait_until("they are gone", || lives(&lab) == [false; 3]);
    }
}

fn suspend(referee: &Running) {
    referee.signal(SIGSTOP);
    std::thread::sleep(Duration::from_secs(2));
    referee.signal(SIGCONT);
}

#[test]
fn a_suspended_referee_charges_no_bot() {
    let lab = Lab::new();
    let steps = [Step::Hold, Step::Sleep(Duration::from_millis(300)), say("move 9 18 25")];
    let prompt = bot(&lab, "prompt", &steps);
    let arguments = format!("referee {prompt} random {JUMP} --max-plies 1 --timeout 1500ms");
    let mut referee = Running::start(&mut lab.command(&arguments));
    wait_until("the bot is asked", || lab.path("holding").exists());
    suspend(&referee);
    assert_eq!(referee.status(), Some(0));
    assert_eq!(games(&lab, &["moves"]), ["9x18x25"; 2]);
}

#[test]
fn a_suspended_referee_charges_no_script() {
    let arguments = "referee random example --max-plies 2 --time 500ms --timeout 1500ms";
    let lab = Lab::new();
    let mut referee = Running::start(&mut lab.command(arguments));
    while !referee.line().contains("random (Black) plays") {}
    std::thread::sleep(Duration::from_millis(100));
    suspend(&referee);
    assert_eq!(referee.status(), Some(0));
    assert_eq!(games(&lab, &["reason"]), ["piece-count"; 2]);
}

#[test]
fn our_own_lack_of_files_stops_the_run_and_blames_no_bot() {
    let lab = Lab::new();
    let player = bot(&lab, "ada", &[say("resign")]);
    let mut statuses = Vec::new();
    for most in (8..=44).step_by(3) {
        let arguments = format!(
            "match {player} {player} random --games 4 --threads 2 --skip-broken --out {most}"
        );
        let plylab = lab.command(&arguments);
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("ulimit -n {most} && exec \"$0\" \"$@\"")]);
        shell.arg(plylab.get_program()).args(plylab.get_args()).current_dir(lab.path(""));
        let ran = shell.output().unwrap();
        let said = String::from_utf8_lossy(&ran.stderr);
        let stopped = ran.status.code() == Some(2) && said.contains("Too many open files");
        assert!((stopped || ran.status.success()) && !said.contains("left out"), "{most}: {said}");
        let played = std::fs::read_to_string(lab.path(&format!("{most}/games.csv")));
        assert!(!played.unwrap_or_default().contains("disconnect"), "{most}");
        statuses.push(stopped);
    }
    assert!(statuses.contains(&true) && statuses.contains(&false));
}
