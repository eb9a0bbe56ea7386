//! The README, the tutorial and the help do what they show.

use std::fs;
use std::path::Path;

use crate::exports::Export;
use crate::lab::Lab;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

/// Each fenced block's language and text, with the last word in backticks before it.
fn blocks(page: &str) -> Vec<(&str, &str, &str)> {
    let parts: Vec<_> = page.split("```").collect();
    let block = |&[before, fenced]: &[_; 2]| {
        let (language, text) = str::split_once(fenced, '\n').unwrap();
        (language, text, str::rsplit(before, '`').nth(1).unwrap_or_default())
    };
    parts.as_chunks().0.iter().map(block).collect()
}

/// Saves a page's scripts and runs its commands, and returns how many of those there were.
/// They play few games, since this is a debug build.
pub fn follow(lab: &Lab, name: &str) -> usize {
    let (page, mut folder, mut commands) = (page(name), String::new(), 0);
    for (language, text, file) in blocks(&page) {
        if matches!(language, "rhai" | "java" | "python") {
            lab.write(&format!("{folder}{file}"), text);
        }
        for line in text.lines().filter(|_| language == "sh") {
            let line = line.replace("cargo run --release --", "plylab");
            match line.split_once(' ').unwrap() {
                ("cd", into) => folder = format!("{into}/"),
                ("plylab", arguments) => {
                    let mut command = lab.command(&shortened(arguments));
                    let ran = command.current_dir(lab.path(&folder)).output().unwrap();
                    let said = String::from_utf8_lossy(&ran.stderr);
                    // The instructor's guide grades the starter as it stands.
                    let said = said.replace("warning: mine is the same program as the starter", "");
                    assert!(ran.status.success() && !said.contains("warning"), "{line}\n{said}");
                    commands += 1;
                }
                (program, _) => assert_eq!(program, "cargo"),
            }
        }
    }
    commands
}

fn shortened(arguments: &str) -> String {
    let mut words = shlex::split(arguments).unwrap();
    if let Some(flag) = words.iter().position(|word| word == "--games") {
        words.drain(flag..flag + 2);
    }
    match words[0].as_str() {
        "run" | "match" | "ablate" => words.push("--games=4".into()),
        "grade" => words.extend(["--games=2", "--max-games=4", "--depth=1"].map(String::from)),
        "cost" => words.extend(["--positions=2".into(), "--budget=10ms".into()]),
        "tune" => words.extend(["--games=8".into(), "--check-games=4".into()]),
        "train" => words.extend(
            ["--games=8", "--check-games=4", "--nodes=50", "--endgames=0"].map(String::from),
        ),
        "analyse" => {
            words.extend(["--games=1".into(), "--judge=champion,nodes=500,endgames=2".into()])
        }
        "advise" => {
            words[1] += ",depth=1";
            words.push("--games=80".into());
        }
        _ => {}
    }
    shlex::try_join(words.iter().map(String::as_str)).unwrap()
}

/// A lab with the repository's scripts and experiments, and the names of those.
pub fn cloned() -> (Lab, Vec<String>) {
    let (lab, mut names) = (Lab::new(), Vec::new());
    let mut folders = vec!["experiments".to_owned(), "heuristics".to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(Path::new(ROOT).join(&folder)).unwrap() {
            let name = format!("{folder}/{}", entry.unwrap().file_name().display());
            let path = Path::new(ROOT).join(&name);
            if path.is_dir() {
                folders.push(name);
            } else {
                lab.write(&name, fs::read(path).unwrap());
                names.push(name);
            }
        }
    }
    (lab, names)
}

#[test]
fn the_readme_leads_from_a_clone_to_a_chart() {
    let (lab, _) = cloned();
    assert!(follow(&lab, "README.md") >= 3);
    assert!(lab.read("results/quickstart/charts/win-rates.svg").contains("champion"));
}

#[test]
fn the_tutorial_can_be_followed() {
    let lab = Lab::new();
    assert!(follow(&lab, "docs/tutorial.md") >= 8);
    for file in
        ["results/starter/report.html", "results/match/analysis.csv", "better.rhai", "tuned.rhai"]
    {
        assert!(lab.path("lab").join(file).is_file(), "{file}");
    }
}

#[test]
fn the_network_in_the_manual_trains_and_plays() {
    assert_eq!(follow(&Lab::new(), "docs/networks.md"), 2);
}

#[test]
fn the_instructors_guide_leads_from_a_new_course_to_a_file_to_upload() {
    let (lab, guide) = (Lab::new(), page("docs/grading.md"));
    let script =
        b"fn evaluatePosition(b) { 3 * b.men(getColor()).len() - b.pieces(!getColor()).len() }";
    let entry = [("mine.rhai", &script[..])];
    Export::canvas().student("Ada Quill", "11", &entry).save_zip(&lab, "course/export.zip");
    lab.write("course/gradebook.csv", "Student,ID,Lab 1 (7),Lab 2 (8)\nAda Quill,11,5,\n");
    let (_, rubric, _) = blocks(&guide).into_iter().find(|block| block.0 == "toml").unwrap();
    lab.write("course/source/rubric.toml", rubric);
    lab.write("course/submission/mine.rhai", script);
    assert_eq!(follow(&lab, "docs/grading.md"), 9);
    // The guide's later commands have moved these results aside.
    let mark = &crate::grading::row(&lab, "course/results/grade.2", "Ada Quill")["mark"];
    assert!(lab.read("course/results/grade.2/upload.csv").ends_with(&format!(",11,5,{mark}\n")));
    assert_eq!(&crate::grading::row(&lab, "course/results/merged", "quillada")["mark"], mark);
    assert!(lab.read("course/results/results.json").contains("Against formation"));
}

#[test]
fn the_training_page_can_be_followed() {
    let lab = Lab::new();
    assert_eq!(follow(&lab, "docs/training.md"), 3);
    assert!(lab.read("results/match/standings.csv").contains("trained"));
}

#[test]
fn the_page_of_figures_makes_every_file_that_it_names() {
    let (lab, name) = (Lab::new(), "docs/report-figures.md");
    assert_eq!(follow(&lab, name), 10);
    let page = page(name);
    let prose = page.split("```").step_by(2);
    let quoted = prose.flat_map(|text| text.split('`').skip(1).step_by(2));
    let is_output = |word: &&str| word.starts_with("results/") || word.ends_with(".png");
    let files: Vec<_> = quoted.filter(is_output).collect();
    assert!(files.len() >= 19, "{files:?}");
    for file in files {
        assert!(lab.path(file).is_file(), "{file}");
    }
    assert!(lab.read("results/ablate/charts/terms.svg").contains("centre"));
}

#[test]
fn the_scripts_of_the_reference_compile_and_have_no_mistake() {
    let lab = Lab::new();
    let page = page("docs/scripts.md");
    let (_, script, _) = blocks(&page).into_iter().find(|block| block.0 == "rhai").unwrap();
    lab.write("shown.rhai", script);
    let found = lab.json("check shown.rhai --backend compiled");
    assert_eq!(found["problems"], serde_json::json!([]));
}

#[test]
fn init_writes_a_lab_that_runs_and_overwrites_nothing() {
    let lab = Lab::new();
    lab.expect(0, "init 'my pawns' --game hexapawn --size 5");
    let found = lab.json("run 'my pawns/experiments/starter.toml' --games 4");
    assert_eq!(found["games"], 12);
    assert!(lab.read("results/starter/charts/outcomes.svg").contains("5×5 hexapawn"));
    lab.write("my pawns/heuristics/mine.rhai", "edited");
    lab.refuses("init 'my pawns'", "already exists");
    assert_eq!(lab.read("my pawns/heuristics/mine.rhai"), "edited");
}

#[test]
fn every_command_has_an_example_a_completion_and_a_line_in_the_manual() {
    let lab = Lab::new();
    let (help, completions) = (lab.expect(0, "--help").out, lab.expect(0, "completions zsh").out);
    let listed = help.lines().skip_while(|line| *line != "Start here:");
    let listed =
        listed.take_while(|line| *line != "Options:").filter(|line| line.starts_with("  "));
    let listed = listed.filter(|line| !line.starts_with("   "));
    let commands: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"init") && commands.contains(&"completions"), "{help}");
    for command in commands {
        let help = lab.expect(0, &format!("{command} --help")).out;
        assert!(help.contains(&format!("\n  plylab {command}")), "{help}");
        assert!(completions.contains(&format!("({command})")), "{command}");
        assert!(page("docs/commands.md").contains(&format!("`{command}")), "{command}");
    }
}
