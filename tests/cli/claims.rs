//! What the summary, the tables and the page say, held to the games and to each other.

use serde_json::Value;

use crate::lab::Lab;
use crate::stored::{COUNTER, column};

const REPEATING: &str = "match champion example --size 5 --depth 2 --seed 3";
const JUDGE: &str = "--judge champion,nodes=1500,endgames=2";

fn number(json: &Value) -> f64 {
    json.as_f64().unwrap()
}

#[test]
fn repeated_games_widen_every_interval_alike() {
    let lab = Lab::new();
    let found = lab.json(&format!("{REPEATING} --games 200 --out r"));
    let (pairing, first) = (&found["pairings"][0], &found["standings"][0]);
    let verdict = pairing["verdict"].as_str().unwrap();
    assert!(
        verdict.contains("cannot yet be told") && verdict.contains("−0.08 to +44)"),
        "{verdict}"
    );
    assert_eq!(lab.table("r/pairings.csv")[0]["elo_low"], "-0.08");
    assert_eq!([&pairing["elo_low"], &first["elo_low"]], [-0.08, -0.04]);
    assert!((0.97..0.975).contains(&number(&pairing["los"])), "{pairing}");
    assert!((0.499..0.5).contains(&number(&first["score_low"])), "{first}");
    assert!(lab.read("r/charts/win-rates.svg").contains("50.0% to 56."));
}

#[test]
fn sprt_accepts_a_lead_only_with_the_verdict_on_any_threads() {
    let lab = Lab::new();
    let [one, many] = [1, 3].map(|threads| {
        lab.json(&format!(
            "{REPEATING} --games 600 --sprt 0,30 --threads {threads} --out r{threads}"
        ))
    });
    assert_eq!([&one["sprt"], &one["pairings"]], [&many["sprt"], &many["pairings"]]);
    let pairing = &one["pairings"][0];
    assert!(number(&pairing["distinct_games"]) < 0.9 * number(&pairing["games"]), "{pairing}");
    assert_eq!(one["sprt"]["verdict"] == "H1", number(&pairing["elo_low"]) > 0.0, "{one}");
    assert!(!one["notes"].to_string().contains("unfinished"), "{one}");
}

#[test]
fn judgement_is_the_cause_only_where_the_script_keeps_the_move_at_the_depths_named() {
    let lab = Lab::new();
    let player = "formation,KING=60,BACK_RANK=-10";
    lab.expect(0, &format!("match {player},name=f samuel --size 6 --depth 1 --games 30 --out r"));
    let found = lab.json(&format!("analyse r --player f --all {JUDGE}"));
    let rows = lab.table("r/analysis.csv");
    for cause in ["judgement", "tie", "unsettled", "horizon"] {
        let rows: Vec<_> = rows.iter().filter(|row| row["cause"] == cause).take(3).collect();
        assert!(!rows.is_empty(), "no mistake is of {cause}");
        for row in rows {
            let best_moves = |depth: &str| -> Vec<Value> {
                let (game, ply) = (&row["game"], row["ply"].parse::<u32>().unwrap() - 1);
                let search = format!("search {player} --from r --number {game} --ply {ply}");
                let ranked = lab.json(&format!("{search} --depth {depth} --all"));
                let score = |of: &Value| [of["value"].clone(), of["win_in"].clone()];
                let moves = ranked["moves"].as_array().unwrap().iter();
                let best = moves.filter(|each| score(each) == score(&ranked));
                best.map(|each| each["move"].clone()).collect()
            };
            assert_eq!(row["depths"], "2 3 4 5");
            let best: Vec<_> = row["depths"].split(' ').map(best_moves).collect();
            let made = Value::from(row["move"].as_str());
            let is_kept = best.iter().all(|moves| moves.contains(&made));
            let is_alone = best.iter().all(|moves| moves.len() == 1);
            let expected = [cause == "judgement", cause == "tie"];
            assert_eq!([is_kept && is_alone, is_kept && !is_alone], expected, "{row:?}");
        }
    }
    for position in found["positions"].as_array().unwrap() {
        assert!(position["cause"] == "judgement" || position["term"].is_null(), "{position}");
    }
    let page = lab.read("r/report.html");
    assert!(page.contains("at depths 2, 3, 4 and 5 it still chooses this move"));
    assert!(page.contains("as high, so chance chooses"));
    assert!(page.contains("another poor move"));
    assert!(page.contains("<ul class=\"verdicts\">"), "the match keeps its verdict");
    assert_sentence_names_the_tables_worst_stage(&lab.expect(0, "report r").out);
}

fn assert_sentence_names_the_tables_worst_stage(summary: &str) {
    let row = summary.lines().find(|line| line.starts_with("f  ")).expect(summary);
    let rates = row.split_whitespace().skip(4).map(|cell| cell.parse::<f64>().unwrap());
    let stages = ["opening", "middle game", "ending"].into_iter().zip(rates);
    let (stage, rate) = stages.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    assert!(summary.contains(&format!("most often in the {stage} ({rate:.1})")), "{summary}");
}

#[test]
fn the_next_step_is_about_the_users_script_even_when_it_wins() {
    let lab = Lab::new();
    lab.write("mine.rhai", COUNTER);
    let out = lab.expect(0, "match mine.rhai,depth=4 example,depth=1 --size 6 --games 10").out;
    // A command to paste has double quotes on Windows.
    assert!(out.replace('"', "'").contains("plylab advise 'mine.rhai,"), "{out}");
    assert!(!out.contains("--player example"), "{out}");
    let (_, command) = out.split_once("against champion: plylab ").expect(&out);
    lab.expect(0, &format!("{} --games 2", command.trim()));
}

#[test]
fn the_champion_of_the_next_step_searches_as_the_users_script_did() {
    let lab = Lab::new();
    lab.write("mine.rhai", COUNTER);
    let flags = "--size 6 --games 4 --depth 3 --clock 1m --quiescence false";
    let out = lab.expect(0, &format!("match mine.rhai random {flags}")).out;
    assert!(out.contains("champion,depth=3,clock=1m,quiescence=false"), "{out}");
}

#[test]
fn a_class_keeps_its_warnings_and_its_whole_names() {
    let lab = Lab::new();
    let long = "Featherstonehaugh_Wilhelmina Alexandrina_2026011701";
    lab.write(&format!("class/{long}.rhai"), COUNTER);
    lab.write("class/bo.rhai", COUNTER);
    lab.write("class.toml", "size = 6\ngames = 4\nsearch.depth = 1\n[[player]]\nscript = 'class'");
    let class = "run class.toml";
    lab.expect(0, &format!("{class} --shard 1/2 --out a"));
    lab.expect(0, &format!("{class} --shard 2/2 --out b"));
    lab.expect(0, "merge a b --out merged");
    lab.expect(0, &format!("{class} --out resumed"));
    let games = lab.read("resumed/games.csv");
    lab.write("resumed/games.csv", games.split_inclusive('\n').take(2).collect::<String>());
    assert!(lab.expect(0, &format!("{class} --out resumed")).err.contains("Resuming"));
    for folder in ["merged", "resumed"] {
        std::fs::remove_file(lab.path(folder).join("report.html")).unwrap();
        let found = lab.json(&format!("report {folder}"));
        let [warning] = &found["warnings"].as_array().unwrap()[..] else { panic!("{found}") };
        let warning = warning.as_str().unwrap();
        assert!(warning.starts_with(&format!("{long} gives the same values as bo")), "{warning}");
        assert!(lab.read(&format!("{folder}/report.html")).contains(warning));
        assert!(column(&lab.table(&format!("{folder}/standings.csv")), "player").contains(&long));
    }
    let analysed = lab.expect(0, &format!("analyse merged --player '{long}' {JUDGE}")).out;
    assert!(analysed.contains(long) && !analysed.contains('…'), "{analysed}");
}

#[test]
fn a_stored_name_that_was_cut_short_needs_no_ellipsis() {
    let lab = Lab::new();
    lab.expect(0, "match material,name=Lovelace_Ada… random --size 6 --depth 1 --games 2 --out r");
    let found = lab.json(&format!("analyse r --player Lovelace_Ada_1815 {JUDGE}"));
    assert_eq!(found["players"][0]["player"], "Lovelace_Ada…");
}

#[test]
fn a_bots_clock_is_not_taken_for_its_pace() {
    let lab = Lab::new();
    let bot = crate::mock_bot::bot(&lab, "quick", &[crate::mock_bot::say("resign")]);
    let said = lab.run(&format!("match {bot} example --depth 1 --games 8")).err;
    assert!(said.starts_with("Playing 8 games. The first few will show"), "{said}");
}

#[test]
fn a_move_is_said_to_lose_the_game_only_when_its_figures_do() {
    let lab = Lab::new();
    lab.expect(0, "match material champion --depth 2 --games 4 --out r");
    let analyse = format!("analyse r --all {JUDGE}");
    let (found, said) = (lab.json(&analyse), lab.expect(0, &analyse).out);
    let is_true = |decided: &str, before: f64, after: f64| match decided {
        "lost" => before >= 0.35 && after <= 0.15,
        "let go" => before >= 0.85 && after <= 0.65,
        _ => decided.is_empty(),
    };
    for row in lab.table("r/analysis.csv") {
        let [before, after] = ["before", "after"].map(|key| row[key].parse().unwrap());
        assert!(is_true(&row["decided"], before, after), "{row:?}");
    }
    for position in found["positions"].as_array().unwrap() {
        let decided = position["decided"].as_str().unwrap_or_default();
        assert!(is_true(decided, number(&position["before"]), number(&position["after"])));
        let words = match decided {
            "lost" => "loses the game",
            "let go" => "lets the win go",
            _ => "goes wrong",
        };
        let (game, ply, player) = (&position["game"], &position["ply"], &position["player"]);
        let heading = format!("Game {game}, ply {ply}: {} {words} with", player.as_str().unwrap());
        assert!(said.contains(&heading), "{heading}\n{said}");
    }
    assert!(said.contains("goes wrong"), "{said}");
}

#[test]
fn what_many_pairings_cannot_tell_is_said_once() {
    let lab = Lab::new();
    let six = "example material advancement formation mobility samuel";
    let said = lab.expect(0, &format!("match {six} endgame --size 6 --depth 1 --games 2")).out;
    assert_eq!(said.matches("cannot yet be told").count(), 1, "{said}");

    let found = lab.json(&format!("match {six} random --size 6 --depth 2 --games 12 --out r"));
    let said = lab.expect(0, "report r").out;
    let pairings = found["pairings"].as_array().unwrap().iter();
    let (open, told): (Vec<_>, Vec<_>) = pairings
        .map(|pairing| pairing["verdict"].as_str().unwrap())
        .partition(|verdict| verdict.contains("cannot yet be told"));
    assert!(!told.is_empty() && told.iter().all(|verdict| said.contains(verdict)), "{said}");
    assert!(said.contains(&format!("In {} of the 21 pairings, it cannot", open.len())), "{said}");
}
