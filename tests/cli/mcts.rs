//! Monte Carlo tree search, as a player.

use plylab_engine::rules::GameKind;

use crate::lab::Lab;
use crate::play::typing;

/// The moves of each game in a results folder.
fn moves(lab: &Lab, folder: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(lab.path(folder).join("games.csv")).unwrap();
    reader.records().map(|row| row.unwrap()[7].to_owned()).collect()
}

#[test]
fn it_beats_random_play_in_every_game() {
    let lab = Lab::new();
    for game in GameKind::ALL {
        let found = lab.json(&format!("match mcts,playouts=60 random --games 6 --game {game}"));
        assert!(found["pairings"][0]["score"].as_f64().unwrap() > 0.8, "{game}: {found}");
    }
}

#[test]
fn its_games_are_carried_over_sharded_and_repeated() {
    let (lab, run) = (Lab::new(), "match mcts example --playouts 20 --depth 1 --game connect4");
    lab.expect(0, &format!("{run} --games 8 --threads 2 --out whole"));
    lab.expect(0, &format!("{run} --games 4 --threads 1 --out grown"));
    let grown = lab.expect(0, &format!("{run} --games 8 --threads 1 --out grown"));
    assert!(grown.err.contains("Carried over 4 unchanged games"), "{}", grown.err);
    lab.expect(0, "repeat whole --out again");
    let players = "[[player]]\nscript = 'mcts'\nplayouts = 20\n[[player]]\nscript = 'example'";
    lab.write("e.toml", format!("game = 'connect4'\ngames = 8\n{players}\ndepth = 1"));
    lab.expect(0, "run e.toml --shard 1/2 --out one");
    lab.expect(0, "run e.toml --shard 2/2 --out two");
    lab.expect(0, "merge one two --out merged");
    for folder in ["grown", "again", "merged"] {
        assert_eq!(moves(&lab, folder), moves(&lab, "whole"), "{folder}");
    }
    lab.expect(0, &format!("{run} --games 8 --exploration 2 --out grown"));
    assert_ne!(moves(&lab, "grown"), moves(&lab, "whole"));
}

#[test]
fn search_gives_each_moves_visits_and_win_rate() {
    let (lab, search) = (Lab::new(), "search mcts --game connect4 --moves '1 7 1 7 1 6' --all");
    let found = lab.json(search);
    let moves = found["moves"].as_array().unwrap();
    let visits: u64 = moves.iter().map(|each| each["visits"].as_u64().unwrap()).sum();
    assert_eq!((moves.len(), visits, found["playouts"].as_u64()), (7, 1000, Some(1000)));
    assert_eq!((found["move"].as_str(), found["win_rate"].as_f64()), (Some("1"), Some(1.0)));
    let text = lab.expect(0, &format!("{search} --playouts 3")).out;
    assert_eq!((text.contains("visits"), text.matches("untried").count()), (true, 4), "{text}");
}

#[test]
fn it_is_listed_and_can_be_served() {
    let lab = Lab::new();
    assert!(lab.expect(0, "list --game othello").out.contains("Monte Carlo"));
    let lines = ["hello 1 connect4 7x6 standard 80 forced", "go W:W22,29,36:B35,41,42 - 60000"];
    let answers = typing(&lab, "bot mcts,playouts=300 --stdio", &lines);
    assert!(answers.contains("win rate 100.0%, 300 playouts") && answers.ends_with("move 1\n"));
}

#[test]
fn what_needs_a_heuristic_says_that_it_has_none() {
    let lab = Lab::new();
    for command in [
        "eval mcts",
        "check mcts",
        "list mcts",
        "ablate mcts",
        "advise mcts",
        "tune mcts --write new.rhai",
        "train mcts --write new.rhai",
        "bench mcts",
    ] {
        let ran = lab.expect(2, command);
        assert!((ran.err + &ran.out).contains("has no heuristic"), "{command}");
    }
    lab.refuses("match mcts,depth=4 random", "`mcts` has no `depth`; its keys are playouts");
    lab.refuses("match mcts,playouts=0 random", "from 1 to 1,000,000,000");
    lab.refuses("match mcts,exploration=-1 random", "from 0 to 100");
    lab.refuses("match example,playouts=9 random", "`playouts` is a key of `mcts`");
}

#[test]
fn a_users_own_names_come_first() {
    let lab = Lab::new();
    let script = "const clock = 1; const playouts = 1; const exploration = 1; const pacing = 1;
        fn evaluatePosition(board) { clock + playouts + exploration + pacing }";
    lab.write("mcts", script);
    let player = "mcts,clock=2,playouts=30,exploration=40,pacing=500";
    assert_eq!(lab.json(&format!("eval {player}"))["value"], 572);
    assert_eq!(lab.json(&format!("search {player} --depth 1"))["value"], 572);
    let lab = Lab::new();
    lab.write("mcts/ann.rhai", script);
    lab.json("match mcts random --depth 1 --games 2");
    assert!(lab.read("results/match/standings.csv").contains("ann"));
}
