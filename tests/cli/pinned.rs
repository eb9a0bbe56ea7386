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

#[test]
fn this_version_plays_the_games_that_it_always_did() {
    let (lab, mut digest) = (Lab::new(), Sha256::new());
    lab.write("floats.rhai", FLOATS);
    for players in MATCHES {
        lab.expect(0, &format!("match {players} --games 4"));
        digest.update(column(&lab.games("results/match"), "moves").join("\n"));
    }
    let digest: String = digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    let played = (env!("CARGO_PKG_VERSION"), &digest[..16]);
    assert!(
        DIGESTS.contains(&played),
        "if a move was meant to change, raise the version: {played:?}"
    );
}
