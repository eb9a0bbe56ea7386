//! `cost`.

use serde_json::json;

use crate::lab::Lab;
use crate::mock_bot::{bot, say};
use crate::stored::{COUNTER, Row, column};
use crate::workbench::Bench;

const COST: &str = "results/cost/cost.csv";
const POSITIONS: &str = "results/cost/positions.csv";
/// One position needs no games to be played, and so is quick.
const PAWNS: &str = "--game hexapawn --size 5 --positions 1";

fn number(row: &Row, name: &str) -> f64 {
    row[name].parse().unwrap()
}

/// Such as "minimax 1, minimax 2".
fn searches(rows: &[Row]) -> String {
    let each = rows.iter().map(|row| format!("{} {}", row["algorithm"], row["depth"]));
    each.collect::<Vec<_>>().join(", ")
}

fn without_times(mut rows: Vec<Row>) -> Vec<Row> {
    rows.iter_mut().for_each(|row| row.retain(|column, _| column != "ms"));
    rows
}

#[test]
fn its_counts_are_those_of_search_and_its_sentence_is_true() {
    let lab = Lab::new();
    let said = lab.expect(0, "cost example --positions 4 --depths 4 --seed 5").out;
    let (rows, positions) = (lab.table(COST), lab.table(POSITIONS));
    assert_eq!(searches(&rows), "minimax 4, alphabeta 4, fast 4");
    assert!(number(&positions[0], "ply") == 0.0 && number(&positions[3], "ply") > 20.0);
    for row in &rows {
        let flags = format!("--depth 4 --algorithm {} --quiescence off --seed 5", row["algorithm"]);
        let search = |it: &Row| lab.json(&format!("search example {flags} --fen {}", it["fen"]));
        let found: Vec<_> = positions.iter().map(search).collect();
        for count in ["nodes", "evals", "cutoffs"] {
            let total: f64 = found.iter().map(|it| it[count].as_f64().unwrap()).sum();
            assert_eq!(number(row, count), total / 4.0, "{count} in {row:?}");
        }
        let tree: f64 = (0..=4).map(|ply| number(row, "branching").powi(ply)).sum();
        assert!((tree / number(row, "nodes") - 1.0).abs() < 1e-3, "{row:?}");
    }
    let share = 100.0 * number(&rows[1], "nodes") / number(&rows[0], "nodes");
    let sentence = format!("At depth 4, alpha-beta enters {share:.0}% of minimax's nodes.");
    assert!(said.contains(&sentence), "{said}");
}

#[test]
fn minimax_enters_what_perft_counts_in_every_game() {
    for game in ["draughts", "international", "hexapawn", "breakthrough", "othello", "connect4"] {
        let lab = Lab::new();
        let flags = "--algorithms minimax --depths 2..3 --positions 2";
        let found = lab.json(&format!("cost example --game {game} {flags}"));
        let perft = |depth: u32| -> f64 {
            let of = |position: &serde_json::Value| {
                let fen = position["fen"].as_str().unwrap();
                let counted = lab.json(&format!("perft {depth} --game {game} --fen {fen}"));
                counted["nodes"].as_f64().unwrap()
            };
            found["positions"].as_array().unwrap().iter().map(of).sum::<f64>() / 2.0
        };
        let (rows, to_depth_2) = (&found["cost"], 1.0 + perft(1) + perft(2));
        assert_eq!([&rows[0]["nodes"], &rows[1]["nodes"]], [to_depth_2, to_depth_2 + perft(3)]);
        assert_eq!(rows[1]["cutoffs"], 0.0, "{game}");
    }
}

#[test]
fn a_search_counts_the_cutoffs_that_its_trace_shows() {
    let lab = Lab::new();
    let found = lab.json("search example --depth 3 --trace t.txt");
    let shown = lab.read("t.txt").matches(" cutoff, ").count();
    assert!(shown > 0 && found["cutoffs"] == shown, "{found}");
}

#[test]
fn the_budget_leaves_out_whole_depths_and_names_them() {
    let lab = Lab::new();
    let said = lab.expect(0, "cost example --positions 1 --depths 3..8 --budget 1ms").out;
    let rows = lab.table(COST);
    let spent: f64 = rows.iter().map(|row| number(row, "nodes")).sum();
    assert!((2_000.0..=6_000.0).contains(&spent), "{spent}");
    assert!(searches(&rows).starts_with("minimax 3, alphabeta 3, alphabeta 4,"), "{said}");
    assert!(said.contains("take too long: minimax at depths 4 to 8; alpha-beta at "), "{said}");
}

#[test]
fn the_clock_cuts_a_search_short_and_keeps_none_of_it() {
    let lab = Lab::new();
    let found = lab.json(&format!("cost example {PAWNS} --algorithms fast --max-time 1us"));
    assert_eq!((&found["cost"], &found["left_out"][0]["why"]), (&json!([]), &json!("time")));
    assert!(found["warnings"][0].as_str().unwrap().contains("fast at depths 1 to 8"), "{found}");
}

#[test]
fn every_kind_of_player_is_measured() {
    let lab = Lab::new();
    lab.write("narrow.rhai", format!("{COUNTER}\nfn rateMove(board, step) {{ step.to.col }}"));
    lab.write(
        "Flat.java",
        "public class EvaluatePosition { static int evaluatePosition(AIBoard board) { return 0; } }",
    );
    let counting = bot(&lab, "ada", &[say("info nodes 57 depth 2"), say("move 9 13")]);
    let silent = bot(&lab, "bo", &[say("move 9 13")]);
    let players = format!("Flat.java narrow.rhai,width=2 mcts,playouts=30 {counting} {silent}");
    let said =
        lab.expect(0, &format!("cost {players} --positions 1 --depth 2 --algorithm minimax"));
    let rows = lab.table(COST);
    assert_eq!(searches(&rows), "minimax 2, minimax 2, mcts , bot 2, bot ");
    let playouts = format!("{}.00", lab.json("search mcts,playouts=30")["nodes"]);
    assert_eq!(column(&rows, "nodes"), ["57.00", "7.00", &playouts, "57.00", ""]);
    assert_eq!(column(&rows, "evals"), ["49.00", "4.00", "30.00", "", ""]);
    assert_eq!(column(&rows, "branching"), ["7.000", "2.000", "", "7.000", ""]);
    for sentence in ["narrow width=2 enters 12% of the nodes that Flat", "bo did not report its"] {
        assert!(said.out.contains(sentence), "{}", said.out);
    }
    assert!(lab.read("ada.txt").contains(" - 200\n"), "a bot is told of 200 ms");
    lab.refuses("repeat results/cost", "is a bot or a person");
}

#[test]
fn a_failing_script_keeps_its_shallower_depths() {
    let lab = Lab::new();
    lab.write("frail.rhai", "fn evaluatePosition(board) {\n    1 / (board.getPly() - 3)\n}");
    let ran = lab.expect(1, &format!("cost frail.rhai {PAWNS} --algorithms fast --depths 1..4"));
    assert_eq!(searches(&lab.table(COST)), "fast 1, fast 2");
    assert!(ran.out.contains("failed: fast at depths 3 and 4; in position 1, frail.rhai line 2"));
}

#[test]
fn its_folder_is_reported_repeated_and_never_lost() {
    let lab = Lab::new();
    lab.write("mine.rhai", COUNTER);
    let play = "match mine.rhai random --game hexapawn --size 5 --depth 1 --games 2 --out r";
    lab.expect(0, play);
    let games = lab.read("r/games.csv");
    let flags = "--game hexapawn --size 3 --depths 1..3 --positions 50";
    let measured = lab.expect(0, &format!("cost mine.rhai,PAWN=2 {flags} --out r"));
    assert!(lab.read("r.1/games.csv") == games && !lab.path("r/games.csv").exists());
    assert!(!measured.err.contains("warning"), "{}", measured.err);

    let derived =
        ["cost.csv", "positions.csv", "report.html", "charts/nodes.svg", "charts/time.svg"];
    let before = derived.map(|file| lab.read(&format!("r/{file}")));
    for file in derived.into_iter().chain(["../mine.rhai"]) {
        std::fs::remove_file(lab.path(&format!("r/{file}"))).unwrap();
    }
    assert_eq!(lab.expect(0, "report r").out, measured.out);
    assert_eq!(derived.map(|file| lab.read(&format!("r/{file}"))), before);
    assert!(lab.path("r/charts/branching.png").is_file());

    assert!(lab.expect(0, "repeat r --out again").err.contains("9 of the 9 rows in r came out"));
    let [first, again] = ["r", "again"].map(|it| lab.table(&format!("{it}/cost.csv")));
    assert_eq!(without_times(first), without_times(again));

    for command in ["replay r", "analyse r", "report r --anonymous public"] {
        lab.refuses(command, "r holds what `cost` measured, and no games");
    }
    lab.write("mine.rhai", COUNTER);
    assert!(!lab.expect(0, play).err.contains("warning"));
    assert_eq!(lab.read("r.2/cost.csv"), before[0]);
}

#[test]
fn what_cannot_be_measured_is_refused() {
    let lab = Lab::new();
    lab.write("notes/todo.txt", "mine");
    lab.refuses("cost example --positions 1 --out notes", "is not a results folder");
    lab.refuses("cost random", "`random` has no search to measure");
    lab.refuses("cost example,time=1s", "cannot have the key `time`");
    lab.refuses("cost example --algorithms minimax,alfabeta", "did you mean `alphabeta`?");
    lab.refuses("cost example --fen B:W1:B", "already over");
    assert_eq!(lab.listing(""), ["notes"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_finished_depths_and_the_same_command_goes_on() {
    use crate::mock_bot::{HANG, Step};
    use crate::running::{Running, wait_until};

    let lab = Lab::new();
    let slow = bot(&lab, "ada", &[Step::Hold, HANG]);
    let command = format!("cost example {slow} --positions 1 --depths 1..2 --timeout none");
    let mut running = Running::start(&mut lab.command(&command));
    wait_until("the bot is asked", || lab.path("holding").exists());
    running.signal(nix::sys::signal::Signal::SIGINT);
    assert_eq!(running.status(), Some(130));
    assert!(lab.expect(0, "report results/cost").out.contains("unfinished, and so far lacks ada."));
    let kept = lab.table(COST);
    bot(&lab, "ada", &[say("move 9 13")]);
    assert!(lab.expect(0, &command).err.contains("Resuming"));
    assert_eq!((&lab.table(COST)[..6], lab.table(COST).len()), (&kept[..], 7));
}

#[test]
fn the_workbench_measures_and_sweeps() {
    let lab = Lab::new();
    let bench = Bench::open(&lab);
    // The page's Depth menu does not apply to this job.
    let job = json!({ "job": "cost", "players": ["example"], "depths": "1..2", "positions": 1 });
    let choices = json!({ "game": "othello", "size": 6, "depth": null });
    bench.call(json!({ "call": "start", "job": job, "choices": choices, "allowed": [] })).unwrap();
    let mut statuses = bench.events().map(|mut event| event["job"].take());
    let status = statuses.find(|job| job.is_object() && job["state"] != "running").unwrap();
    let shown = bench.call(json!({ "call": "run", "run": status["run"] })).unwrap();
    let answer = &shown["answers"][0];
    assert_eq!(answer["table"]["rows"][1][3], "17", "{status}");
    assert!(answer["charts"][2]["name"] == "branching" && shown["report"].is_object());
    assert_eq!(bench.call(json!({ "call": "runs" })).unwrap()[0]["state"], "finished");

    let players = ["example", "random"];
    let job = json!({ "job": "match", "players": players, "games": 2, "sweep": ["depth=1,2"] });
    let shown = bench.call(json!({ "call": "run", "run": bench.finish(job)["run"] })).unwrap();
    assert_eq!(shown["chart"]["name"], "sweep");
}

#[test]
fn a_depth_within_another_players_time_may_not_be_the_deepest() {
    let lab = Lab::new();
    let players = "example mcts,playouts=20000";
    let ran = lab.expect(0, &format!("cost {players} {PAWNS} --algorithms alphabeta --depths 1"));
    assert!(ran.out.contains("to reach depth 1 or more with alpha-beta."), "{}", ran.out);
}
