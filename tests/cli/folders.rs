//! Results folders: nothing in them is lost, mixed or played twice.

use std::path::Path;

use crate::lab::Lab;
use crate::stored::{COUNTER, column};

const SMALL: &str = "--game hexapawn --size 5 --depth 2";

#[test]
fn an_edited_script_plays_only_its_own_games_again() {
    let lab = Lab::new();
    let command = format!("match mine.rhai material random {SMALL} --games 10");
    lab.write("mine.rhai", COUNTER);
    lab.expect(0, &format!("{command} --out r"));
    let first = lab.read("r/games.csv");
    assert!(lab.expect(0, &format!("{command} --out r")).err.contains("already played"));
    lab.write("r/notes.txt", "mine");
    lab.write("mine.rhai", COUNTER.replace("= 1", "= -1"));
    let ran = lab.expect(0, &format!("{command} --out r/"));
    assert!(ran.err.contains("kept in r.1, since the script of mine has changed"), "{ran:?}");
    assert!(ran.err.contains("Carried over 10 unchanged games"), "{ran:?}");
    assert_eq!(
        (lab.read("r.1/games.csv"), lab.read("r.1/scripts/mine.rhai")),
        (first.clone(), COUNTER.into())
    );
    assert_eq!(lab.read("r/notes.txt"), "mine");
    lab.expect(0, &format!("{command} --out fresh"));
    assert_eq!(lab.games("r"), lab.games("fresh"));
    assert_ne!(lab.games("r"), lab.games("r.1"));
    // With the edit undone, even the times are the first run's.
    lab.write("mine.rhai", COUNTER);
    lab.expect(0, &format!("{command} --out r"));
    assert_eq!((lab.read("r/games.csv"), lab.games("r.2")), (first, lab.games("fresh")));
}

#[test]
fn games_carry_over_to_more_games_and_to_players_moved_or_renamed() {
    let lab = Lab::new();
    lab.expect(0, &format!("match material random {SMALL} --games 6 --out r"));
    let command = format!("match random,name=r example material {SMALL} --games 10");
    assert!(lab.expect(0, &format!("{command} --out r")).err.contains("Carried over 6 unchanged"));
    lab.expect(0, &format!("{command} --out fresh"));
    assert_eq!(lab.games("r"), lab.games("fresh"));
}

#[test]
fn games_that_might_differ_are_never_carried_over() {
    let lab = Lab::new();
    let command = "match material random --game hexapawn --size 4 --games 2 --out r";
    let changes = [
        "--depth 1",
        "--depth 2",
        "--depth 2 --seed 2",
        "--depth 2 --openings start",
        "--time 1ms",
        "--time 1ms",
    ];
    for change in changes {
        let ran = lab.expect(0, &format!("{command} {change}"));
        assert!(!ran.err.contains("Carried") && !ran.err.contains("already"), "{change}: {ran:?}");
    }
    assert!(!lab.expect(0, &format!("{command} --depth 2 --fresh")).err.contains("Carried"));
    assert!(lab.expect(0, &format!("{command} --depth 2 --fresh")).err.contains("kept in r.7."));
    let version = format!("\"{}\"", env!("CARGO_PKG_VERSION"));
    lab.write("r.1/run.json", lab.read("r.1/run.json").replace(&version, "\"0.0.0\""));
    assert!(!lab.expect(0, &format!("{command} --depth 1")).err.contains("Carried"));
    assert_eq!(lab.listing("").join(" "), "r r.1 r.2 r.3 r.4 r.5 r.6 r.7 r.8");
}

#[test]
fn a_torn_or_resaved_file_is_resumed_and_a_spoilt_one_is_left_alone() {
    let lab = Lab::new();
    let command = format!("match material random {SMALL} --games 24 --out r");
    lab.expect(0, &command);
    let (whole, games) = (lab.read("r/games.csv"), lab.games("r"));
    let resaved = format!("\u{feff}{}", whole[..900].replace('\n', "\r\n"));
    for torn in [&whole[..whole.len() - 2], &whole[..20], &format!("{whole}\0\0\0"), &resaved] {
        lab.write("r/games.csv", torn);
        assert!(lab.expect(0, &command).err.contains("Resuming"));
        assert_eq!(lab.games("r"), games);
    }
    let annotated = whole.lines().take(3).map(|line| format!("{line},note\n")).collect();
    for (spoilt, cause) in [(whole.replace("\n2,", "\nx,"), "line 3"), (annotated, "column `note`")]
    {
        lab.write("r/games.csv", &spoilt);
        lab.refuses(&command, cause);
        assert_eq!(lab.read("r/games.csv"), spoilt);
    }
    assert_eq!(lab.listing(""), ["r"]);
}

#[test]
fn a_folder_that_holds_something_else_is_left_untouched() {
    let lab = Lab::new();
    for (file, contents, cause) in [
        ("thesis/games.csv", "mine", "not a results folder"),
        ("other/run.json", "{\"format\": 1}", "not written by plylab"),
        ("later/run.json", "{\"format\": 2}", "install a newer plylab"),
    ] {
        let (folder, name) = file.split_once('/').unwrap();
        lab.write(file, contents);
        lab.refuses(&format!("match random random --out {folder}"), cause);
        lab.refuses(&format!("match random random --out {file}"), "is a file");
        assert_eq!((lab.listing(folder), lab.read(file)), (vec![name.into()], contents.into()));
    }
    lab.refuses("report later", "results format 2");
}

/// The fixture is never to be made again: it stands for the folders that users have kept.
#[test]
fn a_folder_of_format_1_can_still_be_read() {
    let (lab, fixture) =
        (Lab::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1"));
    for file in ["run.json", "games.csv", "scripts/mine.rhai", "scripts/fragile.rhai"] {
        lab.write(&format!("old/{file}"), std::fs::read(fixture.join(file)).unwrap());
    }
    assert!(lab.expect(1, "report old").out.contains("broken was left out"));
    let standings = lab.table("old/standings.csv");
    assert_eq!(column(&standings, "variant"), [["depth=1"; 3], ["depth=2"; 3]].concat());
    assert_eq!(
        column(&standings, "score"),
        ["1.0000", "0.5000", "0.0000", "1.0000", "0.5000", "0.0000"]
    );
    assert!(standings[0]["nodes_per_move"].parse::<f64>().unwrap() > 1.0);
}

#[cfg(unix)]
mod stopped {
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    use super::*;

    const LONG: &str = "match random random --game hexapawn --games 3000";

    fn rows(lab: &Lab) -> usize {
        let bytes = std::fs::read(lab.path("r/games.csv")).unwrap_or_default();
        bytes.iter().filter(|&&byte| byte == b'\n').count()
    }

    fn signal(child: &Child, name: &str) {
        let kill = format!("kill -{name} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// A run that is suspended once it has stored some more games.
    fn suspended(lab: &Lab) -> Child {
        let before = rows(lab);
        let mut command = lab.command(&format!("{LONG} --out r --threads 2"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while rows(lab) < before + 10 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(1));
        }
        signal(&child, "STOP");
        child
    }

    #[test]
    fn a_run_survives_a_full_disk_a_rival_ctrl_c_and_kill() {
        let lab = Lab::new();
        // A limit on the size of files fails a write just as a full disk does.
        let limited = format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {LONG} --out r");
        let mut shell = Command::new("sh");
        shell.args(["-c", &limited, env!("CARGO_BIN_EXE_plylab")]).current_dir(lab.path(""));
        let full = shell.output().unwrap();
        let complaint = String::from_utf8_lossy(&full.stderr);
        assert!(complaint.contains("cannot write r/games.csv") && rows(&lab) > 1, "{complaint}");
        assert_eq!(full.status.code(), Some(2));

        let mut child = suspended(&lab);
        let rival = lab.run(&format!("{LONG} --out r --seed 2"));
        signal(&child, "INT");
        signal(&child, "CONT");
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(
            rival.status == Some(2) && rival.err.contains("in use by another run"),
            "{rival:?}"
        );

        let mut child = suspended(&lab);
        child.kill().unwrap();
        child.wait().unwrap();

        assert!(lab.expect(0, &format!("{LONG} --out r")).err.contains("Resuming"));
        lab.expect(0, &format!("{LONG} --out unbroken"));
        assert_eq!(lab.games("r"), lab.games("unbroken"));
        assert_eq!(lab.listing(""), ["r", "unbroken"]);
    }
}
