//! A user's file is never lost, whatever a command is told to write.

use crate::lab::Lab;
use crate::stored::COUNTER;

const SMALL: &str = "--game hexapawn --size 4 --depth 1 --games 2";
const TUNE: &str = "tune mine.rhai --game hexapawn --size 5 --depth 1 --games 8 --check-games 2";

#[test]
fn nothing_is_written_over_a_file_that_the_command_reads() {
    let lab = Lab::new();
    let experiment = "games = 2\nopenings = \"op.txt\"\n[search]\ndepth = 1\n\
        [[player]]\nscript = \"example\"\n[[player]]\nscript = \"mine.txt\"\n";
    let inputs = [("e.toml", experiment), ("op.txt", "B:W21:B9\n"), ("mine.txt", COUNTER)];
    inputs.iter().for_each(|(name, text)| lab.write(name, text));
    std::fs::hard_link(lab.path("e.toml"), lab.path("link")).unwrap();
    for trace in ["e.toml", "./op.txt", "mine.txt", "link"] {
        lab.refuses(&format!("run e.toml --trace {trace}"), "this command reads");
    }
    assert!(!lab.path("results").exists());
    for command in ["search mine.txt", "play mine.txt", "bot mine.txt --stdio"] {
        lab.refuses(&format!("{command} --depth 1 --trace mine.txt"), "this command reads");
    }
    inputs.iter().for_each(|(name, text)| assert_eq!(lab.read(name), *text));
}

#[test]
fn nothing_is_written_among_the_results_of_a_run() {
    let (lab, command) = (Lab::new(), format!("match example random {SMALL} --out r"));
    lab.write("mine.rhai", COUNTER);
    lab.expect(0, &format!("{command} --seed 2"));
    lab.expect(0, &command);
    let games = lab.read("r/games.csv");
    for file in ["r/games.csv", "r/RUN.json", "r/scripts/new", "r.1/games.csv", "r/charts/t"] {
        lab.refuses(&format!("{command} --trace {file}"), "belongs to the results folder");
        lab.refuses(&format!("{TUNE} --out r --write {file}"), "belongs to the results folder");
    }
    assert_eq!(
        (lab.read("r/games.csv"), lab.listing("").join(" ")),
        (games, "mine.rhai r r.1".into())
    );
    lab.expect(0, &format!("match example random {SMALL} --out new --trace new/trace.txt"));
    assert!(lab.read("new/trace.txt").starts_with("alphabeta search of"));
}

#[test]
fn a_trace_replaces_only_an_earlier_trace() {
    let (lab, search) = (Lab::new(), "search example --trace notes.txt --depth");
    lab.write("notes.txt", "my search of the library");
    lab.write("notes.txt.1", "older notes");
    assert!(lab.expect(0, &format!("{search} 1")).err.contains("is kept as notes.txt.2"));
    let first = lab.read("notes.txt");
    assert!(!lab.expect(0, &format!("{search} 2")).err.contains("kept"));
    assert!(lab.read("notes.txt").len() > first.len());
    assert_eq!(lab.listing("").join(" "), "notes.txt notes.txt.1 notes.txt.2");
    assert_eq!(lab.read("notes.txt.2"), "my search of the library");
}

#[test]
fn a_tuned_script_keeps_the_file_in_its_way_and_may_lie_in_its_own_results() {
    let lab = Lab::new();
    lab.write("mine.rhai", COUNTER);
    lab.write("other.rhai", "// an evening's work");
    let mut permissions = lab.path("other.rhai").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(lab.path("other.rhai"), permissions).unwrap();
    let command = format!("{TUNE} --write other.rhai");
    assert!(lab.expect(0, &command).err.contains("is kept as other.rhai.1"));
    assert!(!lab.expect(0, &command).err.contains("kept"));
    assert_eq!(lab.read("other.rhai.1"), "// an evening's work");
    for file in ["a/tuned.rhai", "b/deep/tuned.rhai"] {
        lab.expect(0, &format!("{TUNE} --out {} --write {file}", &file[..1]));
        assert_eq!(lab.read(file), lab.read("other.rhai"));
    }
}

#[test]
fn a_rerun_keeps_an_edit_to_the_record() {
    let (lab, command) = (Lab::new(), format!("match mine.rhai random {SMALL} --out r"));
    lab.write("mine.rhai", COUNTER);
    lab.expect(0, &command);
    for file in ["r/scripts/mine.rhai", "r/run.json"] {
        let written = lab.read(file);
        lab.write(file, format!("{written} "));
        assert!(lab.expect(0, &command).err.contains("that was there is kept as"), "{file}");
        assert_eq!(
            (lab.read(&format!("{file}.1")), lab.read(file)),
            (format!("{written} "), written)
        );
    }
}

#[test]
fn a_report_replaces_only_its_own_unedited_files() {
    let lab = Lab::new();
    lab.expect(0, "match example random --size 6 --depth 1 --games 4 --out r");
    // Fewer games change every derived file.
    lab.write(
        "r/games.csv",
        lab.read("r/games.csv").lines().take(3).collect::<Vec<_>>().join("\n"),
    );
    let edited = ["r/games.pdn", "r/standings.csv", "r/charts/win-rates.svg"];
    let texts = edited.map(|file| lab.read(file) + "mine");
    edited.iter().zip(&texts).for_each(|(file, text)| lab.write(file, text));
    assert_eq!(lab.expect(0, "report r").err.matches("is kept as").count(), edited.len());
    assert_eq!(edited.map(|file| lab.read(&format!("{file}.1"))), texts);
    assert_eq!(lab.expect(0, "report r").err, "");
}
