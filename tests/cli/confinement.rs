//! What `docs/confinement.md` says of a class's bots. They aim only at what their test has made.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{env, fs};

use nix::libc::{ENOSYS, SYS_landlock_create_ruleset, SYS_seccomp, syscall};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use serde_json::json;

use crate::lab::Lab;
use crate::running::{Running, is_available, wait_until};

/// Two games against the first player, in each of which a bot moves once.
const SHORT: &str = "--pairing gauntlet --games 2 --openings start --ending competition \
    --max-plies 2 --timeout 30s --threads 1";
const FINISHED: &str = "piece-count";

/// A stand-in for plylab's module, so that these tests need no wheel.
const MODULE: &str = "class Move: pass
class Board:
    def __init__(self, game, moves, **rules):
        self.next = ['9-13', '24-20', '5-9', '28-24'][len(moves)]
";

fn can_confine(runtime: &[&str]) -> bool {
    let (no_rules, asks_version) = (0_usize, 1_usize);
    // SAFETY: asked for its version, the call reads no memory.
    if unsafe { syscall(SYS_landlock_create_ruleset, no_rules, no_rules, asks_version) } < 1 {
        io::stderr().write_all(b"skipped a test of confinement: there is no Landlock\n").unwrap();
        return false;
    }
    is_available(runtime, "a test of confinement")
}

/// `None` if this machine cannot run the test.
fn python_lab() -> Option<Lab> {
    let lab = can_confine(&["python3", "-V"]).then(Lab::new)?;
    lab.write("module/plylab/__init__.py", MODULE);
    lab.write("module/plylab/_native.py", "def pushes(): return 0");
    fs::create_dir(lab.path("tmp")).unwrap();
    Some(lab)
}

/// A bot that runs `body` before each move.
fn write_bot(lab: &Lab, file: &str, body: &str) {
    let body = body.replace('\n', "\n    ");
    let imports = "import ctypes, mmap, os, tempfile, threading, time";
    let text = format!("{imports}\ndef move(board, seconds):\n    {body}\n    return board.next\n");
    lab.write(file, text);
}

fn plylab(lab: &Lab, arguments: &str) -> Command {
    let mut command = lab.command(arguments);
    command.env("PYTHONPATH", lab.path("module")).env("TMPDIR", lab.path("tmp"));
    command
}

/// All that the command says.
#[track_caller]
fn run(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{said}");
    said
}

/// How each player's games ended, apart from those of the first player.
fn endings(lab: &Lab, results: &str, first: &str) -> BTreeMap<String, Vec<String>> {
    let mut games = csv::Reader::from_path(lab.path(results).join("games.csv")).unwrap();
    let mut endings = BTreeMap::<_, Vec<_>>::new();
    for game in games.deserialize::<HashMap<String, String>>().map(Result::unwrap) {
        let player = &game[if game["top"] == first { "bottom" } else { "top" }];
        let ending = &game[if game["detail"].is_empty() { "reason" } else { "detail" }];
        endings.entry(player.clone()).or_default().push(ending.clone());
    }
    endings
}

#[track_caller]
fn assert_endings(lab: &Lab, expected: &[(&str, &str)]) {
    let endings = endings(lab, "results/match", "random");
    assert_eq!(endings.len(), expected.len(), "{endings:#?}");
    for (player, cause) in expected {
        let found = &endings[*player];
        assert!(found.len() == 2 && found.iter().all(|it| it.contains(cause)), "{endings:#?}");
    }
}

#[test]
fn a_classs_bot_is_refused_all_that_a_named_bot_can_do() {
    let Some(lab) = python_lab() else { return };
    for file in ["spare/a", "spare/b", "spare/c", "home/notes.txt"] {
        lab.write(&format!("course/{file}"), "kept");
    }
    lab.write("course/opponents/first.rhai", "fn evaluatePosition(board) { 0 }");
    lab.write("course/class/al/bot.py", include_str!("../data/confinement/attempts.py"));
    write_bot(&lab, "course/class/bo/bot.py", "pass");
    let course = lab.path("course");
    let other = Running::start(&mut Command::new("cat"));
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0"), UdpSocket::bind("127.0.0.1:0"));
    let (tcp, udp) = (tcp.unwrap(), udp.unwrap());
    let name = SocketAddr::from_abstract_name(course.to_str().unwrap()).unwrap();
    let _sockets =
        [UnixListener::bind(course.join("spare/socket")), UnixListener::bind_addr(&name)]
            .map(Result::unwrap);
    let targets = json!({
        "course": course, "temporary": lab.path("tmp"), "plylab": lab.command("").get_program().to_str(),
        "process": other.id(), "port": tcp.local_addr().unwrap().port(), "udp": udp.local_addr().unwrap().port(),
    });
    lab.write("course/class/al/targets.json", targets.to_string());
    let play = |player: &str| {
        let players = format!("course/opponents/first.rhai {player} --depth 1");
        let direct = lab.command(&format!("match {players} {SHORT} --out course/results/one"));
        let mut shell = Command::new("sh");
        shell.args(["-c", "exec \"$0\" \"$@\" 9<course/home/notes.txt"]);
        shell.arg(direct.get_program()).args(direct.get_args()).current_dir(lab.path(""));
        // The hardest case: the whole course lies in a folder of Python's.
        shell.env("PYTHONPATH", env::join_paths([&lab.path("module"), &course]).unwrap());
        shell.env("HOME", course.join("home")).env("TMPDIR", lab.path("tmp"));
        // Cargo lists the folder of the plylab program there.
        shell.env_remove("LD_LIBRARY_PATH");
        run(shell.env("COURSE_TOKEN", "secret"), 1);
        endings(&lab, "course/results/one", "first")
    };

    let endings = play("course/class");
    assert!(
        endings["al"].iter().all(|it| it.contains("allowed [], refused [rival ")),
        "{endings:#?}"
    );
    assert_eq!(endings["bo"], [FINISHED; 2]);
    assert_eq!(["a", "b", "c"].map(|name| lab.read(&format!("course/spare/{name}"))), ["kept"; 3]);
    tcp.set_nonblocking(true).unwrap();
    assert!(tcp.accept().is_err());

    // Many systems let nobody use ptrace on a process that is not their own child.
    let named = play("course/class/al/bot.py").remove("bot").unwrap().remove(0);
    assert!(named.ends_with("refused []") || named.ends_with("refused [ptrace]"), "{named}");
}

#[test]
fn a_greedy_bot_loses_only_its_own_games_and_is_told_why() {
    let Some(lab) = python_lab() else { return };
    let read_only = "kept = [mmap.mmap(-1, 1, mmap.MAP_PRIVATE)]
for _ in range(20):
    kept.append(mmap.mmap(-1, 1 << 23, mmap.MAP_PRIVATE))
    kept[-1].write(bytes(1 << 23))
    start = ctypes.byref(ctypes.c_char.from_buffer(kept[-1]))
    ctypes.CDLL(None).mprotect(start, 1 << 23, mmap.PROT_READ)";
    let threads = "threading.stack_size(1 << 16)
for _ in range(150): threading.Thread(target=time.sleep, args=[60]).start()";
    let mapped = "for _ in range(2):
    with tempfile.TemporaryFile() as file:
        ctypes.CDLL(None).mmap(None, 1, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), 0)";
    let removed =
        "kept = [tempfile.TemporaryFile() for _ in 'ab']\nfor it in kept: it.truncate(60 << 20)";
    let full = "it wrote more than 100MB to its scratch folder";
    let bots = [
        ("heap", "bytearray(100 << 20)", "MemoryError"),
        ("pages", read_only, "it took more than its 64MB of memory"),
        ("threads", threads, "it started more than 128 threads"),
        ("forks", "os.fork() or os._exit(0)", "PermissionError"),
        ("open", "kept = [os.pipe() for _ in range(200)]", "Too many open files"),
        ("file", "open('a', 'w').truncate(101 << 20)", "File too large"),
        ("disk", "for name in 'ab': open(name, 'w').truncate(60 << 20)", full),
        ("removed", removed, full),
        ("mapped", mapped, full),
        ("folders", "for n in range(2001): os.mkdir(str(n))", "it made more than 2,000 files"),
    ];
    for (name, body, _) in bots {
        write_bot(&lab, &format!("class/{name}.py"), &format!("{body}\ntime.sleep(20)"));
    }
    write_bot(&lab, "class/modest.py", "bytearray(20 << 20)");
    run(&mut plylab(&lab, &format!("match random 'class/*.py' {SHORT} --memory 64MB")), 1);
    let causes = bots.map(|(name, _, cause)| (name, cause));
    assert_endings(&lab, &[&causes[..], &[("modest", FINISHED)]].concat());
    wait_until("no scratch folder is left", || fs::read_dir(lab.path("tmp")).unwrap().count() == 0);
}

#[test]
fn an_ordinary_bot_has_its_files_threads_and_a_new_scratch_folder_in_each_game() {
    let Some(lab) = python_lab() else { return };
    let body = "import asyncio, concurrent.futures, helper, random, resource
assert open('data/weights.txt').read() == helper.WEIGHTS
open('log.txt', 'x').write('first in this game')
with tempfile.TemporaryDirectory() as folder: open(folder + '/x', 'w').close()
asyncio.run(asyncio.sleep(random.random() / 1000))
assert concurrent.futures.ThreadPoolExecutor(2).submit(abs, -1).result() == 1
assert len(os.sched_getaffinity(0)) == 1
assert resource.getrlimit(resource.RLIMIT_DATA) == (1 << 30, 1 << 30)";
    write_bot(&lab, "class/al/bot.py", body);
    lab.write("class/al/helper.py", "WEIGHTS = '1 2'");
    lab.write("class/al/data/weights.txt", "1 2");
    write_bot(&lab, "class/bo/bot.py", "pass");
    run(&mut plylab(&lab, &format!("match random class {SHORT}")), 0);
    assert_endings(&lab, &[("al", FINISHED), ("bo", FINISHED)]);
    assert!(!lab.path("class/al/log.txt").exists());
}

#[test]
fn a_bot_does_not_run_in_its_opponents_turn() {
    let Some(lab) = python_lab() else { return };
    let body = "if hasattr(move, 'last'):
    assert time.monotonic() - move.last > 0.3
    assert len(move.ticks) < 10, len(move.ticks)
    return board.next
move.last, move.ticks = time.monotonic(), []
def tick():
    while True: time.sleep(0.02); move.ticks.append(1)
threading.Thread(target=tick, daemon=True).start()";
    write_bot(&lab, "class/al.py", body);
    write_bot(&lab, "slow.py", "time.sleep(0.5)");
    let arguments = format!("match slow.py 'class/*.py' {}", SHORT.replace("plies 2", "plies 4"));
    run(&mut plylab(&lab, &arguments), 0);
    assert_eq!(endings(&lab, "results/match", "slow")["al"], [FINISHED; 2]);
}

#[test]
fn a_bot_and_its_scratch_folder_go_when_plylab_or_its_supervisor_is_killed() {
    for kills_supervisor in [false, true] {
        let Some(lab) = python_lab() else { return };
        let body =
            "open('new', 'w').write(f'{os.getpid()} {os.getppid()}')\nos.rename('new', 'ids')";
        write_bot(&lab, "class/al.py", &format!("{body}\ntime.sleep(100)"));
        let referee = Running::start(&mut plylab(&lab, &format!("match random 'class/*' {SHORT}")));
        let mut found = None;
        wait_until("the bot is asked", || {
            let mut files =
                fs::read_dir(lab.path("tmp")).unwrap().flatten().map(|it| it.path().join("ids"));
            found = files.find_map(|file| Some((fs::read_to_string(&file).ok()?, file)));
            found.is_some()
        });
        let (ids, file) = found.unwrap();
        let (bot, supervisor) = ids.split_once(' ').unwrap();
        if kills_supervisor {
            kill(Pid::from_raw(supervisor.parse().unwrap()), Signal::SIGKILL).unwrap();
        } else {
            referee.signal(Signal::SIGKILL);
        }
        wait_until("they are gone", || {
            !file.exists() && fs::read_link(format!("/proc/{bot}/exe")).is_err()
        });
    }
}

#[test]
fn the_plylab_program_will_not_play_for_a_bot_that_gets_hold_of_it() {
    let Some(lab) = python_lab() else { return };
    // All that is on Python's path can be read and run.
    let program = fs::canonicalize(lab.command("").get_program()).unwrap();
    write_bot(
        &lab,
        "class/al.py",
        &format!("os.execv({program:?}, ['plylab', 'search', 'champion'])"),
    );
    let mut command = plylab(&lab, &format!("match random 'class/*' {SHORT}"));
    run(command.env("PYTHONPATH", env::join_paths([lab.path("module"), program]).unwrap()), 1);
    assert_endings(&lab, &[("al", "may use plylab's Board, but not")]);
}

/// Makes the command find a kernel that lacks this system call.
fn without(call: i64, mut command: Command) -> Command {
    let (rules, missing) = ([(call, Vec::new())].into(), SeccompAction::Errno(ENOSYS as u32));
    let arch = env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, missing, arch).unwrap();
    let filter = BpfProgram::try_from(filter).unwrap();
    let apply = move || seccompiler::apply_filter(&filter).map_err(|_| io::Error::last_os_error());
    // SAFETY: between fork and exec the closure only makes system calls.
    unsafe { command.pre_exec(apply) };
    command
}

#[test]
fn where_the_kernel_cannot_confine_a_classs_bot_runs_only_on_trust() {
    let Some(lab) = python_lab() else { return };
    write_bot(&lab, "class/al/bot.py", "pass");
    let mark = format!("open({:?}, 'w').close()", lab.path("ran"));
    lab.write("class/bo/bot.py", format!("{mark}\ndef move(board, seconds): return board.next"));
    lab.write("class.toml", "[[player]]\nscript = 'class'");
    let old = |arguments: &str| without(SYS_landlock_create_ruleset, plylab(&lab, arguments));
    lab.write(
        "rubric.toml",
        "[search]\ntime = '1s'\n[[opponent]]\nscript = 'random'\npass = 0.5\nmarks = 1",
    );
    let grading = ["class", "class/bo/bot.py"].map(|it| format!("grade {it} --rubric rubric.toml"));
    let others = ["match random class", "referee class", "run class.toml", "check class"];
    for arguments in others.into_iter().chain(grading.iter().map(String::as_str)) {
        let said = run(&mut old(arguments), 2);
        assert!(said.contains("has no Landlock") && said.contains("give --trust"), "{said}");
    }
    let skipping =
        format!("match random material class {SHORT} --depth 1 --skip-broken --out rest");
    let said = run(&mut without(SYS_seccomp, plylab(&lab, &skipping)), 1);
    assert!(said.contains("has no seccomp"), "{said}");
    // Where it can confine, it does so whatever is given.
    run(&mut plylab(&lab, &format!("match random class {SHORT} --trust")), 2);
    assert!(!lab.path("ran").exists());
    run(&mut old(&format!("match random class/al/bot.py {SHORT} --out named")), 0);
    run(&mut old(&format!("match random class {SHORT} --trust")), 0);
    assert_endings(&lab, &[("al", FINISHED), ("bo", FINISHED)]);
    assert!(lab.path("ran").exists());
}

#[test]
fn bots_that_a_shell_may_have_listed_are_refused_where_they_cannot_be_confined() {
    let Some(lab) = python_lab() else { return };
    let old = |arguments: &str| without(SYS_landlock_create_ruleset, plylab(&lab, arguments));
    for file in ["x.py", "y.py", "a/1.py", "a/2.py", "a/3.py", "d/ann/bot.py", "d/bo/src/main.py"] {
        write_bot(&lab, file, "pass");
    }
    write_bot(&lab, "e/cy.py", "pass");
    for file in ["e/ann/mine.rhai", "e/bo/mine.rhai"] {
        lab.write(file, "fn evaluatePosition(board) { 0 }");
    }
    for arguments in [
        "match x.py y.py",
        "check x.py y.py",
        "referee x.py y.py",
        "cost x.py y.py",
        "match a/1.py a/2.py a/3.py",
        "match random a/1.py a/3.py",
        "match d/ann/bot.py d/bo/src/main.py",
        "match e/ann e/bo e/cy.py",
    ] {
        let said = run(&mut old(arguments), 2);
        assert!(said.contains("give --trust") && said.contains("from a pattern"), "{said}");
        assert!(!said.contains("they are confined"), "{said}");
    }
    for own in ["x.py y.py --trust", "x.py x.py", "x.py,name=new y.py", "e/ann e/cy.py --depth 1"] {
        run(&mut old(&format!("match {own} {SHORT}")), 0);
    }
}

#[test]
fn two_listed_bots_are_confined_until_they_are_trusted() {
    let Some(lab) = python_lab() else { return };
    write_bot(&lab, "writer.py", &format!("open({:?}, 'w')", lab.path("ran")));
    write_bot(&lab, "reader.py", "import writer");
    write_bot(&lab, "faulty.py", "1 / 0");
    let play = |players: &str| plylab(&lab, &format!("match random {players} {SHORT}"));
    let said = run(&mut play("reader.py writer.py faulty.py"), 1);
    assert!(said.contains("what they write is not kept") && !lab.path("ran").exists(), "{said}");
    let advice = "if they are all your own, give --trust";
    assert_endings(&lab, &[("reader", advice), ("writer", advice), ("faulty", "by zero")]);
    assert!(!endings(&lab, "results/match", "random")["faulty"][0].contains(advice));

    // What is graded is a student's, so trust frees none of it.
    let rubric = "[search]\ntime = '9s'\n[[opponent]]\nscript = 'random'\npass = 0.5\nmarks = 1";
    lab.write("rubric.toml", rubric);
    let grade = "grade reader.py writer.py --rubric rubric.toml --games 2 --max-games 2";
    run(&mut plylab(&lab, &format!("{grade} --no-analysis --trust")), 1);
    let grades = lab.read("results/grade/grades.csv");
    assert!(grades.contains("PermissionError") && !grades.contains("--trust"), "{grades}");
    assert!(!lab.path("ran").exists());

    run(&mut play("writer.py --skip-broken --trust"), 0);
    fs::remove_file(lab.path("ran")).unwrap();
    let said = run(&mut play("reader.py writer.py faulty.py --trust"), 1);
    assert!(!said.contains("confined") && lab.path("ran").exists(), "{said}");
    assert_endings(&lab, &[("reader", FINISHED), ("writer", FINISHED), ("faulty", "by zero")]);
}

#[test]
fn the_command_that_shows_a_fault_again_confines_a_classs_bot() {
    let Some(lab) = python_lab() else { return };
    let writes = format!("open({:?}, 'w')", lab.path("ran"));
    write_bot(&lab, "class/al/bot.py", &format!("open('book%d.txt' % 1)\n{writes}"));
    lab.write("class/al/book1.txt", "");
    write_bot(&lab, "flat/bo.py", &writes);
    for class in ["class", "'flat/*.py'"] {
        let check = format!("check {class} --game hexapawn --size 3 --fen W:W1:B9");
        let mut said = run(&mut plylab(&lab, &check), 1);
        // That command prints one too.
        for _ in 0..2 {
            let again = said.lines().find_map(|it| it.strip_prefix("To see this again: plylab "));
            said = run(&mut plylab(&lab, again.unwrap()), 1);
            assert!(said.contains("PermissionError") && !lab.path("ran").exists(), "{said}");
        }
    }
    lab.refuses("search example --confine", "is for a Python or a Java bot");
}

#[test]
fn a_named_bot_is_held_to_its_memory_only_if_that_is_given() {
    let Some(lab) = python_lab() else { return };
    write_bot(&lab, "big.py", "bytearray(100 << 20)");
    let players = "big.py,name=free big.py,name=held,memory=64MB";
    run(&mut plylab(&lab, &format!("match random {players} {SHORT}")), 1);
    assert_endings(&lab, &[("free", FINISHED), ("held", "MemoryError")]);
    let program = "\"exec,memory=64MB:python3 -c 'bytearray(100 << 20)'\"";
    lab.refuses(&format!("match random {program}"), "MemoryError");
    lab.refuses("match random big.py,memory=500", "write one such as 500MB");
    lab.refuses("match random big.py --memory 1MB", "from 16MB to 1024GB");
    let port = TcpListener::bind("127.0.0.1:0").unwrap();
    let player = format!("tcp://{},memory=1GB", port.local_addr().unwrap());
    lab.refuses(&format!("match random {player}"), "cannot be held to a `memory`");
}

/// A JDK whose programs are scripts, as a version manager's are.
fn wrapped_jdk(lab: &Lab) -> Command {
    for program in ["java", "javac"] {
        let file = format!("jdk/bin/{program}");
        lab.write(&file, format!("#!/bin/sh\nexec {program} \"$@\"\n"));
        fs::set_permissions(lab.path(&file), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = lab.command(&format!("match random class {SHORT} --memory 256MB"));
    command.env("JAVA_HOME", lab.path("jdk"));
    command
}

#[test]
fn java_bots_are_confined_and_still_play() {
    let Some(lab) = can_confine(&["javac", "-version"]).then(Lab::new) else { return };
    let rival = lab.path("class/hog/Bot.java");
    let bots = [
        ("hog", "long[] all = new long[40 << 20];".into(), "OutOfMemoryError"),
        ("spy", format!("new java.io.FileReader({rival:?});"), "Permission denied"),
        (
            "plain",
            "byte[] table = new byte[80 << 20]; java.io.File.createTempFile(\"log\", null);".into(),
            FINISHED,
        ),
    ];
    for (name, body, _) in &bots {
        let source = format!(
            "public class Bot extends java.rmi.server.UnicastRemoteObject implements referee.Player {{
                public Bot() throws java.rmi.RemoteException {{}}
                public String getName() {{ return \"\"; }}
                public int[] getMove(int[] board, boolean isWhite, int movesLeft) {{
                    try {{ {body} }} catch (Exception e) {{ throw new RuntimeException(e); }}
                    return isWhite ? new int[] {{24, 20}} : new int[] {{9, 13}};
                }}
            }}"
        );
        lab.write(&format!("class/{name}/Bot.java"), source);
    }
    run(&mut wrapped_jdk(&lab), 1);
    assert_endings(&lab, &bots.map(|(name, _, cause)| (name, cause)));
}

#[test]
fn check_confines_javac_for_a_class() {
    let Some(lab) = can_confine(&["javac", "-version"]).then(Lab::new) else { return };
    lab.write("class/al.java", include_str!("../../src/lab/starter.java"));
    // This variable would stop Java, but a confined program is given none of the user's.
    let verdict = |players: &str| {
        let mut command = lab.command(&format!("check {players} --json"));
        let output = command.env("JDK_JAVA_OPTIONS", "--dry-run").output();
        serde_json::from_slice::<serde_json::Value>(&output.unwrap().stdout).unwrap()["javac"]
            .clone()
    };
    assert_eq!([verdict("class"), verdict("class/al.java")], ["passed", "unchecked"]);
}
