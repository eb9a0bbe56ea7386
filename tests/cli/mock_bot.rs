//! A bot that misbehaves to order. It is this test program, started again, so it needs no shell.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{self, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use serde::{Deserialize, Serialize};

use crate::lab::Lab;

/// What makes the test program run [`play`] alone.
const ARGUMENTS: [&str; 4] = ["--ignored", "--quiet", "--exact", "mock_bot::play"];

#[derive(Debug, Serialize, Deserialize)]
pub enum Step {
    Write(Vec<u8>),
    WriteForever(Vec<u8>),
    WriteError(Vec<u8>),
    WriteErrorForever(Vec<u8>),
    Sleep(Duration),
    /// Holds a lock on the file `held` for as long as it lives, and makes the file `holding`.
    Hold,
    /// Starts the mock bot of this name, and greets it with a `go`.
    Start(String),
    /// Waits until some process has taken the step `Hold`.
    AwaitHold,
    Exit(i32),
}

pub const HANG: Step = Step::Sleep(Duration::from_secs(100));

pub fn say(line: &str) -> Step {
    Step::Write(format!("{line}\n").into())
}

/// The command, after the program's own name, of a bot that gives its name, notes what it hears in
/// `NAME.txt`, and meets each `go` with `steps`.
pub fn arguments(lab: &Lab, name: &str, steps: &[Step]) -> String {
    lab.write(&format!("{name}.json"), serde_json::to_vec(steps).unwrap());
    format!("{} {name}.json", ARGUMENTS.join(" "))
}

/// That bot, as a player on a command line.
pub fn bot(lab: &Lab, name: &str, steps: &[Step]) -> String {
    let program = env::current_exe().unwrap();
    let player = format!("exec:'{}' {}", program.display(), arguments(lab, name, steps));
    shlex::try_quote(&player).unwrap().into()
}

#[test]
#[ignore = "it is the bot that other tests start"]
fn play() {
    let file = env::args().next_back().unwrap();
    let Some(name) = file.strip_suffix(".json") else { return };
    let steps: Vec<Step> = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let mut heard = File::options().create(true).append(true).open(format!("{name}.txt")).unwrap();
    for line in io::stdin().lines().map(Result::unwrap) {
        heard.write_all(format!("{line}\n").as_bytes()).unwrap();
        match line.split(' ').next() {
            Some("hello") => take(&say(&format!("name {name}"))),
            Some("go") => steps.iter().for_each(take),
            _ => {}
        }
    }
    process::exit(0);
}

fn take(step: &Step) {
    match step {
        Step::Write(bytes) => io::stdout().write_all(bytes).unwrap(),
        Step::WriteForever(bytes) => while io::stdout().write_all(bytes).is_ok() {},
        Step::WriteError(bytes) => io::stderr().write_all(bytes).unwrap(),
        Step::WriteErrorForever(bytes) => while io::stderr().write_all(bytes).is_ok() {},
        Step::Sleep(time) => thread::sleep(*time),
        Step::Hold => {
            let held = Box::leak(Box::new(File::create("held").unwrap()));
            held.lock_shared().unwrap();
            File::create("holding").unwrap();
        }
        Step::Start(name) => {
            let mut command = Command::new(env::current_exe().unwrap());
            command.args(ARGUMENTS).arg(format!("{name}.json")).stdin(Stdio::piped());
            let child = Box::leak(Box::new(command.spawn().unwrap()));
            child.stdin.take().unwrap().write_all(b"go\n").unwrap();
        }
        Step::AwaitHold => {
            crate::running::wait_until("it holds", || fs::exists("holding").unwrap())
        }
        Step::Exit(status) => process::exit(*status),
    }
}
