//! `eval`, `check` and `--watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::json;

use crate::lab::Lab;
use crate::running::Running;

const LEAD: &str = "const MAN = 3;\nfn evaluatePosition(board) { print(\"seen\\x1b[2J\");
    term(\"men\", MAN * (board.pieces(getColor()).len() - board.pieces(!getColor()).len())) }";

#[test]
fn eval_shows_the_board_the_value_the_terms_and_the_log() {
    let lab = Lab::new();
    lab.write("lead.rhai", LEAD);
    let shown = lab.expect(0, "eval lead.rhai,MAN=5 --fen W:W21:B1,2 --for top").out;
    for part in ["square numbers", "value 5 for Black (top)", "men", "seen\\u{1b}[2J"] {
        assert!(shown.contains(part), "{shown}");
    }
    lab.write("list.txt", "w:w21:b1,2\r\n\r\nB:W99:B1\r\n[FEN \"B:W21:B1\"]");
    let lines = lab.expect(1, "eval lead.rhai --fens list.txt --json").json_lines();
    assert_eq!((&lines[0]["value"], &lines[0]["terms"]), (&json!(-3), &json!({ "men": -3 })));
    assert!(lines[1]["error"].as_str().unwrap().contains("list.txt line 3"));
    assert_eq!((&lines[2]["fen"], lines.len()), (&json!("B:W21:B1"), 3));
}

/// Rhai walks the whole nest at each assignment, and counts that as one operation.
#[test]
fn a_call_of_few_but_slow_operations_is_stopped() {
    let lab = Lab::new();
    let nest = "let a = [0]; loop { a = [[[[[[[[a.pop()]]]]]]]]; }";
    lab.write("nest.rhai", format!("fn evaluatePosition(board) {{\n{nest} }}"));
    let said = lab.expect(1, "eval nest.rhai --json").out;
    let limits = ["line 2: too slow", "line 2: values too large"];
    assert!(limits.iter().any(|limit| said.contains(limit)), "{said}");
}

#[test]
fn a_failure_comes_with_a_command_that_repeats_it() {
    let lab = Lab::new();
    let late = "const LAST = 99;\nfn evaluatePosition(board) { 1 / (LAST - board.getPly()) }";
    lab.write("my late.rhai", late);
    lab.write(
        "rates.rhai",
        "fn evaluatePosition(b) { 0 }\nfn rateMove(b, step) { [1][step.to.col] }",
    );
    for player in ["'my late.rhai,LAST=2,depth=2'", "rates.rhai,width=1"] {
        let report = lab.expect(1, &format!("search {player} --game hexapawn --size 5")).err;
        let (fault, command) = report.split_once("To see this again: plylab ").unwrap();
        assert!(
            fault.contains(".rhai:2:") && fault.contains('^') && fault.contains("square numbers")
        );
        let again = lab.expect(1, command.trim()).err;
        assert!(again.contains(fault.trim_start_matches("error: ")), "{again}");
    }
}

#[test]
fn check_gives_a_line_for_every_script() {
    let lab = Lab::new();
    lab.write("class/a.rhai", LEAD);
    lab.write("class/b.rhai", "fn evaluatePosition(board) { int x = 0; }");
    lab.write("class/c.rhai", "fn evaluatePosition(board) { 12 / board.kings(true).len() }");
    let lines = lab.expect(1, "check class/*.rhai --size 4 --json").json_lines();
    let verdicts: Vec<_> = lines.iter().map(|line| json!([line["ok"], line["backend"]])).collect();
    assert_eq!(
        verdicts,
        [json!([true, "compiled"]), json!([false, null]), json!([false, "compiled"])]
    );
    assert_eq!(lines[0]["problems"], json!([]));
    assert!(lines[1]["problems"][0].as_str().unwrap().contains("let x = 0"));
    assert!(lines[2]["problems"][0].as_str().unwrap().contains("division by zero"));
    lab.expect(2, "check missing.rhai");
}

#[test]
fn bench_warns_on_one_line_and_shows_no_empty_column() {
    let lab = Lab::new();
    lab.write(
        "slow.rhai",
        "fn evaluatePosition(board) { let s = \"a\" + board.getSize(); s.len() }",
    );
    let ran = lab.expect(0, "bench slow.rhai");
    let warning = "warning: slow.rhai line 1: `len` of a string cannot be compiled, so the script is \
        interpreted, which is 500 to 30,000 times slower\n";
    assert!(ran.err.ends_with(warning), "{ran:?}");
    assert!(ran.out.starts_with("script     interpreted ns\n"), "{ran:?}");
}

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn a_watch_runs_again_after_each_save_in_one_results_folder() {
    let lab = Lab::new();
    lab.write("lead.rhai", LEAD);
    let mut command = lab.command("match lead.rhai material --games 2 --depth 1 --watch");
    let mut watching =
        Watching(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut notes = BufReader::new(watching.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut next_run =
        || notes.by_ref().take_while(|line| !line.contains("Watching")).collect::<String>();
    next_run();
    lab.write("lead.rhai", "fn evaluatePosition(board) { i++ }");
    assert!(next_run().contains("i += 1"));
    // As editors do: write another file, and rename it into place.
    lab.write("lead.tmp", LEAD.replace("MAN = 3", "MAN = 77"));
    std::fs::rename(lab.path("lead.tmp"), lab.path("lead.rhai")).unwrap();
    next_run();
    let played = std::fs::read_dir(lab.path("results/match/scripts")).unwrap();
    let mut played = played.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    assert!(played.any(|text| text.contains("MAN = 77")));
    assert!(!lab.path("results/match.1").exists());
}

#[test]
fn a_watch_follows_its_file_into_a_folder_that_is_replaced() {
    // Windows lets nobody rename a folder that a process is in.
    for (within, file) in
        [("", "lab/lead.rhai"), ("lab", "lead.rhai")].iter().take(if cfg!(unix) { 2 } else { 1 })
    {
        let lab = Lab::new();
        lab.write("lab/lead.rhai", LEAD);
        let mut command = lab.command(&format!("eval {file} --watch --json"));
        let mut watching = Running::start(command.current_dir(lab.path(within)));
        watching.line();
        for value in ["41", "4242"] {
            lab.write("new/lead.rhai", format!("fn evaluatePosition(board) {{ {value} }}"));
            std::fs::rename(lab.path("lab"), lab.path(value)).unwrap();
            std::fs::rename(lab.path("new"), lab.path("lab")).unwrap();
            assert!(watching.line().contains(&format!("\"value\":{value}")));
        }
    }
}

#[test]
fn a_timeout_stops_a_call_that_is_under_way() {
    let lab = Lab::new();
    lab.write("stuck.rhai", "fn evaluatePosition(board) { let i = 0; while i < 8 { print(i); } }");
    lab.expect(1, "match stuck.rhai random --timeout 50ms --games 2 --out out");
    let stopped = "timeout,\"no move within 50ms: stuck.rhai line 1: this was still running";
    assert_eq!(lab.read("out/games.csv").matches(stopped).count(), 2);
    let ran = lab.expect(1, "search stuck.rhai --timeout 50ms");
    assert!(ran.err.contains("the time was up"), "{}", ran.err);
}
