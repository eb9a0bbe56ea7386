use std::collections::HashMap;

use crate::lab::Lab;
use crate::weights::{read_floats, tensors};

/// `SCALE` stands for a number, and `FIXED` for a term.
const COUNTER: &str = "const PIECE = weights(2);
    fn lead(mine, theirs) { mine.len() - theirs.len() }
    fn evaluatePosition(board) {
        let us = getColor();
        let men = lead(board.men(us), board.men(!us));
        SCALE * (PIECE[0] * men + PIECE[1] * lead(board.kings(us), board.kings(!us)) + FIXED)
    }";

const QUICK: &str = "--write new.rhai --size 6 --nodes 60 --endgames 0 --check-games 100";

fn lab(scale: &str, fixed: &str) -> Lab {
    let lab = Lab::new();
    lab.write("mine.rhai", COUNTER.replace("SCALE", scale).replace("FIXED", fixed));
    lab
}

#[test]
fn a_script_on_any_scale_learns_that_pieces_are_good_and_kings_better() {
    for (scale, fixed, man) in
        [("1", "0", 0.0), ("1e-6", "0", 0.0), ("5000", "0", 0.0), ("1", "100 * men", 100.0)]
    {
        let lab = lab(scale, fixed);
        let found = lab.json(&format!("train mine.rhai --games 1500 {QUICK}"));
        let (header, weights) = read_floats(&lab, "new.safetensors");
        assert_eq!(
            (&header["PIECE"]["dtype"], &header["PIECE"]["shape"][0]),
            (&"F32".into(), &2.into())
        );
        let kings_worth = weights[1] / (weights[0] + man);
        assert!(
            weights[1] > 0.0 && (1.0..3.0).contains(&kings_worth),
            "{scale} {fixed}: {weights:?}"
        );
        assert!(found["elo_low"].as_f64().unwrap() > 0.0, "{found}");
        assert_eq!(lab.read("new.rhai"), lab.read("mine.rhai"));
    }
}

#[test]
fn the_lessons_and_a_hexapawn_script_learn_from_nothing() {
    let lab = Lab::new();
    lab.write(
        "pawns.rhai",
        "const SQUARES = weights(25);
        fn worth(pawns) { let sum = 0.0; for s in pawns { sum += SQUARES[s.number - 1]; } sum }
        fn evaluatePosition(board) {
            let lead = worth(board.men(true)) - worth(board.men(false).turned());
            if getColor() { lead } else { -lead }
        }",
    );
    for script in ["patterns --size 6", "network --size 6", "pawns.rhai --game hexapawn --size 5"] {
        let flags = "--write new.rhai --depth 2 --games 1500 --check-games 200";
        let lab_flags = if script.contains("hexapawn") { "" } else { "--endgames 0" };
        let found = lab.json(&format!("train {script} {flags} {lab_flags}"));
        assert!(found["elo_low"].as_f64().unwrap() > 0.0, "{script}: {found}");
        std::fs::remove_file(lab.path("new.safetensors")).unwrap();
    }
}

#[test]
fn a_network_learns_the_same_weights_on_any_threads_and_can_be_trained_again() {
    let lab = Lab::new();
    let flags = "--game connect4 --size 5x4 --depth 2 --games 1200 --check-games 200";
    let train = |script: &str, more: &str| lab.json(&format!("train {script} {flags} {more}"));
    let found = train("network,UNITS=20", "--write one.rhai --threads 1");
    assert!(found["elo_low"].as_f64() > Some(0.0), "{found}");
    assert!(found["tables"].as_array().unwrap().iter().all(|table| table["moved"] != 0), "{found}");
    train("network,UNITS=20", "--write three.rhai --threads 3 --out other");
    assert_eq!(read_floats(&lab, "one.safetensors"), read_floats(&lab, "three.safetensors"));
    let again = train("one.rhai", "--write again.rhai --out again");
    assert!(again["elo_high"].as_f64().is_none_or(|elo| elo >= 0.0), "{again}");
}

#[test]
fn a_network_that_is_trained_again_builds_on_what_each_round_accepts() {
    let lab = Lab::new();
    let flags = "--game connect4 --size 5x4 --depth 2 --check-games 200";
    lab.json(&format!("train network,UNITS=20 {flags} --games 100 --write weak.rhai"));
    let [one, three] = [1, 3].map(|threads| {
        let to = format!("--threads {threads} --out r{threads} --write w{threads}.rhai");
        let found = lab.json(&format!("train weak.rhai {flags} --games 2400 {to}"));
        assert!(found["elo_low"].as_f64() > Some(0.0), "{found}");
        read_floats(&lab, &format!("w{threads}.safetensors"))
    });
    assert_eq!(one, three);
}

#[test]
fn a_network_with_no_spread_is_told_so_once_and_early() {
    let lab = Lab::new();
    let network = "const INPUT = weights([20, 4]); const OUTPUT = weights([1, 4]); const LAST = weights(1);
        fn evaluatePosition(board) { sum_rows(board.men(getColor()), INPUT).clipped().dense(OUTPUT, LAST)[0] }";
    lab.write("dead.rhai", network);
    let flags = "--game connect4 --size 5x4 --depth 1 --write new.rhai --check-games 2";
    let said = lab.expect(0, &format!("train dead.rhai {flags} --games 4000")).err;
    let (before_the_last_round, _) = said.split_once("Round 4").expect(&said);
    let fault = "so far, `INPUT`, `OUTPUT` have no gradient";
    assert!(before_the_last_round.contains(fault) && said.matches(fault).count() == 1, "{said}");
    let flags = "--game connect4 --size 5x4 --write tuned.rhai";
    lab.refuses(&format!("tune dead.rhai {flags}"), "with `plylab train`");
}

#[test]
fn the_seed_decides_the_weights_and_a_rerun_resumes() {
    let lab = lab("1", "0");
    let train = |flags: &str| {
        let said = lab.expect(0, &format!("train mine.rhai --games 1200 {QUICK} {flags}")).err;
        (read_floats(&lab, "new.safetensors").1, said)
    };
    let (weights, said) = train("--threads 3");
    assert!(
        said.contains("Round 2, after 1,200 games: held-out loss") && !said.contains("warning"),
        "{said}"
    );
    assert_eq!(train("--threads 1 --out other").0, weights);
    assert_ne!(train("--seed 2 --out third").0, weights);
    let (again, said) = train("--export positions.csv");
    assert!(again == weights && said.contains("Resuming, after 2 rounds"), "{said}");

    let text = lab.read("positions.csv");
    let rows: Vec<HashMap<String, String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert!(
        rows.len() > 5_000
            && rows.iter().all(|row| (0.0..=1.0).contains(&row["score"].parse::<f64>().unwrap()))
    );
    assert_eq!([&rows[0]["held_out"], &rows[rows.len() - 1]["held_out"]], ["false", "true"]);
    lab.expect(0, &format!("eval new.rhai --size 6 --fen {}", rows[0]["fen"]));

    std::fs::remove_dir_all(lab.path("results/train/charts")).unwrap();
    assert!(lab.expect(0, "report results/train").out.contains("1,200 self-play games"));
    assert!(lab.read("results/train/charts/strength.svg").contains("against champion"));
    assert!(lab.read("results/train/charts/loss.svg").contains("held-out games"));

    let checkpoint =
        std::fs::read_dir(lab.path("other/tuning")).unwrap().next().unwrap().unwrap().path();
    let mut bytes = std::fs::read(&checkpoint).unwrap();
    bytes[2_000] ^= 1;
    std::fs::write(&checkpoint, bytes).unwrap();
    lab.refuses(
        &format!("train mine.rhai --games 1200 {QUICK} --out other"),
        "remove it to start again",
    );
}

#[test]
fn it_learns_from_a_results_folder_and_from_pdn() {
    let lab = lab("1", "0");
    lab.expect(0, "match material random example --size 6 --depth 2 --games 200 --out games");
    for from in ["games", "games/games.pdn"] {
        let found = lab.json(&format!("train mine.rhai --from {from} {QUICK}"));
        assert!(found["games"] == 600 && found["elo_low"].as_f64().unwrap() > 0.0, "{found}");
    }
    assert_eq!(lab.json(&format!("train mine.rhai --from games --games 50 {QUICK}"))["games"], 50);
    lab.refuses("train mine.rhai --from games --write new.rhai", "which needs --size 6");
    lab.refuses(
        &format!("train mine.rhai --from nowhere {QUICK}"),
        "no results folder or PDN file",
    );
    lab.refuses(
        &format!("train mine.rhai --from games/games.pdn --export games/games.pdn {QUICK}"),
        "reads",
    );
}

#[test]
fn a_badly_trained_script_still_learns() {
    let lab = lab("1", "0");
    let script = lab.read("mine.rhai").replace("weights(2)", "weights(1); const KING = weights(1)");
    lab.write("mine.rhai", script.replace("PIECE[1]", "KING[0]"));
    lab.write("mine.safetensors", tensors(&[("PIECE", 1.0), ("KING", -1.0)]));
    let found = lab.json(&format!("train mine.rhai --games 400 {QUICK}"));
    assert!(found["kept_original"] == false && found["elo_low"].as_f64() > Some(0.0), "{found}");
}

#[test]
fn games_that_are_all_drawn_are_blamed_and_not_the_script() {
    let lab = lab("1", "0");
    let draw = "[FEN \"B:W21,22,K30:B1,2,3,4\"] 1. 1-5 21-17 2. 2-6 30-25 1/2-1/2\n";
    for games in [3, 1_200] {
        lab.write("draws.pdn", draw.repeat(games));
        lab.refuses("train mine.rhai --from draws.pdn --write new.rhai", "are all drawn");
    }
    assert!(!lab.path("new.rhai").exists());
}

#[test]
fn a_table_that_cannot_learn_is_named() {
    let lab = lab("1", "ROUNDED[0].floor()");
    let script =
        format!("const SPARE = weights(3); const ROUNDED = weights(3); {}", lab.read("mine.rhai"));
    lab.write("mine.rhai", script);
    let ran = lab.expect(0, &format!("train mine.rhai --games 100 {QUICK}"));
    let said = ran.out + &ran.err;
    assert!(
        said.contains("`SPARE` is never read") && said.contains("`ROUNDED` has no gradient"),
        "{said}"
    );
    assert!(!said.contains("`PIECE`"), "{said}");
    for (script, cause) in [
        ("fn evaluatePosition(board) { 1 }", "has no `weights(...)` to learn"),
        ("const T = weights(1); fn evaluatePosition(board) { 1 }", "never reads `T`"),
        ("const T = weights(1); fn evaluatePosition(board) { T[0] * T[0] }", "`T` has no gradient"),
        (
            "const T = weights(1); fn evaluatePosition(board) { T[board.kings(true).len()] }",
            "mine.rhai:1",
        ),
        (
            "const T = weights(1); fn evaluatePosition(board) { T[\"a b\".split(`${board.getPly()}`).len() - 1] }",
            "only a script that compiles",
        ),
    ] {
        lab.write("mine.rhai", script);
        lab.refuses(&format!("train mine.rhai --games 1000 {QUICK}"), cause);
    }
}

#[test]
fn it_writes_over_nothing_that_it_reads() {
    let lab = lab("1", "0");
    for (flags, cause) in [
        ("--write mine.rhai", "must be another file"),
        ("--write mine.txt", "ends in .rhai"),
        ("--write new.rhai --export ./new.safetensors", "a file of its own"),
        ("--write new.rhai --export results/train/games.csv", "belongs to the results"),
    ] {
        lab.refuses(&format!("train mine.rhai --games 10 --endgames 0 {flags}"), cause);
    }
}
