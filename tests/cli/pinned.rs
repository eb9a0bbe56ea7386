//! Games carry over within a version, so no move may change without a new one.

use sha2::{Digest, Sha256};

use crate::lab::Lab;
use crate::stored::column;

/// The digest of each version's games. Add a line with a new version; never change one.
const DIGESTS: &[(&str, &str)] =
    &[("0.1.0", "5e26836de6ca51ab"), ("0.2.0", "5e26836de6ca51ab"), ("0.3.0", "5e26836de6ca51ab")];

const MATCHES: [&str; 6] = [
    "champion samuel random --depth 3",
    "formation,nodes=300 mobility,depth=3,width=2 endgame,depth=2,algorithm=minimax",
    "example,quiescence=false advancement,shuffle=false --depth 2 --size 10",
    "material champion --depth 2 --captures optional --ending competition --size 7",
    "champion passed advancement,nodes=200 example --game hexapawn --depth 3",
    "floats.rhai example --depth 2 --seed 7",
];

const FLOATS: &str = "fn worth(board, white) {
    let total = 0.0;
    for s in board.pieces(white) { total += sqrt(90.0 + s.col) + ln(1.5 + s.row) ** 1.3; }
    total
}
fn evaluatePosition(board) { worth(board, getColor()) - worth(board, !getColor()) }";

/// Matches that rest on weights, on translation from Java and on endgame tables, with their digests
/// since version 0.2.0.
const FURTHER_MATCHES: [(&str, &str); 3] = [
    ("master champion --depth 2", "6a9d13e930b62963"),
    ("objects.java careless.java,on_error=example --depth 2", "848149d2fb34a9c5"),
    ("example,endgames=4 material --depth 2 --size 6", "b743f105ebcabf0e"),
];

/// Of the moves of four games in each match.
fn digest(lab: &Lab, matches: &[&str]) -> String {
    let mut digest = Sha256::new();
    for players in matches {
        lab.expect(0, &format!("match {players} --games 4"));
        digest.update(column(&lab.games("results/match"), "moves").join("\n"));
    }
    digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn this_version_plays_the_games_that_it_always_did() {
    let lab = Lab::new();
    lab.write("floats.rhai", FLOATS);
    let digest = digest(&lab, &MATCHES);
    let played = (env!("CARGO_PKG_VERSION"), digest.as_str());
    assert!(
        DIGESTS.contains(&played),
        "if a move was meant to change, raise the version: {played:?}"
    );
}

#[test]
fn layers_and_margins_play_the_games_that_they_always_did() {
    let played = digest(
        &Lab::new(),
        &["grandmaster champion --nodes 8000 --max-plies 40 --ending competition"],
    );
    assert_eq!(played, "d717f32580e1b49e", "if a move was meant to change, raise the version");
}

#[test]
fn master_java_and_endgame_tables_play_the_games_that_they_always_did() {
    let lab = Lab::new();
    lab.write("objects.java", include_str!("../data/java/heuristics/objects.java"));
    lab.write("careless.java", include_str!("../data/java/heuristics/careless.java"));
    for (players, pinned) in FURTHER_MATCHES {
        let advice = "if a move was meant to change, raise the version";
        assert_eq!(digest(&lab, &[players]), pinned, "{players}: {advice}");
    }
}
