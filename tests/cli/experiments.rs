//! `match` and `run`: what is played.

use std::collections::BTreeSet;

use crate::lab::Lab;
use crate::stored::{COUNTER, FRAGILE, column};

#[test]
fn each_pairing_plays_the_same_openings_from_both_sides_on_any_threads() {
    let lab = Lab::new();
    let command = "match material material,depth=2 random --depth 1 --games 4 --quiet-plies 6";
    lab.expect(0, &format!("{command} --threads 1 --out one"));
    lab.expect(0, &format!("{command} --threads 5 --out five"));
    let games = lab.games("one");
    assert_eq!(games, lab.games("five"));
    assert_eq!(column(&games, "pair").join(" "), "1 1 2 2 3 3 4 4 5 5 6 6");
    for pair in games.chunks(2) {
        assert_eq!((&pair[0]["top"], &pair[0]["bottom"]), (&pair[1]["bottom"], &pair[1]["top"]));
    }
    let ballots = games.iter().map(|game| game["moves"].split(' ').take(3).collect::<Vec<_>>());
    assert_eq!(ballots.collect::<BTreeSet<_>>().len(), 2);
}

#[test]
fn a_gauntlet_starts_from_a_fen() {
    let lab = Lab::new();
    let fen = "W:W21,22,K30:B1,2,K3";
    lab.expect(
        0,
        &format!("match random,name=hero random random --pairing gauntlet --games 6 --fen {fen}"),
    );
    assert_eq!(column(&lab.table("results/match/pairings.csv"), "player"), ["hero", "hero"]);
    assert_eq!(column(&lab.games("results/match"), "start"), [fen; 12]);
}

#[test]
fn too_few_openings_mean_fewer_games_and_a_bad_one_is_named() {
    let lab = Lab::new();
    lab.write("book.pdn", "1. 11-15 23-19 *\n\n1. 9-20 *\n\n1. 9-13 *\n");
    let ran = lab.expect(1, "match random random --openings book.pdn --games 10");
    assert!(ran.err.contains("game 2") && ran.err.contains("plays 4 games, not 10"), "{ran:?}");
    assert_eq!(column(&lab.games("results/match"), "opening_plies"), ["2", "2", "1", "1"]);
}

#[test]
fn a_verdict_knows_how_many_openings_a_file_has_left() {
    let lab = Lab::new();
    let command = "match material random --depth 3 --openings book.pdn --games 4";
    let book = "1. 11-15 *\n\n1. 9-13 *\n\n1. 9-14 *\n\n1. 11-15 *\n\n1. 10-14 *\n\n";
    for (more, advice) in [
        ("", "3 new openings to tell, at this rate, but these games leave only 2 of the 4."),
        ("1. 12-16 *\n", "About 6 more games could tell, at this rate."),
    ] {
        lab.write("book.pdn", [book, more].concat());
        let out = lab.expect(0, &format!("{command} --out run{}", more.len())).out;
        assert!(out.contains(advice), "{out}");
    }
}

#[test]
fn a_sequential_test_stops_at_the_same_game_on_any_threads_and_after_any_cap() {
    let lab = Lab::new();
    let command = "match material random --game hexapawn --size 5 --depth 2 --sprt -10,60";
    let summary = lab.json(&format!("{command} --games 400 --threads 1 --out one"));
    assert_eq!(summary["sprt"]["verdict"], "H1");
    let games = lab.games("one");
    assert!(games.len() < 100);
    lab.expect(0, &format!("{command} --games 4 --out many"));
    lab.expect(0, &format!("{command} --games 200 --threads 8 --out many"));
    assert_eq!(lab.games("many"), games);
}

#[test]
fn a_sweep_plays_every_combination_in_full() {
    let lab = Lab::new();
    lab.write("lab/mine.rhai", COUNTER);
    lab.write(
        "lab/e.toml",
        r#"game = "hexapawn"
        games = 20
        search.depth = 2
        player = [{ script = "mine.rhai", set = { PAWN = 7 } }, { script = "random" }]
        sweep = { size = [5, 6], "mine.PAWN" = [-1, 1] }"#,
    );
    lab.expect(0, "run lab/e.toml");
    let pairings = lab.table("results/e/pairings.csv");
    let variants =
        ["size=5 mine.PAWN=-1", "size=5 mine.PAWN=1", "size=6 mine.PAWN=-1", "size=6 mine.PAWN=1"];
    assert_eq!(column(&pairings, "variant"), variants);
    assert_eq!(
        (column(&pairings, "player"), column(&pairings, "games")),
        (vec!["mine"; 4], vec!["20"; 4])
    );
    assert!(pairings[2]["score"] < pairings[3]["score"], "{pairings:?}");
    assert_eq!(lab.listing("results/e/scripts"), ["mine.rhai"]);
    lab.refuses("run lab/e.toml --size 4", "--size cannot be given, since the file sweeps it");
}

#[test]
fn a_setting_that_changes_nothing_is_warned_of() {
    let lab = Lab::new();
    lab.write(
        "e.toml",
        "max_plies = 9\nsweep.depth = [1, 2]\nplayer = [{script = 'random'}, {script = 'random'}]",
    );
    let warnings = lab.expect(0, "run e.toml --games 2").err;
    assert!(warnings.contains("sweeping `depth` changes nothing"), "{warnings}");
    assert!(warnings.contains("max_plies counts only"), "{warnings}");
}

#[test]
fn flags_override_a_file() {
    let lab = Lab::new();
    lab.write(
        "e.toml",
        "size = 10\nsearch.nodes = 9\nplayer = [{script = 'material'}, {script = 'random'}]",
    );
    lab.expect(0, "run e.toml --size 6 --games 2 --seed 5 --depth 1");
    lab.expect(0, "match material random --size 6 --games 2 --seed 5 --depth 1");
    assert_eq!(lab.games("results/e"), lab.games("results/match"));
}

#[test]
fn a_class_plays_on_without_its_broken_entries() {
    let lab = Lab::new();
    lab.write("in/ann.rhai", COUNTER);
    lab.write("in/Ann.2.RHAI", COUNTER);
    lab.write("in/bob.rhai", "fn evaluatePosition(board) {\n    1 +\n}");
    lab.write("in/cy.rhai", FRAGILE);
    lab.write(
        "e.toml",
        "game = 'hexapawn'\ngames = 4\n[[player]]\nscript = 'in/*.rhai'\ndepth = 3",
    );
    lab.refuses("run e.toml", "e.toml, line 4: ");
    lab.refuses("run e.toml", "To play the other 3 anyway, give --skip-broken");
    assert!(!lab.path("results").exists());
    let ran = lab.expect(1, "run e.toml --skip-broken");
    assert!(ran.out.contains("bob depth=3 was left out: bob.rhai line 3"), "{ran:?}");
    let games = lab.games("results/e");
    assert_eq!(games.len(), 12);
    let failed = games.iter().find(|game| game["reason"] == "script-error").unwrap();
    assert!(failed["detail"].contains("cy.rhai line 2"), "{failed:?}");
}

#[test]
fn a_very_slow_entry_is_warned_of_and_loses_on_the_clock() {
    let lab = Lab::new();
    lab.write(
        "slow.rhai",
        "fn evaluatePosition(b) { let n = 0; for i in 0..999 { n += #{a: i}.a } n }",
    );
    let ran = lab.expect(1, "match slow.rhai random --depth 30 --timeout 20ms --games 2");
    assert!(ran.err.contains("slow is slow, at about"), "{ran:?}");
    assert_eq!(column(&lab.games("results/match"), "reason"), ["timeout"; 2]);
}

#[test]
fn mistakes_are_refused_before_anything_is_written() {
    let lab = Lab::new();
    lab.write("mine.rhai", COUNTER);
    let players = "[[player]]\nscript = 'mine.rhai'\n[[player]]\nscript = 'mine.rhai'\n";
    lab.write("set.toml", format!("{players}\nset = {{ PWAN = 2 }}"));
    lab.write("sweep.toml", format!("{players}[sweep]\n'mine.PAWN' = [1, 1.5]"));
    lab.write("sprt.toml", format!("{players}[sprt]\nelo0 = 0\nelo1 = 9"));
    for (arguments, cause) in [
        ("match random", "at least two players"),
        ("match random random --games 3", "must be even"),
        ("match random random random --games 10000000", "at most 20,000,000 games"),
        ("match random random random --sprt 0,5", "exactly two players"),
        ("match random random --size 6 --openings ballots", "ballots are for 8×8"),
        ("match random random --fen B:W21:B", "already over"),
        ("match random exmaple", "did you mean `example`"),
        ("run mine.rhai", "plylab match mine.rhai example"),
        ("run set.toml", "set.toml, line 6: mine.rhai: no parameter `PWAN`; did you mean `PAWN`?"),
        ("run sweep.toml", "sweep.toml, line 6: `PAWN` is an integer"),
        ("run sprt.toml --shard 1/2", "sprt.toml, line 5: SPRT reads games in order"),
        ("run sprt.toml --shard 0/2", "count from 1"),
        ("run sprt.toml --shard 3/2", "from 1 to 2"),
    ] {
        lab.refuses(arguments, cause);
    }
    assert!(!lab.path("results").exists());
}

#[test]
fn a_flag_of_other_commands_is_refused_with_their_names() {
    let lab = Lab::new();
    for flag in ["--shard 1/2", "--shard=1/2"] {
        let said = lab.expect(2, &format!("match a b {flag}")).err;
        assert!(said.contains("`--shard` belongs to `run` and `grade`\n"), "{said}");
        assert!(!said.contains("--threads"), "{said}");
    }
    lab.refuses("moves --depth 3", "`--depth` belongs to `");
    lab.refuses("match a b -n 3", "`-n` belongs to `");
    lab.refuses("eval example --games othello", "a similar argument exists: '--game'");
    let said = lab.expect(2, "match a b --thread 1").err;
    assert!(said.contains("'--threads'") && !said.contains("belongs"), "{said}");
}

#[test]
fn no_name_leads_out_of_the_results_folder() {
    let lab = Lab::new();
    let players =
        "[{script = 'material', name = '../../x'}, {script = 'example', name = '=..=..=x'}]";
    lab.write(
        "...toml",
        format!("game = 'hexapawn'\ngames = 2\nsearch.depth = 1\nplayer = {players}"),
    );
    lab.expect(0, "run ...toml");
    assert_eq!([lab.listing(""), lab.listing("results")].concat(), ["...toml", "results", "run"]);
    assert_eq!(lab.listing("results/run/scripts").len(), 2);
    assert_eq!(column(&lab.games("results/run"), "top"), ["../../x", "'=..=..=x"]);
}
