//! Classes and projects as people really send them.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use plylab_common::limits;
use plylab_common::text::is_unpacked;
use plylab_engine::rules::GameKind;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{ClassSubmissions, Site, Student, Unpacker, read_class};
use crate::{Host, Who};

type Files = Vec<(String, Vec<u8>)>;

const JAVA_BOT: &str = "package referee; public class Crusher implements Player {}";
const HUMAN_PLAYER: &str = "package referee; public class HumanPlayer implements Player {}";
const JAVA_EXAMPLE: &str = include_str!("../../../tests/data/java/heuristics/counting.java");

/// Files with these names, between `|`s. Each holds what its name suggests, and no two are alike.
fn files(names: &str) -> Files {
    let file = |(number, name): (usize, &str)| {
        let text = match name.rsplit('.').next().unwrap() {
            _ if name.contains("tables") => "fn worth() { 1 }".into(),
            _ if name.contains("Crusher") => JAVA_BOT.into(),
            _ if name.contains("HumanPlayer") => HUMAN_PLAYER.into(),
            _ if name.ends_with("Board.java") => "class Board {}".into(),
            "rhai" => format!("fn evaluatePosition(board) {{ {number} }}"),
            "java" => JAVA_EXAMPLE.replace("KING = 5", &format!("KING = 1{number}")),
            "py" => format!("def move(board, seconds):\n    return {number}"),
            _ => String::new(),
        };
        (name.into(), text.into())
    };
    names.split('|').enumerate().map(file).collect()
}

fn with(mut files: Files, name: &str, contents: impl AsRef<[u8]>) -> Files {
    files.push((name.into(), contents.as_ref().into()));
    files
}

fn writer(files: &Files) -> ZipWriter<Cursor<Vec<u8>>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, bytes) in files {
        zip.start_file(name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip
}

fn zip(files: &Files) -> Vec<u8> {
    writer(files).finish().unwrap().into_inner()
}

fn with_link(files: &Files, name: &str) -> Vec<u8> {
    let mut zip = writer(files);
    zip.add_symlink(name, "elsewhere", SimpleFileOptions::default()).unwrap();
    zip.finish().unwrap().into_inner()
}

/// A zip with some bytes changed in its directory's last record.
fn patched(mut zip: Vec<u8>, offset: usize, bytes: &[u8]) -> Vec<u8> {
    let record = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    zip[record + offset..][..bytes.len()].copy_from_slice(bytes);
    zip
}

/// Writes the files, and looks at the class in `given` while it is still unpacked.
fn read<T>(files: &Files, given: &str, look: impl FnOnce(ClassSubmissions) -> T) -> T {
    let (folder, unpacker) = (tempfile::tempdir().unwrap(), Unpacker::default());
    for (name, bytes) in files {
        let path = folder.path().join("sent").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    look(read_class(&folder.path().join(given), &unpacker, &Host::for_tests()).unwrap())
}

fn in_folder(files: &Files) -> ClassSubmissions {
    read(files, "sent", |class| class)
}

fn in_zip(bytes: Vec<u8>) -> ClassSubmissions {
    read(&with(Vec::new(), "sent.zip", bytes), "sent/sent.zip", |class| class)
}

/// Each student's player, with the entry or the reason.
fn outline(class: &ClassSubmissions) -> Vec<String> {
    let line = |Student { player, entry, .. }: &Student| match entry {
        Ok(entry) => format!("{player}: {}", entry.file),
        Err(why) => format!("{player}! {why}"),
    };
    class.students.iter().map(line).collect()
}

/// The outline, which must be the same for a folder and for its zip.
#[track_caller]
fn either_way(files: &Files) -> String {
    let found = outline(&in_folder(files)).join("|");
    let zipped = outline(&in_zip(zip(files))).join("|").replace("sent.zip/", "");
    assert_eq!(zipped.split_once(":").map(|it| it.1), found.split_once(":").map(|it| it.1));
    found
}

fn ids(class: &ClassSubmissions) -> Vec<&str> {
    class.students.iter().map(|student| student.id.as_deref().unwrap_or("")).collect()
}

#[test]
fn moodle_names_students_groups_and_blind_participants() {
    let sent = files(
        "Ann Example_11_assignsubmission_file/a.rhai|\
         Ann Example_11_assignsubmission_onlinetext/onlinetext.html|\
         Ann Example_12_assignsubmission_file_/b.rhai|\
         Default group_assignsubmission_file/c.rhai|\
         Madeup-O'Fake, Zoe\u{308}_13_assignsubmission_file_my_own.rhai|\
         Participant_14_assignsubmission_onlinetext_onlinetext.html|\
         Participant_15_assignsubmission_file/README.md|\
         emailed.rhai|grades.csv",
    );
    assert_eq!(
        either_way(&sent),
        "Ann Example (11): a.rhai|Ann Example (12): b.rhai|Default group: c.rhai|\
         Madeup-O'Fake, Zoë: my_own.rhai|Participant (14)! the submission has no heuristic or bot, \
         only onlinetext.html; send a .rhai or .java file with an `evaluatePosition`, or a bot|\
         Participant (15)! the submission is empty|emailed: emailed.rhai"
    );
    let class = in_folder(&sent);
    assert_eq!(class.site, Some(Site::Moodle));
    assert_eq!(ids(&class), ["11", "12", "", "13", "14", "15", ""]);
}

#[test]
fn canvas_marks_late_work_and_its_numbers_are_taken_off_names() {
    let sent = files(
        "LATE_anon_Ab3De_90_a.rhai|examplezoë_11_91_EvaluatePosition-2.java|\
         madeup_bo_LATE_12_92_mine.rhai|madeup_bo_LATE_12_100_mine-1.rhai|nobodycy_13_link.html|\
         pretenddi_14_94_tables-1.rhai|pretenddi_14_95_tables-2.rhai",
    );
    let own =
        "import \"tables-1\" as a; import \"tables-2\" as b; fn evaluatePosition(board) { 1 }";
    let sent = with(sent, "pretenddi_14_96_mine-3f2a1b4c-0000-4000-8000-0123456789ab.rhai", own);
    read(&sent, "sent", |class| {
        assert_eq!(ids(&class), ["Ab3De", "11", "12", "13", "14"]);
        let late: Vec<_> = class.students.iter().flat_map(|student| student.is_late).collect();
        assert_eq!(late, [true, false, true, false, false]);
        assert_eq!(outline(&class)[1], "examplezoë: EvaluatePosition.java");
        assert_eq!(class.students[2].other_attempts, ["mine.rhai"]);
        let path = |student: usize| class.students[student].who().path().unwrap().to_owned();
        assert_eq!(fs::read(path(2)).unwrap(), sent[3].1);
        assert!(path(4).ends_with("mine.rhai") && path(4).with_file_name("tables-2.rhai").exists());
    });
    for plain in ["ann_2026_11_x.java|bo_2026_11_x.java", "hw_2026_11_ann.java|hw_2026_11_bo.java"]
    {
        assert_eq!(either_way(&files(plain)).matches(['|', '!']).count(), 1);
        assert_eq!(in_folder(&files(plain)).site, None);
    }
}

#[test]
fn blackboards_latest_attempt_counts_and_its_receipt_names_the_student() {
    let (first, last) = ("attempt_2026-11-03-09-00-00", "attempt_2026-11-10-08-30-59");
    let sent = files(&format!(
        "HW_2_a_example_{first}_old.rhai|HW_2_a_example_{last}_my%20own.rhai|HW_2_c_nobody_{first}_c.rhai"
    ));
    let receipt = format!(
        "\u{feff}Name: Ann (Annie) Example (a_example)\r\nAssignment: HW_2\r\n\r\nFiles:\r\n\
         \tOriginal filename: my own.rhai\r\n\tFilename: HW_2_a_example_{last}_my%20own.rhai\r\n"
    );
    let sent = with(sent, &format!("HW_2_a_example_{last}.txt"), receipt);
    let sent = with(sent, &format!("HW_2_bo_{first}.txt"), "Nom : Bo Madeup (bo)\n");
    let class = in_zip(zip(&sent));
    assert_eq!(ids(&class), ["a_example", "bo", "c_nobody"]);
    let found = outline(&class);
    assert_eq!([&found[0], &found[2]], ["Ann (Annie) Example: my own.rhai", "c_nobody: c.rhai"]);
    assert!(
        found[1].starts_with("Bo Madeup! the submission has no heuristic or bot, only receipt")
    );
    assert_eq!(class.students[0].other_attempts, ["2026-11-03 09:00:00"]);
    assert_eq!(class.students[0].submitted.as_deref(), Some("2026-11-10 08:30:59"));
}

#[test]
fn two_uploads_of_one_name_are_both_kept() {
    let attempt = "HW_ann_attempt_2026-11-03-09-00-00";
    let names = ["a.rhai", "a(1).rhai"].map(|name| format!("{attempt}_{name}"));
    let listed = names.iter().map(|name| format!("Original filename: a.rhai\nFilename: {name}\n"));
    let receipt = format!("Name: Ann Example (ann)\n{}", listed.collect::<String>());
    let sent = with(Vec::new(), &format!("{attempt}.txt"), receipt);
    let sent = names.iter().fold(sent, |sent, name| with(sent, name, "fn evaluatePosition(b) {1}"));
    assert!(in_folder(&sent).students[0].entry.is_ok());
}

#[test]
fn one_students_project_is_one_entry() {
    for (sent, entry) in [
        (
            "build.xml|manifest.mf|nbproject/project.xml|src/checkers/A.java|build/A.java",
            "src/checkers/A.java",
        ),
        ("Task/.project|Task/bin/A.class|Task/src/A.java|Task/src/Board.java", "Task/src/A.java"),
        ("pom.xml|src/main/java/A.java|src/test/java/B.java|target/C.java", "src/main/java/A.java"),
        ("EvaluatePosition.java|Board.java|Madeup HW3.pdf", "EvaluatePosition.java"),
        ("bot.py|tables.py|test_bot.py|env/pyvenv.cfg|env/lib/x.py|.git/y.py", "bot.py"),
        ("bot.py|mine.rhai", "mine.rhai"),
        ("mine.rhai|report_2026_11_final.pdf", "mine.rhai"),
        (
            "heuristics/mine.rhai|results/m/run.json|results/m/scripts/b.rhai",
            "heuristics/mine.rhai",
        ),
    ] {
        let found = either_way(&files(sent));
        assert_eq!(found.split_once(": ").map(|it| it.1), Some(entry), "{sent} gave {found}");
    }
    let class = in_zip(zip(&files("referee/Crusher.java|referee/HumanPlayer.java")));
    assert!(matches!(&class.students[..], [only] if matches!(only.who(), Who::Java(_))));
    assert!(in_zip(zip(&files("referee/HumanPlayer.java"))).students[0].who().is_script());
}

#[test]
fn what_was_handed_out_gives_way_to_the_students_own() {
    let starter = Host::for_tests().library.starter(GameKind::Draughts).unwrap();
    let chosen = |files: &Files| {
        let sent = with(self::files("bo.rhai"), "ann.zip", zip(files));
        in_folder(&sent).students[0].entry.clone().map(|entry| (entry.file, entry.passed_over))
    };
    for (own, name, text) in [
        ("A.java", "EvaluatePosition.java", JAVA_EXAMPLE),
        ("better.rhai", "mine.rhai", &format!("// Ann's\n{starter}")),
        ("bot.py", "mine.rhai", starter),
        ("A.java", "starter/A.java", &JAVA_EXAMPLE.replace("KING = 5", "KING = 2")),
    ] {
        let wanted = (format!("ann.zip/{own}"), vec![format!("ann.zip/{name}")]);
        assert_eq!(chosen(&with(files(own), name, text)), Ok(wanted));
        assert_eq!(chosen(&with(Vec::new(), name, text)).unwrap().0, format!("ann.zip/{name}"));
    }
    let why = "the submission has 2 heuristics, and one is needed: ann.zip/a.rhai, ann.zip/b.rhai";
    assert_eq!(chosen(&files("a.rhai|b.rhai")), Err(why.into()));
}

#[test]
fn a_plain_class_has_each_student_once() {
    let sent = files(
        "ann.rhai|ann.pdf|ann.py|ann_report.pdf|bo/src/A.java|bo.zip|cy.py|cy_tables.py|\
         di/Crusher.java|roster.csv",
    );
    let sent = with(sent, "ed.txt", "fn evaluatePosition(board) { 0 }");
    assert_eq!(either_way(&sent), "ann: ann.rhai|bo: src/A.java|cy: cy.py|di: di|ed: ed.txt");
    assert_eq!(
        either_way(&files("all/hw_ann.rhai|all/hw_bo.rhai")),
        "ann: hw_ann.rhai|bo: hw_bo.rhai"
    );
    assert_eq!(outline(&in_folder(&files("ann.rhai"))), ["ann: ann.rhai"]);
    assert_eq!(in_folder(&files("ann.rhai|bo.pdf")).students.len(), 2);
    assert_eq!(in_folder(&files("mine.rhai|example.rhai")).students.len(), 2);
    assert_eq!(in_folder(&files("mine/a.rhai|old/a.rhai")).students.len(), 2);
    let importing = "from shared import tables\ndef move(board, seconds): pass";
    let sent = with(files("bo.py|shared/tables.py"), "ann.py", importing);
    assert_eq!(either_way(&sent), "ann: ann.py|bo: bo.py");
}

#[test]
fn a_library_beside_an_export_can_be_imported_but_no_rivals_file() {
    let own = "import \"lib/tables\" as t; import \"emailed\" as e; fn evaluatePosition(b) { 1 }";
    let sent =
        with(files("lib/tables.rhai|emailed.rhai"), "Ann_1_assignsubmission_file_a.rhai", own);
    read(&sent, "sent", |class| {
        assert_eq!(outline(&class), ["Ann: a.rhai", "emailed: emailed.rhai"]);
        let own = class.students[0].who().path().unwrap().with_file_name("");
        assert!(own.join("lib/tables.rhai").exists() && !own.join("emailed.rhai").exists());
    });
}

#[test]
fn a_bad_archive_is_refused_for_its_student_alone() {
    let sound = files("mine.rhai");
    let nested =
        |times| (0..times).fold(zip(&sound), |inner, _| zip(&with(Vec::new(), "in.zip", inner)));
    let crowd = (0..=limits::SUBMISSION_FILES).map(|number| (number.to_string(), Vec::new()));
    let too_large = (limits::SUBMISSION_BYTES as u32 + 1).to_le_bytes();
    for (archive, why) in [
        (zip(&files("mine.rhai|../out.txt")), "a.zip has a path that leads out"),
        (zip(&files("mine.rhai|a\\..\\..\\.out")), "a.zip has a path that leads out"),
        (zip(&files("mine.rhai|/out.txt")), "a.zip has a path that leads out"),
        (zip(&files("mine.rhai|C:\\out.txt")), "a.zip has a path that leads out"),
        (with_link(&sound, "other.rhai"), "a.zip has a link, other.rhai"),
        (patched(zip(&sound), 8, &[1]), "a.zip is encrypted"),
        (patched(zip(&sound), 10, &[14]), "a.zip is compressed in an unusual way"),
        (patched(zip(&sound), 16, &[0; 4]), "a.zip is damaged"),
        (patched(zip(&sound), 24, &[1, 0, 0, 0]), "a.zip is damaged"),
        (patched(zip(&sound), 24, &too_large), "a.zip unpacks to over the limit of 256 MiB"),
        (zip(&sound)[..50].to_vec(), "a.zip is damaged"),
        (zip(&crowd.collect()), "a.zip is over the limit of 10,000 files"),
        (zip(&files(&("d/".repeat(60) + "a.rhai"))), "a.zip has folders nested over 50 deep"),
        (zip(&files("a|a/mine.rhai")), "a.zip has two files of one name"),
        (nested(3), "a.zip/in.zip/in.zip/in.zip is nested too deep"),
    ] {
        let export = files("Bo_2_assignsubmission_file/b.rhai");
        let found =
            outline(&in_zip(zip(&with(export, "Ann_1_assignsubmission_file/a.zip", archive))));
        assert!(found[0].starts_with(&format!("Ann! {why}")), "{why}: {found:?}");
        assert_eq!(found[1..], ["Bo: b.rhai"]);
    }
    assert_eq!(outline(&in_zip(nested(2))), ["sent: sent.zip/in.zip/in.zip/mine.rhai"]);
    let with_venv = with_link(&files("bot.py|venv/pyvenv.cfg"), "venv/bin/python");
    assert_eq!(outline(&in_zip(with_venv)), ["sent: sent.zip/bot.py"]);
}

#[test]
fn a_fault_in_the_export_itself_costs_only_its_student() {
    let sent =
        files("all/Ann_1_assignsubmission_file/a.rhai|all/Bo_2_assignsubmission_file/b.rhai");
    for (export, why) in [
        (with_link(&sent, "all/Bo_2_assignsubmission_file/c.rhai"), "has a link"),
        (zip(&with(sent.clone(), "all/Bo_2_assignsubmission_file/../../c", "")), "leads out"),
        (patched(zip(&sent), 16, &[0; 4]), "is damaged"),
        (patched(zip(&sent), 24, &[0, 0, 0, 0x7f]), "256 MiB"),
    ] {
        let found = outline(&in_zip(export));
        assert!(
            found.len() == 2 && found[0] == "Ann: a.rhai" && found[1].contains(why),
            "{found:?}"
        );
    }
}

#[test]
fn old_zips_have_backslashes_and_their_own_code_page() {
    let mut export = zip(&files("Zo#_1_assignsubmission_file\\src\\a.rhai"));
    for at in 2..export.len() {
        if export[at - 2..=at] == *b"Zo#" {
            export[at] = 0x89;
        }
    }
    assert_eq!(outline(&in_zip(export)), ["Zoë: src/a.rhai"]);
}

#[test]
fn unpacked_files_have_steady_names_and_go_with_their_unpacker() {
    let inner = with(Vec::new(), "Ann_1_assignsubmission_file/a.zip", zip(&files("src/a.rhai")));
    let who = read(&with(Vec::new(), "export.zip", zip(&inner)), "sent", |class| {
        assert!(class.students[0].who().path().is_some_and(|it| is_unpacked(it) && it.is_file()));
        class.students[0].who()
    });
    let shown = "sent/export.zip/Ann_1_assignsubmission_file/a.zip/src/a.rhai";
    assert_eq!(Path::new(&who.to_string()), Path::new(shown));
    assert!(!who.path().unwrap().exists());
}
