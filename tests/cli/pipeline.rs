//! What `tune`, `train` and `advise` share: checkpoints, and never writing a worse script.

use std::path::Path;

use serde_json::{Value, json};

use crate::lab::Lab;
use crate::running::{Running, wait_until};
use crate::weights::{read_floats, tensors};

const SMALL: &str = "--size 6 --depth 1";

const SOUND: &str = "const MAN = 100;
fn side(board, white) { MAN * board.men(white).len() + 130 * board.kings(white).len() }
fn evaluatePosition(board) { side(board, getColor()) - side(board, !getColor()) }";

/// The terminal and the page both say it, also when they are made again from the record.
#[track_caller]
fn assert_says(lab: &Lab, folder: &str, words: &str) {
    let page = format!("{folder}/report.html");
    assert!(lab.read(&page).contains(words));
    std::fs::remove_file(lab.path(&page)).unwrap();
    let said = lab.expect(0, &format!("report {folder}")).out;
    assert!(said.contains(words) && lab.read(&page).contains(words), "{said}");
}

#[test]
fn tuned_numbers_that_lose_the_closing_match_are_not_written() {
    let lab = Lab::new();
    lab.write("mine.rhai", SOUND);
    let flags = format!("--bound MAN=-200..-100 --games 20 --check-games 40 {SMALL}");
    let found = lab.json(&format!("tune mine.rhai --write tuned.rhai {flags}"));
    assert!(found["kept_original"] == true && found["elo"].as_f64() < Some(0.0), "{found}");
    assert!(found["parameters"]["MAN"] == 100 && found["tried"]["MAN"].as_i64() < Some(0));
    assert_eq!(lab.read("tuned.rhai"), SOUND);
    assert_says(&lab, "results/tune", "Nothing better was found: the new version scored less");
}

#[test]
fn tuning_that_ends_where_it_began_says_so_and_offers_no_flag_that_it_lacks() {
    let lab = Lab::new();
    lab.write("mine.rhai", SOUND);
    let flags = format!("--bound MAN=100..101 --games 4 --check-games 4 {SMALL}");
    let tune = format!("tune mine.rhai --write tuned.rhai {flags}");
    lab.expect(0, &tune);
    assert_says(&lab, "results/tune", "tuning ended with the numbers that it began with");
    let again = lab.expect(0, &tune).err;
    assert!(again.contains("already played") && !again.contains("--fresh"), "{again}");
}

/// A script that rightly wants more pieces, and games in which the side with fewer always wins.
fn misleading_lab(worth: &str) -> Lab {
    let lab = Lab::new();
    let lead = "board.pieces(getColor()).len() - board.pieces(!getColor()).len()";
    lab.write(
        "mine.rhai",
        format!("const T = weights(1); fn evaluatePosition(board) {{ ({worth}) * ({lead}) }}"),
    );
    let upset = "[FEN \"B:W21,22,23,24:B1,2\"] 1. 1-5 21-17 2. 2-6 24-20 1-0\n";
    let level = "[FEN \"B:W21,22:B1,2\"] 1. 1-5 21-17 1/2-1/2\n";
    lab.write("upsets.pdn", format!("{}{level}", upset.repeat(200)));
    lab
}

const MISLED: &str =
    "train mine.rhai --write new.rhai --from upsets.pdn --depth 1 --check-games 40";

#[test]
fn trained_weights_that_lose_the_closing_match_are_not_written() {
    let lab = misleading_lab("0.01 + T[0]");
    let found = lab.json(MISLED);
    assert!(read_floats(&lab, "results/train/scripts/trained.safetensors").1[0] < -0.01, "{found}");
    assert_eq!(found["kept_original"], true);
    assert_eq!(read_floats(&lab, "new.safetensors").1, [0.0]);
    assert_says(&lab, "results/train", "Nothing better was found: the new version scored less");
}

#[test]
fn a_trained_script_takes_no_step_that_predicts_better_but_plays_worse() {
    let (lab, original) = (misleading_lab("T[0]"), tensors(&[("T", 0.01)]));
    lab.write("mine.safetensors", &original);
    let found = lab.json(MISLED);
    assert!(found["rounds"][0]["accepted"].as_f64() > Some(0.0), "{found}");
    assert!(found["share_kept"].as_f64() < Some(1.0) && found["elo"] == 0.0, "{found}");
    assert_eq!(std::fs::read(lab.path("new.safetensors")).unwrap(), original);
    assert_says(&lab, "results/train", "Nothing better was found: the games supported no change");
}

const HARMFUL: f64 = -500.0;

/// Edits the checkpoint of a finished `advise`, as if luck had stacked `material` at this weight.
/// Each key of `changes` is replaced too.
fn stack_material(lab: &Lab, folder: &str, weight: f64, changes: &[(&str, Value)]) {
    let file = format!("{folder}/tuning/{}", lab.listing(&format!("{folder}/tuning"))[0]);
    let bytes = std::fs::read(lab.path(&file)).unwrap();
    let mut state: Value = serde_json::from_slice(&bytes[..bytes.len() - 4]).unwrap();
    let rhai = include_str!("../../heuristics/draughts/ideas/material.rhai");
    let idea = json!({ "stem": "material", "rhai": rhai, "java": null });
    state["stacked"] = json!([{ "idea": idea, "weight": weight, "pairs": [0, 0, 0, 0, 1] }]);
    changes.iter().for_each(|(key, value)| state[key] = value.clone());
    let line = format!("{state}\n").into_bytes();
    lab.write(&file, [&line[..], &crc32fast::hash(&line).to_le_bytes()].concat());
}

#[test]
fn stacked_ideas_that_lose_the_closing_match_are_not_written() {
    let lab = Lab::new();
    lab.write("mine.rhai", SOUND);
    let advise = format!("advise mine.rhai --write new.rhai --games 6 --max-plies 30 {SMALL}");
    assert!(lab.json(&advise)["written"].is_null() && !lab.path("new.rhai").exists());
    stack_material(&lab, "results/advise", HARMFUL, &[]);
    assert_eq!(lab.json(&advise)["kept_original"], true);
    assert_eq!(lab.read("new.rhai"), SOUND);
    assert_says(&lab, "results/advise", "Nothing better was found: the new version scored less");
}

#[test]
fn stacked_ideas_that_only_tie_are_not_written() {
    let lab = Lab::new();
    lab.write("mine.rhai", SOUND);
    let advise = format!("advise mine.rhai --write new.rhai --games 6 --max-plies 30 {SMALL}");
    lab.expect(0, &advise);
    stack_material(&lab, "results/advise", 0.0, &[]);
    let found = lab.json(&advise);
    assert!(found["kept_original"] == true && found["written"].is_null(), "{found}");
    assert_eq!(lab.read("new.rhai"), SOUND);
    assert_says(&lab, "results/advise", "Nothing in the catalogue can be shown to help");
    assert_says(&lab, "results/advise", "the stacked version cannot be shown to help, at 0 Elo");
}

#[test]
fn ideas_that_help_only_together_are_said_to_help() {
    let lab = Lab::new();
    lab.write("mine.rhai", SOUND.replace("100", "-100"));
    let advise = format!("advise mine.rhai --write new.rhai --games 20 --max-plies 30 {SMALL}");
    lab.expect(0, &advise);
    stack_material(&lab, "results/advise", 500.0, &[("finalists", json!([]))]);
    let said = lab.expect(0, &advise).out;
    assert!(said.contains("help together") && said.contains("new.rhai adds material"), "{said}");
    assert!(!said.contains("Nothing") && lab.read("new.rhai").contains("material"), "{said}");
}

#[test]
fn advice_that_is_cut_short_resumes_and_comes_out_the_same() {
    let lab = Lab::new();
    lab.write("mine.rhai", SOUND.replace("100", "-100"));
    let advise = format!("advise mine.rhai --write new.rhai --games 20 --max-plies 30 {SMALL}");
    let is_saved = || {
        lab.path("cut/tuning").exists()
            && lab.listing("cut/tuning").iter().any(|name| name.ends_with(".checkpoint"))
    };
    let running = Running::start(&mut lab.command(&format!("{advise} --out cut")));
    wait_until("there is a checkpoint", is_saved);
    drop(running);
    lab.refuses("report cut", "the same command resumes it");
    let resumed = lab.expect(0, &format!("{advise} --out cut --json"));
    assert!(resumed.err.contains("Resuming") && !resumed.err.contains("against itself"));
    let resumed: Value = serde_json::from_str(&resumed.out).unwrap();
    let whole = lab.json(&format!("{advise} --out whole"));
    assert!(whole["written"].is_object(), "{whole}");
    for key in ["advice", "tried", "written"] {
        assert_eq!(resumed[key], whole[key]);
    }

    // If the stacked ideas fail, the best idea alone takes their place.
    stack_material(&lab, "whole", HARMFUL, &[]);
    let found = lab.json(&format!("{advise} --out whole"));
    let (written, best) = (&found["written"], &found["advice"][0]);
    assert!(written["alone"].is_u64() && written["elo"] == best["elo"], "{found}");
    assert!(lab.read("new.rhai").contains(&format!("term({}", written["added"][0][0])));
}

#[test]
fn folders_of_version_0_2_open_and_their_seeds_give_the_same_numbers() {
    let lab = Lab::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/improved-0.2");
    let mut waiting = vec![stored.clone()];
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else {
            let name = path.strip_prefix(&stored).unwrap().to_str().unwrap();
            lab.write(name, std::fs::read(&path).unwrap());
        }
    }
    for (folder, words) in [
        ("tune", "Tuning changed 1 of 1 number, over 200 games."),
        ("train", "Training moved 2 of 2 weights, from 476 positions"),
        ("advise", "better.rhai adds"),
    ] {
        let said = lab.expect(0, &format!("report {folder}")).out;
        assert!(said.contains(words), "{said}");
    }

    let tune = format!("tune plain.rhai --write t.rhai --games 200 --check-games 4 {SMALL}");
    assert_eq!(lab.json(&format!("{tune} --out tune"))["parameters"]["KING"], 63);
    let weights = read_floats(&lab, "train/scripts/trained.safetensors");
    let train = format!("train learner.rhai --write l.rhai --games 20 --check-games 4 {SMALL}");
    lab.expect(0, &format!("{train} --endgames 0 --out train"));
    assert_eq!(read_floats(&lab, "l.safetensors"), weights);
}
