//! Every kind of bot gets a script's help: `check`, `search`, nodes, and the log of a forfeit.

use std::time::Duration;

use serde_json::json;

use crate::lab::Lab;
use crate::mock_bot::Step::*;
use crate::mock_bot::{bot, say};
use crate::referee::{JUMP, games};
use crate::running::Running;

/// A shipped heuristic, served as an `exec:` player.
fn served(player: &str) -> String {
    let command = format!("exec:'{}' bot {player} --stdio", env!("CARGO_BIN_EXE_plylab"));
    shlex::try_quote(&command).unwrap().into()
}

#[test]
fn nodes_are_those_that_a_bot_reports_and_blank_if_it_reports_none() {
    let lab = Lab::new();
    let counts = bot(&lab, "counts", &[say("info nodes 7\ninfo depth 3 nodes 40\nmove 9 18 25")]);
    let silent = bot(&lab, "silent", &[say("move 9 18 25")]);
    lab.expect(0, &format!("referee {counts} {silent} {JUMP} --max-plies 1"));
    assert_eq!(games(&lab, &["top", "top_nodes", "bottom_nodes"]), ["counts|40|", "silent||"]);
    assert_eq!(games(&lab, &["top", "top_evals", "bottom_evals"]), ["counts||", "silent||"]);
    lab.expect(0, "report results/referee");
    let [told, untold] = [counts, silent].map(|bot| lab.json(&format!("search {bot} {JUMP}")));
    assert_eq!(json!([told["move"], told["nodes"], told["depth"]]), json!(["9x18x25", 40, 3]));
    assert_eq!(json!([untold["nodes"], untold["depth"]]), json!([null, null]));
}

#[test]
fn a_log_keeps_its_indents() {
    let lab = Lab::new();
    let draws = bot(&lab, "draws", &[say("log   b b\nmove 9 18 25")]);
    assert_eq!(lab.json(&format!("search {draws} {JUMP}"))["log"], json!(["  b b"]));
}

#[test]
fn a_watch_follows_a_java_bots_files_and_a_bare_source_is_pointed_to_java() {
    let lab = Lab::new();
    lab.write("ann/src/Bot.java", "class Bot implements referee.Player {}");
    lab.refuses("search ann/src/Bot.java", "give java:ann");
    // In this game it is refused at once, so no JDK is needed.
    let watch = "check java:ann --game othello --watch --json";
    let mut watching = Running::start(&mut lab.command(watch));
    watching.line();
    lab.write("ann/src/Bot.java", "class Bot implements referee.Player { int edited; }");
    assert!(watching.line().contains("java:ann"));
}

#[test]
fn a_served_script_reports_the_nodes_of_its_search() {
    let lab = Lab::new();
    let found = lab.json(&format!("search {}", served("example,depth=3")));
    assert_eq!(found["depth"], 3);
    let logged = format!("{} nodes", found["nodes"]);
    assert!(found["log"][0].as_str().unwrap().ends_with(&logged), "{found}");
}

#[test]
fn a_forfeit_keeps_both_ends_of_a_long_trace_through_a_merge_and_a_rerun() {
    let lab = Lab::new();
    let trace = format!("Overflow: <b>first</b>\n{}\tat last\n", "\tat deeper\n".repeat(1000));
    let steps = [say("log thinking"), WriteError(trace.into()), Exit(1)];
    let player =
        serde_json::to_string(&shlex::split(&bot(&lab, "deep", &steps)).unwrap()[0]).unwrap();
    lab.write(
        "a.toml",
        format!("games = 4\nplayer = [{{script = {player}}}, {{script = 'random'}}]"),
    );
    for shard in 1..=2 {
        let ran = lab.expect(1, &format!("run a.toml --shard {shard}/2 --out {shard}"));
        assert_eq!(ran.err.matches("at last").count(), 1, "{}", ran.err);
    }
    lab.expect(1, "merge 1 2 --out all");
    let log = lab.read("all/forfeits/4.txt");
    assert!(log.starts_with("thinking\nOverflow: <b>first</b>\n") && log.ends_with("\tat last\n"));
    assert!(log.contains("[402 lines left out]"), "{log}");
    let page = lab.read("all/report.html");
    assert!(page.contains("thinking\nOverflow: &lt;b&gt;first") && page.contains("data-picture"));
    lab.expect(0, "match example random --depth 1 --games 4 --out all");
    assert_eq!(lab.read("all.1/forfeits/4.txt"), log);
    assert!(!lab.path("all/forfeits").exists());
}

#[test]
fn check_passes_a_sound_bot_in_the_situations_of_each_game() {
    let lab = Lab::new();
    for (game, situation) in
        [("othello --size 4", "a pass"), ("connect4 --size 4", "a full column")]
    {
        let found = lab.json(&format!("check {} --game {game}", served("random")));
        let passes = found["passes"].as_array().unwrap();
        assert!(passes.contains(&json!(situation)) && passes.contains(&json!("a short clock")));
        assert_eq!(json!([found["ok"], found["failed"]]), json!([true, 0]));
    }
}

#[test]
fn check_fails_a_bot_that_ignores_a_short_clock_and_its_command_shows_the_fault_again() {
    let lab = Lab::new();
    let slow = bot(&lab, "slow", &[Sleep(Duration::from_millis(600)), say("move 1 4")]);
    let ran =
        lab.expect(1, &format!("check {slow} --game hexapawn --size 3 --fen W:W1:B9 --threads 8"));
    let late = "no move within 500ms, though it was given 100ms (a short clock, as White)";
    assert!(ran.out.contains(late), "{}", ran.out);
    let mut again =
        ran.out.lines().filter_map(|line| line.strip_prefix("To see this again: plylab "));
    assert!(lab.expect(1, again.next_back().unwrap()).err.contains("no move within 500ms"));
}
